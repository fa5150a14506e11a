//! Comparisons, of numbers and of what is made of them.

use super::Translator;
use super::items::Row;
use super::operand::{BOOL, Operand};
use super::place::option_parts;
use crate::closure::tree::Relation;
use cl_core::internal::{Scalar, Type};
use std::cmp::Ordering;

/// What [`Translator::order`] gives for a NaN.
pub(super) const UNORDERED: i8 = 2;

/// Whether it is a tuple or array whose parts are few enough to compare them all.
fn is_short(ty: &Type) -> bool {
    match ty {
        Type::Option(_) | Type::Enum(_) | Type::List(_) => false,
        Type::Array(_, 9..) => false,
        _ => ty.c_size() <= 32,
    }
}

impl Relation {
    /// How an item relates to the end of its range.
    pub(super) fn up_to(inclusive: bool) -> Self {
        if inclusive { Self::Le } else { Self::Lt }
    }

    /// The same with its sides swapped.
    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            Self::Eq | Self::Ne => self,
        }
    }

    fn symbol(self) -> &'static str {
        match self {
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }

    fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }

    /// The outcome, if it is the same for all values that the two can have.
    fn foregone(self, x: &Operand, y: &Operand) -> Option<bool> {
        if x.is_float() {
            return x.float?.partial_cmp(&y.float?).map(|order| self.holds(order));
        }
        let (x, y) = matches!(x.ty, Type::Scalar(_)).then(|| (x.bounds(), y.bounds()))?;
        let possible = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .into_iter()
            .filter(|order| (x.0.cmp(&y.1)..=x.1.cmp(&y.0)).contains(order));
        let mut outcomes = possible.map(|order| self.holds(order));
        outcomes.next().filter(|&first| outcomes.all(|other| other == first))
    }
}

