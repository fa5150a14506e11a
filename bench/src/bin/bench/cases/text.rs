//! Jobs on rows of text. Each allocates its result.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cl_algorithms::Lists;
use cl_algorithms::prelude::*;
use hashbrown::{DefaultHashBuilder, HashMap};
use rayon::prelude::*;

use super::{CHUNK, Case, download_indices, result_of};
use crate::corpus::Corpus::{self, *};
use crate::corpus::Unit;
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps, Trial};

#[derive(Clone, Copy, PartialEq)]
enum Job {
    /// From the text on the host to the words and their counts there.
    CountWords,
    Split,
    Filter(Filter),
    Argsort,
    Sort,
    Gather,
    Dedup,
    Counts,
}

macro_rules! filters {
    ($($name:ident: $method:ident($pattern:literal), $on_host:expr;)*) => {
        #[derive(Clone, Copy, PartialEq)]
        enum Filter {
            $($name,)*
        }

        impl Filter {
            fn keeps(self, row: &[u8]) -> bool {
                match self {
                    $(Self::$name => $on_host(row, $pattern),)*
                }
            }

            fn on_device(self, rows: &Lists<u8>) -> cl_algorithms::Result<Lists<u8>> {
                match self {
                    $(Self::$name => rows.iter().filter(cl!(|row| row.$method($pattern))).collect_lists(),)*
                }
            }
        }
    };
}

filters! {
    Initial: starts_with(b"t"), <[u8]>::starts_with;
    Host: starts_with(b"https://www.example-e"), <[u8]>::starts_with;
    Source: starts_with(b"   ["), <[u8]>::starts_with;
    Folder: contains(b"/news/"), has_window;
    Word: contains(b"which"), has_window;
}

fn has_window(row: &[u8], pattern: &[u8]) -> bool {
    row.windows(pattern.len()).any(|window| window == pattern)
}

const TABLE: &[(&str, Job, Corpus, Unit)] = &[
    ("text-count-words", Job::CountWords, Words, Unit::Text),
    ("text-count-file", Job::CountWords, FileLines, Unit::Text),
    ("text-split-words", Job::Split, Words, Unit::Text),
    ("text-split-urls", Job::Split, Urls, Unit::Text),
    ("text-split-file", Job::Split, FileLines, Unit::Text),
    ("text-prefix-words", Job::Filter(Filter::Initial), Words, Unit::Text),
    ("text-prefix-urls", Job::Filter(Filter::Host), Urls, Unit::Text),
    ("text-prefix-file", Job::Filter(Filter::Source), FileLines, Unit::Text),
    ("text-pattern-urls", Job::Filter(Filter::Folder), Urls, Unit::Text),
    ("text-pattern-file", Job::Filter(Filter::Word), FileLines, Unit::Text),
    ("text-argsort-words", Job::Argsort, Words, Unit::Row),
    ("text-argsort-urls", Job::Argsort, Urls, Unit::Row),
    ("text-argsort-file", Job::Argsort, FileWords, Unit::Row),
    ("rows-split", Job::Split, Words, Unit::Stored),
    ("rows-split-long", Job::Split, Long, Unit::Stored),
    ("rows-split-empty", Job::Split, Empty, Unit::Stored),
    ("rows-split-equal", Job::Split, Equal, Unit::Stored),
    ("rows-gather", Job::Gather, Words, Unit::Stored),
    ("rows-gather-long", Job::Gather, Long, Unit::Stored),
    ("rows-gather-empty", Job::Gather, Empty, Unit::Stored),
    ("rows-gather-equal", Job::Gather, Equal, Unit::Stored),
    ("rows-order", Job::Sort, Words, Unit::Stored),
    ("rows-order-long", Job::Sort, Long, Unit::Stored),
    ("rows-order-empty", Job::Sort, Empty, Unit::Stored),
    ("rows-order-equal", Job::Sort, Equal, Unit::Stored),
    ("rows-dedup", Job::Dedup, Words, Unit::Stored),
    ("rows-dedup-long", Job::Dedup, Long, Unit::Stored),
    ("rows-dedup-empty", Job::Dedup, Empty, Unit::Stored),
    ("rows-dedup-equal", Job::Dedup, Equal, Unit::Stored),
    ("rows-keys", Job::Counts, Words, Unit::Stored),
    ("rows-keys-long", Job::Counts, Long, Unit::Stored),
    ("rows-keys-empty", Job::Counts, Empty, Unit::Stored),
    ("rows-keys-equal", Job::Counts, Equal, Unit::Stored),
];

