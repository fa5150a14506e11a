//! The arguments of a call. A `&` is dropped, and a `&mut` becomes a copy that is written back.

use super::items::{is_range, item, item_tree};
use super::scope::{Access, Lowering, start};
use super::slot::Slot;
use super::{Tree, proof, support_call, unwrap};
use crate::element::member_name;
use crate::support;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Error, Expr, ExprIndex, Result};

/// The bits as a list of `Read` and `Write`, which is both a type and its value.
pub(crate) fn change_list(bits: u8, span: Span) -> TokenStream {
    if bits == 0 {
        return quote_spanned!(span=> ());
    }
    let first = format_ident!("{}", if bits & 1 == 1 { "Write" } else { "Read" }, span = span);
    let (private, rest) = (support(span), change_list(bits >> 1, span));
    quote_spanned!(span=> (#private::changes::#first, #rest))
}

/// Those of one call, as they are lowered in turn.
pub(super) struct Arguments {
    /// The slot of the call.
    slot: Slot,
    pub(super) trees: Vec<Tree>,
    /// Each with the statements that compute its indices.
    pub(super) values: Vec<(TokenStream, Expr)>,
    /// A bit for each that the function may change.
    writable: u8,
    /// The statements that write changed ones back.
    writes: TokenStream,
}

impl Arguments {
    pub(super) fn new(slot: Slot) -> Self {
        let (trees, values, writes) = Default::default();
        Self { slot, trees, values, writable: 0, writes }
    }

    /// The call of `callee` on the host. The first argument is checked first if it `is_receiver`,
    /// since `callee` then depends on its type.
    pub(super) fn invoke(&self, callee: impl ToTokens, is_receiver: bool) -> Expr {
        let Self { slot, values, writable, writes, .. } = self;
        let span = slot.span();
        let early = if writes.is_empty() { is_receiver.into() } else { values.len() };
        let name =
            |i: usize| format_ident!("argument{i}", span = start(&values[i].1).resolved_at(span));
        let statements = values[..early].iter().enumerate().map(|(i, (indices, value))| {
            let name = name(i);
            quote_spanned!(span=> #indices let #name = #value;)
        });
        let tuple = values.iter().enumerate().map(|(i, (_, value))| match i < early {
            true => name(i).into_token_stream(),
            false => value.into_token_stream(),
        });
        let tuple = quote_spanned!(span=> (#(#tuple,)*));
        let access = change_list(*writable, span);
        let call = match writable {
            0 => quote_spanned!(span=> #callee.invoke(#tuple)),
            _ => quote_spanned! {span=>
                let (result, _after) = #callee.invoke_changing(#access, #tuple);
                #writes
                result
            },
        };
        Expr::Verbatim(match (early, writable) {
            (0, 0) => call,
            _ => quote_spanned!(span=> ({ #(#statements)* #call })),
        })
    }
}

impl Lowering {
    /// The value of `expr`, even if that is a parameter which is `&mut`.
    pub(super) fn read(&mut self, expr: &mut Expr) -> Result<Tree> {
        self.peel(expr);
        match self.access(expr) {
            Some((variable, _)) => Ok(quote!(t::Expr::Variable(#variable))),
            None => self.expr(expr),
        }
    }

    /// An argument that is only read. A `&` before a captured buffer makes it a list.
    pub(super) fn argument(&mut self, expr: &mut Expr) -> Result<Tree> {
        unwrap(expr);
        let Expr::Reference(syn::ExprReference { mutability: None, expr: inner, .. }) = expr else {
            return self.read(expr);
        };
        *expr = std::mem::replace(inner, Expr::PLACEHOLDER);
        self.indexed(expr)
    }

    /// Adds the next argument.
    pub(super) fn pass(&mut self, list: &mut Arguments, mut expr: Expr) -> Result<()> {
        unwrap(&mut expr);
        match expr {
            Expr::Reference(mut reference) if reference.mutability.is_some() => {
                if self.root_access(&mut reference.expr) == Some(Access::Immutable) {
                    let message = "only a `mut` variable of the closure can be changed";
                    return Err(Error::new_spanned(reference, message));
                }
                self.pass_changing(list, *reference.expr)
            }
            _ if matches!(self.access(&expr), Some((_, Access::Borrowed))) => {
                self.pass_changing(list, expr)
            }
            _ => {
                list.trees.push(self.argument(&mut expr)?);
                list.values.push((TokenStream::new(), expr));
                Ok(())
            }
        }
    }

    /// Adds an argument that the function may change, if it can be changed.
    pub(super) fn pass_changing(&mut self, list: &mut Arguments, mut expr: Expr) -> Result<()> {
        let (position, mut indices) = (list.values.len(), TokenStream::new());
        let access = self.root_access(&mut expr);
        let is_fixed = access.is_some_and(|access| access == Access::Immutable || self.in_guard);
        list.writable |= u8::from(!is_fixed).checked_shl(position as u32).unwrap_or(0);
        let tree = if is_fixed || access.is_none() {
            self.read(&mut expr)?
        } else {
            let (slot, bit) = (list.slot, position as u32);
            let (tree, place) = self.changed(&mut expr, &mut indices, slot, bit)?;
            let (span, position) = (slot.span(), syn::Index::from(position));
            let arguments = quote_spanned!(span=> &mut #place, _after.#position);
            let write = support_call(span, "changes::write", arguments);
            list.writes.extend(quote_spanned!(span=> if #slot.changes(#bit) { #write }));
            tree
        };
        list.trees.push(tree);
        list.values.push((indices, expr));
        Ok(())
    }

    /// How what `expr` is a part of may be used, unless it is a temporary.
    fn root_access(&self, expr: &mut Expr) -> Option<Access> {
        self.peel(expr);
        match expr {
            Expr::Field(field) => self.root_access(&mut field.base),
            Expr::Index(item) => match is_range(&mut item.index) {
                true => Some(Access::Immutable),
                false => self.root_access(&mut item.expr),
            },
            _ if self.is_free(expr) => Some(Access::Immutable),
            _ => self.access(expr).map(|(_, access)| access),
        }
    }

    /// Rewrites a part of a variable to read it, and gives its tree and the place to write to. Its
    /// indices are computed once, by `indices`.
    fn changed(
        &mut self,
        expr: &mut Expr,
        indices: &mut TokenStream,
        call: Slot,
        position: u32,
    ) -> Result<(Tree, TokenStream)> {
        let span = call.span();
        Ok(match expr {
            Expr::Field(syn::ExprField { base, member, .. }) => {
                let (tree, place) = self.changed(base, indices, call, position)?;
                let (name, place) = (member_name(member), quote!(#place.#member));
                *expr = Expr::Verbatim(proof::own_field(quote_spanned!(span=> &(#base)), member));
                (quote!(t::Expr::Field(&#tree, #name)), place)
            }
            Expr::Index(ExprIndex { expr: base, index, bracket_token, .. }) => {
                let (base_tree, place) = self.changed(base, indices, call, position)?;
                let (slot, callee) = self.callee(start(index));
                let tree =
                    item_tree(callee, &base_tree, &self.expr(index)?, bracket_token.span.open());
                let (name, span) = (format_ident!("index{callee}", span = span), slot.span());
                indices.extend(quote_spanned!(span=> let #name = #index;));
                let how = quote_spanned!(span=> item_mut::<#position, _>(#call));
                let place = item(slot, quote_spanned!(span=> &mut #place), &name, how);
                let how = quote_spanned!(span=> item());
                *expr = item(slot, quote_spanned!(span=> &(#base)), &name, how);
                (tree, quote_spanned!(span=> (*#place)))
            }
            _ => (self.place(expr)?, expr.to_token_stream()),
        })
    }
}
