//! The index names every algorithm of the API's listing, and nothing else.

use super::{Call, index};
use std::collections::BTreeSet;

const LISTING: &str = include_str!("../../../../../api/cl-algorithms.txt");
/// The modules, types and traits that hold no algorithm.
const NO_ALGORITHMS: [&str; 10] = [
    "arrow",
    "doctor",
    "tune",
    "Configure",
    "DefineFunction",
    "IntoIndexed",
    "List",
    "Number",
    "Optional",
    "ShapedBuffer",
];
/// The index need not have these, on any type.
const PLUMBING: [&str; 10] =
    ["new", "len", "is_empty", "queue", "room", "shape", "stream", "try_clone", "view", "view_mut"];

/// The path at the start of `text`, without its generic parameters.
fn path_of(text: &str) -> Vec<String> {
    let mut depth = 0;
    let outside = text.chars().filter(|letter| {
        depth += i32::from(*letter == '<') - i32::from(*letter == '>');
        depth == 0 && *letter != '>'
    });
    let path = String::from_iter(outside.take_while(|letter| !"( ".contains(*letter)));
    path.trim_end_matches(':').split("::").map(String::from).collect()
}

/// What a trait extends, if that is a sequence or a slice. Otherwise the name itself.
fn base_of(owner: &str) -> &str {
    let mut traits =
        LISTING.lines().filter_map(|line| line.strip_prefix("pub trait cl_algorithms::"));
    let declaration = traits.find(|declaration| path_of(declaration) == [owner]);
    let extends = |base: &&str| {
        let mut words =
            declaration.unwrap_or_default().split(|letter: char| !letter.is_alphabetic());
        words.any(|word| word == *base)
    };
    ["IndexedSequence", "Sequence", "AsSlice", "AsSliceMut"]
        .into_iter()
        .find(extends)
        .unwrap_or(owner)
}

/// What the index calls the receivers of a function of `owner`.
fn receivers<'a>(owner: &'a str, signature: &str) -> Vec<&'a str> {
    match base_of(owner) {
        _ if signature.contains("Self: cl_algorithms::IndexedSequence") => vec!["indexed"],
        "IndexedSequence" => vec!["indexed"],
        "Sequence" => vec!["sequence"],
        "AsSlice" | "AsSliceMut" | "Iterate" => vec!["slice"],
        "ColumnsMut" => vec!["tuple of slices"],
        "Generate" => vec!["Queue"],
        "Retain" => vec!["Buffer", "Bounded"],
        _ if owner.starts_with(char::is_lowercase) => vec!["function"],
        _ => vec![owner],
    }
}

fn listed() -> BTreeSet<Call> {
    let mut calls = BTreeSet::new();
    for (_, signature) in LISTING.lines().filter_map(|line| line.split_once(" fn ")) {
        let path = path_of(signature);
        let [.., owner, name] = &path[..] else { panic!("no path in {signature}") };
        if !path.iter().any(|part| NO_ALGORITHMS.contains(&part.as_str())) {
            calls.extend(receivers(owner, signature).into_iter().map(|on| Call::new(on, name)));
        }
    }
    calls
}

#[test]
fn the_index_has_every_algorithm() {
    let index = index();
    let is_missing = |call: &Call| !index.contains_key(call) && !PLUMBING.contains(&&*call.name);
    let missing = Vec::from_iter(listed().into_iter().filter(is_missing));
    assert!(missing.is_empty(), "docs/algorithms.md lacks {missing:#?}");
}

#[test]
fn every_call_of_the_index_exists_on_its_type() {
    let listed = listed();
    let unknown = Vec::from_iter(index().into_keys().filter(|call| !listed.contains(call)));
    assert!(unknown.is_empty(), "api/cl-algorithms.txt lacks {unknown:#?}");
}
