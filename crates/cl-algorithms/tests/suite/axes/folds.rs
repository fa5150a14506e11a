//! Reductions and scans along an axis.

use super::{array, by_lines, for_shapes, items_of};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Result, ShapedBuffer, f16};
use ndarray::{Axis, s};

const INITIAL: Affine = (3, 5);

fn running<T: Copy>(line: Vec<T>, operator: fn(T, T) -> T) -> Vec<T> {
    let add = |total: &mut Option<T>, item| {
        *total = Some(total.map_or(item, |total| operator(total, item)));
        *total
    };
    line.into_iter().scan(None, add).collect()
}

/// No kernel here uses sub-groups.
fn every_strategy() -> Vec<Queue> {
    strategies().map(queue_with).collect()
}

#[test]
fn an_operator_that_does_not_commute_reduces_and_scans_each_line() {
    for_shapes(every_strategy(), |queue, shape, random| {
        let host = array(shape, |len| affine_maps(len, random));
        let device = ShapedBuffer::upload(queue, &host)?;
        let totals = host.fold_axis(Axis(1), INITIAL, |a, b| compose_on_host(*a, *b));
        assert_same(
            &device.view().reduce_axis(Axis(1), INITIAL, compose())?.to_vec()?,
            &Vec::from_iter(totals),
        );
        let scanned = by_lines(host.view(), 1, shape[1], |line| running(line, compose_on_host));
        assert_same(&device.view().inclusive_scan_axis(Axis(1), compose())?.to_vec()?, &scanned);
        Ok(())
    });
}

#[test]
fn sums_wrap() {
    for_shapes(every_strategy(), |queue, shape, random| {
        let host = array(shape, |len| random.values::<u32>(len));
        let device = ShapedBuffer::upload(queue, &host)?;
        (0..3).map(Axis).try_for_each(|axis| {
            let sums = host.fold_axis(axis, 0u32, |a, b| a.wrapping_add(*b));
            assert_same(&device.view().sum_axis(axis)?.to_vec()?, &Vec::from_iter(sums));
            Ok(())
        })
    });
}

#[test]
fn an_exclusive_scan_runs_in_place() {
    for_shapes(shared_out_strategies(), |queue, shape, random| {
        let host = array(shape, |len| affine_maps(len, random));
        let mut device = ShapedBuffer::upload(queue, &host)?;
        device.view_mut().exclusive_scan_axis_in_place(Axis(1), INITIAL, compose())?;
        let from_initial = |line| running([vec![INITIAL], line].concat(), compose_on_host);
        assert_same(
            &device.into_buffer().to_vec()?,
            &by_lines(host.view(), 1, shape[1], from_initial),
        );
        Ok(())
    });
}

fn check_extremes<T: Bits + SortKey + Default>(
    queue: &Queue,
    shape: [usize; 3],
    random: &mut Random,
) -> Result<()> {
    if shape[1] == 0 {
        return Ok(());
    }
    let host = array(shape, |len| random.skewed::<T>(len));
    let device = ShapedBuffer::upload(queue, &host)?;
    let (view, axis) = (device.view(), Axis(1));
    let found = [
        (view.min_axis(axis)?, view.argmin_axis(axis)?),
        (view.max_axis(axis)?, view.argmax_axis(axis)?),
    ];
    for ((items, places), is_greatest) in found.into_iter().zip([false, true]) {
        let expected = by_lines(host.view(), 1, 1, |line| {
            let order =
                |a: &T, b: &T| if is_greatest { b.total_order(a) } else { a.total_order(b) };
            let place = (0..line.len()).min_by(|&a, &b| order(&line[a], &line[b])).unwrap();
            vec![(line[place].bits(), place)]
        });
        assert_same(
            &Vec::from_iter(bits_of(&items.to_vec()?).into_iter().zip(places.to_vec()?)),
            &expected,
        );
    }
    Ok(())
}

#[test]
fn the_first_of_equal_extremes_is_found() {
    for_shapes(shared_out_strategies(), check_extremes::<f32>);
}

#[test]
fn keys_too_wide_to_pack_with_an_index_have_extremes_too() {
    for_shapes(shared_out_strategies(), check_extremes::<i64>);
}

