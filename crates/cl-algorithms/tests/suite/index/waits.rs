//! Each call of the index waits just when its row says so.

use super::{Call, index};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::random::{Philox, Weights, philox4x32_10};
use cl_algorithms::{Axis, Bounded, Lists, Result, Shaped, shaped, wait_count};
use std::cmp::Ordering;
use std::collections::BTreeMap;

const LEN: usize = 64;
/// From this length on, `top_k_by` takes a sample.
const LONG: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Waits {
    Never,
    OutsideABatch,
    Always,
}

/// What a cell promises. One with a condition speaks of two calls: first without it, and then with.
fn promise(cell: &str) -> &'static [Waits] {
    use Waits::*;
    match cell {
        "no" => &[Never],
        "yes" => &[Always],
        "for faults" => &[OutsideABatch],
        "for faults; yes if filtered" => &[OutsideABatch, Always],
        _ if cell.starts_with("for faults, if ") => &[Never, OutsideABatch],
        _ if cell.starts_with("if ") => &[Never, Always],
        _ => panic!("{cell:?} does not say when a call waits"),
    }
}

struct Observer {
    queue: Queue,
    seen: BTreeMap<Call, Vec<Waits>>,
}

impl Observer {
    fn observe(
        &mut self,
        on: &str,
        name: &str,
        call: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let mut waits = || {
            let before = wait_count();
            call().map(|()| wait_count() > before)
        };
        // A first call may wait to try the driver out.
        waits()?;
        let waits = match (waits()?, self.queue.batch(waits)?) {
            (_, true) => Waits::Always,
            (true, false) => Waits::OutsideABatch,
            (false, false) => Waits::Never,
        };
        self.seen.entry(Call::new(on, name)).or_default().push(waits);
        Ok(())
    }
}

/// Observes each method on the receiver, with `$finish` applied to what it gives.
macro_rules! observe {
    ($o:ident, $on:literal, $receiver:expr => $finish:ident: $($name:ident $arguments:tt),+) => {
        $($o.observe($on, stringify!($name), &mut || $finish($receiver.$name $arguments))?;)+
    };
}

fn done<T>(outcome: Result<T>) -> Result<()> {
    outcome.map(drop)
}

fn made<T>(_: T) -> Result<()> {
    Ok(())
}

/// A lazy call is judged by one that runs it, and that adds no wait of its own.
fn run<S: Sequence>(items: S) -> Result<()> {
    items.for_each(cl!(|_item: S::Item| {}))
}

fn try_run(items: Result<impl Sequence>) -> Result<()> {
    run(items?)
}

fn view<const N: usize>(
    view: Shaped<impl IndexedSequence, N, impl shaped::Arrangement>,
) -> Result<()> {
    run(view.iter())
}

fn try_view<const N: usize>(
    shaped: Result<Shaped<impl IndexedSequence, N, impl shaped::Arrangement>>,
) -> Result<()> {
    view(shaped?)
}

fn add() -> Func<(u32, u32), u32, impl Body<(u32, u32), u32>> {
    cl!(|a: u32, b: u32| a + b)
}

fn is_odd() -> Func<(u32,), bool, impl Body<(u32,), bool>> {
    cl!(|x: u32| x % 2 == 1)
}

fn halve() -> Func<(u32,), u32, impl Body<(u32,), u32>> {
    cl!(|x: u32| x / 2)
}

fn same() -> Func<(u32, u32), bool, impl Body<(u32, u32), bool>> {
    cl!(|a: u32, b: u32| a == b)
}

fn order() -> Func<(u32, u32), Ordering, impl Body<(u32, u32), Ordering>> {
    cl!(|a: u32, b: u32| a.cmp(&b))
}

fn numbers(queue: &Queue) -> Result<Buffer<u32>> {
    queue.range(0..LEN as u32).collect()
}

fn adaptors(o: &mut Observer, queue: &Queue) -> Result<()> {
    let v = numbers(queue)?;
    let s = v.iter();
    observe!(o, "slice", v => run: iter());
    observe!(o, "Queue", queue => run: range(0..9u32), repeat(1u32, 9));
    observe!(o, "Queue", queue => try_run: coordinates([3, 3]));
    observe!(o, "sequence", s => run: map(halve()), filter(is_odd()), chain(s),
        filter_map(cl!(|x| x.checked_sub(1))));
    observe!(o, "indexed", s => run: zip(s), enumerate(), adjacent_pairs(), skip(1), take(1),
        step_by(2), rev(), gather(s), dedup(), dedup_by(same()), dedup_by_key(halve()));
    o.observe("function", "zip", &mut || try_run(zip((s, s))))
}

