//! One long computation for each value, written twice: with `#[device]` functions, methods and an
//! operator, and as a single closure. The two should take the same time.

use std::ops::BitXor;

use cl_algorithms::{device, prelude::*};
use rayon::prelude::*;

use super::sum::{on_device, on_host};
use super::{CHUNK, Case};
use crate::data::Checksum;

const ROUNDS: u32 = 24;

#[derive(Clone, Copy, Element)]
struct State(u32, u32);

#[device]
impl BitXor<u32> for State {
    type Output = Self;

    fn bitxor(self, bits: u32) -> Self {
        Self(self.0 ^ bits, self.1)
    }
}

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Step {
    Swap,
    Turn(u16),
    Scale { by: u32 },
}

#[device]
impl State {
    fn step(&self) -> Step {
        match self.0 % 4 {
            0 => Step::Swap,
            1 => Step::Turn(self.1 as u16),
            _ => Step::Scale { by: self.1 | 1 },
        }
    }

    fn take(&mut self, step: Step) {
        *self = match step {
            Step::Swap => Self(self.1, self.0),
            Step::Turn(bits) => Self(self.0.rotate_left(7), self.1) ^ bits as u32,
            Step::Scale { by } => Self(share(self.0.wrapping_mul(by), 3), self.0),
        };
    }
}

#[device]
fn share(x: u32, parts: u32) -> u32 {
    x / parts
}

#[device]
fn walk(x: u32) -> u64 {
    let mut state = State(x, !x);
    for round in 0..ROUNDS {
        state.take(state.step());
        state = state ^ round;
    }
    state.0 as u64
}

fn total(values: &[u32]) -> u64 {
    values.iter().map(|&x| walk(x)).sum()
}

pub(super) const CALLED: Case = Case {
    name: "functions",
    element_bytes: 4,
    answer: |input| Checksum::of(&[input.random().par_chunks(CHUNK).map(total).sum::<u64>()]),
    clkit: |queue, input| {
        on_device(queue, input, |values| values.iter().map(cl!(|x| walk(x))).sum())
    },
    rayon: Some(|input| on_host(input, total, |total| total)),
};

pub(super) const IN_PLACE: Case = Case {
    name: "functions-in-place",
    clkit: |queue, input| {
        on_device(queue, input, |values| {
            let walk = cl!(|x: u32| {
                let (mut a, mut b) = (x, !x);
                for round in 0..const { ROUNDS } {
                    let step = match a % 4 {
                        0 => Step::Swap,
                        1 => Step::Turn(b as u16),
                        _ => Step::Scale { by: b | 1 },
                    };
                    (a, b) = match step {
                        Step::Swap => (b, a),
                        Step::Turn(bits) => (a.rotate_left(7) ^ bits as u32, b),
                        Step::Scale { by } => (a * by / 3, a),
                    };
                    a ^= round;
                }
                a as u64
            });
            values.iter().map(walk).sum()
        })
    },
    ..CALLED
};
