//! A map or set as a closure captures it.

#![allow(missing_docs)]

use super::slots::{Kind, Slots};
use super::{KeyMap, KeySet};
use crate::closure::keyed::{Captured, Captures, MapView, Pure, SetView, Table, Viewed};
use crate::codegen::{Binder, Generator, Stage};
use crate::{Element, SortKey};
use cl_core::Value;

pub struct Lent<'a, T: Kind>(&'a Slots<T>);

impl<T: Kind> Clone for Lent<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Kind> Copy for Lent<'_, T> {}

impl<T: Kind> Captures for Lent<'_, T> {
    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        let (find, len) = (self.0.emit(g), g.value_argument::<usize>());
        list.push(Captured::Keyed { find, len, entry: T::Entry::device_type() });
    }

    fn bind<'a>(&'a self, b: &mut Binder<'a>) {
        self.0.bind(b);
        b.value(&self.0.entries.len());
    }
}

#[diagnostic::do_not_recommend]
impl<T: Kind> Pure for Lent<'_, T> {}

macro_rules! views {
    ($($name:ident<$($parameter:ident: $bound:ident),*> as $view:ident;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<'a, $($parameter: $bound),*> Table<'a, ()> for $name<$($parameter),*> {
            type Capture = Lent<'a, Self>;

            fn capture(&'a self) -> Lent<'a, Self> {
                Lent(&self.0)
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
    KeyMap<K: SortKey, V: Element> as MapView;
    KeySet<K: SortKey> as SetView;
}
