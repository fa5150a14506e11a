//! Seeded choices, and numbers that favour the edges. The tests draw their inputs from it too.

/// SplitMix64.
pub(crate) struct Random(pub(crate) u64);

impl Random {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    pub(crate) fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// An integer in the lowest `bits` bits.
    pub(crate) fn integer(&mut self, bits: u32) -> u64 {
        let beside = (self.below(3) as u64).wrapping_sub(1);
        match self.below(10) {
            0..3 => self.below(10) as u64,
            3 => (self.below(10) as u64).wrapping_neg(),
            4 => (1u64 << (bits - 1)).wrapping_add(beside),
            5 => (1u64 << self.below(bits as usize)).wrapping_add(beside),
            6 => (self.next().cast_signed() >> self.below(64)).cast_unsigned(),
            _ => self.next(),
        }
    }

    /// A float for a type with these limits. It has yet to be rounded to that type.
    pub(crate) fn float(&mut self, least_normal: f64, greatest: f64) -> f64 {
        let fraction = 1.0 + (self.next() >> 12) as f64 * f64::EPSILON;
        let size = match self.below(20) {
            0..3 => self.pick(&[f64::NAN, f64::INFINITY, greatest, 0.0, 0.0, 1.0]),
            3 => least_normal * self.pick(&[1.0, 0.5, 0.01, 3.0]),
            4..9 => self.below(12) as f64 / 2.0,
            9..11 => {
                let power = self.pick(&[7, 8, 15, 16, 23, 24, 31, 32, 52, 53, 63, 64]);
                2f64.powi(power) + self.pick(&[-1.0, -0.5, 0.0, 0.0, 1.0])
            }
            11..13 => {
                let most = greatest.log2() as i32 - 1;
                fraction * 2f64.powi(self.below(2 * most as usize) as i32 - most)
            }
            _ => fraction * 2f64.powi(self.below(12) as i32 - 4),
        };
        if self.percent(35) { -size } else { size }
    }
}
