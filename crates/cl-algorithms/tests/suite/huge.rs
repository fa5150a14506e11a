//! Lengths around 2^31 and 2^32. They take gigabytes and minutes, so they are ignored unless asked
//! for, as `cargo xtask test --full` does.

use crate::detours::cramped;
use crate::float_totals::{reductions_are_close, scans_are_close};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Axis, Error, Fault, Optional, Result, device};
use cl_core::Feature;

const BILLION: usize = 1_000_000_000;
const LENGTHS: [usize; 4] = [(1 << 31) - 1, (1 << 31) + 1, (1 << 32) - 1, (1 << 32) + 1];

/// Starts the message of a test that failed only in not reaching its length. xtask shows such a
/// test as not run.
const NOT_RUN: &str = "not run to its length:";

fn cases(buffers: u64) -> impl Iterator<Item = (Queue, usize)> {
    cases_of(&LENGTHS, 1, buffers)
}

/// Each of the rising lengths, with a queue for each strategy that is quick enough on the device.
/// It panics on coming to one at which there is no room for `buffers` of elements of `size` bytes.
fn cases_of(lengths: &[usize], size: u64, buffers: u64) -> impl Iterator<Item = (Queue, usize)> {
    let strategies = match queue().strategy().unwrap() {
        Strategy::SinglePass => vec![Strategy::SinglePass, Strategy::Portable],
        other => vec![other],
    };
    lengths.iter().flat_map(move |&len| {
        require_room(buffers, len, size);
        println!("{len} elements");
        Vec::from_iter(strategies.iter().map(|strategy| (queue_with(*strategy), len)))
    })
}

fn require_room(buffers: u64, len: usize, size: u64) {
    let device = queue().device();
    let room = device.max_allocation().min(device.global_memory() / (buffers + 1));
    assert!(buffers == 0 || len as u64 * size <= room, "{NOT_RUN} no room for {len} elements");
}

/// Tiles on a CPU are so small and slow that a twentieth has more of them than a GPU's billion.
fn float_cases() -> impl Iterator<Item = (Queue, usize)> {
    strategies().map(|strategy| {
        let is_quick = is_real_gpu() || strategy == Strategy::Cpu;
        (queue_with(strategy), if is_quick { BILLION } else { BILLION / 20 })
    })
}

#[test]
#[ignore = "huge"]
fn a_billion_floats_are_reduced_closely() -> Result<()> {
    float_cases().try_for_each(|(queue, len)| reductions_are_close(&queue, len, 0.1))
}

#[test]
#[ignore = "huge"]
fn a_billion_floats_are_scanned_closely() -> Result<()> {
    require_room(1, BILLION, 4);
    float_cases().try_for_each(|(queue, len)| scans_are_close(&queue, len, 0.1))
}

