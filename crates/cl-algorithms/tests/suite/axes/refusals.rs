//! Bad shapes, axes and outputs get an error that gives the numbers.

use crate::support::queue;
use cl_algorithms::prelude::*;
use cl_algorithms::{Axis, Error, Result};

#[track_caller]
fn assert_says<T>(outcome: Result<T>, parts: &[&str]) {
    let message = outcome.err().expect("it is refused").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_shape_must_hold_just_the_items() -> Result<()> {
    let mut values = queue().zeroed::<u32>(6)?;
    assert_says(values.shaped([2, 4]), &["[2, 4]", "8 items", "are 6"]);
    assert_says(values.iter().skip(1).shaped([6]), &["6 items", "are 5"]);
    assert_says(values.shaped_mut([3, 0]), &["[3, 0]", "0 items", "are 6"]);
    // The first product wraps to 6, and the lines of the second would be too many to count.
    let half = usize::MAX / 2 + 4;
    assert_says(values.shaped([half, 2]), &["product", &half.to_string()]);
    assert_says(values.slice(..0).shaped([half / 2, 0, 4]), &["product"]);
    assert_says(values.shaped([6])?.broadcast([half / 2, 6]), &["product"]);
    Ok(())
}

#[test]
fn axes_and_ranges_must_be_there() -> Result<()> {
    let values = queue().zeroed::<u32>(6)?;
    let (m, beyond) = (values.shaped([2, 3])?, ["axis 2", "[2, 3]"]);
    assert_says(m.sum_axis(Axis(2)), &beyond);
    assert_says(m.inclusive_scan_axis(Axis(2), cl!(|a, b| a + b)), &beyond);
    assert_says(m.top_k_axis(Axis(2), 1), &beyond);
    assert_says(m.argsort_axis(Axis(2)), &beyond);
    assert_says(m.rev_axis(Axis(2)), &beyond);
    assert_says(m.zip_axis(Axis(2), &values), &beyond);
    assert_says(m.slice_axis(Axis(1), 1..=3), &["1..4", "axis 1", "3 items"]);
    assert_says(m.slice_axis(Axis(0), 3..), &["3..2", "axis 0", "2 items"]);
    assert_says(m.slice_axis(Axis(0), ..=usize::MAX), &["axis 0", "2 items"]);
    assert_says(m.step_axis(Axis(0), 0), &["step"]);
    assert_says(m.permuted_axes([1, 1]), &["[1, 1]", "0..2"]);
    assert_says(m.top_k_axis(Axis(0), 3), &["3 keys", "only 2"]);
    assert_says(m.zip(values.slice(..2).shaped([2])?), &["[2]", "[2, 3]"]);
    assert_says(m.broadcast([6]), &["[2, 3]", "[6]"]);
    assert_says(m.zip_axis(Axis(1), values.slice(..3)), &["2 lines", "3 values"]);
    assert_eq!(m.step_axis(Axis(1), usize::MAX)?.shape(), [2, 1]);
    Ok(())
}

#[test]
fn empty_lines_have_a_total_and_no_extreme() -> Result<()> {
    let none = queue().zeroed::<u32>(0)?;
    let m = none.shaped([2, 0])?;
    assert_eq!(m.reduce_axis(Axis(1), 7, cl!(|a, b| a + b))?.to_vec()?, [7, 7]);
    assert_says(m.max_axis(Axis(1)), &["axis 1", "[2, 0]"]);
    assert_says(m.argmin_axis(Axis(1)), &["axis 1", "[2, 0]"]);
    assert!(m.max_axis(Axis(0))?.is_empty());
    Ok(())
}

#[test]
fn an_output_must_fit_and_is_otherwise_left_alone() -> Result<()> {
    let (queue, other) = (queue(), queue());
    let (values, mut out) = (queue.upload(&[1u32; 6])?, queue.zeroed::<u32>(6)?);
    let m = values.shaped([2, 3])?;
    assert!(matches!(
        m.sum_axis_into(Axis(0), &mut out),
        Err(Error::LengthMismatch { left: 3, right: 6 })
    ));
    assert_says(m.sorted_axis_into(Axis(0), out.shaped_mut([3, 2])?), &["[3, 2]", "[2, 3]"]);
    assert!(matches!(m.sum_axis_into(Axis(0), &mut other.zeroed(3)?), Err(Error::QueueMismatch)));
    assert_eq!(out.to_vec()?, [0; 6]);
    m.sum_axis_into(Axis(0), out.shaped_mut([3, 2])?.slice_axis(Axis(1), 1..)?)?;
    assert_eq!(out.to_vec()?, [0, 2, 0, 2, 0, 2]);
    Ok(())
}

#[test]
fn a_top_k_takes_k_from_its_outputs() -> Result<()> {
    let queue = queue();
    let (values, rows) = (queue.upload(&[4u32, 9, 9, 7, 2, 5])?, Axis(1));
    let (mut items, mut indices) = (queue.zeroed(8)?, queue.zeroed(8)?);
    let m = values.shaped([2, 3])?;
    assert_says(m.top_k_axis_into(rows, &mut items, &mut indices), &["4 keys", "only 3"]);
    for (len, other) in [(3, 3), (4, 2)] {
        let outcome = m.top_k_axis_into(rows, items.slice_mut(..len), indices.slice_mut(..other));
        assert!(matches!(outcome, Err(Error::LengthMismatch { .. })));
    }
    let no_lines = m.slice_axis(Axis(0), ..0)?;
    assert!(no_lines.top_k_axis_into(rows, &mut items, &mut indices).is_err());
    no_lines.top_k_axis_into(rows, items.slice_mut(..0), indices.slice_mut(..0))?;

    let mut right = items.shaped_mut([2, 4])?.slice_axis(rows, 2..)?;
    m.top_k_axis_into(rows, &mut right, indices.slice_mut(..4))?;
    assert_eq!(items.to_vec()?, [0, 0, 9, 9, 0, 0, 7, 5]);
    assert_eq!(indices.to_vec()?, [1, 2, 0, 2, 0, 0, 0, 0]);
    Ok(())
}
