//! Arrays of strings, of bytes and of lists.

use super::{Column, Native, built, mismatch, refusal};
use crate::algorithms::columns::Private;
use crate::{Generate, Lists};
use arrow_array::cast::AsArray;
use arrow_array::types::{BinaryType, ByteArrayType, LargeBinaryType, LargeUtf8Type, Utf8Type};
use arrow_array::{Array, ArrayRef, BinaryViewArray, LargeBinaryArray, OffsetSizeTrait};
use arrow_array::{StringViewArray, UInt8Array};
use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer};
use arrow_data::ArrayDataBuilder;
use arrow_schema::DataType;
use cl_core::{Queue, Result};
use std::sync::Arc;

/// The offsets from 0 on, and just the values that they span.
fn parts(array: &dyn Array) -> Option<(Vec<usize>, ArrayRef)> {
    fn cut(offsets: &[impl ArrowNativeType], values: &dyn Array) -> (Vec<usize>, ArrayRef) {
        let first = offsets[0].as_usize();
        let offsets = Vec::from_iter(offsets.iter().map(|offset| offset.as_usize() - first));
        let values = values.slice(first, offsets[offsets.len() - 1]);
        (offsets, values)
    }
    fn bytes<B: ByteArrayType>(array: &dyn Array) -> (Vec<usize>, ArrayRef) {
        let array = array.as_bytes::<B>();
        cut(array.value_offsets(), &UInt8Array::new(array.values().clone().into(), None))
    }
    fn list<O: OffsetSizeTrait>(array: &dyn Array) -> (Vec<usize>, ArrayRef) {
        cut(array.as_list::<O>().value_offsets(), array.as_list::<O>().values())
    }
    Some(match array.data_type() {
        DataType::Utf8 => bytes::<Utf8Type>(array),
        DataType::LargeUtf8 => bytes::<LargeUtf8Type>(array),
        DataType::Binary => bytes::<BinaryType>(array),
        DataType::LargeBinary => bytes::<LargeBinaryType>(array),
        DataType::Utf8View => parts(&array.as_string_view().clone().to_binary_view())?,
        DataType::BinaryView => parts(&LargeBinaryArray::from_iter(array.as_binary_view()))?,
        DataType::List(_) => list::<i32>(array),
        DataType::LargeList(_) => list::<i64>(array),
        _ => return None,
    })
}

impl<T: Native> Column for Lists<T> {
    fn upload(queue: &Queue, array: &dyn Array, _: Private) -> Result<Self> {
        let wrong = || mismatch::<T>(array.data_type(), "Lists");
        let (offsets, items) = parts(array).ok_or_else(wrong)?;
        let values = T::read(&items, Private).ok_or_else(wrong)?;
        let span =
            |row: usize| if array.is_valid(row) { offsets[row]..offsets[row + 1] } else { 0..0 };
        let has_null = |row: &usize| span(*row).any(|item| items.is_null(item));
        if let Some(row) = (0..array.len()).filter(|_| items.null_count() > 0).find(has_null) {
            return Err(refusal(format!(
                "row {row} holds a null, and only whole rows have a validity"
            )));
        }
        if array.null_count() > 0 {
            return queue.upload_lists((0..array.len()).map(|row| &values[span(row)]));
        }
        Ok(Self::from_valid(queue.upload(&values)?, queue.upload(&offsets)?))
    }

    fn download(
        &self,
        data_type: &DataType,
        nulls: Option<NullBuffer>,
        _: Private,
    ) -> Result<ArrayRef> {
        use DataType::*;
        let item_type = match data_type {
            List(field) | LargeList(field) => field.data_type(),
            Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView => &UInt8,
            _ => &Null,
        };
        if !T::is_stored_in(item_type, Private) {
            return Err(mismatch::<T>(data_type, "Lists"));
        }
        let large = |data_type| self.download(data_type, nulls.clone(), Private);
        let offsets = match data_type {
            Utf8View => {
                return Ok(Arc::new(StringViewArray::from(large(&LargeUtf8)?.as_string::<i64>())));
            }
            BinaryView => {
                return Ok(Arc::new(BinaryViewArray::from(
                    large(&LargeBinary)?.as_binary::<i64>(),
                )));
            }
            Utf8 | Binary | List(_) => offsets_as::<i32, _>(self)?,
            _ => offsets_as::<i64, _>(self)?,
        };
        let builder = ArrayDataBuilder::new(data_type.clone()).add_buffer(offsets);
        let values = T::write(self.values().to_vec()?, Private);
        let builder = match data_type {
            List(_) | LargeList(_) => {
                let items = ArrayDataBuilder::new(item_type.clone()).add_buffer(values);
                builder.add_child_data(built(items, self.values().len(), None)?.to_data())
            }
            _ => builder.add_buffer(values),
        };
        built(builder, self.len(), nulls)
    }
}

fn offsets_as<O: OffsetSizeTrait, T: Native>(lists: &Lists<T>) -> Result<Buffer> {
    match lists.values().len() {
        len if len > O::MAX_OFFSET => {
            Err(refusal(format!("{len} values need one of Arrow's large types")))
        }
        _ => Ok(lists.offsets().to_vec()?.into_iter().map(O::usize_as).collect()),
    }
}
