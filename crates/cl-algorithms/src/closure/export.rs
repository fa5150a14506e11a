//! Closures as functions of a user's own program.

use super::func::Parameters;
use super::{Func, HostBody};
use crate::codegen::{Binder, Generator, Stage};
use crate::sealed::Sealed;
use cl_core::internal::{Declarations, Type};
use cl_core::{Element, ProgramBuilder, Value};

/// Lets the kernels of a [`ProgramBuilder`] call [`cl!`](crate::cl) closures.
pub trait DefineFunction: Sealed {
    /// Defines `closure` as the OpenCL C function `name`, over the types that
    /// [`declare`](ProgramBuilder::declare) gives. It gives what it gives on the host, and so turns
    /// on [`exact_division`](ProgramBuilder::exact_division).
    ///
    /// Its captures become constants of the program: pass what changes as a parameter.
    ///
    /// It also defines `bool try_name(.., Ret *result)`, which is false where the host would have
    /// panicked. A closure that can do so has only that form; the other is a build error.
    ///
    /// ```
    /// use cl_algorithms::prelude::*;
    /// use cl_algorithms::Program;
    ///
    /// let limit = 9.5f32;
    /// let program = Program::builder("kernel void cap(global float *v) { *v = capped(*v); }")
    ///     .function("capped", cl!(|x: f32| x.min(limit)))
    ///     .build(Queue::best()?.device())?;
    /// # assert_eq!(program.kernel_names()?, ["cap"]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    #[must_use]
    fn function<Args: Parameters + Element, Ret: Element>(
        self,
        name: &str,
        closure: Func<Args, Ret, impl HostBody<Args, Ret>>,
    ) -> Self;
}

impl Sealed for ProgramBuilder {}

impl DefineFunction for ProgramBuilder {
    fn function<Args: Parameters + Element, Ret: Element>(
        self,
        name: &str,
        closure: Func<Args, Ret, impl HostBody<Args, Ret>>,
    ) -> Self {
        let (parameters, result) = (Args::device_types(), Ret::device_type());
        self.exact_division()
            .generated(name, |theirs| export(name, &closure, &parameters, &result, theirs))
    }
}

/// The translator names fields by position and the user by name, so each type is declared twice,
/// with one layout. Unions turn one into the other.
fn export(
    name: &str,
    closure: &dyn Stage,
    parameters: &[Type],
    result: &Type,
    theirs: &mut Declarations,
) -> String {
    let mut g = Generator::exporting(name);
    let function = closure.emit(&mut g);
    if let Err(error) = g.cost.check() {
        return format!("#error {name}: {error}\n");
    }
    let mut binder = Binder::default();
    closure.bind(&mut binder);
    let captures = g.constants(&binder.into_args());
    if g.uses_f64() {
        // The builder then asks the device for it.
        theirs.name(&f64::device_type());
    }

    let (mut signature, mut unions) = (Vec::new(), String::new());
    let (mut arguments, mut converted) = (String::new(), String::new());
    for (i, ty) in parameters.iter().enumerate() {
        let (outer, inner) = (theirs.name(ty), g.type_name(ty));
        signature.push(format!("{outer} a{i}"));
        unions += &format!("  union {{ {outer} from; {inner} to; }} u{i} = {{a{i}}};\n");
        arguments += &format!("a{i}, ");
        converted += &format!(", u{i}.to");
    }
    let (signature, outer, inner) =
        (signature.join(", "), theirs.name(result), g.type_name(result));
    g.append(format_args!(
        "INLINE bool try_{name}({signature}, {outer} *result) {{\n  \
           Env env = {{false{captures}}};\n{unions}  \
           union {{ {inner} from; {outer} to; }} value = {{{function}(&env{converted})}};\n  \
           *result = value.to;\n  \
           return !env.faulted;\n}}"
    ));
    g.append(if g.can_fault() {
        let advice = format!("the closure can panic, so call try_{name}(..., &result)");
        format!("{outer} {name}({signature}) __attribute__((unavailable(\"{advice}\")));")
    } else {
        format!(
            "INLINE {outer} {name}({signature}) {{\n  \
               {outer} result;\n  try_{name}({arguments}&result);\n  return result;\n}}"
        )
    });
    g.finish_export()
}
