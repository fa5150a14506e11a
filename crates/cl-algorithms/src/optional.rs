//! An `Option` that a buffer can hold.

use crate::{Element, device};

/// An optional value with a defined layout, so that a buffer can hold it. Zeroed memory is `None`.
///
/// ```
/// use cl_algorithms::{Optional, prelude::*};
///
/// let queue = Queue::best()?;
/// let ages: Buffer<Optional<u8>> = queue.upload(&[Some(30).into(), None.into()])?;
/// assert_eq!(ages.iter().filter_map(cl!(|age| age.into_option())).sum()?, 30);
///
/// let halves = queue.range(1..3u32).map(cl!(|x| Optional::from((x % 2 == 0).then_some(x / 2))));
/// assert_eq!(halves.collect()?.to_vec()?, [Optional::None, Optional::Some(1)]);
/// # Ok::<(), cl_algorithms::Error>(())
/// ```
///
/// As in any enum in a buffer, `T` may not hold a `bool` or an enum.
#[device]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Element)]
#[repr(u8)]
pub enum Optional<T> {
    /// No value.
    #[default]
    None,
    /// A value.
    Some(T),
}

#[device]
impl<T> Optional<T> {
    /// The same as an `Option`, which has all the methods.
    pub fn into_option(self) -> Option<T> {
        match self {
            Self::None => None,
            Self::Some(value) => Some(value),
        }
    }
}

#[device]
impl<T> From<Option<T>> for Optional<T> {
    fn from(option: Option<T>) -> Self {
        match option {
            None => Self::None,
            Some(value) => Self::Some(value),
        }
    }
}

#[device]
impl<T> From<Optional<T>> for Option<T> {
    fn from(optional: Optional<T>) -> Self {
        optional.into_option()
    }
}
