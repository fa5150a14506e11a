//! C declarations for [`Type`]s.

use super::identifier::is_reserved;
use super::{Enum, Field, Scalar, Struct, Type};
use std::collections::HashMap;

/// The `typedef`s of one program, each after those it needs.
///
/// No struct ends in unnamed padding, which a driver with `struct_tail_padding` mishandles.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    names: HashMap<Type, String>,
    source: String,
    uses_f64: bool,
    /// Starts each name.
    prefix: String,
    /// Whether people will use the types, so that fields have their Rust names and bare arrays.
    for_users: bool,
}

impl Declarations {
    /// Declarations that can share a program with others.
    pub fn with_prefix(prefix: &str) -> Self {
        Self { prefix: prefix.into(), ..Self::default() }
    }

    pub(crate) fn for_users() -> Self {
        Self { for_users: true, ..Self::with_prefix("clkit_") }
    }

    /// The C name of `ty`, which is declared if it has to be.
    pub fn name(&mut self, ty: &Type) -> String {
        if let Some(name) = self.names.get(ty) {
            return name.clone();
        }
        let body = match ty {
            Type::Unit => return "uchar".into(),
            Type::Ordering => return "char".into(),
            Type::Scalar(scalar) => return self.scalar(*scalar).into(),
            Type::Vector(lane, lanes) => return format!("{}{lanes}", self.scalar(*lane)),
            Type::Option(value) => format!("{{ uchar is_some; {} value; }}", self.name(value)),
            Type::Array(item, len) => format!("{{ {} item[{len}]; }}", self.name(item)),
            Type::List(item) => format!("{{ global {} *item; ulong len; }}", self.name(item)),
            Type::Enum(choice) => self.words(choice),
            Type::Struct(shape) if ty.has_host_layout() => self.host_struct(shape),
            Type::Struct(shape) => self.device_struct(shape),
        };
        let name = format!("{}Type{}", self.prefix, self.names.len());
        let is_union = self.for_users && matches!(ty, Type::Enum(_));
        let keyword = if is_union { "union" } else { "struct" };
        self.source += &format!("typedef {keyword} {body} {name};\n");
        self.names.insert(ty.clone(), name.clone());
        name
    }

    /// The declarations so far.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether any type named so far holds an `f64`.
    pub fn uses_f64(&self) -> bool {
        self.uses_f64
    }

    fn scalar(&mut self, scalar: Scalar) -> &'static str {
        self.uses_f64 |= scalar == Scalar::F64;
        scalar.c_name()
    }

    pub(super) fn field_name(&self, shape: &Struct, position: usize) -> String {
        let mut name = shape.fields[position].name.to_owned();
        if !self.for_users {
            return Field::c_name(position);
        } else if name.starts_with(|c: char| c.is_ascii_digit()) {
            name.insert(0, '_');
        } else if is_reserved(&name) {
            while shape.fields.iter().any(|field| field.name == name) {
                name.push('_');
            }
        }
        name
    }

    /// The item and the length, if a field of type `ty` is a C array with no struct around it.
    pub(super) fn bare_array<'a>(&self, ty: &'a Type) -> Option<(&'a Type, usize)> {
        match ty {
            Type::Array(item, len) if self.for_users => Some((item, *len)),
            _ => None,
        }
    }

    fn member(&mut self, shape: &Struct, position: usize) -> String {
        let (mut ty, mut declarator) =
            (&shape.fields[position].ty, self.field_name(shape, position));
        while let Some((item, len)) = self.bare_array(ty) {
            (ty, declarator) = (item, format!("{declarator}[{len}]"));
        }
        format!("{} {declarator}; ", self.name(ty))
    }

    /// The words of an enum. For users, its tag and each variant with fields overlay them.
    fn words(&mut self, choice: &Enum) -> String {
        let mut members = format!("{} item[{}]; ", choice.word().c_name(), choice.word_count());
        if self.for_users {
            members += &format!("{} tag; ", choice.tag.c_name());
            for shape in choice.variants.iter().map(|variant| &variant.shape) {
                if let (Some(name), false) = (shape.name, shape.fields.is_empty()) {
                    let is_taken = is_reserved(name) || name == "item" || name == "tag";
                    let ty = self.name(&Type::Struct(shape.clone()));
                    members += &format!("{ty} {name}{}; ", if is_taken { "_" } else { "" });
                }
            }
        }
        format!("__attribute__((aligned({}))) {{ {members}}}", choice.align)
    }

    /// Members in the order of their alignment, so that the last one ends the struct.
    fn device_struct(&mut self, shape: &Struct) -> String {
        let mut positions = Vec::from_iter(0..shape.fields.len());
        positions.sort_by_key(|&position| shape.fields[position].ty.c_size_and_align().1);
        let members = positions.into_iter().map(|position| self.member(shape, position));
        format!("{{ {}}}", members.collect::<String>())
    }

    /// Members in the order of their offsets, with the gaps spelled out.
    fn host_struct(&mut self, shape: &Struct) -> String {
        let mut fields: Vec<_> = shape.fields.iter().enumerate().collect();
        fields.sort_by_key(|(_, field)| field.offset);
        let prefix = self.prefix.clone();
        let gap = |from: usize, to: usize| match to - from {
            0 => String::new(),
            bytes => format!("uchar {prefix}gap{from}[{bytes}]; "),
        };
        let mut members = String::new();
        let mut end = 0;
        for (position, field) in fields {
            members += &gap(end, field.offset);
            members += &self.member(shape, position);
            end = field.offset + field.ty.c_size();
        }
        members += &gap(end, shape.size);
        format!("__attribute__((aligned({}))) {{ {members}}}", shape.align)
    }
}
