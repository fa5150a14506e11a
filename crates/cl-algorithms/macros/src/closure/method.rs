//! Method calls, and the list of the methods that closures have.

use super::call::name_value;
use super::capture::Use;
use super::items::{self, is_range};
use super::path_call::CONSTRUCTORS;
use super::proof::{self, Home};
use super::scope::{Lowering, start};
use super::slot::Slot;
use super::{Tree, located, support_call, unsupported, unwrap};
use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::{Expr, ExprMethodCall, Ident, Result};

/// Methods that become calls of a support function, under the trait or module that has it.
const NUMERIC: &[(&str, &str)] = &[
    ("order", "min max clamp cmp partial_cmp"),
    ("NumberCalls", "abs signum div_euclid rem_euclid"),
    (
        "IntegerCalls",
        "wrapping_add wrapping_sub wrapping_mul wrapping_div wrapping_rem wrapping_neg \
         wrapping_shl wrapping_shr wrapping_pow saturating_add saturating_sub saturating_mul \
         checked_add checked_sub checked_mul checked_div checked_rem checked_neg checked_shl \
         checked_shr overflowing_add overflowing_sub overflowing_mul pow abs_diff midpoint isqrt \
         ilog2 ilog10 count_ones count_zeros leading_zeros trailing_zeros leading_ones \
         trailing_ones rotate_left rotate_right swap_bytes reverse_bits to_le_bytes to_be_bytes",
    ),
    ("SignedCalls", "wrapping_abs unsigned_abs is_positive is_negative cast_unsigned"),
    (
        "UnsignedCalls",
        "div_ceil next_multiple_of is_multiple_of is_power_of_two next_power_of_two cast_signed",
    ),
    (
        "FloatCalls",
        "floor ceil round round_ties_even trunc fract copysign recip sqrt cbrt hypot mul_add powi \
         powf exp exp2 exp_m1 ln ln_1p log log2 log10 sin cos tan sin_cos asin acos atan atan2 \
         sinh cosh tanh asinh acosh atanh to_degrees to_radians is_nan is_infinite is_finite \
         is_normal is_subnormal is_sign_positive is_sign_negative total_cmp to_bits",
    ),
    ("NarrowCalls", "to_f32 to_f64"),
];

/// The same for those of other types, which have no path.
const OTHERS: &[(&str, &str)] = &[
    ("kept", "is_some is_none unwrap expect unwrap_or or then_some"),
    ("kept", OF_ORDERING),
    ("items", OF_ITEMS),
    ("keyed", OF_KEYED),
    ("text", WITH_PATTERNS),
    ("text", OF_TEXT),
    ("text", OF_BYTES),
];

const OF_ORDERING: &str = "then reverse is_eq is_ne is_lt is_le is_gt is_ge";
const OF_ITEMS: &str = "len is_empty get first last";
const OF_KEYED: &str = "contains contains_key";
const WITH_PATTERNS: &str = "starts_with ends_with strip_prefix strip_suffix find rfind";
const OF_TEXT: &str = "trim_ascii trim_ascii_start trim_ascii_end parse";
const OF_BYTES: &str = "is_ascii is_ascii_alphabetic is_ascii_alphanumeric is_ascii_control \
                        is_ascii_digit is_ascii_graphic is_ascii_hexdigit is_ascii_lowercase \
                        is_ascii_punctuation is_ascii_uppercase is_ascii_whitespace \
                        to_ascii_lowercase to_ascii_uppercase";

/// Methods whose last argument is a closure, under the support function that checks their receiver.
const LAZY: &[(&str, &str)] = &[
    ("option", "map map_or and_then or_else unwrap_or_else is_some_and is_none_or"),
    ("ordering", "then_with"),
    ("boolean", "then"),
];

const ATOMIC: &str = "load store swap compare_and_swap fetch_add fetch_sub fetch_min fetch_max \
                      fetch_and fetch_or fetch_xor";

/// The methods whose argument is a reference.
const BY_REFERENCE: &str = "cmp partial_cmp total_cmp";

/// The methods that `std` has for every receiver that `cl!` accepts, and that take `&self`.
const EVERYWHERE: &str = "cmp partial_cmp is_some is_none contains";

/// The other methods that take `&self`.
const BORROWING: [&str; 5] = ["total_cmp contains_key", OF_ITEMS, WITH_PATTERNS, OF_TEXT, OF_BYTES];

/// The methods and functions for which a trait of the user's could stand in.
pub(crate) fn method_names() -> Vec<Ident> {
    let lists = NUMERIC.iter().map(|row| row.1).chain([ATOMIC, EVERYWHERE]).chain(BORROWING);
    let names = lists.flat_map(str::split_whitespace).chain(CONSTRUCTORS.iter().map(|row| row.0));
    let names = std::collections::BTreeSet::from_iter(names);
    names.into_iter().map(|name| Ident::new(name, Span::call_site())).collect()
}

