//! A view of a buffer, inside a closure.

use cl_core::internal::Type;
use cl_core::{Element, Value};
use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops::Index;

/// Consecutive items of a buffer, as device code sees them: what `&buffer[a..b]` gives in
/// [`cl!`](crate::cl), and a row of [`Lists`](crate::Lists). Its items come by value, and it compares as a slice does.
///
/// ```
/// # use cl_algorithms::prelude::*;
/// # let queue = Queue::best()?;
/// let values = queue.upload(&[1u32, 2, 3, 4])?;
/// let windows = queue.range(0..3usize).map(cl!(|i| &values[i..i + 2]));
/// let sums = windows.map(cl!(|window| window[0] + window.last().unwrap_or(0))).collect()?;
/// assert_eq!(sums.to_vec()?, [3, 5, 7]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// Device code also has these. A pattern is one item, an array or list of them, or a byte string, with
/// which a list of bytes also compares.
///
/// | method | gives |
/// |---|---|
/// | `starts_with(pattern)`, `ends_with`, `contains` | a `bool` |
/// | `strip_prefix(pattern)`, `strip_suffix` | an `Option` of the rest |
/// | `find(pattern)`, `rfind` | an `Option` of the index |
/// | for bytes, `trim_ascii()`, `trim_ascii_start`, `trim_ascii_end` | a list |
/// | for bytes, `parse::<N>()` | an `Option` of an integer, where `str::parse` gives one |
///
/// It lives only during a kernel, so no buffer can hold one and the host never gets one. A
/// [`#[device]`](crate::device) function that the host calls too takes `&[T]`, which is a `List` on
/// the device.
#[derive(Clone, Copy, Debug)]
pub struct List<T> {
    /// Engines size their tiles by this.
    _pointer_and_len: [u64; 2],
    item: PhantomData<T>,
}

// SAFETY: the description names this very type.
unsafe impl<T: Element> Value for List<T> {
    fn device_type() -> Type {
        Type::List(Box::new(T::device_type()))
    }
}

impl<T: Element> List<T> {
    /// For rustc to check a closure with.
    pub(crate) const STAND_IN: Self = Self { _pointer_and_len: [0; 2], item: PhantomData };

    pub(crate) fn on_the_host(&self) -> ! {
        unreachable!("a closure that captures a buffer is not a `HostBody`")
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.on_the_host()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.on_the_host()
    }

    /// The item at `index`, if there is one. Unlike indexing, it cannot fault.
    pub fn get(&self, _index: usize) -> Option<T> {
        self.on_the_host()
    }

    /// The first item, if there is one.
    pub fn first(&self) -> Option<T> {
        self.on_the_host()
    }

    /// The last item, if there is one.
    pub fn last(&self) -> Option<T> {
        self.on_the_host()
    }

    /// The items, for a `for` loop with `rev`, `step_by` or `enumerate`.
    pub fn iter(&self) -> <Self as IntoIterator>::IntoIter {
        self.on_the_host()
    }
}

impl<T: Element> Index<usize> for List<T> {
    type Output = T;

    fn index(&self, _: usize) -> &T {
        self.on_the_host()
    }
}

impl<T: Element> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = std::vec::IntoIter<T>;

    fn into_iter(self) -> Self::IntoIter {
        self.on_the_host()
    }
}

impl<T: Element + PartialEq> PartialEq for List<T> {
    fn eq(&self, _: &Self) -> bool {
        self.on_the_host()
    }
}

impl<const N: usize> PartialEq<&[u8; N]> for List<u8> {
    fn eq(&self, _: &&[u8; N]) -> bool {
        self.on_the_host()
    }
}

impl<T: Element + Eq> Eq for List<T> {}

impl<T: Element + PartialOrd> PartialOrd for List<T> {
    fn partial_cmp(&self, _: &Self) -> Option<Ordering> {
        self.on_the_host()
    }
}

impl<T: Element + Ord> Ord for List<T> {
    fn cmp(&self, _: &Self) -> Ordering {
        self.on_the_host()
    }
}
