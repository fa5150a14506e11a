//! Faults that the library raises itself, and blames on the user's call.

use super::{Binder, Generator, Stage};
use cl_core::Fault;
use cl_core::internal::FaultSite;
use std::panic::Location;

/// Its name is an expression for the number of a site. That is an argument, so that calls from
/// different lines share a program.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blame(Fault, &'static Location<'static>);

impl Blame {
    #[track_caller]
    pub(crate) fn caller(kind: Fault) -> Self {
        Self(kind, Location::caller())
    }
}

impl Stage for Blame {
    fn emit(&self, generator: &mut Generator) -> String {
        generator.may_fault();
        generator.value_argument::<u32>()
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        let (kind, file, line) = (self.0, self.1.file(), self.1.line());
        binder.value(&FaultSite::number(&[FaultSite { kind, file, line, message: None }]));
    }
}

/// The function that faults if a count is above the room.
pub(crate) struct RoomCheck {
    pub(crate) room: usize,
    pub(crate) blame: Blame,
}

impl Stage for RoomCheck {
    fn emit(&self, generator: &mut Generator) -> String {
        let (room, site) = (generator.value_argument::<u64>(), self.blame.emit(generator));
        generator.adaptor("ROOM_CHECK", &[&room, &site])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        binder.value(&(self.room as u64));
        self.blame.bind(binder);
    }
}
