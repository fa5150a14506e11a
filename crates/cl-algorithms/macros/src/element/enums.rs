//! `#[derive(Element)]` for an enum.

use super::{comparisons, member_name, repr};
use crate::{generated, support};
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DataEnum, DeriveInput, Error, Ident, Result, parse_quote};

const TAGS: &str = "u8 u16 u32 u64 usize i8 i16 i32 i64 isize";

pub(crate) fn tag_type(input: &DeriveInput) -> Result<TokenStream> {
    let mut hints = repr(input).map(|hint| hint.to_string());
    let tag = hints.find(|hint| TAGS.split(' ').any(|tag| tag == hint)).ok_or_else(|| {
        let message = "an enum needs a defined layout to be an `Element`: write `#[repr(u8)]`";
        Error::new(input.ident.span(), message)
    })?;
    let tag = Ident::new(&tag, Span::call_site());
    Ok(quote!(::core::primitive::#tag))
}

/// The members of `impl Value`, and the items beside it.
pub(super) fn expand(input: &DeriveInput, data: &DataEnum) -> Result<(TokenStream, TokenStream)> {
    let (private, tag) = (support(Span::call_site()), tag_type(input)?);
    let [sample, position] =
        ["sample", "position"].map(|name| Ident::new(name, Span::mixed_site()));
    let (mut samples, mut arms) = (Vec::new(), Vec::new());
    for (index, variant) in data.variants.iter().enumerate() {
        let (ident, name) = (&variant.ident, variant.ident.unraw().to_string());
        let members = Vec::from_iter(variant.fields.members());
        let names = members.iter().map(member_name);
        let parts = variant.fields.iter().enumerate();
        let parts =
            parts.map(|(i, field)| format_ident!("part{i}", span = generated(field.span())));
        let parts = Vec::from_iter(parts);
        samples.push(quote! {
            #index => ::core::option::Option::Some(
                Self::#ident { #(#members: #private::derived::zero()),* }
            ),
        });
        arms.push(quote! {
            Self::#ident { #(#members: #parts),* } =>
                (#name, #private::vec![#(#private::derived::field_in(#names, #sample, #parts)),*]),
        });
    }
    let (checks, mut others) = (field_checks(data), zero_check(input, data, &tag));
    // Without generics, a mistake shows even if nothing uses the enum.
    let generic_checks = if input.generics.params.is_empty() {
        others.extend(quote!(const _: () = { #checks };));
        TokenStream::new()
    } else {
        quote!(const { #checks })
    };
    let comparisons = if data.variants.iter().all(|variant| variant.fields.is_empty()) {
        // Whichever the host has. The `for` keeps rustc from refusing a bound that is false.
        others.extend(comparisons(input, |_, theirs| {
            Some(vec![parse_quote!(for<'any> Self: ::core::cmp::#theirs)])
        }));
        let ask = quote!(#private::derived::Comparisons::<Self>(::core::marker::PhantomData));
        quote!((#ask.host_eq(), #ask.host_order()))
    } else {
        quote!((::core::option::Option::None, ::core::option::Option::None))
    };
    let members = quote! {
        fn device_type() -> #private::Type {
            #generic_checks
            unsafe {
                #private::derived::enumeration::<Self, #tag>(
                    |#sample| match #sample { #(#arms)* },
                    #comparisons,
                )
            }
        }

        fn __cl_sample(#position: usize) -> ::core::option::Option<Self> {
            match #position { #(#samples)* _ => ::core::option::Option::None }
        }
    };
    Ok((members, others))
}

/// That zeros are valid. It is an item of its own, since zeroed memory never asks for `device_type`.
fn zero_check(input: &DeriveInput, data: &DataEnum, tag: &TokenStream) -> TokenStream {
    if data.variants.first().is_none_or(|first| first.discriminant.is_none()) {
        return TokenStream::new();
    }
    let (mut last, mut steps, mut zeros) = (quote!(0), 0i128, Vec::new());
    for variant in &data.variants {
        if let Some((_, value)) = &variant.discriminant {
            (last, steps) = (with_self_as(&input.ident, quote!(#value)), 0);
        }
        zeros.push(quote!(::core::convert::identity::<#tag>(#last) as i128 + #steps == 0));
        steps += 1;
    }
    quote_spanned! {generated(input.ident.span())=>
        const _: () = ::core::assert!(
            #(#zeros)||*,
            "zeroed memory must be a valid `Element`: give one variant the discriminant 0",
        );
    }
}

/// The tokens for use outside the enum `name`, where there is no `Self`.
fn with_self_as(name: &Ident, tokens: TokenStream) -> TokenStream {
    let rename = |token| match token {
        TokenTree::Ident(word) if word == "Self" => name.clone().into(),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), with_self_as(name, group.stream())).into()
        }
        other => other,
    };
    tokens.into_iter().map(rename).collect()
}

/// That the tag of one value is valid with the fields of another.
fn field_checks(data: &DataEnum) -> TokenStream {
    let mut checks = TokenStream::new();
    for ty in data.variants.iter().flat_map(|variant| &variant.fields).map(|field| &field.ty) {
        let private = support(ty.span());
        checks.extend(quote_spanned! {generated(ty.span())=>
            ::core::assert!(
                <#ty as #private::Value>::__CL_TAKES_ANY_BITS,
                "a variant of an `Element` cannot hold a `bool` or an enum: \
                 use a `u8`, or put it beside the enum in a struct",
            );
        });
    }
    checks
}
