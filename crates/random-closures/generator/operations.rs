//! Every operator, method and conversion of `cl!`, with its signature.

use crate::types::Class::{self, *};
use crate::types::Scalar::{self, *};
use crate::types::Type;
use Slot::*;

/// The type of an operand or a result, in terms of an operation's two type parameters.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slot {
    T,
    U,
    Is(Scalar),
    Order,
    Maybe(&'static Slot),
    Both(&'static Slot, &'static Slot),
    /// The integer as wide as `T`, without a sign.
    Magnitude,
    /// The integer as wide as `T`, with the other sign.
    Counterpart,
    Bytes,
    /// A lane of the vector `T`.
    Lane,
    /// `Pair<T, T>`, which has operators.
    Twice,
    /// The enum without fields.
    Mode,
    /// `Optional<T>`.
    Stored,
    /// A `T` that is seldom zero.
    Divisor,
    /// A `T` that is seldom below one.
    Positive,
    /// A `T` that is no NaN, whose sign and payload may differ on a device.
    NotNan,
    /// A `T` with the range and the precision of `f16`, where `std`'s own formulas are accurate.
    Coarse,
    /// An `Option<T>` that is seldom `None`.
    Present,
    /// A `u32` near the width of `T`.
    Count,
    /// A closure, from an optional parameter to a result.
    Lambda(Option<&'static Slot>, &'static Slot),
}

impl Slot {
    pub(crate) fn resolve(self, t: &Type, u: &Type) -> Type {
        let bits = t.scalar().map_or(0, Scalar::bits);
        match self {
            T | Divisor | Positive | NotNan | Coarse => t.clone(),
            U => u.clone(),
            Is(scalar) => Type::Scalar(scalar),
            Order => Type::Ordering,
            Maybe(inner) => inner.resolve(t, u).option(),
            Present => t.clone().option(),
            Both(first, second) => Type::Tuple(vec![first.resolve(t, u), second.resolve(t, u)]),
            Magnitude if t.is(Unsigned) => t.clone(),
            Magnitude if t.is(Float) => Type::Scalar([U16, U32, U64][bits as usize / 32]),
            Magnitude | Counterpart => {
                Type::Scalar(t.scalar().and_then(Scalar::counterpart).expect("it is an integer"))
            }
            Bytes => Type::Array(Type::Scalar(U8).into(), bits as usize / 8),
            Lane if let Type::Vector(_, lane, _) = t => Type::Scalar(*lane),
            Lane => unreachable!("it is a vector"),
            Twice => Type::Pair([t.clone(), t.clone()].into()),
            Mode => Type::Enum("Mode", Vec::new()),
            Stored => Type::Enum("Optional", vec![t.clone()]),
            Count => Type::Scalar(U32),
            Lambda(_, result) => result.resolve(t, u),
        }
    }
}

/// How well a device has to agree with the host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Accuracy {
    Exact,
    /// In `f32`, exact only with `Feature::ExactDivision`.
    Division,
    /// Only a closure's result can be this, since an error would grow.
    Approximate,
}

#[derive(Clone, Debug)]
pub(crate) struct Operation {
    /// Has `$0`, `$1` and `$2` for the operands, and `$T` for the type.
    pub(crate) text: String,
    pub(crate) t: Class,
    pub(crate) u: Class,
    pub(crate) operands: &'static [Slot],
    pub(crate) result: Slot,
    pub(crate) accuracy: Accuracy,
}

const BOOL: Slot = Is(Bool);

