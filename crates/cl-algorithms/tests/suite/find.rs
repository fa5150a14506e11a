//! Searches that end early, and the comparisons over them.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};

fn above(limit: u32) -> Func<(u32,), bool, impl HostBody<(u32,), bool>> {
    cl!(|x| x > limit)
}

/// What an `_into` form leaves in an element that held `before`.
fn written<T: Element>(
    queue: &Queue,
    before: T,
    write: impl FnOnce(&mut Buffer<T>) -> Result<()>,
) -> Result<T> {
    let mut out = queue.upload(&[before])?;
    write(&mut out)?;
    out.read_at(0)
}

/// Limits that no value exceeds, that one does, a few, and most.
fn limits(values: &[u32]) -> [u32; 4] {
    let top = values.iter().copied().max().unwrap_or(1);
    [top, top - 1, top - top / 64, 1 << 20]
}

#[test]
fn position_gives_the_first_hit() {
    for_lengths(every_configuration(), |queue, len, random| {
        let values = random.values::<u32>(len + 1);
        let input = queue.upload(&values)?;
        for part in [0..len, 1..len + 1] {
            let (items, values) = (input.slice(part.clone()).iter(), &values[part]);
            for limit in limits(values) {
                let expected = values.iter().position(|&x| x > limit);
                assert_eq!(items.position(above(limit))?, expected);
                let found = written(queue, 77, |out| items.position_into(above(limit), out))?;
                assert_eq!(found, expected.unwrap_or(len));
            }
        }
        Ok(())
    });
}

#[test]
fn a_lone_hit_is_found_at_every_place() -> Result<()> {
    for queue in shared_out_strategies() {
        for place in 0..[20, 150, 150][scale() as usize] {
            let mut values = vec![0; 150];
            values[place] = 9;
            assert_eq!(queue.upload(&values)?.iter().position(above(0))?, Some(place));
        }
    }
    Ok(())
}

#[test]
fn a_search_ends_early() -> Result<()> {
    // To look at all of these would take hours.
    let len = if scale() == Scale::Tiny { 1 << 31 } else { 1 << 44 };
    for queue in shared_out_strategies() {
        assert_eq!(queue.range(0..len).position(cl!(|x: u64| x >= 700))?, Some(700));
    }
    Ok(())
}

#[test]
fn searches_match_std() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let values = random.values::<u32>(len);
        let input = queue.upload(&values)?;
        let (items, odd) = (input.iter(), input.iter().filter(cl!(|x| x % 2 == 1)));
        for limit in limits(&values) {
            let (on_host, on_device) = (|x: u32| x > limit, above(limit));
            let last = values.iter().copied().rposition(on_host);
            assert_eq!(items.rposition(on_device)?, last);
            let found = written(queue, 77, |out| items.rposition_into(on_device, out))?;
            assert_eq!(found, last.unwrap_or(len));

            let expected = || values.iter().copied().filter(|x| x % 2 == 1);
            let (any, all) = (expected().any(on_host), expected().all(on_host));
            assert_eq!((odd.any(on_device)?, odd.all(on_device)?), (any, all));
            assert_eq!(written(queue, !any, |out| odd.any_into(on_device, out))?, any);
            assert_eq!(written(queue, !all, |out| odd.all_into(on_device, out))?, all);
            let first = expected().find(|&x| on_host(x));
            assert_eq!(odd.find(on_device)?, first);
            assert_eq!(written(queue, 4, |out| odd.find_into(on_device, out))?, first.unwrap_or(4));
        }
        Ok(())
    });
}

