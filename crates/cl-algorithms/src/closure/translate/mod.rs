//! From a closure's tree to an OpenCL C function.
//!
//! Each operation becomes a statement that fills a temporary, which gives Rust's order of
//! evaluation and leaves the rest to the device's compiler. Types flow up from the leaves. rustc
//! has checked the closure, so a type that does not fit is a bug here, and panics.

mod arithmetic;
mod atomic;
mod branch;
mod cast;
mod compare;
mod expr;
mod fault;
mod float;
mod integer;
mod loops;
mod method;
mod operand;
mod pattern;
mod place;
mod value;

use super::source::Source;
use super::tree::Origin;
use crate::codegen::{Cost, Generator, SliceNames};
use cl_core::internal::Type;
use operand::Operand;
use std::fmt::Display;
use std::{panic, thread};

/// Unoptimised, each level of an expression takes tens of KiB: more than the caller's stack may have.
const STACK_BYTES: usize = 64 << 20;

/// A capture, as the program names it.
#[derive(Debug)]
pub enum Captured {
    Value(String, Type),
    /// With the type of an element.
    Slice(SliceNames, Type),
    Helper(Emitted),
}

/// A function that is part of the program.
#[derive(Debug)]
pub struct Emitted {
    pub(super) name: String,
    pub(super) cost: Cost,
    parameters: Vec<Type>,
    result: Type,
    can_fault: bool,
}

/// Control never gets past an expression, so that nothing after it is translated.
struct Diverges;

type Flow<T = Operand> = Result<T, Diverges>;

struct Translator<'a> {
    g: &'a mut Generator,
    source: &'a Source,
    captures: &'a [Captured],
    result: Type,
    /// `None` until the first value, which gives a variable its type.
    variables: Vec<Option<Operand>>,
    targets: Vec<loops::Target>,
    /// Variables are declared first, so that C's scopes need not follow Rust's.
    declarations: String,
    statements: String,
    depth: usize,
    /// How many expressions the current one is part of.
    enclosing: usize,
    names: usize,
    cost: Cost,
    can_fault: bool,
    /// That of the operation which is being translated.
    origin: Option<&'static Origin>,
}

/// Appends the function, after the support code that it needs.
pub(super) fn translate(
    g: &mut Generator,
    source: &Source,
    captures: &[Captured],
    parameters: Vec<Type>,
    result: Type,
) -> Emitted {
    thread::scope(|scope| {
        let work = || translate_here(g, source, captures, parameters, result);
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        worker.expect("a thread can start").join().unwrap_or_else(|why| panic::resume_unwind(why))
    })
}

fn translate_here(
    g: &mut Generator,
    source: &Source,
    captures: &[Captured],
    parameters: Vec<Type>,
    result: Type,
) -> Emitted {
    let function = source.function;
    let mut translator = Translator {
        g,
        source,
        captures,
        result,
        variables: vec![None; function.variables.len()],
        targets: Vec::new(),
        declarations: String::new(),
        statements: String::new(),
        depth: 1,
        enclosing: 0,
        names: 0,
        cost: Cost::default(),
        can_fault: false,
        origin: None,
    };
    let mut signature = String::from("Env *env");
    for (position, (pattern, ty)) in function.parameters.iter().zip(&parameters).enumerate() {
        signature += &format!(", {} a{position}", translator.g.type_name(ty));
        translator.cost.add_value(ty);
        translator.bind(pattern, &Operand::new(format!("a{position}"), ty.clone()));
    }
    if let Ok(value) = translator.value(&function.body) {
        translator.leave(&value);
    }
    let Translator { g, result, declarations, statements, cost, can_fault, .. } = translator;
    let (name, ty) = (g.fresh_name("closure"), g.type_name(&result));
    g.append(format_args!("INLINE {ty} {name}({signature}) {{\n{declarations}{statements}}}"));
    Emitted { name, cost, parameters, result, can_fault }
}

impl Translator<'_> {
    fn line(&mut self, text: impl Display) {
        self.cost.add(Cost { statements: 1, levels: self.depth, ..Cost::default() });
        self.statements += &format!("{:indent$}{text}\n", "", indent = 2 * self.depth);
    }

    /// Writes `header { .. }`. Temporaries made inside end with it.
    fn nested<T>(&mut self, header: impl Display, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.line(format_args!("{header} {{"));
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        self.line("}");
        result
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Evaluates `code` here, and keeps its value.
    fn temporary(&mut self, ty: impl Into<Type>, code: impl Display) -> Operand {
        let (ty, name) = (ty.into(), self.fresh("t"));
        let c_type = self.g.type_name(&ty);
        self.cost.add_value(&ty);
        self.line(format_args!("{c_type} {name} = {code};"));
        Operand::new(name, ty)
    }

    fn copy(&mut self, value: &Operand) -> Operand {
        self.temporary(value.ty.clone(), value).within(value.known)
    }

    /// A variable that the whole function sees. It starts as zero, never as what memory held.
    fn declare(&mut self, name: String, ty: &Type) -> Operand {
        let (c_type, zero) = (self.g.type_name(ty), self.zero(ty));
        self.cost.add_value(ty);
        self.declarations += &format!("  {c_type} {name} = {zero};\n");
        Operand::new(name, ty.clone())
    }

    fn store(&mut self, place: &Operand, value: &Operand) {
        assert_eq!(place.ty, value.ty, "`cl!` mistook a type");
        if place.ty != Type::Unit {
            self.line(format_args!("{place} = {value};"));
        }
    }

    fn leave(&mut self, value: &Operand) -> Diverges {
        assert_eq!(value.ty, self.result, "`cl!` mistook a type");
        self.line(format_args!("return {value};"));
        Diverges
    }

    /// Returns all zeros, which is `None` too.
    fn leave_with_zero(&mut self) -> Diverges {
        let zero = self.zero(&self.result.clone());
        self.leave(&zero)
    }

    /// Includes a support file once for each set of the macros that it is written against.
    fn instantiate(&mut self, file: &str, macros: &[(&str, &str)]) {
        let mut code = String::new();
        for (name, value) in macros {
            code += &format!("#define {name} {value}\n");
        }
        code += file;
        for (name, _) in macros {
            code += &format!("#undef {}\n", name.split('(').next().unwrap_or(name));
        }
        self.g.include(&code);
    }
}