#[test]
#[ignore = "huge"]
fn text_is_split_counted_and_sorted() -> Result<()> {
    const LINE: usize = 100;
    for (queue, len) in cases_of(&[(1 << 32) + (1 << 27)], 1, 4) {
        // Lines of one letter: `b` and `c` in turn, and `a` in the last.
        let lines = len / LINE / 2 * 2 + 1;
        let byte = cl!(|i: usize| match (i / LINE, i % LINE + 1) {
            (_, LINE) => b'\n',
            (line, _) if line + 1 == lines => b'a',
            (line, _) => b'b' + (line % 2) as u8,
        });
        let text = queue.range(0..lines * LINE - 1).map(byte).collect()?;
        let mut rows = text.split(cl!(|byte| byte == b'\n'))?;
        drop(text);
        assert_eq!((rows.len(), rows.values().len()), (lines, lines * (LINE - 1)));
        let (keys, counts) = rows.iter().counts()?;
        assert_eq!(keys.to_strings()?, ["a", "b", "c"].map(|letter| letter.repeat(LINE - 1)));
        assert_eq!(counts.to_vec()?, [1, lines / 2, lines / 2]);
        let sums = rows.reduce_rows(0, cl!(|a, b| a ^ b))?;
        assert_eq!(sums.slice(lines - 3..).to_vec()?, *b"bca");
        let rare = keys.iter().take(1).collect_set()?;
        assert_eq!(rows.iter().position(cl!(|row| rare.contains(&row)))?, Some(lines - 1));
        assert_eq!(rows.iter().inner_join(rare.iter())?.0.to_vec()?, [lines - 1]);
        rows.sort()?;
        assert_eq!(rows.equal_range("c".repeat(LINE - 1))?, lines / 2 + 1..lines);
        assert!(rows.values().iter().is_sorted()?);
        assert_eq!(rows.values().lower_bound(b'c')?, (lines / 2 + 1) * (LINE - 1));
        rows.dedup()?;
        assert_eq!(rows.to_strings()?, keys.to_strings()?);
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn groups_maps_and_joins() -> Result<()> {
    for (queue, len) in cases(0) {
        let keys = queue.range(0..len).map(cl!(|row| (row + 2).saturating_sub(len) as u8));
        assert_eq!(keys.counts()?.1.to_vec()?, [len - 1, 1]);
        let lasts = keys.enumerate().map(cl!(|(row, key)| (key, row))).collect_map()?;
        assert_eq!(lasts.values().collect()?.to_vec()?, [len - 2, len - 1]);
        let (_, right) = queue.repeat(1u8, 1).inner_join(keys.filter(cl!(|key| key > 0)))?;
        assert_eq!(right.to_vec()?, [len - 1]);
        let (left, right) = keys.filter(cl!(|key| key > 0)).left_join(queue.range(0..2))?;
        assert_eq!((left.to_vec()?, right.to_vec()?), (vec![len - 1], vec![Optional::Some(1)]));
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn a_count_out_of_core() -> Result<()> {
    let mut keys = vec![0u8; LENGTHS[3] + 1];
    keys[LENGTHS[3]] = 9;
    let devices = OutOfCore::new(&[cramped(&queue(), 1 << 30).clone()])?;
    assert_eq!(devices.counts(&keys)?, (vec![0, 9], vec![LENGTHS[3], 1]));
    Ok(())
}

#[test]
#[ignore = "huge"]
fn a_bounded_is_filled_sorted_and_scanned() -> Result<()> {
    for (queue, len) in cases_of(&LENGTHS[3..], 1, 2) {
        let (mut items, mut keys) = (queue.bounded(len + 9)?, queue.bounded(3)?);
        let mut lengths = queue.bounded(3)?;
        queue.batch(|| {
            let kept = queue.range(0..len + 9).filter(cl!(|i| i >= 9));
            items.assign(kept.map(cl!(|i| if i == 9 { 3u8 } else { 1 })))?;
            items.sort()?;
            items.run_lengths_into_bounded(&mut keys, &mut lengths)?;
            items.inclusive_scan_in_place(cl!(|a, b| a + b))
        })?;
        assert_eq!((items.read_len()?, keys.to_vec()?), (len, vec![1, 3]));
        assert_eq!(lengths.to_vec()?, [len - 1, 1]);
        let at = |index: usize| queue.repeat(index, 1).map(cl!(|i| items[i])).sum();
        assert_eq!(at(len - 1)?, (len + 2) as u8);
        assert!(matches!(at(len), Err(Error::Fault(Fault::IndexOutOfBounds))));
        let report = queue.last_fault().unwrap();
        assert_eq!((report.index(), report.length()), (Some(len), Some(len)));
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn everyday_calls_and_functions() -> Result<()> {
    #[device]
    fn ends(bytes: &[u8]) -> (usize, u8, u8) {
        (bytes.len(), bytes[0], bytes[bytes.len() - 1])
    }
    for (queue, len) in cases_of(&LENGTHS[3..], 1, 2) {
        let is_last = queue.range(0..len).map(cl!(|i| (i == len - 1) as u8));
        let mut bytes = is_last.collect()?;
        bytes.rotate_right(1)?;
        bytes.zip_mut_with(is_last, cl!(|x, last| x + 2 * last))?;
        assert_eq!(queue.repeat(0u8, 1).map(cl!(|_| ends(&bytes))).max()?, Some((len, 1, 2)));
        assert!(!bytes.iter().rev().skip(1).is_sorted_by_key(cl!(|x| !x))?);

        let rows = bytes.iter().enumerate();
        let best = [(len - 1, 2), (0, 1)];
        assert_eq!(rows.top_k_by_key(2, cl!(|(_, x)| x))?.to_vec()?, best);
        assert_eq!(rows.top_k_by(2, cl!(|a, b| a.1.cmp(&b.1)))?.to_vec()?, best);
        let (mut firsts, mut sizes) = (queue.zeroed(3)?, queue.zeroed(3)?);
        let (same, add) = (cl!(|a: u8, b: u8| a / 2 == b / 2), cl!(|a: usize, b: usize| a + b));
        bytes.iter().reduce_pairs_by_into(
            queue.repeat(1, len),
            same,
            add,
            &mut firsts,
            &mut sizes,
        )?;
        assert_eq!(sizes.to_vec()?, [len - 1, 1, 0]);
        assert_eq!(bytes.select_nth_unstable_by(len - 2, cl!(|a, b| a.cmp(&b)))?, 1);
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn count_scan_and_filter() -> Result<()> {
    for (queue, len) in cases(2) {
        let ones = queue.repeat(1u8, len).collect()?;
        assert_eq!(ones.iter().filter(cl!(|x| x == 1)).count()?, len);
        let counts = ones.iter().exclusive_scan(0, cl!(|a, b| a + b))?;
        let wrong = cl!(|(i, count): (usize, u8)| count != i as u8);
        assert_eq!(counts.iter().enumerate().filter(wrong).count()?, 0);
        assert_eq!(counts.read_at(len - 1)?, (len - 1) as u8);
        drop((ones, counts));

        let all_but_one = queue.range(0..len).filter(cl!(|i| i != 0)).map(cl!(|i| (i - 1) as u8));
        let kept = all_but_one.collect()?;
        assert_eq!((kept.len(), kept.read_at(len - 2)?), (len - 1, (len - 2) as u8));
        assert_eq!(kept.iter().enumerate().filter(wrong).count()?, 0);
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn sort_and_search() -> Result<()> {
    for (queue, len) in cases(2) {
        let mut keys = queue.range(0..len).map(cl!(|i| (i % 251) as u8)).collect()?;
        keys.sort()?;
        let falls = keys.iter().zip(keys.iter().skip(1)).filter(cl!(|(a, b)| a > b));
        assert_eq!(falls.count()?, 0);
        for key in 0..=251 {
            assert_eq!(keys.lower_bound(key as u8)?, key * (len / 251) + key.min(len % 251));
        }
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn merge_sort_and_segments() -> Result<()> {
    merge_sort_and_segments_at(&LENGTHS[1..2])
}

#[test]
#[ignore = "huge"]
fn merge_sort_and_segments_at_the_other_lengths() -> Result<()> {
    assert!(is_real_gpu(), "{NOT_RUN} a CPU takes minutes over each");
    merge_sort_and_segments_at(&[LENGTHS[0], LENGTHS[2], LENGTHS[3]])
}

fn merge_sort_and_segments_at(lengths: &[usize]) -> Result<()> {
    for (queue, len) in cases_of(lengths, 1, 2) {
        let before = |key: usize| key * (len / 251) + key.min(len % 251);
        let mut keys = queue.range(0..len).map(cl!(|i| (i % 251) as u8)).collect()?;
        keys.sort_by(cl!(|a, b| a.cmp(&b)))?;
        assert!(keys.iter().is_sorted()?);

        let offsets = queue.upload(&(0..=251).map(before).collect::<Vec<_>>())?;
        let wide = keys.iter().map(cl!(|key| key as usize));
        let sums = wide.reduce_segments(&offsets, 0, cl!(|a, b| a + b))?.to_vec()?;
        assert!((0..251).all(|key| sums[key] == key * (before(key + 1) - before(key))));

        let (low, high) = (keys.slice(..len / 2).iter(), keys.slice(len / 2..).iter());
        assert!(high.merge(low).collect()?.iter().eq(keys.iter())?);
        assert_eq!(keys.iter().difference(high).count()?, len / 2);

        keys.sort_segments_by(&queue.upload(&[1, len])?, cl!(|a, b| b.cmp(&a)))?;
        assert_eq!((keys.read_at(0)?, keys.read_at(1)?), (0, 250));
        assert!(keys.iter().skip(1).rev().is_sorted()?);
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn histogram_and_top_k() -> Result<()> {
    for (queue, len) in cases(0) {
        let is_last = queue.range(0..len).map(cl!(|i| (i == len - 1) as u8));
        for bins in [2, 100_000] {
            let counts = is_last.rev().skip(1).histogram(bins)?;
            assert_eq!(counts.slice(..2).to_vec()?, [len - 1, 0]);
        }
        assert_eq!(queue.repeat(0u8, len).histogram(1)?.to_vec()?, [len]);
        let (keys, places) = is_last.top_k_pairs(queue.range(0..len), 3)?;
        assert_eq!((keys.to_vec()?, places.to_vec()?), (vec![1, 0, 0], vec![len - 1, 0, 1]));
    }
    Ok(())
}

/// Lengths of `u32` that pass 2^31 and 2^32 bytes, and then as many elements.
fn word_cases(buffers: u64) -> impl Iterator<Item = (Queue, usize)> {
    cases_of(&[(1 << 29) + 1, (1 << 30) + 1, (1 << 31) + 1, (1 << 32) + 1], 4, buffers)
}

#[test]
#[ignore = "huge"]
fn scatter_words() -> Result<()> {
    let word = cl!(|i: usize| (i ^ i >> 32) as u32 | 1);
    for (queue, len) in word_cases(1) {
        let mut out = queue.zeroed(len)?;
        queue.range(0..len).map(cl!(|i| (i, word(i)))).scatter(&mut out)?;
        assert_eq!(out.read_at(len - 1)?, word(len - 1));
        assert_eq!(out.iter().enumerate().filter(cl!(|(i, x)| x != word(i))).count()?, 0);
    }
    Ok(())
}

/// Values that are not one word are stored by the position that owns their index.
#[test]
#[ignore = "huge"]
fn scatter_bytes_from_the_last_positions() -> Result<()> {
    for (queue, len) in cases(0) {
        let mut out = queue.zeroed(4)?;
        let last = queue.range(0..len).filter(cl!(|i| i + 3 >= len));
        last.map(cl!(|i| (len - i, (len - i) as u8 * 10))).scatter(&mut out)?;
        assert_eq!(out.to_vec()?, [0, 10, 20, 30]);
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn sort_words() -> Result<()> {
    let mix = cl!(|x: u64| ((x ^ x >> 29) * 0xBF58_476D_1CE4_E5B9).rotate_left(31));
    for (queue, len) in word_cases(2) {
        let mut keys = queue.range(0..len as u64).map(cl!(|i| mix(mix(i)) as u32)).collect()?;
        let checksum = |keys: &Buffer<u32>| keys.iter().map(cl!(|key| mix(mix(key as u64)))).sum();
        let before = checksum(&keys)?;
        keys.sort()?;
        assert!(keys.iter().is_sorted()? && checksum(&keys)? == before, "{len} keys");
    }
    Ok(())
}

/// Its chunks are long enough for a sort's every table, and for their parts to be sent one by one.
#[test]
#[ignore = "huge"]
fn sort_four_times_the_memory_limit() -> Result<()> {
    let device = queue().device().restricted(&[Feature::UnifiedMemory], usize::MAX, usize::MAX);
    let len = if is_real_gpu() { 1 << 28 } else { 1 << 23 };
    let queue = Queue::new(device)?;
    queue.set_memory_limit(len);
    let mut values = Random(1).values::<u32>(len);
    let checksum = |values: &[u32]| {
        values.iter().fold(0u64, |sum, x| sum.wrapping_add(Random(u64::from(*x)).next()))
    };
    let before = checksum(&values);
    OutOfCore::new(&[queue])?.sort(&mut values)?;
    assert!(values.is_sorted() && checksum(&values) == before);
    Ok(())
}

#[test]
#[ignore = "huge"]
fn matrices_are_reduced_scanned_and_transposed() -> Result<()> {
    const SIDE: usize = (1 << 16) + 1;
    for (queue, _) in cases_of(&[SIDE * SIDE], 1, 2) {
        let bytes =
            queue.range(0..SIDE * SIDE).map(cl!(|i| (i / SIDE * 3 + i % SIDE) as u8)).collect()?;
        let (m, mut out) = (bytes.shaped([SIDE; 2])?, queue.zeroed::<u8>(SIDE * SIDE)?);
        // Each line has every byte 256 times, and then its first again.
        let sums = m.map(cl!(|x| x as u32)).sum_axis(Axis(0))?;
        assert_same(
            &sums.to_vec()?,
            &Vec::from_iter((0..SIDE as u32).map(|x| 256 * 32_640 + x % 256)),
        );
        assert_eq!(m.argmax_axis(Axis(1))?.read_at(SIDE - 1)?, 255);
        m.t().iter().collect_into(&mut out)?;
        let turned = out.shaped([SIDE; 2])?;
        assert!(m.indices().all(cl!(|[y, x]| turned[[y, x]] == (x * 3 + y) as u8))?);
        m.inclusive_scan_axis_into(Axis(0), cl!(|a, b| a + b), &mut out)?;
        let sums = out.shaped([SIDE; 2])?;
        assert!(
            m.indices()
                .all(cl!(|[y, x]| sums[[y, x]] == ((y + 1) * x + 3 * y * (y + 1) / 2) as u8))?
        );
    }
    Ok(())
}

#[test]
#[ignore = "huge"]
fn one_line_is_reduced_and_ranked() -> Result<()> {
    for (queue, len) in cases_of(&LENGTHS[3..], 1, 0) {
        let line = queue.range(0..len).map(cl!(|i| 1 + (i == len - 1) as u8)).shaped([1, len])?;
        assert_eq!(line.map(cl!(|x| x as usize)).sum_axis(Axis(1))?.to_vec()?, [len + 1]);
        assert_eq!(line.argmax_axis(Axis(1))?.to_vec()?, [len - 1]);
        assert_eq!(line.top_k_axis(Axis(1), 2)?.1.to_vec()?, [len - 1, 0]);
    }
    Ok(())
}
