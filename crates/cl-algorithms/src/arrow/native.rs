//! The elements that Arrow stores too.

use crate::algorithms::columns::Private;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrowPrimitiveType, downcast_primitive};
use arrow_buffer::{BooleanBuffer, Buffer, ScalarBuffer};
use arrow_schema::DataType;
use cl_core::{Element, f16};
use std::any::TypeId;
use std::ops::Deref;

/// An element that Arrow has too: an integer but `isize`, `f16`, `f32`, `f64` or `bool`. Sealed.
pub trait Native: Element + Default {
    #[doc(hidden)]
    fn is_stored_in(data_type: &DataType, _: Private) -> bool;

    /// `None` for an array of another type.
    #[doc(hidden)]
    fn read(array: &dyn Array, _: Private) -> Option<impl Deref<Target = [Self]>>;

    #[doc(hidden)]
    fn write(values: Vec<Self>, _: Private) -> Buffer;
}

fn stored_type(data_type: &DataType) -> Option<TypeId> {
    macro_rules! native {
        ($primitive:ty) => {
            Some(TypeId::of::<<$primitive as ArrowPrimitiveType>::Native>())
        };
    }
    downcast_primitive! { data_type => (native), _ => None }
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Native for $ty {
            fn is_stored_in(data_type: &DataType, _: Private) -> bool {
                stored_type(data_type) == Some(TypeId::of::<Self>())
            }

            fn read(array: &dyn Array, _: Private) -> Option<impl Deref<Target = [Self]>> {
                let data = Self::is_stored_in(array.data_type(), Private).then(|| array.to_data())?;
                Some(ScalarBuffer::<Self>::new(data.buffers()[0].clone(), data.offset(), data.len()))
            }

            fn write(values: Vec<Self>, _: Private) -> Buffer {
                Buffer::from_vec(values)
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, i8, i16, i32, i64, f16, f32, f64);

impl Native for usize {
    fn is_stored_in(data_type: &DataType, _: Private) -> bool {
        u64::is_stored_in(data_type, Private)
    }

    fn read(array: &dyn Array, _: Private) -> Option<impl Deref<Target = [Self]>> {
        u64::read(array, Private)?
            .iter()
            .map(|&n| Self::try_from(n).ok())
            .collect::<Option<Vec<_>>>()
    }

    fn write(values: Vec<Self>, _: Private) -> Buffer {
        u64::write(values.into_iter().map(|n| n as u64).collect(), Private)
    }
}

impl Native for bool {
    fn is_stored_in(data_type: &DataType, _: Private) -> bool {
        *data_type == DataType::Boolean
    }

    fn read(array: &dyn Array, _: Private) -> Option<impl Deref<Target = [Self]>> {
        Some(Vec::from_iter(array.as_boolean_opt()?.values()))
    }

    fn write(values: Vec<Self>, _: Private) -> Buffer {
        BooleanBuffer::from(values).into_inner()
    }
}
