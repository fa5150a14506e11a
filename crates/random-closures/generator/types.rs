//! The types of the closures.

use crate::random::Random;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Bool,
    U8,
    U16,
    U32,
    U64,
    Usize,
    I8,
    I16,
    I32,
    I64,
    Isize,
    F16,
    Bf16,
    F32,
    F64,
}

use Scalar::*;

const UNSIGNED: [Scalar; 5] = [U8, U16, U32, U64, Usize];
const SIGNED: [Scalar; 5] = [I8, I16, I32, I64, Isize];
const VECTORS: [(&str, Scalar, usize); 6] = [
    ("Uchar3", U8, 3),
    ("Short4", I16, 4),
    ("Int2", I32, 2),
    ("Ulong2", U64, 2),
    ("Float3", F32, 3),
    ("Float4", F32, 4),
];

impl Scalar {
    pub(crate) fn bits(self) -> u32 {
        match self {
            Bool => 1,
            U8 | I8 => 8,
            U16 | I16 | F16 | Bf16 => 16,
            U32 | I32 | F32 => 32,
            U64 | I64 | Usize | Isize | F64 => 64,
        }
    }

    /// The integer of the same width and the other sign.
    pub(crate) fn counterpart(self) -> Option<Self> {
        let mut pairs = UNSIGNED.into_iter().zip(SIGNED).flat_map(|(a, b)| [(a, b), (b, a)]);
        pairs.find(|pair| pair.0 == self).map(|pair| pair.1)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Type {
    Unit,
    Scalar(Scalar),
    Ordering,
    Option(Box<Type>),
    Tuple(Vec<Type>),
    Array(Box<Type>, usize),
    /// The tuple struct of the tests.
    Pair(Box<[Type; 2]>),
    /// Their struct with named fields.
    Record(Box<[Type; 2]>),
    Vector(&'static str, Scalar, usize),
    Reverse(Box<Type>),
    /// `Optional`, or an enum of the tests, with its type arguments.
    Enum(&'static str, Vec<Type>),
}

/// A set of types.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    Any,
    Element,
    /// What a variant of an enum may hold.
    Payload,
    Comparable,
    /// `Ord`.
    Ordered,
    Number,
    /// The numbers that `as` converts between.
    Primitive,
    Integer,
    Signed,
    Unsigned,
    Float,
    /// `f16` and `bf16`.
    Narrow,
    Vector,
    IntegerVector,
    Only(Scalar),
}

impl Type {
    pub(crate) const BOOL: Self = Self::Scalar(Bool);

    pub(crate) fn option(self) -> Self {
        Self::Option(self.into())
    }

    pub(crate) fn scalar(&self) -> Option<Scalar> {
        if let Self::Scalar(scalar) = self { Some(*scalar) } else { None }
    }

    /// Each field or item, with the suffix that reads it.
    pub(crate) fn parts(&self) -> Vec<(String, Type)> {
        let numbered = |all: &[Type]| (0..).map(|i| format!(".{i}")).zip(all.to_vec()).collect();
        match self {
            Self::Tuple(items) => numbered(items),
            Self::Pair(items) => numbered(&**items),
            Self::Reverse(item) => numbered(&[*item.clone()]),
            Self::Record(items) => {
                [".left", ".right"].map(String::from).into_iter().zip(items.to_vec()).collect()
            }
            Self::Array(item, len) => {
                (0..*len).map(|i| (format!("[{i}]"), *item.clone())).collect()
            }
            Self::Vector(_, lane, len) => {
                numbered(&[Self::Array(Self::Scalar(*lane).into(), *len)])
            }
            _ => Vec::new(),
        }
    }

    /// The expression or pattern that has these [`parts`](Self::parts).
    pub(crate) fn assemble(&self, parts: &[String]) -> String {
        let list = parts.join(", ");
        match self {
            Self::Tuple(_) if parts.len() == 1 && list != ".." => format!("({list},)"),
            Self::Array(..) => format!("[{list}]"),
            Self::Pair(_) => format!("Pair({list})"),
            Self::Reverse(_) => format!("Reverse({list})"),
            Self::Record(_) => format!("Record {{ right: {}, left: {} }}", parts[1], parts[0]),
            Self::Vector(name, ..) => format!("{name}({list})"),
            _ => format!("({list})"),
        }
    }

    /// Each variant of an enum, with `$0` and `$1` for its fields, and their types.
    pub(crate) fn variants(&self) -> Vec<(&'static str, &[Type])> {
        match self {
            Self::Enum("Optional", value) => vec![("None", &[]), ("Some($0)", value)],
            Self::Enum("Choice", both) => {
                vec![("Empty", &[]), ("One($0)", &both[..1]), ("Two { right: $1, left: $0 }", both)]
            }
            Self::Enum(..) => vec![("Low", &[]), ("Off", &[]), ("High", &[])],
            _ => Vec::new(),
        }
    }

    /// The expression or pattern of one of its [`variants`](Self::variants).
    pub(crate) fn variant(&self, text: &str, fields: &[String], with_types: bool) -> String {
        let Self::Enum(name, _) = self else { unreachable!("only an enum has variants") };
        let owner =
            if with_types { self.to_string().replacen('<', "::<", 1) } else { name.to_string() };
        let fill =
            |text: String, (i, field): (usize, &String)| text.replace(&format!("${i}"), field);
        format!("({owner}::{})", fields.iter().enumerate().fold(text.into(), fill))
    }

    /// Whether `test` holds for it or for anything in it.
    pub(crate) fn has(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        test(self)
            || matches!(self, Self::Option(value) if value.has(test))
            || matches!(self, Self::Enum(_, all) if all.iter().any(|ty| ty.has(test)))
            || self.parts().iter().any(|(_, part)| part.has(test))
    }

    pub(crate) fn is(&self, class: Class) -> bool {
        let among = |all: &[Scalar]| self.scalar().is_some_and(|scalar| all.contains(&scalar));
        match class {
            Class::Any => true,
            Class::Element => {
                !self.has(&|ty| matches!(ty, Self::Unit | Self::Ordering | Self::Option(_)))
            }
            Class::Payload => {
                self.is(Class::Element)
                    && !self.has(&|ty| matches!(ty, Self::Enum(..) | Self::Scalar(Bool)))
            }
            Class::Vector => matches!(self, Self::Vector(..)),
            Class::IntegerVector => self.is(Class::Vector) && !self.has(&|ty| ty.is(Class::Float)),
            Class::Comparable => {
                !self.has(&|ty| matches!(ty, Self::Pair(_) | Self::Record(_) | Self::Vector(..)))
            }
            Class::Ordered => self.is(Class::Comparable) && !self.has(&|ty| ty.is(Class::Float)),
            Class::Number => self.is(Class::Integer) || self.is(Class::Float),
            Class::Primitive => self.is(Class::Integer) || among(&[F32, F64]),
            Class::Integer => among(&SIGNED) || among(&UNSIGNED),
            Class::Signed => among(&SIGNED),
            Class::Unsigned => among(&UNSIGNED),
            Class::Float => among(&[F16, Bf16, F32, F64]),
            Class::Narrow => among(&[F16, Bf16]),
            Class::Only(scalar) => among(&[scalar]),
        }
    }

    /// A small type of the class. One that has an `f64` needs `with_f64`.
    pub(crate) fn random(random: &mut Random, class: Class, with_f64: bool) -> Self {
        loop {
            let ty = Self::draw(random, 2);
            if ty.is(class) && (with_f64 || !ty.has(&|ty| ty.is(Class::Only(F64)))) {
                return ty;
            }
        }
    }

    fn draw(random: &mut Random, depth: usize) -> Self {
        let (len, kind) = (1 + random.below(3), random.below(12 + 8 * depth));
        if depth == 0 || random.percent(35 + 25 * (2 - depth)) || kind >= 20 {
            let others = [Bool, U32, I32, F16, Bf16, F32, F32, F32, F64, F64];
            return Self::Scalar(random.pick(&[&UNSIGNED[..], &SIGNED, &others].concat()));
        }
        let mut inner = || Self::draw(random, depth - 1);
        let ty = match kind {
            0..4 => inner().option(),
            4..8 => Self::Tuple((0..len).map(|_| inner()).collect()),
            8..11 => Self::Array(inner().into(), len + 1),
            11 => Self::Pair([inner(), inner()].into()),
            12 => Self::Record([inner(), inner()].into()),
            13 => {
                let (name, lane, len) = random.pick(&VECTORS);
                Self::Vector(name, lane, len)
            }
            14 => Self::Reverse(inner().into()),
            15 => Self::Enum("Optional", vec![inner()]),
            16 => Self::Enum("Choice", vec![inner(), inner()]),
            17 => Self::Enum("Mode", Vec::new()),
            _ => random.pick(&[Self::Ordering, Self::Ordering, Self::Ordering, Self::Unit]),
        };
        let is_allowed = match &ty {
            Self::Pair(_) | Self::Record(_) => ty.is(Class::Element),
            Self::Enum(_, all) => all.iter().all(|ty| ty.is(Class::Payload)),
            _ => true,
        };
        if is_allowed { ty } else { Self::draw(random, depth) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("()"),
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Ordering => f.write_str("Ordering"),
            Self::Option(value) => write!(f, "Option<{value}>"),
            Self::Tuple(items) => {
                f.write_str(&self.assemble(&Vec::from_iter(items.iter().map(Self::to_string))))
            }
            Self::Array(item, len) => write!(f, "[{item}; {len}]"),
            Self::Pair(items) => write!(f, "Pair<{}, {}>", items[0], items[1]),
            Self::Record(items) => write!(f, "Record<{}, {}>", items[0], items[1]),
            Self::Vector(name, ..) => f.write_str(name),
            Self::Reverse(item) => write!(f, "Reverse<{item}>"),
            Self::Enum(name, all) if all.is_empty() => f.write_str(name),
            Self::Enum(name, all) => {
                write!(f, "{name}<{}>", Vec::from_iter(all.iter().map(Self::to_string)).join(", "))
            }
        }
    }
}
