//! Random closures give on a device, and on the host, what the same text gives as plain Rust.

mod library;
mod plain;
#[path = "../../generator/random.rs"]
mod random;
mod sample;
mod text;
mod trial;

#[allow(warnings, clippy::all, arithmetic_overflow, unconditional_panic, reason = "it is random")]
mod random_closures {
    use crate::library::*;
    use crate::trial::{Accuracy, Case, Trial};
    use cl_algorithms::prelude::*;
    use cl_algorithms::vector::*;
    use cl_algorithms::{Optional, bf16, device, f16};
    use std::cmp::{self, Ordering, Reverse};

    include!(concat!(env!("OUT_DIR"), "/programs.rs"));

    #[test]
    fn every_documented_method_is_tried() {
        crate::assert_covers_the_manual(include_str!(concat!(env!("OUT_DIR"), "/programs.rs")));
    }
}

fn assert_covers_the_manual(programs: &str) {
    let manual = include_str!("../../../../docs/closures.md");
    let section = manual.split("\n## ").find(|section| section.starts_with("Methods")).unwrap();
    let lists = section.lines().filter_map(|row| row.strip_suffix(" |")?.rsplit(" | ").next());
    let is_name = |word: &&str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let names =
        Vec::from_iter(lists.flat_map(|list| list.split('`').skip(1).step_by(2)).filter(is_name));
    assert!(names.len() > 100, "the manual lists only {names:?}");
    // The manual splits `checked_add` into `checked_` and `add`.
    let is_tried = |name: &&str| {
        let ends: &[&str] = if name.ends_with('_') { &[""] } else { &["(", "::<"] };
        let follows =
            |start| ends.iter().any(|end| programs.contains(&format!("{start}{name}{end}")));
        [".", "::", "_"].into_iter().any(follows)
    };
    let missing = Vec::from_iter(names.into_iter().filter(|name| !is_tried(name)));
    assert!(missing.is_empty(), "no closure of this round has {missing:?}");
}
