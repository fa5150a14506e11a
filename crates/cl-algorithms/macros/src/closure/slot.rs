//! Slots: variables outside a closure, whose types rustc infers from their use inside it.
//!
//! At every step rustc looks again at each type that is still open. So in a long block one variable
//! stands for a group of slots, and splits into them just before the statement that first uses one.

use crate::{generated, support};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::collections::BTreeSet;
use std::ops::Range;
use syn::{Block, Expr, Ident, Stmt};

/// The parts of `Slot::split`.
const GROUP: usize = 32;
/// A block with fewer slots leaves them to the one around it.
const LONG_BLOCK: usize = 4 * GROUP;

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) number: usize,
    stem: &'static str,
    span: Span,
}

impl Slot {
    pub(super) fn new(number: usize, user: Span) -> Self {
        Self { number, stem: "slot", span: generated(user) }
    }

    /// One that is never in a group.
    pub(super) fn outside(number: usize, user: Span) -> Self {
        Self { stem: "outside", ..Self::new(number, user) }
    }

    pub(super) fn span(&self) -> Span {
        self.span
    }
}

impl ToTokens for Slot {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        format_ident!("{}{}", self.stem, self.number, span = self.span).to_tokens(tokens);
    }
}

fn slots(numbers: Range<usize>) -> impl Iterator<Item = Slot> {
    numbers.map(|number| Slot::new(number, Span::call_site()))
}

fn group(first: usize) -> Ident {
    format_ident!("group{first}", span = Span::mixed_site())
}

/// Brings the slots of these groups into scope. Like every declaration of slots it takes one `let`,
/// since debug info recurses through the scope of each.
fn split<'a>(firsts: impl IntoIterator<Item = &'a usize>) -> TokenStream {
    let parts = |&first: &usize| {
        let slots = slots(first..first + GROUP);
        (quote!((#(#slots),*)), group(first))
    };
    let (patterns, groups): (Vec<_>, Vec<_>) = firsts.into_iter().map(parts).unzip();
    if groups.is_empty() {
        quote!()
    } else {
        quote!(let (#(#patterns,)*) = (#(#groups.split(),)*);)
    }
}

/// Those of one closure.
#[derive(Default)]
pub(super) struct Slots {
    pub(super) count: usize,
    pub(super) outside: Vec<Slot>,
    /// The first slot of each group.
    groups: BTreeSet<usize>,
    /// What is left of a group at the end of its block.
    spare: Vec<Slot>,
}

impl Slots {
    pub(super) fn next(&mut self, user: Span) -> Slot {
        self.count += 1;
        Slot::new(self.count - 1, user)
    }

    /// Groups the slots of a block, if it is long. `starts` has the count before each statement.
    pub(super) fn close(&mut self, block: &mut Block, starts: &[usize]) {
        let Some(&start) = starts.first().filter(|&start| self.count - start >= LONG_BLOCK) else {
            return;
        };
        let end = self.count.next_multiple_of(GROUP);
        self.spare.extend(slots(self.count..end));
        self.count = end;
        let mut firsts = (start.next_multiple_of(GROUP)..end).step_by(GROUP).peekable();
        let ends = starts[1..].iter().copied().chain([end]);
        for (statement, end) in std::mem::take(&mut block.stmts).into_iter().zip(ends) {
            let opened = std::iter::from_fn(|| firsts.next_if(|&first| first < end));
            let opened = Vec::from_iter(opened.filter(|&first| self.groups.insert(first)));
            block.stmts.extend([Stmt::Expr(Expr::Verbatim(split(&opened)), None), statement]);
        }
    }

    /// Declares the groups, and the slots that are in none.
    pub(super) fn declare(&self) -> TokenStream {
        let is_single = |slot: &Slot| !self.groups.contains(&(slot.number - slot.number % GROUP));
        let singles = slots(0..self.count).filter(is_single).chain(self.outside.iter().copied());
        let singles = singles.map(Slot::into_token_stream);
        let groups = self.groups.iter().map(|&first| group(first).into_token_stream());
        let (names, private) = (Vec::from_iter(singles.chain(groups)), support(Span::call_site()));
        let new = names.iter().map(|_| quote!(#private::Slot::NEW));
        quote!(let (#(#names,)*) = (#(#new,)*);)
    }

    /// Brings all into scope, and gives the spare ones a type.
    pub(super) fn open(&self) -> TokenStream {
        let (split, spare) = (split(&self.groups), &self.spare);
        quote!(#split #(#spare.is_spare();)*)
    }
}
