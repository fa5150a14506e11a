//! The inputs. A rank's keys follow from its number, so any rank can make them all.

/// How the keys are spread.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Spread {
    /// Any 64 bits
    Uniform,
    /// Half are 0, a quarter 1, an eighth 2, and so on
    Skewed,
    /// All the same
    Equal,
    /// Falling from the first rank to the last, so that most must move
    Reversed,
    /// Uniform, but the last rank has them all
    Lopsided,
}

impl Spread {
    /// The part of `total` keys that `rank` of `ranks` starts with.
    pub fn keys(self, total: u32, rank: i32, ranks: i32) -> Vec<u64> {
        let start = |rank: i32| match self {
            Self::Lopsided if rank < ranks => 0,
            _ => u64::from(total) * rank as u64 / ranks as u64,
        };
        let key = |i| match self {
            Self::Uniform | Self::Lopsided => mix(i),
            Self::Skewed => mix(i).leading_zeros().into(),
            Self::Equal => 7,
            Self::Reversed => !i,
        };
        (start(rank)..start(rank + 1)).map(key).collect()
    }
}

/// SplitMix64.
fn mix(seed: u64) -> u64 {
    let x = (seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let x = (x ^ x >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let x = (x ^ x >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ x >> 31
}
