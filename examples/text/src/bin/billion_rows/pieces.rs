//! A file in pieces of whole lines.

use anyhow::{Context, Result};
use std::io::Read;

pub(crate) struct Pieces<R> {
    source: R,
    size: usize,
    bytes: Vec<u8>,
    /// Of those, the ones that the last piece took.
    taken: usize,
}

impl<R: Read> Pieces<R> {
    pub(crate) fn new(source: R, size: usize) -> Self {
        Self { source, size, bytes: Vec::new(), taken: 0 }
    }

    /// The next lines, without the end of the last.
    pub(crate) fn next(&mut self) -> Result<Option<&[u8]>> {
        let is_first = self.taken == 0;
        self.bytes.drain(..self.taken.min(self.bytes.len()));
        let room = self.size - self.bytes.len();
        self.source.by_ref().take(room as u64).read_to_end(&mut self.bytes)?;
        let end = match self.bytes.len() {
            0 => return Ok(None),
            len if len < self.size => len,
            len => (self.bytes.iter().rposition(|byte| *byte == b'\n'))
                .with_context(|| format!("no line feed comes within a piece of {len} bytes"))?,
        };
        self.taken = end + 1;
        let text = &self.bytes[..end];
        Ok(Some(text.strip_prefix("\u{feff}".as_bytes()).filter(|_| is_first).unwrap_or(text)))
    }
}
