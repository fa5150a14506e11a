//! The procedural macros of cl-algorithms, which re-exports and documents them.

mod closure;
mod device;
mod element;
mod sort_key;

use proc_macro::TokenStream;
use proc_macro2::Span;
use quote::{quote, quote_spanned};
use syn::parse_macro_input;

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro]
pub fn cl(input: TokenStream) -> TokenStream {
    deeply(|| closure::expand(parse_macro_input!(input)).unwrap_or_else(report).into())
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(Element)]
pub fn derive_element(input: TokenStream) -> TokenStream {
    element::expand(&parse_macro_input!(input)).unwrap_or_else(report).into()
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_derive(SortKey)]
pub fn derive_sort_key(input: TokenStream) -> TokenStream {
    sort_key::expand(&parse_macro_input!(input)).unwrap_or_else(report).into()
}

#[expect(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro_attribute]
pub fn device(arguments: TokenStream, input: TokenStream) -> TokenStream {
    parse_macro_input!(arguments as syn::parse::Nothing);
    deeply(|| {
        let mut item = parse_macro_input!(input as syn::Item);
        // The item stays whatever happens, so that a mistake gives one error.
        let additions = device::expand(&mut item).unwrap_or_else(report);
        quote!(#item #additions).into()
    })
}

/// Calls the macro that it is given with the names of the methods that a user's trait could shadow.
#[doc(hidden)]
#[proc_macro]
pub fn with_method_names(input: TokenStream) -> TokenStream {
    let (callback, names) = (parse_macro_input!(input as syn::Ident), closure::method_names());
    quote!(#callback! { #(#names)* }).into()
}

/// Unoptimised, a walk takes over 10 KiB for each level of an expression, which rustc's stack does
/// not have. Tokens cannot leave their thread, so this one gets a larger stack.
fn deeply(expand: impl FnOnce() -> TokenStream) -> TokenStream {
    stacker::grow(128 << 20, expand)
}

fn report(error: syn::Error) -> proc_macro2::TokenStream {
    error.into_compile_error()
}

/// A span for generated code: errors point at `user`, while lints and names treat it as ours.
fn generated(user: Span) -> Span {
    Span::mixed_site().located_at(user)
}

/// The items as nested pairs, of the least depth. rustc limits how deep it follows a type.
fn balanced<T: quote::ToTokens>(items: &[T]) -> proc_macro2::TokenStream {
    match items {
        [] => quote!(()),
        [item] => quote!(#item),
        _ => {
            let (left, right) = items.split_at(items.len() / 2);
            let (left, right) = (balanced(left), balanced(right));
            quote!((#left, #right))
        }
    }
}

/// The module that holds everything an expansion refers to.
fn support(user: Span) -> proc_macro2::TokenStream {
    quote_spanned!(generated(user)=> ::cl_algorithms::__private)
}
