//! The methods of text in closures, against those of slices and `str`.

use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{List, Optional, Result, device};

/// Rows of every length and alignment, from so few bytes that patterns come up.
fn rows(alphabet: &[u8], random: &mut Random) -> Vec<Vec<u8>> {
    let row = |k: usize| {
        let (len, bytes) = (random.below(k % 45 + 1), 1 + random.below(alphabet.len()));
        Vec::from_iter((0..len).map(|_| alphabet[random.below(bytes)]))
    };
    (0..many_tiles().min(4000) / 2).map(row).collect()
}

fn find<T: PartialEq>(row: &[T], pattern: &[T]) -> Option<usize> {
    (0..=row.len()).find(|&at| row[at..].starts_with(pattern))
}

fn rfind<T: PartialEq>(row: &[T], pattern: &[T]) -> Option<usize> {
    (0..=row.len()).rfind(|&at| row[at..].starts_with(pattern))
}

type Found = ([bool; 3], [usize; 4]);

fn expected<T: PartialEq>(row: &[T], pattern: &[T]) -> Found {
    let rests =
        [row.strip_prefix(pattern), row.strip_suffix(pattern)].map(|rest| rest.map(<[T]>::len));
    (
        [row.starts_with(pattern), row.ends_with(pattern), find(row, pattern).is_some()],
        [find(row, pattern), rfind(row, pattern), rests[0], rests[1]].map(|n| n.unwrap_or(99)),
    )
}

macro_rules! searched {
    ($row:ident, $($pattern:tt)*) => {
        cl!(|$row| (
            [$row.starts_with($($pattern)*), $row.ends_with($($pattern)*), $row.contains($($pattern)*)],
            [
                $row.find($($pattern)*).unwrap_or(99),
                $row.rfind($($pattern)*).unwrap_or(99),
                $row.strip_prefix($($pattern)*).map_or(99, |rest| rest.len()),
                $row.strip_suffix($($pattern)*).map_or(99, |rest| rest.len()),
            ]
        ))
    };
}

#[test]
fn searches_for_each_kind_of_pattern() -> Result<()> {
    let (queue, rows) = (queue(), rows(b"aab\0\xff", &mut Random(1)));
    let lists = queue.upload_lists(&rows)?;
    let check = |found: Buffer<Found>, pattern: &[u8]| {
        let all = Vec::from_iter(rows.iter().map(|row| expected(row, pattern)));
        found.to_vec().map(|found| assert_same(&found, &all))
    };
    check(lists.iter().map(searched!(row, b"")).collect()?, b"")?;
    check(lists.iter().map(searched!(row, b"b\0")).collect()?, b"b\0")?;
    check(lists.iter().map(searched!(row, b"aaaaaaaaab")).collect()?, b"aaaaaaaaab")?;
    for byte in [0, b'b', 0xff] {
        check(lists.iter().map(searched!(row, &byte)).collect()?, &[byte])?;
    }
    let array = *b"aba";
    check(lists.iter().map(searched!(row, array)).collect()?, &array)?;
    for pattern in [&b""[..], b"\xff", b"ba", b"aab", &[b'a'; 17]] {
        let buffer = queue.upload(pattern)?;
        check(lists.iter().map(searched!(row, &buffer)).collect()?, pattern)?;
    }
    Ok(())
}

#[test]
fn lists_of_other_items_are_searched_with_their_own_equality() -> Result<()> {
    let float = |byte: &u8| [0.0, -0.0, 1.0, f32::NAN][usize::from(*byte)];
    let rows = rows(&[0, 1, 2, 3], &mut Random(2));
    let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(float))));
    let queue = queue();
    for pattern in [&[-0.0, 1.0][..], &[f32::NAN]] {
        let (lists, buffer) = (queue.upload_lists(&rows)?, queue.upload(pattern)?);
        let found = lists.iter().map(searched!(row, &buffer)).collect()?.to_vec()?;
        assert_same(&found, &Vec::from_iter(rows.iter().map(|row| expected(row, pattern))));
    }
    Ok(())
}

#[test]
fn text_compares_with_text_and_with_byte_strings() -> Result<()> {
    let (queue, rows) = (queue(), rows(b"a\0\xff", &mut Random(3)));
    let lists = queue.upload_lists(&rows)?;
    let compare = cl!(|(a, b): (List<u8>, List<u8>)| {
        let with_literals = [
            a == b"aa",
            b"" != a,
            a < b"aaaaaaaaa\0",
            b"a\xff" <= a,
            a > b"a\0",
            a == b"aaaaaaaaa",
        ];
        ([a == b, a < b, a >= b], with_literals)
    });
    let on_host = |pair: &[Vec<u8>]| {
        let (a, b) = (&pair[0][..], &pair[1][..]);
        let ordered = [a < &b"aaaaaaaaa\0"[..], &b"a\xff"[..] <= a, a > &b"a\0"[..]];
        let equal = [a == b"aa", !a.is_empty(), a == b"aaaaaaaaa"];
        (
            [a == b, a < b, a >= b],
            [equal[0], equal[1], ordered[0], ordered[1], ordered[2], equal[2]],
        )
    };
    let found = lists.iter().adjacent_pairs().map(compare).collect()?.to_vec()?;
    assert_same(&found, &Vec::from_iter(rows.windows(2).map(on_host)));
    Ok(())
}

