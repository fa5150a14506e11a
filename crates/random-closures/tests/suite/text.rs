//! The methods of text that a slice lacks, by way of `str`. The texts are ASCII.

use std::str::FromStr;

fn as_str(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

pub(crate) trait Text: AsRef<[u8]> {
    fn find(&self, pattern: &[u8]) -> Option<usize> {
        as_str(self.as_ref()).find(as_str(pattern))
    }

    fn rfind(&self, pattern: &[u8]) -> Option<usize> {
        as_str(self.as_ref()).rfind(as_str(pattern))
    }

    fn parse<N: FromStr>(&self) -> Option<N> {
        as_str(self.as_ref()).parse().ok()
    }
}

impl Text for [u8] {}
