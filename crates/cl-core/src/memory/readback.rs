//! A few words that a kernel leaves for the host.

use super::Buffer;
use super::mailbox::{self, Mailbox};
use crate::fault::{REPORT_SITE, REPORT_WORDS};
use crate::{Arg, Queue, Result};
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::time::{Duration, Instant};

/// Watching a word saves 3 µs over the driver's wait, which longer work would not notice.
const LONGEST_WATCH: Duration = Duration::from_micros(300);
const UNWRITTEN: u64 = u64::MAX;

/// What the kernels put into a [`Readback`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    /// Any words.
    Words,
    /// Words that are all that the kernels store. The first is not `u64::MAX`, and is stored once,
    /// after the others and a fence.
    Announced,
    /// A fault's report, if there is one, and then any words.
    Report,
}

/// Words that may hold anything until they are written.
#[derive(Debug)]
pub struct Readback<'a> {
    queue: &'a Queue,
    place: Place,
    len: usize,
    contents: Contents,
}

#[derive(Debug)]
enum Place {
    Device(Buffer<u64>),
    Host(Mailbox),
}

impl<'a> Readback<'a> {
    /// Wherever the host reads it soonest. Kernels should only store to it.
    pub fn new(queue: &'a Queue, len: usize, contents: Contents) -> Result<Self> {
        let mailbox = if len <= mailbox::WORDS { Mailbox::take(queue)? } else { None };
        let place = if let Some(mailbox) = mailbox {
            mailbox.words()[0].store(UNWRITTEN, SeqCst);
            mailbox.words()[REPORT_SITE].store(0, SeqCst);
            Place::Host(mailbox)
        } else {
            // SAFETY: only the driver and kernels write or read the memory itself, and any bits
            // that the driver copies out of it are valid words.
            let mut words = unsafe { queue.uninitialized(len)? };
            if contents == Contents::Report {
                words.slice_mut(..REPORT_WORDS).zero()?;
            }
            Place::Device(words)
        };
        Ok(Self { queue, place, len, contents })
    }

    /// The words, for a kernel.
    pub fn arg(&self) -> Arg<'_> {
        match &self.place {
            Place::Device(words) => Arg::buffer(words),
            Place::Host(mailbox) => Arg::block(self.queue, &mailbox.block),
        }
    }

    /// Beside a report, the one in device memory whose site a work-item claims with an atomic.
    pub fn claim(&self) -> Arg<'_> {
        match &self.place {
            Place::Device(words) => Arg::buffer(words),
            Place::Host(mailbox) => Arg::block(self.queue, &mailbox.claim),
        }
    }

    /// Waits for the kernels, and gives the words.
    pub fn collect(self) -> Result<Vec<u64>> {
        let mailbox = match self.place {
            Place::Device(words) => return words.to_vec(),
            Place::Host(mailbox) => mailbox,
        };
        self.queue.check_batch()?;
        if self.contents != Contents::Announced || !watch(self.queue, &mailbox)? {
            self.queue.finish()?;
        }
        let words = Vec::from_iter(mailbox.words()[..self.len].iter().map(|w| w.load(Relaxed)));
        if self.contents == Contents::Report && words[REPORT_SITE] != 0 {
            mailbox.clear_claim(self.queue)?;
        }
        mailbox.give_back(self.queue);
        Ok(words)
    }
}

/// Whether the first word came soon.
fn watch(queue: &Queue, mailbox: &Mailbox) -> Result<bool> {
    queue.flush()?;
    let start = Instant::now();
    while start.elapsed() < LONGEST_WATCH {
        if mailbox.words()[0].load(Acquire) != UNWRITTEN {
            crate::waits::count();
            return Ok(true);
        }
        std::hint::spin_loop();
    }
    Ok(false)
}