#[test]
fn every_byte_has_its_classes() -> Result<()> {
    macro_rules! classes {
        ($($name:ident)*) => {(
            cl!(|b: u8| ([$(b.$name()),*], b.to_ascii_lowercase(), b.to_ascii_uppercase())),
            |b: u8| ([$(b.$name()),*], b.to_ascii_lowercase(), b.to_ascii_uppercase()),
        )};
    }
    let (closure, plain) = classes!(
        is_ascii is_ascii_alphabetic is_ascii_alphanumeric is_ascii_control is_ascii_digit
        is_ascii_graphic is_ascii_hexdigit is_ascii_lowercase is_ascii_punctuation
        is_ascii_uppercase is_ascii_whitespace
    );
    let bytes = Vec::from_iter(0..=255);
    let found = queue().upload(&bytes)?.iter().map(closure).collect()?.to_vec()?;
    assert_same(&found, &Vec::from_iter(bytes.iter().copied().map(plain)));
    assert_eq!(closure(b'Q'), plain(b'Q'));
    Ok(())
}

#[test]
fn trimming_drops_what_std_drops() -> Result<()> {
    let rows = rows(b" \t\n\x0b\x0c\rx\x08\x0e", &mut Random(4));
    let lists = queue().upload_lists(&rows)?;
    let trimmed = cl!(|row: List<u8>| {
        let both = row.trim_ascii();
        (
            both.len(),
            both.first().unwrap_or(0),
            row.trim_ascii_start().len(),
            row.trim_ascii_end().len(),
        )
    });
    let on_host = |row: &Vec<u8>| {
        let (both, start, end) = (row.trim_ascii(), row.trim_ascii_start(), row.trim_ascii_end());
        (both.len(), both.first().copied().unwrap_or(0), start.len(), end.len())
    };
    let found = lists.iter().map(trimmed).collect()?.to_vec()?;
    assert_same(&found, &Vec::from_iter(rows.iter().map(on_host)));
    Ok(())
}

#[test]
fn integers_parse_as_from_a_str() -> Result<()> {
    let edges = [7, 8, 31, 32, 63, 64]
        .into_iter()
        .flat_map(|bits| (-11..12).map(move |k| (1i128 << bits) + k));
    let edges =
        edges.flat_map(|n| [format!("{n}"), format!("-{n}"), format!("+00{n}"), format!("{n}0")]);
    let odd =
        ["", "+", "-", "-0", "+-1", " 1", "1 ", "1.0", "1_0", "/", ":", "٣"].map(String::from);
    let random =
        rows(b"0019-+", &mut Random(5)).into_iter().map(|row| String::from_utf8(row).unwrap());
    let texts = Vec::from_iter(edges.chain(odd).chain(random));
    macro_rules! parsed {
        ($($ty:ty),*) => {(
            cl!(|text: List<u8>| ($(Optional::from(text.parse::<$ty>())),*)),
            |text: &String| ($(Optional::from(text.parse::<$ty>().ok())),*),
        )};
    }
    let (closure, plain) = parsed!(u8, i8, u32, i32, u64, i64);
    let found = queue().upload_lists(&texts)?.iter().map(closure).collect()?.to_vec()?;
    assert_same(&found, &Vec::from_iter(texts.iter().map(plain)));
    Ok(())
}

#[device]
fn setting(line: &[u8]) -> Option<i32> {
    let equals = line.find(b'=')?;
    let name = line[..equals].trim_ascii();
    if name == b"off" || name.starts_with(b"#") || line.rfind(b"==").is_some() {
        return None;
    }
    line[equals + 1..].trim_ascii().parse()
}

#[device]
fn is_note(line: List<u8>) -> bool {
    line.trim_ascii().starts_with(b"#") || line == b"rem" || line.contains(&b';')
}

#[test]
fn functions_and_captured_lists_have_the_same_methods() -> Result<()> {
    let lines = ["a = 5", "#b = 6", "off=1", "c==2", "d= -7 ", "rem", "e=1;"];
    let (queue, on_host) = (queue(), lines.map(|line| setting(line.as_bytes())));
    assert_eq!(on_host, [Some(5), None, None, None, Some(-7), None, None]);
    let lists = queue.upload_lists(lines)?;
    assert_eq!(lists.iter().filter_map(cl!(|line| setting(line))).collect()?.to_vec()?, [5, -7]);
    let read = cl!(|i: usize| {
        let mut notes = 0;
        for line in &lists {
            notes += is_note(line) as usize;
        }
        (notes, lists.len(), lists.get(i).map_or(0, |line| line.len()), lists[i % 7][0])
    });
    assert_eq!(
        queue.range(6..8).map(read).collect()?.to_vec()?,
        [(3, 7, 4, b'e'), (3, 7, 0, b'a')]
    );
    assert!(queue.range(7..8usize).map(cl!(|i| lists[i].len())).sum().is_err());
    Ok(())
}
