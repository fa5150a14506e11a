//! One atomic function on one type: its name, its needs, its call and its model.

use super::Need;
use crate::value::Scalar;
use cl_core::internal::Claim;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operation {
    Add,
    Sub,
    Inc,
    Dec,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    Swap,
    WeakSwap,
    Load,
    Store,
}

/// The functions of OpenCL 1.2, or those of 2.0 with an order and a scope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Dialect {
    Classic,
    /// The least that a device of OpenCL 3.0 has.
    RelaxedInGroup,
    Relaxed,
    AcquireRelease,
    /// Sequentially consistent on the device, as the functions without `_explicit` are.
    Implicit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Space {
    Global,
    Local,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Function {
    pub(super) operation: Operation,
    pub(super) dialect: Dialect,
    pub(super) scalar: Scalar,
    pub(super) space: Space,
}

impl Operation {
    pub(super) const ALL: [Self; 14] = {
        use Operation::*;
        [Add, Sub, Inc, Dec, Min, Max, And, Or, Xor, Exchange, Swap, WeakSwap, Load, Store]
    };

    pub(super) fn compares(self) -> bool {
        matches!(self, Self::Swap | Self::WeakSwap)
    }

    /// What a call with `x` that found `old` has stored, as the unsigned type `U`.
    pub(super) fn stored_in_c(self) -> &'static str {
        match self {
            Self::Add => "(U)old + (U)x",
            Self::Sub => "(U)old - (U)x",
            Self::Inc => "(U)old + 1",
            Self::Dec => "(U)old - 1",
            Self::Min => "(U)min(old, x)",
            Self::Max => "(U)max(old, x)",
            Self::And => "(U)(old & x)",
            Self::Or => "(U)(old | x)",
            Self::Xor => "(U)(old ^ x)",
            _ => "(U)x",
        }
    }
}

impl Dialect {
    pub(super) const ALL: [Self; 5] =
        [Self::Classic, Self::RelaxedInGroup, Self::Relaxed, Self::AcquireRelease, Self::Implicit];

    pub(super) fn in_id(self) -> &'static str {
        match self {
            Self::Classic | Self::Implicit => "",
            Self::RelaxedInGroup => "-relaxed-group",
            Self::Relaxed => "-relaxed-device",
            Self::AcquireRelease => "-acq_rel-device",
        }
    }
}

impl Space {
    pub(super) fn qualifier(self) -> &'static str {
        if self == Self::Local { "local" } else { "global" }
    }

    /// A cell of `out`, or of `shared`.
    pub(super) fn cell(self, global: &str, local: &str) -> String {
        if self == Self::Local { format!("shared[{local}]") } else { format!("out[{global}]") }
    }
}

impl Function {
    /// `None` if OpenCL has no such function.
    pub(super) fn name(self) -> Option<String> {
        use Operation::*;
        let stem = format!("{:?}", self.operation).to_lowercase();
        if self.dialect == Dialect::Classic {
            let stem = match self.operation {
                Exchange if self.scalar != Scalar::Double => "xchg",
                _ if self.scalar.is_float() => return None,
                WeakSwap | Load | Store => return None,
                Swap => "cmpxchg",
                _ => &stem,
            };
            return Some(format!(
                "{}_{stem}",
                if self.scalar.bytes() == 8 { "atom" } else { "atomic" }
            ));
        }
        let stem = match self.operation {
            Exchange | Load | Store => stem,
            _ if self.scalar.is_float() => return None,
            Inc | Dec => return None,
            Swap => "compare_exchange_strong".into(),
            WeakSwap => "compare_exchange_weak".into(),
            _ => format!("fetch_{stem}"),
        };
        Some(format!(
            "atomic_{stem}{}",
            if self.dialect == Dialect::Implicit { "" } else { "_explicit" }
        ))
    }

    /// It is the same for functions that a driver is likely to make from one piece of code.
    pub(super) fn kin(self) -> String {
        let operation = if self.operation.compares() { Operation::Swap } else { self.operation };
        format!("{operation:?} {}", self.dialect == Dialect::Classic)
    }

