//! Method calls, and the list of the methods that closures have.

use super::path_call::CONSTRUCTORS;
use super::proof::{self, Home};
use super::scope::{Lowering, Use};
use super::{Tree, located, support_call, unsupported, unwrap};
use crate::generated;
use proc_macro2::Span;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, ExprMethodCall, Ident, Result};

/// Methods that become calls of a support function, under the trait or module that has it.
const NUMERIC: &[(&str, &str)] = &[
    ("order", "min max clamp cmp partial_cmp"),
    ("NumberMethods", "abs signum div_euclid rem_euclid"),
    (
        "IntegerMethods",
        "wrapping_add wrapping_sub wrapping_mul wrapping_div wrapping_rem wrapping_neg \
         wrapping_shl wrapping_shr wrapping_pow saturating_add saturating_sub saturating_mul \
         checked_add checked_sub checked_mul checked_div checked_rem checked_neg checked_shl \
         checked_shr overflowing_add overflowing_sub overflowing_mul pow abs_diff midpoint isqrt \
         ilog2 ilog10 count_ones count_zeros leading_zeros trailing_zeros leading_ones \
         trailing_ones rotate_left rotate_right swap_bytes reverse_bits to_le_bytes to_be_bytes",
    ),
    ("SignedMethods", "wrapping_abs unsigned_abs is_positive is_negative cast_unsigned"),
    (
        "UnsignedMethods",
        "div_ceil next_multiple_of is_multiple_of is_power_of_two next_power_of_two cast_signed",
    ),
    (
        "FloatMethods",
        "floor ceil round round_ties_even trunc fract copysign recip sqrt cbrt hypot mul_add powi \
         powf exp exp2 exp_m1 ln ln_1p log log2 log10 sin cos tan sin_cos asin acos atan atan2 \
         sinh cosh tanh asinh acosh atanh to_degrees to_radians is_nan is_infinite is_finite \
         is_normal is_subnormal is_sign_positive is_sign_negative total_cmp to_bits",
    ),
    ("NarrowFloat", "to_f32 to_f64"),
    ("convert", "into"),
];

/// Methods that stay method calls, under the support function that checks their receiver.
const KEPT: &[(&str, &str)] = &[
    ("option", "is_some is_none unwrap expect unwrap_or or"),
    ("ordering", "then reverse is_eq is_ne is_lt is_le is_gt is_ge"),
    ("boolean", "then_some"),
];

/// The same for methods whose last argument is a closure.
const LAZY: &[(&str, &str)] = &[
    ("option", "map map_or and_then or_else unwrap_or_else is_some_and is_none_or"),
    ("ordering", "then_with"),
    ("boolean", "then"),
];

const ATOMIC: &str = "load store swap compare_and_swap fetch_add fetch_sub fetch_min fetch_max \
                      fetch_and fetch_or fetch_xor";

/// The methods whose argument is a reference.
const BY_REFERENCE: &str = "cmp partial_cmp total_cmp contains";

/// The methods that `std` has for every receiver that `cl!` accepts, and that take `&self`.
const EVERYWHERE: &str = "cmp partial_cmp is_some is_none contains";

/// The other methods that take `&self`.
const BORROWING: &str = "total_cmp len is_empty";

/// The methods and functions for which a trait of the user's could stand in.
pub(crate) fn method_names() -> Vec<Ident> {
    let lists = NUMERIC.iter().map(|row| row.1).chain([ATOMIC, EVERYWHERE, BORROWING]);
    let names = lists.flat_map(str::split_whitespace).chain(CONSTRUCTORS.iter().map(|row| row.0));
    let names = std::collections::BTreeSet::from_iter(names);
    names.into_iter().map(|name| Ident::new(name, Span::call_site())).collect()
}