#[test]
fn comparisons_match_std() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let mut sorted: Vec<u32> = (0..len).map(|_| 1 + random.below(len) as u32).collect();
        sorted.sort();
        let mut others =
            vec![sorted.clone(), sorted[..len / 2].to_vec(), [&sorted[..], &[0]].concat()];
        for value in [0, u32::MAX].into_iter().take(len) {
            others.push(sorted.clone());
            others.last_mut().unwrap()[random.below(len)] = value;
        }
        let left = queue.upload(&sorted)?;
        for other in others {
            let right = queue.upload(&other)?;
            let (left, right) = (left.iter(), right.iter());
            let (equal, order, ascends) = (sorted == other, sorted.cmp(&other), other.is_sorted());
            assert_eq!(
                (left.eq(right)?, left.cmp(right)?, right.is_sorted()?),
                (equal, order, ascends)
            );
            assert_eq!(written(queue, !equal, |out| left.eq_into(right, out))?, equal);
            assert_eq!(written(queue, 7, |out| left.cmp_into(right, out))?, order as i8);
            assert_eq!(written(queue, !ascends, |out| right.is_sorted_into(out))?, ascends);
            let in_order = cl!(|a: u32, b: u32| a <= b);
            assert_eq!(right.is_sorted_by(in_order)?, ascends);
            assert_eq!(
                written(queue, !ascends, |out| right.is_sorted_by_into(in_order, out))?,
                ascends
            );

            let limit = len as u32 / 2;
            let (low, parted) = (cl!(|x: u32| x < limit), other.is_sorted_by_key(|&x| x >= limit));
            assert_eq!(right.is_partitioned(low)?, parted);
            assert_eq!(written(queue, !parted, |out| right.is_partitioned_into(low, out))?, parted);
            let high = cl!(|x: u32| x >= limit);
            assert_eq!(right.is_sorted_by_key(high)?, parted);
            assert_eq!(
                written(queue, !parted, |out| right.is_sorted_by_key_into(high, out))?,
                parted
            );
        }
        Ok(())
    });
}

#[test]
fn floats_are_sorted_in_their_total_order() -> Result<()> {
    for queue in shared_out_strategies() {
        assert!(queue.upload(&[-0.0, 0.0, 1.0, f32::NAN])?.iter().is_sorted()?);
        assert!(!queue.upload(&[0.0, -0.0f32])?.iter().is_sorted()?);
    }
    Ok(())
}

#[test]
fn subslices_are_found_first_and_last() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let text: Vec<u8> = (0..len).map(|_| random.below(2) as u8).collect();
        let input = queue.upload(&text)?;
        for needle_len in [0, 1, 9, 40] {
            let needle: Vec<u8> = (0..needle_len).map(|_| random.below(2) as u8).collect();
            let places = || (0..=len).filter(|&start| text[start..].starts_with(&needle));
            let (first, last) = (places().next(), places().next_back());
            let needle = queue.upload(&needle)?;
            assert_eq!((input.find_slice(&needle)?, input.rfind_slice(&needle)?), (first, last));
            let found = written(queue, 77, |out| input.find_slice_into(&needle, out))?;
            assert_eq!(found, first.unwrap_or(len));
            let found = written(queue, 77, |out| input.rfind_slice_into(&needle, out))?;
            assert_eq!(found, last.unwrap_or(len));
        }
        Ok(())
    });
}

#[test]
fn a_needle_does_not_match_stale_memory() -> Result<()> {
    for queue in shared_out_strategies() {
        for zeros in [0, many_tiles()] {
            let stale: Vec<_> = (0..8).map(|_| queue.upload(&vec![1u8; zeros + 64])).collect();
            drop(stale);
            let text = queue.upload(&[vec![0u8; zeros], vec![1, 2, 3, 4, 5]].concat())?;
            assert_eq!(text.slice(..zeros + 4).find_slice(text.slice(zeros + 3..))?, None);
            assert_eq!(text.slice(zeros + 1..).rfind_slice(text.slice(zeros..zeros + 2))?, None);
        }
    }
    Ok(())
}

#[test]
fn a_search_reports_faults_and_missing_room() -> Result<()> {
    for queue in shared_out_strategies() {
        let values = queue.upload(&[5u32, 0])?;
        let faulty = values.iter().any(cl!(|x| 10 / x == 7));
        assert!(matches!(faulty, Err(Error::Fault(Fault::DivisionByZero))));
        let no_room = values.iter().position_into(above(0), &mut queue.zeroed(0)?);
        assert!(matches!(no_room, Err(Error::OutputTooShort { len: 0, needed: 1 })));
    }
    Ok(())
}