/// The case of row `N` of [`TABLE`].
pub(super) const fn at<const N: usize>() -> Case {
    Case {
        name: TABLE[N].0,
        element_bytes: if matches!(TABLE[N].3, Unit::Row) { 8 } else { 4 },
        answer: |input| {
            let text = text_of(N, input);
            TABLE[N].1.on_host(&text, &TABLE[N].1.rows_of(&text)).checksum()
        },
        clkit: |queue, input| TABLE[N].1.on_device(queue, text_of(N, input)),
        rayon: Some(|input| rayon(TABLE[N].1, text_of(N, input))),
    }
}

fn text_of(case: usize, input: &Input) -> Arc<Vec<u8>> {
    TABLE[case].2.text(input, TABLE[case].3)
}

fn find(name: &str) -> Option<usize> {
    TABLE.iter().position(|case| case.0 == name)
}

/// The most that a case takes unless it is asked for more.
pub(super) fn usual_len(name: &str) -> Option<u32> {
    match TABLE[find(name)?].3 {
        Unit::Row => Some(10_000_000),
        Unit::Stored => Some(1 << 26),
        Unit::Text => None,
    }
}

/// The text that the CUB peer sorts.
pub(crate) fn for_peer(name: &str, input: &Input) -> Option<Arc<Vec<u8>>> {
    find(name).filter(|&case| TABLE[case].1 == Job::Argsort).map(|case| text_of(case, input))
}

/// For a split or a filter, the bytes of the text and offsets of its input and its output.
pub(super) fn traffic(name: &str) -> Option<impl Fn(&Input) -> usize + use<>> {
    let case = find(name)
        .filter(|&case| TABLE[case].3 == Unit::Text && TABLE[case].1 != Job::CountWords)?;
    Some(move |input: &Input| {
        let (text, job) = (text_of(case, input), TABLE[case].1);
        let stored = |row: &[u8]| row.len() + size_of::<usize>();
        let moved = |row: &[u8]| match job {
            Job::Filter(filter) => stored(row) * (1 + usize::from(filter.keeps(row))),
            _ => row.len() + 1 + stored(row),
        };
        text.par_split(is_line_feed).map(moved).sum()
    })
}

fn is_line_feed(byte: &u8) -> bool {
    *byte == b'\n'
}

/// Each row once, far from the one before.
fn scattered(rows: usize) -> impl IndexedParallelIterator<Item = usize> {
    (0..rows).into_par_iter().map(move |k| (k as u64 * 2_654_435_761 % rows as u64) as usize)
}

/// Rows, numbers, or both.
#[derive(Default)]
struct Output {
    values: Vec<u8>,
    offsets: Vec<usize>,
    numbers: Vec<usize>,
}

impl Output {
    fn of<'a>(rows: impl ParallelIterator<Item = &'a [u8]>) -> Self {
        let rows: Vec<&[u8]> = rows.collect();
        let blocks: Vec<Vec<u8>> = rows.par_chunks(CHUNK).map(<[_]>::concat).collect();
        let ends =
            rows.iter().scan(0, |end, row| Some(*end + row.len()).inspect(|new| *end = *new));
        Self {
            values: blocks.concat(),
            offsets: [0].into_iter().chain(ends).collect(),
            numbers: vec![],
        }
    }

    fn download(rows: &Lists<u8>, numbers: Option<&Buffer<usize>>) -> cl_algorithms::Result<Self> {
        let numbers = numbers.map_or(Ok(vec![]), Buffer::to_vec)?;
        Ok(Self { values: rows.values().to_vec()?, offsets: rows.offsets().to_vec()?, numbers })
    }

    fn checksum(&self) -> Checksum {
        let [offsets, numbers] =
            [&self.offsets, &self.numbers].map(|all| Checksum::of_each(all, |&n| n as u64));
        if self.offsets.is_empty() {
            return numbers;
        }
        Checksum::of_pairs(Checksum::of_pairs(Checksum::of(&self.values), offsets), numbers)
    }
}

/// Each part fills a map of its own. They are merged in parallel too, each key by one thread.
fn counted<'a>(parts: impl ParallelIterator<Item: Iterator<Item = &'a [u8]>>) -> Output {
    let (shards, hasher) = (rayon::current_num_threads(), DefaultHashBuilder::default());
    let shard = |rows| {
        let (mut counts, mut sharded) = (HashMap::<&[u8], usize>::new(), vec![Vec::new(); shards]);
        Iterator::for_each(rows, |row| *counts.entry(row).or_default() += 1);
        counts
            .into_iter()
            .for_each(|entry| sharded[hasher.hash_one(entry.0) as usize % shards].push(entry));
        sharded
    };
    let parts: Vec<_> = parts.map(shard).collect();
    let merge = |shard: usize| {
        let mut counts = HashMap::<&[u8], usize>::new();
        parts
            .iter()
            .flat_map(|part| &part[shard])
            .for_each(|(row, n)| *counts.entry(row).or_default() += n);
        counts
    };
    let mut counts: Vec<_> = (0..shards).into_par_iter().flat_map_iter(merge).collect();
    counts.par_sort_unstable();
    let numbers = counts.iter().map(|entry| entry.1).collect();
    Output { numbers, ..Output::of(counts.par_iter().map(|entry| entry.0)) }
}

