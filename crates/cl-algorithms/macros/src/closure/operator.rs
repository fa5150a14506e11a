//! Operators, casts and assignments.

use super::expr::literal;
use super::scope::Lowering;
use super::{Tree, located, proof, support_call, unsupported, unwrap};
use crate::generated;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, Ident, Result, Stmt, UnOp};

impl Lowering {
    pub(super) fn operator(&mut self, expr: &mut Expr) -> Result<Tree> {
        let span = expr.span();
        Ok(match expr {
            Expr::Unary(unary) => {
                let (function, node) = unary_operator(unary.op)?;
                let operand = self.expr(&mut unary.expr)?;
                *expr = support_call(span, function, &unary.expr);
                quote!(t::Expr::#node(&#operand))
            }
            Expr::Binary(binary) => {
                let (op, (tree, host)) = (binary.op, self.binary(binary)?);
                if let Some(host) = host {
                    *expr = host;
                }
                let divides = matches!(
                    op,
                    BinOp::Div(_) | BinOp::Rem(_) | BinOp::DivAssign(_) | BinOp::RemAssign(_)
                );
                if divides { located(tree, op.span(), None) } else { tree }
            }
            Expr::Cast(cast) => {
                let operand = match literal_under_cast(&cast.expr, self.slots.len())? {
                    Some(operand) => operand,
                    None => self.expr(&mut cast.expr)?,
                };
                let slot = self.slot(expr);
                quote!(t::Expr::Cast(&#operand, #slot))
            }
            Expr::Assign(assign) => {
                let value = self.expr(&mut assign.right)?;
                let mut steps = TokenStream::new();
                let target = self.assignee(&mut assign.left, &mut steps)?;
                proof::precede(expr, steps);
                quote!(t::Expr::Assign(&#target, &#value))
            }
            _ => unreachable!("the caller matched an operator"),
        })
    }

    /// The tree, and what replaces the expression on the host.
    fn binary(&mut self, binary: &mut ExprBinary) -> Result<(Tree, Option<Expr>)> {
        let span = binary.span();
        let ExprBinary { left, op, right, .. } = binary;
        if let BinOp::And(_) | BinOp::Or(_) = op {
            let node = if let BinOp::And(_) = op { quote!(And) } else { quote!(Or) };
            let (left, right) = (self.expr(left)?, self.expr(right)?);
            return Ok((quote!(t::Expr::#node(&#left, &#right)), None));
        }
        let symbol = op.to_token_stream().to_string();
        let find = |table: &[(&str, &'static str)], symbol: &str| {
            table.iter().find(|row| row.0 == symbol).map(|row| row.1)
        };
        let plain =
            find(COMPARISONS, &symbol).map(|name| (name, quote!(Compare), quote!(Relation)));
        let plain =
            plain.or(find(ARITHMETIC, &symbol).map(|n| (n, quote!(Binary), quote!(Operator))));
        if let Some((name, node, kind)) = plain {
            let (first, second) = (self.expr(left)?, self.expr(right)?);
            let variant = variant(name);
            let host = support_call(span, name, quote!(#left, #right));
            return Ok((quote!(t::Expr::#node(t::#kind::#variant, &#first, &#second)), Some(host)));
        }
        let name = symbol.strip_suffix('=').and_then(|symbol| find(ARITHMETIC, symbol));
        let name = name.ok_or_else(|| unsupported(*op, "this operator"))?;
        let (value, place) = (self.expr(right)?, self.place(left)?);
        let (variant, span) = (variant(name), generated(span));
        // Rust evaluates the right side first, and the place once.
        let update = support_call(span, name, quote_spanned!(span=> *place, operand));
        let mut host = Expr::Verbatim(quote_spanned! {span=> {
            let (operand, place) = (#right, &mut #left);
            *place = #update;
        }});
        proof::precede(&mut host, proof::steps(left));
        let tree = quote!(t::Expr::Update(t::Operator::#variant, &#place, &#value));
        Ok((tree, Some(host)))
    }

    /// A place, `_`, or a tuple or array of those.
    fn assignee(&mut self, expr: &mut Expr, steps: &mut TokenStream) -> Result<Tree> {
        unwrap(expr);
        Ok(match expr {
            Expr::Infer(_) => quote!(t::Assignee::Ignored),
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => {
                let parts = elems.iter_mut().map(|part| self.assignee(part, steps));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                quote!(t::Assignee::Parts(&[#(#parts),*]))
            }
            _ => {
                let place = self.place(expr)?;
                steps.extend(proof::steps(expr));
                quote!(t::Assignee::Place(#place))
            }
        })
    }
}

/// Each operator with its support function.
const ARITHMETIC: &[(&str, &str)] = &[
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul"),
    ("/", "div"),
    ("%", "rem"),
    ("&", "and"),
    ("|", "or"),
    ("^", "xor"),
    ("<<", "shl"),
    (">>", "shr"),
];
const COMPARISONS: &[(&str, &str)] =
    &[("==", "eq"), ("!=", "ne"), ("<", "lt"), ("<=", "le"), (">", "gt"), (">=", "ge")];

/// The tree's name for a support function.
fn variant(function: &str) -> Ident {
    Ident::new(&(function[..1].to_uppercase() + &function[1..]), Span::call_site())
}

fn unary_operator(op: UnOp) -> Result<(&'static str, Tree)> {
    match op {
        UnOp::Neg(_) => Ok(("neg", quote!(Negate))),
        UnOp::Not(_) => Ok(("not", quote!(Not))),
        _ => Err(unsupported(op, "`*` on a variable: parameters are values, not references")),
    }
}

/// A literal without a suffix takes its type from the cast, which a slot would hide from rustc.
/// Such an operand stays as it is, and its tree refers to the slot of the cast.
fn literal_under_cast(operand: &Expr, slot: usize) -> Result<Option<Tree>> {
    let mut operand = operand.clone();
    unwrap(&mut operand);
    Ok(match &operand {
        Expr::Lit(syn::ExprLit { lit: lit @ (syn::Lit::Int(_) | syn::Lit::Float(_)), .. })
            if lit.suffix().is_empty() =>
        {
            literal(&operand)?.map(|literal| quote!(t::Expr::LiteralForCast(#literal, #slot)))
        }
        Expr::Unary(unary) if !matches!(unary.op, UnOp::Deref(_)) => {
            let (_, node) = unary_operator(unary.op)?;
            literal_under_cast(&unary.expr, slot)?.map(|inner| quote!(t::Expr::#node(&#inner)))
        }
        Expr::Block(block) if block.label.is_none() => match &block.block.stmts[..] {
            [Stmt::Expr(inner, None)] => literal_under_cast(inner, slot)?,
            _ => None,
        },
        _ => None,
    })
}
