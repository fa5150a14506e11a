//! `#[derive(Element)]`.

mod enums;

pub(crate) use enums::tag_type;

use crate::{generated, support};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Generics, Ident, Member, Meta, Result};
use syn::{WherePredicate, parse_quote};

pub(crate) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let (members, others) = match &input.data {
        Data::Struct(data) => (structure(input, &data.fields)?, TokenStream::new()),
        Data::Enum(data) => enums::expand(input, data)?,
        Data::Union(data) => {
            let message = "a union cannot be an `Element`: store its bits as an integer";
            return Err(Error::new(data.union_token.span, message));
        }
    };
    let (private, ident, generics) = (support(Span::call_site()), &input.ident, of_elements(input));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    // Sound because every field is an `Element` at the offset that the compiler reports, and is
    // aligned there because the type is not packed. `enums` checks what else an enum needs.
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #parameters #private::Value for #ident #arguments #bounds { #members }
        #[automatically_derived]
        unsafe impl #parameters #private::Element for #ident #arguments #bounds {}
        #others
    })
}

/// The generics of `input`, with every type an element.
pub(crate) fn of_elements(input: &DeriveInput) -> Generics {
    let (private, mut generics) = (support(Span::call_site()), input.generics.clone());
    for parameter in input.generics.type_params() {
        let name = &parameter.ident;
        generics.make_where_clause().predicates.push(parse_quote!(#name: #private::Element));
    }
    generics
}

/// Gives closures `==`, then an order, then `min` and `max`, until `extra_bounds` gives `None`. That
/// takes the names of the library's trait and of `std`'s.
pub(crate) fn comparisons(
    input: &DeriveInput,
    extra_bounds: impl Fn(&Ident, &Ident) -> Option<Vec<WherePredicate>>,
) -> TokenStream {
    let (private, ident) = (support(Span::call_site()), &input.ident);
    let pairs = [("Equal", "PartialEq"), ("Comparable", "PartialOrd"), ("Extremes", "Ord")];
    let implement = |(ours, theirs)| {
        let (ours, theirs) = (format_ident!("{ours}"), format_ident!("{theirs}"));
        let mut generics = of_elements(input);
        generics.make_where_clause().predicates.extend(extra_bounds(&ours, &theirs)?);
        let (parameters, arguments, bounds) = generics.split_for_impl();
        Some(quote!(impl #parameters #private::#ours for #ident #arguments #bounds {}))
    };
    pairs.into_iter().map_while(implement).collect()
}

/// The name by which closures look a field up.
pub(crate) fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    }
}

/// The members of `impl Value`.
fn structure(input: &DeriveInput, fields: &Fields) -> Result<TokenStream> {
    if fields.is_empty() {
        let message = "an `Element` needs a field: OpenCL has no empty structs";
        return Err(Error::new(input.ident.span(), message));
    }
    if let Some(packed) = repr(input).find(|hint| hint.to_string().contains("packed")) {
        let message = "a packed struct cannot be an `Element`: devices need aligned fields";
        return Err(Error::new(packed.span(), message));
    }
    let (private, name) = (support(Span::call_site()), input.ident.unraw().to_string());
    let types = fields.iter().map(|field| &field.ty);
    let fields = fields.iter().zip(fields.members()).map(|(field, member)| {
        let (ty, name, private) = (&field.ty, member_name(&member), support(field.ty.span()));
        quote_spanned! {generated(ty.span())=>
            #private::derived::field::<#ty>(#name, ::core::mem::offset_of!(Self, #member))
        }
    });
    Ok(quote! {
        const __CL_TAKES_ANY_BITS: bool = true #(&& <#types as #private::Value>::__CL_TAKES_ANY_BITS)*;

        fn device_type() -> #private::Type {
            #private::derived::structure::<Self>(#name, &[#(#fields),*])
        }
    })
}

/// The tokens of every `repr`. Compare them as text, since a `macro_rules!` fragment arrives
/// wrapped in an invisible group.
fn repr(input: &DeriveInput) -> impl Iterator<Item = TokenTree> {
    let hints = input.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("repr") => Some(list.tokens.clone()),
        _ => None,
    });
    hints.flatten()
}
