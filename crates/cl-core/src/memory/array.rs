//! Conversions to and from the arrays of `ndarray`. A buffer holds an array in row-major order.

use super::transfer::same_length;
use super::{Buffer, Slice};
use crate::{Element, Error, Queue, Result};
use ndarray::{Array, ArrayRef, Dimension, IntoDimension};

impl Queue {
    /// A buffer of the elements of `array`, in the order of its `iter`, whatever its strides are.
    /// It needs the feature `ndarray`.
    ///
    /// ```
    /// # let queue = cl_core::Queue::best()?;
    /// let matrix = ndarray::array![[1u32, 2, 3], [4, 5, 6]];
    /// let buffer = queue.upload_array(&matrix.t())?;
    /// assert_eq!(buffer.to_vec()?, [1, 4, 2, 5, 3, 6]);
    /// assert_eq!(buffer.to_array((3, 2))?, matrix.t());
    /// # Ok::<(), cl_core::Error>(())
    /// ```
    pub fn upload_array<T: Element, D: Dimension>(
        &self,
        array: &ArrayRef<T, D>,
    ) -> Result<Buffer<T>> {
        if let Some(values) = array.as_slice() {
            return self.upload(values);
        }
        // A broadcast view may be far larger than any memory.
        self.pool().checked_bytes(array.len(), size_of::<T>())?;
        let mut values = super::host_vec(array.len())?;
        array.iter().for_each(|value| values.push(*value));
        Ok(self.upload_vec(values)?)
    }
}

impl<T: Element> Slice<'_, T> {
    pub(super) fn download_array<D: Dimension>(
        self,
        shape: impl IntoDimension<Dim = D>,
    ) -> Result<Array<T, D>> {
        let shape = shape.into_dimension();
        same_length(self.len, shape.size_checked().unwrap_or(usize::MAX))?;
        Array::from_shape_vec(shape, self.download()?)
            .map_err(|error| Error::InvalidArgument { name: "shape", problem: error.to_string() })
    }
}
