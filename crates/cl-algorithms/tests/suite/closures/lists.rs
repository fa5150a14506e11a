//! Views of buffers, against slices on the host.

use super::language::agree;
use super::{on_device, on_queue};
use crate::support::{many_tiles, queue, shared_out_strategies};
use cl_algorithms::prelude::*;
use cl_algorithms::vector::Int2;
use cl_algorithms::{Error, Fault, List, device};

/// Every way to read a slice. The host calls it with a `Vec`'s, and a device with a buffer's.
#[device]
fn digest(items: &[u16], other: &[u16], at: usize) -> [u64; 8] {
    let (mut sum, mut weighted, mut rest) = (0, 0, items);
    for item in items {
        sum += *item as u64;
    }
    for (i, &item) in items.iter().enumerate().rev().step_by(2) {
        weighted = weighted * 3 % 1009 + i as u64 * item as u64;
    }
    for (i, item) in other.iter().copied().rev().enumerate() {
        weighted += i as u64 * item as u64;
    }
    while rest.len() > 2 && rest[0] != 0 {
        rest = &rest[1..rest.len() - 1];
    }
    let ends = items.first().copied().unwrap_or(9) + 10 * items.last().map_or(9, |last| *last);
    let part = items.get(at..=at + 1).map_or(99, |pair| pair[0] + pair[1]);
    let order =
        [items == other, items < other, items.is_empty(), items[..items.len() / 2] != other[..]];
    let mut bits = 0;
    for bit in order {
        bits = 2 * bits + bit as u64;
    }
    let item = *items.get(at).unwrap_or(&77);
    [
        sum,
        weighted,
        rest.len() as u64,
        ends as u64,
        part as u64,
        bits,
        item as u64,
        (items.cmp(other) as i64 + 1) as u64,
    ]
}

#[test]
fn a_function_over_slices_runs_on_lists() {
    let (queue, len) = (queue(), many_tiles());
    let host = Vec::from_iter((0..len + 20).map(|i| (i * i / 3 % 3) as u16));
    let values = queue.upload(&host).unwrap();
    let f = cl!(|i: usize| digest(&values[i..i + i % 7], &values[i + 9..i + 9 + i % 4], i % 5));
    let expected =
        (0..len).map(|i| digest(&host[i..i + i % 7], &host[i + 9..i + 9 + i % 4], i % 5));
    assert_eq!(on_queue(&queue, &Vec::from_iter(0..len), f), Vec::from_iter(expected));
}

#[device]
fn halves(list: List<Int2>) -> (List<Int2>, List<Int2>) {
    (&list[..list.len() / 2], &list[list.len() / 2..])
}

#[test]
fn lists_pass_between_closures() {
    let (queue, len) = (queue(), many_tiles());
    let host = Vec::from_iter((0..len as i32 + 4).map(|i| Int2([i / 3, -i])));
    let values = queue.upload(&host).unwrap();
    let windows = queue.range(0..len).map(cl!(|i| &values[i..=i + i % 4]));
    let backs = windows.filter(cl!(|list| list.len() > 1)).map(cl!(|list| halves(list).1));
    let firsts = backs.map(cl!(|list| list[0].0[list.len() % 2])).collect().unwrap();
    let expected = (0..len).filter(|i| i % 4 > 0).map(|i| {
        let back = &host[i + (i % 4).div_ceil(2)..=i + i % 4];
        back[0].0[back.len() % 2]
    });
    assert_eq!(firsts.to_vec().unwrap(), Vec::from_iter(expected));
}

#[test]
fn algorithms_take_sequences_of_lists() -> Result<(), Error> {
    let host = Vec::from_iter((0..many_tiles() as u32 + 3).map(|i| i / 9));
    let row = |i: usize| &host[i..i + i / 3 % 3];
    let mut expected = Vec::from_iter((0..host.len() - 3).map(row));
    let (flat, unsorted) = (expected.concat(), !expected.is_sorted());
    expected.dedup();
    for queue in shared_out_strategies() {
        let values = queue.upload(&host)?;
        let rows = queue.range(0..host.len() - 3).map(cl!(|i| &values[i..i + i / 3 % 3]));
        assert_eq!(rows.flat_map(cl!(|row| row.len()), cl!(|row, i| row[i]))?.to_vec()?, flat);
        let lens = rows.dedup().map(cl!(|row| row.len())).collect()?.to_vec()?;
        assert_eq!(lens, Vec::from_iter(expected.iter().map(|row| row.len())));
        assert_eq!(rows.adjacent_pairs().any(cl!(|(a, b)| a > b))?, unsorted);
    }
    Ok(())
}

