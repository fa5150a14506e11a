//! Literals, constants, and values that are made of others.

use super::Translator;
use super::operand::{BOOL, Operand};
use crate::closure::tree::Literal;
use cl_core::internal::{Field, Scalar, Type};

pub(super) fn literal(literal: Literal, ty: &Type) -> Operand {
    const DIGITS: &str = "rustc has read this literal";
    match (literal, ty) {
        (Literal::Integer(value), Type::Scalar(ty)) => Operand::integer(value, *ty),
        (Literal::Float(digits), Type::Scalar(Scalar::F32)) => {
            Operand::float(digits.parse::<f32>().expect(DIGITS).into(), Scalar::F32)
        }
        (Literal::Float(digits), Type::Scalar(Scalar::F64)) => {
            Operand::float(digits.parse().expect(DIGITS), Scalar::F64)
        }
        _ => panic!("`cl!` took {literal:?} for {ty:?}"),
    }
}

/// rustc gives a literal the type that it is cast to if it can, and its default type if not.
pub(super) fn literal_for_cast(value: Literal, target: Scalar) -> Operand {
    let ty = match (value, target.is_float()) {
        (Literal::Integer(_), true) => Scalar::I32,
        (Literal::Float(_), false) => Scalar::F64,
        _ => target,
    };
    literal(value, &Type::Scalar(ty))
}

/// The types of the items of an array or the fields of a struct. A vector wraps one array, and
/// `Some` one value.
pub(super) fn part_types(ty: &Type) -> Vec<Type> {
    match ty {
        Type::Array(item, len) => vec![(**item).clone(); *len],
        Type::Struct(shape) => shape.fields.iter().map(|field| field.ty.clone()).collect(),
        Type::Vector(lane, lanes) => vec![Type::Array(Box::new(Type::Scalar(*lane)), *lanes)],
        Type::Option(value) => vec![(**value).clone()],
        Type::Unit => Vec::new(),
        _ => panic!("`cl!` looked for the parts of {ty:?}"),
    }
}

/// What has the fields of a value of `ty`: itself, or its variant as a struct.
pub(super) fn shape_of(ty: &Type, variant: Option<usize>) -> Type {
    match (ty, variant) {
        (Type::Enum(choice), Some(position)) => {
            Type::Struct(choice.variants[position].shape.clone())
        }
        _ => ty.clone(),
    }
}

pub(super) fn list(operands: &[Operand]) -> String {
    operands.iter().map(|operand| &*operand.code).collect::<Vec<_>>().join(", ")
}

impl Translator<'_> {
    pub(super) fn zero(&mut self, ty: &Type) -> Operand {
        let first = match ty {
            Type::Unit | Type::Ordering | Type::Scalar(_) => {
                return Operand::new("0".into(), ty.clone());
            }
            Type::Vector(..) => {
                return Operand::new(format!("(({})(0))", self.g.type_name(ty)), ty.clone());
            }
            // C fills what an initializer leaves out with zeros.
            Type::Option(_) => ".is_some = 0".into(),
            Type::List(_) => ".len = 0".into(),
            Type::Enum(_) => ".item = {0}".into(),
            Type::Array(item, _) => format!(".item = {{{}}}", self.zero(item)),
            Type::Struct(shape) => {
                format!(".{} = {}", Field::c_name(0), self.zero(&shape.fields[0].ty))
            }
        };
        Operand::new(format!("(({}){{{first}}})", self.g.type_name(ty)), ty.clone())
    }

    /// A value of `ty` from all its parts, in the order of their declaration.
    pub(super) fn assemble(&mut self, ty: &Type, parts: &[Operand]) -> Operand {
        let types = part_types(ty);
        assert!(parts.iter().map(|part| &part.ty).eq(&types), "`cl!` mistook a type");
        let code = match ty {
            Type::Option(_) => return self.option(&parts[0], &Operand::bool(true)),
            Type::Array(..) => format!("{{{{{}}}}}", list(parts)),
            Type::Vector(..) => {
                let lanes = self.parts(&parts[0]);
                return self.vector(ty, &lanes);
            }
            _ => {
                let member = |(position, part)| format!(".{} = {part}", Field::c_name(position));
                let members: Vec<_> = parts.iter().enumerate().map(member).collect();
                format!("{{{}}}", members.join(", "))
            }
        };
        self.temporary(ty.clone(), code)
    }

    /// As [`assemble`](Self::assemble), for what a path names.
    pub(super) fn construct(
        &mut self,
        ty: &Type,
        variant: Option<usize>,
        parts: &[Operand],
    ) -> Operand {
        match (ty, variant) {
            (Type::Enum(choice), Some(position)) => self.variant(choice, position, parts),
            _ => self.assemble(ty, parts),
        }
    }

    pub(super) fn vector(&mut self, ty: &Type, lanes: &[Operand]) -> Operand {
        let code = format!("({})({})", self.g.type_name(ty), list(lanes));
        self.temporary(ty.clone(), code)
    }

    /// The lanes of `x` as a `vector`. A number fills them all.
    pub(super) fn lanes(&mut self, x: &Operand, vector: &Type) -> Vec<Operand> {
        let lane = |(position, (_, ty)): (usize, (usize, Type))| match x.ty {
            Type::Vector(..) => x.part(format_args!(".s{position:x}"), &ty),
            _ => x.clone(),
        };
        vector.placed_parts().into_iter().enumerate().map(lane).collect()
    }

    pub(super) fn repeat(&mut self, item: &Operand, ty: &Type) -> Operand {
        let Type::Array(item_type, len) = ty else { panic!("`cl!` took {ty:?} for an array") };
        let (zero, index) = (self.zero(ty), self.fresh("i"));
        let array = self.temporary(ty.clone(), zero);
        self.nested(format_args!("for (size_t {index} = 0; {index} < {len}; {index}++)"), |this| {
            this.store(&array.part(format_args!(".item[{index}]"), item_type), item);
        });
        array
    }

    /// `is_some.then_some(value)`.
    pub(super) fn option(&mut self, value: &Operand, is_some: &Operand) -> Operand {
        assert_eq!(is_some.ty, BOOL, "`cl!` mistook a type");
        let ty = Type::Option(Box::new(value.ty.clone()));
        self.temporary(ty, format_args!("{{.value = {value}, .is_some = {is_some}}}"))
    }

    pub(super) fn constant(&mut self, index: usize) -> Operand {
        let constant = &self.source.constants[index];
        self.of_leaves(&constant.ty, &mut constant.leaves.iter().copied())
    }

    fn of_leaves(&mut self, ty: &Type, leaves: &mut dyn Iterator<Item = u64>) -> Operand {
        let mut leaf = || leaves.next().expect("a leaf for each number");
        match ty {
            Type::Scalar(scalar) => return Operand::from_bits(leaf(), *scalar),
            Type::Ordering => return Operand::ordering((leaf() as i8).into()),
            Type::Enum(choice) => {
                let word = |_| Operand::from_bits(leaf(), choice.word());
                return self.of_words(choice, &Vec::from_iter((0..choice.word_count()).map(word)));
            }
            Type::Option(_) => {
                let none = self.zero(ty);
                return self.copy(&none);
            }
            _ => {}
        }
        let parts: Vec<_> = part_types(ty).iter().map(|ty| self.of_leaves(ty, leaves)).collect();
        self.assemble(ty, &parts)
    }
}