#[test]
fn any_strides_are_read_and_written() {
    for_shapes(shared_out_strategies(), |queue, shape @ [outer, len, inner], random| {
        let host = array(shape, |len| random.values::<u8>(len)).mapv(u32::from);
        let device = ShapedBuffer::upload(queue, &host)?;
        let axis = Axis(random.below(3));
        let view = device.view().permuted_axes([2, 0, 1])?.rev_axis(axis)?;
        let mut expected = host.view().permuted_axes([2, 0, 1]);
        expected.invert_axis(axis);
        let axis = Axis(random.below(3));
        assert_same(
            &view.sum_axis(axis)?.to_vec()?,
            &Vec::from_iter(expected.sum_axis(axis).iter().copied()),
        );

        let mut framed = array([inner, outer + 1, len], |len| vec![7; len]);
        let mut out = ShapedBuffer::upload(queue, &framed)?;
        view.inclusive_scan_axis_into(
            axis,
            cl!(|a, b| a + b),
            out.view_mut().slice_axis(Axis(1), 1..)?,
        )?;
        let mut inside = framed.slice_mut(s![.., 1.., ..]);
        inside.assign(&expected);
        inside.accumulate_axis_inplace(axis, |before, item| *item += before);
        assert_same(&out.into_buffer().to_vec()?, &items_of(framed.view()));
        Ok(())
    });
}

#[test]
fn items_too_large_for_tiles_are_scanned() -> Result<()> {
    let first_and_last = cl!(|a: [u64; 9], b: [u64; 9]| {
        let mut both = b;
        both[0] = a[0];
        both
    });
    for queue in shared_out_strategies() {
        for shape @ [outer, len, inner] in
            [[2, many_tiles() / 20, 1], [1, many_tiles() / 30, 3], [5, 2, 7]]
        {
            let view =
                queue.range(0..(outer * len * inner) as u64).map(cl!(|i| [i; 9])).shaped(shape)?;
            let host = array(shape, |len| Vec::from_iter((0..len as u64).map(|i| [i; 9])));
            let on_host = |a: [u64; 9], b: [u64; 9]| {
                std::array::from_fn(|k| if k == 0 { a[0] } else { b[k] })
            };
            let expected = by_lines(host.view(), 1, len, |line| running(line, on_host));
            assert_same(&view.inclusive_scan_axis(Axis(1), first_and_last)?.to_vec()?, &expected);
        }
    }
    Ok(())
}

/// A plain `f32` loop over tenths is 0.1% off after 2^17 of them, and `f16` stops at 2,048.
#[test]
fn float_totals_stay_close_and_repeat() -> Result<()> {
    let len = [600, 1 << 20, 1 << 23][scale() as usize];
    for queue in every_strategy() {
        for shape @ [outer, _, inner] in [[2, len, 1], [1, len, 3]] {
            let view = queue
                .range(0..outer * len * inner)
                .map(cl!(|i| 0.1 + (i % 7) as f32 * 1e-6))
                .shaped(shape)?;
            let run = || -> Result<_> {
                let scanned = view.inclusive_scan_axis(Axis(1), cl!(|a, b| a + b))?;
                Ok([view.sum_axis(Axis(1))?.to_vec()?, scanned.to_vec()?])
            };
            let (found @ [sums, scanned], again) = (&run()?, run()?);
            let is_close =
                |total: f32, items: usize| (total / (items as f32 * 0.100_003) - 1.0).abs() < 2e-4;
            assert!(sums.iter().all(|&sum| is_close(sum, len)), "{}: {sums:?}", describe(&queue));
            let strays = (0..scanned.len()).find(|&i| !is_close(scanned[i], i / inner % len + 1));
            assert_eq!(strays, None, "{}: {shape:?}", describe(&queue));
            assert!(*found == again, "{}", describe(&queue));
        }
    }
    let queue = queue();
    let halves = queue.repeat(f16::ONE, 2 * 3000).shaped([3000, 2])?.sum_axis(Axis(0))?;
    assert_eq!(halves.to_vec()?, [f16::from_f32(3000.0); 2]);
    Ok(())
}
