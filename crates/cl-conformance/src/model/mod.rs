//! The host's models: inputs that tell wrong from right, and the results that they must give.

mod blocks;
mod fold;
mod inputs;
mod lanes;
mod mapping;
#[cfg(test)]
mod tests;

pub(crate) use blocks::{Memory, addresses};
pub(crate) use inputs::active_lanes;
pub(crate) use mapping::{Mapping, Place, Team};

use crate::catalogue::{Bits, Call, HostQuery, Op};
use crate::random::Random;
use crate::value::{Scalar, Value, little_endian};

/// What one work-item passes to a call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lane {
    pub(crate) x: Value,
    pub(crate) y: Value,
    pub(crate) at: [i32; 2],
}

/// The inputs of one call in one launch.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trial {
    pub(crate) call: Call,
    /// One for each work-item.
    pub(crate) lanes: Vec<Lane>,
    /// What a block function reads or writes.
    pub(crate) memory: Option<Memory>,
    /// What a query must give, where that is known from outside the kernel.
    pub(crate) answer: Option<usize>,
}

/// When a result counts as the expected one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Agreement {
    Bits,
    /// Both zero, or neither.
    Truth,
    /// The same bits, or floating zeros of any sign.
    Number,
    AtMost,
    /// The same bits of a `float` or a `double`, or two NaNs.
    AnyNan,
}

/// A call's output as numbers of `bytes` each: components of results, or bytes of written memory.
#[derive(Clone)]
pub(crate) struct Expected {
    /// `None` where the specification leaves the value undefined.
    pub(crate) cells: Vec<Option<u64>>,
    pub(crate) bytes: usize,
    pub(crate) agreement: Agreement,
}

impl Trial {
    /// Inputs that are legal whatever the sub-groups are, for the launch that finds that out.
    pub(crate) fn idle(call: Call, items: usize) -> Self {
        let memory = call.block().map(Memory::idle);
        Self { call, lanes: vec![Lane::default(); items], memory, answer: None }
    }

    /// Telling inputs, or why the call would be undefined in these sub-groups.
    pub(crate) fn new(
        call: Call,
        mapping: &Mapping,
        active: &[bool],
        random: &mut Random,
    ) -> Result<Self, String> {
        let mut trial = Self::idle(call, active.len());
        for (turn, team) in mapping.teams(call).iter().enumerate() {
            let lanes = inputs::lanes(call, team, &team.select(active), turn, random);
            team.items.iter().zip(lanes).for_each(|(&item, lane)| trial.lanes[item] = lane);
        }
        if let Some(block) = call.block() {
            trial.memory =
                Some(blocks::lay_out(block, call.ty, mapping, &mut trial.lanes, random)?);
        }
        Ok(trial)
    }

    pub(crate) fn expected(&self, mapping: &Mapping, active: &[bool]) -> Expected {
        if let Some((block, memory)) = self.call.block().zip(self.memory.as_ref()) {
            return blocks::expected(block, self, memory, mapping, active);
        }
        let ty = self.call.result().unwrap_or(self.call.ty);
        let mut cells = vec![None; active.len() * ty.stride()];
        for team in mapping.teams(self.call) {
            let results =
                lanes::results(self, team, &team.select(&self.lanes), &team.select(active));
            for (&item, result) in team.items.iter().zip(results) {
                for (k, &bits) in result.iter().flat_map(|value| &value[..ty.width]).enumerate() {
                    cells[item * ty.stride() + k] = Some(bits);
                }
            }
        }
        let agreement = match self.call.op {
            Op::All(_) | Op::Any(_) | Op::AllEqual | Op::Elect => Agreement::Truth,
            Op::Bits(Bits::Inverse | Bits::Extract) => Agreement::Truth,
            Op::Fold(.., operator) if operator.is_logical() => Agreement::Truth,
            Op::Fold(..) if ty.scalar.is_float() => Agreement::Number,
            Op::HostQuery(HostQuery::MaxCount) => Agreement::AtMost,
            _ => Agreement::Bits,
        };
        Expected { cells, bytes: ty.scalar.bytes(), agreement }
    }
}

impl Expected {
    /// The type that [`Agreement::AnyNan`] takes its numbers for.
    pub(crate) fn float(&self) -> Scalar {
        if self.bytes == 8 { Scalar::Double } else { Scalar::Float }
    }

    pub(crate) fn actual(&self, output: &[u8], cell: usize) -> u64 {
        little_endian(&output[cell * self.bytes..][..self.bytes])
    }

    pub(crate) fn is_wrong(&self, output: &[u8], cell: usize) -> bool {
        self.cells[cell].is_some_and(|expected| {
            let actual = self.actual(output, cell);
            match self.agreement {
                Agreement::Bits => actual != expected,
                Agreement::Truth => (actual != 0) != (expected != 0),
                Agreement::Number => {
                    actual != expected && (actual | expected) << (65 - 8 * self.bytes) != 0
                }
                Agreement::AtMost => actual > expected,
                Agreement::AnyNan => {
                    let is_nan = |bits| self.float().float(bits).is_nan();
                    actual != expected && !(is_nan(actual) && is_nan(expected))
                }
            }
        })
    }

    pub(crate) fn wrong_cells(&self, output: &[u8]) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(|&cell| self.is_wrong(output, cell))
    }
}
