//! Patterns, which the host keeps as they are.

use super::expr::{fixed, literal};
use super::scope::Lowering;
use super::{Tree, optional, proof, support_call, unsupported};
use crate::element::member_name;
use crate::generated;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Pat, RangeLimits, Result, parse_quote};

/// Where a part of a pattern stands.
#[derive(Clone, Copy)]
struct Position {
    /// The index of the first variable of the whole pattern.
    first: usize,
    kind: Kind,
    in_alternative: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Irrefutable,
    Refutable,
    Guarded,
}

impl Lowering {
    /// Declares the variables of a pattern that always matches, and returns its tree.
    pub(super) fn pattern(&mut self, pattern: &Pat) -> Result<Tree> {
        self.whole(pattern, Kind::Irrefutable)
    }

    /// As [`Self::pattern`], for one that `scrutinee` may not match.
    pub(super) fn test(
        &mut self,
        scrutinee: &mut Expr,
        pattern: &Pat,
        guard: bool,
    ) -> Result<Tree> {
        proof::no_bare_variants(scrutinee, pattern);
        self.whole(pattern, if guard { Kind::Guarded } else { Kind::Refutable })
    }

    fn whole(&mut self, pattern: &Pat, kind: Kind) -> Result<Tree> {
        self.part(pattern, Position { first: self.variable_count(), kind, in_alternative: false })
    }

    pub(super) fn patterns<'a>(&mut self, all: impl Iterator<Item = &'a Pat>) -> Result<Vec<Tree>> {
        all.map(|pattern| self.pattern(pattern)).collect()
    }

    fn part(&mut self, pattern: &Pat, at: Position) -> Result<Tree> {
        Ok(match pattern {
            Pat::Wild(_) => quote!(t::Pattern::Any),
            Pat::Paren(inner) => self.part(&inner.pat, at)?,
            Pat::Type(typed) => self.part(&typed.pat, at)?,
            Pat::Ident(name) if name.by_ref.is_some() => return Err(references(pattern)),
            Pat::Reference(_) => return Err(references(pattern)),
            Pat::Ident(syn::PatIdent { ident, mutability: None, subpat: None, .. })
                if ident.unraw().to_string().starts_with(char::is_uppercase) =>
            {
                self.named_value(&parse_quote!(#ident))
            }
            Pat::Ident(_) if at.kind == Kind::Guarded && at.in_alternative => {
                let what = "a guard on alternatives that bind variables: write one arm for each";
                return Err(unsupported(pattern, what));
            }
            Pat::Ident(name) => {
                let variable = self.declare(&name.ident, at.first);
                let inner = match &name.subpat {
                    Some((_, inner)) => self.part(inner, at)?,
                    None => quote!(t::Pattern::Any),
                };
                quote!(t::Pattern::Bind(#variable, &#inner))
            }
            Pat::Path(path) => self.named_value(&Expr::Path(path.clone())),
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
                let cases = choice.cases.iter().map(|case| self.part(case, at));
                let cases = cases.collect::<Result<Vec<_>>>()?;
                quote!(t::Pattern::Or(&[#(#cases),*]))
            }
            Pat::Tuple(syn::PatTuple { elems, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
            | Pat::Slice(syn::PatSlice { elems, .. }) => {
                let (mut front, mut back) = (Vec::new(), None);
                for element in elems {
                    match element {
                        Pat::Rest(_) => back = Some(Vec::new()),
                        _ => back.as_mut().unwrap_or(&mut front).push(self.part(element, at)?),
                    }
                }
                let back = back.unwrap_or_default();
                quote!(t::Pattern::Items { front: &[#(#front),*], back: &[#(#back),*] })
            }
            Pat::Struct(shape)
                if shape.fields.is_empty() && at.kind == Kind::Irrefutable && at.in_alternative =>
            {
                return Err(unsupported(pattern, "`{ .. }` among these alternatives: write `_`"));
            }
            Pat::Struct(shape) => {
                let fields = shape.fields.iter().map(|field| {
                    let name = member_name(&field.member);
                    self.part(&field.pat, at).map(|inner| quote!((#name, #inner)))
                });
                let fields = fields.collect::<Result<Vec<_>>>()?;
                quote!(t::Pattern::Fields(&[#(#fields),*]))
            }
            _ => return Err(unsupported(pattern, "this pattern")),
        })
    }

    fn named_value(&mut self, path: &Expr) -> Tree {
        let named = support_call(path.span(), "Named::new", fixed(path));
        let constant = quote_spanned!(generated(path.span())=> #named.pattern_constant());
        let constant = self.constant(Expr::Verbatim(constant));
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
    unsupported(pattern, "reference patterns: parameters are values, not references")
}
