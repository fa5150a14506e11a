//! The state of the closure that is being written, and its leaves: constants and variables.

use crate::operations::{self, Operation};
use crate::random::Random;
use crate::types::{Class, Scalar, Type};

/// Marks a value that a device may flush to zero. Only the plain closure keeps the call.
pub(crate) const WATCHED: &str = "watched";
/// The same for a quotient or root that a device may round otherwise.
pub(crate) const DIVIDED: &str = "divided";

/// A variable, or a part of one.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) text: String,
    pub(crate) ty: Type,
    pub(crate) mutable: bool,
}

/// What the code at some point may refer to.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub(crate) variables: Vec<Place>,
    /// The labels of the loops around it.
    pub(crate) loops: Vec<String>,
    /// What a `return` gives, where one may stand.
    pub(crate) result: Option<Type>,
    /// The parameter and the result of the closure `helper`.
    pub(crate) helper: Option<(Type, Type)>,
    /// The items of the buffer `table`, where that is captured.
    pub(crate) table: Option<Type>,
    /// Whether leaves are constants, so that a compiler folds all of it.
    pub(crate) constant: bool,
}

pub(crate) struct Writer {
    pub(crate) random: Random,
    pub(crate) scope: Scope,
    pub(crate) with_f64: bool,
    pub(crate) operations: Vec<Operation>,
    /// How often each operation was written. Rare ones go first, so that a short round has all.
    pub(crate) uses: Vec<usize>,
    pub(crate) names: usize,
}

impl Writer {
    pub(crate) fn new(seed: u64) -> Self {
        let operations = operations::all();
        let (random, uses) = (Random(seed), vec![0; operations.len()]);
        Self { random, scope: Scope::default(), with_f64: true, operations, uses, names: 0 }
    }

    pub(crate) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let written = write(self);
        self.scope = outer;
        written
    }

    pub(crate) fn ty(&mut self, class: Class) -> Type {
        Type::random(&mut self.random, class, self.with_f64)
    }

    pub(crate) fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub(crate) fn declare(&mut self, ty: &Type, mutable: bool) -> String {
        let text = self.name();
        self.scope.variables.push(Place { text: text.clone(), ty: ty.clone(), mutable });
        text
    }

    /// One of the variables, or of their parts, that `fits`.
    pub(crate) fn place(&mut self, fits: impl Fn(&Place) -> bool) -> Option<Place> {
        let (mut all, mut next) = (self.scope.variables.clone(), 0);
        while let Some(Place { text, ty, mutable }) = all.get(next).cloned() {
            let part = |(suffix, ty)| Place { text: format!("{text}{suffix}"), ty, mutable };
            all.extend(ty.parts().into_iter().map(part));
            next += 1;
        }
        all.retain(fits);
        (!all.is_empty()).then(|| self.random.pick(&all))
    }

    pub(crate) fn leaf(&mut self, ty: &Type) -> String {
        let varies = !self.scope.constant && self.random.percent(75);
        if varies && let Some(place) = self.place(|place| place.ty == *ty) {
            return watch(place.text, ty);
        }
        if varies && let Some(Place { text, ty: from, .. }) = self.place(|p| p.ty.is(Class::Number))
        {
            let text = watch(text, &from);
            match ty {
                _ if ty.is(Class::Primitive) && from.is(Class::Primitive) => {
                    return watch(format!("({text} as {ty})"), ty);
                }
                _ if ty.is(Class::Number) => return watch(format!("{ty}::cast_from({text})"), ty),
                &Type::BOOL => return format!("({text} > {})", self.leaf(&from)),
                _ => {}
            }
        }
        match ty {
            Type::Scalar(scalar) => watch(self.constant(*scalar), ty),
            _ => self.construct(ty, 0),
        }
    }

    /// The value of an integer literal.
    pub(crate) fn integer(&mut self, ty: Scalar) -> i128 {
        let (bits, spare) = (self.random.integer(ty.bits()), 64 - ty.bits());
        if Type::Scalar(ty).is(Class::Signed) {
            ((bits << spare).cast_signed() >> spare).into()
        } else {
            (bits << spare >> spare).into()
        }
    }

    fn constant(&mut self, ty: Scalar) -> String {
        let text = match ty {
            Scalar::Bool => self.random.percent(50).to_string(),
            _ if self.random.percent(10) => format!("{ty}::{}", self.random.pick(&["MIN", "MAX"])),
            Scalar::F16 | Scalar::Bf16 | Scalar::F32 | Scalar::F64 => self.float(ty),
            _ => format!("{}{ty}", self.integer(ty)),
        };
        match text {
            _ if self.random.percent(8) => format!("(const {{ {text} }})"),
            _ if text.starts_with('-') => format!("({text})"),
            _ => text,
        }
    }

    fn float(&mut self, ty: Scalar) -> String {
        let value = match ty {
            Scalar::F16 => self.random.float(2f64.powi(-14), 65504.0),
            Scalar::F64 => self.random.float(f64::MIN_POSITIVE, f64::MAX),
            _ => self.random.float(f32::MIN_POSITIVE.into(), f32::MAX.into()),
        };
        match ty {
            _ if value.is_nan() || self.random.percent(5) => format!("{ty}::NAN"),
            _ if value == f64::INFINITY => format!("{ty}::INFINITY"),
            _ if value == f64::NEG_INFINITY => format!("{ty}::NEG_INFINITY"),
            Scalar::F32 => format!("{:?}f32", value as f32),
            Scalar::F64 => format!("{value:?}f64"),
            _ => format!("(const {{ {ty}::from_f32_const({:?}) }})", value as f32),
        }
    }
}

/// `text`, which is of type `ty`, under [`WATCHED`] if it computes in `f32`.
pub(crate) fn watch(text: String, ty: &Type) -> String {
    let flushes = ty.has(&|ty| matches!(ty.scalar(), Some(Scalar::F32 | Scalar::Bf16)));
    if flushes { format!("{WATCHED}({text})") } else { text }
}