/// Whether a function of this name is called by the way of the built-in ones.
pub(crate) fn is_built_in(name: &str) -> bool {
    find(NUMERIC, name).or(find(OTHERS, name)).is_some()
        || CONSTRUCTORS.iter().any(|row| row.0 == name)
}

/// Where `std` has the method `name`, unless no trait can come before it.
pub(super) fn home(name: &str) -> Option<Home> {
    Some(match name {
        "min" | "max" | "clamp" => Home::Extreme,
        name if lists(EVERYWHERE, name) => Home::Everywhere,
        name if BORROWING.iter().any(|names| lists(names, name)) => Home::Borrowing,
        name if find(OTHERS, name).is_some() => return None,
        _ => Home::Inherent,
    })
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

fn find(table: &[(&'static str, &str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(_, names)| lists(names, name)).map(|row| row.0)
}

/// The trait or module that has the support function for a numeric method.
pub(super) fn numeric(name: &str) -> Option<&'static str> {
    find(NUMERIC, name)
}

/// The support function `name` of `owner`, or what `slot` holds in its place.
pub(super) fn picked(slot: Slot, owner: &str, name: &str) -> TokenStream {
    let (span, private) = (slot.span(), support(slot.span()));
    let (path, function) = (Ident::new(owner, span), Ident::new(name, span));
    let of = |ty, open| quote_spanned!(span=> <#ty as #private::#path #open>::#function);
    let example = match owner {
        "kept" if lists(OF_ORDERING, name) => quote_spanned!(span=> #private::kept::#function),
        "kept" | "order" => quote_spanned!(span=> #private::#path::#function::<()>),
        "items" => {
            let rest = match name {
                "get" => quote!(_, _, ::core::primitive::usize),
                "first" | "last" => quote!(_, _),
                _ => quote!(_),
            };
            quote_spanned!(span=> #private::items::#function::<[(); 1], #rest>)
        }
        "keyed" => {
            let view =
                if name == "contains" { quote!(SetView<()>) } else { quote!(MapView<(), ()>) };
            quote_spanned!(span=> #private::keyed::#function::<#private::keyed::#view, _>)
        }
        "text" => {
            let generics = match name {
                "parse" => quote!(::<::core::primitive::u8>),
                _ if lists(WITH_PATTERNS, name) => {
                    quote!(::<#private::text::Bytes, _, #private::text::Literal>)
                }
                _ => quote!(),
            };
            quote_spanned!(span=> #private::text::#function #generics)
        }
        "SignedCalls" => of(quote!(::core::primitive::i8), quote!(<_>)),
        "UnsignedCalls" => of(quote!(::core::primitive::u8), quote!(<_>)),
        "NarrowCalls" => of(quote!(#private::f16), quote!(<_>)),
        "FloatCalls" => of(quote!(#private::f16), quote!()),
        _ => of(quote!(::core::primitive::u8), quote!()),
    };
    quote_spanned!(span=> #slot.pick(#private::#path::#function, #example))
}

impl Lowering {
    pub(super) fn method_call(&mut self, expr: &mut Expr) -> Result<Tree> {
        let Expr::MethodCall(call) = expr else { unreachable!("this is a method call") };
        let (name, method) = (call.method.to_string(), call.method.span());
        self.peel(&mut call.receiver);
        call.args.iter_mut().for_each(unwrap);
        let (count, is_plain) = (call.args.len(), call.turbofish.is_none());
        let in_function = self.function.is_some();
        if let (Some(check), Some(Expr::Closure(_))) = (find(LAZY, &name), call.args.last()) {
            let parts = self.lazy_parts(call, check)?;
            let slot = self.slot(expr);
            return Ok(quote!(t::Expr::LazyMethod(#name, #parts, #slot)));
        }
        match (name.as_str(), count) {
            ("iter" | "into_iter" | "iter_mut", 0) => {
                Err(unsupported(&call.method, "an iterator here: write a `for` loop over it"))
            }
            ("clone" | "copied" | "cloned", 0) if in_function => {
                let tree = self.read(&mut call.receiver)?;
                let check = if name == "clone" { "kept::value" } else { "kept::option" };
                *expr = support_call(method, check, &call.receiver);
                Ok(quote!(t::Expr::Block(&[], &#tree)))
            }
            ("into", 0) => {
                let (receiver, into) =
                    ((*call.receiver).clone(), quote!(::core::convert::Into::into));
                self.conversion(expr, "into", into, receiver, method)
            }
            ("get", 1) if is_range(&mut call.args[0]) => {
                let (receiver, range) = (&mut call.receiver, &mut call.args[0]);
                let parts = self.view(receiver, range)?;
                *expr = support_call(method, "items::get_view", quote!(#receiver, #range));
                Ok(quote!(t::Expr::GetView(#parts)))
            }
            ("contains", 1) if let Expr::Range(range) = &mut *call.receiver => {
                let (range, value) = (self.range(range)?, self.referenced(&mut call.args[0])?);
                let (receiver, item) =
                    (proof::unshadowed(&call.receiver, &call.method, 1), &call.args[0]);
                *expr =
                    Expr::Verbatim(quote_spanned!(generated(method)=> #receiver.contains(&#item)));
                Ok(quote!(t::Expr::Contains(&#range, &#value)))
            }
            _ if lists(ATOMIC, &name) && !in_function && self.is_free(&call.receiver) => {
                let trees = self.exprs(call.args.iter_mut())?;
                let (capture, args) = (self.capture(&mut call.receiver, Use::Atomic), &call.args);
                let receiver = proof::unshadowed(&call.receiver, &call.method, args.len());
                *expr = support_call(method, &format!("atomic::{name}"), quote!(#receiver, #args));
                let tree = quote!(t::Expr::Atomic(#name, #capture, &[#(#trees),*]));
                Ok(located(tree, method, None))
            }
            ("parse", 0) if call.turbofish.as_ref().is_some_and(|types| types.args.len() == 1) => {
                let (ty, private) =
                    (call.turbofish.take().map(|types| types.args), support(method));
                let tree = self.built_in_call(expr, "text")?;
                *expr = Expr::Verbatim(
                    quote_spanned!(generated(method)=> #private::kept::option::<#ty>(#expr)),
                );
                Ok(tree)
            }
            (_, 0..=2) if is_plain && let Some(owner) = numeric(&name).or(find(OTHERS, &name)) => {
                self.built_in_call(expr, owner)
            }
            _ => self.own_method_call(expr),
        }
    }

    /// A built-in method, unless the receiver has a `#[device]` one of that name.
    fn built_in_call(&mut self, expr: &mut Expr, owner: &str) -> Result<Tree> {
        let Expr::MethodCall(ExprMethodCall { receiver, method, args, .. }) = expr else {
            unreachable!("this is a method call")
        };
        let (name, (slot, callee)) = (method.to_string(), self.callee(method.span()));
        let (span, line, mut message) = (slot.span(), method.span(), None);
        let takes_pattern = lists(WITH_PATTERNS, &name) || name == "contains";
        let takes_key = name == "get" || name == "contains_key";
        let has_items =
            matches!(owner, "items" | "keyed") || takes_pattern || lists(OF_TEXT, &name);
        let mut trees = vec![match has_items {
            true => self.indexed(receiver)?,
            false => self.read(receiver)?,
        }];
        for arg in args.iter_mut() {
            match arg {
                Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) if name == "expect" => {
                    message = Some(quote!(#text))
                }
                _ if takes_pattern => trees.push(self.pattern_argument(arg)?),
                _ if takes_key => match items::text(arg) {
                    Some(key) => trees.push(key),
                    None => trees.push(self.argument(arg)?),
                },
                _ => trees.push(self.built_in_argument(&name, arg)?),
            }
        }
        let hash = name_value(method);
        let lookup =
            support_call(span, "call::look_up", quote_spanned!(span=> #slot, (#hash, receiver)));
        let unshadowed = home(&name).map(|home| proof::method(slot, method, args.len(), home));
        let proof = quote_spanned!(span=> #lookup.route(); #unshadowed);
        let (value, function) =
            (proof::about_known(receiver, span, proof), picked(slot, owner, &name));
        let first = format_ident!("receiver", span = start(receiver).resolved_at(span));
        *expr = Expr::Verbatim(
            quote_spanned!(span=> match #value { #first => #function(#first, #args) }),
        );
        let slot = self.slot(expr);
        let tree =
            quote!(t::Expr::Overloaded(#callee, &t::Expr::Method(#name, &[#(#trees),*], #slot)));
        Ok(located(tree, line, message))
    }

    /// An argument of a built-in method, but for its receiver.
    pub(super) fn built_in_argument(&mut self, name: &str, arg: &mut Expr) -> Result<Tree> {
        if lists(BY_REFERENCE, name) { self.referenced(arg) } else { self.argument(arg) }
    }

    /// Drops the `&` of `&value`.
    fn referenced(&mut self, arg: &mut Expr) -> Result<Tree> {
        unwrap(arg);
        if let Expr::Reference(reference) = arg {
            *arg = std::mem::replace(&mut reference.expr, Expr::PLACEHOLDER);
        }
        self.read(arg)
    }

    /// The receiver with the plain arguments, then the closure's parameters, then its body.
    fn lazy_parts(&mut self, call: &mut ExprMethodCall, check: &str) -> Result<Tree> {
        let mut values = vec![self.read(&mut call.receiver)?];
        let check = format!("kept::{check}");
        *call.receiver = support_call(start(&call.receiver), &check, &call.receiver);
        let mut args = call.args.iter_mut();
        let Some(Expr::Closure(closure)) = args.next_back() else { unreachable!("it was found") };
        values.extend(self.exprs(args)?);
        let was_nested = std::mem::replace(&mut self.in_nested_closure, true);
        let (parameters, body) = self.scoped(|this| this.closure(closure))?;
        self.in_nested_closure = was_nested;
        Ok(quote!(&[#(#values),*], &[#(#parameters),*], &#body))
    }
}