    pub(super) fn needs(self) -> Vec<Need> {
        use Operation::*;
        let claims: &[_] = match self.dialect {
            Dialect::Classic => &[],
            Dialect::RelaxedInGroup => &[Claim::ScopedAtomics],
            Dialect::Relaxed => &[Claim::DeviceScope],
            Dialect::AcquireRelease => &[Claim::DeviceScope, Claim::AcquireRelease],
            Dialect::Implicit => &[Claim::DeviceScope, Claim::SequentialConsistency],
        };
        let (base, extended) = ("cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics");
        let extensions: &[_] = match (self.dialect, self.operation) {
            _ if self.scalar.bytes() < 8 => &[],
            (Dialect::Classic, Min | Max | And | Or | Xor) => &[extended],
            (Dialect::Classic, _) => &[base],
            _ => &[base, extended],
        };
        let extensions = extensions.iter().copied().map(Need::Extension);
        claims.iter().copied().map(Need::Claim).chain(extensions).collect()
    }

    pub(super) fn spans_groups(self) -> bool {
        self.space == Space::Global && self.dialect != Dialect::RelaxedInGroup
    }

    /// The declaration of `cell`.
    pub(super) fn pointer(self) -> String {
        let prefix = if self.dialect == Dialect::Classic { "" } else { "atomic_" };
        format!("volatile {} {prefix}{} *cell", self.space.qualifier(), self.scalar.times(1))
    }

    /// Calls it on `cell` with `x`, and leaves what it found in `old`. A swap expects to find `old`.
    pub(super) fn call(self) -> String {
        let name = self.name().unwrap_or_default();
        let order = match (self.dialect, self.operation) {
            (Dialect::AcquireRelease, Operation::Load) => "acquire",
            (Dialect::AcquireRelease, Operation::Store) => "release",
            (Dialect::AcquireRelease, _) => "acq_rel",
            _ => "relaxed",
        };
        let on_failure = if self.operation.compares() { ", memory_order_relaxed" } else { "" };
        let rest = match self.dialect {
            Dialect::Classic | Dialect::Implicit => String::new(),
            Dialect::RelaxedInGroup => {
                format!(", memory_order_{order}{on_failure}, memory_scope_work_group")
            }
            _ => format!(", memory_order_{order}{on_failure}, memory_scope_device"),
        };
        match self.operation {
            Operation::Inc | Operation::Dec | Operation::Load => {
                format!("old = {name}(cell{rest});")
            }
            Operation::Store => format!("{name}(cell, x{rest});"),
            Operation::Swap if self.dialect == Dialect::Classic => {
                format!("old = {name}(cell, old, x);")
            }
            // Only a weak swap may fail and leave `old` as it was. What it returns must fit too.
            Operation::Swap | Operation::WeakSwap => format!(
                "const T wanted = old;
                 bool is_done;
                 do is_done = {name}(cell, &old, x{rest});
                 while ({} && !is_done && old == wanted);
                 if (is_done != (old == wanted)) old = ~wanted;",
                u8::from(self.operation == Operation::WeakSwap)
            ),
            _ => format!("old = {name}(cell, x{rest});"),
        }
    }

    /// What the cell holds after the call.
    pub(super) fn stored(self, cell: u64, x: u64, compared: u64) -> u64 {
        let x = x & self.scalar.all_ones();
        let is_less = self.scalar.rank(x) < self.scalar.rank(cell);
        let stored = match self.operation {
            Operation::Add => cell.wrapping_add(x),
            Operation::Sub => cell.wrapping_sub(x),
            Operation::Inc => cell.wrapping_add(1),
            Operation::Dec => cell.wrapping_sub(1),
            Operation::Min if is_less => x,
            Operation::Max if !is_less => x,
            Operation::And => cell & x,
            Operation::Or => cell | x,
            Operation::Xor => cell ^ x,
            Operation::Exchange | Operation::Store => x,
            Operation::Swap | Operation::WeakSwap if cell == compared => x,
            _ => cell,
        };
        stored & self.scalar.all_ones()
    }
}
