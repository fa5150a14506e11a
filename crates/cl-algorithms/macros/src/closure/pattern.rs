//! Patterns, which the host keeps as they are.
//!
//! What a path in a pattern names depends on the type that is matched there. So that type has a slot,
//! which a proof fills by taking the whole value apart.

use super::expr::{fixed, literal};
use super::scope::{Access, Lowering};
use super::slot::Slot;
use super::{Tree, optional, support_call, unsupported};
use crate::element::member_name;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Pat, RangeLimits, Result, parse_quote};

/// The value that some patterns are matched with.
#[derive(Default)]
pub(crate) struct Subject {
    /// For its type, once a pattern needs that.
    pub(super) slot: Option<Slot>,
}

impl Subject {
    pub(crate) fn is(self, value: &mut Expr) {
        if let Some(slot) = self.slot {
            *value = Expr::Verbatim(quote_spanned!(slot.span()=> #slot.matches(#value)));
        }
    }

    pub(super) fn among(self, items: &mut Expr) {
        if let Some(slot) = self.slot {
            *items = Expr::Verbatim(quote_spanned!(slot.span()=> #slot.each(#items)));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Unguarded,
    Guarded,
    /// It only declares its variables.
    Unused,
}

/// Where a part of a pattern stands.
#[derive(Clone, Copy)]
struct Position<'a> {
    /// The index of the first variable of the whole pattern.
    first: usize,
    kind: Kind,
    in_alternative: bool,
    /// Makes a pattern for the whole value that has the given one here, unless this is the whole.
    route: Option<&'a dyn Fn(TokenStream) -> TokenStream>,
}

impl Position<'_> {
    fn around(self, inner: TokenStream) -> TokenStream {
        self.route.map_or(inner.clone(), |route| route(inner))
    }
}

/// Drops each `&` and `ref`: in a `#[device]` function a value stands in for a reference.
struct ByValue;

impl VisitMut for ByValue {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        visit_mut::visit_pat_mut(self, pattern);
        match pattern {
            Pat::Reference(reference) if reference.mutability.is_none() => {
                *pattern = (*reference.pat).clone();
            }
            Pat::Ident(name) if name.mutability.is_none() => name.by_ref = None,
            _ => {}
        }
    }
}

impl Lowering {
    /// Declares the variables of a pattern, and returns its tree.
    pub(super) fn pattern(
        &mut self,
        subject: &mut Subject,
        pattern: &mut Pat,
        kind: Kind,
    ) -> Result<Tree> {
        if self.function.is_some() {
            ByValue.visit_pat_mut(pattern);
        }
        let first = self.variable_count();
        self.part(subject, pattern, Position { first, kind, in_alternative: false, route: None })
    }

    fn part(&mut self, subject: &mut Subject, pattern: &Pat, at: Position<'_>) -> Result<Tree> {
        Ok(match pattern {
            Pat::Wild(_) => quote!(t::Pattern::Any),
            Pat::Paren(inner) => self.part(subject, &inner.pat, at)?,
            Pat::Type(typed) => self.part(subject, &typed.pat, at)?,
            Pat::Ident(name) if name.by_ref.is_some() => return Err(references(pattern)),
            Pat::Reference(_) => return Err(references(pattern)),
            Pat::Ident(syn::PatIdent { ident, mutability: None, subpat: None, .. })
                if ident.unraw().to_string().starts_with(char::is_uppercase) =>
            {
                self.named_value(subject, &parse_quote!(#ident), at)
            }
            Pat::Ident(_) if at.kind == Kind::Guarded && at.in_alternative => {
                let what = "a guard on alternatives that bind variables: write one arm for each";
                return Err(unsupported(pattern, what));
            }
            Pat::Ident(name) => {
                let access = name.mutability.map_or(Access::Immutable, |_| Access::Mutable);
                let variable = self.declare(&name.ident, access, at.first);
                let inner = match &name.subpat {
                    Some((_, inner)) => self.part(subject, inner, at)?,
                    None => quote!(t::Pattern::Any),
                };
                quote!(t::Pattern::Bind(#variable, &#inner))
            }
            Pat::Path(path) => self.named_value(subject, &Expr::Path(path.clone()), at),
            Pat::Lit(value) => {
                let value = self.bound(&Expr::Lit(value.clone()))?;
                quote!(t::Pattern::Equal(#value))
            }
            Pat::Range(range) => {
                let start = optional(range.start.as_ref().map(|e| self.bound(e)).transpose()?);
                let end = optional(range.end.as_ref().map(|e| self.bound(e)).transpose()?);
                let inclusive = matches!(range.limits, RangeLimits::Closed(_));
                quote!(t::Pattern::Range { start: #start, end: #end, inclusive: #inclusive })
            }
            Pat::Or(choice) => {
                let at = Position { in_alternative: true, ..at };
                let cases = choice.cases.iter().map(|case| self.part(subject, case, at));
                let cases = cases.collect::<Result<Vec<_>>>()?;
                quote!(t::Pattern::Or(&[#(#cases),*]))
            }
            Pat::Tuple(tuple) => self.parts(subject, &tuple.elems, at, &|all| quote!((#all)))?,
            Pat::Slice(array) => self.parts(subject, &array.elems, at, &|all| quote!([#all]))?,
            Pat::TupleStruct(syn::PatTupleStruct { path, elems, .. }) => {
                let parts = self.parts(subject, elems, at, &|all| quote!(#path(#all)))?;
                self.named(subject, quote!(#path(..)), parts, at)
            }
            Pat::Struct(syn::PatStruct { path, fields, .. }) => {
                let fields = fields.iter().map(|syn::FieldPat { member, pat, .. }| {
                    let route = |inner| at.around(quote!(#path { #member: #inner, .. }));
                    let inner = self.part(subject, pat, Position { route: Some(&route), ..at })?;
                    let name = member_name(member);
                    Ok(quote!((#name, #inner)))
                });
                let fields = fields.collect::<Result<Vec<_>>>()?;
                let fields = quote!(t::Pattern::Fields(&[#(#fields),*]));
                self.named(subject, quote!(#path { .. }), fields, at)
            }
            _ => return Err(unsupported(pattern, "this pattern")),
        })
    }

    /// The patterns in a tuple or an array, which `enclose` puts in their brackets.
    fn parts<'p>(
        &mut self,
        subject: &mut Subject,
        parts: impl IntoIterator<Item = &'p Pat>,
        at: Position<'_>,
        enclose: &dyn Fn(TokenStream) -> TokenStream,
    ) -> Result<Tree> {
        let (parts, mut front, mut back) = (Vec::from_iter(parts), Vec::new(), None);
        for (position, part) in parts.iter().enumerate() {
            let route = |inner: TokenStream| {
                let all = parts.iter().enumerate().map(|(i, part)| match part {
                    _ if i == position => inner.clone(),
                    Pat::Rest(_) => quote!(..),
                    _ => quote!(_),
                });
                at.around(enclose(quote!(#(#all,)*)))
            };
            let at = Position { route: Some(&route), ..at };
            match part {
                Pat::Rest(_) => back = Some(Vec::new()),
                _ => back.as_mut().unwrap_or(&mut front).push(self.part(subject, part, at)?),
            }
        }
        let back = back.unwrap_or_default();
        Ok(quote!(t::Pattern::Items { front: &[#(#front),*], back: &[#(#back),*] }))
    }

    /// The slot of the type that is matched here.
    fn slot_at(&mut self, subject: &mut Subject, at: Position<'_>, span: Span) -> Slot {
        let whole = Slot::new(subject.slot.get_or_insert_with(|| self.new_slot(span)).number, span);
        let Some(route) = at.route else { return whole };
        let slot = self.new_slot(span);
        let route = route(quote_spanned!(slot.span()=> part));
        self.proofs.push(quote_spanned! {slot.span()=>
            match #whole.any() { #route => { let _ = #slot.matches(part); } _ => () }
        });
        slot
    }

    /// `parts`, as those of the struct or variant that `outline` matches.
    fn named(
        &mut self,
        subject: &mut Subject,
        outline: TokenStream,
        parts: Tree,
        at: Position<'_>,
    ) -> Tree {
        if at.kind == Kind::Unused {
            return parts;
        }
        let slot = self.slot_at(subject, at, outline.span());
        let variant = self.variant(slot, outline);
        quote!(t::Pattern::Named(#variant, &#parts))
    }

    fn named_value(&mut self, subject: &mut Subject, path: &Expr, at: Position<'_>) -> Tree {
        let (slot, value) = (self.slot_at(subject, at, path.span()), fixed(path));
        let value = quote_spanned!(slot.span()=> #slot.matches(#value));
        let constant = self.constant(support_call(path.span(), "Constant::of", value));
        quote!(t::Pattern::Equal(t::Bound::Constant(#constant)))
    }

    fn bound(&mut self, expr: &Expr) -> Result<Tree> {
        if let Some(literal) = literal(expr)? {
            return Ok(quote!(t::Bound::Literal(#literal)));
        }
        let constant = self.constant(support_call(expr.span(), "Constant::of", fixed(expr)));
        Ok(quote!(t::Bound::Constant(#constant)))
    }
}

fn references(pattern: &Pat) -> syn::Error {
    unsupported(pattern, "a reference pattern here: items come by value, so leave it out")
}
