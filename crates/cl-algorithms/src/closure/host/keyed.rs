//! Maps and sets, as rustc sees them inside a closure.

use super::shadowing::Concrete;
use std::marker::PhantomData;

pub struct MapView<K, V>(PhantomData<(K, V)>);
pub struct SetView<K>(PhantomData<K>);

pub(super) fn on_the_host() -> ! {
    unreachable!("a closure that captures a map or set is not a `HostBody`")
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
    SetView<K> { len() -> usize; is_empty() -> bool; contains(K) -> bool; }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `KeyMap`",
    label = "only a map has `contains_key` on a device",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Map {
    type Key;
}

#[diagnostic::do_not_recommend]
impl<K, V> Map for MapView<K, V> {
    type Key = K;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `KeySet`",
    label = "only a set and a range such as `(1..5)` have `contains` on a device",
    note = "`collect_set` makes a set, and a map has `contains_key`",
    note = "for a method of yours, put `#[device]` on its `impl` block"
)]
pub trait Set {
    type Key;
}

#[diagnostic::do_not_recommend]
impl<K> Set for SetView<K> {
    type Key = K;
}

pub fn contains_key<M: Map>(_: M, _: M::Key) -> bool {
    on_the_host()
}

pub fn contains<S: Set>(_: S, _: S::Key) -> bool {
    on_the_host()
}
