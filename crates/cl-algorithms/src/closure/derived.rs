//! What the expansions of `#[derive(Element)]` and `#[derive(SortKey)]` call.

#![allow(missing_docs)]

use crate::SortKey;
use cl_core::internal::{Enum, Field, Struct, Type, Variant};
use cl_core::{Element, Value};
use std::any::TypeId;
use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops::Deref;

pub fn field<T: Element>(name: &'static str, offset: usize) -> Field {
    Field::new::<T>(name, offset)
}

pub const fn key_field<T: SortKey>() {}

pub fn structure<T>(name: &'static str, fields: &[Field]) -> Type {
    Type::Struct(Struct::new::<T>(Some(name), fields.to_vec()))
}

pub fn zero<T: Element>() -> T {
    // SAFETY: zeros make a valid element.
    unsafe { std::mem::zeroed() }
}

/// `offset_of!` does not reach into variants, so the place of a field is measured in a sample.
pub fn field_in<E, T: Element>(name: &'static str, sample: &E, field: &T) -> Field {
    Field::new::<T>(name, std::ptr::from_ref(field).addr() - std::ptr::from_ref(sample).addr())
}

/// Describes an enum from the name and the fields of each of its variants.
///
/// # Safety
/// `E` has `repr(Tag)`, and a sample of each variant.
pub unsafe fn enumeration<E: Value, Tag: Element>(
    describe: fn(&E) -> (&'static str, Vec<Field>),
    (eq, partial_cmp): (HostEq, HostOrder),
) -> Type {
    let Type::Scalar(tag) = Tag::device_type() else { unreachable!("a `repr` is an integer") };
    let variant = |sample: E| {
        let ((name, fields), mut bits) = (describe(&sample), Vec::new());
        // SAFETY: with such a `repr`, every variant starts with its tag.
        unsafe { Type::Scalar(tag).read_leaves((&raw const sample).cast(), &mut bits) };
        Variant { tag: bits[0], shape: Struct::new::<E>(Some(name), fields) }
    };
    let (id, variants) =
        (TypeId::of::<E>(), (0..).map_while(E::__cl_sample).map(variant).collect());
    let (size, align) = (size_of::<E>(), align_of::<E>());
    Type::Enum(Enum { id, tag, variants, size, align, eq, partial_cmp })
}

type HostEq = Option<fn(usize, usize) -> bool>;
type HostOrder = Option<fn(usize, usize) -> Option<Ordering>>;

/// Gives the comparisons of an enum without fields, if it has them, and by `Deref` nothing if not.
/// A derive cannot see whether they are derived too, so the device follows what they say.
pub struct Comparisons<E>(pub PhantomData<E>);

pub struct Missing;

impl<E: Value + PartialEq> Comparisons<E> {
    pub fn host_eq(&self) -> HostEq {
        Some(|x, y| E::__cl_sample(x) == E::__cl_sample(y))
    }
}

impl<E: Value + PartialOrd> Comparisons<E> {
    pub fn host_order(&self) -> HostOrder {
        Some(|x, y| E::__cl_sample(x).partial_cmp(&E::__cl_sample(y)))
    }
}

impl<E> Deref for Comparisons<E> {
    type Target = Missing;

    fn deref(&self) -> &Missing {
        &Missing
    }
}

impl Missing {
    pub fn host_eq(&self) -> HostEq {
        None
    }

    pub fn host_order(&self) -> HostOrder {
        None
    }
}
