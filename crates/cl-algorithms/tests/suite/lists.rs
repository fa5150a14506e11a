//! `Lists`, against vectors of vectors.

use crate::bounded::hidden;
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, List, Lists, Result};
use std::cmp::Reverse;
use std::fmt::Debug;

/// Rows of about `len` bytes in all: words, shared prefixes, one long row, mostly empty ones, all
/// equal, long ones that differ late or not at all, and each a prefix of the next.
pub(crate) fn shapes(len: usize, random: &mut Random) -> Vec<Vec<Vec<u8>>> {
    let mut bytes = |len: usize| Vec::from_iter((0..len).map(|_| b"\0ab\xff"[random.below(4)]));
    let stem = bytes(len.max(2000));
    let mut draw = |count: usize, row: &dyn Fn(usize, &mut Random) -> Vec<u8>| {
        Vec::from_iter((0..count).map(|k| row(k, random)))
    };
    let word = |random: &mut Random| {
        let number = random.below(len / 4 + 1) >> random.below(12);
        stem[number..][..number % 13].to_vec()
    };
    let changed = |len: usize, random: &mut Random| {
        let mut row = stem[..len - random.below(2)].to_vec();
        row[len - 2 - random.below(3) * (len / 3 - 1)] ^= random.below(2) as u8;
        row
    };
    vec![
        draw(len / 6, &|_, random| word(random)),
        draw(len / 40, &|_, random| [&stem[..20 + random.below(3) * 9], &word(random)].concat()),
        draw(len / 12, &|k, random| {
            if k == len / 30 { stem[..len / 2].to_vec() } else { word(random) }
        }),
        draw(len / 4, &|k, random| if k % 1500 < 9 { word(random) } else { vec![] }),
        draw(len / 30, &|_, _| stem[..21].to_vec()),
        draw(len.min(24), &|k, random| changed([512, 513, 1024, len / 8 + 1100][k % 4], random)),
        draw(len.isqrt(), &|_, random| stem[..random.below(len.isqrt())].to_vec()),
    ]
}

/// The host's answers take most of the time.
pub(crate) fn long() -> usize {
    many_tiles().min(600_011)
}

#[track_caller]
pub(crate) fn holds<T: Element + PartialEq + Debug>(
    found: &Lists<T>,
    expected: impl IntoIterator<Item: AsRef<[T]>>,
) -> Result<()> {
    let (mut values, mut offsets) = (Vec::new(), vec![0]);
    for row in expected {
        values.extend_from_slice(row.as_ref());
        offsets.push(values.len());
    }
    assert_same(&found.offsets().to_vec()?, &offsets);
    found.values().to_vec().map(|found| assert_same(&found, &values))
}

#[test]
fn a_split_gives_the_pieces_of_a_slice() {
    for_lengths(every_configuration(), |queue, len, random| {
        let bytes = random.values::<u8>(len + 1);
        let (text, start) = (queue.upload(&bytes)?, random.below(2));
        for limit in [0, 3, 50, 240, 256] {
            let pieces = text.slice(start..start + len).split(cl!(|byte| (byte as u32) < limit))?;
            holds(&pieces, bytes[start..start + len].split(|byte| u32::from(*byte) < limit))?;
        }
        Ok(())
    });
}

#[test]
fn wide_items_split_and_are_gathered() -> Result<()> {
    fn check<T: Element + Equatable + Debug>(queue: &Queue, values: &[T]) -> Result<()> {
        let separator = values[0];
        let pieces = queue.upload(values)?.split(cl!(|item: T| item == separator))?;
        let expected = || values.split(|item| *item == separator);
        holds(&pieces, expected())?;
        holds(&pieces.iter().rev().collect_lists()?, expected().rev())
    }
    let numbers = Vec::from_iter(Random(1).values::<u8>(long() / 8).iter().map(|byte| byte % 7));
    for queue in quick_to_build() {
        check(&queue, &Vec::from_iter(numbers.iter().map(|&n| [n, 1, n])))?;
        check(&queue, &Vec::from_iter(numbers[..130].iter().map(|&n| [u64::from(n); 9])))?;
    }
    Ok(())
}

#[test]
fn separators_that_a_sample_misses_still_get_room() -> Result<()> {
    let (queue, len) = (queue(), if scale() == Scale::Tiny { 1 << 9 } else { 1 << 20 });
    let mut bytes = vec![0u8; len];
    cl_algorithms::internal::sampled_places(&queue, len)?.into_iter().for_each(|at| bytes[at] = 1);
    let pieces = queue.upload(&bytes)?.split(cl!(|byte| byte == 0))?;
    holds(&pieces, bytes.split(|byte| *byte == 0))
}

