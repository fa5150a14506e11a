//! Draws a random kernel.

use super::{
    Binary, Exchange, Expression, Load, Looping, Member, Place, RandomKernel, STRUCTS, Statement,
    Unary,
};
use crate::random::Random;
use crate::value::Scalar;

/// What most of a kernel's statements are about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::probe) enum Stress {
    Integers,
    Structs,
    Barriers,
}

impl Stress {
    pub(in crate::probe) fn draw(self, random: &mut Random) -> RandomKernel {
        let items = match self {
            Self::Barriers => random.pick(&[4, 16, 33, 64]),
            _ => random.pick(&[1, 1, 8, 32]),
        };
        let member = |random: &mut Random| {
            let len = random.pick(&[1, 1, 1, 2, 3]);
            Some(Member { scalar: scalar(random), len, is_nested: random.one_in(4) })
        };
        let members = if self == Self::Structs { random.within(2..6) } else { 2 };
        let mut kernel = RandomKernel {
            grid: [items, if items == 1 { 16 } else { 4 }],
            variables: (0..4).map(|_| scalar(random)).collect(),
            members: (0..members).map(|_| member(random)).collect(),
            exchanged: scalar(random),
            statements: Vec::new(),
            shown: Vec::new(),
            input: Vec::new(),
        };
        let inputs = kernel.grid[0] * kernel.grid[1] + Place::REACH;
        kernel.input = (0..inputs).map(|_| random.integer(Scalar::Ulong)).collect();
        kernel.shown = kernel.places();
        if self == Self::Integers {
            kernel.shown.truncate(kernel.variables.len() + kernel.fields(0).count());
        }
        let mut artist = Artist { stress: self, places: kernel.shown.clone(), random };
        kernel.statements = (0..10).map(|_| artist.statement(2, true)).collect();
        kernel
    }
}

fn scalar(random: &mut Random) -> Scalar {
    random.pick(&Scalar::ALL[..8])
}

struct Artist<'a> {
    stress: Stress,
    places: Vec<Place>,
    random: &'a mut Random,
}

impl Artist<'_> {
    fn block(&mut self, depth: usize, is_uniform: bool) -> Vec<Statement> {
        (0..self.random.within(1..3)).map(|_| self.statement(depth, is_uniform)).collect()
    }

    /// `is_uniform` says that a whole group gets here, or none of it.
    fn statement(&mut self, depth: usize, is_uniform: bool) -> Statement {
        let talks = is_uniform && self.stress != Stress::Integers;
        let [copies, exchanges] = match self.stress {
            Stress::Integers => [0, 0],
            Stress::Structs => [5, 1],
            Stress::Barriers => [1, 5],
        };
        match self.random.within(0..16) {
            kind @ 0..4 if depth > 0 => {
                let is_uniform = talks && !self.random.one_in(3);
                let first = self.expression(2, is_uniform);
                let blocks = [(); 2].map(|()| self.block(depth - 1, is_uniform));
                if kind < 2 {
                    return Statement::If(first, blocks);
                }
                let exit = self.random.one_in(3).then(|| self.expression(2, is_uniform));
                Statement::Loop {
                    form: self.random.pick(&Looping::ALL),
                    count: first,
                    exit,
                    blocks,
                }
            }
            4 if talks && self.random.one_in(2) => {
                let operands = [Expression::GroupId, self.expression(1, true)];
                Statement::Return(Expression::Binary(Binary::And, Scalar::Uint, operands.into()))
            }
            kind if kind >= 16 - exchanges && talks => Statement::Exchange(self.exchange()),
            kind if (5..5 + copies).contains(&kind) => {
                let [to, first, second] = [(); 3].map(|()| self.random.within(0..STRUCTS));
                let from = [first, if self.random.one_in(2) { first } else { second }];
                let (condition, is_by_call) = (self.expression(1, false), self.random.one_in(3));
                Statement::Copy { to, from, condition, is_by_call }
            }
            _ => {
                let depth = if self.stress == Stress::Integers { 3 } else { 2 };
                let (place, value) =
                    (self.random.pick(&self.places), self.expression(depth, false));
                // Most keep what was there, so that an early mistake lasts to the end.
                if self.random.one_in(4) {
                    return Statement::Assign(place, value);
                }
                let mix = self.random.pick(&[Binary::Add, Binary::Xor, Binary::Subtract]);
                let operands = [Expression::Read(place), value];
                Statement::Assign(place, Expression::Binary(mix, Scalar::Ulong, operands.into()))
            }
        }
    }

    fn exchange(&mut self) -> Exchange {
        let load = match self.stress == Stress::Structs || self.random.one_in(4) {
            true => Load::Struct {
                to: self.random.within(0..STRUCTS),
                from: self.random.within(0..STRUCTS),
            },
            false => {
                Load::Number { to: self.random.pick(&self.places), from: self.expression(1, false) }
            }
        };
        let distance = self.random.within(1..4);
        Exchange { load, distance, is_global: self.random.one_in(4), clears: self.random.one_in(3) }
    }

    fn expression(&mut self, depth: usize, is_uniform: bool) -> Expression {
        use {self::Binary::*, self::Unary::*};
        if depth == 0 || self.random.one_in(8) {
            return self.leaf(is_uniform);
        }
        let (kind, scalar) = (self.random.within(0..8), scalar(self.random));
        let unary =
            self.random.pick(&[Cast, Cast, Saturate, Negate, Invert, Absolute, LeadingZeros, Ones]);
        let binary = self.random.pick(&[
            Add,
            Subtract,
            Multiply,
            Divide,
            Remainder,
            And,
            Or,
            Xor,
            Left,
            Right,
            Less,
            Min,
            Max,
            AddSaturating,
            SubtractSaturating,
        ]);
        let mut part = |()| self.expression(depth - 1, is_uniform);
        match kind {
            0 => Expression::Choice(scalar, [(); 3].map(part).into()),
            1..4 => Expression::Unary(unary, scalar, part(()).into()),
            _ => Expression::Binary(binary, scalar, [(); 2].map(part).into()),
        }
    }

    fn leaf(&mut self, is_uniform: bool) -> Expression {
        match (self.random.within(0..10), self.random.pick(&self.places)) {
            (0 | 1, _) => {
                let scalar = scalar(self.random);
                Expression::Constant(scalar, self.random.integer(scalar))
            }
            (2..6, _) if is_uniform => Expression::GroupId,
            _ if is_uniform => Expression::Input(self.random.within(0..Place::REACH)),
            (2, _) => Expression::LocalId,
            (3, Place::Field { of, member, .. }) => {
                Expression::Item { of, member, index: self.leaf(false).into() }
            }
            (_, place) => Expression::Read(place),
        }
    }
}
