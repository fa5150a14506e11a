//! Variables, fields and elements: what can be read in part, or assigned to.

use super::operand::{BOOL, Operand};
use super::value::part_types;
use super::{Captured, Diverges, Flow, Translator};
use crate::closure::tree::{Assignee, Expr};
use cl_core::internal::{Field, Type};

/// The flag and the value of an `Option`.
pub(super) fn option_parts(option: &Operand) -> (Operand, Operand) {
    let Type::Option(value) = &option.ty else { panic!("`cl!` took {option:?} for an `Option`") };
    (option.part(".is_some", &BOOL), option.part(".value", value))
}

pub(super) fn field_position(ty: &Type, name: &str) -> usize {
    let position = match ty {
        Type::Struct(shape) => shape.fields.iter().position(|field| field.name == name),
        Type::Vector(..) | Type::Option(_) => Some(0),
        _ => None,
    };
    position.unwrap_or_else(|| panic!("`cl!` found no field `{name}` in {ty:?}"))
}

impl Translator<'_> {
    /// Evaluates the indices of `expr`, and copies nothing. A later statement may change it.
    pub(super) fn place(&mut self, expr: &Expr) -> Flow {
        Ok(match expr {
            // Only code that nothing reaches can read a variable before its first value.
            Expr::Variable(index) => self.variables[*index].clone().ok_or(Diverges)?,
            Expr::At(origin, element) => self.at(origin, |this| this.place(element))?,
            Expr::Field(base, name) => {
                let base = self.place(base)?;
                self.field(&base, name)
            }
            Expr::Index(Expr::Capture(capture), place)
                if let Captured::Shaped(grid) = &self.captures[*capture] =>
            {
                self.grid_element(grid, place)?
            }
            Expr::Index(base, index) => {
                let (row, index) = (self.row(base)?, self.value(index)?);
                let item = self.element(&row, &index)?;
                self.pinned(item)
            }
            Expr::Overloaded(callee, inner) if self.source.callees[*callee].is_none() => {
                self.place(inner)?
            }
            _ => self.value(expr)?,
        })
    }

    /// Takes the address of an item of a buffer, if more indices may follow. One of those could assign
    /// to the list that it is in, whose length has been checked by then.
    fn pinned(&mut self, item: Operand) -> Operand {
        if !item.global || matches!(item.ty, Type::Scalar(_)) {
            return item;
        }
        let (c_type, name) = (self.g.type_name(&item.ty), self.fresh("item"));
        self.line(format_args!("global {c_type} *{name} = &{item};"));
        Operand { code: format!("(*{name})"), ..item }
    }

    pub(super) fn field(&mut self, base: &Operand, name: &str) -> Operand {
        self.parts(base).swap_remove(field_position(&base.ty, name))
    }

    /// The items of an array, the fields of a struct, the array in a vector or the value in `Some`.
    pub(super) fn parts(&mut self, whole: &Operand) -> Vec<Operand> {
        let part = |(position, ty): (usize, Type)| match whole.ty {
            Type::Array(..) => whole.part(format_args!(".item[{position}]"), &ty),
            Type::Option(_) => option_parts(whole).1,
            // OpenCL C 1.2 cannot index a vector, but lets a pointer to its lanes alias it.
            Type::Vector(..) => {
                let space = if whole.global { "global " } else { "" };
                let code = format!("(*({space}{} *)&{whole})", self.g.type_name(&ty));
                Operand { global: whole.global, ..Operand::new(code, ty) }
            }
            _ => whole.part(format_args!(".{}", Field::c_name(position)), &ty),
        };
        part_types(&whole.ty).into_iter().enumerate().map(part).collect()
    }

    /// Stores into a variable, which its first value declares.
    pub(super) fn set_variable(&mut self, index: usize, value: &Operand) {
        let variable = &self.source.function.variables[index];
        let place = match self.variables[index].take() {
            Some(place) => place.within(None),
            None => {
                let name = variable.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                let place = self.declare(format!("v{index}_{name}"), &value.ty);
                place.within(value.known.filter(|_| !variable.assigned))
            }
        };
        self.store(&place, value);
        self.variables[index] = Some(place);
    }

    pub(super) fn assign(&mut self, target: &Assignee, value: &Operand) -> Flow<()> {
        match target {
            Assignee::Ignored => {}
            Assignee::Place(Expr::Variable(index)) => self.set_variable(*index, value),
            Assignee::Place(place) => {
                let place = self.place(place)?;
                self.store(&place, value);
            }
            Assignee::Parts(targets) => {
                for (target, part) in targets.iter().zip(self.parts(value)) {
                    self.assign(target, &part)?;
                }
            }
        }
        Ok(())
    }
}
