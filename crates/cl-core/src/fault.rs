//! Where and why device code stopped.
//!
//! A kernel leaves its first fault in a report of [`REPORT_WORDS`] words, as the number of a
//! [`FaultSite`] and two values. The sites themselves never leave the host.

use crate::Fault;
use crate::driver::lock;
use std::collections::HashMap;
use std::fmt;
use std::sync::{LazyLock, Mutex};

/// The size of a report. Its first word is left to the call that it belongs to.
pub const REPORT_WORDS: usize = 4;
/// The word whose first 32 bits are the number of the site, or 0 without a fault.
pub const REPORT_SITE: usize = 1;
/// The first of two words: an index and a length, or what was needed and what there is.
pub const REPORT_VALUES: usize = 2;

/// A place in the user's source that can fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "they are those of `FaultReport`")]
pub struct FaultSite {
    pub kind: Fault,
    pub file: &'static str,
    pub line: u32,
    /// The user's own, if there is one.
    pub message: Option<&'static str>,
}

#[derive(Default)]
struct Numbered {
    sites: Vec<FaultSite>,
    firsts: HashMap<Box<[FaultSite]>, u32>,
}

static NUMBERED: LazyLock<Mutex<Numbered>> = LazyLock::new(Mutex::default);

impl FaultSite {
    /// Gives `sites` consecutive numbers above 0, the same ones each time, and returns the first.
    pub fn number(sites: &[Self]) -> u32 {
        let mut numbered = lock(&NUMBERED);
        numbered.firsts.get(sites).copied().unwrap_or_else(|| {
            let first = numbered.sites.len() as u32 + 1;
            numbered.sites.extend(sites);
            numbered.firsts.insert(sites.into(), first);
            first
        })
    }
}

/// All that is known of a [`Fault`]; see [`Queue::last_fault`](crate::Queue::last_fault).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultReport {
    site: FaultSite,
    message: String,
    values: [u64; 2],
}

impl FaultReport {
    /// `None` if the report holds no fault.
    pub(crate) fn decode(words: &[u64]) -> Option<Self> {
        let number = bytemuck::cast::<u64, [u32; 2]>(words[REPORT_SITE])[0].checked_sub(1)?;
        let site = lock(&NUMBERED).sites[number as usize];
        let [first, second] = [words[REPORT_VALUES], words[REPORT_VALUES + 1]];
        let message = match (site.message, site.kind) {
            (Some(message), _) => message.into(),
            (_, Fault::IndexOutOfBounds) => {
                format!("index {first} is out of range for a length of {second}")
            }
            (_, Fault::OutOfRoom) => format!("{first} items do not fit in a room of {second}"),
            (_, Fault::LengthMismatch) => format!("the lengths differ: {first} and {second}"),
            (_, kind) => kind.to_string(),
        };
        Some(Self { site, message, values: [first, second] })
    }

    /// What [`Error::Fault`](crate::Error::Fault) held.
    pub fn kind(&self) -> Fault {
        self.site.kind
    }

    /// The source file of the operation in a closure, or of the call whose input was refused.
    pub fn file(&self) -> &str {
        self.site.file
    }

    /// The line in that file, counted from 1.
    pub fn line(&self) -> u32 {
        self.site.line
    }

    /// The text of the `panic!`, `assert!` or `expect`, or else a description of the fault.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// For [`Fault::IndexOutOfBounds`], the index. A negative one has wrapped, as with `as usize`.
    pub fn index(&self) -> Option<usize> {
        (self.kind() == Fault::IndexOutOfBounds).then_some(self.values[0] as usize)
    }

    /// For [`Fault::IndexOutOfBounds`], the length of what was indexed.
    pub fn length(&self) -> Option<usize> {
        (self.kind() == Fault::IndexOutOfBounds).then_some(self.values[1] as usize)
    }
}

/// As `file:line: message`.
impl fmt::Display for FaultReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file(), self.line(), self.message)
    }
}
