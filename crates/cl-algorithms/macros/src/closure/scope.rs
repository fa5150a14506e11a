//! What the names in a closure refer to: its variables and labels, or something outside.

use super::capture::Capture;
use super::slot::{Slot, Slots};
use super::{Tree, unwrap};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use std::collections::HashSet;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Label, Lifetime, Result, UnOp};

/// The state of the walk over one closure.
#[derive(Default)]
pub(crate) struct Lowering {
    /// The `#[device]` function, if this is the body of one.
    pub(super) function: Option<Function>,
    pub(super) slots: Slots,
    /// The slots of the values whose types the tree refers to.
    pub(super) types: Vec<Slot>,
    /// Expressions for what each call means.
    pub(super) callees: Vec<TokenStream>,
    /// Expressions for the position of a variant.
    pub(super) variants: Vec<TokenStream>,
    /// What has to be checked when the program is built, since no type can say it.
    pub(super) checks: Vec<TokenStream>,
    pub(super) constants: Vec<Expr>,
    pub(super) captures: Vec<Capture>,
    /// The proofs that need none of the closure's types.
    pub(super) proofs: Vec<TokenStream>,
    /// How many assignments, atomics and calls the walk has met.
    pub(super) effects: usize,
    /// Whether the walk is inside a closure given to a method, such as `Option::map`.
    pub(super) in_nested_closure: bool,
    /// Whether it is inside the guard of an arm, where no call may change a variable.
    pub(super) in_guard: bool,
    /// How many expressions the current one is part of.
    pub(super) depth: usize,
    /// How many expressions the walk has met.
    pub(super) size: usize,
    pub(super) proved_bindings: HashSet<String>,
    variables: Vec<Variable>,
    visible: Vec<usize>,
    targets: Vec<Target>,
    targets_made: usize,
}

/// How a `#[device]` function would call itself.
#[derive(Clone)]
pub(crate) enum Function {
    Free(Ident),
    Inherent(Ident),
    /// Only types can tell.
    OfTrait,
}

/// An identifier with its hygiene: the `x` of a `macro_rules!` body is not its caller's `x`.
#[derive(PartialEq)]
pub(super) struct Name {
    text: String,
    context: String,
}

impl Name {
    pub(super) fn of(ident: &Ident) -> Self {
        // Stable Rust cannot compare spans, but two at one place print alike if their hygiene is.
        let context = format!("{:?}", ident.span().located_at(Span::call_site()));
        Self { text: ident.unraw().to_string(), context }
    }
}

struct Variable {
    name: Name,
    access: Access,
    assigned: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Immutable,
    Mutable,
    /// A parameter that is `&mut`, whose value goes back to the caller.
    Borrowed,
}

/// A loop or labelled block.
struct Target {
    label: Option<Name>,
    is_loop: bool,
    id: usize,
}

impl Lowering {
    pub(crate) fn of(function: Function) -> Self {
        Self { function: Some(function), ..Self::default() }
    }

