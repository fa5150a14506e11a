//! Expressions that name or build values.

use super::capture::Use;
use super::items::position;
use super::scope::{Access, Lowering, start};
use super::{Tree, located, optional, proof, support_call, unsupported, unwrap};
use crate::element::member_name;
use crate::generated;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprLit, ExprStruct, Lit, Path, Result, UnOp};

const VARIANTS: [&str; 4] = ["None", "Less", "Equal", "Greater"];
/// A closure past these cannot run anywhere, and rustc would be slow to say so, or crash.
const MOST_EXPRESSIONS: usize = 50_000;
const MOST_LEVELS: usize = 1000;

impl Lowering {
    /// Rewrites `expr` for the host, and returns its tree.
    pub(crate) fn expr(&mut self, expr: &mut Expr) -> Result<Tree> {
        (self.depth, self.size) = (self.depth + 1, self.size + 1);
        if self.depth > MOST_LEVELS || self.size > MOST_EXPRESSIONS {
            let message = format!(
                "device code is limited to {MOST_EXPRESSIONS} expressions, nested {MOST_LEVELS} \
                 deep: use a loop, or a table in a buffer"
            );
            return Err(Error::new(start(expr), message));
        }
        let tree = self.peeled(expr);
        self.depth -= 1;
        tree
    }

