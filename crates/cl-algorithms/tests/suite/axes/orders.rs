//! Sorts and top-k along an axis.

use super::{array, by_lines, for_shapes};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Result, ShapedBuffer};
use ndarray::{Array3, Axis};

/// The bits and the index of the first `k` of each line along the middle axis.
fn ranked<T: Bits>(host: &Array3<T>, k: usize, descending: bool) -> Vec<(u64, usize)> {
    by_lines(host.view(), 1, k, |line| {
        let mut order = Vec::from_iter(line.into_iter().zip(0..));
        order
            .sort_by(|(a, _), (b, _)| if descending { b.total_order(a) } else { a.total_order(b) });
        order.into_iter().map(|(key, index)| (key.bits(), index)).collect()
    })
}

fn check_first<T: Bits + SortKey>(
    queue: &Queue,
    host: &Array3<T>,
    k: usize,
    descending: bool,
) -> Result<()> {
    println!("k {k}");
    let device = ShapedBuffer::upload(queue, host)?;
    let (keys, indices) = match descending {
        true => device.view().top_k_axis(Axis(1), k)?,
        false => device.view().bottom_k_axis(Axis(1), k)?,
    };
    let found = Vec::from_iter(bits_of(&keys.to_vec()?).into_iter().zip(indices.to_vec()?));
    assert_same(&found, &ranked(host, k, descending));
    Ok(())
}

fn check_any_k<T: Bits + SortKey>(
    queue: &Queue,
    shape: [usize; 3],
    random: &mut Random,
) -> Result<()> {
    let has_ties = random.next().is_multiple_of(2);
    let host =
        array(shape, |len| if has_ties { random.skewed::<T>(len) } else { random.values(len) });
    let few = (1 + random.below(9)).min(shape[1]);
    [shape[1], random.below(shape[1] + 1), few]
        .into_iter()
        .try_for_each(|k| check_first(queue, &host, k, random.next().is_multiple_of(2)))
}

#[test]
fn the_first_k_are_the_start_of_a_stable_sort() {
    let own = queue().strategy().unwrap();
    let mut queues = shared_out_strategies();
    if queues.iter().all(|queue| queue.strategy().unwrap() != own) {
        queues.push(queue_with(own));
    }
    for_shapes(queues, check_any_k::<f32>);
}

#[test]
fn keys_too_wide_to_pack_with_an_index_are_ranked_too() {
    for_shapes(quick_to_build(), check_any_k::<i64>);
}

/// The winners are then all in one heat, all left over, or all equal.
#[test]
fn a_top_k_finds_winners_wherever_they_lie() -> Result<()> {
    let len = many_tiles() / 4 + 1;
    for queue in shared_out_strategies() {
        for key in
            [|i| i as f32, |i| -(i as f32), |_| 1.0, |i| (i % 64) as f32] as [fn(usize) -> f32; 4]
        {
            let host = Array3::from_shape_fn([2, len, 1], |(_, i, _)| key(i));
            [1, 8].into_iter().try_for_each(|k| check_first(&queue, &host, k, true))?;
        }
    }
    Ok(())
}

#[test]
fn lines_sort_in_place_and_give_their_order() {
    for_shapes(quick_to_build(), |queue, shape, random| {
        let host = array(shape, |len| random.skewed::<i16>(len));
        let (keys, order): (Vec<_>, Vec<_>) = ranked(&host, shape[1], false).into_iter().unzip();
        let mut device = ShapedBuffer::upload(queue, &host)?;
        assert_same(&device.view().argsort_axis(Axis(1))?.to_vec()?, &order);
        device.view_mut().sort_axis(Axis(1))?;
        assert_same(&bits_of(&device.into_buffer().to_vec()?), &keys);
        Ok(())
    });
}

#[test]
fn the_lines_of_a_transposed_view_sort_by_keys_of_several_words() -> Result<()> {
    let mut random = Random(1);
    let host = array([1, 5, many_tiles() / 20], |len| {
        Vec::from_iter((0..len).map(|_| (random.next() % 3, random.next())))
    });
    for queue in quick_to_build() {
        let device = ShapedBuffer::upload(&queue, &host)?;
        for axis in 0..3 {
            let expected = by_lines(host.t(), axis, host.t().shape()[axis], |mut line| {
                line.sort();
                line
            });
            assert_same(&device.view().t().sorted_axis(Axis(axis))?.to_vec()?, &expected);
        }
    }
    Ok(())
}