fn moves(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (v, mut a, mut b) = (numbers(queue)?, numbers(queue)?, numbers(queue)?);
    let (s, once, first) = (v.iter(), cl!(|_: u32| 1usize), cl!(|x: u32, _: usize| x));
    let (odd, pairs) = (s.filter(is_odd()), s.zip(s));
    observe!(o, "sequence", s => done: collect(), collect_into(&mut a));
    observe!(o, "sequence", odd => done: collect(), collect_into(&mut a));
    observe!(o, "sequence", pairs => done: unzip(), unzip_into((&mut a, &mut b)), scatter(&mut a));
    observe!(o, "sequence", pairs.filter(cl!(|(x, _)| x > 1)) => done: unzip(),
        unzip_into((&mut a, &mut b)));
    observe!(o, "indexed", s => done: flat_map(once, first), flat_map_into(once, first, &mut a));
    observe!(o, "sequence", s => done: for_each(cl!(|_x| {})));
    observe!(o, "slice", a => made: atomic());
    observe!(o, "slice", a => done: copy_ranges(&v, queue.repeat((0, 1, 2), 1)), fill(1),
        map_in_place(halve()), zip_mut_with(&v, add()), reverse(), swap_with_slice(&mut b),
        rotate_left(3), rotate_right(3));
    observe!(o, "tuple of slices", (&mut a, &mut b) => done: map_in_place(cl!(|(x, y)| (y, x))));
    observe!(o, "Buffer", v.try_clone()? => done: retain(is_odd()), dedup(), dedup_by(same()),
        dedup_by_key(halve()));
    Ok(())
}

fn totals(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (v, mut a, offsets) = (numbers(queue)?, numbers(queue)?, queue.upload(&[0, 9, LEN])?);
    let (s, mut index, mut both) = (v.iter(), queue.zeroed(1)?, queue.zeroed(1)?);
    observe!(o, "sequence", s => done: sum(), product(), reduce(add()), count(), sum_into(&mut a),
        product_into(&mut a), reduce_into(add(), &mut a));
    observe!(o, "sequence", s.filter(is_odd()) => done: count(), count_into(&mut index));
    observe!(o, "sequence", s => done: min(), min_by(order()), min_by_key(halve()), max(),
        max_by(order()), max_by_key(halve()), minmax(), minmax_by(order()), minmax_by_key(halve()));
    observe!(o, "sequence", s => done: min_into(&mut a), min_by_into(order(), &mut a),
        min_by_key_into(halve(), &mut a), max_into(&mut a), max_by_into(order(), &mut a),
        max_by_key_into(halve(), &mut a), minmax_into(&mut both),
        minmax_by_into(order(), &mut both), minmax_by_key_into(halve(), &mut both));
    observe!(o, "indexed", s => done: argmin(), argmax(), argmin_into(&mut index),
        argmax_into(&mut index));

    observe!(o, "indexed", s => done: inclusive_scan(add()), exclusive_scan(0, add()),
        inclusive_scan_from(1, add()), inclusive_scan_pairs(s, add()),
        exclusive_scan_pairs(s, 0, add()), inclusive_scan_segments(&offsets, add()),
        exclusive_scan_segments(&offsets, 0, add()), reduce_segments(&offsets, 0, add()));
    observe!(o, "indexed", s => done: inclusive_scan_into(add(), &mut a),
        exclusive_scan_into(0, add(), &mut a), inclusive_scan_from_into(1, add(), &mut a),
        inclusive_scan_pairs_into(s, add(), &mut a), exclusive_scan_pairs_into(s, 0, add(), &mut a),
        inclusive_scan_segments_into(&offsets, add(), &mut a),
        exclusive_scan_segments_into(&offsets, 0, add(), &mut a),
        reduce_segments_into(&offsets, 0, add(), a.slice_mut(..2)));
    observe!(o, "slice", a => done: inclusive_scan_in_place(add()),
        exclusive_scan_in_place(0, add()));
    Ok(())
}

