//! What there is to check: each built-in on each type, with its name and its needs.

mod block;
mod list;
mod needs;
mod spelling;

pub(crate) use block::{Block, Edge, Storage, Texels};
pub(crate) use list::{calls, work_group_calls};

use crate::value::Type;
use cl_kernels::sub_group::Family;
use serde::{Deserialize, Serialize};

/// One built-in on one type, with its constant arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Call {
    pub(crate) op: Op,
    pub(crate) ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Op {
    Query(Query),
    HostQuery(HostQuery),
    Barrier(Fence),
    All(Scope),
    Any(Scope),
    AllEqual,
    Elect,
    Broadcast(Scope),
    BroadcastFirst,
    Fold(Scope, Span, Operator),
    Ballot,
    Bits(Bits),
    Mask(Relation),
    Shuffle(Shuffle),
    IntelShuffle(Shuffle),
    /// With its cluster size, if it has one.
    Rotate(Option<usize>),
    Block(Block),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Query {
    Size,
    MaxSize,
    Count,
    EnqueuedCount,
    Id,
    LocalId,
}

/// A question to `clGetKernelSubGroupInfo`, whose answer the kernel must bear out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum HostQuery {
    MaxSize,
    Count,
    LocalSizeForCount,
    MaxCount,
    RequiredSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fence {
    Local,
    Global,
    /// Both, with the memory scope spelled out.
    Scoped,
}

/// Which work-items take part in a function that several extensions have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Scope {
    Uniform,
    /// As `Uniform`, under the name in Intel's extensions.
    Intel,
    NonUniform,
    Cluster(usize),
    WorkGroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Span {
    Reduce,
    Inclusive,
    Exclusive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Operator {
    Add,
    Min,
    Max,
    Mul,
    And,
    Or,
    Xor,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
}

impl Operator {
    pub(crate) fn is_logical(self) -> bool {
        matches!(self, Self::LogicalAnd | Self::LogicalOr | Self::LogicalXor)
    }
}

/// The functions that look at a ballot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Bits {
    Inverse,
    Extract,
    Count,
    Inclusive,
    Exclusive,
    Lowest,
    Highest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Relation {
    Eq,
    Ge,
    Gt,
    Le,
    Lt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Shuffle {
    Index,
    Xor,
    Up,
    Down,
}

impl Call {
    /// Its family's name in ids, and the part of the library that has it.
    pub(crate) fn family(self) -> (&'static str, Family) {
        let by_scope = |scope, non_uniform| match scope {
            Scope::Uniform if self.ty.scalar.is_narrow() || self.ty.width > 1 => {
                ("extended-types", Family::ExtendedTypes)
            }
            Scope::Uniform => ("base", Family::Base),
            Scope::Intel => ("intel-types", Family::ExtendedTypes),
            Scope::NonUniform => non_uniform,
            Scope::Cluster(_) => ("clustered", Family::Clustered),
            Scope::WorkGroup => ("work-group", Family::WorkGroup),
        };
        let (vote, ballot) = (("vote", Family::Vote), ("ballot", Family::Ballot));
        match self.op {
            Op::Query(_) | Op::HostQuery(_) => ("queries", Family::Base),
            Op::Barrier(_) => ("base", Family::Base),
            Op::All(scope) | Op::Any(scope) => by_scope(scope, vote),
            Op::AllEqual | Op::Elect => vote,
            Op::Broadcast(scope) => by_scope(scope, ballot),
            Op::Fold(scope, ..) => by_scope(scope, ("arithmetic", Family::Arithmetic)),
            Op::BroadcastFirst | Op::Ballot | Op::Bits(_) | Op::Mask(_) => ballot,
            Op::Shuffle(Shuffle::Index | Shuffle::Xor) => ("shuffle", Family::Shuffle),
            Op::Shuffle(_) => ("shuffle-relative", Family::ShuffleRelative),
            Op::IntelShuffle(_) => ("intel-shuffle", Family::IntelShuffle),
            Op::Rotate(_) => ("rotate", Family::Rotate),
            Op::Block(block) => match block.storage {
                Storage::Buffer => ("buffer-block", Family::BufferBlock),
                Storage::Image { .. } => ("image-block", Family::ImageBlock),
                Storage::Media { .. } => ("media-block", Family::MediaBlock),
                Storage::BeignetImage => ("beignet", Family::ImageBlock),
                Storage::BeignetMedia => ("beignet", Family::MediaBlock),
            },
        }
    }

    pub(crate) fn scope(self) -> Option<Scope> {
        match self.op {
            Op::All(scope) | Op::Any(scope) | Op::Broadcast(scope) | Op::Fold(scope, ..) => {
                Some(scope)
            }
            Op::Rotate(cluster) => cluster.map(Scope::Cluster),
            _ => None,
        }
    }

    pub(crate) fn block(self) -> Option<Block> {
        match self.op {
            Op::Block(block) => Some(block),
            _ => None,
        }
    }

    /// Whether some lanes of a sub-group may stay out of the call.
    pub(crate) fn allows_divergence(self) -> bool {
        !matches!(self.op, Op::Query(_) | Op::HostQuery(_) | Op::Barrier(_) | Op::Block(_))
            && !matches!(self.scope(), Some(Scope::Uniform | Scope::Intel | Scope::WorkGroup))
    }

    /// The type of its result; `None` for a write.
    pub(crate) fn result(self) -> Option<Type> {
        match self.op {
            Op::AllEqual | Op::Bits(Bits::Inverse | Bits::Extract) => Some(Type::INT),
            Op::Bits(_) => Some(Type::UINT),
            Op::Ballot => Some(Type::MASK),
            Op::Block(block) if block.write => None,
            _ => Some(self.ty),
        }
    }

    /// Whether it takes the value `x`.
    pub(crate) fn takes_x(self) -> bool {
        match self.op {
            Op::Query(_) | Op::HostQuery(_) | Op::Elect | Op::Mask(_) => false,
            Op::Block(block) => block.write,
            _ => true,
        }
    }

    /// Whether it takes a second value, `y`.
    pub(crate) fn takes_y(self) -> bool {
        matches!(self.op, Op::IntelShuffle(Shuffle::Up | Shuffle::Down))
    }

    /// The type of `at`, its lane, distance or address.
    pub(crate) fn address(self) -> Option<Type> {
        match self.op {
            Op::Broadcast(_) | Op::Bits(Bits::Extract) | Op::Shuffle(_) | Op::IntelShuffle(_) => {
                Some(Type::UINT)
            }
            Op::Barrier(_) | Op::Rotate(_) => Some(Type::INT),
            Op::Block(block) => match block.storage {
                Storage::Buffer => Some(Type::UINT),
                Storage::Image { .. } | Storage::Media { .. } => Some(Type::INT.scalar.times(2)),
                Storage::BeignetImage | Storage::BeignetMedia => None,
            },
            _ => None,
        }
    }
}
