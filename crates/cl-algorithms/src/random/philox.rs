//! The Philox 4x32-10 generator of Salmon, Moraes, Dror and Shaw.

use crate::{Func, HostBody, cl};

type Block = [u32; 4];
type Key = [u32; 2];

/// The bare generator: from a counter and a key to 128 random bits, as in Random123.
///
/// ```
/// let philox = cl_algorithms::random::philox4x32_10();
/// assert_eq!(philox([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
/// ```
pub fn philox4x32_10() -> Func<(Block, Key), Block, impl HostBody<(Block, Key), Block>> {
    cl!(|mut block: Block, mut key: Key| {
        for _ in 0..10 {
            let (p, q) = (block[0] as u64 * 0xd251_1f53, block[2] as u64 * 0xcd9e_8d57);
            let (p_high, q_high) = ((p >> 32) as u32, (q >> 32) as u32);
            block = [q_high ^ block[1] ^ key[0], q as u32, p_high ^ block[3] ^ key[1], p as u32];
            key = [key[0] + 0x9e37_79b9, key[1] + 0xbb67_ae85];
        }
        block
    })
}

/// A seed, and one of its 2<sup>64</sup> independent streams. Not for cryptography.
///
/// Every draw from one stream uses the same bits at the same index. Give each draw its own
/// [`stream`](Self::stream), or its own indices.
///
/// A draw costs no pass and no scratch: it fuses into whatever uses it. Another seed, stream or
/// parameter builds no new program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "default_random_engine", alias = "threefry_engine")]
pub struct Philox {
    seed: u64,
    stream: u64,
}

impl Philox {
    /// Stream 0 of `seed`.
    pub const fn new(seed: u64) -> Self {
        Self { seed, stream: 0 }
    }

    /// Another stream of the same seed.
    ///
    /// ```
    /// let random = cl_algorithms::random::Philox::new(7);
    /// assert_ne!(random.stream(1).bits()(0), random.stream(2).bits()(0));
    /// ```
    #[must_use]
    pub const fn stream(self, stream: u64) -> Self {
        Self { stream, ..self }
    }

    /// The 128 bits at each index: [`philox4x32_10`] with the index and the stream as its counter
    /// and the seed as its key, low halves first.
    ///
    /// ```
    /// use cl_algorithms::random::{Philox, philox4x32_10};
    ///
    /// assert_eq!(Philox::new(7).stream(3).bits()(5), philox4x32_10()([5, 0, 3, 0], [7, 0]));
    /// ```
    pub fn bits(self) -> Func<(usize,), Block, impl HostBody<(usize,), Block>> {
        let (philox, Self { seed, stream }) = (philox4x32_10(), self);
        cl!(|index: usize| {
            let index = index as u64;
            let counter =
                [index as u32, (index >> 32) as u32, stream as u32, (stream >> 32) as u32];
            philox(counter, [seed as u32, (seed >> 32) as u32])
        })
    }

    /// The same bits as two words.
    pub(super) fn words(self) -> Func<(usize,), [u64; 2], impl HostBody<(usize,), [u64; 2]>> {
        let bits = self.bits();
        cl!(|index| {
            let [a, b, c, d] = bits(index);
            [a as u64 | (b as u64) << 32, c as u64 | (d as u64) << 32]
        })
    }
}
