//! Counting on the device.

use cl_algorithms::Error;
use cl_algorithms::prelude::*;

use crate::WINDOW;

/// The windows of a file, counted. It all stays on the device.
pub(crate) struct Census {
    /// Every window, as a big-endian number, sorted.
    sorted: Buffer<u64>,
    /// The distinct windows, most frequent first, and ascending among equals.
    pub(crate) windows: Buffer<u64>,
    /// How often each of those occurs.
    pub(crate) counts: Buffer<usize>,
}

impl Census {
    /// Counts the windows of `file`, which has at least one.
    pub(crate) fn take(queue: &Queue, file: &[u8]) -> Result<Self, Error> {
        let bytes = queue.upload(file)?;
        let total = file.len() - (WINDOW - 1);
        let mut sorted: Buffer<u64> = queue
            .range(0..total)
            .map(cl!(|i| {
                (bytes[i] as u64) << 56
                    | (bytes[i + 1] as u64) << 48
                    | (bytes[i + 2] as u64) << 40
                    | (bytes[i + 3] as u64) << 32
                    | (bytes[i + 4] as u64) << 24
                    | (bytes[i + 5] as u64) << 16
                    | (bytes[i + 6] as u64) << 8
                    | bytes[i + 7] as u64
            }))
            .collect()?;
        sorted.sort()?;

        // Equal windows now form runs. A run's length is the distance to the next one's start.
        let starts: Buffer<usize> = queue
            .range(0..total)
            .filter(cl!(|i| i == 0 || sorted[i] != sorted[i - 1]))
            .collect()?;
        let mut windows: Buffer<u64> = starts.iter().map(cl!(|start| sorted[start])).collect()?;
        let mut counts: Buffer<usize> = queue
            .range(0..starts.len())
            .map(cl!(|run| {
                let end = if run + 1 < starts.len() { starts[run + 1] } else { total };
                end - starts[run]
            }))
            .collect()?;

        counts.sort_pairs_descending(&mut windows)?;
        queue.finish()?;
        Ok(Self { sorted, windows, counts })
    }

    /// How often `window` occurs, by binary search.
    pub(crate) fn look_up(&self, window: u64) -> Result<usize, Error> {
        Ok(self.sorted.upper_bound(window)? - self.sorted.lower_bound(window)?)
    }
}
