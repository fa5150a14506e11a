//! Where the result of an operation along an axis goes.

use super::{Arrangement, ShapedMut};
use crate::sequence::same_length;
use crate::sequence::sink::Sink;
use cl_core::{Buffer, Element, Error, Queue, Result, SliceMut};

/// What the `_into` forms of [`Shaped`](super::Shaped) write to. Sealed.
///
/// It is a `&mut Buffer`, a [`SliceMut`] or a `&mut` of one, with just the result's length; or a
/// [`ShapedMut`] or a `&mut` of one, with the result's shape, in which axes of length 1 do not count.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot take results of the type `{T}`",
    note = "pass a `&mut Buffer`, a `SliceMut` or a `ShapedMut` of them; indices are `usize`"
)]
pub trait Output<T>: IntoSink<T> {}

/// The hidden part of [`Output`].
pub trait IntoSink<T> {
    type Sink: Sink<T>;

    /// The number of its elements.
    fn room(&self) -> usize;

    /// The sink, if it has room for just that shape.
    fn into_sink(self, shape: &[usize]) -> Result<Self::Sink>;
}

macro_rules! memory {
    ($($memory:ty),*) => {$(
        impl<'a, T: Element> Output<T> for $memory {}

        impl<'a, T: Element> IntoSink<T> for $memory {
            type Sink = SliceMut<'a, T>;

            fn room(&self) -> usize {
                self.len()
            }

            fn into_sink(self, shape: &[usize]) -> Result<SliceMut<'a, T>> {
                let out = SliceMut::from(self);
                same_length(shape.iter().product(), out.len()).map(|()| out)
            }
        }
    )*};
}

memory!(SliceMut<'a, T>, &'a mut SliceMut<'_, T>, &'a mut Buffer<T>);

impl<T: Element, const N: usize, L: Arrangement> Output<T> for ShapedMut<'_, T, N, L> {}

impl<T: Element, const N: usize, L: Arrangement> IntoSink<T> for ShapedMut<'_, T, N, L> {
    type Sink = Self;

    fn room(&self) -> usize {
        self.len()
    }

    fn into_sink(self, shape: &[usize]) -> Result<Self> {
        let (own, counts) = (self.shape(), |len: &&usize| **len != 1);
        if own.iter().filter(counts).eq(shape.iter().filter(counts)) {
            return Ok(self);
        }
        let problem = format!("it has the shape {own:?}, but the result has {shape:?}");
        Err(Error::InvalidArgument { name: "out", problem })
    }
}

impl<T: Element, const N: usize, L: Arrangement> Output<T> for &mut ShapedMut<'_, T, N, L> {}

impl<'a, T: Element, const N: usize, L: Arrangement> IntoSink<T>
    for &'a mut ShapedMut<'_, T, N, L>
{
    type Sink = ShapedMut<'a, T, N, L>;

    fn room(&self) -> usize {
        self.len()
    }

    fn into_sink(self, shape: &[usize]) -> Result<Self::Sink> {
        self.view_mut().into_sink(shape)
    }
}

/// A new buffer of `len` elements.
///
/// # Safety
/// Unless it fails, `fill` writes every one.
pub(super) unsafe fn filled<T: Element>(
    queue: &Queue,
    len: usize,
    fill: impl FnOnce(SliceMut<'_, T>) -> Result<()>,
) -> Result<Buffer<T>> {
    // SAFETY: it is dropped unless every element is written.
    let mut out = unsafe { queue.uninitialized(len)? };
    fill(out.as_slice_mut()).map(|()| out)
}
