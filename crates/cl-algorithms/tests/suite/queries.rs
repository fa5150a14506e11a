//! The examples that query tables and graphs. Each checks itself against the host.

#[allow(dead_code, reason = "`main` is for `cargo run`")]
#[path = "../../examples/bfs.rs"]
mod bfs;
#[allow(dead_code, reason = "`main` is for `cargo run`")]
#[path = "../../examples/tpch/main.rs"]
mod tpch;

use crate::support::*;
use std::error::Error;

#[test]
fn breadth_first_search() -> Result<(), Box<dyn Error>> {
    [1, many_tiles() as u32 / 8].into_iter().try_for_each(|vertices| bfs::run(&queue(), vertices))
}

#[test]
fn tpch_queries_match_the_host() -> Result<(), Box<dyn Error>> {
    // At the smallest scale, query 3 finds fewer orders than it asks for.
    let factors: &[&str] = if scale() == Scale::Tiny { &["0.0001"] } else { &["0.0001", "0.02"] };
    factors.iter().try_for_each(|factor| tpch::run(&queue(), factor.parse()?, 1))
}

#[test]
fn tpch_refuses_a_scale_that_it_cannot_compute() {
    let parse = |text: &str| text.parse::<tpch::scale::Scale>().map(|scale| scale.factor());
    assert_eq!(["1e-4", " 1 ", "209"].map(parse), [Ok(0.0001), Ok(1.0), Ok(209.0)]);
    for (texts, problem) in [
        (["", "1,5", "NaN"], "is not a number"),
        (["0", "-1", "-inf"], "is not positive"),
        (["0.00009", "1e-9", "1e-300"], "is too small"),
        (["209.01", "1e30", "inf"], "could overflow"),
    ] {
        for message in texts.map(|text| parse(text).unwrap_err()) {
            assert!(message.contains(problem) && message.ends_with("0.0001 to 209"), "{message}");
        }
    }
}

mod huge {
    use super::*;

    #[test]
    #[ignore = "huge"]
    fn tpch_queries_give_the_published_answers() -> Result<(), Box<dyn Error>> {
        tpch::run(&queue(), tpch::scale::Scale::PUBLISHED, 1)
    }
}
