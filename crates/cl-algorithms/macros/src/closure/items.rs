//! Indexing, sub-slices, and what a `for` loop goes over.

use super::capture::Use;
use super::expr::last_name;
use super::scope::{Lowering, start};
use super::slot::Slot;
use super::{Tree, located, optional, proof, support_call, unsupported, unwrap};
use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, ExprIndex, ExprRange, RangeLimits, Result};

/// Adaptors that change nothing, since items come by value.
const NEEDLESS: [&str; 4] = ["iter", "into_iter", "copied", "cloned"];

/// `base[index]` on the host, for the operator in `slot`. `base` is a reference.
pub(super) fn item(slot: Slot, base: TokenStream, index: impl ToTokens, how: TokenStream) -> Expr {
    let private = support(slot.span());
    Expr::Verbatim(quote_spanned! {slot.span()=>
        #slot.operands(#private::op::Index, #base, #index).#how
    })
}

/// The tree of `base[index]`, which is blamed on the line of `bracket`.
pub(super) fn item_tree(callee: usize, base: &Tree, index: &Tree, bracket: Span) -> Tree {
    located(quote!(t::Expr::Overloaded(#callee, &t::Expr::Index(&#base, &#index))), bracket, None)
}

/// `index`, which must be a `usize`.
pub(super) fn position(index: &Expr) -> Expr {
    let (span, private) = (generated(start(index)), support(start(index)));
    Expr::Verbatim(quote_spanned!(span=> #private::items::Index(#index).position()))
}

pub(super) fn is_range(expr: &mut Expr) -> bool {
    unwrap(expr);
    matches!(expr, Expr::Range(_))
}

/// The tree of `expr` if it is a byte string, which has no value on a device.
pub(super) fn text(expr: &mut Expr) -> Option<Tree> {
    unwrap(expr);
    let Expr::Lit(syn::ExprLit { lit: syn::Lit::ByteStr(text), .. }) = expr else { return None };
    let (tree, span, private) = (quote!(t::Expr::Text(#text)), text.span(), support(text.span()));
    *expr = Expr::Verbatim(quote_spanned!(generated(span)=> #private::text::Literal));
    Some(tree)
}

impl Lowering {
    /// What a list is searched for: a byte string, a value, or a captured buffer.
    pub(super) fn pattern_argument(&mut self, expr: &mut Expr) -> Result<Tree> {
        unwrap(expr);
        let is_constant = matches!(expr, Expr::Path(path) if last_name(&path.path).starts_with(char::is_uppercase));
        match text(expr) {
            Some(tree) => Ok(tree),
            None if self.is_free(expr) && !is_constant => self.indexed(expr),
            None => self.argument(expr),
        }
    }

    /// Whether `expr` is a reference that makes a list, or may do so.
    pub(super) fn is_view(&self, expr: &mut Expr) -> bool {
        let Expr::Reference(syn::ExprReference { mutability: None, expr, .. }) = expr else {
            return false;
        };
        unwrap(expr);
        match &mut **expr {
            Expr::Index(item) => is_range(&mut item.index),
            _ => self.is_free(expr),
        }
    }

    /// What is indexed or borrowed: a value, or a captured buffer as a list.
    pub(super) fn indexed(&mut self, expr: &mut Expr) -> Result<Tree> {
        self.peel(expr);
        let is_constant = matches!(expr, Expr::Path(path) if path.path.get_ident().is_none());
        if is_constant || self.function.is_some() || !self.is_free(expr) {
            return self.read(expr);
        }
        let capture = self.capture(expr, Use::Indexed);
        Ok(quote!(t::Expr::Capture(#capture)))
    }

    pub(super) fn index(&mut self, expr: &mut Expr) -> Result<Tree> {
        let Expr::Index(ExprIndex { expr: base, index, bracket_token, .. }) = expr else {
            unreachable!("this is an index")
        };
        let bracket = bracket_token.span.open();
        if is_range(index) {
            let parts = self.view(base, index)?;
            *expr = support_call(bracket, "items::view", quote!(#base, #index));
            return Ok(located(quote!(t::Expr::View(#parts)), bracket, None));
        }
        let is_in_variable = self.is_in_variable(base);
        let (base_tree, steps) = match is_in_variable {
            true => (self.in_variable(base), proof::steps(base)),
            false => (self.indexed(base)?, TokenStream::new()),
        };
        let (slot, callee) = self.callee(start(index));
        let (index_tree, span) = (self.expr(index)?, slot.span());
        let (base, how) = (quote_spanned!(span=> &(#base)), quote_spanned!(span=> item()));
        *expr = if is_in_variable {
            // The index may assign to the variable, which is read after it.
            let item = item(slot, base, quote_spanned!(span=> index), how);
            Expr::Verbatim(quote_spanned!(span=> (match #index { index => #item })))
        } else {
            item(slot, base, index, how)
        };
        proof::precede(expr, steps);
        Ok(item_tree(callee, &base_tree, &index_tree, bracket))
    }

    /// The members of a `View`.
    pub(super) fn view(&mut self, base: &mut Expr, range: &mut Expr) -> Result<Tree> {
        let base = self.indexed(base)?;
        let Expr::Range(range) = range else { unreachable!("the caller found a range") };
        let inclusive = matches!(range.limits, RangeLimits::Closed(_));
        let mut bound = |end: &mut Option<Box<Expr>>| -> Result<_> {
            let Some(end) = end else { return Ok(optional(None)) };
            let tree = self.expr(end)?;
            **end = position(end);
            Ok(optional(Some(tree)))
        };
        let (start, end) = (bound(&mut range.start)?, bound(&mut range.end)?);
        Ok(quote!(&#base, &t::Span { start: #start, end: #end, inclusive: #inclusive }))
    }

    /// What a `for` loop goes over. Each adaptor is named as `Iterator`'s, and so no other trait's.
    pub(super) fn items(&mut self, expr: &mut Expr) -> Result<Tree> {
        let mut calls = Vec::new();
        self.peel(expr);
        while let Expr::MethodCall(call) = expr {
            match (call.method.to_string().as_str(), call.args.len()) {
                ("rev" | "enumerate", 0) | ("step_by", 1) => {
                    calls.insert(0, (call.method.clone(), call.args.first().cloned()));
                }
                (name, 0) if NEEDLESS.contains(&name) => {}
                _ => break,
            }
            *expr = std::mem::replace(&mut call.receiver, Expr::PLACEHOLDER);
            self.peel(expr);
        }
        let (node, base) = match expr {
            Expr::Range(range) => (quote!(Range), self.range(range)?),
            _ => {
                let base =
                    if self.is_free(expr) { self.indexed(expr)? } else { self.argument(expr)? };
                *expr = support_call(start(expr), "items::each", &*expr);
                (quote!(Each), base)
            }
        };
        let (is_range, count, mut adaptors) = (is_range(expr), calls.len(), Vec::new());
        for (position, (method, mut step)) in calls.iter().cloned().enumerate() {
            let adaptor = match &mut step {
                Some(step) => {
                    let span = start(step);
                    let step = located(self.expr(step)?, span, None);
                    quote!(StepBy(#step))
                }
                None => quote!(Rev),
            };
            let span = generated(method.span());
            *expr = Expr::Verbatim(
                quote_spanned!(span=> ::core::iter::Iterator::#method(#expr, #step)),
            );
            if method != "enumerate" {
                adaptors.push(adaptor);
                continue;
            }
            let is_repeated = calls[..position].iter().any(|call| call.0 == method);
            if is_repeated || position + 1 < count && (is_range || position > 0) {
                return Err(unsupported(method, "`enumerate` here: put it last"));
            }
            let (slot, pair) = (self.new_slot(span), self.types.len());
            *expr = Expr::Verbatim(quote_spanned!(span=> #slot.each(#expr)));
            self.types.push(slot);
            adaptors.push(quote!(Enumerate(#pair)));
        }
        Ok(quote!(t::Items::#node(#base, &[#(t::Adaptor::#adaptors),*])))
    }

    pub(super) fn range(&mut self, range: &mut ExprRange) -> Result<Tree> {
        let inclusive = matches!(range.limits, RangeLimits::Closed(_));
        let (Some(first), Some(last)) = (&mut range.start, &mut range.end) else {
            return Err(unsupported(range, "a range without both ends"));
        };
        let (from, to) = (self.expr(first)?, self.expr(last)?);
        **first = support_call(start(first), "kept::number", &*first);
        Ok(quote!(t::Range { start: #from, end: #to, inclusive: #inclusive }))
    }
}
