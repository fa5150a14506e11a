//! Arrays of the arrow-rs crates, to the device and back. It needs the feature `arrow`.
//!
//! | Arrow | on the device |
//! |---|---|
//! | integers and floats; dates, times and decimals of up to 64 bits | a `Buffer` of the number that they store |
//! | `Boolean` | `Buffer<bool>` |
//! | `Utf8` and `Binary`, also large or as views | `Lists<u8>` |
//! | `List` and `LargeList` of the first two rows | `Lists<T>` |
//!
//! A `usize` is a `UInt64`. Validity is a `Buffer<bool>` beside the values, which is false for a null.

mod lists;
mod native;

pub use native::Native;

use crate::algorithms::columns::Private;
use arrow_array::{Array, ArrayRef, make_array};
use arrow_buffer::NullBuffer;
use arrow_data::ArrayDataBuilder;
use arrow_schema::DataType;
use cl_core::{Buffer, Error, Queue, Result, Slice};

/// What holds an Arrow array on a device: a [`Buffer`] or [`Lists`](crate::Lists) of a [`Native`] type.
/// Sealed.
///
/// ```
/// use arrow_array::{Array, StringArray};
/// use arrow_schema::DataType;
/// use cl_algorithms::{Lists, arrow::Column, prelude::*};
///
/// let queue = Queue::best()?;
/// let array = StringArray::from(vec![Some("b"), None, Some("a")]);
/// assert!(Lists::<u8>::from_arrow(&queue, &array).is_err());
/// let (names, valid) = Lists::<u8>::from_nullable_arrow(&queue, &array)?;
/// assert_eq!(valid.to_vec()?, [true, false, true]);
/// assert_eq!(names.to_nullable_arrow(&valid, &DataType::Utf8)?.to_data(), array.to_data());
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// # Errors
/// Each call gives [`Error::InvalidArgument`] if the two types do not match, or for a null inside a list.
/// The way back also does for text that is not UTF-8, and for too many values for offsets of 32 bits.
pub trait Column: Sized {
    /// A copy of `array`, which must have no nulls.
    fn from_arrow(queue: &Queue, array: &dyn Array) -> Result<Self> {
        match array.logical_null_count() {
            0 => Self::upload(queue, array, Private),
            nulls => Err(refusal(format!(
                "{nulls} of its {} rows are null; `from_nullable_arrow` gives their validity too",
                array.len()
            ))),
        }
    }

    /// A copy of `array`, and whether each row is valid. A null becomes zero, or an empty row.
    fn from_nullable_arrow(queue: &Queue, array: &dyn Array) -> Result<(Self, Buffer<bool>)> {
        let column = Self::upload(queue, array, Private)?;
        let validity =
            array.nulls().map_or_else(|| vec![true; array.len()], |valid| valid.iter().collect());
        Ok((column, queue.upload(&validity)?))
    }

    /// A copy on the host, as an array of that type.
    fn to_arrow(&self, data_type: &DataType) -> Result<ArrayRef> {
        self.download(data_type, None, Private)
    }

    /// As [`to_arrow`](Self::to_arrow), with a null wherever `validity` is false. That must have an
    /// element for each row.
    fn to_nullable_arrow<'v>(
        &self,
        validity: impl Into<Slice<'v, bool>>,
        data_type: &DataType,
    ) -> Result<ArrayRef> {
        self.download(data_type, Some(validity.into().to_vec()?.into()), Private)
    }

    #[doc(hidden)]
    fn upload(queue: &Queue, array: &dyn Array, _: Private) -> Result<Self>;

    #[doc(hidden)]
    fn download(
        &self,
        data_type: &DataType,
        nulls: Option<NullBuffer>,
        _: Private,
    ) -> Result<ArrayRef>;
}

impl<T: Native> Column for Buffer<T> {
    fn upload(queue: &Queue, array: &dyn Array, _: Private) -> Result<Self> {
        let values =
            T::read(array, Private).ok_or_else(|| mismatch::<T>(array.data_type(), "Buffer"))?;
        let Some(nulls) = array.nulls() else { return queue.upload(&values) };
        let or_zero = |(value, is_valid): (&T, bool)| if is_valid { *value } else { T::default() };
        queue.upload(&Vec::from_iter(values.iter().zip(nulls).map(or_zero)))
    }

    fn download(
        &self,
        data_type: &DataType,
        nulls: Option<NullBuffer>,
        _: Private,
    ) -> Result<ArrayRef> {
        if !T::is_stored_in(data_type, Private) {
            return Err(mismatch::<T>(data_type, "Buffer"));
        }
        let values = T::write(self.to_vec()?, Private);
        built(ArrayDataBuilder::new(data_type.clone()).add_buffer(values), self.len(), nulls)
    }
}

/// The array, once Arrow has checked it.
fn built(builder: ArrayDataBuilder, len: usize, nulls: Option<NullBuffer>) -> Result<ArrayRef> {
    crate::sequence::same_length(len, nulls.as_ref().map_or(len, NullBuffer::len))?;
    builder.len(len).nulls(nulls).build().map(make_array).map_err(|why| refusal(why.to_string()))
}

fn refusal(problem: String) -> Error {
    Error::InvalidArgument { name: "array", problem }
}

fn mismatch<T>(data_type: &DataType, holder: &str) -> Error {
    let item = std::any::type_name::<T>();
    refusal(format!("Arrow's {data_type} does not match a `{holder}<{item}>`; cast one of them"))
}
