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

/// The stages of a program.
pub(crate) type Stages<'a> = &'a [(Role, &'a dyn Stage)];

/// The list `[Role: stage, ..; Role: optional stage, ..]`.
macro_rules! stages {
    ($($role:ident: $stage:expr),* $(; $($maybe:ident: $optional:expr),*)?) => {{
        let mut list: Vec<(Role, &dyn Stage)> = Vec::with_capacity(8);
        list.extend([$((Role::$role, $stage as &dyn Stage)),*]);
        $($(list.extend($optional.map(|stage| (Role::$maybe, stage as &dyn Stage)));)*)?
        list
    }};
}
pub(crate) use stages;

macro_rules! roles {
    ($($role:ident $name:literal,)*) => {
        /// What a stage is to an engine.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Role {
            $($role,)*
        }

        impl Role {
            /// The name by which the kernels know the stage.
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$role => $name,)*
                }
            }
        }
    };
}

roles! {
    Load "load", LoadRight "load_right", LoadOffset "load_offset", Length "GIVEN_LENGTH",
    Store "store", StoreRejected "store_rejected", StoreKey "store_key", StoreValue "store_value",
    NotedLength "NOTED_LENGTH",
    Operator "operator", Finish "finish", Compare "compare", BinOf "bin_of", Produce "produce",
    HashOf "hash_of", CodeOf "code_of", KeyOf "key_of",
    Identity "IDENTITY", Carry "CARRY", Initial "INITIAL",
    FaultSite "FAULT_SITE", CheckRoom "check_room",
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
