//! `cl!`: one walk over the closure that rewrites it for the host and returns its syntax tree.
//!
//! The rewritten closure stays Rust, so rustc infers and checks every type. Operators and methods
//! become calls of functions that only accept the types a device has, captures become copies made
//! outside the closure, and an expression whose type the translator cannot work out passes through
//! a slot, which records it. Wherever the tree rests on what a name means, a [`proof`] goes with it.

mod call;
mod control;
mod expr;
mod method;
mod operator;
mod path_call;
mod pattern;
mod proof;
mod scope;

pub(crate) use method::method_names;

use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use scope::Lowering;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Error, Expr, ExprClosure, Result, Token};

/// Tokens that build a node of `cl_algorithms::__private::tree`, with that module in scope as `t`.
type Tree = TokenStream;

const MOST_PARAMETERS: usize = 8;

pub(crate) fn expand(mut input: Expr) -> Result<TokenStream> {
    unwrap(&mut input);
    let Expr::Closure(mut closure) = input else {
        return Err(Error::new_spanned(input, "`cl!` takes a closure, such as `|x| x + 1`"));
    };
    check_header(&closure)?;
    let mut lowering = Lowering::default();
    let parameters = lowering.patterns(closure.inputs.iter())?;
    let body = lowering.expr(&mut closure.body)?;
    closure.capture = Some(Token![move](generated(closure.span())));

    let private = support(Span::call_site());
    let constructor = format_ident!("func{}", closure.inputs.len());
    let Lowering { slots, constants, proofs, .. } = &lowering;
    let variables = lowering.variable_trees();
    let hoisted = lowering.captures.iter().map(|capture| &capture.hoisted);
    let captures = lowering.captures.iter().rev().fold(quote!(()), |rest, capture| {
        let name = &capture.name;
        quote!((#name, #rest))
    });
    // The `unsafe` vouches that tree, slots and captures describe this very closure.
    Ok(quote! {{
        #(let #slots = #private::Slot::NEW;)*
        #(#hoisted)*
        #private::#constructor(
            ::core::marker::PhantomData,
            #closure,
            #captures,
            move || #private::Source::new(
                || { #(#proofs)* },
                {
                    use #private::tree as t;
                    &t::Function {
                        parameters: &[#(#parameters),*],
                        variables: &[#(#variables),*],
                        body: #body,
                    }
                },
                &[#(#slots.device_type()),*],
                &[#(#constants),*],
            ),
            unsafe { #private::Faithful::new() },
        )
    }})
}

fn check_header(closure: &ExprClosure) -> Result<()> {
    if let Some(token) = closure.asyncness {
        return Err(unsupported(token, "`async`"));
    }
    if let Some(extra) = closure.inputs.iter().nth(MOST_PARAMETERS) {
        let message = format!("a `cl!` closure takes at most {MOST_PARAMETERS} parameters");
        return Err(Error::new_spanned(extra, message));
    }
    let mut attributes = FirstAttribute(None);
    attributes.visit_expr_closure(closure);
    attributes.0.map_or(Ok(()), |attribute| Err(unsupported(attribute, "this attribute")))
}

/// Finds an attribute that is not a lint level. A `cfg` would hide code from the host alone.
struct FirstAttribute<'a>(Option<&'a Attribute>);

impl<'a> Visit<'a> for FirstAttribute<'a> {
    fn visit_attribute(&mut self, attribute: &'a Attribute) {
        if !["allow", "expect", "warn", "deny"].iter().any(|name| attribute.path().is_ident(name)) {
            self.0.get_or_insert(attribute);
        }
    }
}

fn unsupported(tokens: impl ToTokens, what: &str) -> Error {
    Error::new_spanned(tokens, format!("`cl!` does not support {what}"))
}

/// Drops parentheses, visible or not. syn prints those that are needed.
fn unwrap(expr: &mut Expr) {
    while let Expr::Paren(syn::ExprParen { expr: inner, .. })
    | Expr::Group(syn::ExprGroup { expr: inner, .. }) = expr
    {
        *expr = std::mem::replace(inner, Expr::PLACEHOLDER);
    }
}

/// A call of the support function at `path`, which errors blame on `span`.
fn support_call(span: Span, path: &str, arguments: impl ToTokens) -> Expr {
    let private = support(span);
    let path = path.split("::").map(|segment| syn::Ident::new(segment, generated(span)));
    Expr::Verbatim(quote_spanned!(generated(span)=> #private #(::#path)* (#arguments)))
}

/// `tree`, whose faults are blamed on the line of `span`, with the user's `message` if there is one.
fn located(tree: Tree, span: Span, message: Option<Tree>) -> Tree {
    // With the user's own span, these macros do not give the place where `cl!` starts.
    let (file, line) =
        (quote_spanned!(span=> ::core::file!()), quote_spanned!(span=> ::core::line!()));
    let message = optional(message);
    quote!(t::Expr::At(&t::Origin { file: #file, line: #line, message: #message }, &#tree))
}

fn optional(tree: Option<Tree>) -> Tree {
    match tree {
        Some(tree) => quote!(::core::option::Option::Some(#tree)),
        None => quote!(::core::option::Option::None),
    }
}
