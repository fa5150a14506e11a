//! Operators.
//!
//! `slot.operands(op, x, y).alike()` first tries the built-in shape of the operator, which also fits
//! operands whose types are yet to be inferred. If that cannot hold, `Deref` leads on to [`Mixed`].

use super::call::{Call, Native};
use super::{Comparable, Equal, IntegerMethods, forward};
use crate::closure::definition::Definition;
use crate::closure::source::Slot;
use crate::closure::{Integer, Number};
use cl_core::Value;
use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitXor, Deref, Neg, Not};

/// Gives an operator a result only if its operand is a number, and so leaves it open if not.
pub trait Itself {
    type __ClItself;
}

/// What all numbers have.
pub trait NumberMethods: Sized + Itself<__ClItself = Self> {
    fn plus(x: Self, y: Self) -> Self;
    fn minus(x: Self, y: Self) -> Self;
    fn times(x: Self, y: Self) -> Self;
    fn negated(x: Self) -> Self;
    fn abs(x: Self) -> Self;
    fn signum(x: Self) -> Self;
    fn div_euclid(x: Self, y: Self) -> Self;
    fn rem_euclid(x: Self, y: Self) -> Self;
}

pub trait NumberCalls: Number {
    forward!(NumberMethods {
        abs signum: (x: Self) -> Self;
        div_euclid rem_euclid: (x: Self, y: Self) -> Self;
    });
}

impl<T: Number> NumberCalls for T {}

pub trait Bits:
    Value + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

/// The operator `Op`. One without a second operand takes `()`, and one that assigns gives the new
/// value.
pub trait Operator<Op, Rhs> {
    type Output;
    const DEFINITION: Option<Definition> = None;

    fn apply(x: Self, y: Rhs) -> Self::Output;
}

/// An [`Operator`], with the message for one that is missing.
#[diagnostic::on_unimplemented(
    message = "a device does not have this operator for `{Self}` and `{Rhs}`",
    label = "neither built in nor `#[device]`",
    note = "numbers need one type on both sides: cast with `as`",
    note = "for a type of yours, put `#[device]` on the operator's `impl`",
    note = "a generic type needs the bound `Number`, or for bits `Integer`"
)]
pub trait Computed<Op, Rhs, Output>: Operator<Op, Rhs, Output = Output> {}

#[diagnostic::do_not_recommend]
impl<T: Operator<Op, Rhs, Output = Output>, Op, Rhs, Output> Computed<Op, Rhs, Output> for T {}

/// A comparison from a `#[device] impl`.
#[diagnostic::on_unimplemented(
    message = "a device cannot compare `{Self}` with `{Rhs}` in this way",
    label = "neither built in nor `#[device]`",
    note = "numbers need one type on both sides: cast with `as`",
    note = "for a type of yours, put `#[device]` above its `#[derive(PartialEq, PartialOrd)]`, \
            or on the `impl`",
    note = "a generic type needs the bound `Equatable`"
)]
pub trait Compared<Op, Rhs, Output>: Operator<Op, Rhs, Output = Output> {}

#[diagnostic::do_not_recommend]
impl<T: Operator<Op, Rhs, Output = Output>, Op, Rhs, Output> Compared<Op, Rhs, Output> for T {}

/// A built-in comparison.
pub trait Relation<T> {
    fn holds(x: T, y: T) -> bool;
}

macro_rules! operators {
    (
        binary { $($op:ident $assign:ident<$bound:ident $(, $rhs:ident)?> = $body:expr;)* }
        unary { $($unary:ident<$($unary_bound:ident),*> = $unary_body:expr;)* }
        relations { $($relation:ident<$compared:ident> = $symbol:tt;)* }
    ) => {
        /// The operators, by the names of their traits.
        pub mod op {
            $(pub struct $op; pub struct $assign;)*
            $(pub struct $unary;)*
            $(pub struct $relation;)*
            pub struct Index;
        }
        $(
            operators!($op, $bound $($rhs)?, $body);
            operators!($assign, $bound $($rhs)?, $body);
        )*
        $(impl<T: $($unary_bound +)*> Operator<op::$unary, ()> for T {
            type Output = T::__ClItself;

            #[inline(always)]
            fn apply(x: T, (): ()) -> T {
                $unary_body(x)
            }
        })*
        $(impl<T: $compared> Relation<T> for op::$relation {
            #[inline(always)]
            fn holds(x: T, y: T) -> bool {
                x $symbol y
            }
        })*
    };
    ($op:ident, $bound:ident, $body:expr) => {
        operators!($op for [T: $bound] T T, $body);
    };
    ($op:ident, $bound:ident $rhs:ident, $body:expr) => {
        operators!($op for [T: $bound, S: $rhs] T S, $body);
    };
    ($op:ident for [$($generics:tt)*] $left:ident $right:ident, $body:expr) => {
        impl<$($generics)*> Operator<op::$op, $right> for $left {
            type Output = $left::__ClItself;

            #[inline(always)]
            fn apply(x: $left, y: $right) -> $left {
                $body(x, y)
            }
        }
    };
}

