//! The little that changes in the function itself, so that rustc takes all that a closure may say.

use super::types::{find_token, mentions};
use crate::closure::is_built_in;
use crate::{generated, support};
use proc_macro2::{Span, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Generics, Signature, parse_quote_spanned};

/// `&list[a..b]` gives a `List` on a device, which no `Index` can. So it becomes a method.
struct Subslices;

impl VisitMut for Subslices {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let inner = match &*expr {
            Expr::Reference(reference) if reference.mutability.is_none() => &reference.expr,
            _ => &*expr,
        };
        if let Expr::Index(syn::ExprIndex { expr: base, index, .. }) = inner
            && let Expr::Range(_) = **index
        {
            *expr = parse_quote_spanned!(generated(index.span())=> (#base).__cl_subslice(#index));
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}

/// `outer` has the generics of the function's `impl` block.
pub(super) fn prepare(outer: &Generics, signature: &Signature, body: &mut Block) {
    let takes_list = mentions(signature.to_token_stream(), "List");
    // A body that needs nothing stays as lints expect it, such as that of a `partial_cmp`.
    let is_added = |token: &TokenTree| matches!(token, TokenTree::Ident(name) if name != "cmp" && is_built_in(&name.to_string()));
    let has_added = find_token(body.to_token_stream(), &is_added).is_some();
    if signature.constness.is_some() || !takes_list && !has_added {
        return;
    }
    if takes_list {
        Subslices.visit_block_mut(body);
    }
    let is_generic = outer.type_params().chain(signature.generics.type_params()).next().is_some()
        || mentions(signature.to_token_stream(), "impl");
    let (span, private) = (Span::mixed_site(), support(Span::call_site()));
    let extremes = is_generic.then(|| quote_spanned!(span=> OfGeneric as _));
    body.stmts
        .insert(0, parse_quote_spanned!(span=> use #private::ordinary::{traits::*, #extremes};));
}