#[test]
fn a_whole_buffer_slice_or_bounded_is_a_list() {
    let queue = queue();
    let (values, mut short) = (queue.upload(&[1u32, 2, 3, 4]).unwrap(), queue.bounded(9).unwrap());
    short.assign(values.iter().filter(cl!(|x| x > 2))).unwrap();
    let (tail, empty) = (values.slice(2..), queue.zeroed::<u32>(0).unwrap());
    let f = cl!(|i: usize| {
        let mut sum = values.get(i).unwrap_or(100) + empty.last().unwrap_or(0);
        for x in &short {
            sum = 10 * sum + x;
        }
        for (j, x) in tail.iter().enumerate() {
            sum += j as u32 * x;
        }
        (
            sum,
            &short[..] == &tail,
            short.get(2).is_none(),
            values.get(i..).map_or(9, |rest| rest.len()),
        )
    });
    let expected = [(138, true, true, 4), (10038, true, true, 0), (10038, true, true, 9)];
    assert_eq!(on_queue(&queue, &[0, 4, usize::MAX], f), expected);
}

#[test]
fn arrays_have_the_methods_of_lists() {
    agree!(0..5usize, |i: usize| {
        let (items, mut sum) = ([i, 7, 9], 0);
        for (j, x) in items.into_iter().rev().enumerate() {
            sum += j * x;
        }
        for (j, x) in (3..i + 3).step_by(2).enumerate() {
            sum += j * x;
        }
        (
            sum,
            items.get(i).is_some(),
            items.get(3).is_some(),
            items.first().is_some_and(|first| first.is_power_of_two()),
        )
    });
}

#[test]
fn a_range_outside_a_list_is_a_fault_and_get_is_none() {
    let queue = queue();
    let values = queue.upload(&[1u8, 2, 3, 4]).unwrap();
    let run = |from: usize, to: usize, is_closed: bool| {
        let inner = cl!(|| &values[1..]);
        let f = cl!(|_| if is_closed { inner()[from..=to].len() } else { inner()[from..to].len() });
        let get = cl!(|_| inner().get(from..to).map_or(99, |part| part.len()));
        let len = queue.range(0..1u8).map(f).sum().map_err(|error| {
            assert!(matches!(error, Error::Fault(Fault::IndexOutOfBounds)), "{error}");
            queue.last_fault().map(|fault| (fault.index(), fault.length()))
        });
        (len, queue.range(0..1u8).map(get).sum().unwrap())
    };
    let fault = |index, len| Err(Some((Some(index), Some(len))));
    assert_eq!(run(3, 3, false), (Ok(0), 0));
    assert_eq!(run(0, 2, true), (Ok(3), 2));
    assert_eq!(run(0, 3, true), (fault(3, 3), 3));
    assert_eq!(run(1, 4, false), (fault(4, 3), 99));
    assert_eq!(run(2, 1, false), (fault(2, 1), 99));
    assert_eq!(run(0, usize::MAX, true).1, 99);
    assert!(run(0, usize::MAX, true).0.is_err());
}

#[test]
fn an_index_that_assigns_to_the_list_reads_the_item_that_was_checked() {
    let queue = queue();
    let rows = queue.upload(&[[0u32], [1], [2], [3]]).unwrap();
    let f = cl!(|i: usize| {
        let mut list = &rows[..2];
        let item = list[i][{
            list = &rows[2..2];
            0
        }];
        (item, list.len())
    });
    assert_eq!(on_queue(&queue, &[0, 1], f), [(0, 0), (1, 0)]);
}
