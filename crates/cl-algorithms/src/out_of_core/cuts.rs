//! Cutting sorted runs where their stable merge reaches a given length.

use std::cmp::Ordering;

/// Takes from the fronts of `runs` the `count` elements that a stable merge would put first.
///
/// It takes exactly that many whatever `compare` answers, as long as the runs have them.
pub(super) fn take_smallest<'a, T: Copy>(
    runs: &mut [&'a [T]],
    count: usize,
    compare: impl Fn(T, T) -> Ordering,
) -> Vec<&'a [T]> {
    // Each run's cut lies between its two bounds.
    let mut low = vec![0; runs.len()];
    let mut high: Vec<usize> = runs.iter().map(|run| run.len().min(count)).collect();
    while let Some(chosen) = middle_run(&low, &high) {
        let middle = low[chosen].midpoint(high[chosen]);
        let pivot = runs[chosen][middle];
        let before_pivot = |i: usize| {
            let comes_first = |x: &T| compare(*x, pivot).then(i.cmp(&chosen)).is_lt();
            if i == chosen {
                middle
            } else {
                low[i] + runs[i][low[i]..high[i]].partition_point(comes_first)
            }
        };
        let mut cuts: Vec<usize> = (0..runs.len()).map(before_pivot).collect();
        if cuts.iter().sum::<usize>() < count {
            cuts[chosen] += 1;
            low = cuts;
        } else {
            high = cuts;
        }
    }
    runs.iter_mut().zip(low).filter_map(|(run, cut)| run.split_off(..cut)).collect()
}

/// The run that holds the middle one of the elements still in question, if there are any. Its
/// pivot halves the runs if they follow each other, and halves each if they are alike.
fn middle_run(low: &[usize], high: &[usize]) -> Option<usize> {
    let widths = || low.iter().zip(high).map(|(low, high)| high - low);
    let (half, mut seen) = (widths().sum::<usize>() / 2, 0);
    widths().position(|width| {
        seen += width;
        seen > half
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(0xC1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn takes_the_start_of_a_stable_merge(
            mut runs in prop::collection::vec(prop::collection::vec(0..9u8, 0..30), 1..7),
            count: prop::sample::Index,
        ) {
            let count = count.index(runs.concat().len() + 1);
            let mut unsorted: Vec<&[u8]> = runs.iter().map(|run| &run[..]).collect();
            let hostile = |a: u8, b: u8| (a * 7 % 3).cmp(&(b % 4));
            prop_assert_eq!(take_smallest(&mut unsorted, count, hostile).concat().len(), count);

            runs.iter_mut().for_each(|run| run.sort());
            let tagged = runs.iter().enumerate().flat_map(|(i, run)| run.iter().map(move |x| (*x, i)));
            let mut merged: Vec<_> = tagged.collect();
            merged.sort();
            let mut rest: Vec<&[u8]> = runs.iter().map(|run| &run[..]).collect();
            for (i, taken) in take_smallest(&mut rest, count, |a, b| a.cmp(&b)).iter().enumerate() {
                prop_assert_eq!(taken.len(), merged[..count].iter().filter(|x| x.1 == i).count());
                prop_assert_eq!(&[taken, rest[i]].concat(), &runs[i]);
            }
        }
    }
}
