//! What closures ask of a device's compiler and stack, and the limits on that.

use cl_core::internal::Type;
use cl_core::{Error, Result};

/// Values up to this size are expected to live in registers.
const SMALL_BYTES: usize = 32;
const MOST_PRIVATE_BYTES: usize = 256 << 10;
/// Each call of a closure is inlined, so a few lines can ask for more than a compiler ever finishes.
const MOST_STATEMENTS: usize = 50_000;
/// The depth that C promises.
const MOST_LEVELS: usize = 127;
/// The translator recurses once for each.
const MOST_OPERANDS: usize = 1000;

/// The size of some code, with all its calls inlined.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// Bytes of large values that one work-item may hold, if none shares its place with another.
    pub(crate) private_bytes: usize,
    pub(crate) statements: usize,
    /// How deep the blocks of one function nest.
    pub(crate) levels: usize,
    /// How deep its expressions nest. A sum of `n` terms is `n` deep.
    pub(crate) operands: usize,
}

impl Cost {
    pub(crate) fn add_value(&mut self, ty: &Type) {
        let private_bytes = Some(ty.c_size()).filter(|bytes| *bytes > SMALL_BYTES).unwrap_or(0);
        self.add(Self { private_bytes, ..Self::default() });
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.private_bytes = self.private_bytes.saturating_add(other.private_bytes);
        self.statements = self.statements.saturating_add(other.statements);
        self.levels = self.levels.max(other.levels);
        self.operands = self.operands.max(other.operands);
    }

    /// Notes an expression at this depth, and says whether that is allowed.
    pub(crate) fn reach(&mut self, operands: usize) -> bool {
        self.operands = self.operands.max(operands);
        operands <= MOST_OPERANDS
    }

    /// Whether it is too long already, so that no more need be translated.
    pub(crate) fn is_too_long(self) -> bool {
        self.statements > MOST_STATEMENTS
    }

    pub(crate) fn check(self) -> Result<()> {
        within("bytes of arrays and structs in closures", self.private_bytes, MOST_PRIVATE_BYTES)?;
        within("operations in closures, with calls inlined", self.statements, MOST_STATEMENTS)?;
        within("levels of nested expressions in a closure", self.operands, MOST_OPERANDS)?;
        within("levels of nested blocks in a closure", self.levels, MOST_LEVELS)
    }
}

pub(crate) fn exceeded(what: &'static str, needed: usize, limit: usize) -> Error {
    Error::LimitExceeded { what, needed: needed as u64, limit: limit as u64 }
}

pub(crate) fn within(what: &'static str, needed: usize, limit: usize) -> Result<()> {
    if needed <= limit { Ok(()) } else { Err(exceeded(what, needed, limit)) }
}