    /// Runs `walk`, and forgets the variables that it declares.
    pub(super) fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let visible = self.visible.len();
        let result = walk(self);
        self.visible.truncate(visible);
        result
    }

    /// The number of variables so far, which is also the index of the next.
    pub(super) fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// Declares a variable, unless another alternative of the pattern begun at `first` has.
    pub(super) fn declare(&mut self, ident: &Ident, access: Access, first: usize) -> usize {
        self.variable(ident).filter(|&index| index >= first).unwrap_or_else(|| {
            self.prove_binding(ident);
            self.visible.push(self.variables.len());
            self.variables.push(Variable { name: Name::of(ident), access, assigned: false });
            self.variables.len() - 1
        })
    }

    pub(super) fn variable(&self, ident: &Ident) -> Option<usize> {
        let name = Name::of(ident);
        self.visible.iter().rev().copied().find(|&index| self.variables[index].name == name)
    }

    /// The variable that `expr` is, and how it may be used.
    pub(super) fn access(&self, expr: &Expr) -> Option<(usize, Access)> {
        let Expr::Path(path) = expr else { return None };
        let variable = self.variable(path.path.get_ident().filter(|_| path.qself.is_none())?)?;
        Some((variable, self.variables[variable].access))
    }

    /// Makes the variable that was declared last a parameter that is `&mut`.
    pub(crate) fn borrow_last(&mut self) {
        self.variables.last_mut().expect("it was declared").access = Access::Borrowed;
    }

    pub(super) fn note_assignment(&mut self, variable: usize) {
        self.variables[variable].assigned = true;
        self.effects += 1;
    }

    pub(super) fn variable_trees(&self) -> Vec<Tree> {
        let tree = |Variable { name: Name { text, .. }, assigned, .. }: &Variable| quote!(t::Variable { name: #text, assigned: #assigned });
        self.variables.iter().map(tree).collect()
    }

    /// Runs `walk` inside a loop or labelled block, whose number it is given.
    pub(super) fn within<T>(
        &mut self,
        label: Option<&Label>,
        is_loop: bool,
        walk: impl FnOnce(&mut Self, usize) -> T,
    ) -> T {
        let (label, id) = (label.map(|label| Name::of(&label.name.ident)), self.targets_made);
        self.targets_made += 1;
        self.targets.push(Target { label, is_loop, id });
        let result = self.scoped(|this| walk(this, id));
        self.targets.pop();
        result
    }

    /// What a `break` or `continue` leaves.
    pub(super) fn target(&self, label: Option<&Lifetime>, keyword: Span) -> Result<usize> {
        let label = label.map(|label| Name::of(&label.ident));
        let matches =
            |target: &&Target| if label.is_some() { target.label == label } else { target.is_loop };
        let target = self.targets.iter().rev().find(matches);
        target.map(|target| target.id).ok_or_else(|| Error::new(keyword, "no such loop"))
    }

    pub(super) fn new_slot(&mut self, span: Span) -> Slot {
        self.slots.next(span)
    }

    /// Passes `expr` through a new slot, whose index then stands for its type.
    pub(super) fn slot(&mut self, expr: &mut Expr) -> usize {
        let slot = self.new_slot(start(expr));
        *expr = Expr::Verbatim(quote_spanned!(slot.span()=> #slot.is(#expr)));
        self.types.push(slot);
        self.types.len() - 1
    }

    /// A new slot for what a call or an operator means, and its index.
    pub(super) fn callee(&mut self, span: Span) -> (Slot, usize) {
        let slot = self.new_slot(span);
        (slot, self.callee_in(slot))
    }

    pub(super) fn callee_in(&mut self, slot: Slot) -> usize {
        self.callees.push(quote_spanned!(slot.span()=> #slot.definition()));
        self.callees.len() - 1
    }

    /// As [`callee`](Self::callee), for what can only be a `#[device]` function.
    pub(super) fn own_callee(&mut self, span: Span) -> (Slot, usize) {
        let slot = self.new_slot(span);
        self.callees.push(quote_spanned!(slot.span()=> #slot.own_definition()));
        (slot, self.callees.len() - 1)
    }

    /// The index that stands for the variant which `pattern` matches, of the type in `slot`.
    pub(super) fn variant(&mut self, slot: Slot, pattern: TokenStream) -> usize {
        self.variants.push(quote_spanned! {slot.span()=>
            #slot.variant(|value| match value { #pattern => true, _ => false })
        });
        self.variants.len() - 1
    }

    /// Bakes a value into the program. `expr` gives a `Constant`.
    pub(super) fn constant(&mut self, expr: Expr) -> usize {
        self.constants.push(expr);
        self.constants.len() - 1
    }

    /// Drops parentheses. In a `#[device]` function it drops `&` and `*` too, and says if it met a
    /// `*`. rustc has checked the function as it was written, and nothing changes behind a `&`.
    pub(super) fn peel(&self, expr: &mut Expr) -> bool {
        let mut is_dereferenced = false;
        loop {
            unwrap(expr);
            let inner = match expr {
                _ if self.function.is_none() => return false,
                Expr::Reference(syn::ExprReference { mutability: None, expr, .. }) => expr,
                Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => {
                    is_dereferenced = true;
                    expr
                }
                _ => return is_dereferenced,
            };
            *expr = std::mem::replace(inner, Expr::PLACEHOLDER);
        }
    }

    /// Whether `expr` is a variable, or a chain of fields of one.
    pub(super) fn is_in_variable(&self, expr: &mut Expr) -> bool {
        self.peel(expr);
        match expr {
            Expr::Field(field) => self.is_in_variable(&mut field.base),
            Expr::Path(_) => !self.is_free(expr),
            _ => false,
        }
    }

    /// Whether `expr` is a name from outside the closure, or a chain of fields of one.
    pub(super) fn is_free(&self, expr: &Expr) -> bool {
        match root(expr) {
            Expr::Path(path) => path.path.get_ident().is_none_or(|i| self.variable(i).is_none()),
            _ => false,
        }
    }
}

/// Where to blame `expr`. syn's own span prints all of it first, which is quadratic in a long chain.
pub(super) fn start(expr: &Expr) -> Span {
    match expr {
        Expr::Binary(binary) => binary.op.span(),
        Expr::MethodCall(call) => call.method.span(),
        Expr::Verbatim(tokens) => tokens.clone().into_iter().next().span(),
        _ => expr.span(),
    }
}

/// What is left of `expr` without its fields, dereferences and parentheses.
pub(super) fn root(expr: &Expr) -> &Expr {
    match expr {
        Expr::Field(field) => root(&field.base),
        Expr::Paren(paren) => root(&paren.expr),
        Expr::Group(group) => root(&group.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => root(&unary.expr),
        other => other,
    }
}
