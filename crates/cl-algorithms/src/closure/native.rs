//! Functions in OpenCL C that the library's own closures call.

use super::func::{Body, EffectBody, Func, Parameters, Translate};
use super::translate::Emitted;
use crate::codegen::{Binder, Generator, Stage};
use cl_core::Value;
use std::marker::PhantomData;

#[derive(Clone, Copy)]
pub(crate) struct Native<S>(S);

/// The function that `stage` names, which takes `env` and then `Args`.
///
/// # Safety
/// It has that signature, and stays in bounds for all arguments. A list that it gives is valid.
pub(crate) unsafe fn function<Args, Ret, S: Stage>(stage: S) -> Func<Args, Ret, Native<S>> {
    Func::from_body(Native(stage))
}

/// The function that returns the expression which `text` gives. That can use `text.cl` and `lists.cl`, the arguments
/// `a0`, `a1` and so on, and `Result` for its type. Programs are cached by the type of `text`.
///
/// # Safety
/// As for [`function`].
pub(crate) unsafe fn expression<Args: Parameters, Ret: Value>(
    text: impl Fn() -> &'static str + Copy,
) -> Func<Args, Ret, impl Body<Args, Ret>> {
    Func::from_body(Native(Expression::<_, Args, Ret>(text, PhantomData)))
}

struct Expression<F, Args, Ret>(F, PhantomData<fn(Args) -> Ret>);

impl<F: Copy, Args, Ret> Clone for Expression<F, Args, Ret> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F: Copy, Args, Ret> Copy for Expression<F, Args, Ret> {}

impl<F: Fn() -> &'static str, Args: Parameters, Ret: Value> Stage for Expression<F, Args, Ret> {
    fn emit(&self, g: &mut Generator) -> String {
        let (name, result, text) = (g.fresh_name("native"), g.name_of::<Ret>(), self.0());
        let declare = |(i, ty)| format!(", {} a{i}", g.type_name(&ty));
        let parameters: String =
            Args::device_types().into_iter().enumerate().map(declare).collect();
        g.include(cl_kernels::closure::TEXT);
        g.include(cl_kernels::algorithms::LISTS);
        let text = text.replace("Result", &result);
        g.append(format_args!("INLINE {result} {name}(Env *env{parameters}) {{ return {text}; }}"));
        name
    }

    fn bind<'a>(&'a self, _: &mut Binder<'a>) {}
}

impl<Args: Parameters, Ret: Value, S: Stage> Translate<Args, Ret> for Native<S> {
    const HAS_WIDE_ATOMICS: bool = false;

    fn emit(&self, g: &mut Generator) -> Emitted {
        Emitted::native(self.0.emit(g), Args::device_types(), Ret::device_type())
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        self.0.bind(b);
    }

    fn invoke(&self, _: Args) -> Ret {
        unreachable!("it is not a `HostBody`")
    }
}

impl<Args: Parameters, Ret: Value, S: Stage + Copy> EffectBody<Args, Ret> for Native<S> {}

impl<Args: Parameters, Ret: Value, S: Stage + Copy> Body<Args, Ret> for Native<S> {}