operators! {
    binary {
        Add AddAssign<Number> = NumberMethods::plus;
        Sub SubAssign<Number> = NumberMethods::minus;
        Mul MulAssign<Number> = NumberMethods::times;
        Div DivAssign<Number> = std::ops::Div::div;
        Rem RemAssign<Number> = std::ops::Rem::rem;
        BitAnd BitAndAssign<Integer> = BitAnd::bitand;
        BitOr BitOrAssign<Integer> = BitOr::bitor;
        BitXor BitXorAssign<Integer> = BitXor::bitxor;
        Shl ShlAssign<Integer, Integer> = |x, y| IntegerMethods::wrapping_shl(x, u32::cast_from(y));
        Shr ShrAssign<Integer, Integer> = |x, y| IntegerMethods::wrapping_shr(x, u32::cast_from(y));
    }
    unary {
        Neg<Number, Neg> = NumberMethods::negated;
        Not<Integer> = Not::not;
    }
    relations {
        Eq<Equal> = ==;
        Ne<Equal> = !=;
        Lt<Comparable> = <;
        Le<Comparable> = <=;
        Gt<Comparable> = >;
        Ge<Comparable> = >=;
    }
}

macro_rules! logical {
    ($($($op:ident)*: $rhs:ty = $body:expr;)*) => {$($(
        #[diagnostic::do_not_recommend]
        impl Operator<op::$op, $rhs> for bool {
            type Output = bool;

            #[inline(always)]
            fn apply(x: bool, y: $rhs) -> bool {
                $body(x, y)
            }
        }
    )*)*};
}

logical! {
    BitAnd BitAndAssign: bool = BitAnd::bitand;
    BitOr BitOrAssign: bool = BitOr::bitor;
    BitXor BitXorAssign: bool = BitXor::bitxor;
    Not: () = |x: bool, ()| !x;
}

/// The type of an operator's slot.
pub struct Applied<Op, A, B>(PhantomData<(Op, A, B)>);

#[diagnostic::do_not_recommend]
impl<Op, A: Operator<Op, B>, B> Call for Applied<Op, A, B> {
    const DEFINITION: Option<Definition> = A::DEFINITION;
}

pub struct Operands<C, Op, A, B>(pub(super) Mixed<C, Op, A, B>);

pub struct Mixed<C, Op, A, B>(pub(super) A, pub(super) B, PhantomData<(C, Op)>);

impl<C> Slot<C> {
    #[inline(always)]
    pub fn operands<Op, A, B>(self, _: Op, x: A, y: B) -> Operands<C, Op, A, B> {
        Operands(Mixed(x, y, PhantomData))
    }
}

impl<C, Op, A, B> Deref for Operands<C, Op, A, B> {
    type Target = Mixed<C, Op, A, B>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<Op, T: Operator<Op, T, Output = T>> Operands<Applied<Op, T, T>, Op, T, T> {
    #[inline(always)]
    pub fn alike(self) -> T {
        T::apply(self.0.0, self.0.1)
    }
}

impl<Op, A: Operator<Op, B, Output = A>, B> Operands<Applied<Op, A, B>, Op, A, B> {
    #[inline(always)]
    pub fn keeping(self) -> A {
        A::apply(self.0.0, self.0.1)
    }
}

/// A shift by a literal, which would otherwise stay open until its default applies, and slow rustc.
impl<Op, A: Operator<Op, i32, Output = A>> Operands<Applied<Op, A, i32>, Op, A, i32> {
    #[inline(always)]
    pub fn counted(self) -> A {
        self.keeping()
    }
}

impl<Op: Relation<T>, T> Operands<Native, Op, T, T> {
    #[inline(always)]
    pub fn related(self) -> bool {
        Op::holds(self.0.0, self.0.1)
    }
}

/// `Deref` leads only to a method of the same name, so each of [`Operands`] has one here.
impl<Op, A: Copy, B: Copy> Mixed<Applied<Op, A, B>, Op, A, B> {
    #[inline(always)]
    pub fn alike<R>(&self) -> R
    where
        A: Computed<Op, B, R>,
    {
        A::apply(self.0, self.1)
    }

    #[inline(always)]
    pub fn keeping<R>(&self) -> R
    where
        A: Computed<Op, B, R>,
    {
        self.alike()
    }

    #[inline(always)]
    pub fn counted<R>(&self) -> R
    where
        A: Computed<Op, B, R>,
    {
        self.alike()
    }

    #[inline(always)]
    pub fn related<R>(&self) -> R
    where
        A: Compared<Op, B, R>,
    {
        A::apply(self.0, self.1)
    }
}
