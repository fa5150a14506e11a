//! Views of the captured buffer `table`, which is a slice to the plain closure.

use crate::types::{Class, Type};
use crate::writer::Writer;

/// Its length.
pub(crate) const TABLE: usize = 9;

impl Writer {
    /// A part of the table, which seldom lies outside it.
    pub(crate) fn list(&mut self, depth: usize) -> String {
        let (start, len) = (self.index(TABLE / 2, depth.min(1)), self.index(TABLE / 2, 0));
        match self.random.below(6) {
            0 => "table[..]".into(),
            1 => format!("table[({start})..]"),
            2 => format!("table[..=({start})]"),
            3 => format!("table[({len})..][1..({start}) + 1]"),
            _ => format!("table[({start})..({len}) + 3]"),
        }
    }

    /// An expression that adds what it reads of a list to the digest.
    pub(crate) fn read_list(&mut self, ty: &Type, depth: usize) -> String {
        let (item, list) = (self.scope.table.clone().expect("it was seen"), self.list(depth));
        let (value, read) = match self.random.below(7) {
            0 => (format!("{list}[{}]", self.index(2, 0)), item),
            1 => (format!("{list}.get({}).copied()", self.index(TABLE, 0)), item.option()),
            2 => (
                format!("{list}.{}().copied()", self.random.pick(&["first", "last"])),
                item.option(),
            ),
            3 => (format!("middle(&{list})"), item.option()),
            4 | 5 if item.is(Class::Ordered) => {
                let relation = self.random.pick(&["==", "<", ">="]);
                (format!("{list} {relation} {}", self.list(depth)), Type::BOOL)
            }
            _ => {
                let rest = format!("{list}.get(({})..)", self.index(TABLE, 0));
                (format!("{rest}.is_some_and(|rest| rest.len() % 2 == 1)"), Type::BOOL)
            }
        };
        let name = self.declare(&read, false);
        format!("{{ let {name} = {value}; {} {} }}", self.mix_last(), self.expression(ty, depth))
    }
}
