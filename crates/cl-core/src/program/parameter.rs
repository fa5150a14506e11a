//! Which arguments a parameter accepts.

use super::argument::{Arg, Kind};
use super::signature::Declared;
use crate::element::{Scalar, Type};
use cl3::kernel::*;

#[derive(Debug)]
pub(super) struct Parameter {
    /// As the source has it, for messages.
    pub(super) declaration: String,
    class: Class,
    is_written: bool,
    /// Of the value, or of what is pointed at. `None` for `void` and for the source's own types.
    ty: Option<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Class {
    Memory,
    Local,
    /// With its dimensions, unless a `typedef` hides them.
    Image(Option<usize>),
    Sampler,
    Value,
}

impl Parameter {
    /// `names` are the types that were declared from Rust.
    pub(super) fn new(declared: &Declared, names: &[(String, Type)]) -> Self {
        let Declared { name, type_name, address, access, is_const } = declared;
        let base = type_name.trim_end_matches(['*', ' ']);
        let dimensions = (1..=3).find(|n| base.ends_with(&format!("image{n}d_t")));
        let (class, is_written, qualifier) = match (*access, *address) {
            (CL_KERNEL_ARG_ACCESS_READ_ONLY, _) => (Class::Image(dimensions), false, "read_only "),
            (CL_KERNEL_ARG_ACCESS_WRITE_ONLY, _) => (Class::Image(dimensions), true, "write_only "),
            (CL_KERNEL_ARG_ACCESS_READ_WRITE, _) => (Class::Image(dimensions), true, "read_write "),
            _ if base == "sampler_t" => (Class::Sampler, false, ""),
            (_, CL_KERNEL_ARG_ADDRESS_GLOBAL) if *is_const => {
                (Class::Memory, false, "global const ")
            }
            (_, CL_KERNEL_ARG_ADDRESS_GLOBAL) => (Class::Memory, true, "global "),
            (_, CL_KERNEL_ARG_ADDRESS_CONSTANT) => (Class::Memory, false, "constant "),
            (_, CL_KERNEL_ARG_ADDRESS_LOCAL) => (Class::Local, false, "local "),
            _ => (Class::Value, false, ""),
        };
        let star = if type_name.ends_with('*') { "*" } else { "" };
        let named = names.iter().find(|(name, _)| name == base).map(|(_, ty)| ty.clone());
        let ty = named.or_else(|| built_in(base));
        Self { declaration: format!("{qualifier}{base} {star}{name}"), class, is_written, ty }
    }

    /// What is wrong with `arg` here, if anything.
    pub(super) fn objection(&self, arg: &Arg<'_>) -> Option<String> {
        let fits = match (&arg.kind, self.class) {
            (Kind::Null, Class::Memory) => return None,
            (Kind::Memory(..), Class::Memory) | (Kind::Local(_), Class::Local) => {
                self.types(arg).is_none_or(|(wanted, given)| can_point_at(wanted, &given))
            }
            (Kind::Small(..) | Kind::Large(_), Class::Value) => {
                self.types(arg).is_none_or(|(wanted, given)| same(wanted, &given))
            }
            (Kind::Image(_, _, given), Class::Image(wanted)) => wanted.is_none_or(|n| n == *given),
            (Kind::Sampler(_), Class::Sampler) => true,
            // It may be a `typedef` of `sampler_t`.
            (Kind::Sampler(_), Class::Value) => self.ty.is_none(),
            _ => false,
        };
        if !fits {
            return Some(format!("it was given {}", arg.describe()));
        }
        (self.is_written && !arg.is_writable).then(|| {
            let or = if self.class == Class::Memory { ", or declare it `const`" } else { "" };
            format!("the kernel may write to it, so use the `_mut` form of the argument{or}")
        })
    }

    fn types(&self, arg: &Arg<'_>) -> Option<(&Type, Type)> {
        Some((self.ty.as_ref()?, (arg.element?.ty)()))
    }
}

/// The type behind a name such as `uint` or `float4`.
fn built_in(name: &str) -> Option<Type> {
    use Scalar::*;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let scalars = [U8, U16, U32, U64, I8, I16, I32, I64, F32, F64];
    let scalar = scalars.into_iter().find(|scalar| scalar.c_name() == stem);
    let scalar = scalar.or((stem == "half").then_some(F16))?;
    match &name[stem.len()..] {
        "" => Some(Type::Scalar(scalar)),
        lanes @ ("2" | "3" | "4" | "8" | "16") => Some(Type::Vector(scalar, lanes.parse().ok()?)),
        _ => None,
    }
}

/// A `bool` passes as a `uchar`, and a 16-bit float as its bits. Not the other way round: some
/// bytes are no `bool`.
fn same(wanted: &Type, given: &Type) -> bool {
    match (wanted, given) {
        (Type::Scalar(Scalar::U8), Type::Scalar(Scalar::Bool)) => true,
        (Type::Scalar(Scalar::U16), Type::Scalar(Scalar::F16 | Scalar::Bf16)) => true,
        _ => wanted == given,
    }
}

/// Kernels read rows of numbers as vectors, and vectors or structs of one kind of number as rows.
fn can_point_at(wanted: &Type, given: &Type) -> bool {
    match (wanted, given) {
        _ if same(wanted, given) => true,
        (Type::Vector(lane, _), _) => can_point_at(&Type::Scalar(*lane), given),
        (_, Type::Array(item, _)) => can_point_at(wanted, item),
        (Type::Scalar(_), Type::Vector(lane, _)) => same(wanted, &Type::Scalar(*lane)),
        (Type::Scalar(_), Type::Struct(shape)) => {
            shape.fields.iter().all(|field| can_point_at(wanted, &field.ty))
        }
        _ => false,
    }
}
