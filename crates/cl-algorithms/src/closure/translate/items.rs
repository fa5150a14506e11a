//! Arrays, lists and captured buffers: what has a length, and items by their index.

use super::operand::{Operand, USIZE};
use super::{Captured, Flow, Translator};
use crate::closure::tree::{Expr, Operator, Relation, Span};
use cl_core::Fault;
use cl_core::internal::Type;

/// Where the items of any of them lie.
pub(super) struct Row {
    /// A C array or pointer, with the type of one item. If the items are lists, it may be a function.
    pub(super) start: Operand,
    pub(super) len: Operand,
    is_function: bool,
}

impl Row {
    pub(super) fn new(start: Operand, len: Operand) -> Self {
        Self { start, len, is_function: false }
    }

    pub(super) fn of(whole: &Operand) -> Self {
        match &whole.ty {
            Type::Array(item, len) => Self::new(whole.part(".item", item), Operand::position(*len)),
            Type::List(item) => Self::new(
                Operand { global: true, ..whole.part(".item", item) },
                whole.part(".len", &USIZE),
            ),
            ty => panic!("`cl!` took {ty:?} for an array or a list"),
        }
    }

    pub(super) fn captured(capture: &Captured) -> Option<Self> {
        let (start, len, item, is_function) = match capture {
            Captured::Slice(names, item) => (&names.pointer, &names.len, item, false),
            Captured::Rows { at, len, row } => (at, len, row, true),
            _ => return None,
        };
        let start = Operand { global: !is_function, ..Operand::new(start.clone(), item.clone()) };
        Some(Self { start, len: Operand::new(len.clone(), USIZE), is_function })
    }

    pub(super) fn item_type(&self) -> &Type {
        &self.start.ty
    }

    /// The item at `index`, which is known to be below the length.
    pub(super) fn item(&self, index: impl std::fmt::Display) -> Operand {
        match self.is_function {
            true => self.start.part(format_args!("(env, {index})"), &self.start.ty),
            false => self.start.part(format_args!("[{index}]"), &self.start.ty),
        }
    }
}

impl Translator<'_> {
    /// Copies nothing, so that a later statement may change it.
    pub(super) fn row(&mut self, expr: &Expr) -> Flow<Row> {
        if let Expr::Capture(index) = expr
            && let Some(row) = Row::captured(&self.captures[*index])
        {
            return Ok(row);
        }
        Ok(Row::of(&self.place(expr)?))
    }

    pub(super) fn element(&mut self, row: &Row, index: &Operand) -> Flow {
        let outside = self.compare(Relation::Ge, index, &row.len);
        self.fault_with(&outside, Fault::IndexOutOfBounds, Some([index, &row.len]))?;
        Ok(row.item(index))
    }

    /// `len`, `is_empty`, `get`, `first` or `last`.
    pub(super) fn items_method(&mut self, name: &str, args: &[Expr], result: &Type) -> Flow {
        let row = self.row(&args[0])?;
        let index = match name {
            "len" if row.len.constant().is_some() => return Ok(row.len),
            "len" => return Ok(self.copy(&row.len)),
            "is_empty" => return Ok(self.equals(&row.len, 0)),
            "first" => Operand::position(0),
            "last" => self.binary(Operator::Sub, &row.len, &Operand::position(1))?,
            _ => self.value(&args[1])?,
        };
        let inside = self.compare(Relation::Lt, &index, &row.len);
        self.option_if(&inside, result, |_| row.item(&index))
    }

    /// `condition.then(value)`, of the type `option`.
    pub(super) fn option_if(
        &mut self,
        condition: &Operand,
        option: &Type,
        value: impl FnOnce(&mut Self) -> Operand,
    ) -> Flow {
        let some = |this: &mut Self| {
            let value = value(this);
            Ok(this.option(&value, &Operand::bool(true)))
        };
        match condition.constant() {
            Some(0) => Ok(self.zero(option)),
            Some(_) => some(self),
            None => self.branch(condition, some, |this| Ok(this.zero(option))),
        }
    }

    /// The items `start..end` of a buffer, as a list.
    pub(super) fn list(&mut self, row: &Row, start: &Operand, end: &Operand) -> Operand {
        let ty = Type::List(Box::new(row.item_type().clone()));
        let pointer = &row.start;
        self.temporary(ty, format_args!("{{.item = {pointer} + {start}, .len = {end} - {start}}}"))
    }

    /// `&base[span]`, or if it `may_fail` then `base.get(span)`.
    pub(super) fn view(&mut self, base: &Expr, span: &Span, may_fail: bool) -> Flow {
        let row = Row::of(&self.value(base)?);
        let start = span.start.as_ref().map_or(Ok(Operand::position(0)), |x| self.value(x))?;
        let last = span.end.as_ref().map_or(Ok(row.len.clone()), |end| self.value(end))?;
        let beyond = if span.inclusive { Relation::Ge } else { Relation::Gt };
        let overruns = self.compare(beyond, &last, &row.len);
        let end = self.binary(Operator::Add, &last, &Operand::position(span.inclusive.into()))?;
        let crossed = self.compare(Relation::Gt, &start, &end);
        if may_fail {
            let outside = self.logical(Operator::Or, &overruns, &crossed);
            let inside = self.not(&outside);
            let option = Type::Option(Box::new(Type::List(Box::new(row.item_type().clone()))));
            return self.option_if(&inside, &option, |this| this.list(&row, &start, &end));
        }
        if span.end.is_some() {
            self.fault_with(&overruns, Fault::IndexOutOfBounds, Some([&last, &row.len]))?;
        }
        self.fault_with(&crossed, Fault::IndexOutOfBounds, Some([&start, &end]))?;
        Ok(self.list(&row, &start, &end))
    }
}
