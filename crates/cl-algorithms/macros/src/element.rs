//! `#[derive(Element)]`.

use crate::{generated, support};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Member, Meta, Result, parse_quote};

pub(crate) fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let fields = fields(input)?;
    let private = support(Span::call_site());
    let mut generics = input.generics.clone();
    for parameter in input.generics.type_params() {
        let name = &parameter.ident;
        generics.make_where_clause().predicates.push(parse_quote!(#name: #private::Element));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (ident, name) = (&input.ident, input.ident.unraw().to_string());
    let fields = fields.iter().zip(fields.members()).map(|(field, member)| {
        let (ty, name, private) = (&field.ty, member_name(&member), support(field.ty.span()));
        quote_spanned! {generated(ty.span())=>
            #private::element_field::<#ty>(#name, ::core::mem::offset_of!(Self, #member))
        }
    });
    // Sound because every field is an `Element` at the offset that the compiler reports, and is
    // aligned there because the struct is not packed.
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #parameters #private::Value for #ident #arguments #bounds {
            fn device_type() -> #private::Type {
                #private::element_struct::<Self>(#name, &[#(#fields),*])
            }
        }
        #[automatically_derived]
        unsafe impl #parameters #private::Element for #ident #arguments #bounds {}
    })
}

/// The name by which closures look a field up.
pub(crate) fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    }
}

fn fields(input: &DeriveInput) -> Result<&Fields> {
    let fields = match &input.data {
        Data::Struct(data) => &data.fields,
        Data::Enum(data) => {
            let message = "an enum cannot be an `Element`: store its discriminant as an integer";
            return Err(Error::new(data.enum_token.span, message));
        }
        Data::Union(data) => {
            let message = "a union cannot be an `Element`: store its bits as an integer";
            return Err(Error::new(data.union_token.span, message));
        }
    };
    if fields.is_empty() {
        let message = "an `Element` needs a field: OpenCL has no empty structs";
        return Err(Error::new(input.ident.span(), message));
    }
    if let Some(packed) = packed(input) {
        let message = "a packed struct cannot be an `Element`: devices need aligned fields";
        return Err(Error::new(packed.span(), message));
    }
    Ok(fields)
}

fn packed(input: &DeriveInput) -> Option<TokenTree> {
    let hints = input.attrs.iter().filter_map(|attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident("repr") => Some(list.tokens.clone()),
        _ => None,
    });
    // As text, since a `macro_rules!` fragment arrives wrapped in an invisible group.
    hints.flatten().find(|token| token.to_string().contains("packed"))
}
