//! Kernels, each declared once. Its signature in C and its arguments both follow from that.

use super::Location;
use cl_kernels::algorithms::Source;

/// What is known of a kernel before it is built.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub(crate) name: &'static str,
    pub(crate) parameters: &'static [(&'static str, fn(&str, &mut Signature))],
    /// Its own file, and any that only this kernel of that file needs.
    pub(crate) sources: &'static [Source],
}

/// A kernel with its arguments.
pub(crate) trait Launch {
    const DECLARATION: &'static Declaration;

    fn pass(self, arguments: &mut Vec<Argument>);
}

/// One argument, as the driver takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Argument {
    Uint(u32),
    Ulong(u64),
    Memory(Location),
    /// The number that the runner gives to this use of the published totals.
    Epoch,
}

/// The start of a kernel in C.
#[derive(Default)]
pub(crate) struct Signature {
    pub(crate) parameters: Vec<String>,
    /// Statements that make the variables which the body sees from those parameters.
    pub(crate) opening: String,
}

/// A type that a kernel's parameter can have.
pub(crate) trait Parameter: Copy {
    /// That of the variable which the kernel's body sees.
    fn c_type() -> String;

    /// Declares what [`pass`](Self::pass) gives, in the same order, and with it the variable `name`.
    fn declare(name: &str, signature: &mut Signature) {
        signature.parameters.push(format!("{} {name}", Self::c_type()));
    }

    fn pass(self, arguments: &mut Vec<Argument>);
}

/// Declares kernels as `name(parameter: Type, ..) in Source + ..;`. Each becomes a struct of that
/// name, which [`Plan::launch`](super::Plan::launch) takes. `KERNELS` lists them.
macro_rules! kernels {
    ($($(#[$doc:meta])* $name:ident($($field:ident: $ty:ty),*) in $first:ident $(+ $more:ident)*;)*) => {
    #[allow(dead_code, reason = "only an engine that runs several plans needs it")]
    const KERNELS: &[&$crate::plan::Declaration] = &[$(<$name as $crate::plan::Launch>::DECLARATION),*];
    $(
        $(#[$doc])*
        #[allow(non_camel_case_types, reason = "it is the kernel's name")]
        struct $name { $($field: $ty),* }

        const _: () = {
            use cl_kernels::algorithms::Source;
            use $crate::plan::{Argument, Declaration, Launch, Parameter};

            impl Launch for $name {
                const DECLARATION: &'static Declaration = &Declaration {
                    name: stringify!($name),
                    parameters: &[$((stringify!($field), <$ty>::declare)),*],
                    sources: &[Source::$first $(, Source::$more)*],
                };

                fn pass(self, arguments: &mut Vec<Argument>) {
                    $(self.$field.pass(arguments);)*
                }
            }
        };
    )*};
}
pub(crate) use kernels;

/// Declares groups of parameters, which a kernel sees as a struct of the same name and fields.
/// `then MACRO` has a kernel start with that macro of the struct. A program whose files name a group
/// calls its `define`.
macro_rules! groups {
    ($(
        $(#[$doc:meta])*
        $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty),* $(,)? } $(then $hook:ident)?;
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $name { $($(#[$field_doc])* pub(crate) $field: $ty),* }

        const _: () = {
            use $crate::plan::{Argument, Parameter, Signature};

            impl $name {
                pub(crate) fn define(generator: &mut $crate::codegen::Generator) {
                    let members = [$(format!("{} {}", <$ty>::c_type(), stringify!($field))),*];
                    generator.define_struct(stringify!($name), &members);
                }
            }

            impl Parameter for $name {
                fn c_type() -> String {
                    stringify!($name).into()
                }

                fn declare(name: &str, signature: &mut Signature) {
                    $(<$ty>::declare(&format!("{name}_{}", stringify!($field)), signature);)*
                    let fields = [$(format!("{name}_{}", stringify!($field))),*].join(", ");
                    signature.opening += &format!("  {} {name} = {{{fields}}};\n", Self::c_type());
                    $(signature.opening += &format!("  {}({name});\n", stringify!($hook));)?
                }

                fn pass(self, arguments: &mut Vec<Argument>) {
                    $(self.$field.pass(arguments);)*
                }
            }
        };
    )*};
}
pub(crate) use groups;
