//! The parts that a program is generated from.

use super::{Binder, Generator};
use cl_core::Element;
use std::any::TypeId;

/// A sequence, sink, closure or value: something that is both code and arguments.
pub trait Stage {
    /// Appends the code, and gives its name. The code may depend on nothing but the type of
    /// `self`, because programs are cached by type.
    fn emit(&self, generator: &mut Generator) -> String;

    /// Supplies the arguments that `emit` declared.
    fn bind<'a>(&'a self, binder: &mut Binder<'a>);

    /// Whether the items of a run wait for memory together, so that even a CPU should load runs.
    fn overlaps_reads(&self) -> bool {
        false
    }

    /// The type, without its lifetimes.
    fn cache_key(&self) -> TypeId {
        typeid::of::<Self>()
    }
}

/// A value from the host. Its name is an expression.
pub(crate) struct Constant<T>(pub(crate) T);

impl<T: Element> Stage for Constant<T> {
    fn emit(&self, generator: &mut Generator) -> String {
        generator.value_argument::<T>()
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.value(&self.0);
    }
}

/// The function that gives back its argument.
pub(crate) struct Unchanged;

impl Stage for Unchanged {
    fn emit(&self, generator: &mut Generator) -> String {
        generator.include("#define unchanged(env, value) (value)");
        "unchanged".into()
    }

    fn bind<'a>(&'a self, _: &mut Binder<'a>) {}
}
