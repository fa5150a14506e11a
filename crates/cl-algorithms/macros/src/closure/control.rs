//! Blocks, branches and loops.

use super::pattern::{Kind, Subject};
use super::scope::Lowering;
use super::{Tree, optional, unsupported};
use crate::generated;
use quote::{format_ident, quote, quote_spanned};
use syn::{Arm, Block, Expr, ExprClosure, Local, Pat, Result, Stmt, token};

impl Lowering {
    /// The trees of a closure's parameters and of its body.
    pub(super) fn closure(&mut self, closure: &mut ExprClosure) -> Result<(Vec<Tree>, Tree)> {
        let (mut parameters, mut links) = (Vec::new(), Vec::new());
        for mut pattern in &mut closure.inputs {
            while let Pat::Type(typed) = pattern {
                pattern = &mut typed.pat;
            }
            let mut subject = Subject::default();
            parameters.push(self.parameter(&mut subject, pattern)?);
            if let Some(slot) = subject.slot {
                let whole = format_ident!("whole{}", slot.number, span = slot.span());
                *pattern = Pat::Verbatim(quote_spanned!(slot.span()=> #whole @ (#pattern)));
                links.push(quote_spanned!(slot.span()=> let _ = #slot.matches(#whole);));
            }
        }
        let (tree, body) = (self.expr(&mut closure.body)?, &closure.body);
        if !links.is_empty() {
            let span = generated(closure.or1_token.span);
            *closure.body = Expr::Verbatim(quote_spanned!(span=> { #(#links)* #body }));
        }
        Ok((parameters, tree))
    }

    pub(crate) fn parameter(&mut self, subject: &mut Subject, pattern: &mut Pat) -> Result<Tree> {
        self.pattern(subject, pattern, Kind::Unguarded)
    }

    /// The tree of a pattern that the value of `scrutinee` is matched with.
    fn pattern_of(&mut self, scrutinee: &mut Expr, pattern: &mut Pat) -> Result<Tree> {
        let mut subject = Subject::default();
        let tree = self.pattern(&mut subject, pattern, Kind::Unguarded)?;
        subject.is(scrutinee);
        Ok(tree)
    }

    pub(super) fn control(&mut self, expr: &mut Expr) -> Result<Tree> {
        Ok(match expr {
            Expr::Block(block) if block.label.is_none() => {
                // As an operand that became an argument, it would be blamed for needless braces.
                block.block.brace_token =
                    token::Brace(generated(block.block.brace_token.span.join()));
                self.block(&mut block.block)?
            }
            Expr::Block(block) => self.within(block.label.as_ref(), false, |this, id| {
                this.block(&mut block.block).map(|body| quote!(t::Expr::Labelled(#id, &#body)))
            })?,
            Expr::If(branch) => {
                let (condition, then) = self.scoped(|this| -> Result<_> {
                    Ok((this.expr(&mut branch.cond)?, this.block(&mut branch.then_branch)?))
                })?;
                let otherwise = self.or_unit(branch.else_branch.as_mut().map(|(_, e)| &mut **e))?;
                quote!(t::Expr::If(&#condition, &#then, &#otherwise))
            }
            Expr::Let(test) => {
                let value = self.expr(&mut test.expr)?;
                let pattern = self.pattern_of(&mut test.expr, &mut test.pat)?;
                quote!(t::Expr::Let(&#pattern, &#value))
            }
            Expr::Match(choice) => {
                let value = self.expr(&mut choice.expr)?;
                let (arms, mut subject) = (choice.arms.iter_mut(), Subject::default());
                let arms = arms.map(|arm| self.scoped(|this| this.arm(&mut subject, arm)));
                let arms = arms.collect::<Result<Vec<_>>>()?;
                subject.is(&mut choice.expr);
                quote!(t::Expr::Match(&#value, &[#(#arms),*]))
            }
            Expr::Loop(repeat) => self.within(repeat.label.as_ref(), true, |this, id| {
                this.block(&mut repeat.body).map(|body| quote!(t::Expr::Loop(#id, &#body)))
            })?,
            Expr::While(repeat) => self.within(repeat.label.as_ref(), true, |this, id| {
                let condition = this.expr(&mut repeat.cond)?;
                let body = this.block(&mut repeat.body);
                body.map(|body| quote!(t::Expr::While(#id, &#condition, &#body)))
            })?,
            Expr::ForLoop(repeat) => {
                let items = self.items(&mut repeat.expr)?;
                self.within(repeat.label.as_ref(), true, |this, id| {
                    let mut subject = Subject::default();
                    let pattern = this.parameter(&mut subject, &mut repeat.pat)?;
                    subject.among(&mut repeat.expr);
                    let body = this.block(&mut repeat.body);
                    body.map(|body| quote!(t::Expr::For(#id, &#pattern, &#items, &#body)))
                })?
            }
            Expr::Break(jump) => {
                let target = self.target(jump.label.as_ref(), jump.break_token.span)?;
                let value = self.or_unit(jump.expr.as_deref_mut())?;
                quote!(t::Expr::Break(#target, &#value))
            }
            Expr::Continue(jump) => {
                let target = self.target(jump.label.as_ref(), jump.continue_token.span)?;
                quote!(t::Expr::Continue(#target))
            }
            Expr::Return(_) | Expr::Try(_) if self.in_nested_closure => {
                return Err(unsupported(expr, "`return` or `?` in a nested closure"));
            }
            Expr::Return(jump) => {
                let value = self.or_unit(jump.expr.as_deref_mut())?;
                quote!(t::Expr::Return(&#value))
            }
            Expr::Try(attempt) => {
                let value = self.expr(&mut attempt.expr)?;
                quote!(t::Expr::Try(&#value))
            }
            Expr::Unsafe(block) => return Err(unsupported(block.unsafe_token, "`unsafe`")),
            _ => return Err(unsupported(expr, "this expression")),
        })
    }

    fn or_unit(&mut self, expr: Option<&mut Expr>) -> Result<Tree> {
        expr.map_or(Ok(quote!(t::Expr::Unit)), |expr| self.expr(expr))
    }

    fn block(&mut self, block: &mut Block) -> Result<Tree> {
        let count = block.stmts.len();
        for (position, statement) in block.stmts.iter_mut().enumerate() {
            if let Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = statement {
                let call = syn::ExprMacro { attrs: std::mem::take(attrs), mac: mac.clone() };
                let end = semi_token.or((position + 1 < count).then(Default::default));
                *statement = Stmt::Expr(call.into(), end);
            }
        }
        let has_value = matches!(block.stmts.last(), Some(Stmt::Expr(_, None)));
        let mut starts = Vec::new();
        let mut steps = self.scoped(|this| {
            let lower = |step| {
                starts.push(this.slots.count);
                this.statement(step)
            };
            block.stmts.iter_mut().map(lower).collect::<Result<Vec<_>>>()
        })?;
        self.slots.close(block, &starts);
        let value = steps.pop_if(|_| has_value).unwrap_or(quote!(t::Expr::Unit));
        Ok(quote!(t::Expr::Block(&[#(#steps),*], &#value)))
    }

    fn statement(&mut self, statement: &mut Stmt) -> Result<Tree> {
        match statement {
            Stmt::Local(local) => self.local(local),
            Stmt::Expr(expr, _) => self.expr(expr),
            Stmt::Macro(_) => unreachable!("its block has made it an expression"),
            Stmt::Item(item) => Err(unsupported(item, "an item here: declare it outside")),
        }
    }

    fn local(&mut self, local: &mut Local) -> Result<Tree> {
        let Some(init) = &mut local.init else {
            // The first assignment tells the translator of such a variable.
            self.pattern(&mut Subject::default(), &mut local.pat, Kind::Unused)?;
            return Ok(quote!(t::Expr::Unit));
        };
        let value = self.expr(&mut init.expr)?;
        let otherwise = init.diverge.as_mut().map(|(_, block)| self.expr(block)).transpose()?;
        let pattern = self.pattern_of(&mut init.expr, &mut local.pat)?;
        let Some(otherwise) = otherwise else {
            return Ok(quote!(t::Expr::Bind(&#pattern, &#value)));
        };
        Ok(quote!(t::Expr::If(&t::Expr::Let(&#pattern, &#value), &t::Expr::Unit, &#otherwise)))
    }

    fn arm(&mut self, subject: &mut Subject, arm: &mut Arm) -> Result<Tree> {
        let guard = arm.guard.as_mut().map(|(_, guard)| &mut **guard);
        let head = self.arm_head(subject, &mut arm.pat, guard)?;
        let body = self.expr(&mut arm.body)?;
        arm.comma.get_or_insert_default();
        Ok(quote!(t::Arm { #head, body: #body }))
    }

    /// The members of an arm, but for its body.
    pub(super) fn arm_head(
        &mut self,
        subject: &mut Subject,
        pattern: &mut Pat,
        guard: Option<&mut Expr>,
    ) -> Result<Tree> {
        let kind = if guard.is_some() { Kind::Guarded } else { Kind::Unguarded };
        let (pattern, before) = (self.pattern(subject, pattern, kind)?, self.effects);
        let was_in_guard = std::mem::replace(&mut self.in_guard, true);
        let guard = optional(guard.map(|guard| self.expr(guard)).transpose()?);
        self.in_guard = was_in_guard;
        let has_effects = self.effects > before;
        Ok(quote!(pattern: #pattern, guard: #guard, guard_has_effects: #has_effects))
    }
}
