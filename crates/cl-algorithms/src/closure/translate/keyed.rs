//! Captured maps and sets.

use super::operand::{BOOL, Operand, USIZE};
use super::{Flow, Translator};
use crate::closure::tree::{Expr, Relation};
use cl_core::internal::{Scalar, Type};

/// A map or set, as the program names it.
#[derive(Debug)]
pub struct Keyed {
    /// `bool find(Env *env, Key key, Entry *found)`.
    pub(crate) find: String,
    /// If the keys are lists, `Key at(Env *env, ulong index)`, which gives them in ascending order.
    pub(crate) sorted_key: Option<String>,
    /// An expression for the number of keys.
    pub(crate) len: String,
    pub(crate) entry: Type,
}

impl Translator<'_> {
    /// `len`, `is_empty`, `get`, `contains` or `contains_key`.
    pub(super) fn keyed_method(
        &mut self,
        map: &Keyed,
        name: &str,
        args: &[Expr],
        result: &Type,
    ) -> Flow {
        let [key] = args else {
            let len = Operand::new(map.len.clone(), USIZE);
            return Ok(if name == "len" { len } else { self.equals(&len, 0) });
        };
        let (key, guard) = match *key {
            Expr::Text(text) => {
                let (key, is_there) = self.stored_key(map, text);
                (key, format!("{is_there} && "))
            }
            _ => (self.value(key)?, String::new()),
        };
        let zero = self.zero(&map.entry);
        let (found, find) = (self.copy(&zero), &map.find);
        let is_found = self.temporary(BOOL, format_args!("{guard}{find}(env, {key}, &{found})"));
        if name != "get" {
            return Ok(is_found);
        }
        let is_set = matches!(result, Type::Option(value) if **value == map.entry);
        let value = if is_set { found } else { self.parts(&found).remove(1) };
        Ok(self.option(&value, &is_found))
    }

    /// The map's own key that equals `text`, and whether it has one. A look-up takes a list, and no
    /// list can point into the program.
    fn stored_key(&mut self, map: &Keyed, text: &'static [u8]) -> (Operand, Operand) {
        let at = map.sorted_key.as_ref().expect("`cl!` mistook a type");
        let bytes = Type::List(Box::new(Type::Scalar(Scalar::U8)));
        let (low, high) = (self.temporary(USIZE, 0), self.temporary(USIZE, &map.len));
        let zero = self.zero(&bytes);
        let (key, is_there) = (self.temporary(bytes, zero), self.temporary(BOOL, 0));
        self.nested(format_args!("while ({low} < {high} && !{is_there})"), |this| {
            let middle = this.temporary(USIZE, format_args!("({low} + {high}) / 2"));
            this.line(format_args!("{key} = {at}(env, {middle});"));
            let is_equal = this.compare_with_text(Relation::Eq, &key, text);
            let is_less = this.compare_with_text(Relation::Lt, &key, text);
            this.store(&is_there, &is_equal);
            this.line(format_args!("if ({is_less}) {low} = {middle} + 1; else {high} = {middle};"));
        });
        (key, is_there)
    }
}
