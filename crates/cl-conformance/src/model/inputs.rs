//! Inputs that tell wrong from right. Each sub-group of a launch takes its `turn` in a cycle of
//! patterns, so that one launch meets them all.

use super::{Lane, Mapping, Team};
use crate::catalogue::{Bits, Call, Op, Operator, Shuffle};
use crate::random::Random;
use crate::shape::Divergence;
use crate::value::{Scalar, Type, Value, scalar_value};

/// Which work-items take part.
pub(crate) fn active_lanes(
    divergence: Divergence,
    mapping: &Mapping,
    random: &mut Random,
) -> Vec<bool> {
    const STRIPES: [u32; 9] = [
        0xAAAA_AAAA,
        0x5555_5555,
        0xF0F0_F0F0,
        0x0F0F_0F0F,
        0x0F0F_F0F0,
        0xFF00_00FF,
        0x00FF_FF00,
        0x8080_8080,
        0xFFFF_FFFE,
    ];
    let mut active = vec![true; mapping.places.len()];
    for (turn, team) in mapping.sub_groups.iter().enumerate() {
        let count = team.items.len();
        let lanes = match divergence {
            Divergence::Uniform => continue,
            Divergence::BySubGroup => vec![turn == 0 || turn > 1 && random.one_in(2); count],
            Divergence::Flagged if turn % 7 == 6 => vec![false; count],
            Divergence::ByLane | Divergence::Flagged => {
                let (style, stripes) = (random.within(0..8), random.pick(&STRIPES));
                let mut lanes = Vec::from_iter((0..count).map(|lane| match style {
                    0 => lane + 1 == count,
                    1..4 => random.one_in(2),
                    _ => stripes >> (lane % 32) & 1 == 1,
                }));
                if !lanes.contains(&true) {
                    lanes[random.within(0..count)] = true;
                }
                lanes
            }
        };
        team.items.iter().zip(lanes).for_each(|(&item, on)| active[item] = on);
    }
    active
}

pub(super) fn lanes(
    call: Call,
    team: &Team,
    active: &[bool],
    turn: usize,
    random: &mut Random,
) -> Vec<Lane> {
    let mut members = Vec::from_iter((0..active.len()).filter(|&lane| active[lane]));
    if members.is_empty() {
        members.push(0);
    }
    let mut inputs = Inputs { team, active, members, turn, random };
    let (xs, ats) = (inputs.values(call), inputs.addresses(call.op));
    let mut y = || if call.takes_y() { any_value(call.ty, random) } else { Value::default() };
    xs.into_iter().zip(ats).map(|(x, at)| Lane { x, y: y(), at }).collect()
}

/// Any bits but a NaN or a denormal, which a device may change, and often an extreme.
fn any(scalar: Scalar, random: &mut Random) -> u64 {
    if random.one_in(8) {
        let (lowest, highest) = scalar.extremes();
        return random.pick(&[lowest, highest, highest - 1, scalar.whole_bits(-1), 0]);
    }
    let bits = random.bits() & scalar.all_ones();
    let (high, low) = (scalar.top_bit() >> 1, scalar.top_bit() >> 2);
    match () {
        // The two highest bits of the exponent differ, so it is neither all ones nor all zeros.
        () if scalar.is_float() && bits & high != 0 => bits & !low,
        () if scalar.is_float() => bits | low,
        () => bits,
    }
}

fn any_value(ty: Type, random: &mut Random) -> Value {
    std::array::from_fn(|k| if k < ty.width { any(ty.scalar, random) } else { 0 })
}

struct Inputs<'a> {
    team: &'a Team,
    active: &'a [bool],
    members: Vec<usize>,
    turn: usize,
    random: &'a mut Random,
}