fn searches(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (v, mut item, mut at) = (numbers(queue)?, numbers(queue)?, queue.zeroed::<usize>(2)?);
    let (mut verdict, mut sign, mut hit) = (queue.zeroed(1)?, queue.zeroed(1)?, queue.zeroed(1)?);
    let s = v.iter();
    observe!(o, "sequence", s => done: any(is_odd()), all(is_odd()), find(is_odd()),
        any_into(is_odd(), &mut verdict), all_into(is_odd(), &mut verdict),
        find_into(is_odd(), &mut item));
    observe!(o, "indexed", s => done: position(is_odd()), rposition(is_odd()), eq(s), cmp(s),
        is_sorted(), is_sorted_by(same()), is_sorted_by_key(halve()), is_partitioned(is_odd()));
    observe!(o, "indexed", s => done: position_into(is_odd(), &mut at),
        rposition_into(is_odd(), &mut at), eq_into(s, &mut verdict), cmp_into(s, &mut sign),
        is_sorted_into(&mut verdict), is_sorted_by_into(same(), &mut verdict),
        is_sorted_by_key_into(halve(), &mut verdict), is_partitioned_into(is_odd(), &mut verdict));
    observe!(o, "slice", v => done: find_slice(v.slice(3..5)), rfind_slice(v.slice(3..5)),
        find_slice_into(v.slice(3..5), &mut at), rfind_slice_into(v.slice(3..5), &mut at));

    observe!(o, "slice", v => done: binary_search(3), lower_bound(3), upper_bound(3),
        equal_range(3), partition_point(is_odd()), bucket_offsets(1));
    observe!(o, "slice", v => done: binary_search_into(3, &mut hit), lower_bound_into(3, &mut at),
        upper_bound_into(3, &mut at), equal_range_into(3, &mut at),
        partition_point_into(is_odd(), &mut at), bucket_offsets_into(&mut at));
    observe!(o, "slice", v => run: binary_search_each(s), lower_bound_each(s), upper_bound_each(s),
        equal_range_each(s), binary_search_each_by(s, order()), lower_bound_each_by(s, order()),
        upper_bound_each_by(s, order()), equal_range_each_by(s, order()),
        partition_point_each(s, same()));
    Ok(())
}

fn sorts(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (v, mut a, mut b) = (numbers(queue)?, numbers(queue)?, numbers(queue)?);
    let (s, offsets, mut indices) = (v.iter(), queue.upload(&[0, 9, LEN])?, queue.zeroed(LEN)?);
    observe!(o, "slice", a => done: sort(), sort_descending(), sort_pairs(&mut b),
        sort_pairs_descending(&mut b), sort_by_key(halve()), sort_by_key_descending(halve()),
        sort_by_bits(0..8), sort_by_bits_descending(0..8), sort_pairs_by_bits(&mut b, 0..8),
        sort_pairs_by_bits_descending(&mut b, 0..8), sort_by(order()),
        sort_pairs_by(&mut b, order()), shuffle(Philox::new(1)));
    observe!(o, "slice", a => done: sort_segments(&offsets), sort_segments_by(&offsets, order()),
        sort_segments_pairs(&mut b, &offsets), sort_segments_pairs_by(&mut b, &offsets, order()));
    observe!(o, "sequence", s => done: sorted(), sorted_by_key(halve()), sorted_by(order()),
        sorted_into(&mut a), sorted_by_key_into(halve(), &mut a), sorted_by_into(order(), &mut a));
    observe!(o, "sequence", s.filter(is_odd()) => done: sorted(), sorted_by_key(halve()),
        sorted_by(order()), sorted_into(&mut a), sorted_by_key_into(halve(), &mut a),
        sorted_by_into(order(), &mut a));
    observe!(o, "indexed", s => done: argsort(), argsort_descending(), argsort_by(order()),
        argsort_into(&mut indices), argsort_descending_into(&mut indices),
        argsort_by_into(order(), &mut indices));
    Ok(())
}