impl Job {
    /// The rows, if the job starts from those.
    fn rows_of(self, text: &[u8]) -> Vec<&[u8]> {
        match self {
            Self::CountWords | Self::Split => vec![],
            _ => text.par_split(is_line_feed).collect(),
        }
    }

    fn on_host(self, text: &[u8], rows: &[&[u8]]) -> Output {
        let (threads, each) = (rayon::current_num_threads(), rows.par_iter().copied());
        match self {
            Self::CountWords => {
                let cut = |thread: usize| match text.len() * thread / threads {
                    0 => 0,
                    near => {
                        near + text[near..].iter().take_while(|b| !b.is_ascii_whitespace()).count()
                    }
                };
                let parts =
                    (0..threads).into_par_iter().map(|thread| &text[cut(thread)..cut(thread + 1)]);
                counted(parts.map(|part| {
                    part.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
                }))
            }
            Self::Counts => counted(
                rows.par_chunks(rows.len().div_ceil(threads)).map(|part| part.iter().copied()),
            ),
            Self::Split => Output::of(text.par_split(is_line_feed)),
            Self::Filter(filter) => Output::of(each.filter(|row| filter.keeps(row))),
            Self::Gather => Output::of(scattered(rows.len()).map(|k| rows[k])),
            Self::Dedup => Output::of(
                each.enumerate()
                    .filter_map(|(k, row)| (k == 0 || row != rows[k - 1]).then_some(row)),
            ),
            Self::Sort => {
                let mut sorted = rows.to_vec();
                sorted.par_sort_unstable();
                Output::of(sorted.into_par_iter())
            }
            Self::Argsort => {
                let mut sorted: Vec<_> = each.enumerate().collect();
                sorted.par_sort_by_key(|entry| entry.1);
                Output {
                    numbers: sorted.par_iter().map(|entry| entry.0).collect(),
                    ..Output::default()
                }
            }
        }
    }

    fn on_device(self, queue: &Queue, text: Arc<Vec<u8>>) -> Prepared<'_> {
        if self == Self::CountWords {
            let count = move || {
                let words =
                    queue.upload(&text)?.split(cl!(|byte: u8| byte.is_ascii_whitespace()))?;
                let (words, counts) = words.iter().filter(cl!(|word| !word.is_empty())).counts()?;
                Output::download(&words, Some(&counts))
            };
            return result_of(queue, count, |output| Ok(output.checksum()));
        }
        let text = queue.upload(&text)?;
        let split = move || text.split(cl!(|byte| byte == b'\n'));
        let rows = split()?;
        let check = |rows: &Lists<u8>| Ok(Output::download(rows, None)?.checksum());
        match self {
            Self::Filter(filter) => result_of(queue, move || filter.on_device(&rows), check),
            Self::Gather => {
                let picks = queue.upload(&scattered(rows.len()).collect::<Vec<_>>())?;
                result_of(queue, move || rows.iter().gather(picks.iter()).collect_lists(), check)
            }
            Self::Argsort => result_of(queue, move || rows.argsort(), download_indices),
            Self::Counts => result_of(
                queue,
                move || rows.iter().counts(),
                |(keys, counts)| Ok(Output::download(keys, Some(counts))?.checksum()),
            ),
            Self::Sort | Self::Dedup => {
                let change = if self == Self::Sort { Lists::sort } else { Lists::dedup };
                Steps::new(rows, move |rows| Ok(change(rows).and_then(|()| queue.finish())?))
                    .restore(move |rows| {
                        Ok(split().map(|new| *rows = new).and_then(|()| queue.finish())?)
                    })
                    .check(check)
            }
            Self::Split | Self::CountWords => result_of(queue, split, check),
        }
    }
}

fn rayon<'a>(job: Job, text: Arc<Vec<u8>>) -> Prepared<'a> {
    /// The rows borrow the text, and so are found anew for each series of runs.
    struct OnHost(Job, Arc<Vec<u8>>, Output);

    impl Trial for OnHost {
        fn time(&mut self, runs: usize) -> Result<Vec<Duration>> {
            let Self(job, text, output) = self;
            let rows = job.rows_of(text);
            let work = |output: &mut &mut Output| {
                **output = job.on_host(text, &rows);
                Ok(())
            };
            Steps::new(output, work).check(|output| Ok(output.checksum()))?.time(runs)
        }

        fn checksum(&mut self) -> Result<Checksum> {
            Ok(self.2.checksum())
        }
    }
    Ok(Box::new(OnHost(job, text, Output::default())))
}
