//! The jobs that read each item once.

use cl_algorithms::prelude::*;
use cl_algorithms::{Body, Func, Integer, Number, Samples};
use rayon::prelude::*;

use super::columns::{Column, case, filling, giving};
use super::items::{Item, checksum, generate, uniform};
use crate::cases::Case;
use crate::data::{Checksum, Input, scramble};
use crate::trial::Steps;

/// The length of a run of `reduce_pairs`.
const RUN: usize = 16;
/// The mean length of a segment.
pub(super) const SEGMENT: usize = 1024;
const BINS: usize = 256;

fn total<T: Item>(items: &[T]) -> T {
    items.iter().fold(T::default(), |total, item| total.plus(*item))
}

fn scan_in_place<T: Item>(items: &mut [T]) {
    (1..items.len()).for_each(|index| items[index] = items[index - 1].plus(items[index]));
}

fn uploaded<T: Item>(queue: &Queue, input: &Input) -> anyhow::Result<Column<T>> {
    Column::of(queue, input, &uniform(input.len))
}

/// Doubles each item.
pub(super) const fn map<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| checksum(&generate(input.len, |index| T::drawn(index).plus(T::drawn(index)))),
        |queue, input| {
            let items = uploaded::<T>(queue, input)?;
            filling(queue, input, input.len, move |out| {
                let plus = T::plus_on_device();
                items.items().iter().map(cl!(|item| plus(item, item))).collect_into(out)?;
                queue.finish().map(|()| input.len)
            })
        },
    )
}

fn whole_total<T: Item>(input: &Input) -> Checksum {
    checksum(&[(0..input.len).into_par_iter().map(T::drawn).reduce(T::default, T::plus)])
}

pub(super) const fn sum<T: Item + Number>(name: &'static str) -> Case {
    case::<T>(name, whole_total::<T>, |queue, input| {
        let items = uploaded::<T>(queue, input)?;
        giving(move || items.items().iter().sum())
    })
}

pub(super) const fn reduce<T: Item>(name: &'static str) -> Case {
    case::<T>(name, whole_total::<T>, |queue, input| {
        let items = uploaded::<T>(queue, input)?;
        giving(move || Ok(items.items().iter().reduce(T::plus_on_device())?.unwrap_or_default()))
    })
}

pub(super) const fn argmax<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let ranked = |index: &usize| (T::drawn(*index), std::cmp::Reverse(*index));
            checksum(&[(0..input.len).into_par_iter().max_by_key(ranked).unwrap_or(0) as u64])
        },
        |queue, input| {
            let items = uploaded::<T>(queue, input)?;
            giving(move || Ok(items.items().iter().argmax()?.unwrap_or(0) as u64))
        },
    )
}

pub(super) const fn scan<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let mut items = uniform::<T>(input.len);
            scan_in_place(&mut items);
            checksum(&items)
        },
        |queue, input| {
            let items = uploaded::<T>(queue, input)?;
            filling(queue, input, input.len, move |out| {
                items.items().iter().inclusive_scan_into(T::plus_on_device(), out)?;
                queue.finish().map(|()| input.len)
            })
        },
    )
}

fn is_even<T: Item>() -> Func<(T,), bool, impl Body<(T,), bool>> {
    let lead = T::lead_on_device();
    cl!(|item| lead(item) % 2 == 0)
}

/// The checksum of the items whose first word leaves that remainder by 2.
fn with_parity<T: Item>(input: &Input, parity: u64) -> Checksum {
    let items = (0..input.len).into_par_iter().map(T::drawn);
    checksum(&items.filter(|item| item.lead() % 2 == parity).collect::<Vec<_>>())
}

pub(super) const fn filter<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| with_parity::<T>(input, 0),
        |queue, input| {
            let items = uploaded::<T>(queue, input)?;
            filling(queue, input, input.len, move |out| {
                items.items().iter().filter(is_even()).collect_into(out)
            })
        },
    )
}

pub(super) const fn partition<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| Checksum::of_pairs(with_parity::<T>(input, 0), with_parity::<T>(input, 1)),
        |queue, input| {
            let items = uploaded::<T>(queue, input)?;
            let side = || Column::<T>::zeroed(queue, input, input.len);
            Steps::new((side()?, side()?, (0, 0)), move |(even, odd, lens)| {
                let all = items.items().iter();
                *lens = all.partition_into(is_even(), even.items_mut(), odd.items_mut())?;
                Ok(())
            })
            .check(|(even, odd, lens)| {
                Ok(Checksum::of_pairs(even.checksum(lens.0)?, odd.checksum(lens.1)?))
            })
        },
    )
}

