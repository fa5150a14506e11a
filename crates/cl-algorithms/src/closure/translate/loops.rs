//! Loops, labelled blocks, `break` and `continue`.

use super::branch::Join;
use super::items::Row;
use super::operand::{Operand, USIZE, limits};
use super::{Diverges, Flow, Translator};
use crate::closure::tree::{Adaptor, Expr, Items, Pattern, Relation};
use cl_core::Fault;
use cl_core::internal::{Scalar, Type};

const U64: Type = Type::Scalar(Scalar::U64);

/// A loop or labelled block that is being translated.
#[derive(Default)]
pub(super) struct Target {
    id: usize,
    is_loop: bool,
    exit: Join,
    needs_break_label: bool,
    needs_continue_label: bool,
}

impl Translator<'_> {
    pub(super) fn labelled(&mut self, id: usize, body: &Expr) -> Flow {
        self.targets.push(Target { id, ..Target::default() });
        let value = self.value(body);
        let mut target = self.targets.pop().expect("pushed above");
        self.arrive(&mut target.exit, value);
        self.close(target)
    }

    /// `loop`, or with a condition `while`.
    pub(super) fn forever(&mut self, id: usize, condition: Option<&Expr>, body: &Expr) -> Flow {
        self.repeatedly(id, "for (;;)", |this| {
            if let Some(condition) = condition {
                let condition = this.value(condition)?;
                let exit = |this: &mut Self| this.jump_out(id, &Operand::unit());
                this.nested(format_args!("if (!{condition})"), exit);
            }
            this.value(body)
        })
    }

    pub(super) fn for_each(
        &mut self,
        id: usize,
        pattern: &Pattern,
        items: &Items,
        body: &Expr,
    ) -> Flow {
        let (header, mut item, mut index, adaptors) = match *items {
            Items::Range(ref range, adaptors) => {
                let (start, end) = (self.value(&range.start)?, self.value(&range.end)?);
                let (header, counter) =
                    self.range_loop([&start, &end], range.inclusive, adaptors)?;
                (header, counter, None, adaptors)
            }
            Items::Each(ref items, adaptors) => {
                let row = match items {
                    Expr::Capture(_) => self.row(items)?,
                    _ => Row::of(&self.value(items)?),
                };
                let (header, index) = match (adaptors, row.len.constant()) {
                    ([], Some(len)) => {
                        let i = Operand::new(self.fresh("i"), USIZE);
                        (format!("for (size_t {i} = 0; {i} < {len}; {i}++)"), i)
                    }
                    _ => self.range_loop([&Operand::position(0), &row.len], false, adaptors)?,
                };
                (header, row.item(&index), Some(index), adaptors)
            }
        };
        index = index.filter(|_| matches!(adaptors.first(), Some(Adaptor::Enumerate(_))));
        let pair = adaptors.iter().find_map(|adaptor| match adaptor {
            Adaptor::Enumerate(slot) => Some(&self.source.slots[*slot]),
            _ => None,
        });
        let count = (pair.is_some() && index.is_none()).then(|| self.temporary(USIZE, 0));
        _ = self.repeatedly(id, &header, |this| {
            let count = count.map(|count| this.temporary(USIZE, format_args!("{count}++")));
            if let (Some(pair), Some(index)) = (pair, index.or(count)) {
                // Bound by its parts, the index keeps what is known of it.
                if let Pattern::Items { front: [first, second], back: [] } = pattern {
                    this.bind(first, &index);
                    this.bind(second, &item);
                    return this.value(body);
                }
                item = this.assemble(pair, &[index, item]);
            }
            this.bind(pattern, &item);
            this.value(body)
        });
        Ok(Operand::unit())
    }

    /// The header of a loop over a range, and its counter.
    fn range_loop(
        &mut self,
        [start, end]: [&Operand; 2],
        inclusive: bool,
        adaptors: &[Adaptor],
    ) -> Flow<(String, Operand)> {
        let (ty, excluded) = (start.scalar(), i128::from(!inclusive));
        let bounds = Some((start.bounds().0, end.bounds().1 - excluded));
        let counter = self.temporary(start.ty.clone(), start).within(bounds);
        let is_plain = adaptors.iter().all(|adaptor| matches!(adaptor, Adaptor::Enumerate(_)));
        if is_plain && end.bounds().1 - excluded < limits(ty).1 {
            let relation = if inclusive { "<=" } else { "<" };
            return Ok((format!("for (; {counter} {relation} {end}; {counter}++)"), counter));
        }

        // Counts down the distance to the last item, since a step beyond that could overflow.
        let more = self.compare(Relation::up_to(inclusive), start, end);
        let more = self.temporary(more.ty.clone(), more);
        let distance = format!("(ulong){end} - (ulong){start} - {excluded}");
        let (left, step) = (self.temporary(U64, distance), self.temporary(U64, 1));
        let (name, mut ascends) = (ty.c_name(), true);
        let advance = |ascends: bool, by: &str| {
            format!(
                "{counter} = ({name})((ulong){counter} {} {by})",
                if ascends { '+' } else { '-' }
            )
        };
        for adaptor in adaptors {
            match adaptor {
                Adaptor::Enumerate(_) => {}
                Adaptor::Rev => {
                    self.line(format_args!("{};", advance(ascends, &left.code)));
                    ascends = !ascends;
                }
                Adaptor::StepBy(factor) => {
                    let Expr::At(origin, _) = *factor else { panic!("`cl!` locates a step") };
                    let factor = self.value(factor)?;
                    let is_zero = self.equals(&factor, 0);
                    self.at(origin, |this| this.fault_if(&is_zero, Fault::InvalidArgument))?;
                    // A step beyond the distance leaves one item. It may wrap, so it is not kept.
                    self.line(format_args!(
                        "{left} = {left} / {step} / {factor} * {factor} * {step};"
                    ));
                    self.line(format_args!("{step} = {left} == 0 ? 1 : {step} * {factor};"));
                }
            }
        }
        let advance = advance(ascends, &step.code);
        Ok((format!("for (; {more}; {more} = {left} != 0, {left} -= {step}, {advance})"), counter))
    }

    /// A C loop. Its value is that of its `break`s.
    fn repeatedly(
        &mut self,
        id: usize,
        header: &str,
        body: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let (start, earlier_stores) = (self.statements.len() + 2 * self.depth, self.item_stores);
        let target = self.nested(header, |this| {
            this.targets.push(Target { id, is_loop: true, ..Target::default() });
            _ = body(this);
            let target = this.targets.pop().expect("pushed above");
            if target.needs_continue_label {
                this.line(format_args!("continue{id}:;"));
            }
            target
        });
        if self.item_stores > earlier_stores {
            self.g.include(cl_kernels::closure::IN_TURN);
            self.statements.insert_str(start, "rust_in_turn ");
        }
        self.close(target)
    }

    fn close(&mut self, target: Target) -> Flow {
        if target.needs_break_label {
            self.line(format_args!("break{}:;", target.id));
        }
        target.exit.value()
    }

    /// The target's position, and whether C's own `break` and `continue` refer to it.
    fn target(&self, id: usize) -> (usize, bool) {
        let position = self.targets.iter().position(|target| target.id == id);
        let innermost = self.targets.iter().rposition(|target| target.is_loop);
        (position.expect("a jump lies inside its target"), position == innermost)
    }

    pub(super) fn jump_out(&mut self, id: usize, value: &Operand) -> Diverges {
        let (position, is_innermost) = self.target(id);
        let mut exit = std::mem::take(&mut self.targets[position].exit);
        self.arrive(&mut exit, Ok(value.clone()));
        self.targets[position].exit = exit;
        self.targets[position].needs_break_label |= !is_innermost;
        self.line(if is_innermost { "break;".into() } else { format!("goto break{id};") });
        Diverges
    }

    pub(super) fn jump_back(&mut self, id: usize) -> Diverges {
        let (position, is_innermost) = self.target(id);
        self.targets[position].needs_continue_label |= !is_innermost;
        self.line(if is_innermost { "continue;".into() } else { format!("goto continue{id};") });
        Diverges
    }
}
