//! The rows of the cases of text.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use crate::data::{Input, scramble};

/// How a case's length is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Unit {
    Row,
    /// Four bytes of the text, as the copy has.
    Text,
    /// The same, where each row counts 8 bytes more for its offset.
    Stored,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Corpus {
    /// From 2^20 by Zipf's law, with the frequent ones short.
    Words,
    /// Of about 90 bytes, under a few hosts and folders.
    Urls,
    FileWords,
    FileLines,
    /// Words, and one row of up to 100 MB.
    Long,
    /// One word in 1,000 rows.
    Empty,
    Equal,
}

/// Those that were made so far.
pub(crate) type Texts = Mutex<BTreeMap<(Corpus, Unit), Arc<Vec<u8>>>>;

const LONGEST_ROW: usize = 100_000_000;
const FOLDERS: [&str; 4] = [
    "catalogue/products/",
    "catalogue/products/archive/",
    "news/articles/2026/",
    "users/profiles/",
];

fn push_word(rank: u64, text: &mut Vec<u8>) {
    let (bits, letters) = (scramble(rank), b"etaoinshrdlcumwfgypbvk");
    let len = 1 + u64::from((rank + 1).ilog2()) / 3 + bits % 4;
    let letter = |k| {
        let bits = scramble(bits ^ k) as usize;
        letters[(bits % letters.len()).min((bits >> 8) % letters.len())]
    };
    text.extend((0..len).map(letter));
}

fn zipf(bits: u64) -> u64 {
    let octave = (bits >> 32) % 20;
    (1 << octave) + bits % (1 << octave) - 1
}

fn push_url(bits: u64, text: &mut Vec<u8>) {
    text.extend(b"https://www.example-");
    push_word((1 << 20) + (zipf(bits) >> 12), text);
    text.extend(b".org/");
    text.extend(FOLDERS[(bits >> 62) as usize].bytes());
    push_word(zipf(scramble(bits)), text);
    text.extend(format!("/index.html?session={:08x}", scramble(!bits) as u32).bytes());
}

impl Corpus {
    /// Its rows, with a line feed between each two. A file repeats.
    pub(crate) fn text(self, input: &Input, unit: Unit) -> Arc<Vec<u8>> {
        let mut texts = input.texts.lock().expect("nothing panics with the lock");
        texts.entry((self, unit)).or_insert_with(|| self.generate(input, unit).into()).clone()
    }

    fn generate(self, input: &Input, unit: Unit) -> Vec<u8> {
        let mut parts = match self {
            Self::FileLines => Vec::from_iter(input.file.split(|byte| *byte == b'\n')),
            Self::FileWords => Vec::from_iter(input.file.split(u8::is_ascii_whitespace)),
            _ => Vec::new(),
        };
        parts.retain(|part| self == Self::FileLines || !part.is_empty());
        let push_row = |row: usize, text: &mut Vec<u8>| match (self, scramble(row as u64)) {
            (Self::FileWords | Self::FileLines, _) => {
                text.extend(row.checked_rem(parts.len()).map_or(&[][..], |k| parts[k]));
            }
            (Self::Urls, bits) => push_url(bits, text),
            (Self::Long, _) if row == 3 => {
                text.resize(text.len() + LONGEST_ROW.min(input.len * 3 / 2), b'z')
            }
            (Self::Empty, _) if !row.is_multiple_of(1000) => {}
            (Self::Equal, _) => text.extend(b"nevertheless"),
            (_, bits) => push_word(zipf(bits), text),
        };
        let (per_byte, per_row, mut left) = match unit {
            Unit::Row => (0, 1, input.len),
            Unit::Text => (1, 1, 4 * input.len),
            Unit::Stored => (1, 8, 4 * input.len),
        };
        let (block_rows, mut text) = (input.len.div_ceil(1024).min(1 << 16), Vec::new());
        let block = |number: usize| {
            let mut text = Vec::new();
            for row in number * block_rows..(number + 1) * block_rows {
                push_row(row, &mut text);
                text.push(b'\n');
            }
            text
        };
        for first in (0..).step_by(64) {
            for block in (first..first + 64).into_par_iter().map(block).collect::<Vec<_>>() {
                let size = (block.len() - block_rows) * per_byte + block_rows * per_row;
                if size < left {
                    left -= size;
                    text.extend(block);
                    continue;
                }
                for row in block.split(|byte| *byte == b'\n') {
                    text.extend(row);
                    left = left.saturating_sub(row.len() * per_byte + per_row);
                    if left == 0 {
                        return text;
                    }
                    text.push(b'\n');
                }
            }
        }
        unreachable!("every row has a size")
    }
}
