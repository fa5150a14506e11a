//! What each lane of a sub-group must get from the functions that pass values between lanes.

use super::fold::fold;
use super::{Lane, Team, Trial};
use crate::catalogue::{Bits, Op, Query, Relation, Scope, Shuffle, Span};
use crate::value::{Value, scalar_value};

/// A ballot has no bit for a lane past these.
const BALLOT_LANES: usize = 128;

/// The result for each lane; `None` where it is undefined.
pub(super) fn results(
    trial: &Trial,
    team: &Team,
    lanes: &[Lane],
    active: &[bool],
) -> Vec<Option<Value>> {
    let members = Vec::from_iter((0..lanes.len()).filter(|&lane| active[lane]));
    let operands = members.iter().map(|&lane| lanes[lane].x[0]).collect();
    let model = Model { trial, team, lanes, members, operands };
    (0..lanes.len()).map(|lane| if active[lane] { model.result(lane) } else { None }).collect()
}

struct Model<'a> {
    trial: &'a Trial,
    team: &'a Team,
    lanes: &'a [Lane],
    /// The active lanes, and the scalar `x` of each.
    members: Vec<usize>,
    operands: Vec<u64>,
}

impl Model<'_> {
    fn result(&self, lane: usize) -> Option<Value> {
        let (scalar, size) = (self.trial.call.ty.scalar, self.team.max_size as i64);
        let (i, at) = (lane as i64, i64::from(self.lanes[lane].at[0]));
        let number = |number: usize| Some(scalar_value(number as u64));
        let truth = |truth: bool| number(truth.into());
        let x_of = |source| self.member(source).map(|lane| lane.x);
        let y_of = |source| self.member(source).map(|lane| lane.y);
        if matches!(self.trial.call.scope(), Some(Scope::Cluster(cluster)) if cluster > self.team.max_size)
        {
            return None;
        }
        match self.trial.call.op {
            Op::Query(query) => number(self.trial.answer.unwrap_or(self.query(query, lane))),
            Op::HostQuery(_) => number(self.trial.answer?),
            Op::Barrier(_) => x_of(self.lanes[lane].at[1].into()),
            Op::All(_) => truth(!self.operands.contains(&0)),
            Op::Any(_) => truth(self.operands.iter().any(|&x| x != 0)),
            // Whether a lone NaN is compared with itself is not said.
            Op::AllEqual if scalar.is_float() => {
                let first = scalar.float(self.operands[0]);
                truth(self.operands.iter().all(|&x| scalar.float(x) == first))
                    .filter(|_| self.operands.len() > 1 || !first.is_nan())
            }
            Op::AllEqual => truth(self.operands.iter().all(|&x| x == self.operands[0])),
            Op::Elect => truth(lane == self.members[0]),
            Op::Broadcast(_) => x_of(at),
            Op::BroadcastFirst => Some(self.lanes[self.members[0]].x),
            Op::Fold(scope, span, operator) => {
                let (start, end) = match (scope, span) {
                    (Scope::Cluster(cluster), _) => {
                        (lane / cluster * cluster, (lane / cluster + 1) * cluster)
                    }
                    (_, Span::Reduce) => (0, self.lanes.len()),
                    (_, Span::Inclusive) => (0, lane + 1),
                    (_, Span::Exclusive) => (0, lane),
                };
                let before = |limit| self.members.partition_point(|&member| member < limit);
                fold(operator, scalar, &self.operands[before(start)..before(end)]).map(scalar_value)
            }
            Op::Ballot => self.mask(|j| self.member(j as i64).is_some_and(|lane| lane.x[0] != 0)),
            Op::Mask(relation) => self.mask(|j| match relation {
                Relation::Eq => j == lane,
                Relation::Ge => j >= lane,
                Relation::Gt => j > lane,
                Relation::Le => j <= lane,
                Relation::Lt => j < lane,
            }),
            Op::Bits(bits) => number(self.bits(bits, lane)?),
            Op::Shuffle(Shuffle::Index) | Op::IntelShuffle(Shuffle::Index) => x_of(at),
            Op::Shuffle(Shuffle::Xor) | Op::IntelShuffle(Shuffle::Xor) => x_of(i ^ at),
            Op::Shuffle(Shuffle::Up) => x_of(i - at),
            Op::Shuffle(Shuffle::Down) => x_of(i + at),
            Op::IntelShuffle(Shuffle::Up) if i >= at => y_of(i - at),
            Op::IntelShuffle(Shuffle::Up) => x_of(i - at + size),
            Op::IntelShuffle(Shuffle::Down) if i + at < size => x_of(i + at),
            Op::IntelShuffle(Shuffle::Down) => y_of(i + at - size),
            Op::Rotate(cluster) => {
                let cluster = cluster.map_or(size, |cluster| cluster as i64);
                x_of(i - i % cluster + (i + at).rem_euclid(cluster))
            }
            Op::Block(_) => unreachable!("blocks have a model of their own"),
        }
    }

    /// The inputs of a lane that exists and is active.
    fn member(&self, lane: i64) -> Option<&Lane> {
        let lane = usize::try_from(lane).ok()?;
        self.members.binary_search(&lane).ok().map(|_| &self.lanes[lane])
    }

    fn query(&self, query: Query, lane: usize) -> usize {
        match query {
            Query::Size if self.team.may_be_short => self.lanes.len(),
            Query::Size | Query::MaxSize => self.team.max_size,
            Query::Count | Query::EnqueuedCount => self.team.count,
            Query::Id => self.team.id,
            Query::LocalId => lane,
        }
    }

    fn mask(&self, has: impl Fn(usize) -> bool) -> Option<Value> {
        (self.team.max_size <= BALLOT_LANES).then(|| {
            let mut mask = [0; 16];
            (0..self.team.max_size).filter(|&j| has(j)).for_each(|j| mask[j / 32] |= 1 << (j % 32));
            mask
        })
    }

    fn bits(&self, bits: Bits, lane: usize) -> Option<usize> {
        let (size, Lane { x, at, .. }) = (self.team.max_size, &self.lanes[lane]);
        if size > BALLOT_LANES {
            return None;
        }
        let has = |j: usize| x[j / 32] >> (j % 32) & 1 == 1;
        let set_below = |end| (0..end).filter(|&j| has(j));
        // A search is defined for certain only if it can find a lane that exists.
        match bits {
            Bits::Inverse => Some(has(lane).into()),
            Bits::Extract => Some(has(at[0] as usize).into()),
            Bits::Count => Some(set_below(size).count()),
            Bits::Inclusive => Some(set_below(lane + 1).count()),
            Bits::Exclusive => Some(set_below(lane).count()),
            Bits::Lowest => set_below(self.lanes.len()).next(),
            Bits::Highest => set_below(self.lanes.len()).next().and(set_below(size).next_back()),
        }
    }
}