impl Translator<'_> {
    pub(super) fn compare(&mut self, relation: Relation, x: &Operand, y: &Operand) -> Operand {
        assert_eq!(x.ty, y.ty, "`cl!` mistook a type");
        if let Some(outcome) = relation.foregone(x, y) {
            return Operand::bool(outcome);
        }
        let symbol = relation.symbol();
        if let Type::Scalar(_) | Type::Ordering = x.ty {
            // Compilers warn of `x == x`.
            let y = if x.code == y.code { self.copy(y) } else { y.clone() };
            let (x, y) = (self.widen(x), self.widen(&y));
            return self.temporary(BOOL, format_args!("{x} {symbol} {y}"));
        }
        let only_equality = matches!(relation, Relation::Eq | Relation::Ne);
        if only_equality && is_short(&x.ty) {
            return self.compare_all_parts(relation, x, y);
        }
        let order = self.order_for([x, y], only_equality);
        let ordered = match relation {
            Relation::Gt | Relation::Ge => format!(" && {order} != {UNORDERED}"),
            _ => String::new(),
        };
        self.temporary(BOOL, format_args!("{order} {symbol} 0{ordered}"))
    }

    /// `==` or `!=` with no branch, which keys that are equal now and then would mispredict.
    fn compare_all_parts(&mut self, relation: Relation, x: &Operand, y: &Operand) -> Operand {
        let (mut code, join) = match relation {
            Relation::Eq => (String::from("1"), '&'),
            _ => (String::from("0"), '|'),
        };
        for (x, y) in self.parts(x).iter().zip(self.parts(y)) {
            code += &format!(" {join} {}", self.compare(relation, x, &y));
        }
        self.temporary(BOOL, code)
    }

    /// Compares an integer with a constant of its type.
    pub(super) fn equals(&mut self, x: &Operand, constant: i128) -> Operand {
        self.compare(Relation::Eq, x, &Operand::integer(constant, x.scalar()))
    }

    /// The lexicographic `Ordering`, or [`UNORDERED`].
    pub(super) fn order(&mut self, x: &Operand, y: &Operand) -> Operand {
        self.order_for([x, y], false)
    }

    /// The same. With `only_equality`, all that counts is whether it is 0.
    fn order_for(&mut self, [x, y]: [&Operand; 2], only_equality: bool) -> Operand {
        if let Type::Enum(choice) = &x.ty {
            return self.order_variants(choice, [x, y], only_equality);
        }
        if let Type::Scalar(_) | Type::Ordering = x.ty {
            let (less, greater) =
                (self.compare(Relation::Lt, x, y), self.compare(Relation::Gt, x, y));
            // From this form, but not from a difference, compilers reduce `is_lt` to one comparison.
            let mut code = format!("{less} ? -1 : {greater}");
            if x.is_float() {
                let equal = self.compare(Relation::Eq, x, y);
                code = format!("({less} | {equal} | {greater}) ? ({code}) : {UNORDERED}");
            }
            return self.temporary(Type::Ordering, code);
        }
        let order = self.temporary(Type::Ordering, 0);
        match &x.ty {
            Type::Option(_) => {
                let ((x_is_some, x), (y_is_some, y)) = (option_parts(x), option_parts(y));
                self.break_tie(&order, [&x_is_some, &y_is_some], only_equality);
                let header = format!("if ({order} == 0 && {x_is_some})");
                self.order_under(&header, &order, [&x, &y], only_equality);
            }
            Type::Array(..) | Type::List(_) => {
                let ([x, y], i) = ([x, y].map(Row::of), self.fresh("i"));
                let (lens, is_list) = ([&x.len, &y.len], x.len.constant().is_none());
                if is_list && only_equality {
                    self.break_tie(&order, lens, only_equality);
                }
                let len = match x.len.constant() {
                    Some(len) => len.to_string(),
                    None => self.extreme(Relation::Lt, &x.len, &y.len).code,
                };
                let first = self.skip_common(&x, &y, &len, &order);
                let header =
                    format!("for (size_t {i} = {first}; {i} < {len} && {order} == 0; {i}++)");
                self.order_under(&header, &order, [&x.item(&i), &y.item(&i)], only_equality);
                if is_list && !only_equality {
                    self.break_tie(&order, lens, only_equality);
                }
            }
            ty => {
                let is_reversed = matches!(ty, Type::Struct(shape) if shape.is_reversed);
                let (x, y) = if is_reversed { (y, x) } else { (x, y) };
                for (x, y) in self.parts(x).iter().zip(self.parts(y)) {
                    self.break_tie(&order, [x, &y], only_equality);
                }
            }
        }
        order
    }

    /// Makes `order` that of the pair, if it is 0 so far.
    pub(super) fn break_tie(&mut self, order: &Operand, pair: [&Operand; 2], only_equality: bool) {
        self.order_under(&format!("if ({order} == 0)"), order, pair, only_equality);
    }

    fn order_under(&mut self, header: &str, order: &Operand, pair: [&Operand; 2], equality: bool) {
        self.nested(header, |this| {
            let next = this.order_for(pair, equality);
            this.store(order, &next);
        });
    }

    /// `y` if it has the relation `wins` to `x`, or if `x` is NaN; and else `x`.
    pub(super) fn extreme(&mut self, wins: Relation, x: &Operand, y: &Operand) -> Operand {
        let mut second = self.compare(wins, y, x);
        if x.is_float() {
            let is_nan = self.compare(Relation::Ne, x, x);
            second = self.temporary(BOOL, format_args!("{second} | {is_nan}"));
        }
        let result = self.select(&second, y, x);
        if x.is_float() || !matches!(x.ty, Type::Scalar(_)) {
            return result;
        }
        let pick = if wins == Relation::Lt { i128::min } else { i128::max };
        let (x, y) = (x.bounds(), y.bounds());
        result.within(Some((pick(x.0, y.0), pick(x.1, y.1))))
    }

    pub(super) fn select(&mut self, condition: &Operand, then: &Operand, or: &Operand) -> Operand {
        assert_eq!(then.ty, or.ty, "`cl!` mistook a type");
        if let Type::Scalar(Scalar::I8) | Type::Ordering = then.ty {
            // See `widened.cl`.
            let result = self.temporary(or.ty.clone(), or);
            self.line(format_args!("if ({condition}) {result} = {then};"));
            return result;
        }
        self.temporary(then.ty.clone(), format_args!("{condition} ? {then} : {or}"))
    }

    /// As integers whose order is that of `total_cmp`: negative floats count downwards.
    pub(super) fn total_order(&mut self, x: &Operand, y: &Operand) -> Operand {
        let [x, y] = [x, y].map(|float| {
            let signed = match float.scalar().bits() {
                16 => Scalar::I16,
                32 => Scalar::I32,
                _ => Scalar::I64,
            };
            let bits = self.reinterpret(float, signed);
            let magnitude = Operand::integer(bits.bounds().1, signed);
            self.temporary(
                bits.ty.clone(),
                format_args!("{bits} < 0 ? {bits} ^ {magnitude} : {bits}"),
            )
        });
        self.order(&x, &y)
    }
}
