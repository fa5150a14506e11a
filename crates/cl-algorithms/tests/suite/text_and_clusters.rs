//! The suffix array and k-means examples, which check themselves against the host.

#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/k_means.rs"]
mod k_means;
#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../examples/suffix_array.rs"]
mod suffix_array;

use crate::support::*;
use cl_algorithms::Result;

#[test]
fn a_suffix_array_finds_every_occurrence() -> Result<()> {
    let patterns: [&[u8]; 5] = [b"ana", b"", b"bananas", b"\0", b"\xff\0\xff"];
    for queue in shared_out_strategies() {
        assert_eq!(suffix_array::run(&queue, b"banana", &patterns)?, [2, 6, 0, 0, 0]);
        assert_eq!(suffix_array::run(&queue, b"", &patterns)?, [0; 5]);
        assert_eq!(suffix_array::run(&queue, &[0; 7], &patterns)?, [0, 7, 0, 7, 0]);
        if scale() > Scale::Tiny {
            let mut random = Random(9);
            let half: Vec<u8> =
                (0..many_tiles() / 16).map(|_| b"an\0\xff"[random.below(4)]).collect();
            assert!(suffix_array::run(&queue, &half.repeat(2), &patterns)?[0] > 0);
        }
    }
    Ok(())
}

#[test]
fn k_means_matches_the_host_and_repeats_its_bits() -> Result<()> {
    let rounds = [1, 4, 20][scale() as usize];
    shared_out_strategies()
        .iter()
        .try_for_each(|queue| k_means::run(queue, many_tiles() / 4, rounds))
}
