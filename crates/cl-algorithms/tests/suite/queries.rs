//! The examples that query tables and graphs. Each checks itself against the host.

#[allow(dead_code, reason = "`main` is for `cargo run`")]
#[path = "../../examples/bfs.rs"]
mod bfs;
#[allow(dead_code, reason = "`main` is for `cargo run`")]
#[path = "../../examples/group_and_join.rs"]
mod group_and_join;

use crate::support::*;
use std::error::Error;

#[test]
fn breadth_first_search() -> Result<(), Box<dyn Error>> {
    [1, many_tiles() as u32 / 8].into_iter().try_for_each(|vertices| bfs::run(&queue(), vertices))
}

#[test]
fn group_by_and_join() -> Result<(), Box<dyn Error>> {
    [0, many_tiles() as u32 / 4]
        .into_iter()
        .try_for_each(|rows| group_and_join::run(&queue(), rows))
}