fn selections(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (v, long) = (numbers(queue)?, queue.range(0..LONG as u32).collect()?);
    let (mut a, mut b, mut c) = (numbers(queue)?, numbers(queue)?, numbers(queue)?);
    let (s, side) = (v.iter(), cl!(|x: u32| x.cmp(&9)));
    observe!(o, "indexed", s => done: top_k(3), bottom_k(3), top_k_pairs(s, 3),
        bottom_k_pairs(s, 3), top_k_by_key(3, halve()), top_k_into(&mut a), bottom_k_into(&mut a),
        top_k_pairs_into(s, &mut a, &mut b), bottom_k_pairs_into(s, &mut a, &mut b),
        top_k_by_key_into(halve(), &mut a));
    for items in [s, long.iter()] {
        observe!(o, "indexed", items => done: top_k_by(3, order()), top_k_by_into(order(), &mut a));
    }
    observe!(o, "indexed", s => done: partition(is_odd()), partition3(side),
        partition_into(is_odd(), &mut a, &mut b), partition3_into(side, &mut a, &mut b, &mut c));
    observe!(o, "slice", a => done: select_nth_unstable(3), select_nth_unstable_by(3, order()),
        select_nth_unstable_by_key(3, halve()), partition_in_place(is_odd()),
        partition3_in_place(side));
    Ok(())
}

fn merges(o: &mut Observer, queue: &Queue) -> Result<()> {
    fn store<T, L, R, B>(merged: Merged<L, R, B>) -> Result<()>
    where
        T: Element,
        L: IndexedSequence<Item = T>,
        R: IndexedSequence<Item = T>,
        B: Body<(T, T), Ordering>,
    {
        done(merged.collect())
    }

    let (v, mut rows) = (numbers(queue)?, queue.zeroed(2 * LEN)?);
    let (mut a, mut b) = (queue.zeroed(2 * LEN)?, queue.zeroed(2 * LEN)?);
    let (s, pairs) = (v.iter(), v.iter().zip(&v));
    observe!(o, "indexed", s => store: merge(s), union(s), intersection(s), difference(s),
        symmetric_difference(s), merge_by(s, order()), union_by(s, order()),
        intersection_by(s, order()), difference_by(s, order()),
        symmetric_difference_by(s, order()));
    observe!(o, "indexed", pairs => store: merge_pairs(pairs), union_pairs(pairs),
        intersection_pairs(pairs), difference_pairs(pairs), symmetric_difference_pairs(pairs));
    observe!(o, "Merged", pairs.merge_pairs(pairs) => done: collect(), collect_into(&mut rows),
        unzip(), unzip_into((&mut a, &mut b)), count());
    observe!(o, "Merged", pairs.union_pairs(pairs) => done: collect(), collect_into(&mut rows),
        unzip(), unzip_into((&mut a, &mut b)), count());
    observe!(o, "indexed", s => done: includes(s), includes_by(s, order()));
    Ok(())
}

fn keys(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (v, mut a, mut b) = (numbers(queue)?, numbers(queue)?, numbers(queue)?);
    let (s, pairs, mut counts) = (v.iter(), v.iter().zip(&v), queue.zeroed(LEN)?);
    observe!(o, "sequence", s => done: counts(), distinct(), collect_set(), join_index(),
        inner_join(s), left_join(s));
    observe!(o, "sequence", s => done: histogram(4), histogram_even(4, 0..9), histogram_edges(&v),
        histogram_into(&mut counts), histogram_even_into(0..9, &mut counts),
        histogram_edges_into(&v, counts.slice_mut(1..)));
    observe!(o, "sequence", pairs => done: group_reduce(add()), collect_map(),
        reduce_by_index(4, 0, add()), reduce_by_index_into(0, add(), &mut a));
    observe!(o, "sequence", pairs.filter(cl!(|(x, _)| x > 1)) => done: reduce_by_index(4, 0, add()),
        reduce_by_index_into(0, add(), &mut a));
    observe!(o, "indexed", s => done: run_lengths(), reduce_pairs(s, add()),
        reduce_pairs_by(s, same(), add()), run_lengths_into(&mut a, &mut counts),
        reduce_pairs_into(s, add(), &mut a, &mut b),
        reduce_pairs_by_into(s, same(), add(), &mut a, &mut b));
    let (map, set) = (pairs.collect_map()?, s.collect_set()?);
    observe!(o, "KeyMap", map => run: iter(), keys(), values());
    observe!(o, "KeySet", set => run: iter());
    Ok(())
}

