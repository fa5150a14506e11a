//! What the names in a closure refer to: its variables and labels, or captures.

use super::{Tree, support_call, unwrap};
use crate::generated;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Label, Lifetime, Result, UnOp};

/// The state of the walk over one closure.
#[derive(Default)]
pub(super) struct Lowering {
    pub(super) slots: Vec<Ident>,
    pub(super) constants: Vec<Expr>,
    pub(super) captures: Vec<Capture>,
    /// The proofs that need none of the closure's types.
    pub(super) proofs: Vec<TokenStream>,
    /// How many assignments, atomics and calls the walk has met.
    pub(super) effects: usize,
    /// Whether the walk is inside a closure given to a method, such as `Option::map`.
    pub(super) in_nested_closure: bool,
    variables: Vec<Variable>,
    visible: Vec<usize>,
    targets: Vec<Target>,
    targets_made: usize,
}

/// An identifier with its hygiene: the `x` of a `macro_rules!` body is not its caller's `x`.
#[derive(PartialEq)]
struct Name {
    text: String,
    context: String,
}

impl Name {
    fn of(ident: &Ident) -> Self {
        // Stable Rust cannot compare spans, but two at one place print alike if their hygiene is.
        let context = format!("{:?}", ident.span().located_at(Span::call_site()));
        Self { text: ident.unraw().to_string(), context }
    }
}

struct Variable {
    name: Name,
    assigned: bool,
}

/// A loop or labelled block.
struct Target {
    label: Option<Name>,
    is_loop: bool,
    id: usize,
}

/// How a closure uses something from outside.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Value,
    Indexed,
    Called,
    Atomic,
}

pub(super) struct Capture {
    key: (Use, String, Option<Name>),
    pub(super) name: Ident,
    /// The statement that makes the copy.
    pub(super) hoisted: TokenStream,
}

impl Lowering {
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
    pub(super) fn declare(&mut self, ident: &Ident, first: usize) -> usize {
        self.variable(ident).filter(|&index| index >= first).unwrap_or_else(|| {
            self.prove_binding(ident);
            self.visible.push(self.variables.len());
            self.variables.push(Variable { name: Name::of(ident), assigned: false });
            self.variables.len() - 1
        })
    }

    pub(super) fn variable(&self, ident: &Ident) -> Option<usize> {
        let name = Name::of(ident);
        self.visible.iter().rev().copied().find(|&index| self.variables[index].name == name)
    }

    pub(super) fn note_assignment(&mut self, variable: usize) {
        self.variables[variable].assigned = true;
        self.effects += 1;
    }

    pub(super) fn variable_trees(&self) -> Vec<Tree> {
        let tree = |Variable { name: Name { text, .. }, assigned }: &Variable| quote!(t::Variable { name: #text, assigned: #assigned });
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
        target.map(|target| target.id).ok_or_else(|| Error::new(keyword, "no such loop in `cl!`"))
    }

    /// Passes `expr` through a new slot, whose index then stands for its type.
    pub(super) fn slot(&mut self, expr: &mut Expr) -> usize {
        let (index, span) = (self.slots.len(), generated(expr.span()));
        let slot = format_ident!("slot{index}", span = span);
        *expr = Expr::Verbatim(quote_spanned!(span=> #slot.is(#expr)));
        self.slots.push(slot);
        index
    }

    /// Bakes a value into the program. `expr` gives a `Constant`.
    pub(super) fn constant(&mut self, expr: Expr) -> usize {
        self.constants.push(expr);
        self.constants.len() - 1
    }

    /// Whether `expr` is a variable, or a chain of fields of one.
    pub(super) fn is_in_variable(&self, expr: &mut Expr) -> bool {
        unwrap(expr);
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

    /// Replaces a free expression with a copy that is made outside the closure.
    pub(super) fn capture(&mut self, expr: &mut Expr, how: Use) -> usize {
        unwrap(expr);
        self.effects += usize::from(matches!(how, Use::Called | Use::Atomic));
        let name = match root(expr) {
            Expr::Path(path) => path.path.get_ident().map(Name::of),
            _ => None,
        };
        let (key, span) = ((how, expr.to_token_stream().to_string(), name), expr.span());
        let index = self.captures.iter().position(|capture| capture.key == key);
        let index = index.unwrap_or_else(|| {
            let name = format_ident!("capture{}", self.captures.len(), span = generated(span));
            let function = match how {
                Use::Value => "capture_value",
                Use::Indexed => "capture_indexed",
                Use::Called => "capture_helper",
                Use::Atomic => "capture_atomic",
            };
            let copy = support_call(span, function, quote_spanned!(generated(span)=> &#expr));
            self.captures.push(Capture { key, hoisted: quote!(let #name = #copy;), name });
            self.captures.len() - 1
        });
        let name = format_ident!("capture{index}", span = generated(span));
        *expr = Expr::Verbatim(match how {
            Use::Value => quote_spanned!(generated(span)=> #name.get()),
            _ => name.into_token_stream(),
        });
        index
    }
}

/// What is left of `expr` without its fields, dereferences and parentheses.
fn root(expr: &Expr) -> &Expr {
    match expr {
        Expr::Field(field) => root(&field.base),
        Expr::Paren(paren) => root(&paren.expr),
        Expr::Group(group) => root(&group.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => root(&unary.expr),
        other => other,
    }
}
