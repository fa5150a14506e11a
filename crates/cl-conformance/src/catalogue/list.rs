//! Every call there is.

use super::block::tallest_media_block;
use super::*;
use crate::value::Scalar;

const SPANS: [Span; 3] = [Span::Reduce, Span::Inclusive, Span::Exclusive];
const SHUFFLES: [Shuffle; 4] = [Shuffle::Index, Shuffle::Xor, Shuffle::Up, Shuffle::Down];
const WIDTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];
const OPERATORS: [Operator; 10] = {
    use Operator::*;
    [Add, Min, Max, Mul, And, Or, Xor, LogicalAnd, LogicalOr, LogicalXor]
};

/// Every call for sub-groups of `size`, or of the driver's choice. Each inner list holds the
/// variants of one built-in on one type, of which a short run takes one.
pub(crate) fn calls(size: Option<usize>) -> Vec<Vec<Call>> {
    let mut list = List(Vec::new());
    list.uniform();
    list.non_uniform(size.unwrap_or(16));
    list.blocks(size.unwrap_or(8));
    let mut families = Vec::new();
    list.0.sort_by_cached_key(|variants| {
        let family = variants[0].family().0;
        families.iter().position(|&known| known == family).unwrap_or_else(|| {
            families.push(family);
            families.len() - 1
        })
    });
    list.0
}

/// The work-group functions of OpenCL 2.0.
pub(crate) fn work_group_calls() -> Vec<Call> {
    let scope = Scope::WorkGroup;
    let votes = [Op::All(scope), Op::Any(scope)].map(|op| Call { op, ty: Type::INT });
    let shared = calls(None).into_iter().flatten();
    let shared = shared.filter(|call| call.scope() == Some(scope) && !call.ty.scalar.is_narrow());
    votes.into_iter().chain(shared).collect()
}

fn scalars() -> impl Iterator<Item = Type> {
    Scalar::ALL.into_iter().map(|scalar| scalar.times(1))
}

fn vectors() -> impl Iterator<Item = Type> {
    Scalar::ALL.into_iter().flat_map(|scalar| WIDTHS.map(|width| scalar.times(width)))
}

fn operands(operator: Operator) -> impl Iterator<Item = Type> {
    scalars().filter(move |ty| match operator {
        Operator::Add | Operator::Min | Operator::Max | Operator::Mul => true,
        Operator::And | Operator::Or | Operator::Xor => !ty.scalar.is_float(),
        _ => *ty == Type::INT,
    })
}

struct List(Vec<Vec<Call>>);

impl List {
    fn add(&mut self, op: Op, types: impl IntoIterator<Item = Type>) {
        self.add_variants(&[op], types);
    }

    fn add_each<T>(&mut self, op: fn(T) -> Op, all: impl IntoIterator<Item = T>, ty: Type) {
        all.into_iter().for_each(|one| self.add(op(one), [ty]));
    }

    fn add_variants(&mut self, ops: &[Op], types: impl IntoIterator<Item = Type>) {
        if !ops.is_empty() {
            self.0.extend(
                types.into_iter().map(|ty| ops.iter().map(|&op| Call { op, ty }).collect()),
            );
        }
    }

    fn uniform(&mut self) {
        use Query::*;
        self.add_each(Op::Query, [Size, MaxSize, Count, EnqueuedCount, Id, LocalId], Type::UINT);
        let host = {
            use HostQuery::*;
            [MaxSize, Count, LocalSizeForCount, MaxCount, RequiredSize]
        };
        self.add_each(Op::HostQuery, host, Type::UINT);
        self.add_each(Op::Barrier, [Fence::Local, Fence::Global, Fence::Scoped], Type::UINT);
        self.add(Op::All(Scope::Uniform), [Type::INT]);
        self.add(Op::Any(Scope::Uniform), [Type::INT]);
        for scope in [Scope::Uniform, Scope::Intel, Scope::WorkGroup] {
            let types =
                || scalars().filter(move |ty| scope != Scope::Intel || ty.scalar.is_narrow());
            match scope {
                Scope::Uniform => self.add(Op::Broadcast(scope), vectors()),
                _ => self.add(Op::Broadcast(scope), types()),
            }
            for span in SPANS {
                for &operator in &OPERATORS[..3] {
                    self.add(Op::Fold(scope, span, operator), types());
                }
            }
        }
    }

