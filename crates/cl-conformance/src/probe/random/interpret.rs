//! Runs a random kernel on the host, a group's work-items in step.

use super::{Binary, Exchange, Expression, Load, Place, RandomKernel, Statement, Unary};
use crate::value::Scalar;

struct Item {
    id: usize,
    group: usize,
    /// The number in each place, at its offset.
    values: [i128; Place::REACH],
    has_returned: bool,
}

impl RandomKernel {
    /// What the kernel stores.
    pub(super) fn interpret(&self) -> Vec<u64> {
        let ([size, groups], places) = (self.grid, self.places());
        let mut results = Vec::new();
        for group in 0..groups {
            let mut items = Vec::from_iter((0..size).map(|id| {
                let mut item = Item { id, group, values: [0; Place::REACH], has_returned: false };
                for &place in &places {
                    self.set(
                        &mut item,
                        place,
                        self.input[group * size + id + place.offset()].into(),
                    );
                }
                item
            }));
            self.run(&self.statements, &mut Vec::from_iter(&mut items));
            for item in &items {
                results.extend(self.shown.iter().map(|place| item.values[place.offset()] as u64));
            }
        }
        results
    }

    fn set(&self, item: &mut Item, place: Place, number: i128) {
        item.values[place.offset()] = cast(self.scalar_at(place), number);
    }

    fn copy(&self, item: &mut Item, to: usize, values: &[i128], from: usize) {
        for (to, from) in self.fields(to).zip(self.fields(from)) {
            item.values[to.offset()] = values[from.offset()];
        }
    }

    fn is_odd(&self, condition: &Expression, item: &Item) -> bool {
        self.value(condition, item) & 1 == 1
    }

    fn run(&self, statements: &[Statement], items: &mut [&mut Item]) {
        for statement in statements {
            let mut items = Vec::from_iter(items.iter_mut().map(|item| &mut **item));
            items.retain(|item| !item.has_returned);
            match statement {
                Statement::Assign(place, value) => {
                    for item in items {
                        self.set(item, *place, self.value(value, item));
                    }
                }
                Statement::Copy { to, from, condition, .. } => {
                    for item in items {
                        let (values, is_odd) = (item.values, self.is_odd(condition, item));
                        self.copy(item, *to, &values, from[usize::from(!is_odd)]);
                    }
                }
                Statement::If(condition, [first, second]) => {
                    let (mut odd, mut even): (Vec<_>, Vec<_>) =
                        items.into_iter().partition(|item| self.is_odd(condition, item));
                    self.run(first, &mut odd);
                    self.run(second, &mut even);
                }
                Statement::Loop { count, exit, blocks: [first, second], .. } => {
                    let mut last_turns = vec![0; self.grid[0]];
                    items.iter().for_each(|item| last_turns[item.id] = self.value(count, item) & 3);
                    for turn in 0..4 {
                        items.retain(|item| turn <= last_turns[item.id]);
                        self.run(first, &mut items);
                        items.retain(|item| !exit.as_ref().is_some_and(|e| self.is_odd(e, item)));
                        self.run(second, &mut items);
                    }
                }
                Statement::Exchange(exchange) => self.exchange(exchange, items),
                Statement::Return(condition) => {
                    for item in items {
                        item.has_returned = self.is_odd(condition, item);
                    }
                }
            }
        }
    }

    fn exchange(&self, exchange: &Exchange, items: Vec<&mut Item>) {
        let size = self.grid[0];
        assert!(items.is_empty() || items.len() == size, "only part of a group meets a barrier");
        let sender = |item: &Item| (item.id + size - exchange.distance % size) % size;
        match exchange.load {
            Load::Number { to, ref from } => {
                let sent = Vec::from_iter(items.iter().map(|item| self.value(from, item)));
                for item in items {
                    self.set(item, to, cast(self.exchanged, sent[sender(item)]));
                }
            }
            Load::Struct { to, from } => {
                let sent = Vec::from_iter(items.iter().map(|item| item.values));
                for item in items {
                    self.copy(item, to, &sent[sender(item)], from);
                }
            }
        }
    }

    fn value(&self, expression: &Expression, item: &Item) -> i128 {
        let (scalar, value) = (self.type_of(expression), |part| self.value(part, item));
        let number = match expression {
            Expression::Constant(_, bits) => (*bits).into(),
            Expression::Read(place) => item.values[place.offset()],
            Expression::LocalId => item.id as i128,
            Expression::GroupId => item.group as i128,
            Expression::Input(index) => self.input[*index].into(),
            &Expression::Item { of, member, ref index } => {
                let index = value(index) as u32 as usize % self.member(member).len;
                item.values[Place::Field { of, member, index }.offset()]
            }
            Expression::Unary(Unary::Saturate, _, x) => saturate(scalar, value(x)),
            Expression::Unary(operator, _, x) => unary(*operator, scalar, cast(scalar, value(x))),
            Expression::Binary(operator, _, operands) => {
                binary(*operator, scalar, operands.each_ref().map(|x| cast(scalar, value(x))))
            }
            Expression::Choice(_, parts) => {
                value(&parts[2 - usize::from(self.is_odd(&parts[0], item))])
            }
        };
        cast(scalar, number)
    }
}

fn cast(scalar: Scalar, number: i128) -> i128 {
    scalar.integer(number as u64)
}

fn saturate(scalar: Scalar, number: i128) -> i128 {
    let (least, greatest) = scalar.extremes();
    number.clamp(scalar.integer(least), scalar.integer(greatest))
}

fn unary(operator: Unary, scalar: Scalar, x: i128) -> i128 {
    let bits = scalar.whole_bits(x);
    match operator {
        Unary::Cast | Unary::Saturate => x,
        Unary::Negate => -x,
        Unary::Invert => !x,
        Unary::Absolute => x.abs(),
        Unary::LeadingZeros => (bits.leading_zeros() - scalar.all_ones().leading_zeros()).into(),
        Unary::Ones => bits.count_ones().into(),
    }
}

fn binary(operator: Binary, scalar: Scalar, [x, y]: [i128; 2]) -> i128 {
    let (shift, divisor) = (y & (8 * scalar.bytes() as i128 - 1), (y & 63) + 1);
    match operator {
        Binary::Add => x + y,
        Binary::Subtract => x - y,
        Binary::Multiply => x.wrapping_mul(y),
        Binary::Divide => x / divisor,
        Binary::Remainder => x % divisor,
        Binary::And => x & y,
        Binary::Or => x | y,
        Binary::Xor => x ^ y,
        Binary::Left => x << shift,
        Binary::Right => x >> shift,
        Binary::Less => (x < y).into(),
        Binary::Min => x.min(y),
        Binary::Max => x.max(y),
        Binary::AddSaturating => saturate(scalar, x + y),
        Binary::SubtractSaturating => saturate(scalar, x - y),
    }
}
