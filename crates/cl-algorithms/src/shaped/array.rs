//! The arrays of `ndarray`, with their shapes.

use super::frame::Frame;
use super::{AnyStrides, Arrangement, Axis, Shaped, ShapedMut};
use crate::sequence::Iter;
use crate::{Collect, InPlace, IndexedSequence, Iterate};
use cl_core::{Buffer, Element, Queue, Result};
use ndarray::{Array, ArrayRef, Dim, Dimension};
use std::marker::PhantomData;

impl From<ndarray::Axis> for Axis {
    fn from(axis: ndarray::Axis) -> Self {
        Self(axis.index())
    }
}

fn download<T: Element, const N: usize>(
    elements: &Buffer<T>,
    shape: [usize; N],
) -> Result<Array<T, Dim<[usize; N]>>>
where
    Dim<[usize; N]>: Dimension,
{
    let mut dim = <Dim<[usize; N]> as Dimension>::zeros(N);
    dim.slice_mut().copy_from_slice(&shape);
    elements.to_array(dim)
}

/// A buffer in row-major order with its shape: an array of `ndarray` on a device. It needs that feature.
///
/// ```
/// use cl_algorithms::{ShapedBuffer, prelude::*};
/// use ndarray::{Axis, array};
///
/// let host = array![[1u32, 2, 3], [4, 5, 6]];
/// let device = ShapedBuffer::upload(&Queue::best()?, &host.t())?;
/// assert_eq!(device.to_array()?, host.t());
/// assert_eq!(device.view().t().map(cl!(|x| x * 2)).to_array()?, &host * 2);
/// assert_eq!(device.view().sum_axis(Axis(0))?.to_array(2)?, array![6, 15]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
#[derive(Debug)]
pub struct ShapedBuffer<T: Element, const N: usize> {
    elements: Buffer<T>,
    frame: Frame<N>,
}

impl<T: Element, const N: usize> ShapedBuffer<T, N> {
    /// It is an error unless the shape holds just these elements.
    pub fn new(elements: Buffer<T>, shape: [usize; N]) -> Result<Self> {
        Ok(Self { frame: Frame::new(shape, elements.len())?, elements })
    }

    /// A copy of `array`, whatever its strides. If its elements fill one range of memory, as in
    /// column-major order, the device reorders them, with scratch for one copy. An array of dynamic rank
    /// needs `into_dimensionality` first.
    pub fn upload(queue: &Queue, array: &ArrayRef<T, Dim<[usize; N]>>) -> Result<Self>
    where
        Dim<[usize; N]>: Dimension,
    {
        let shape = std::array::from_fn(|axis| array.shape()[axis]);
        let memory = array.as_slice_memory_order().filter(|_| !array.is_standard_layout());
        let Some(memory) = memory else { return Self::new(queue.upload_array(array)?, shape) };
        let start = (array.as_ptr().addr() - memory.as_ptr().addr()) / size_of::<T>();
        let frame =
            Frame { shape, strides: std::array::from_fn(|axis| array.strides()[axis]), start };
        let memory = queue.upload(memory)?;
        let view = Shaped { source: memory.iter(), frame, arrangement: PhantomData::<AnyStrides> };
        Self::new(view.iter().collect()?, shape)
    }

    /// A copy on the host, in row-major order. It waits.
    pub fn to_array(&self) -> Result<Array<T, Dim<[usize; N]>>>
    where
        Dim<[usize; N]>: Dimension,
    {
        download(&self.elements, self.shape())
    }

    /// The length of each axis.
    pub fn shape(&self) -> [usize; N] {
        self.frame.shape
    }

    /// The queue that it belongs to.
    pub fn queue(&self) -> &Queue {
        self.elements.queue()
    }

    /// The elements, to read.
    pub fn view(&self) -> Shaped<Iter<'_, T>, N> {
        Shaped { source: self.elements.iter(), frame: self.frame, arrangement: PhantomData }
    }

    /// The elements, to change.
    pub fn view_mut(&mut self) -> ShapedMut<'_, T, N> {
        self.elements.shaped_mut(self.frame.shape).expect("the shape was checked")
    }

    /// The elements, without their shape.
    pub fn into_buffer(self) -> Buffer<T> {
        self.elements
    }
}

impl<S: IndexedSequence<Item: Element>, const N: usize, L: Arrangement> Shaped<S, N, L>
where
    Dim<[usize; N]>: Dimension,
{
    /// The items on the host, as an array of this shape. It waits, and needs the feature `ndarray`.
    pub fn to_array(self) -> Result<Array<S::Item, Dim<[usize; N]>>> {
        download(&self.iter().collect()?, self.shape())
    }
}
