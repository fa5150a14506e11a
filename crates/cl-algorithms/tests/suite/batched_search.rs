//! Binary search for many needles.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};

#[test]
fn every_needle_gets_the_bounds_of_std() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let mut keys = random.skewed::<f32>(len + len / 8 + 2);
        let needles = [&keys.split_off(len)[..], &[0.0, -0.0, f32::NAN, -f32::NAN]].concat();
        keys.sort_by(f32::total_cmp);
        let (sorted, buffer) = (queue.upload(&keys)?, queue.upload(&needles)?);
        let each = buffer.iter();
        let bounds = sorted.lower_bound_each(each).zip(sorted.upper_bound_each(each));
        let found = bounds.zip(sorted.equal_range_each(each)).zip(sorted.binary_search_each(each));
        let expected = needles.iter().map(|needle| {
            let lower = keys.partition_point(|key| key.total_cmp(needle).is_lt());
            let upper = keys.partition_point(|key| key.total_cmp(needle).is_le());
            (((lower, upper), (lower, upper)), (lower, lower < upper))
        });
        assert_same(&found.collect()?.to_vec()?, &expected.collect::<Vec<_>>());
        Ok(())
    });
}

#[test]
fn needles_of_another_type_stay_in_range() -> Result<()> {
    for queue in shared_out_strategies() {
        let search = |rows: &[(i32, u8)], needles: &[i64]| {
            let (rows, needles) = (queue.upload(rows)?, queue.upload(needles)?);
            let (each, by) = (needles.iter(), cl!(|(id, _): (i32, u8), n| (id as i64).cmp(&n)));
            let points = rows.partition_point_each(each, cl!(|row, n| by(row, n).is_lt()));
            let bounds = rows.lower_bound_each_by(each, by).zip(rows.upper_bound_each_by(each, by));
            let rest = rows.equal_range_each_by(each, by).zip(rows.binary_search_each_by(each, by));
            points.zip(bounds).zip(rest).collect()?.to_vec()
        };
        let even: Vec<_> = (0..1000).map(|i| (2 * i, 0)).collect();
        let expected = [(0, 0), (4, 4), (999, 1000), (1000, 1000)].map(|(lower, upper)| {
            ((lower, (lower, upper)), ((lower, upper), (lower, lower < upper)))
        });
        assert_eq!(search(&even, &[-1, 7, 1998, 1999])?, expected);
        assert_eq!(search(&even, &[])?, []);

        let unsorted: Vec<_> = Random(4).values(999).into_iter().map(|id| (id, 0)).collect();
        let needles: Vec<_> = Random(5).values::<i32>(50).into_iter().map(i64::from).collect();
        for ((point, (lower, upper)), ((start, end), (index, _))) in search(&unsorted, &needles)? {
            assert!(start <= end && [point, lower, upper, end, index].iter().all(|i| *i <= 999));
        }
    }
    Ok(())
}

#[test]
fn only_a_needle_that_is_kept_can_fault() -> Result<()> {
    for queue in shared_out_strategies() {
        let sorted = queue.upload(&[1u32, 2, 3])?;
        let from = |least| {
            let needles = queue.range(0..500u32).filter(cl!(|n| n >= least));
            sorted.partition_point_each(needles, cl!(|x, n| x / n < 1)).sum()
        };
        assert!(matches!(from(0), Err(Error::Fault(Fault::DivisionByZero))));
        assert_eq!(from(1)?, 1 + 2 + 3 * 496);
    }
    Ok(())
}

#[test]
fn bucket_offsets_leave_out_what_is_in_no_bucket() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let buckets = random.below(len / 4 + 3);
        let mut numbers: Vec<_> = (0..len).map(|_| random.below(buckets + 4) as i32 - 2).collect();
        numbers.sort();
        let (buffer, starts) = (queue.upload(&numbers)?, 0..=buckets as i32);
        let expected: Vec<_> = starts.map(|b| numbers.partition_point(|n| *n < b)).collect();
        assert_same(&buffer.bucket_offsets(buckets)?.to_vec()?, &expected);
        let no_room = buffer.bucket_offsets_into(&mut queue.zeroed(0)?);
        assert!(matches!(no_room, Err(Error::OutputTooShort { len: 0, needed: 1 })));
        Ok(())
    });
}