fn bounded(o: &mut Observer, queue: &Queue) -> Result<()> {
    let v = numbers(queue)?;
    let (s, odd_pairs) = (v.iter(), v.iter().zip(&v).filter(cl!(|(x, _)| x % 2 == 1)));
    let filled = |(mut keys, mut values): (Bounded<u32>, Bounded<u32>)| {
        keys.assign_pairs(&mut values, odd_pairs).map(|()| (keys, values))
    };
    let two = |room| Ok((queue.bounded(room)?, queue.bounded(room)?));
    let ((mut keys, mut values), (_, mut other)) =
        (two(LEN).and_then(filled)?, two(LEN).and_then(filled)?);
    o.observe("Queue", "bounded", &mut || done(queue.bounded::<u32>(LEN)))?;
    for room in [LEN, LEN / 2] {
        let ((mut a, mut b), mut lengths) = (two(room)?, queue.bounded(room)?);
        let halves = s.map(halve());
        observe!(o, "Bounded", a => done: assign(s.filter(is_odd())),
            assign_pairs(&mut b, odd_pairs));
        observe!(o, "indexed", halves => done: run_lengths_into_bounded(&mut a, &mut lengths),
            reduce_pairs_into_bounded(s, add(), &mut a, &mut b));
        observe!(o, "Bounded", keys => done: run_lengths_into_bounded(&mut a, &mut lengths),
            reduce_pairs_into_bounded(&values, add(), &mut a, &mut b));
    }
    observe!(o, "Bounded", keys => done: sort_pairs(&mut values),
        sort_pairs_descending(&mut values));
    observe!(o, "Bounded", two(LEN).and_then(filled)?.0 => done: sort_pairs(&mut other),
        sort_pairs_descending(&mut other));
    observe!(o, "Bounded", keys => run: iter(), iter_pairs(&values));
    observe!(o, "Bounded", keys => done: sort(), sort_descending(), sort_by_key(halve()),
        sort_by_key_descending(halve()), sort_by(order()), map_in_place(halve()),
        inclusive_scan_in_place(add()), exclusive_scan_in_place(0, add()), retain(is_odd()),
        dedup(), dedup_by(same()), dedup_by_key(halve()), read_len(), to_vec(),
        assign_flat_map(s, cl!(|_| 1), cl!(|x, _| x)));
    observe!(o, "Bounded", keys => made: clear());
    Ok(())
}

fn lists(o: &mut Observer, queue: &Queue) -> Result<()> {
    let words = ["to", "be", "or", "not"];
    let (mut rows, text) = (queue.upload_lists(words)?, queue.upload(b"to be")?);
    let (larger, needles) = (cl!(|a: u8, b: u8| a.max(b)), queue.upload_lists(words)?);
    observe!(o, "Queue", queue => done: upload_lists(words));
    observe!(o, "slice", text => done: split(cl!(|byte| byte == b' ')));
    o.observe("Lists", "new", &mut || done(Lists::new(rows.values(), rows.offsets())))?;
    observe!(o, "sequence", rows.iter() => done: collect_lists());
    observe!(o, "Lists", rows => made: values(), offsets());
    observe!(o, "Lists", rows => run: iter(), binary_search_each(needles.iter()),
        lower_bound_each(needles.iter()), upper_bound_each(needles.iter()));
    observe!(o, "Lists", rows => done: to_strings(), to_vecs(), sort(), argsort(), dedup(),
        binary_search("or"), equal_range("or"), partition_point(cl!(|row| row.len() < 3)),
        reduce_rows(0, larger), inclusive_scan_rows(larger), exclusive_scan_rows(0, larger),
        sort_rows(), sort_rows_by(cl!(|a, b| a.cmp(&b))));
    Ok(())
}

