//! C declarations for [`Type`]s.

use super::{Field, Scalar, Struct, Type};
use std::collections::HashMap;

/// The `typedef`s of one program, each after those it needs.
#[derive(Debug, Default)]
pub struct Declarations {
    names: HashMap<Type, String>,
    source: String,
    uses_f64: bool,
}

impl Declarations {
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
            Type::Option(value) => format!("{{ {} value; uchar is_some; }}", self.name(value)),
            Type::Array(item, len) => format!("{{ {} item[{len}]; }}", self.name(item)),
            Type::Struct(shape) if ty.has_host_layout() => self.host_struct(shape),
            Type::Struct(shape) => {
                let members = shape.fields.iter().enumerate().map(|field| self.member(field));
                format!("{{ {}}}", members.collect::<String>())
            }
        };
        let name = format!("Type{}", self.names.len());
        self.source += &format!("typedef struct {body} {name};\n");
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

    fn member(&mut self, (position, field): (usize, &Field)) -> String {
        format!("{} {}; ", self.name(&field.ty), Field::c_name(position))
    }

    /// Members in the order of their offsets, with the gaps between them spelled out.
    fn host_struct(&mut self, shape: &Struct) -> String {
        let mut fields: Vec<_> = shape.fields.iter().enumerate().collect();
        fields.sort_by_key(|(_, field)| field.offset);
        let mut members = String::new();
        let mut end = 0;
        for (position, field) in fields {
            if field.offset > end {
                members += &format!("uchar gap{end}[{}]; ", field.offset - end);
            }
            members += &self.member((position, field));
            end = field.offset + field.ty.c_size();
        }
        format!("__attribute__((aligned({}))) {{ {members}}}", shape.align)
    }
}
