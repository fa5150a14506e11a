//! The arguments of a launch.

use crate::driver::Handle;
use crate::element::{Declarations, Type};
use crate::memory::Block;
use crate::{Buffer, Device, Element, Image, Queue, Sampler, Slice, SliceMut, Texel};
use std::any::Any;
use std::borrow::Cow;
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// Values up to this size need no allocation.
const INLINE_BYTES: usize = 16;

/// One argument of [`Kernel::launch`](crate::Kernel::launch).
#[derive(Clone, Debug)]
pub struct Arg<'a> {
    pub(super) kind: Kind<'a>,
    pub(super) element: Option<ElementType>,
    pub(super) is_writable: bool,
    /// The start and length of a slice, which follow it as arguments of their own.
    range: Option<[usize; 2]>,
    pub(super) repeatable: Option<Repeatable>,
}

/// The commonest arguments, which have no padding. A kernel that holds an equal one need not be given
/// it again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Repeatable {
    Uint(u32),
    Ulong(u64),
    Block(u64),
    Null,
}

/// Functions, so that an argument costs nothing for a check that is never made.
#[derive(Clone, Copy, Debug)]
pub(super) struct ElementType {
    pub(super) ty: fn() -> Type,
    name: fn() -> &'static str,
}

/// The bytes of a value are `MaybeUninit` because a struct may have padding.
#[derive(Clone, Debug)]
pub(super) enum Kind<'a> {
    Memory(&'a Queue, &'a Block),
    /// With its number of dimensions.
    Image(&'a Queue, &'a Handle, usize),
    Sampler(&'a Sampler),
    Null,
    Small([MaybeUninit<u8>; INLINE_BYTES], usize),
    Large(Box<[MaybeUninit<u8>]>),
    Local(usize),
}

impl<'a> Arg<'a> {
    fn new(kind: Kind<'a>) -> Self {
        Self { kind, element: None, is_writable: false, range: None, repeatable: None }
    }

    fn of<T: Element>(kind: Kind<'a>) -> Self {
        let element = ElementType { ty: T::device_type, name: std::any::type_name::<T> };
        Self { element: Some(element), ..Self::new(kind) }
    }

