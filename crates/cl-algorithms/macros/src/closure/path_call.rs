//! Calls by a path that ends in the name of a built-in function, such as `f32::from_bits(x)`,
//! `u32::max(a, b)` and `cmp::max(a, b)`.

use super::call::{is_of_type, name_value, owner_of};
use super::expr::last_name;
use super::scope::{Lowering, start};
use super::slot::Slot;
use super::{Tree, located, method, proof, support_call};
use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprPath, Ident, Result};

/// Functions that make a number from its parts, each with the trait that has it on the host.
pub(super) const CONSTRUCTORS: &[(&str, &str)] = &[
    ("from_f32", "NarrowCalls"),
    ("from_bits", "FloatCalls"),
    ("from_le_bytes", "IntegerCalls"),
    ("from_be_bytes", "IntegerCalls"),
];

/// The types whose names a module can have as well.
pub(super) const PRIMITIVES: [&str; 13] =
    ["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize", "f32", "f64", "bool"];

impl Lowering {
    pub(super) fn path_call(
        &mut self,
        expr: &mut Expr,
        path: &ExprPath,
        mut args: Vec<Expr>,
    ) -> Result<Tree> {
        let (name, span) = (last_name(&path.path), generated(path.span()));
        let (function, private) = (Ident::new(&name, span), support(span));
        let module = path.path.segments.iter().rev().nth(1).map(|module| &module.ident);
        if path.qself.is_none() && module.is_none() {
            return self.function_call(expr, path, args);
        }
        let conversion = match (name.as_str(), args.len()) {
            ("from", 1) => Some(quote_spanned!(span=> ::core::convert::From::from)),
            ("into", 1) => Some(quote_spanned!(span=> ::core::convert::Into::into)),
            ("cast_from", 1) => Some(quote_spanned!(span=> #private::Number::cast_from)),
            _ => None,
        };
        if let Some(expected) = conversion {
            return self.conversion(expr, &name, is(path, expected), args.remove(0), path.span());
        }
        let constructor = CONSTRUCTORS.iter().find(|row| row.0 == name).map(|row| row.1);
        let has_mut =
            args.iter().any(|arg| matches!(arg, Expr::Reference(r) if r.mutability.is_some()));
        let fits = (1..=3).contains(&args.len()) && !has_mut;
        let Some(owner) = constructor.or(method::numeric(&name)).filter(|_| fits) else {
            return self.function_call(expr, path, args);
        };
        let trees = args.iter_mut().map(|arg| self.built_in_argument(&name, arg));
        let trees = trees.collect::<Result<Vec<_>>>()?;
        let in_cmp = path.qself.is_none() && module.is_some_and(|module| module == "cmp");
        let mut callee = None;
        *expr = if in_cmp && (name == "min" || name == "max") {
            let function = is(path, quote_spanned!(span=> ::core::cmp::#function));
            Expr::Verbatim(
                quote_spanned!(span=> (#function)(#(#private::kept::comparable(#args)),*)),
            )
        } else {
            let (slot, index) = self.callee(span);
            callee = Some(index);
            self.built_in_path(slot, path, owner, constructor.is_some(), args)
        };
        let slot = self.slot(expr);
        let mut tree = quote!(t::Expr::Method(#name, &[#(#trees),*], #slot));
        if let Some(callee) = callee {
            tree = quote!(t::Expr::Overloaded(#callee, &#tree));
        }
        Ok(located(tree, path.span(), None))
    }

    /// `function(value)`, where that is `From` or stands in for `as`.
    pub(super) fn conversion(
        &mut self,
        expr: &mut Expr,
        name: &str,
        function: TokenStream,
        mut value: Expr,
        span: Span,
    ) -> Result<Tree> {
        let (tree, (slot, callee)) = (self.read(&mut value)?, self.callee(span));
        *expr = Expr::Verbatim(quote_spanned!(slot.span()=> #slot.convert(#function, #value)));
        let slot = self.slot(expr);
        Ok(quote!(t::Expr::Overloaded(#callee, &t::Expr::Method(#name, &[#tree], #slot))))
    }

    /// The call on the host: of the function of `support`, unless `path` names a `#[device]` one.
    fn built_in_path(
        &mut self,
        slot: Slot,
        path: &ExprPath,
        support_trait: &str,
        is_constructor: bool,
        mut args: Vec<Expr>,
    ) -> Expr {
        let (span, private, text) = (slot.span(), support(slot.span()), last_name(&path.path));
        let (name, written) = (Ident::new(&text, span), written_type(path));
        let owner = written.as_ref().map_or_else(
            || owner_of(path),
            |ty| {
                let name = name_value(&name);
                quote_spanned!(span=> (#name, #private::proof::Site::<#ty, ()>::NEW))
            },
        );
        let order = match text.as_str() {
            "min" | "max" | "clamp" | "cmp" => Some(quote_spanned!(span=> ::core::cmp::Ord)),
            "partial_cmp" => Some(quote_spanned!(span=> ::core::cmp::PartialOrd<#written>)),
            _ => None,
        };
        let names_a_trait = path.qself.as_ref().is_some_and(|qself| qself.position > 0);
        let is_primitive =
            written.as_ref().is_some_and(|ty| PRIMITIVES.contains(&&*ty.to_string()));
        let others = args.len() - 1;
        match (order, &written) {
            (Some(source), Some(ty)) if names_a_trait || is_primitive => {
                let is_extreme = name != "cmp" && name != "partial_cmp";
                let function = is(
                    path,
                    match is_extreme && !names_a_trait {
                        true => quote_spanned!(span=> <#ty>::#name),
                        false => quote_spanned!(span=> <#ty as #source>::#name),
                    },
                );
                let and = (!is_extreme).then(|| quote!(&));
                let others = vec![support_call(span, "proof::any", quote!()); others];
                let call =
                    quote_spanned!(span=> let _ = #function(#and site.value(), #(#others),*););
                args[0] = proof::about(&args[0], start(&args[0]), call);
            }
            // A generic `Number` has these by no path in Rust, so the proof is that of the method.
            (Some(_), _) => {
                let home = method::home(&text).expect("a trait may have these");
                let proof = proof::method(slot, &name, others, home);
                let proof =
                    quote_spanned!(span=> let receiver = #slot.unless_own(receiver); #proof);
                args[0] = proof::about_known(&args[0], span, proof);
                if !is_of_type(path) && name != "partial_cmp" {
                    self.checks.push(quote_spanned!(span=> #slot.by_path(#path);));
                }
            }
            // The function is the type's own, or nobody's. Another trait's clashes with the decoy.
            (None, _) => {
                let function = match &written {
                    Some(ty) => {
                        quote_spanned!(span=> #private::proof::same_function(<#ty>::#name, #path))
                    }
                    None => path.to_token_stream(),
                };
                self.checks.push(quote_spanned! {span=>
                    { use #private::shadowing::ByPath; #slot.by_path(#function); }
                });
            }
        }
        let function = method::picked(slot, support_trait, &text);
        let (first, rest) = (&args[0], &args[1..]);
        let call = match is_constructor {
            true => quote_spanned!(span=> #slot.owned(owner, #function(#(#args),*))),
            false => quote_spanned!(span=> #function(#slot.owned(owner, #first), #(#rest),*)),
        };
        Expr::Verbatim(quote_spanned! {span=> match #owner {
            owner => {
                if false { #private::call::look_up(#slot, owner).route() }
                #call
            }
        }})
    }
}

/// The function at `path`, which must be `expected`: each function has a type of its own.
fn is(path: &ExprPath, expected: TokenStream) -> TokenStream {
    let (span, private) = (generated(path.span()), support(path.span()));
    quote_spanned! {span=> {
        use #private::proof::traits::*;
        #private::proof::same_function(#expected, #path)
    }}
}

/// The type that `path` names a function of, if it is in brackets or has a primitive's name.
fn written_type(path: &ExprPath) -> Option<TokenStream> {
    if let Some(qself) = &path.qself {
        return Some(qself.ty.to_token_stream());
    }
    let [owner, _] = Vec::from_iter(&path.path.segments)[..] else { return None };
    PRIMITIVES.iter().any(|name| owner.ident == name).then(|| owner.to_token_stream())
}
