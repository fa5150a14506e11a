//! Draws from a table of weights.

use super::distributions::CERTAIN;
use super::{Philox, require};
use crate::{Body, Func, cl};
use cl_core::{Buffer, Queue, Result};

/// The weights of the outcomes of [`Philox::discrete`], on a device.
#[derive(Debug)]
pub struct Weights {
    /// For each outcome, the probability of it or an earlier one. The last is [`CERTAIN`].
    cumulative: Buffer<u64>,
}

impl Weights {
    /// Uploads 8 bytes for each weight. They need not add up to 1.
    ///
    /// # Errors
    /// If a weight is negative or not a number, or their sum is zero or not finite.
    pub fn new(queue: &Queue, weights: &[f64]) -> Result<Self> {
        let mut total = 0.0;
        let mut sums = Vec::with_capacity(weights.len());
        for (index, &weight) in weights.iter().enumerate() {
            require(weight >= 0.0, "weights", || {
                format!("{weight} at index {index} is no weight")
            })?;
            total += weight;
            sums.push(total);
        }
        require(total > 0.0 && total.is_finite(), "weights", || {
            format!("their sum is {total}, and must be positive and finite")
        })?;
        let shares: Vec<_> = sums.iter().map(|sum| (sum / total * CERTAIN as f64) as u64).collect();
        Ok(Self { cumulative: queue.upload(&shares)? })
    }
}

impl Philox {
    /// Indices of `weights`, each with a probability in proportion to its weight. A draw is a binary
    /// search of a buffer, so the host cannot call it.
    ///
    /// ```
    /// use cl_algorithms::prelude::*;
    /// use cl_algorithms::random::{Philox, Weights};
    ///
    /// let queue = Queue::best()?;
    /// let weights = Weights::new(&queue, &[3.0, 0.0, 1.0])?;
    /// let picks = queue.range(0..100usize).map(Philox::new(1).discrete(&weights)).collect()?;
    /// assert!(picks.to_vec()?.iter().all(|&pick| pick == 0 || pick == 2));
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[doc(alias = "discrete_distribution")]
    pub fn discrete(self, weights: &Weights) -> Func<(usize,), usize, impl Body<(usize,), usize>> {
        let (cumulative, words) = (&weights.cumulative, self.words());
        cl!(|index| {
            let point = words(index)[0] >> 1;
            let (mut low, mut high) = (0, cumulative.len() - 1);
            while low < high {
                let middle = low + (high - low) / 2;
                if point < cumulative[middle] { high = middle } else { low = middle + 1 }
            }
            low
        })
        .infallible()
    }
}
