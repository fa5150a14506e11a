//! The items beside a twin: proofs about the real function, and ways to reach the twin.

use super::twin::Twin;
use super::types;
use crate::support;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Generics, Type};

/// What they are made of.
pub(super) struct Parts<'a> {
    pub(super) twin: &'a Twin,
    pub(super) span: Span,
    pub(super) generics: Generics,
    /// The types of the parameters and of the result, with values in place of references.
    pub(super) parameters: Vec<Type>,
    pub(super) result: Type,
    /// The trait that the twin implements, with its arguments.
    pub(super) interface: TokenStream,
    /// The types of the parameters, as a tuple, and of the result as they are written.
    pub(super) real: TokenStream,
    pub(super) item: TokenStream,
}

impl Parts<'_> {
    pub(super) fn owner(&self) -> &Type {
        &self.twin.owner
    }

    /// The real function, with its generics.
    pub(super) fn function(&self) -> TokenStream {
        let (path, generics) = (&self.twin.path, types::names(&self.twin.signature.generics));
        quote!(#path::<#(#generics),*>)
    }

    /// The `Defined`, inside an `impl` for the owner.
    pub(super) fn defined(&self) -> TokenStream {
        let interface = &self.interface;
        quote_spanned!(self.span=> <Self as #interface>::RECURSION_IS_NOT_POSSIBLE_ON_A_DEVICE)
    }

    /// Has rustc check `statements` inside an `impl` for the owner.
    pub(super) fn proof(&self, statements: TokenStream) -> TokenStream {
        let (Self { item, real, .. }, owner) = (self, self.owner());
        let (generic, _, bounds) = self.generics.split_for_impl();
        quote_spanned! {self.span=>
            trait __ClProof<Item, Real> { fn __cl_proof(); }
            impl #generic __ClProof<#item, (#real)> for #owner #bounds {
                fn __cl_proof() { #statements }
            }
        }
    }

    /// The method by which `function::<..>` gives the twin of a free function its generics.
    pub(super) fn instance(&self) -> TokenStream {
        let (item, owner) = (&self.item, self.owner());
        let generics = types::bare(&self.twin.signature.generics);
        quote_spanned! {self.span=>
            impl #owner {
                #[doc(hidden)]
                pub fn __cl_instance<#(#generics),*>(self) -> ::core::marker::PhantomData<#item> {
                    ::core::marker::PhantomData
                }
            }
        }
    }

    /// That `Ord` has no method which Rust would call in place of this one, which borrows `self`.
    pub(super) fn ahead_of_ord(&self) -> TokenStream {
        let (name, private) = (&self.twin.signature.ident, support(self.span));
        let borrows =
            matches!(self.twin.signature.receiver().map(|r| &*r.ty), Some(Type::Reference(_)));
        if !borrows || !["min", "max", "clamp"].iter().any(|extreme| name == extreme) {
            return TokenStream::new();
        }
        self.proof(quote_spanned! {self.span=>
            use #private::shadowing::First0;
            let _ = #private::proof::any::<Self>().#name();
        })
    }
}