    /// A number, vector or struct, passed by value.
    pub fn value<T: Element>(value: T) -> Self {
        // SAFETY: any memory is valid as `MaybeUninit` bytes, and `value` outlives the slice.
        let bytes: &[MaybeUninit<u8>] =
            unsafe { std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) };
        if bytes.len() > INLINE_BYTES {
            return Self::of::<T>(Kind::Large(bytes.into()));
        }
        let mut inline = [MaybeUninit::uninit(); INLINE_BYTES];
        inline[..bytes.len()].copy_from_slice(bytes);
        let value: &dyn Any = &value;
        let repeatable = value.downcast_ref().copied().map(Repeatable::Uint);
        let repeatable = repeatable.or(value.downcast_ref().copied().map(Repeatable::Ulong));
        Self { repeatable, ..Self::of::<T>(Kind::Small(inline, bytes.len())) }
    }

    /// A buffer, for a `global const` or `constant` pointer.
    pub fn buffer<T: Element>(buffer: &'a Buffer<T>) -> Self {
        Self::of::<T>(Kind::Memory(buffer.queue(), buffer.as_slice().location().0))
    }

    /// A buffer, for any `global` or `constant` pointer.
    pub fn buffer_mut<T: Element>(buffer: &'a mut Buffer<T>) -> Self {
        Self { is_writable: true, ..Self::buffer(buffer) }
    }

    /// A slice, for three parameters: `global const T *memory, ulong start, ulong len`. Its first
    /// element is `memory[start]`, since OpenCL has no pointer to just any part of a buffer.
    pub fn slice<T: Element>(slice: impl Into<Slice<'a, T>>) -> Self {
        let slice = slice.into();
        let (block, start) = slice.location();
        Self {
            range: Some([start, slice.len()]),
            ..Self::of::<T>(Kind::Memory(slice.queue(), block))
        }
    }

    /// As [`slice`](Self::slice), for a pointer that need not be `const`.
    pub fn slice_mut<T: Element>(slice: impl Into<SliceMut<'a, T>>) -> Self {
        Self { is_writable: true, ..Self::slice(slice.into().into_slice()) }
    }

    /// A `read_only` image.
    pub fn image<T: Texel, const N: usize>(image: &'a Image<T, N>) -> Self {
        Self::new(Kind::Image(image.queue(), &image.handle, N))
    }

    /// A `write_only` or `read_write` image.
    pub fn image_mut<T: Texel, const N: usize>(image: &'a mut Image<T, N>) -> Self {
        Self { is_writable: true, ..Self::image(image) }
    }

    /// A `sampler_t`.
    pub fn sampler(sampler: &'a Sampler) -> Self {
        Self::new(Kind::Sampler(sampler))
    }

    /// Room for `len` elements in local memory.
    pub fn local<T: Element>(len: usize) -> Self {
        Self::of::<T>(Kind::Local(len.saturating_mul(size_of::<T>())))
    }

    /// A null `global` pointer.
    pub fn null() -> Self {
        Self { repeatable: Some(Repeatable::Null), ..Self::new(Kind::Null) }
    }

    #[doc(hidden)]
    pub fn block(queue: &'a Queue, block: &'a Block) -> Self {
        Self {
            repeatable: Some(Repeatable::Block(block.number)),
            ..Self::new(Kind::Memory(queue, block))
        }
    }

    #[doc(hidden)]
    pub fn shares_block(&self, other: &Self) -> bool {
        matches!((&self.kind, &other.kind), (Kind::Memory(_, a), Kind::Memory(_, b)) if std::ptr::eq(*a, *b))
    }

    /// A value as a C constant.
    #[doc(hidden)]
    pub fn constant(&self, declarations: &mut Declarations) -> Option<String> {
        let bytes = match &self.kind {
            Kind::Small(bytes, _) => bytes.as_ptr(),
            Kind::Large(bytes) => bytes.as_ptr(),
            _ => return None,
        };
        // SAFETY: `value` copied the bytes from an element of that type.
        Some(unsafe { declarations.constant_at(&(self.element?.ty)(), bytes.cast()) })
    }

    /// One argument for each parameter.
    pub(super) fn spread(args: &[Self]) -> Cow<'_, [Self]> {
        if args.iter().all(|arg| arg.range.is_none()) {
            return args.into();
        }
        let parts = args.iter().flat_map(|arg| {
            let range = arg.range.into_iter().flatten().map(|number| Self::value(number as u64));
            std::iter::once(arg.clone()).chain(range)
        });
        parts.collect()
    }

    pub(super) fn describe(&self) -> String {
        let element = self.element.map_or("bytes", |element| (element.name)());
        match self.kind {
            Kind::Memory(..) => format!("a buffer of {element}"),
            Kind::Image(_, _, dimensions) => format!("a {dimensions}-D image"),
            Kind::Sampler(_) => "a sampler".into(),
            Kind::Null => "a null pointer".into(),
            Kind::Small(..) | Kind::Large(_) => format!("a value of type {element}"),
            Kind::Local(_) => format!("local memory of {element}"),
        }
    }

    pub(super) fn local_bytes(&self) -> usize {
        if let Kind::Local(bytes) = self.kind { bytes } else { 0 }
    }

    /// The queue that the argument belongs to, if any.
    pub(super) fn queue(&self) -> Option<&Queue> {
        match self.kind {
            Kind::Memory(queue, _) | Kind::Image(queue, ..) => Some(queue),
            _ => None,
        }
    }

    /// The device of an argument that belongs to no queue.
    pub(super) fn device(&self) -> Option<Device> {
        match self.kind {
            Kind::Sampler(sampler) => Some(sampler.device),
            _ => None,
        }
    }

    /// Calls `set` with the size and the pointer that `clSetKernelArg` takes.
    pub(super) fn with_raw<R>(&self, set: impl FnOnce(usize, *const c_void) -> R) -> R {
        let raw: *mut c_void;
        let (size, pointer) = match &self.kind {
            Kind::Memory(_, block) => {
                raw = block.raw();
                (size_of_val(&raw), (&raw const raw).cast())
            }
            &Kind::Image(_, handle, _) | &Kind::Sampler(Sampler { handle, .. }) => {
                raw = handle.raw();
                (size_of_val(&raw), (&raw const raw).cast())
            }
            // OpenCL also allows a null pointer in place of this one to null, but clvk does not.
            Kind::Null => {
                raw = std::ptr::null_mut();
                (size_of_val(&raw), (&raw const raw).cast())
            }
            Kind::Small(bytes, len) => (*len, bytes.as_ptr().cast()),
            Kind::Large(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Kind::Local(bytes) => (*bytes, std::ptr::null()),
        };
        set(size, pointer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_null_buffer_is_passed_by_a_pointer_that_is_not_null() {
        // SAFETY: a pointer that is not null is valid for the size during the call.
        let read =
            |size, at: *const c_void| (size, unsafe { at.cast::<usize>().as_ref() }.copied());
        assert_eq!(Arg::null().with_raw(read), (size_of::<usize>(), Some(0)));
    }
}