#[test]
fn rows_of_every_shape_are_filtered_gathered_and_chained() -> Result<()> {
    let mut random = Random(2);
    for queue in every_configuration() {
        for rows in shapes(long(), &mut random).into_iter().chain([vec![], vec![vec![]]]) {
            let (lists, other) = (queue.upload_lists(&rows)?, queue.upload_lists(["x", "", "yz"])?);
            let picks = Vec::from_iter(rows.iter().map(|_| random.below(rows.len())));
            let indices = queue.upload(&picks)?;
            let all = lists.iter().gather(indices.iter()).chain(other.iter());
            let tails = all.filter_map(cl!(|row| row.get(row.len() % 3..).or(Some(row))));
            let kept = tails.filter(cl!(|row| !row.starts_with(b"ab"))).collect_lists()?;
            let all = picks.iter().map(|&k| &rows[k][..]).chain([&b"x"[..], b"", b"yz"]);
            holds(
                &kept,
                all.map(|row| &row[row.len() % 3..]).filter(|row| !row.starts_with(b"ab")),
            )?;
        }
    }
    Ok(())
}

#[test]
fn lists_come_from_any_buffer_that_a_closure_reads() -> Result<()> {
    for queue in quick_to_build() {
        let (low, high) = (queue.upload(&[1u16, 2, 3, 4])?, hidden(&queue, &[7u16, 8, 9], 50)?);
        let (tail, picks) = (low.slice(1..), hidden(&queue, &[0usize, 4, 2, 1], many_tiles())?);
        let row = cl!(|k: usize| if k % 2 == 1 {
            &tail[k..]
        } else if k < 4 {
            &high[k..]
        } else {
            &low
        });
        holds(
            &picks.iter().map(row).collect_lists()?,
            [&[7, 8, 9][..], &[1, 2, 3, 4], &[9], &[3, 4]],
        )?;
        let faulting = queue.range(3..6usize).map(row);
        assert!(matches!(faulting.collect_lists(), Err(Error::Fault(Fault::IndexOutOfBounds))));
        assert!(queue.batch(|| faulting.collect_lists()).is_err());
    }
    Ok(())
}

fn check_order<T: SortKey + Equatable + Ord + Debug>(queue: &Queue, rows: &[Vec<T>]) -> Result<()> {
    let (mut lists, mut order) = (queue.upload_lists(rows)?, Vec::from_iter(0..rows.len()));
    order.sort_by_key(|&k| &rows[k]);
    assert_same(&lists.argsort()?.to_vec()?, &order);
    lists.sort()?;
    let mut sorted = Vec::from_iter(order.iter().map(|&k| &rows[k]));
    holds(&lists, &sorted)?;
    lists.dedup()?;
    sorted.dedup();
    holds(&lists, sorted)
}

#[test]
fn rows_of_every_shape_sort_and_dedup() -> Result<()> {
    for queue in quick_to_build() {
        shapes(long(), &mut Random(3)).iter().try_for_each(|rows| check_order(&queue, rows))?;
    }
    Ok(())
}

#[test]
fn any_number_of_rows_sorts() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let rows = shapes(len.min(long()), random).swap_remove(random.below(7));
        check_order(queue, &rows)
    });
}

#[test]
fn other_items_sort_in_their_own_order() -> Result<()> {
    let rows = shapes(long() / 8, &mut Random(4));
    let wide =
        |row: &Vec<u8>| Vec::from_iter(row.iter().map(|&b| (b == 0, Reverse(i16::from(b as i8)))));
    for queue in quick_to_build() {
        for shape in [0, 5] {
            check_order(&queue, &Vec::from_iter(rows[shape].iter().map(wide)))?;
        }
        let mut floats =
            queue.upload_lists([&[f32::NAN][..], &[0.0], &[-0.0], &[f32::NAN], &[-1.0, 5.0]])?;
        assert_eq!(floats.argsort()?.to_vec()?, [4, 2, 1, 0, 3]);
        floats.sort()?;
        floats.dedup()?;
        assert_eq!(
            bits_of(&floats.values().to_vec()?),
            bits_of(&[-1.0, 5.0, -0.0, f32::NAN, f32::NAN])
        );
    }
    Ok(())
}

