//! What a closure takes from outside.

use super::scope::{Lowering, Name, root};
use super::{support_call, unwrap};
use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

/// How a closure uses something from outside.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Value,
    Indexed,
    Called,
    Atomic,
    /// In the message of a panic, which only the host formats.
    Printed,
}

pub(super) struct Capture {
    key: (Use, String, Option<Name>),
    how: Use,
    pub(super) name: Ident,
    /// The statement that makes the copy.
    pub(super) hoisted: TokenStream,
}

impl Lowering {
    /// Replaces a free expression with a copy that is made outside the closure.
    pub(super) fn capture(&mut self, expr: &mut Expr, how: Use) -> usize {
        let function = match how {
            Use::Value => "capture_value",
            Use::Indexed => "capture_indexed",
            Use::Atomic => "capture_atomic",
            Use::Printed => "capture_printed",
            Use::Called => unreachable!("a call says how it captures"),
        };
        self.capture_with(expr, how, |expr, span| {
            support_call(span, function, quote_spanned!(generated(span)=> &#expr))
        })
    }

    pub(super) fn capture_with(
        &mut self,
        expr: &mut Expr,
        how: Use,
        copy: impl FnOnce(&Expr, Span) -> Expr,
    ) -> usize {
        unwrap(expr);
        self.effects += usize::from(matches!(how, Use::Called | Use::Atomic));
        let name = match root(expr) {
            Expr::Path(path) => path.path.get_ident().map(Name::of),
            _ => None,
        };
        // What is used as a value is an element, and one copy of that serves to index it too.
        let kind = if how == Use::Indexed { Use::Value } else { how };
        let (key, span) = ((kind, expr.to_token_stream().to_string(), name), expr.span());
        let found = self.captures.iter().position(|capture| capture.key == key);
        let index = found.unwrap_or(self.captures.len());
        if found.is_none_or(|index| self.captures[index].how != how && how == Use::Value) {
            let (name, copy) =
                (format_ident!("capture{index}", span = generated(span)), copy(expr, span));
            let capture = Capture { key, how, hoisted: quote!(let #name = #copy;), name };
            self.captures.splice(index..found.map_or(index, |index| index + 1), [capture]);
        }
        let (name, private) =
            (format_ident!("capture{index}", span = generated(span)), support(span));
        *expr = Expr::Verbatim(match how {
            Use::Value => quote_spanned!(generated(span)=> #name.get()),
            Use::Indexed => quote_spanned!(generated(span)=> (*#private::viewed(#name))),
            Use::Printed => quote_spanned!(generated(span)=> #name.0),
            _ => quote_spanned!(generated(span)=> (*#name)),
        });
        index
    }
}
