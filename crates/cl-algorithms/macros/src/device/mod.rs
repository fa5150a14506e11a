//! `#[device]`: the item stays as it is, and each function in it gets a twin for closures to call.

mod comparisons;
mod operators;
mod ordinary;
mod parts;
mod twin;
mod types;

use crate::closure::{Function, hidden_name, is_built_in, name_hash, unsupported};
use crate::{generated, support};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Error, ImplItem, Item, ItemFn, ItemImpl, Result};
use twin::Twin;
pub(crate) use types::{mentions, names};

/// The name of `self` in a twin.
pub(crate) const SELF: &str = "__cl_self";

/// What goes beside the item.
pub(crate) fn expand(item: &mut Item) -> Result<TokenStream> {
    match item {
        Item::Fn(function) => free_function(function),
        Item::Impl(block) => implementation(block),
        Item::Struct(_) | Item::Enum(_) => {
            comparisons::expand(&syn::parse2(item.to_token_stream())?)
        }
        _ => {
            let message = "`#[device]` goes on a function, on an `impl` block, \
                           or above the `#[derive(PartialEq)]` of a type";
            Err(Error::new(proc_macro2::Span::call_site(), message))
        }
    }
}

fn free_function(function: &mut ItemFn) -> Result<TokenStream> {
    let ItemFn { attrs, vis, sig, block } = function;
    if sig.receiver().is_some() || types::mentions(quote!(#sig #block), "Self") {
        let message = "put `#[device]` on the whole `impl` block, and not on a function in it";
        return Err(Error::new(sig.ident.span(), message));
    }
    let (real, span) = (&sig.ident, generated(sig.ident.span()));
    let (private, mut name) = (support(span), real.clone());
    name.set_span(span);
    let twin = Twin {
        attributes: attrs.clone(),
        function: Function::Free(real.clone()),
        name: 0,
        owner: syn::parse_quote!(#name),
        outer: Default::default(),
        path: quote!(#name),
        signature: sig.clone(),
        body: (**block).clone(),
        associated: Vec::new(),
    };
    let (conditions, twin) = (twin.conditions(), twin.expand(|parts| parts.instance()));
    let twin = twin.unwrap_or_else(Error::into_compile_error);
    ordinary::prepare(&Default::default(), sig, block);
    // By its path, a function with a built-in's name could be that of a type: see `owner_of`.
    let by_path = is_built_in(&real.unraw().to_string()).then(|| {
        let hidden = hidden_name(real);
        quote_spanned! {span=>
            #conditions
            #[doc(hidden)]
            #vis const #hidden: (#private::call::Name<0>, #private::proof::Site<#name, ()>) =
                #private::call::twin(#name::__Twin);
        }
    });
    Ok(quote_spanned! {span=>
        #conditions
        #[doc(hidden)]
        #[derive(::core::clone::Clone, ::core::marker::Copy)]
        #vis enum #name { __Twin }
        #by_path
        #twin
    })
}

fn implementation(block: &mut ItemImpl) -> Result<TokenStream> {
    let path = block.trait_.as_ref().map(|(_, path, _)| path.clone());
    let owner = block.self_ty.clone();
    if let Some(reference) = types::first_reference(&quote!(#path #owner)) {
        let what =
            "an `impl` for references: leave `#[device]` off it, and put it on that for values";
        return Err(unsupported(reference, what));
    }
    let operator = path.as_ref().and_then(operators::Trait::named);
    let associated = block.items.iter().filter_map(|item| match item {
        ImplItem::Type(alias) => Some((alias.ident.clone(), alias.ty.clone())),
        _ => None,
    });
    let associated = Vec::from_iter(associated);
    let mut functions = Vec::new();
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            functions.push(function.clone());
            ordinary::prepare(&block.generics, &function.sig, &mut function.block);
        }
    }
    if let Some(operator) = &operator {
        operator.add_provided(&mut functions);
    }
    let twins = functions.into_iter().map(|function| {
        let (real, span) = (function.sig.ident.clone(), generated(function.sig.ident.span()));
        let (private, text, mut name) = (support(span), real.unraw().to_string(), real.clone());
        name.set_span(span);
        let symbol = operator.as_ref().and_then(|operator| operator.of(&text));
        let twin = Twin {
            attributes: [&block.attrs[..], &function.attrs].concat(),
            function: path.as_ref().map_or(Function::Inherent(real), |_| Function::OfTrait),
            // An operator is reached only by its symbol.
            name: name_hash(&if symbol.is_some() { format!("::{text}") } else { text }),
            owner: (*owner).clone(),
            outer: block.generics.clone(),
            path: match &path {
                Some(path) => quote_spanned!(span=> <Self as #path>::#name),
                None => quote_spanned!(span=> Self::#name),
            },
            signature: function.sig,
            body: function.block,
            associated: associated.clone(),
        };
        let twin = twin.expand(|parts| match (&symbol, &path) {
            (Some(symbol), _) => symbol.implement(parts),
            // The type has no other function of this name, which Rust might call in its place.
            (None, Some(path)) => {
                let (import, real) = (types::without_arguments(path), parts.function());
                parts.proof(quote_spanned! {span=>
                    use #import as _;
                    let _ = #private::proof::same_function(#real, <Self>::#name);
                })
            }
            (None, None) => parts.ahead_of_ord(),
        });
        twin.unwrap_or_else(Error::into_compile_error)
    });
    Ok(twins.collect())
}