fn axes(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (v, mut a, mut indices) = (numbers(queue)?, numbers(queue)?, queue.zeroed(LEN)?);
    let (m, row, across) = (v.shaped([8, 8])?, v.slice(..8), Axis(1));
    let (mut line, mut places) = (queue.zeroed(8)?, queue.zeroed(8)?);
    observe!(o, "slice", v => try_view: shaped([8, 8]));
    observe!(o, "slice", a => done: shaped_mut([8, 8]));
    observe!(o, "indexed", v.iter() => try_view: shaped([8, 8]));
    observe!(o, "Shaped", m => view: t(), map(halve()));
    observe!(o, "Shaped", m => try_view: permuted_axes([1, 0]), slice_axis(across, 1..),
        step_axis(across, 2), rev_axis(across), broadcast([8, 8]), zip(m), zip_axis(across, row));
    observe!(o, "Shaped", m => run: iter(), indices());
    observe!(o, "Shaped", m => done: sum_axis(across), reduce_axis(across, 0, add()),
        min_axis(across), max_axis(across), argmin_axis(across), argmax_axis(across),
        inclusive_scan_axis(across, add()), exclusive_scan_axis(across, 0, add()),
        sorted_axis(across), argsort_axis(across), top_k_axis(across, 1), bottom_k_axis(across, 1),
        to_array());
    observe!(o, "Shaped", m => done: sum_axis_into(across, &mut line),
        reduce_axis_into(across, 0, add(), &mut line), min_axis_into(across, &mut line),
        max_axis_into(across, &mut line), argmin_axis_into(across, &mut places),
        argmax_axis_into(across, &mut places), inclusive_scan_axis_into(across, add(), &mut a),
        exclusive_scan_axis_into(across, 0, add(), &mut a), sorted_axis_into(across, &mut a),
        argsort_axis_into(across, &mut indices), top_k_axis_into(across, &mut line, &mut places),
        bottom_k_axis_into(across, &mut line, &mut places));
    observe!(o, "ShapedMut", a.shaped_mut([8, 8])? => made: t());
    observe!(o, "ShapedMut", a.shaped_mut([8, 8])? => done: permuted_axes([1, 0]),
        slice_axis(across, 1..), step_axis(across, 2), rev_axis(across), fill(1), assign(m),
        map_in_place(halve()), zip_mut_with(m, add()), inclusive_scan_axis_in_place(across, add()),
        exclusive_scan_axis_in_place(across, 0, add()), sort_axis(across));
    Ok(())
}

fn draws(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (random, weights) = (Philox::new(1), Weights::new(queue, &[1.0, 2.0])?);
    let (at, bare) = (queue.range(0..LEN), philox4x32_10());
    let mut draw = |name, call: &mut dyn FnMut() -> Result<()>| o.observe("Philox", name, call);
    draw("uniform", &mut || run(at.map(random.uniform(0.0..1.0f32)?)))?;
    draw("uniform_integer", &mut || run(at.map(random.uniform_integer(0..9u32)?)))?;
    draw("normal", &mut || run(at.map(random.normal(0.0, 1.0f32)?)))?;
    draw("bernoulli", &mut || run(at.map(random.bernoulli(0.5)?)))?;
    draw("bits", &mut || run(at.map(random.bits())))?;
    draw("discrete", &mut || run(at.map(random.discrete(&weights))))?;
    o.observe(
        "function",
        "philox4x32_10",
        &mut || run(at.map(cl!(|i| bare([i as u32; 4], [0; 2])))),
    )
}

fn out_of_core(o: &mut Observer, queue: &Queue) -> Result<()> {
    let (v, mut a) = ([3u32, 1, 2], [3u32, 1, 2]);
    let devices = OutOfCore::new(std::slice::from_ref(queue))?;
    observe!(o, "OutOfCore", devices => done: sort(&mut a), sort_by_key(&mut a, cl!(|x| x / 2)),
        reduce(&v, add()), inclusive_scan_into(&v, add(), &mut a),
        exclusive_scan_into(&v, 0, add(), &mut a), counts(&v), group_reduce(&v, &v, add()));
    Ok(())
}

#[test]
fn every_call_waits_as_its_row_says() -> Result<()> {
    // Tiles would take a CPU runtime many minutes to build.
    let queue = if is_real_gpu() { queue() } else { queue_with(Strategy::Cpu) };
    let mut observer = Observer { queue: queue.clone(), seen: BTreeMap::new() };
    let families = [
        adaptors,
        moves,
        totals,
        searches,
        sorts,
        selections,
        merges,
        keys,
        bounded,
        lists,
        axes,
        draws,
        out_of_core,
    ];
    families.into_iter().try_for_each(|family| family(&mut observer, &queue))?;

    let mut wrong = Vec::new();
    for (call, cell) in index() {
        let seen = observer.seen.remove(&call).unwrap_or_default();
        if seen != promise(cell) {
            wrong.push(format!("{} on {}: {cell:?}, but saw {seen:?}", call.name, call.on));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(observer.seen.is_empty(), "the index lacks {:?}", observer.seen);
    Ok(())
}