/// `receiver`, with a proof that its numeric method `name` is the built-in one.
pub(super) fn unshadowed(receiver: &Expr, name: &Ident, arguments: usize) -> Expr {
    let home = match name.unraw().to_string().as_str() {
        // Every type has `Into`, so another `into` is ambiguous to Rust.
        "into" => return receiver.clone(),
        "min" | "max" | "clamp" => Home::Extreme,
        name if lists(EVERYWHERE, name) => Home::Everywhere,
        name if lists(BORROWING, name) => Home::Borrowing,
        _ => Home::Inherent,
    };
    proof::receiver(receiver, name, arguments, home)
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn find(table: &[(&'static str, &str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(_, names)| lists(names, name)).map(|row| row.0)
}

/// The path of the support function for a numeric method.
pub(super) fn numeric(name: &str) -> Option<String> {
    find(NUMERIC, name).map(|owner| format!("{owner}::{name}"))
}

impl Lowering {
    pub(super) fn method_call(&mut self, expr: &mut Expr) -> Result<Tree> {
        let Expr::MethodCall(call) = expr else { unreachable!("this is a method call") };
        let (name, span, method) = (call.method.to_string(), call.span(), call.method.span());
        let mut message = None;
        unwrap(&mut call.receiver);
        call.args.iter_mut().for_each(unwrap);
        if let Some(turbofish) = &call.turbofish {
            return Err(unsupported(turbofish, "type arguments on a method"));
        }
        if let Some(check) = find(LAZY, &name)
            && (name != "then" || matches!(call.args.last(), Some(Expr::Closure(_))))
        {
            let parts = self.lazy_parts(call, check)?;
            let slot = self.slot(expr);
            return Ok(quote!(t::Expr::LazyMethod(#name, #parts, #slot)));
        }
        let trees = if let Some(function) = numeric(&name) {
            let mut args: Vec<_> =
                [&*call.receiver].into_iter().chain(&call.args).cloned().collect();
            let trees = self.arguments(&name, &mut args)?;
            args[0] = unshadowed(&args[0], &call.method, call.args.len());
            *expr = support_call(span, &function, quote!(#(#args),*));
            trees
        } else if let Some(check) = find(KEPT, &name) {
            let mut trees = vec![self.receiver(call, check)?];
            // The others are inherent and take `self`, so that no trait comes before them.
            if lists(EVERYWHERE, &name) {
                *call.receiver = unshadowed(&call.receiver, &call.method, 0);
            }
            let is_message = |arg: &Expr| name == "expect" && matches!(arg, Expr::Lit(_));
            message = call.args.iter().find(|arg| is_message(arg)).map(|text| quote!(#text));
            trees.extend(self.exprs(call.args.iter_mut().filter(|arg| !is_message(arg)))?);
            trees
        } else if (name == "len" || name == "is_empty") && call.args.is_empty() {
            let (tree, receiver) = (self.indexed(&mut call.receiver)?, &call.receiver);
            let site = quote_spanned!(generated(span)=> site.as_written());
            let proof = proof::method(site, &call.method, 0, Home::Borrowing);
            let items = proof::about(quote_spanned!(generated(span)=> &(#receiver)), span, proof);
            *expr = support_call(span, &name, items);
            let node = if name == "len" { quote!(Len) } else { quote!(IsEmpty) };
            return Ok(quote!(t::Expr::#node(&#tree)));
        } else if let ("contains", Expr::Range(range)) = (name.as_str(), &mut *call.receiver) {
            let range = self.range(range)?;
            let value = call.args.iter_mut().map(|arg| self.referenced(arg));
            let value = value.collect::<Result<Vec<_>>>()?;
            *call.receiver = unshadowed(&call.receiver, &call.method, 1);
            return Ok(quote!(t::Expr::Contains(&#range, #(&#value),*)));
        } else if lists(ATOMIC, &name) && self.is_free(&call.receiver) {
            let trees = self.exprs(call.args.iter_mut())?;
            let (capture, args) = (self.capture(&mut call.receiver, Use::Atomic), &call.args);
            let receiver = unshadowed(&call.receiver, &call.method, args.len());
            *expr = support_call(span, &format!("atomic::{name}"), quote!(#receiver, #args));
            let tree = quote!(t::Expr::Atomic(#name, #capture, &[#(#trees),*]));
            return Ok(located(tree, method, None));
        } else {
            return Err(unsupported(&call.method, &format!("the method `{name}`")));
        };
        let slot = self.slot(expr);
        Ok(located(quote!(t::Expr::Method(#name, &[#(#trees),*], #slot)), method, message))
    }

    /// The receiver and the arguments of a numeric method.
    pub(super) fn arguments(&mut self, name: &str, args: &mut [Expr]) -> Result<Vec<Tree>> {
        let lower = |(position, arg)| match position {
            1 if lists(BY_REFERENCE, name) => self.referenced(arg),
            _ => self.expr(arg),
        };
        args.iter_mut().enumerate().map(lower).collect()
    }

    /// `&value`. Without the `&`, rustc asks for it.
    fn referenced(&mut self, arg: &mut Expr) -> Result<Tree> {
        unwrap(arg);
        match arg {
            Expr::Reference(reference) => self.expr(&mut reference.expr),
            _ => self.expr(arg),
        }
    }

    fn receiver(&mut self, call: &mut ExprMethodCall, check: &str) -> Result<Tree> {
        let tree = self.expr(&mut call.receiver)?;
        *call.receiver = support_call(call.receiver.span(), check, &call.receiver);
        Ok(tree)
    }

    /// The receiver with the plain arguments, then the closure's parameters, then its body.
    fn lazy_parts(&mut self, call: &mut ExprMethodCall, check: &str) -> Result<Tree> {
        let mut values = vec![self.receiver(call, check)?];
        let mut args = call.args.iter_mut();
        let Some(Expr::Closure(closure)) = args.next_back() else {
            return Err(unsupported(
                &call.method,
                "this method without a closure written in place",
            ));
        };
        values.extend(self.exprs(args)?);
        let was_nested = std::mem::replace(&mut self.in_nested_closure, true);
        let (parameters, body) = self.scoped(|this| -> Result<_> {
            Ok((this.patterns(closure.inputs.iter())?, this.expr(&mut closure.body)?))
        })?;
        self.in_nested_closure = was_nested;
        Ok(quote!(&[#(#values),*], &[#(#parameters),*], &#body))
    }
}