    fn non_uniform(&mut self, size: usize) {
        let scope = Scope::NonUniform;
        for op in [Op::Elect, Op::All(scope), Op::Any(scope), Op::Ballot] {
            self.add(op, [Type::INT]);
        }
        self.add(Op::AllEqual, scalars());
        self.add(Op::Broadcast(scope), vectors());
        self.add(Op::BroadcastFirst, scalars());
        use {Bits::*, Relation::*};
        let bits = [Inverse, Extract, Count, Inclusive, Exclusive, Lowest, Highest];
        self.add_each(Op::Bits, bits, Type::MASK);
        self.add_each(Op::Mask, [Eq, Ge, Gt, Le, Lt], Type::MASK);

        let clusters = || (0..=size.ilog2()).map(|power| 1 << power);
        for operator in OPERATORS {
            for span in SPANS {
                self.add(Op::Fold(scope, span, operator), operands(operator));
            }
            let clustered = |size| Op::Fold(Scope::Cluster(size), Span::Reduce, operator);
            self.add_variants(&Vec::from_iter(clusters().map(clustered)), operands(operator));
        }
        self.add(Op::Rotate(None), scalars());
        self.add_variants(
            &Vec::from_iter(clusters().map(|size| Op::Rotate(Some(size)))),
            scalars(),
        );

        let intel_has = |ty: &Type| match ty.scalar {
            Scalar::Long | Scalar::Ulong | Scalar::Half | Scalar::Double => ty.width == 1,
            Scalar::Char | Scalar::Uchar => ty.width != 3,
            _ => true,
        };
        for shuffle in SHUFFLES {
            self.add(Op::Shuffle(shuffle), scalars());
            self.add(Op::IntelShuffle(shuffle), vectors().filter(intel_has));
        }
    }

    fn blocks(&mut self, size: usize) {
        use Scalar::*;
        let kinds = [(Uint, false), (Uint, true), (Ushort, true), (Uchar, true), (Ulong, true)];
        for write in [false, true] {
            for (scalar, suffixed) in kinds {
                let widths = [1, 2, 4, 8, 16].into_iter().filter(|&n| n < 16 || scalar.is_narrow());
                for ty in widths.map(|width| scalar.times(width)) {
                    let mut add = |storages: Vec<Storage>| {
                        let op = |storage| Op::Block(Block { storage, write, suffixed });
                        self.add_variants(&Vec::from_iter(storages.into_iter().map(op)), [ty]);
                    };
                    add(vec![Storage::Buffer]);
                    images(ty, suffixed, size).into_iter().for_each(&mut add);
                    if !suffixed || scalar == Ulong {
                        continue;
                    }
                    media_blocks(ty, write, size).into_iter().for_each(&mut add);
                    if !write && scalar != Uchar && ty.width < 16 {
                        add(vec![Storage::BeignetImage]);
                    }
                    if !write {
                        add(vec![Storage::BeignetMedia]);
                    }
                }
            }
        }
    }
}

fn images(ty: Type, suffixed: bool, size: usize) -> Vec<Vec<Storage>> {
    let whole = |texels: &Texels| (size * ty.scalar.bytes()).is_multiple_of(texels.bytes());
    let inside = |texels| Storage::Image { texels, edge: Edge::Inside };
    let mut groups = vec![Texels::ALL.into_iter().filter(whole).map(inside).collect()];
    // Only four-byte texels and components are defined outside the image.
    if !suffixed {
        let texels = Texels::R32ui;
        groups
            .extend([Edge::Right, Edge::Outside].map(|edge| vec![Storage::Image { texels, edge }]));
    }
    groups
}

/// Regions that fill the lanes as nearly as they can, regions with padded rows, and edges.
fn media_blocks(ty: Type, write: bool, size: usize) -> Vec<Vec<Storage>> {
    let bytes = ty.scalar.bytes();
    let formats = Vec::from_iter(Texels::ALL.into_iter().filter(|texels| texels.bytes() <= bytes));
    let (mut plain, mut padded, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    for (index, width) in (4..=32).step_by(4).map(|row| row / bytes).enumerate() {
        let tallest = tallest_media_block(width * bytes);
        let fitting = (ty.width * size / width.next_power_of_two()).min(tallest);
        // A region too large for the lanes is defined only for a read.
        let heights = [fitting, fitting / 2, if write { 0 } else { (fitting + 1).min(tallest) }];
        for (turn, &height) in heights.iter().enumerate() {
            if height == 0 || heights[..turn].contains(&height) {
                continue;
            }
            let texels = formats[(index + turn) % formats.len()];
            let media = |edge| Storage::Media { texels, edge, width, height };
            if !width.is_power_of_two() {
                padded.push(media(Edge::Inside));
                continue;
            }
            plain.push(media(Edge::Inside));
            if turn == 0 {
                edges.extend([media(Edge::Outside), media(Edge::Right)]);
            }
        }
    }
    vec![plain, padded, edges]
}
