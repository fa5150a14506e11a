//! A map or set as a closure captures it.

#![allow(missing_docs)]

use super::{KeyMap, KeySet, Store};
use crate::closure::keyed::{Captured, Captures, Keyed, MapView, Pure, SetView, Table, Viewed};
use crate::codegen::{Binder, Generator, Stage};
use crate::{Element, Key};
use cl_core::Value;

pub struct Lent<'a, T>(&'a T);

impl<T> Clone for Lent<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Lent<'_, T> {}

#[diagnostic::do_not_recommend]
impl<T> Pure for Lent<'_, T> {}

macro_rules! views {
    ($($name:ident<$($parameter:ident: $bound:ident),*> of $entry:ty as $view:ident;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, $($parameter: $bound),*> Table<'a, ()> for $name<$($parameter),*> {
            type Capture = Lent<'a, Self>;

            fn capture(&'a self) -> Lent<'a, Self> {
                Lent(self)
            }
        }

        impl<$($parameter: $bound),*> Captures for Lent<'_, $name<$($parameter),*>> {
            fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
                let ((find, sorted_key), entry) = (self.0.0.emit_all(g), <$entry>::device_type());
                let len = g.value_argument::<usize>();
                list.push(Captured::Keyed(Keyed { find, sorted_key, len, entry }));
            }

            fn bind<'a>(&'a self, b: &mut Binder<'a>) {
                self.0.0.bind(b);
                b.value(&self.0.len());
            }
        }

        impl<$($parameter: $bound),*> Viewed for Lent<'_, $name<$($parameter),*>> {
            type View = $view<$($parameter),*>;

            fn view(&self) -> &Self::View {
                &$view::STAND_IN
            }
        }
    )*};
}

views! {
    KeyMap<K: Key, V: Element> of (K, V) as MapView;
    KeySet<K: Key> of K as SetView;
}
