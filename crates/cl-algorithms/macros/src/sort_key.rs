//! `#[derive(SortKey)]`: the order of a tuple of the fields, or of an enum's tag.

use crate::device::{mentions, names};
use crate::element::{of_elements, tag_type};
use crate::{balanced, generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Result, Type, parse_quote_spanned};

pub(crate) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let (private, mut generics) = (support(Span::call_site()), of_elements(input));
    let (span, mut checks) = (Span::mixed_site(), TokenStream::new());
    let (parts, split, join) = match &input.data {
        Data::Struct(data) => {
            let types = Vec::from_iter(data.fields.iter().map(|field| &field.ty));
            for ty in &types {
                // With the `for`, rustc takes even a false bound as given, and only the check fails.
                let bound = parse_quote_spanned!(generated(ty.span())=> for<'__cl> #ty: ::cl_algorithms::SortKey);
                generics.make_where_clause().predicates.push(bound);
                checks.extend(check(input, ty));
            }
            let names = (0..types.len()).map(|i| format_ident!("part{i}", span = span));
            let (names, members) = (Vec::from_iter(names), data.fields.members());
            let (whole, tree) = (quote!(Self { #(#members: #names),* }), balanced(&names));
            let parts = balanced(&types);
            (parts.clone(), quote!(|#whole: Self| #tree), quote!(|#tree: #parts| #whole))
        }
        Data::Enum(data) if data.variants.iter().all(|variant| variant.fields.is_empty()) => {
            let tag = tag_type(input)?;
            let names = Vec::from_iter(data.variants.iter().map(|variant| &variant.ident));
            let first = names.first();
            let join = quote_spanned! {span=> |tag: #tag| match tag {
                #(_ if tag == const { Self::#names {} as #tag } => Self::#names {},)*
                _ => Self::#first {},
            }};
            (tag.clone(), quote_spanned!(span=> |key: Self| key as #tag), join)
        }
        _ => {
            let message = "only a struct, or an enum without fields, can derive `SortKey`: \
                           use `sort_by_key` with a `match`";
            return Err(Error::new(input.ident.span(), message));
        }
    };
    let (ident, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    let function = |name: &str, args: TokenStream, result: TokenStream, closure: &TokenStream| {
        let name = format_ident!("{name}");
        quote! {
            fn #name() -> ::cl_algorithms::Func<#args, #result, impl ::cl_algorithms::Body<#args, #result>> {
                #private::by_parts::#name(::cl_algorithms::cl!(#closure))
            }
        }
    };
    let compare = function("compare", quote!((Self, Self)), quote!(::core::cmp::Ordering), &split);
    let code = function("code", quote!((Self, i32)), quote!(u64), &split);
    let from_code = function("from_code", quote!((u64,)), quote!(Self), &join);
    Ok(quote! {
        #[automatically_derived]
        impl #parameters ::cl_algorithms::SortKey for #ident #arguments #bounds {}
        #[automatically_derived]
        impl #parameters #private::Ordered for #ident #arguments #bounds {
            const CODE_BITS: u32 = <#parts as #private::Ordered>::CODE_BITS;
            #compare
            #code
            #from_code
        }
        #checks
    })
}

/// That a field of type `ty` is a key, unless that depends on the generics.
fn check(input: &DeriveInput, ty: &Type) -> Option<TokenStream> {
    let mut generic = names(&input.generics).into_iter().map(ToString::to_string);
    let is_generic =
        generic.any(|name| mentions(quote!(#ty), &name)) || mentions(quote!(#ty), "Self");
    let private = support(ty.span());
    (!is_generic).then(|| {
        quote_spanned!(generated(ty.span())=> const _: () = #private::derived::key_field::<#ty>();)
    })
}
