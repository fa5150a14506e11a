//! The search engine.

use crate::support::*;
use cl_algorithms::Result;
use cl_algorithms::prelude::*;

#[test]
fn partition_point_is_found_wherever_it_lies() {
    for_lengths(every_configuration(), |queue, len, random| {
        let indices = queue.upload(&(0..len as u32).collect::<Vec<_>>())?;
        let drawn: Vec<_> = (0..20).map(|_| random.below(len + 1)).collect();
        for point in [0, len.min(1), len.saturating_sub(1), len].into_iter().chain(drawn) {
            assert_eq!(indices.partition_point(cl!(|i| (i as usize) < point))?, point);
        }
        Ok(())
    });
}

#[test]
fn bounds_match_those_of_std() {
    for_lengths(shared_out_strategies(), |queue, len, random| {
        let mut keys = random.skewed::<f32>(len + 4);
        let needles = [&keys[..8.min(len + 4)], &[0.0, -0.0, f32::NAN]].concat();
        keys.truncate(len);
        keys.sort_by(f32::total_cmp);
        let buffer = queue.upload(&keys)?;
        let (mut bounds, mut hit) = (queue.zeroed(2)?, queue.zeroed(1)?);
        for needle in needles {
            let lower = keys.partition_point(|key| key.total_cmp(&needle).is_lt());
            let upper = keys.partition_point(|key| key.total_cmp(&needle).is_le());
            assert_eq!((buffer.lower_bound(needle)?, buffer.upper_bound(needle)?), (lower, upper));
            assert_eq!(
                buffer.binary_search(needle)?,
                if lower < upper { Ok(lower) } else { Err(lower) }
            );
            assert_eq!(buffer.equal_range(needle)?, lower..upper);
            assert!(buffer.equal_range_into(needle, bounds.slice_mut(1..)).is_err());
            buffer.lower_bound_into(needle, &mut bounds)?;
            buffer.upper_bound_into(needle, bounds.slice_mut(1..))?;
            buffer.binary_search_into(needle, &mut hit)?;
            assert_eq!(
                (bounds.to_vec()?, hit.read_at(0)?),
                (vec![lower, upper], (lower, lower < upper))
            );
        }
        Ok(())
    });
}

#[test]
fn search_stays_in_range() -> Result<()> {
    for queue in shared_out_strategies() {
        let even = queue.upload(&(0..1000).map(|i| 2 * i).collect::<Vec<i32>>())?;
        for (needle, bound) in [(-1, 0), (7, 4), (1998, 999), (1999, 1000)] {
            assert_eq!(even.lower_bound(needle)?, bound);
        }
        let unsorted = queue.upload(&Random(4).values::<i32>(1000))?;
        for needle in Random(5).values(20) {
            assert!(unsorted.slice(1..998).lower_bound(needle)? <= 997);
        }
    }
    Ok(())
}
