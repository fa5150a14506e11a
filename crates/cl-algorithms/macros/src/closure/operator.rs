//! Operators, casts and assignments.

use super::expr::literal;
use super::items::text;
use super::scope::{Lowering, start};
use super::slot::Slot;
use super::{Tree, located, proof, support_call, unsupported, unwrap};
use crate::support;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, Ident, Result, Stmt, UnOp};

/// The operator `op` on the host, for the call in `slot`.
fn applied(slot: Slot, op: &str, operands: TokenStream, by_literal: bool) -> Expr {
    let (span, private) = (slot.span(), support(slot.span()));
    let shape = match op {
        _ if COMPARISONS.iter().any(|row| row.1 == op) => "related",
        _ if by_literal && op.starts_with("Sh") => "counted",
        _ if ["Neg", "Not", "Shl", "Shr"].contains(&op.trim_end_matches("Assign")) => "keeping",
        _ => "alike",
    };
    let (op, shape) = (Ident::new(op, span), Ident::new(shape, span));
    Expr::Verbatim(quote_spanned!(span=> #slot.operands(#private::op::#op, #operands).#shape()))
}

impl Lowering {
    pub(super) fn operator(&mut self, expr: &mut Expr) -> Result<Tree> {
        let span = start(expr);
        Ok(match expr {
            Expr::Unary(syn::ExprUnary { op, expr: operand, .. }) => {
                let (op, node) = unary_operator(*op)?;
                let (tree, (slot, callee)) = (self.expr(operand)?, self.callee(span));
                *expr = applied(slot, op, quote!(#operand, ()), false);
                quote!(t::Expr::Overloaded(#callee, &t::Expr::#node(&#tree)))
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
                let operand = match literal_under_cast(&cast.expr, self.types.len())? {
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
        let ExprBinary { left, op, right, .. } = binary;
        if let BinOp::And(_) | BinOp::Or(_) = op {
            let node = if let BinOp::And(_) = op { quote!(And) } else { quote!(Or) };
            let (left, right) = (self.expr(left)?, self.expr(right)?);
            return Ok((quote!(t::Expr::#node(&#left, &#right)), None));
        }
        let symbol = op.to_token_stream().to_string();
        if let Some((_, name)) = COMPARISONS.iter().find(|row| row.0 == symbol)
            && let texts @ ([Some(_), None] | [None, Some(_)]) = [text(left), text(right)]
        {
            let list = if texts[0].is_some() { right } else { left };
            let (tree, relation) = (self.pattern_argument(list)?, variant(name));
            let [first, second] = texts.map(|text| text.unwrap_or(tree.clone()));
            let host = support_call(op.span(), "text::compared", &**list);
            return Ok((
                quote!(t::Expr::Compare(t::Relation::#relation, &#first, &#second)),
                Some(host),
            ));
        }
        let (slot, callee) = self.callee(op.span());
        unwrap(right);
        let by_literal =
            matches!(&**right, Expr::Lit(syn::ExprLit { lit, .. }) if lit.suffix().is_empty());
        let find = |table: &[(&str, &'static str)], symbol: &str| {
            table.iter().find(|row| row.0 == symbol).map(|row| row.1)
        };
        let plain =
            find(COMPARISONS, &symbol).map(|name| (name, quote!(Compare), quote!(Relation)));
        let plain =
            plain.or(find(ARITHMETIC, &symbol).map(|n| (n, quote!(Binary), quote!(Operator))));
        let (tree, host) = if let Some((name, node, kind)) = plain {
            let (first, second, variant) = (self.expr(left)?, self.expr(right)?, variant(name));
            let host = applied(slot, name, quote!(#left, #right), by_literal);
            (quote!(t::Expr::#node(t::#kind::#variant, &#first, &#second)), host)
        } else {
            let name = symbol.strip_suffix('=').and_then(|symbol| find(ARITHMETIC, symbol));
            let name = name.ok_or_else(|| unsupported(*op, "this operator"))?;
            let (value, place) = (self.expr(right)?, self.place(left)?);
            let (variant, span) = (variant(name), slot.span());
            // Rust evaluates the right side first, and the place once.
            let operands = quote_spanned!(span=> *place, operand);
            let update = applied(slot, &format!("{name}Assign"), operands, by_literal);
            let mut host = Expr::Verbatim(quote_spanned! {span=> {
                let (operand, place) = (#right, &mut #left);
                *place = #update;
            }});
            proof::precede(&mut host, proof::steps(left));
            (quote!(t::Expr::Update(t::Operator::#variant, &#place, &#value)), host)
        };
        Ok((quote!(t::Expr::Overloaded(#callee, &#tree)), Some(host)))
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

/// Each operator with the name of its trait.
const ARITHMETIC: &[(&str, &str)] = &[
    ("+", "Add"),
    ("-", "Sub"),
    ("*", "Mul"),
    ("/", "Div"),
    ("%", "Rem"),
    ("&", "BitAnd"),
    ("|", "BitOr"),
    ("^", "BitXor"),
    ("<<", "Shl"),
    (">>", "Shr"),
];
const COMPARISONS: &[(&str, &str)] =
    &[("==", "Eq"), ("!=", "Ne"), ("<", "Lt"), ("<=", "Le"), (">", "Gt"), (">=", "Ge")];

/// The tree's name for an operator.
fn variant(name: &str) -> Ident {
    format_ident!("{}", name.trim_start_matches("Bit"), span = Span::call_site())
}

fn unary_operator(op: UnOp) -> Result<(&'static str, Tree)> {
    match op {
        UnOp::Neg(_) => Ok(("Neg", quote!(Negate))),
        UnOp::Not(_) => Ok(("Not", quote!(Not))),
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
