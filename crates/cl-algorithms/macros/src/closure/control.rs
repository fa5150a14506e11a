//! Blocks, branches and loops.

use super::scope::Lowering;
use super::{Tree, located, optional, support_call, unsupported, unwrap};
use crate::generated;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Arm, Block, Expr, ExprRange, Local, RangeLimits, Result, Stmt, token};

impl Lowering {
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
                let pattern = self.test(&mut test.expr, &test.pat, false)?;
                quote!(t::Expr::Let(&#pattern, &#value))
            }
            Expr::Match(choice) => {
                let value = self.expr(&mut choice.expr)?;
                let arms = choice.arms.iter_mut();
                let arms = arms.map(|arm| self.scoped(|this| this.arm(&mut choice.expr, arm)));
                let arms = arms.collect::<Result<Vec<_>>>()?;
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
                    let pattern = this.pattern(&repeat.pat)?;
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
        let mut steps = self.scoped(|this| {
            block.stmts.iter_mut().map(|step| this.statement(step)).collect::<Result<Vec<_>>>()
        })?;
        let value = steps.pop_if(|_| has_value).unwrap_or(quote!(t::Expr::Unit));
        Ok(quote!(t::Expr::Block(&[#(#steps),*], &#value)))
    }

    fn statement(&mut self, statement: &mut Stmt) -> Result<Tree> {
        match statement {
            Stmt::Local(local) => self.local(local),
            Stmt::Expr(expr, _) => self.expr(expr),
            Stmt::Macro(_) => unreachable!("its block has made it an expression"),
            Stmt::Item(item) => Err(unsupported(item, "items: declare this outside the closure")),
        }
    }

    fn local(&mut self, local: &mut Local) -> Result<Tree> {
        let Some(init) = &mut local.init else {
            // The first assignment tells the translator of such a variable.
            self.pattern(&local.pat)?;
            return Ok(quote!(t::Expr::Unit));
        };
        let value = self.expr(&mut init.expr)?;
        let otherwise = init.diverge.as_mut().map(|(_, block)| self.expr(block)).transpose()?;
        let Some(otherwise) = otherwise else {
            let pattern = self.pattern(&local.pat)?;
            return Ok(quote!(t::Expr::Bind(&#pattern, &#value)));
        };
        let pattern = self.test(&mut init.expr, &local.pat, false)?;
        Ok(quote!(t::Expr::If(&t::Expr::Let(&#pattern, &#value), &t::Expr::Unit, &#otherwise)))
    }

    fn arm(&mut self, scrutinee: &mut Expr, arm: &mut Arm) -> Result<Tree> {
        let guard = arm.guard.as_mut().map(|(_, guard)| &mut **guard);
        let head = self.arm_head(scrutinee, &arm.pat, guard)?;
        let body = self.expr(&mut arm.body)?;
        arm.comma.get_or_insert_default();
        Ok(quote!(t::Arm { #head, body: #body }))
    }

    /// The members of an arm, but for its body.
    pub(super) fn arm_head(
        &mut self,
        scrutinee: &mut Expr,
        pattern: &syn::Pat,
        guard: Option<&mut Expr>,
    ) -> Result<Tree> {
        let (pattern, before) = (self.test(scrutinee, pattern, guard.is_some())?, self.effects);
        let guard = optional(guard.map(|guard| self.expr(guard)).transpose()?);
        let has_effects = self.effects > before;
        Ok(quote!(pattern: #pattern, guard: #guard, guard_has_effects: #has_effects))
    }

    /// What a `for` loop goes over.
    fn items(&mut self, expr: &mut Expr) -> Result<Tree> {
        unwrap(expr);
        if let Some(range) = self.stepped_range(expr, &mut Vec::new())? {
            *expr = through_iterator(expr);
            return Ok(range);
        }
        let array = self.expr(expr)?;
        *expr = support_call(expr.span(), "array", &*expr);
        Ok(quote!(t::Items::Array(#array)))
    }

    /// A range under `rev` and `step_by`. `outer` holds the adaptors seen so far, last one first.
    fn stepped_range<'a>(
        &mut self,
        expr: &'a mut Expr,
        outer: &mut Vec<Option<&'a mut Expr>>,
    ) -> Result<Option<Tree>> {
        unwrap(expr);
        match expr {
            Expr::Range(range) => {
                let range = self.range(range)?;
                let adaptors = outer.drain(..).rev().map(|step| match step {
                    Some(step) => {
                        let span = step.span();
                        let step = located(self.expr(step)?, span, None);
                        Ok(quote!(t::Adaptor::StepBy(#step)))
                    }
                    None => Ok(quote!(t::Adaptor::Rev)),
                });
                let adaptors = adaptors.collect::<Result<Vec<_>>>()?;
                Ok(Some(quote!(t::Items::Range(#range, &[#(#adaptors),*]))))
            }
            Expr::MethodCall(call) => {
                if call.method != "rev" && call.method != "step_by" {
                    return Ok(None);
                }
                outer.push(call.args.first_mut());
                self.stepped_range(&mut call.receiver, outer)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn range(&mut self, range: &mut ExprRange) -> Result<Tree> {
        let inclusive = matches!(range.limits, RangeLimits::Closed(_));
        let (Some(start), Some(end)) = (&mut range.start, &mut range.end) else {
            return Err(unsupported(range, "a range without both ends"));
        };
        let (first, last) = (self.expr(start)?, self.expr(end)?);
        **start = support_call(start.span(), "number", &*start);
        Ok(quote!(t::Range { start: #first, end: #last, inclusive: #inclusive }))
    }
}

/// A range under adaptors, with each named as `Iterator`'s and so no other trait's.
fn through_iterator(expr: &Expr) -> Expr {
    let Expr::MethodCall(syn::ExprMethodCall { receiver, method, args, .. }) = expr else {
        return expr.clone();
    };
    let receiver = through_iterator(receiver);
    Expr::Verbatim(quote_spanned! {generated(method.span())=>
        ::core::iter::Iterator::#method(#receiver, #args)
    })
}
