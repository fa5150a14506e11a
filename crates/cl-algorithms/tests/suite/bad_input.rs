//! Each mistake gets an error that names it, and the queue goes on working.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result};
use cl_core::Feature;

#[track_caller]
fn refused<T>(queue: &Queue, outcome: Result<T>, cause: &str) {
    let message = outcome.err().expect("the call succeeded").to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
    assert_eq!(queue.upload(&[1u32, 2]).unwrap().iter().sum().unwrap(), 3);
}

#[test]
fn lengths_must_agree() -> Result<()> {
    let queue = queue();
    let (mut three, mut two) = (queue.upload(&[3u32, 1, 2])?, queue.upload(&[5u32, 4])?);
    refused(&queue, three.sort_pairs(&mut two), "differ: 3 and 2");
    refused(
        &queue,
        three.iter().inclusive_scan_into(cl!(|a, b| a + b), &mut two),
        "differ: 3 and 2",
    );
    refused(&queue, three.iter().collect_into(&mut two), "holds 2 elements, but 3");
    refused(&queue, three.iter().sum_into(two.slice_mut(..0)), "holds 0 elements, but 1");
    assert_eq!((three.to_vec()?, two.to_vec()?), (vec![3, 1, 2], vec![5, 4]));
    Ok(())
}

#[test]
fn a_filter_never_overruns_its_output() -> Result<()> {
    let len = many_tiles() as u32;
    for queue in shared_out_strategies() {
        let mut out = queue.zeroed::<u32>(len as usize)?;
        let even = queue.range(0..len).filter(cl!(|x| x % 2 == 0));
        let outcome = even.collect_into(out.slice_mut(..300));
        refused(&queue, outcome, &format!("holds 300 elements, but {}", len.div_ceil(2)));
        assert!(out.slice(300..).to_vec()?.iter().all(|x| *x == 0));
    }
    Ok(())
}

#[test]
fn queues_do_not_mix() -> Result<()> {
    let (queue, other) = (queue(), queue());
    let (mut ours, mut theirs) = (queue.upload(&[2u32, 1])?, other.upload(&[4u32, 3])?);
    refused(&queue, ours.sort_pairs(&mut theirs), "different queues");
    refused(&queue, ours.iter().collect_into(&mut theirs), "different queues");
    refused(&queue, ours.iter().sum_into(&mut theirs), "different queues");
    Ok(())
}

#[test]
fn sizes_past_a_limit_are_refused() {
    let queue = queue();
    refused(&queue, queue.range(0..u64::MAX).collect(), "too large");
    refused(&queue, queue.repeat([0u8; 5000], 1).collect(), "5000 bytes in an item");
}

#[test]
fn a_missing_feature_is_named() -> Result<()> {
    let lacking = [Feature::Fp64, Feature::Int64Atomics];
    let queue = Queue::new(queue().device().restricted(&lacking, usize::MAX, usize::MAX))?;
    refused(&queue, queue.upload(&[1f64, 2.0])?.iter().sum(), "lacks double precision");
    let through_f64 = queue.range(0..2u32).map(cl!(|x| (x as f64 * 0.5) as u32));
    refused(&queue, through_f64.collect(), "lacks double precision");
    refused(&queue, queue.set_strategy(Strategy::SinglePass), "lacks 64-bit atomics");
    Ok(())
}

#[test]
fn a_fault_anywhere_fails_that_call_alone() -> Result<()> {
    let len = many_tiles();
    for queue in shared_out_strategies() {
        let table = queue.upload(&[10u32, 0])?;
        let run = |place: usize, index: usize| {
            let quotient = cl!(|i| 100 / table[if i == place { index } else { 0 }]);
            queue.range(0..len).map(quotient).inclusive_scan(cl!(|a, b| a + b))?.read_at(len - 1)
        };
        assert!(matches!(run(len - 1, 2), Err(Error::Fault(Fault::IndexOutOfBounds))));
        assert!(matches!(run(len / 2, 1), Err(Error::Fault(Fault::DivisionByZero))));
        assert_eq!(run(0, 0)?, 10 * len as u32);
    }
    Ok(())
}
