//! The library's own check of a device.

use crate::support::*;
use cl_algorithms::doctor::{Verdict, examine};
use cl_algorithms::{Feature, Queue};

#[test]
fn every_family_is_right() {
    as_users_run_it(|| {
        for queue in shared_out_strategies() {
            let diagnosis = examine(&queue);
            let text = diagnosis.to_string();
            assert!(diagnosis.is_healthy(), "{text}");
            let quirk = queue.device().quirks().names().next().unwrap_or("none known");
            for part in [queue.device().name(), quirk, "sort_by", "23 of 23 families are right"] {
                assert!(text.contains(part), "{text}");
            }
        }
    });
}

#[test]
fn a_family_that_fails_does_not_hide_the_others() {
    let device = queue().device().restricted(&[Feature::Int64], usize::MAX, usize::MAX);
    let diagnosis = examine(&Queue::new(device).unwrap());
    let (transfer, algorithms) = diagnosis.findings().split_first().unwrap();
    assert_eq!((transfer.family, &transfer.verdict), ("transfer", &Verdict::Right));
    for finding in algorithms {
        assert!(
            matches!(&finding.verdict, Verdict::Failed(why) if why.contains("64-bit integers"))
        );
    }
    assert!(!diagnosis.is_healthy() && diagnosis.to_string().contains("1 of 23"));
}
