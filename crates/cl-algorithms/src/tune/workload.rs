//! For each engine, a call that spends its time there, with the answer worked out on the host.

use super::scramble::scramble;
use crate::Axis;
use crate::policy::Engine;
use crate::prelude::*;
use cl_core::Result;

const SEGMENT: usize = 1000;
const RUN: usize = 16;
const GROUPS: u32 = 1000;

pub(super) trait Workload {
    /// Restores the input of a sort, and wipes any other output.
    fn reset(&mut self) -> Result<()>;

    fn run(&mut self) -> Result<()>;

    /// Whether the last run gave the host's answer.
    fn is_right(&self) -> Result<bool>;
}

pub(super) fn for_engine(queue: &Queue, engine: Engine, len: usize) -> Result<Box<dyn Workload>> {
    let host = Vec::from_iter((0..len).map(scrambled));
    let keys = queue.upload(&host)?;
    let indices = || Vec::from_iter(0..len as u32);
    let offsets = || queue.upload(&Vec::from_iter((0..len).step_by(SEGMENT).chain([len])));
    match engine {
        Engine::Map => {
            let expected = host.iter().map(|key| key ^ 1).collect();
            filling(queue, [expected], move |[out]| {
                keys.iter().map(cl!(|key| key ^ 1)).collect_into(out).map(drop)
            })
        }
        Engine::Reduce => {
            filling(queue, [vec![sum(&host)]], move |[out]| keys.iter().sum_into(out))
        }
        Engine::Scan => {
            let add = |total: &mut u32, key: &u32| {
                *total = total.wrapping_add(*key);
                Some(*total)
            };
            filling(queue, [host.iter().scan(0, add).collect()], move |[out]| {
                keys.iter().inclusive_scan_into(cl!(|a, b| a + b), out)
            })
        }
        Engine::Select => {
            let expected = host.into_iter().filter(|key| key % 2 == 1).collect();
            filling(queue, [expected], move |[out]| {
                keys.iter().filter(cl!(|key| key % 2 == 1)).collect_into(out).map(drop)
            })
        }
        Engine::ByKey => {
            let runs = queue.upload(&Vec::from_iter((0..len).map(|i| (i / RUN) as u32)))?;
            let expected =
                [(0..len.div_ceil(RUN) as u32).collect(), host.chunks(RUN).map(sum).collect()];
            filling(queue, expected, move |[firsts, sums]| {
                runs.iter()
                    .reduce_pairs_into(keys.iter(), cl!(|a, b| a + b), firsts, sums)
                    .map(drop)
            })
        }
        Engine::Find => {
            let last = host[len - 1];
            let expected = Vec::from_iter(host.iter().position(|&key| key == last));
            filling(queue, [expected], move |[out]| {
                keys.iter().position_into(cl!(|key| key == last), out)
            })
        }
        Engine::Histogram => {
            let mut expected = vec![0; 256];
            host.iter().for_each(|key| expected[(key >> 24) as usize] += 1);
            filling(queue, [expected], move |[out]| keys.iter().histogram_even_into(.., out))
        }
        Engine::Hash => {
            let mut sums = std::collections::BTreeMap::new();
            for key in host {
                let sum: &mut u32 = sums.entry(key % GROUPS).or_default();
                *sum = sum.wrapping_add(key);
            }
            filling(queue, [sums.into_values().collect()], move |[out]| {
                let pairs = keys.iter().map(cl!(|key| (key % GROUPS, key)));
                pairs.group_reduce(cl!(|a, b| a + b)).map(|groups| *out = groups.1)
            })
        }
        Engine::Shortlist => {
            let k = (len >> 16).max(2);
            filling(queue, [sorted(&host)[..k].to_vec()], move |[out]| {
                keys.iter().bottom_k_into(out)
            })
        }
        Engine::Bisect => {
            let needles = Vec::from_iter(host[..len / 8].iter().map(|key| key % len as u32));
            let expected = needles.iter().map(|&needle| needle as usize).collect();
            let (values, needles) = (queue.upload(&indices())?, queue.upload(&needles)?);
            filling(queue, [expected], move |[out]| {
                values.lower_bound_each(needles.iter()).collect_into(out).map(drop)
            })
        }
        Engine::Search => {
            let (values, limit) = (queue.upload(&indices())?, len as u32 / 3);
            filling(queue, [vec![len / 3]], move |[out]| {
                values.partition_point_into(cl!(|value| value < limit), out)
            })
        }
        Engine::Merge => {
            let (left, right) = host.split_at(len / 2);
            let (left, right) = (queue.upload(&sorted(left))?, queue.upload(&sorted(right))?);
            filling(queue, [sorted(&host)], move |[out]| {
                left.iter().merge(right.iter()).collect_into(out).map(drop)
            })
        }
        Engine::Segments => {
            let offsets = offsets()?;
            filling(queue, [host.chunks(SEGMENT).map(sum).collect()], move |[out]| {
                keys.iter().reduce_segments_into(&offsets, 0, cl!(|a, b| a + b), out)
            })
        }
        Engine::Lines => {
            let rows = host.chunks_exact(RUN);
            let columns = (0..RUN).map(|x| sum(&Vec::from_iter(rows.clone().map(|row| row[x]))));
            filling(
                queue,
                [rows.clone().map(sum).collect(), columns.collect()],
                move |[rows, columns]| {
                    let matrix = keys.slice(..len / RUN * RUN).shaped([len / RUN, RUN])?;
                    matrix.sum_axis_into(Axis(1), rows)?;
                    matrix.sum_axis_into(Axis(0), columns)
                },
            )
        }
        Engine::Boxes => {
            let side = len.isqrt();
            let expected = (0..side * side).map(|i| host[i % side * side + i / side]).collect();
            filling(queue, [expected], move |[out]| {
                keys.slice(..side * side).shaped([side; 2])?.t().iter().collect_into(out).map(drop)
            })
        }
        Engine::SortSegments => {
            let (expected, offsets) = (host.chunks(SEGMENT).flat_map(sorted).collect(), offsets()?);
            sorting([keys], [expected], move |[keys]| keys.sort_segments(&offsets))
        }
        Engine::MergeSort => {
            sorting([keys], [sorted(&host)], |[keys]| keys.sort_by(cl!(|a, b| a.cmp(&b))))
        }
        Engine::SortKeys => sorting([keys], [sorted(&host)], |[keys]| keys.sort()),
        Engine::SortPairs => {
            let mut pairs = Vec::from_iter(host.into_iter().zip(0u32..));
            pairs.sort_unstable();
            let expected: (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            let inputs = [keys, queue.upload(&indices())?];
            sorting(inputs, expected.into(), |[keys, values]| keys.sort_pairs(values))
        }
    }
}

/// Uniform keys, among which some are equal.
fn scrambled(index: usize) -> u32 {
    (scramble(index as u64) >> 32) as u32
}

fn sum(keys: &[u32]) -> u32 {
    keys.iter().fold(0, |total, key| total.wrapping_add(*key))
}

fn sorted(keys: &[u32]) -> Vec<u32> {
    let mut keys = keys.to_vec();
    keys.sort_unstable();
    keys
}

/// Work that must leave `expected` in its `outputs`.
struct Case<T: Element, const N: usize> {
    /// What the outputs hold before a run, if not zeros.
    inputs: Vec<Buffer<T>>,
    outputs: [Buffer<T>; N],
    expected: [Vec<T>; N],
    work: Box<Work<T, N>>,
}

type Work<T, const N: usize> = dyn Fn(&mut [Buffer<T>; N]) -> Result<()>;

fn filling<T: Element + PartialEq, const N: usize>(
    queue: &Queue,
    expected: [Vec<T>; N],
    work: impl Fn(&mut [Buffer<T>; N]) -> Result<()> + 'static,
) -> Result<Box<dyn Workload>> {
    Case::boxed(queue, Vec::new(), expected, Box::new(work))
}

fn sorting<const N: usize>(
    inputs: [Buffer<u32>; N],
    expected: [Vec<u32>; N],
    work: impl Fn(&mut [Buffer<u32>; N]) -> Result<()> + 'static,
) -> Result<Box<dyn Workload>> {
    Case::boxed(&inputs[0].queue().clone(), inputs.into(), expected, Box::new(work))
}

impl<T: Element + PartialEq, const N: usize> Case<T, N> {
    fn boxed(
        queue: &Queue,
        inputs: Vec<Buffer<T>>,
        expected: [Vec<T>; N],
        work: Box<Work<T, N>>,
    ) -> Result<Box<dyn Workload>> {
        let outputs: Result<Vec<_>> = expected.iter().map(|e| queue.zeroed(e.len())).collect();
        let Ok(outputs) = outputs?.try_into() else { unreachable!("each answer has one") };
        Ok(Box::new(Self { inputs, outputs, expected, work }))
    }
}

impl<T: Element + PartialEq, const N: usize> Workload for Case<T, N> {
    fn reset(&mut self) -> Result<()> {
        self.outputs.iter_mut().enumerate().try_for_each(|(n, output)| match self.inputs.get(n) {
            Some(input) => output.copy_from(input),
            None => output.as_slice_mut().zero(),
        })
    }

    fn run(&mut self) -> Result<()> {
        (self.work)(&mut self.outputs)
    }

    fn is_right(&self) -> Result<bool> {
        let found: Result<Vec<_>> = self.outputs.iter().map(Buffer::to_vec).collect();
        Ok(found? == self.expected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_earlier_result_does_not_pass_for_the_next() -> Result<()> {
        let mut workload = for_engine(&Queue::best()?, Engine::Map, 1024)?;
        workload.run()?;
        assert!(workload.is_right()?);
        workload.reset()?;
        assert!(!workload.is_right()?);
        Ok(())
    }
}