/// Operations that share a signature: a text, and the words that its `#` stands for.
type Row = (Class, &'static str, &'static str, &'static [Slot], Slot);

#[rustfmt::skip]
const EXACT: &[Row] = &[
    (Number, "$0 # $1", "+ - * + - *", &[T, T], T),
    (Number, "$0.#()", "abs signum", &[T], T),
    (Number, "($0#$1).contains(&$2)", ".. ..=", &[T, T, T], BOOL),
    (Comparable, "$0 # $1", "== != < <= > >=", &[T, T], BOOL),
    (Comparable, "$0.#(&$1)", "partial_cmp", &[T, T], Maybe(&Order)),
    (Ordered, "$0.#(&$1)", "cmp", &[T, T], Order),
    (Ordered, "$0.#($1)", "min max", &[T, T], T),
    (Ordered, "cmp::#($0, $1)", "min max", &[T, T], T),
    (Ordered, "{ let low = $1; $0.#(low, low.max($2)) }", "clamp", &[T, T, T], T),

    (Integer, "$0 # $1", "& | ^", &[T, T], T),
    (Integer, "#$0", "!", &[T], T),
    (Integer, "$0 # $1", "<< >>", &[T, Count], T),
    (Integer, "$0 # $1", "/ %", &[T, Divisor], T),
    (Integer, "$0.#($1)", "div_euclid rem_euclid wrapping_div wrapping_rem", &[T, Divisor], T),
    (Integer, "$0.#($1)", "wrapping_add wrapping_sub wrapping_mul midpoint", &[T, T], T),
    (Integer, "$0.saturating_#($1)", "add sub mul", &[T, T], T),
    (Integer, "$T::#($0, $1)", "min max wrapping_sub", &[T, T], T),
    (Integer, "$0.checked_#($1)", "add sub mul div rem", &[T, T], Maybe(&T)),
    (Integer, "$0.checked_#($1)", "shl shr", &[T, Count], Maybe(&T)),
    (Integer, "$0.checked_#()", "neg", &[T], Maybe(&T)),
    (Integer, "$0.overflowing_#($1)", "add sub mul", &[T, T], Both(&T, &BOOL)),
    (Integer, "$0.#($1)", "wrapping_shl wrapping_shr rotate_left rotate_right", &[T, Count], T),
    (Integer, "$0.#($1)", "pow wrapping_pow", &[T, Count], T),
    (Integer, "$0.#()", "wrapping_neg swap_bytes reverse_bits", &[T], T),
    (Integer, "$0.#()", "isqrt", &[Positive], T),
    (Integer, "$0.#()", "ilog2 ilog10", &[Positive], Is(U32)),
    (Integer, "$0.#_zeros()", "count leading trailing", &[T], Is(U32)),
    (Integer, "$0.#_ones()", "count leading trailing", &[T], Is(U32)),
    (Integer, "$0.#($1)", "abs_diff", &[T, T], Magnitude),
    (Integer, "$0.to_#_bytes()", "le be", &[T], Bytes),
    (Integer, "$T::from_#_bytes($0)", "le be", &[Bytes], T),
    (Integer, "$0 # $T", "as", &[BOOL], T),
    (Integer, "$0 # $T", "as", &[Order], T),
    (Integer, "$T::#($0)", "from", &[BOOL], T),
    (Signed, "#$0", "-", &[T], T),
    (Signed, "$0.#()", "wrapping_abs", &[T], T),
    (Signed, "$0.#()", "unsigned_abs cast_unsigned", &[T], Counterpart),
    (Signed, "$0.#()", "is_positive is_negative", &[T], BOOL),
    (Unsigned, "$0.#($1)", "div_ceil next_multiple_of", &[T, Divisor], T),
    (Unsigned, "$0.#($1)", "is_multiple_of", &[T, T], BOOL),
    (Unsigned, "$0.#()", "is_power_of_two", &[T], BOOL),
    (Unsigned, "$0.#()", "next_power_of_two", &[T], T),
    (Unsigned, "$0.#()", "cast_signed", &[T], Counterpart),

    (Float, "#$0", "-", &[T], T),
    (Float, "$0 # $1", "%", &[T, T], T),
    (Float, "$0.#()", "floor ceil round round_ties_even trunc fract", &[T], T),
    (Float, "$0.#()", "to_degrees to_radians", &[T], T),
    (Float, "$T::#($0)", "signum", &[T], T),
    (Float, "$0.#($1)", "rem_euclid", &[T, T], T),
    (Float, "$0.#($1)", "copysign", &[T, NotNan], T),
    (Float, "$0.#($1, $2)", "mul_add", &[T, T, T], T),
    // Rust may return either of two zeros. The sum has no negative one.
    (Float, "$0.#($1) + <$T as Number>::ZERO", "min max", &[T, T], T),
    (Float, "{ let top = $1.abs(); $0.#(-top, top) }", "clamp", &[T, NotNan], T),
    (Float, "$0.is_#()", "nan infinite finite normal subnormal", &[T], BOOL),
    (Float, "$0.is_sign_#()", "positive negative", &[NotNan], BOOL),
    (Float, "$0.#(&$1)", "total_cmp", &[NotNan, NotNan], Order),
    (Float, "$0.#()", "to_bits", &[NotNan], Magnitude),
    (Float, "$T::#($0)", "from_bits", &[Magnitude], T),
    (Float, "$T::#($0)", "from", &[Is(U8)], T),
    (Narrow, "$T::#($0)", "from_f32", &[Is(F32)], T),
    (Narrow, "$0.#()", "to_f32", &[T], Is(F32)),
    (Narrow, "$0.#()", "to_f64", &[T], Is(F64)),
    (Only(I64), "{ let wide: $T = $0.#(); wide }", "into", &[Is(I16)], T),

    (Only(Bool), "$0 # $1", "&& || & | ^ && ||", &[T, T], T),
    (Only(Bool), "#$0", "!", &[T], T),
    (Only(Bool), "$0.#()", "reverse", &[Order], Order),
    (Only(Bool), "$0.#($1)", "then", &[Order, Order], Order),
    (Only(Bool), "$0.#($1)", "then_with", &[Order, Lambda(None, &Order)], Order),
    (Only(Bool), "$0.is_#()", "eq ne lt le gt ge", &[Order], BOOL),
    (Any, "$0.#($1)", "then_some", &[BOOL, T], Maybe(&T)),
    (Any, "$0.#($1)", "then", &[BOOL, Lambda(None, &T)], Maybe(&T)),
    (Any, "$0.#()", "is_some is_none", &[Maybe(&T)], BOOL),
    (Any, "$0.#", "unwrap() expect(\"None\")", &[Present], T),
    (Any, "$0.#($1)", "unwrap_or", &[Maybe(&T), T], T),
    (Any, "$0.#($1)", "unwrap_or_else", &[Maybe(&T), Lambda(None, &T)], T),
    (Any, "$0.#($1)", "or", &[Maybe(&T), Maybe(&T)], Maybe(&T)),
    (Any, "$0.#($1)", "or_else", &[Maybe(&T), Lambda(None, &Maybe(&T))], Maybe(&T)),
    (Any, "$0.#($1)", "map", &[Maybe(&U), Lambda(Some(&U), &T)], Maybe(&T)),
    (Any, "$0.#($1)", "and_then", &[Maybe(&U), Lambda(Some(&U), &Maybe(&T))], Maybe(&T)),
    (Any, "$0.#($1, $2)", "map_or", &[Maybe(&U), T, Lambda(Some(&U), &T)], T),
    (Any, "$0.#($1)", "is_some_and is_none_or", &[Maybe(&T), Lambda(Some(&T), &BOOL)], BOOL),
    (Any, "[$0; 3].#()", "len", &[T], Is(Usize)),
    (Any, "[$0].#()", "is_empty", &[T], BOOL),
    (Any, "[$0, $1].#($2 % 3).copied()", "get", &[T, T, Is(Usize)], Maybe(&T)),
    (Any, "[$0, $1].#().copied()", "first last", &[T, T], Maybe(&T)),

    (Vector, "$0 # $1", "+ - *", &[T, T], T),
    (Vector, "$0 # $1", "*", &[T, Lane], T),
    (Vector, "$0 # $1", "-", &[Lane, T], T),
    (Vector, "$0 # $1", "==", &[T, T], BOOL),
    (IntegerVector, "$0 # $1", "& ^ << >>", &[T, T], T),
    (IntegerVector, "!$0 # ($1 | 1)", "/ %", &[T, T], T),
    (Integer, "$0 # $T", "as", &[Mode], T),
    (Payload, "Option::<$T>::#($0)", "from", &[Stored], Maybe(&T)),
    (Payload, "{ let stored: Optional<$T> = $0.#(); stored }", "into", &[Maybe(&T)], Stored),

    // The `#[device]` functions of the tests.
    (Number, "$0 # $1", "+", &[Twice, Twice], Twice),
    (Number, "$0 # $1", "*", &[Twice, T], Twice),
    (Number, "{ let mut pair = $0; pair # $1; pair }", "-=", &[Twice, T], Twice),
    (Element, "$0.#()", "reverse", &[Twice], Twice),
    (Element, "Pair::#($0)", "twice", &[T], Twice),
    (Element, "$0.#(&$1)", "side", &[Twice, Mode], T),
    (Element, "$0[$1#]", "%2", &[Twice, Is(U8)], T),
];

/// Those whose `U` is of the same class as their `T`.
const CONVERSIONS: &[Row] = &[
    (Primitive, "$0 # $T", "as as as as as as", &[U], T),
    (Number, "$T::#($0)", "cast_from cast_from", &[U], T),
    (Integer, "$0 # $1", "<< >>", &[T, U], T),
];

const DIVISIONS: &[Row] = &[
    (Float, "$0 # $1", "/", &[T, T], T),
    (Float, "$0.#($1)", "div_euclid", &[T, T], T),
    (Float, "$0.#()", "recip sqrt", &[T], T),
];

const APPROXIMATE: &[Row] = &[
    (Float, "$0.#()", "exp exp2 exp_m1 ln ln_1p log2 log10 cbrt", &[T], T),
    (Float, "$0.#()", "sin cos tan asin acos atan sinh cosh tanh", &[T], T),
    (Float, "$0.sin_cos().#", "0 1", &[T], T),
    (Float, "$0.#()", "asinh acosh atanh", &[Coarse], T),
    (Float, "$0.#($1)", "powf hypot atan2 log", &[T, T], T),
    (Float, "$0.#($1 % 5)", "powi", &[Coarse, Is(I32)], T),
];

pub(crate) fn all() -> Vec<Operation> {
    let tables = [
        (EXACT, Accuracy::Exact, false),
        (CONVERSIONS, Accuracy::Exact, true),
        (DIVISIONS, Accuracy::Division, false),
        (APPROXIMATE, Accuracy::Approximate, false),
    ];
    let mut all = Vec::new();
    for (rows, accuracy, converts) in tables {
        for &(t, text, words, operands, result) in rows {
            all.extend(words.split(' ').map(|word| {
                let (text, u) = (text.replace('#', word), if converts { t } else { Any });
                Operation { text, t, u, operands, result, accuracy }
            }));
        }
    }
    all
}