    fn peeled(&mut self, expr: &mut Expr) -> Result<Tree> {
        if !self.peel(expr) && matches!(self.access(expr), Some((_, Access::Borrowed))) {
            return Err(unsupported(expr, "copying a `&mut`: write `*` before it, for its value"));
        }
        if let Some(literal) = literal(expr)? {
            let slot = self.slot(expr);
            return Ok(quote!(t::Expr::Literal(#literal, #slot)));
        }
        let (span, is_in_variable) = (start(expr), self.is_in_variable(expr));
        let is_view = self.is_view(expr);
        Ok(match expr {
            Expr::Path(_) => self.path(expr),
            Expr::Field(_) | Expr::Unary(_) if self.is_free(expr) => self.captured_value(expr),
            Expr::Const(_) => self.constant_value(expr),
            Expr::Field(_) if is_in_variable => {
                let (tree, steps) = (self.in_variable(expr), proof::steps(expr));
                proof::precede(expr, steps);
                tree
            }
            Expr::Field(syn::ExprField { base, member, .. }) => {
                let (tree, name) = (self.expr(base)?, member_name(member));
                let base = quote_spanned!(generated(span)=> &(#base));
                *expr = Expr::Verbatim(proof::own_field(base, member));
                quote!(t::Expr::Field(&#tree, #name))
            }
            Expr::Index(_) => self.index(expr)?,
            Expr::Tuple(tuple) if tuple.elems.is_empty() => quote!(t::Expr::Unit),
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => {
                let items = self.exprs(elems.iter_mut())?;
                let slot = self.slot(expr);
                quote!(t::Expr::Items(&[#(#items),*], #slot))
            }
            Expr::Repeat(repeat) => {
                let item = self.expr(&mut repeat.expr)?;
                let slot = self.slot(expr);
                quote!(t::Expr::Repeat(&#item, #slot))
            }
            // Only a variant has no fields.
            Expr::Struct(literal) if literal.fields.is_empty() && literal.rest.is_none() => {
                self.constant_value(expr)
            }
            Expr::Struct(literal) => {
                let (parts, path) = (self.struct_parts(literal)?, literal.path.clone());
                let slot = self.slot(expr);
                let variant = self.variant(self.types[slot], quote!(#path { .. }));
                quote!(t::Expr::Struct(#parts, #variant, #slot))
            }
            Expr::Unary(_) | Expr::Binary(_) | Expr::Cast(_) | Expr::Assign(_) => {
                self.operator(expr)?
            }
            Expr::Call(_) => self.call(expr)?,
            Expr::MethodCall(_) => self.method_call(expr)?,
            Expr::Macro(_) => self.macro_call(expr)?,
            Expr::Reference(_) if is_view => {
                let tree = self.argument(expr)?;
                *expr = support_call(span, "kept::value", &*expr);
                tree
            }
            Expr::Reference(_) | Expr::RawAddr(_) => {
                let what = "a reference here: every value is a copy, so leave it out";
                return Err(unsupported(expr, what));
            }
            Expr::Closure(_) => {
                let what = "a nested closure: write a `#[device]` function, and call it here";
                return Err(unsupported(expr, what));
            }
            Expr::Range(_) => {
                return Err(unsupported(
                    expr,
                    "a range here: only in `for`, `contains` and `[..]`",
                ));
            }
            _ => self.control(expr)?,
        })
    }

    pub(super) fn exprs<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a mut Expr>,
    ) -> Result<Vec<Tree>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    /// The tree of a variable, or of a chain of fields of one.
    pub(super) fn in_variable(&mut self, expr: &mut Expr) -> Tree {
        let Expr::Field(field) = expr else { return self.path(expr) };
        let (base, name) = (self.in_variable(&mut field.base), member_name(&field.member));
        quote!(t::Expr::Field(&#base, #name))
    }

    /// The left side of an assignment, which needs [`proof::steps`].
    pub(super) fn place(&mut self, expr: &mut Expr) -> Result<Tree> {
        self.peel(expr);
        if self.is_free(expr) {
            let message = "a `cl!` closure cannot change what it captures: \
                           return the value, or use `atomic()` with `for_each`";
            return Err(Error::new_spanned(expr, message));
        }
        Ok(match expr {
            Expr::Path(path) => {
                let variable = path.path.get_ident().and_then(|ident| self.variable(ident));
                let variable = variable.expect("a name that is not free is a variable");
                self.note_assignment(variable);
                quote!(t::Expr::Variable(#variable))
            }
            Expr::Field(field) => {
                let (base, name) = (self.place(&mut field.base)?, member_name(&field.member));
                quote!(t::Expr::Field(&#base, #name))
            }
            Expr::Index(syn::ExprIndex { expr: base, index, bracket_token, .. }) => {
                let (base, tree) = (self.place(base)?, self.expr(index)?);
                **index = position(index);
                located(quote!(t::Expr::Index(&#base, &#tree)), bracket_token.span.open(), None)
            }
            _ => return Err(unsupported(expr, "assigning to this")),
        })
    }

    fn path(&mut self, expr: &mut Expr) -> Tree {
        let Expr::Path(path) = &*expr else { unreachable!("the caller matched a path") };
        let ident = path.path.get_ident().filter(|_| path.qself.is_none());
        // No kernel argument can be an `Option` or an `Ordering`. Whatever has the name of one of
        // their variants becomes a constant, with the type and the value that it really has.
        let is_variant = |name: &syn::Ident| VARIANTS.iter().any(|variant| name.unraw() == variant);
        if let Some(variable) = ident.and_then(|ident| self.variable(ident)) {
            quote!(t::Expr::Variable(#variable))
        } else if ident.is_some_and(|ident| !is_variant(ident)) {
            self.captured_value(expr)
        } else {
            self.constant_value(expr)
        }
    }

    /// All that a `#[device]` function can name outside itself is constant.
    fn captured_value(&mut self, expr: &mut Expr) -> Tree {
        if self.function.is_some() {
            return self.constant_value(expr);
        }
        let capture = self.capture(expr, Use::Value);
        quote!(t::Expr::Capture(#capture))
    }

    fn constant_value(&mut self, expr: &mut Expr) -> Tree {
        *expr = fixed(expr);
        self.slot(expr);
        let constant = self.constant(support_call(expr.span(), "Constant::of", &*expr));
        quote!(t::Expr::Constant(#constant))
    }

    fn struct_parts(&mut self, literal: &mut ExprStruct) -> Result<Tree> {
        let mut fields = Vec::new();
        for field in &mut literal.fields {
            let (name, value) = (member_name(&field.member), self.expr(&mut field.expr)?);
            if !matches!(field.expr, Expr::Path(_)) {
                field.colon_token.get_or_insert_default();
            }
            fields.push(quote!((#name, #value)));
        }
        let rest = literal.rest.as_mut().map(|rest| self.expr(rest)).transpose()?;
        let rest = optional(rest.map(|rest| quote!(&#rest)));
        Ok(quote!(&[#(#fields),*], #rest))
    }
}

/// The tree of a literal. A minus sign is part of it, since `128` is no `i8`.
pub(super) fn literal(expr: &Expr) -> Result<Option<Tree>> {
    match expr {
        Expr::Lit(ExprLit { lit, .. }) => signed_literal(lit, "").map(Some),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            let mut operand = (*unary.expr).clone();
            unwrap(&mut operand);
            match operand {
                Expr::Lit(ExprLit { lit, .. }) => signed_literal(&lit, "-").map(Some),
                _ => Ok(None),
            }
        }
        _ => Ok(None),
    }
}

fn signed_literal(literal: &Lit, sign: &str) -> Result<Tree> {
    let number = |digits: &str| format!("{sign}{digits}").replace("--", "");
    let digits = match literal {
        Lit::Bool(value) => u8::from(value.value).to_string(),
        Lit::Byte(byte) => byte.value().to_string(),
        Lit::Int(integer) if !integer.suffix().starts_with('f') => number(integer.base10_digits()),
        Lit::Int(whole) => return Ok(float(&number(whole.base10_digits()))),
        Lit::Float(fraction) => return Ok(float(&number(fraction.base10_digits()))),
        Lit::ByteStr(_) => {
            return Err(unsupported(
                literal,
                "a byte string here: compare a list with it, or search for it",
            ));
        }
        _ => return Err(unsupported(literal, "text: write bytes, as in `b'a'` or `b\"ab\"`")),
    };
    let value: i128 = digits.parse().map_err(|_| unsupported(literal, "128-bit integers"))?;
    Ok(quote!(t::Literal::Integer(#value)))
}

fn float(digits: &str) -> Tree {
    quote!(t::Literal::Float(#digits))
}

pub(super) fn last_name(path: &Path) -> String {
    path.segments.last().map(|segment| segment.ident.unraw().to_string()).unwrap_or_default()
}

/// `expr` as a constant of a type that can be written into a program.
pub(super) fn fixed(expr: &Expr) -> Expr {
    let value = support_call(expr.span(), "fixed", expr);
    Expr::Verbatim(quote_spanned!(generated(expr.span())=> const { #value }))
}
