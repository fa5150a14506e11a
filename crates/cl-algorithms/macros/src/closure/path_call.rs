//! Calls by a path, such as `f32::from_bits(x)`, `u32::max(a, b)` and `cmp::max(a, b)`.

use super::expr::last_name;
use super::scope::Lowering;
use super::{Tree, located, method, proof, support_call, unsupported};
use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, ExprPath, Ident, Result, Token};

/// Functions that make a number from its parts, each with the trait that has it on the host.
pub(super) const CONSTRUCTORS: &[(&str, &str)] = &[
    ("from_f32", "NarrowFloat"),
    ("from_bits", "FloatMethods"),
    ("from_le_bytes", "IntegerMethods"),
    ("from_be_bytes", "IntegerMethods"),
];

/// The types whose names a module can have as well.
const PRIMITIVES: [&str; 13] =
    ["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize", "f32", "f64", "bool"];

impl Lowering {
    pub(super) fn path_call(
        &mut self,
        expr: &mut Expr,
        path: &ExprPath,
        mut args: Vec<Expr>,
    ) -> Result<Tree> {
        let (name, span) = (last_name(&path.path), generated(expr.span()));
        let callee = Callee { path, owner: owner(path), name: Ident::new(&name, span), span };
        let (Callee { owner, name: function, .. }, private) = (&callee, support(span));
        let in_cmp = path.qself.is_none()
            && path.path.segments.iter().rev().nth(1).is_some_and(|module| module.ident == "cmp");
        let constructor = CONSTRUCTORS.iter().find(|row| row.0 == name).map(|row| row.1);
        let conversion = match name.as_str() {
            "from" => Some(quote_spanned!(span=> ::core::convert::From<_>)),
            "into" => Some(quote_spanned!(span=> ::core::convert::Into<_>)),
            "cast_from" => Some(quote_spanned!(span=> #private::Number)),
            _ => None,
        };
        let host = method::numeric(&name).filter(|_| !args.is_empty());
        if constructor.is_none() && conversion.is_none() && host.is_none() {
            let what = "this function: call it outside and capture the result, \
                        or write it with `cl!` and capture that";
            return Err(unsupported(path, what));
        }
        let trees = self.arguments(&name, &mut args)?;
        *expr = if let Some(source) = conversion {
            let function = callee.is(quote_spanned!(span=> <#owner as #source>::#function));
            support_call(span, "convert::by", quote!(#function, #(#args),*))
        } else if let Some(source) = constructor {
            self.proofs.push(callee.is_inherent());
            let source = Ident::new(source, span);
            Expr::Verbatim(quote_spanned! {span=>
                <#owner as #private::#source>::#function(#(#args),*)
            })
        } else if in_cmp && (name == "min" || name == "max") {
            let function = callee.is(quote_spanned!(span=> ::core::cmp::#function));
            Expr::Verbatim(quote_spanned!(span=> (#function)(#(#private::comparable(#args)),*)))
        } else {
            let first = &args[0];
            let first = Expr::Verbatim(quote_spanned!(span=> #private::same::<#owner>(#first)));
            args[0] = self.first_argument(&callee, first, args.len() - 1);
            support_call(span, &host.unwrap_or_default(), quote!(#(#args),*))
        };
        let slot = self.slot(expr);
        Ok(located(quote!(t::Expr::Method(#name, &[#(#trees),*], #slot)), path.span(), None))
    }

    /// `first`, once it is proved that a numeric method's path names the built-in one.
    fn first_argument(&mut self, callee: &Callee<'_>, first: Expr, others: usize) -> Expr {
        let Callee { path, ref owner, ref name, span } = *callee;
        let source = match name.to_string().as_str() {
            "min" | "max" | "clamp" | "cmp" => quote_spanned!(span=> ::core::cmp::Ord),
            "partial_cmp" => quote_spanned!(span=> ::core::cmp::PartialOrd<#owner>),
            _ => {
                self.proofs.push(callee.is_inherent());
                return first;
            }
        };
        let names_a_trait = path.qself.as_ref().is_some_and(|qself| qself.position > 0);
        if !names_a_trait && !PRIMITIVES.contains(&owner.to_string().as_str()) {
            // A generic `Number` has these by no path in Rust.
            return method::unshadowed(&first, name, others);
        }
        let is_extreme = name != "cmp" && name != "partial_cmp";
        let function = callee.is(match is_extreme && !names_a_trait {
            true => quote_spanned!(span=> <#owner>::#name),
            false => quote_spanned!(span=> <#owner as #source>::#name),
        });
        let receiver = match is_extreme {
            true => quote_spanned!(span=> site.value()),
            false => quote_spanned!(span=> &site.value()),
        };
        let others = vec![support_call(span, "proof::any", quote!()); others];
        let call = quote_spanned!(span=> let _ = #function(#receiver, #(#others),*););
        proof::about(&first, first.span(), call)
    }
}

/// The function that a path seems to name.
struct Callee<'a> {
    path: &'a ExprPath,
    owner: TokenStream,
    name: Ident,
    span: Span,
}

impl Callee<'_> {
    /// The function, which must be `expected`: each function has a type of its own.
    fn is(&self, expected: TokenStream) -> TokenStream {
        let (path, private) = (self.path, support(self.span));
        quote_spanned! {self.span=> {
            use #private::proof::traits::*;
            #private::proof::same_function(#expected, #path)
        }}
    }

    /// That the function is the type's own, or nobody's. Another trait's clashes with the decoy.
    fn is_inherent(&self) -> TokenStream {
        let (Self { path, owner, name, .. }, private) = (self, support(self.span));
        quote_spanned! {self.span=> {
            use #private::shadowing::ByPath;
            let _ = #private::proof::same_function(<#owner>::#name, #path);
        }}
    }
}

/// The type that `path` names a function of.
fn owner(path: &ExprPath) -> TokenStream {
    if let Some(qself) = &path.qself {
        return qself.ty.to_token_stream();
    }
    let (colons, segments) = (path.path.leading_colon, &path.path.segments);
    let owner: Punctuated<_, Token![::]> = segments.iter().take(segments.len() - 1).collect();
    quote!(#colons #owner)
}
