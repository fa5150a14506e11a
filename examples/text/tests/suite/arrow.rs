//! Arrays to the device and back.

use crate::assert_refused;
use arrow_array::types::{Float16Type, Int16Type};
use arrow_array::*;
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field};
use cl_algorithms::arrow::Column;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Lists, Result, f16};
use std::sync::Arc;

/// 40 rows, with nulls at 35 and 39.
fn rows<T>(value: impl Fn(usize) -> T) -> impl Iterator<Item = Option<T>> {
    (0..40).map(move |row| (row != 35 && row != 39).then(|| value(row)))
}

/// Whole and sliced, with nulls and without. It gives the rows from 21 on.
fn round_trip<C: Column>(queue: &Queue, array: impl Array) -> Result<C> {
    for (start, len) in [(0, 40), (3, 30), (17, 0), (21, 19)] {
        let part = array.slice(start, len);
        let (column, valid) = C::from_nullable_arrow(queue, &part)?;
        assert_eq!(
            valid.to_vec()?,
            Vec::from_iter(rows(drop).skip(start).take(len).map(|row| row.is_some()))
        );
        assert_eq!(&column.to_nullable_arrow(&valid, part.data_type())?, &part);
        match C::from_arrow(queue, &part) {
            Ok(column) => assert_eq!(&column.to_arrow(part.data_type())?, &part),
            Err(error) => {
                assert!(start + len > 35 && error.to_string().contains("2 of its"), "{error}")
            }
        }
    }
    Ok(C::from_nullable_arrow(queue, &array.slice(21, 19))?.0)
}

fn tail<T: Default>(value: impl Fn(usize) -> T) -> Vec<T> {
    rows(value).skip(21).map(Option::unwrap_or_default).collect()
}

#[test]
fn numbers_and_booleans_come_back() -> Result<()> {
    let queue = Queue::best()?;
    macro_rules! check {
        ($($ty:ty, $array:ty, $value:expr;)*) => {$(
            let column: Buffer<$ty> = round_trip(&queue, <$array>::from_iter(rows($value)))?;
            assert_eq!(column.to_vec()?, tail($value));
        )*};
    }
    check! {
        i8, Int8Array, |k| -(k as i8);
        u16, UInt16Array, |k| 999 * k as u16;
        i32, Date32Array, |k| k as i32;
        i64, TimestampSecondArray, |k| (k as i64) << 40;
        f16, PrimitiveArray<Float16Type>, |k| f16::from_f32(k as f32);
        f64, Float64Array, |k| k as f64 / 3.0;
        bool, BooleanArray, |k| k % 3 == 0;
    }
    let counts: Buffer<usize> = round_trip(&queue, UInt64Array::from_iter(rows(|k| k as u64)))?;
    assert_eq!(counts.to_vec()?, tail(|k| k));
    Ok(())
}

#[test]
fn strings_bytes_and_lists_come_back() -> Result<()> {
    let (queue, text) = (Queue::best()?, |k: usize| "né".repeat(k % 7));
    let texts: [Lists<u8>; 6] = [
        round_trip(&queue, StringArray::from_iter(rows(text)))?,
        round_trip(&queue, LargeStringArray::from_iter(rows(text)))?,
        round_trip(&queue, StringViewArray::from_iter(rows(text)))?,
        round_trip(&queue, BinaryArray::from_iter(rows(text)))?,
        round_trip(&queue, LargeBinaryArray::from_iter(rows(text)))?,
        round_trip(&queue, BinaryViewArray::from_iter(rows(text)))?,
    ];
    texts
        .iter()
        .try_for_each(|lists| lists.to_strings().map(|found| assert_eq!(found, tail(text))))?;
    let list = |k: usize| vec![-(k as i16); k % 4];
    let items = || rows(|k| list(k).into_iter().map(Some));
    let lists: [Lists<i16>; 2] = [
        round_trip(&queue, ListArray::from_iter_primitive::<Int16Type, _, _>(items()))?,
        round_trip(&queue, LargeListArray::from_iter_primitive::<Int16Type, _, _>(items()))?,
    ];
    lists.iter().try_for_each(|lists| lists.to_vecs().map(|found| assert_eq!(found, tail(list))))
}

#[test]
fn what_lies_under_a_null_is_dropped_and_a_null_in_a_list_is_refused() -> Result<()> {
    let (queue, nulls) = (Queue::best()?, Some(NullBuffer::from(vec![true, false, true])));
    let numbers = Int32Array::new(vec![1, 99, 3].into(), nulls.clone());
    assert_eq!(Buffer::<i32>::from_nullable_arrow(&queue, &numbers)?.0.to_vec()?, [1, 0, 3]);
    let list = |nulls| {
        let items = Arc::new(BooleanArray::from(vec![Some(true), None, Some(true), Some(false)]));
        let field = Arc::new(Field::new_list_field(DataType::Boolean, true));
        ListArray::new(field, OffsetBuffer::from_lengths([1, 2, 1]), items, nulls)
    };
    let (lists, _) = Lists::<bool>::from_nullable_arrow(&queue, &list(nulls))?;
    assert_eq!(lists.to_vecs()?, [vec![true], vec![], vec![false]]);
    assert_refused(Lists::<bool>::from_nullable_arrow(&queue, &list(None)), "row 1 holds a null");
    assert_refused(Lists::<bool>::from_arrow(&queue, &list(None)), "row 1 holds a null");
    assert_eq!(Lists::<bool>::from_arrow(&queue, &list(None).slice(2, 1))?.to_vecs()?, [[false]]);
    assert_refused(
        Buffer::<i32>::from_arrow(&queue, &NullArray::new(2)),
        "2 of its 2 rows are null",
    );
    Ok(())
}

#[test]
fn types_and_lengths_that_do_not_match_are_refused() -> Result<()> {
    let (queue, words) = (Queue::best()?, StringArray::from(vec!["a"]));
    assert_refused(
        Buffer::<u32>::from_arrow(&queue, &Int32Array::from(vec![1])),
        "Int32 does not match a `Buffer<u32>`",
    );
    assert_refused(Lists::<i8>::from_arrow(&queue, &words), "Utf8 does not match a `Lists<i8>`");
    let bytes = queue.upload_lists([&b"a"[..], b"\xff"])?;
    assert_refused(bytes.to_arrow(&DataType::UInt8), "UInt8 does not match");
    assert_refused(bytes.to_arrow(&DataType::Utf8), "index 1");
    let short = bytes.to_nullable_arrow(&queue.upload(&[true])?, &DataType::Binary);
    assert!(matches!(short, Err(Error::LengthMismatch { left: 2, right: 1 })));
    Ok(())
}
