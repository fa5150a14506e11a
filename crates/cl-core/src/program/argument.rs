//! The arguments of a launch.

use crate::driver::Handle;
use crate::memory::Block;
use crate::{Buffer, Device, Element, Image, Queue, Sampler, Texel};
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// Values up to this size need no allocation.
const INLINE_BYTES: usize = 16;

/// One argument of [`Kernel::launch`](crate::Kernel::launch).
#[derive(Clone, Debug)]
pub struct Arg<'a>(Kind<'a>);

/// The bytes of a value are `MaybeUninit` because a struct may have padding.
#[derive(Clone, Debug)]
enum Kind<'a> {
    Memory(&'a Queue, &'a Block),
    Image(&'a Queue, &'a Handle),
    Sampler(&'a Sampler),
    Null,
    Small([MaybeUninit<u8>; INLINE_BYTES], usize),
    Large(Box<[MaybeUninit<u8>]>),
    Local(usize),
}

impl<'a> Arg<'a> {
    /// A number, vector or struct, passed by value.
    pub fn value<T: Element>(value: T) -> Self {
        // SAFETY: any memory is valid as `MaybeUninit` bytes, and `value` outlives the slice.
        let bytes: &[MaybeUninit<u8>] =
            unsafe { std::slice::from_raw_parts((&raw const value).cast(), size_of::<T>()) };
        if bytes.len() > INLINE_BYTES {
            return Self(Kind::Large(bytes.into()));
        }
        let mut inline = [MaybeUninit::uninit(); INLINE_BYTES];
        inline[..bytes.len()].copy_from_slice(bytes);
        Self(Kind::Small(inline, bytes.len()))
    }

    /// A buffer that the kernel only reads.
    pub fn buffer<T: Element>(buffer: &'a Buffer<T>) -> Self {
        Self::block(buffer.queue(), buffer.as_slice().location().0)
    }

    /// A buffer that the kernel writes.
    pub fn buffer_mut<T: Element>(buffer: &'a mut Buffer<T>) -> Self {
        Self::buffer(buffer)
    }

    /// A `read_only` image.
    pub fn image<T: Texel, const N: usize>(image: &'a Image<T, N>) -> Self {
        Self(Kind::Image(image.queue(), &image.handle))
    }

    /// A `write_only` or `read_write` image.
    pub fn image_mut<T: Texel, const N: usize>(image: &'a mut Image<T, N>) -> Self {
        Self::image(image)
    }

    /// A `sampler_t`.
    pub fn sampler(sampler: &'a Sampler) -> Self {
        Self(Kind::Sampler(sampler))
    }

    /// Room for `len` elements in local memory.
    pub fn local<T: Element>(len: usize) -> Self {
        Self(Kind::Local(len.saturating_mul(size_of::<T>())))
    }

    /// A null `global` pointer.
    pub fn null() -> Self {
        Self(Kind::Null)
    }

    #[doc(hidden)]
    pub fn block(queue: &'a Queue, block: &'a Block) -> Self {
        Self(Kind::Memory(queue, block))
    }

    /// The queue that the argument belongs to, if any.
    pub(super) fn queue(&self) -> Option<&Queue> {
        match self.0 {
            Kind::Memory(queue, _) | Kind::Image(queue, _) => Some(queue),
            _ => None,
        }
    }

    /// The device of an argument that belongs to no queue.
    pub(super) fn device(&self) -> Option<Device> {
        match self.0 {
            Kind::Sampler(sampler) => Some(sampler.device),
            _ => None,
        }
    }

    /// Calls `set` with the size and the pointer that `clSetKernelArg` takes.
    pub(super) fn with_raw<R>(&self, set: impl FnOnce(usize, *const c_void) -> R) -> R {
        let raw: *mut c_void;
        let (size, pointer) = match &self.0 {
            Kind::Memory(_, block) => {
                raw = block.raw();
                (size_of_val(&raw), (&raw const raw).cast())
            }
            &Kind::Image(_, handle) | &Kind::Sampler(Sampler { handle, .. }) => {
                raw = handle.raw();
                (size_of_val(&raw), (&raw const raw).cast())
            }
            Kind::Null => (size_of::<*mut c_void>(), std::ptr::null()),
            Kind::Small(bytes, len) => (*len, bytes.as_ptr().cast()),
            Kind::Large(bytes) => (bytes.len(), bytes.as_ptr().cast()),
            Kind::Local(bytes) => (*bytes, std::ptr::null()),
        };
        set(size, pointer)
    }
}
