//! From a closure's tree to an OpenCL C function.
//!
//! Each operation becomes a statement that fills a temporary, which gives Rust's order of
//! evaluation and leaves the rest to the device's compiler. Types flow up from the leaves. rustc
//! has checked the closure, so a type that does not fit is a bug here, and panics.

mod arithmetic;
mod atomic;
mod branch;
mod call;
mod cast;
mod compare;
mod enums;
mod expr;
mod fault;
mod float;
mod grid;
mod integer;
mod items;
mod keyed;
mod loops;
mod method;
mod operand;
mod pattern;
mod place;
mod text;
mod value;

pub(crate) use grid::Grid;
pub(crate) use keyed::Keyed;

use super::source::Source;
use super::tree::{Origin, Pattern};
use crate::codegen::{Cost, Generator, SliceNames};
use cl_core::internal::Type;
use operand::{Bounds, Operand};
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
    /// `Lists`: `List at(Env *env, ulong index)`, and an expression.
    Rows {
        at: String,
        len: String,
        row: Type,
    },
    Shaped(Grid),
    Helper(Emitted),
    Keyed(Keyed),
    /// A `#[device]` function, which each call names for itself, or what only the host prints.
    Nothing,
}

/// A function that is part of the program.
#[derive(Clone, Debug)]
pub struct Emitted {
    pub(super) name: String,
    pub(super) cost: Cost,
    parameters: Vec<Type>,
    result: Type,
    /// What is known of the result.
    known: Option<Bounds>,
    can_fault: bool,
}

impl Emitted {
    /// One that was written in C, and cannot fault.
    pub(super) fn native(name: String, parameters: Vec<Type>, result: Type) -> Self {
        Self { name, cost: Cost::default(), parameters, result, known: None, can_fault: false }
    }
}

/// What a function is translated for.
struct Signature {
    /// Each with what is known of its argument.
    parameters: Vec<(Type, Option<Bounds>)>,
    /// A bit for each parameter that is passed by its address.
    changed: u8,
    result: Type,
}

/// Control never gets past an expression, so that nothing after it is translated.
struct Diverges;

type Flow<T = Operand> = Result<T, Diverges>;

struct Translator<'a> {
    g: &'a mut Generator,
    source: &'a Source,
    captures: &'a [Captured],
    functions: &'a mut call::Functions,
    result: Type,
    /// The bounds of each value that is returned, but after a fault.
    returned: Vec<Option<Bounds>>,
    /// `None` until the first value, which gives a variable its type.
    variables: Vec<Option<Operand>>,
    targets: Vec<loops::Target>,
    /// Variables are declared first, so that C's scopes need not follow Rust's.
    declarations: String,
    statements: String,
    depth: usize,
    /// How many expressions the current one is part of, in its callers too.
    enclosing: usize,
    names: usize,
    /// How many assignments to items of arrays there have been.
    item_stores: usize,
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
    let parameters = parameters.into_iter().map(|ty| (ty, None)).collect();
    let signature = Signature { parameters, changed: 0, result };
    thread::scope(|scope| {
        let work = || translate_here(g, source, captures, &mut Default::default(), signature, 0);
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        worker.expect("a thread can start").join().unwrap_or_else(|why| panic::resume_unwind(why))
    })
}

fn translate_here(
    g: &mut Generator,
    source: &Source,
    captures: &[Captured],
    functions: &mut call::Functions,
    Signature { parameters, changed, result }: Signature,
    enclosing: usize,
) -> Emitted {
    let function = source.function;
    let mut translator = Translator {
        g,
        source,
        captures,
        functions,
        result,
        returned: Vec::new(),
        variables: vec![None; function.variables.len()],
        targets: Vec::new(),
        declarations: String::new(),
        statements: String::new(),
        depth: 1,
        enclosing,
        names: 0,
        item_stores: 0,
        cost: Cost::default(),
        can_fault: false,
        origin: None,
    };
    let mut signature = String::from("Env *env");
    for (position, (pattern, (ty, known))) in
        function.parameters.iter().zip(&parameters).enumerate()
    {
        let star = if changed >> position & 1 == 1 { "*" } else { "" };
        signature += &format!(", {} {star}a{position}", translator.g.type_name(ty));
        translator.cost.add_value(ty);
        match (star, pattern) {
            ("", _) => {
                let argument = Operand::new(format!("a{position}"), ty.clone());
                translator.bind(pattern, &argument.within(*known));
            }
            (_, Pattern::Bind(variable, _)) => {
                let place = Operand::new(format!("(*a{position})"), ty.clone());
                translator.variables[*variable] = Some(place);
            }
            _ => panic!("`#[device]` names a parameter that is `&mut`"),
        }
    }
    if let Ok(value) = translator.value(&function.body) {
        translator.leave(&value);
    }
    let Translator { g, result, returned, declarations, statements, cost, can_fault, .. } =
        translator;
    let known = returned.into_iter().reduce(operand::either).flatten();
    let parameters = parameters.into_iter().map(|(ty, _)| ty).collect();
    let (name, ty) = (g.fresh_name("closure"), g.type_name(&result));
    g.append(format_args!("INLINE {ty} {name}({signature}) {{\n{declarations}{statements}}}"));
    Emitted { name, cost, parameters, result, known, can_fault }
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
        self.item_stores += usize::from(place.code.contains('['));
        if place.ty != Type::Unit {
            self.line(format_args!("{place} = {value};"));
        }
    }

    fn leave(&mut self, value: &Operand) -> Diverges {
        assert_eq!(value.ty, self.result, "`cl!` mistook a type");
        self.returned.push(value.known);
        self.line(format_args!("return {value};"));
        Diverges
    }

    /// Returns all zeros: after a fault, or as `None`.
    fn leave_with_zero(&mut self) -> Diverges {
        let zero = self.zero(&self.result.clone());
        self.line(format_args!("return {zero};"));
        Diverges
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