/// Each is one of two items, so that half stay.
fn two_valued<T: Item>(len: usize) -> Vec<T> {
    generate(len, |index| T::drawn((scramble(index as u64) % 2) as usize))
}

pub(super) const fn dedup<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let mut items = two_valued::<T>(input.len);
            items.dedup();
            checksum(&items)
        },
        |queue, input| {
            let items = Column::of(queue, input, &two_valued::<T>(input.len))?;
            filling(queue, input, input.len, move |out| {
                items.items().iter().dedup().collect_into(out)
            })
        },
    )
}

/// The items are the values of `u32` keys.
pub(super) const fn reduce_pairs<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let totals: Vec<T> = uniform(input.len).par_chunks(RUN).map(total).collect();
            let keys = generate(totals.len(), |run| run as u32);
            Checksum::of_pairs(checksum(&keys), checksum(&totals))
        },
        |queue, input| {
            let keys = Column::of(queue, input, &generate(input.len, |at| (at / RUN) as u32))?;
            let values = uploaded::<T>(queue, input)?;
            let firsts = Column::zeroed(queue, input, input.len)?;
            let totals = Column::zeroed(queue, input, input.len)?;
            Steps::new((firsts, totals, 0), move |(firsts, totals, runs)| {
                *runs = keys.items().iter().reduce_pairs_into(
                    values.items().iter(),
                    T::plus_on_device(),
                    firsts.items_mut(),
                    totals.items_mut(),
                )?;
                Ok(())
            })
            .check(|(firsts, totals, runs)| {
                Ok(Checksum::of_pairs(firsts.checksum(*runs)?, totals.checksum(*runs)?))
            })
        },
    )
}

/// Samples have at most 32 bits, since CUB refuses a wider range.
fn sample_bits<T>() -> u32 {
    (8 * size_of::<T>() as u32).min(32)
}

fn samples<T: Item>(len: usize) -> Vec<T> {
    generate(len, |index| T::from_words(|_| scramble(index as u64) >> (64 - sample_bits::<T>())))
}

pub(super) const fn histogram<T: Item + Integer + Samples<Sample = T>>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let mut counts = [0u64; BINS];
            for sample in samples::<T>(input.len) {
                counts[(sample.lead() >> (sample_bits::<T>() - BINS.ilog2())) as usize] += 1;
            }
            checksum(&counts)
        },
        |queue, input| {
            let items = Column::of(queue, input, &samples::<T>(input.len))?;
            let last = T::from_words(|_| (1 << sample_bits::<T>()) - 1);
            Steps::new(queue.zeroed::<usize>(BINS)?, move |counts| {
                items.items().iter().histogram_even_into(T::default()..=last, counts)?;
                Ok(queue.finish()?)
            })
            .check(|counts| Ok(Checksum::of_each(&counts.to_vec()?, |count| *count as u64)))
        },
    )
}

pub(super) const fn segment_reduce<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| {
            let (items, offsets) = (uniform::<T>(input.len), input.offsets(SEGMENT, 1));
            let of_segment = |ends: &[u32]| total(&items[ends[0] as usize..ends[1] as usize]);
            checksum(&offsets.par_windows(2).map(of_segment).collect::<Vec<_>>())
        },
        |queue, input| {
            let items = uploaded::<T>(queue, input)?;
            let offsets = queue.upload(&input.offsets(SEGMENT, 1))?;
            filling(queue, input, offsets.len() - 1, move |out| {
                let (zero, plus) = (T::default(), T::plus_on_device());
                items.items().iter().reduce_segments_into(&offsets, zero, plus, out)?;
                Ok(offsets.len() - 1)
            })
        },
    )
}

/// The checksum of uniform items, after `change` has had each segment.
pub(super) fn by_segment<T: Item>(input: &Input, change: fn(&mut [T])) -> Checksum {
    let mut items = uniform::<T>(input.len);
    let mut rest = &mut items[..];
    let cut = |ends: &[u32]| rest.split_off_mut(..(ends[1] - ends[0]) as usize);
    let segments = Vec::from_iter(input.offsets(SEGMENT, 1).windows(2).filter_map(cut));
    segments.into_par_iter().for_each(change);
    checksum(&items)
}

pub(super) const fn segment_scan<T: Item>(name: &'static str) -> Case {
    case::<T>(
        name,
        |input| by_segment::<T>(input, scan_in_place),
        |queue, input| {
            let items = uploaded::<T>(queue, input)?;
            let offsets = queue.upload(&input.offsets(SEGMENT, 1))?;
            filling(queue, input, input.len, move |out| {
                let plus = T::plus_on_device();
                items.items().iter().inclusive_scan_segments_into(&offsets, plus, out)?;
                Ok(input.len)
            })
        },
    )
}
