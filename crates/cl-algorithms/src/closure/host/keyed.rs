//! Maps, sets, `Lists` and shaped views, as rustc sees them inside a closure.

use super::shadowing::Concrete;
use std::marker::PhantomData;

pub struct MapView<K, V>(PhantomData<(K, V)>);
pub struct SetView<K>(PhantomData<K>);
pub struct RowsView<R>(PhantomData<R>);
pub struct ShapedView<Place, T>(PhantomData<(Place, T)>);

pub(super) fn on_the_host() -> ! {
    unreachable!("a closure that captures device memory is not a `HostBody`")
}

// The inherent methods come before those of a user's traits, as on the real containers of `std`.
macro_rules! views {
    ($($view:ident<$($parameter:ident),*> { $($method:ident($($argument:ty)?) -> $result:ty;)* })*) => {$(
        impl<$($parameter),*> $view<$($parameter),*> {
            pub(crate) const STAND_IN: Self = Self(PhantomData);

            $(pub fn $method(&self $(, _: $argument)?) -> $result {
                on_the_host()
            })*
        }

        impl<$($parameter),*> Clone for $view<$($parameter),*> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($parameter),*> Copy for $view<$($parameter),*> {}

        impl<$($parameter),*> Concrete for $view<$($parameter),*> {
            type Open = ();
        }
    )*};
}

views! {
    MapView<K, V> { len() -> usize; is_empty() -> bool; get(K) -> Option<V>; contains_key(K) -> bool; }
    SetView<K> { len() -> usize; is_empty() -> bool; get(K) -> Option<K>; contains(K) -> bool; }
    ShapedView<Place, T> { len() -> usize; is_empty() -> bool; get(Place) -> Option<T>; }
    RowsView<R> {
        len() -> usize; is_empty() -> bool; get(usize) -> Option<R>; first() -> Option<R>; last() -> Option<R>;
    }
}

#[diagnostic::on_unimplemented(
    message = "this is not a `KeyMap`",
    label = "only a map has `contains_key` on a device",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Map<K> {}

#[diagnostic::do_not_recommend]
impl<K, V> Map<K> for MapView<K, V> {}

#[diagnostic::on_unimplemented(
    message = "a device has no `contains` for this",
    label = "only a set, a list and a range such as `(1..5)` have `contains` on a device",
    note = "`collect_set` makes a set, and a map has `contains_key`",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Set<K> {}

#[diagnostic::do_not_recommend]
impl<K> Set<K> for SetView<K> {}

pub fn contains_key<M: Map<K>, K>(_: M, _: K) -> bool {
    on_the_host()
}

pub fn contains<S: Set<K>, K>(_: S, _: K) -> bool {
    on_the_host()
}
