//! Builds the suffix array of a file, counts patterns with it, and checks both on the host.
//!
//! `cargo run --release --example suffix_array -- FILE [PATTERN]...`

use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Result};
use std::cmp::Ordering;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let Some((path, patterns)) = arguments.split_first() else {
        eprintln!("usage: suffix_array FILE [PATTERN]...");
        return ExitCode::FAILURE;
    };
    let patterns: Vec<_> = patterns.iter().map(|pattern| pattern.as_encoded_bytes()).collect();
    let outcome = std::fs::read(path)
        .map_err(|error| format!("cannot read {}: {error}", path.display()))
        .and_then(|text| {
            let found = Queue::best().and_then(|queue| run(&queue, &text, &patterns));
            found.map_err(|error| error.to_string())
        });
    outcome
        .map_err(|message| eprintln!("{message}"))
        .map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS)
}

/// Gives how often each pattern occurs. It panics if the host disagrees with the device.
pub(crate) fn run(queue: &Queue, text: &[u8], patterns: &[&[u8]]) -> Result<Vec<usize>> {
    let on_device = queue.upload(text)?;
    let suffixes = suffix_array(&on_device)?;
    let ranges = search(&on_device, &suffixes, patterns)?;

    let suffixes = suffixes.to_vec()?;
    assert!(is_suffix_array(text, &suffixes), "the suffixes are out of order");
    println!("sorted {} suffixes on {}", suffixes.len(), queue.device());
    for (pattern, &(start, end)) in patterns.iter().zip(&ranges) {
        let mut places = suffixes[start..end].to_vec();
        places.sort();
        let expected = (0..text.len()).filter(|&i| text[i..].starts_with(pattern));
        assert!(places.iter().copied().eq(expected), "the places of a pattern are wrong");
        let first = places.first().map_or(String::new(), |place| format!(", first at {place}"));
        println!("\"{}\": {} found{first}", pattern.escape_ascii(), places.len());
    }
    Ok(ranges.iter().map(|(start, end)| end - start).collect())
}

/// Prefix doubling: the ranks of the first `known` bytes of two suffixes give those of twice as many.
fn suffix_array(text: &Buffer<u8>) -> Result<Buffer<usize>> {
    let (len, positions) = (text.len(), text.queue().range(0..text.len()));
    if u32::try_from(len).is_err() {
        let (needed, limit) = (len as u64, u32::MAX.into());
        return Err(Error::LimitExceeded { what: "ranks of 32 bits", needed, limit });
    }
    // Rank 0 is for the end of the text.
    let mut ranks = text.iter().map(cl!(|byte| byte as u32 + 1)).collect()?;
    let mut known = 1;
    loop {
        let halves = cl!(|i| (ranks[i], if i + known < len { ranks[i + known] } else { 0 }));
        let (mut keys, mut suffixes) = (positions.map(halves).collect()?, positions.collect()?);
        keys.sort_pairs(&mut suffixes)?;

        let is_new = positions.map(cl!(|i| (i == 0 || keys[i] != keys[i - 1]) as u32));
        let sorted_ranks = is_new.inclusive_scan(cl!(|a, b| a + b))?;
        if len == 0 || sorted_ranks.read_at(len - 1)? as usize == len {
            return Ok(suffixes);
        }
        suffixes.iter().zip(sorted_ranks.iter()).scatter(&mut ranks)?;
        known *= 2;
    }
}

/// For each pattern, the range of the suffixes that start with it.
fn search(
    text: &Buffer<u8>,
    suffixes: &Buffer<usize>,
    patterns: &[&[u8]],
) -> Result<Vec<(usize, usize)>> {
    let bytes = text.queue().upload(&patterns.concat())?;
    let mut end = 0;
    let spans = patterns.iter().map(|pattern| {
        end += pattern.len();
        (end - pattern.len(), pattern.len())
    });
    let spans = text.queue().upload(&spans.collect::<Vec<_>>())?;

    let compare = cl!(|suffix: usize, (start, len): (usize, usize)| {
        for i in 0..len {
            if suffix + i == text.len() {
                return Ordering::Less;
            }
            if text[suffix + i] != bytes[start + i] {
                return text[suffix + i].cmp(&bytes[start + i]);
            }
        }
        Ordering::Equal
    });
    suffixes.equal_range_each_by(spans.iter(), compare).collect()?.to_vec()
}

/// In linear time: each suffix follows the last by its first byte, or else by the place of its rest.
fn is_suffix_array(text: &[u8], suffixes: &[usize]) -> bool {
    let mut places = vec![0; text.len() + 1];
    (1..).zip(suffixes).for_each(|(place, &suffix)| places[suffix] = place);
    let keys = suffixes.iter().map(|&suffix| (text[suffix], places[suffix + 1]));
    suffixes.len() == text.len() && keys.is_sorted_by(|a, b| a < b)
}
