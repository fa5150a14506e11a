//! `cl!`: one walk over the closure that rewrites it for the host and returns its syntax tree.
//!
//! The rewritten closure stays Rust, so rustc infers and checks every type. Operators and methods
//! become calls of functions that only accept the types a device has, captures become copies made
//! outside the closure, and an expression whose type the translator cannot work out passes through
//! a slot, which records it. A call or an operator has a slot too, for the `#[device]` function that
//! it may mean. The body of such a function takes the same walk. Wherever the tree rests on what a name means, a [`proof`] goes with it.

mod arguments;
mod call;
mod capture;
mod control;
mod expr;
mod items;
mod macros;
mod method;
mod operator;
mod path_call;
mod pattern;
mod proof;
mod scope;
mod slot;

pub(crate) use arguments::change_list;
pub(crate) use call::{hidden_name, name_hash};
pub(crate) use method::{is_built_in, method_names};
pub(crate) use pattern::Subject;
pub(crate) use scope::{Function, Lowering};

use crate::{balanced, generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{Attribute, Error, Expr, ExprClosure, Result, Token};

/// Tokens that build a node of `cl_algorithms::__private::tree`, with that module in scope as `t`.
type Tree = TokenStream;

pub(crate) const MOST_PARAMETERS: usize = 8;

pub(crate) fn expand(mut input: Expr) -> Result<TokenStream> {
    unwrap(&mut input);
    let Expr::Closure(mut closure) = input else {
        return Err(Error::new_spanned(input, "`cl!` takes a closure, such as `|x| x + 1`"));
    };
    check_header(&closure)?;
    let mut lowering = Lowering::default();
    let (parameters, body) = lowering.closure(&mut closure)?;
    closure.capture = Some(Token![move](generated(closure.span())));

    let private = support(Span::call_site());
    let constructor = format_ident!("func{}", closure.inputs.len());
    let (slots, source) = (lowering.declare_slots(), lowering.source(&parameters, &body));
    let hoisted = lowering.captures.iter().map(|capture| &capture.hoisted);
    let captures = balanced(&Vec::from_iter(lowering.captures.iter().map(|capture| &capture.name)));
    closure.inputs.insert(0, syn::Pat::Verbatim(captures.clone()));
    // The `unsafe` vouches that tree, slots and captures describe this very closure.
    Ok(quote! {{
        #slots
        #(#hoisted)*
        #private::#constructor(
            ::core::marker::PhantomData,
            #captures,
            #closure,
            #source,
            unsafe { #private::Faithful::new() },
        )
    }})
}

impl Lowering {
    pub(crate) fn declare_slots(&self) -> TokenStream {
        self.slots.declare()
    }

    /// Brings every slot into scope, outside the closure.
    pub(crate) fn open_slots(&self) -> TokenStream {
        self.slots.open()
    }

    /// A list of what each call means.
    pub(crate) fn definitions(&self) -> TokenStream {
        let definitions = &self.callees;
        quote!(&[#(#definitions),*])
    }

    /// A closure that gives the `Source`.
    pub(crate) fn source(&self, parameters: &[Tree], body: &Tree) -> TokenStream {
        let private = support(Span::call_site());
        let Self { types, constants, variants, proofs, checks, .. } = self;
        let (variables, callees) = (self.variable_trees(), self.definitions());
        let slots = self.open_slots();
        let types = types.iter().map(|slot| quote_spanned!(slot.span()=> #slot.device_type()));
        quote! {
            move || {
                #slots
                #(#checks)*
                #private::Source::new(
                    || { #(#proofs)* },
                    {
                        use #private::tree as t;
                        const TREE: &t::Function = &t::Function {
                            parameters: &[#(#parameters),*],
                            variables: &[#(#variables),*],
                            body: #body,
                        };
                        TREE
                    },
                    &[#(#types),*],
                    &[#(#constants),*],
                    #callees,
                    &[#(#variants),*],
                )
            }
        }
    }
}

fn check_header(closure: &ExprClosure) -> Result<()> {
    if let Some(token) = closure.asyncness {
        return Err(unsupported(token, "`async`"));
    }
    if let Some(extra) = closure.inputs.iter().nth(MOST_PARAMETERS) {
        let message = format!("a `cl!` closure takes at most {MOST_PARAMETERS} parameters");
        return Err(Error::new_spanned(extra, message));
    }
    check_attributes(|finder| finder.visit_expr_closure(closure))
}

pub(crate) fn check_attributes<'a>(visit: impl FnOnce(&mut FirstAttribute<'a>)) -> Result<()> {
    let mut attributes = FirstAttribute(None);
    visit(&mut attributes);
    attributes.0.map_or(Ok(()), |attribute| Err(unsupported(attribute, "this attribute")))
}

/// Finds an attribute that is not a lint level. A `cfg` would hide code from the host alone.
pub(crate) struct FirstAttribute<'a>(Option<&'a Attribute>);

impl<'a> Visit<'a> for FirstAttribute<'a> {
    fn visit_attribute(&mut self, attribute: &'a Attribute) {
        if !["allow", "expect", "warn", "deny"].iter().any(|name| attribute.path().is_ident(name)) {
            self.0.get_or_insert(attribute);
        }
    }
}

pub(crate) fn unsupported(tokens: impl ToTokens, what: &str) -> Error {
    Error::new_spanned(tokens, format!("device code does not support {what}"))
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
