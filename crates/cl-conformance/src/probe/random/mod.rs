//! Random kernels over integers, structs and barriers, with no undefined behaviour by construction.
//!
//! - Arithmetic is unsigned, and then cast. Shifts and indices are masked, and divisors positive.
//! - Every variable starts with a value.
//! - Work-items talk only in an [`Exchange`], which brings its own barriers, and stands only where
//!   every condition and count around it is the same for the whole group.
//!
//! Dropping a statement, lifting a block or putting a part for an expression keeps all three.

mod draw;
mod interpret;
mod print;
mod shrink;

pub(super) use draw::Stress;

use super::looping::Looping;
use super::{Experiment, List, Recipe, compiler};
use crate::value::Scalar;
use serde::{Deserialize, Serialize};

/// The kernels of each stress in a short, a normal and a full run.
const COUNTS: [usize; 3] = [2, 12, 100];
/// The variables `s0` and so on, of the one struct `S`.
const STRUCTS: usize = 3;

pub(super) fn list(list: &mut List) {
    for (stress, name) in [
        (Stress::Integers, "random_integers"),
        (Stress::Structs, "random_structs"),
        (Stress::Barriers, "random_barriers"),
    ] {
        // What is left of one after shrinking need not be what it stressed.
        let theme = compiler::theme(name, "A random kernel");
        for number in 0..COUNTS[2] {
            let entry =
                list.push(&theme, Scalar::Ulong, format!("n{number:02}"), Recipe::Drawn(stress));
            entry.quick_if(number < COUNTS[0]).is_only_in_full = number >= COUNTS[1];
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RandomKernel {
    /// The work-items of a group, and the groups.
    grid: [usize; 2],
    variables: Vec<Scalar>,
    /// `None` for one that shrinking has removed.
    members: Vec<Option<Member>>,
    /// The type in which work-items exchange numbers.
    exchanged: Scalar,
    statements: Vec<Statement>,
    /// What each work-item stores at its end.
    shown: Vec<Place>,
    input: Vec<u64>,
}

/// A number, or an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Member {
    scalar: Scalar,
    len: usize,
    /// Whether it lies in a struct of its own, before a byte.
    is_nested: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Place {
    Variable(usize),
    Field { of: usize, member: usize, index: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Expression {
    Constant(Scalar, u64),
    Read(Place),
    LocalId,
    GroupId,
    /// The same element of the input for all work-items.
    Input(usize),
    /// An element of an array, at an index that is only known when the kernel runs.
    Item {
        of: usize,
        member: usize,
        index: Box<Self>,
    },
    Unary(Unary, Scalar, Box<Self>),
    Binary(Binary, Scalar, Box<[Self; 2]>),
    Choice(Scalar, Box<[Self; 3]>),
}

/// The operand is cast to the expression's type first, unless it is saturated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Unary {
    Cast,
    Saturate,
    Negate,
    Invert,
    Absolute,
    LeadingZeros,
    Ones,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Binary {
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Statement {
    Assign(Place, Expression),
    /// Copies the first of two structs if the condition is odd, and else the second.
    Copy {
        to: usize,
        from: [usize; 2],
        condition: Expression,
        is_by_call: bool,
    },
    /// The first block is for an odd condition.
    If(Expression, [Vec<Self>; 2]),
    /// It takes one to four turns. An odd `exit` leaves it between its two blocks.
    Loop {
        form: Looping,
        count: Expression,
        exit: Option<Expression>,
        blocks: [Vec<Self>; 2],
    },
    Exchange(Exchange),
    /// Shows the results and returns, if the condition is odd.
    Return(Expression),
}

/// Each work-item gets what the one `distance` places before it sends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Exchange {
    load: Load,
    distance: usize,
    is_global: bool,
    /// Whether the receiver overwrites the memory at once.
    clears: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Load {
    Number { to: Place, from: Expression },
    Struct { to: usize, from: usize },
}

impl RandomKernel {
    pub(crate) fn experiment(&self) -> Experiment {
        let (results, [items, groups]) = (self.interpret(), self.grid);
        let (helpers, body, scratch) = self.print();
        Experiment::new(Scalar::Ulong, self.grid, body, self.input.clone(), results)
            .after(helpers)
            .with_scratch(scratch * items * groups)
    }

    fn member(&self, member: usize) -> Member {
        self.members[member].expect("only members that nothing names are removed")
    }

    fn scalar_at(&self, place: Place) -> Scalar {
        match place {
            Place::Variable(variable) => self.variables[variable],
            Place::Field { member, .. } => self.member(member).scalar,
        }
    }

    fn type_of(&self, expression: &Expression) -> Scalar {
        use Expression::*;
        match *expression {
            Constant(scalar, _)
            | Unary(_, scalar, _)
            | Binary(_, scalar, _)
            | Choice(scalar, _) => scalar,
            Read(place) => self.scalar_at(place),
            LocalId | GroupId => Scalar::Uint,
            Input(_) => Scalar::Ulong,
            Item { member, .. } => self.member(member).scalar,
        }
    }

    fn fields(&self, of: usize) -> impl Iterator<Item = Place> + '_ {
        let members = self.members.iter().enumerate();
        members.flat_map(move |(member, kind)| {
            (0..kind.map_or(0, |kind| kind.len)).map(move |index| Place::Field {
                of,
                member,
                index,
            })
        })
    }

    fn places(&self) -> Vec<Place> {
        let fields = (0..STRUCTS).flat_map(|of| self.fields(of));
        (0..self.variables.len()).map(Place::Variable).chain(fields).collect()
    }
}

impl Place {
    /// No place starts with an element of the input further than this from its work-item's.
    const REACH: usize = 64;

    /// Work-item `i` starts it with `in[i + offset]`.
    fn offset(self) -> usize {
        match self {
            Self::Variable(variable) => variable,
            Self::Field { of, member, index } => 8 + 17 * of + 3 * member + index,
        }
    }
}
