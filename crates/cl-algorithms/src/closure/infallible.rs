//! The library's own closures, where it knows more than their trees show.

use super::func::{Body, EffectBody, Func, Translate};
use super::translate::Emitted;
use crate::codegen::{Binder, Generator};

#[derive(Clone, Copy)]
pub(crate) struct Infallible<B>(B);

impl<Args, Ret, B> Func<Args, Ret, B> {
    /// The same closure, known never to fault, so that a call need not wait for it. Its checks stay
    /// in the kernel. It must not call a user's closure, whose faults would be lost.
    pub(crate) fn infallible(self) -> Func<Args, Ret, Infallible<B>> {
        Func::from_body(Infallible(self.body))
    }
}

impl<Args, Ret, B: Translate<Args, Ret>> Translate<Args, Ret> for Infallible<B> {
    const HAS_WIDE_ATOMICS: bool = B::HAS_WIDE_ATOMICS;

    fn emit(&self, generator: &mut Generator) -> Emitted {
        generator.without_faults(|generator| self.0.emit(generator))
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.bind(binder);
    }

    fn invoke(&self, args: Args) -> Ret {
        self.0.invoke(args)
    }
}

impl<Args, Ret, B: EffectBody<Args, Ret>> EffectBody<Args, Ret> for Infallible<B> {}

impl<Args, Ret, B: Body<Args, Ret>> Body<Args, Ret> for Infallible<B> {}
