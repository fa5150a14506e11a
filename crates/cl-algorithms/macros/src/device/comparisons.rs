//! `#[device]` above the `derive` of a type, where it can see which comparisons are derived.

use crate::element::comparisons;
use crate::{generated, support};
use proc_macro2::TokenStream;
use std::iter::once;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Path, Result, Token, Type, parse_quote, parse_quote_spanned};

pub(super) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let mut derived = Vec::new();
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("derive")) {
        let paths = attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
        derived.extend(paths.into_iter().filter_map(|path| path.segments.into_iter().next_back()));
    }
    let derives = |name: &str| derived.iter().any(|last| last.ident == name);
    if !derives("PartialEq") {
        let message = "on a type, `#[device]` goes above `#[derive(PartialEq)]`, and gives closures \
                       its comparisons: to use the type in closures, `#[derive(Element)]` is enough";
        return Err(Error::new(input.ident.span(), message));
    }
    let fields = match &input.data {
        Data::Struct(data) => Vec::from_iter(&data.fields),
        Data::Enum(data) => {
            Vec::from_iter(data.variants.iter().flat_map(|variant| &variant.fields))
        }
        Data::Union(_) => Vec::new(),
    };
    // An enum without fields has them from `#[derive(Element)]`.
    if fields.is_empty() {
        return Ok(TokenStream::new());
    }
    let (private, types) = (support(input.span()), fields.iter().map(|field| &field.ty));
    Ok(comparisons(input, |ours, theirs| {
        let bound = |ty: &Type| parse_quote_spanned!(generated(ty.span())=> #ty: #private::#ours);
        let own = parse_quote!(Self: ::core::cmp::#theirs);
        derives(&theirs.to_string()).then(|| once(own).chain(types.clone().map(bound)).collect())
    }))
}