#[test]
fn searches_find_the_bounds_of_a_slice() -> Result<()> {
    for queue in quick_to_build() {
        for needles in shapes(long() / 8, &mut Random(5)).into_iter().chain([vec![vec![7]]]) {
            let mut rows = Vec::from_iter(needles.iter().skip(1).step_by(3).cloned());
            rows.sort();
            let (lists, asked) = (queue.upload_lists(&rows)?, queue.upload_lists(&needles)?);
            let range =
                |n: &Vec<u8>| rows.partition_point(|r| r < n)..rows.partition_point(|r| r <= n);
            let bounds =
                lists.lower_bound_each(asked.iter()).zip(lists.upper_bound_each(asked.iter()));
            let found = bounds.zip(lists.binary_search_each(asked.iter())).collect()?.to_vec()?;
            let expected =
                needles.iter().map(range).map(|r| ((r.start, r.end), (r.start, !r.is_empty())));
            assert_same(&found, &Vec::from_iter(expected));
            for needle in needles.iter().take(3) {
                let equal = range(needle);
                assert_eq!(lists.equal_range(needle)?, equal);
                let place = if equal.is_empty() { Err(equal.start) } else { Ok(equal.start) };
                assert_eq!(lists.binary_search(needle)?, place);
            }
        }
    }
    Ok(())
}

#[test]
fn each_row_is_reduced_scanned_and_sorted() -> Result<()> {
    let mut random = Random(6);
    let lens = Vec::from_iter((0..long() / 20).map(|k| if k == 9 { long() / 3 } else { k % 5 }));
    let rows = Vec::from_iter(lens.iter().map(|&len| random.values::<u32>(len)));
    let running = |row: &Vec<u32>| {
        let mut sums = vec![9];
        row.iter().for_each(|x| sums.push(x.wrapping_add(sums[sums.len() - 1])));
        sums
    };
    let sums = Vec::from_iter(rows.iter().map(running));
    for queue in quick_to_build() {
        let (mut lists, add) = (queue.upload_lists(&rows)?, cl!(|a: u32, b: u32| a + b));
        let totals = Vec::from_iter(sums.iter().map(|sums| sums[sums.len() - 1]));
        assert_same(&lists.reduce_rows(9, add)?.to_vec()?, &totals);
        holds(
            &lists.exclusive_scan_rows(9, add)?,
            sums.iter().map(|sums| &sums[..sums.len() - 1]),
        )?;
        let inclusive =
            |sums: &Vec<u32>| Vec::from_iter(sums[1..].iter().map(|sum| sum.wrapping_sub(9)));
        holds(&lists.inclusive_scan_rows(add)?, sums.iter().map(inclusive))?;
        let mut sorted = rows.clone();
        sorted.iter_mut().for_each(|row| row.sort());
        lists.sort_rows()?;
        holds(&lists, &sorted)?;
        sorted.iter_mut().for_each(|row| row.reverse());
        lists.sort_rows_by(cl!(|a, b| b.cmp(&a)))?;
        holds(&lists, &sorted)?;
    }
    Ok(())
}

#[test]
fn bad_offsets_are_refused_by_their_number() -> Result<()> {
    let queue = queue();
    let text = queue.upload(b"abcde")?;
    let made = |offsets: &[i32]| Lists::new(&text, &queue.upload(offsets)?);
    assert_eq!(made(&[0, 2, 2, 5])?.to_strings()?, ["ab", "", "cde"]);
    holds(&made(&[1, 3, 4])?, ["bc", "d"])?;
    assert!(made(&[5])?.is_empty());
    for (offsets, words) in [
        (&[0, 3, 2, 5][..], "offset 2 is 2, after 3"),
        (&[0, 6], "offset 1 is 6, which is outside the 5 values"),
        (&[-1, 2], "offset 0 is -1"),
        (&[], "there are none"),
    ] {
        let error = made(offsets).unwrap_err();
        assert!(
            matches!(error, Error::InvalidArgument { .. }) && error.to_string().contains(words),
            "{error}"
        );
    }
    let elsewhere = crate::support::queue().upload(&[0, 1])?;
    assert!(matches!(Lists::new(&text, &elsewhere), Err(Error::QueueMismatch)));
    Ok(())
}

#[test]
fn only_to_strings_refuses_what_is_not_utf8() -> Result<()> {
    let rows = ["né".as_bytes(), b"", b"\xc3", b"\xa9"];
    let lists = queue().upload_lists(rows)?;
    assert_eq!(lists.to_vecs()?, rows);
    assert_eq!(lists.iter().map(cl!(|row: List<u8>| row.len())).sum()?, 5);
    assert!(lists.to_strings().unwrap_err().to_string().contains("row 2 is not UTF-8"));
    Ok(())
}