impl Inputs<'_> {
    fn each<T>(&mut self, mut value: impl FnMut(usize, &mut Random) -> T) -> Vec<T> {
        (0..self.active.len()).map(|lane| value(lane, self.random)).collect()
    }

    fn values(&mut self, call: Call) -> Vec<Value> {
        let scalar = call.ty.scalar;
        let scalars = match call.op {
            Op::All(_) | Op::Any(_) | Op::Ballot => self.predicates(),
            Op::AllEqual => self.near_equals(scalar),
            Op::Fold(.., operator) => self.operands(operator, scalar),
            Op::Bits(bits) => return self.ballots(bits),
            _ if call.takes_x() => return self.each(|_, random| any_value(call.ty, random)),
            _ => vec![0; self.active.len()],
        };
        scalars.into_iter().map(scalar_value).collect()
    }

    /// Unanimous, with one dissenter, or mixed. Inactive lanes dissent, and truth is seldom 1.
    fn predicates(&mut self) -> Vec<u64> {
        let (usual, style) = (self.turn.is_multiple_of(2), self.turn / 2 % 3);
        let (dissenter, active) = (self.random.pick(&self.members), self.active);
        self.each(|lane, random| {
            let dissents = !active[lane] || [false, lane == dissenter, random.one_in(2)][style];
            let truth = random.pick(&[1, 2, 0x100, 0x1_0000, 0x8000_0000, 0xFFFF_FFFF]);
            if usual != dissents { truth } else { 0 }
        })
    }

    fn near_equals(&mut self, scalar: Scalar) -> Vec<u64> {
        let (odd_one, active, turn) = (self.random.pick(&self.members), self.active, self.turn);
        let usual = scalar.whole_bits(self.random.within(2..100) as i128);
        self.each(|lane, random| match turn % 6 {
            _ if !active[lane] => usual ^ 2,
            1 if lane == odd_one => usual ^ scalar.top_bit(),
            2 if lane == odd_one => usual ^ 1,
            3 if scalar.is_float() => random.pick(&[0, scalar.top_bit()]),
            4 if scalar.is_float() => scalar.float_bits(f64::NAN),
            _ => usual,
        })
    }

    fn operands(&mut self, operator: Operator, scalar: Scalar) -> Vec<u64> {
        let (ones, bits) = (scalar.all_ones(), 8 * scalar.bytes());
        let sparse = (self.active.len() / bits).max(1);
        let one_bit =
            |random: &mut Random| u64::from(random.one_in(sparse)) << random.within(0..bits);
        match operator {
            Operator::Add if scalar.is_unsigned() => self.each(|_, random| any(scalar, random)),
            Operator::Mul if scalar.is_unsigned() => self.each(|_, random| any(scalar, random) | 1),
            Operator::Add => self.terms(scalar),
            Operator::Mul => self.factors(scalar),
            Operator::Min | Operator::Max => self.ranks(scalar),
            Operator::And => self.each(|_, random| ones & !one_bit(random)),
            Operator::Or => self.each(|_, random| one_bit(random)),
            Operator::Xor => self.each(|_, random| any(scalar, random)),
            Operator::LogicalAnd | Operator::LogicalOr | Operator::LogicalXor => self.predicates(),
        }
    }

    /// Terms of both signs, as large as they can be while every partial sum is exact.
    fn terms(&mut self, scalar: Scalar) -> Vec<u64> {
        let limit = scalar.exact_limit();
        let largest = (2 * limit / self.active.len() as i128).max(1);
        let (mut room, extreme) = ([limit; 2], self.turn % 4 == 3);
        let mut terms = self.each(|lane, random| {
            let negative = if extreme { lane % 2 == 1 } else { random.one_in(2) };
            let wanted = if extreme { limit } else { 1 + i128::from(random.bits()) % largest };
            let size = wanted.min(room[usize::from(negative)]);
            room[usize::from(negative)] -= size;
            scalar.whole_bits(if negative { -size } else { size })
        });
        self.random.shuffle(&mut terms);
        terms
    }

    /// Small primes while the product is exact, then ones, of both signs.
    fn factors(&mut self, scalar: Scalar) -> Vec<u64> {
        let (mut room, with_zero) = (scalar.exact_limit(), self.turn % 8 == 7);
        let mut factors = self.each(|lane, random| {
            let factor =
                Some(random.pick(&[2, 3, 5, 7])).filter(|&prime| prime <= room).unwrap_or(1);
            room /= factor;
            scalar.whole_bits(if with_zero && lane == 0 {
                0
            } else {
                factor * random.pick(&[1, -1])
            })
        });
        self.random.shuffle(&mut factors);
        factors
    }

    /// Mixed; of one sign, which shows a wrong identity; or sorted, so that every lane matters.
    fn ranks(&mut self, scalar: Scalar) -> Vec<u64> {
        let (top, style) = (scalar.top_bit(), self.turn % 5);
        let mut values = self.each(|_, random| match (style, any(scalar, random)) {
            (1, bits) => bits | top,
            (2, bits) => bits & !top,
            (_, bits) => bits,
        });
        match style {
            3 => values.sort_by_key(|&bits| scalar.rank(bits)),
            4 => values.sort_by_key(|&bits| !scalar.rank(bits)),
            _ => {}
        }
        values
    }

    /// Masks with a bit for some lane that exists, and often with bits past the sub-group.
    fn ballots(&mut self, bits: Bits) -> Vec<Value> {
        let (count, sparse) = (self.active.len(), self.turn % 3 == 2);
        let masks = self.each(|_, random| {
            let mut mask: Value =
                std::array::from_fn(|k| if k < 4 && !sparse { random.bits() >> 32 } else { 0 });
            let lane = random.within(0..count.min(128));
            mask[lane / 32] |= 1 << (lane % 32);
            mask
        });
        if bits == Bits::Inverse { vec![masks[0]; count] } else { masks }
    }

    fn addresses(&mut self, op: Op) -> Vec<[i32; 2]> {
        let (team, members) = (self.team, self.members.clone());
        let (size, count) = (team.max_size, team.items.len());
        let shared = match op {
            Op::Broadcast(_) if self.turn % 4 == 1 => members[members.len() - 1] as i32,
            Op::Broadcast(_) => self.random.pick(&members) as i32,
            Op::Rotate(_) if self.turn % 4 == 1 => -1,
            Op::Rotate(_) => self.random.within(0..2 * size) as i32,
            _ if self.turn % 4 == 1 => (count > 1).into(),
            _ => self.random.within(0..count) as i32,
        };
        let varies = self.turn.is_multiple_of(2);
        self.each(|lane, random| {
            let source = random.pick(&members);
            let at = match op {
                Op::Barrier(_) => {
                    return [team.items[source] as i32 - team.items[lane] as i32, source as i32];
                }
                Op::Bits(Bits::Extract) => random.within(0..count.min(128)),
                _ if !varies => return [shared, 0],
                Op::Shuffle(Shuffle::Index) | Op::IntelShuffle(Shuffle::Index) => source,
                Op::Shuffle(Shuffle::Xor) | Op::IntelShuffle(Shuffle::Xor) => source ^ lane,
                Op::Shuffle(Shuffle::Up) => lane.checked_sub(source).unwrap_or(source % (lane + 1)),
                Op::Shuffle(Shuffle::Down) => {
                    source.checked_sub(lane).unwrap_or(source % (count - lane))
                }
                Op::IntelShuffle(Shuffle::Up) => (lane + size - source) % size,
                Op::IntelShuffle(Shuffle::Down) => (source + size - lane) % size,
                _ => return [shared, 0],
            };
            [at as i32, 0]
        })
    }
}
