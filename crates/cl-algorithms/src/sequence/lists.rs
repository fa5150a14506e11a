//! The rows of [`Lists`], as a sequence and as a closure's capture.

use super::into_indexed::Lend;
use super::{IndexedSequence, IntoIndexed, Positions, Sequence};
use crate::closure::keyed::{Captured, Captures, Pure, RowsView, Table, Viewed};
use crate::codegen::{Binder, Generator, Stage};
use crate::{List, Lists};
use cl_core::{Element, Queue, Slice, Value};

/// See [`Lists::iter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct ListIter<'a, T> {
    pub(crate) values: Slice<'a, T>,
    /// There is at least one.
    pub(crate) offsets: Slice<'a, usize>,
}

impl<'a, T: Element> ListIter<'a, T> {
    /// The name of `List at(Env *env, ulong index)`, and an expression for the number of rows.
    pub(crate) fn emit_rows(g: &mut Generator) -> (String, String) {
        let (list, name) = (g.name_of::<List<T>>(), g.fresh_name("row"));
        let (values, offsets) = (g.slice_argument::<T>(), g.slice_argument::<usize>());
        g.looks_up = true;
        g.include(cl_kernels::algorithms::LISTS);
        g.append(format_args!(
            "ROW_AT({name}, {list}, {}, {}, {})",
            values.pointer, values.len, offsets.pointer
        ));
        (name, format!("({} - 1)", offsets.len))
    }

    pub(crate) fn bind_rows(self, binder: &mut Binder<'a>) {
        binder.slice(self.values);
        binder.slice(self.offsets);
    }
}

impl<T: Element> Stage for ListIter<'_, T> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (list, (at, _)) = (generator.name_of::<List<T>>(), Self::emit_rows(generator));
        generator.stage("COMPUTED_STAGE", &[&list, &format!("{at}(env, index)")])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.bind_rows(binder);
    }
}

impl<T: Element> Positions for ListIter<'_, T> {
    const FILTERED: bool = false;
    /// The bytes of a row are read apart from those of the next, so runs gain nothing.
    const SOURCE_BYTES: usize = 16;

    fn queue(&self) -> &Queue {
        self.values.queue()
    }

    fn positions(&self) -> usize {
        self.offsets.len() - 1
    }
}

impl<T: Element> Sequence for ListIter<'_, T> {
    type Item = List<T>;
}

impl<T: Element> IndexedSequence for ListIter<'_, T> {}

impl<'a, T: Element> IntoIndexed for &'a Lists<T> {
    type Item = List<T>;
    type Sequence = ListIter<'a, T>;

    fn into_indexed(self) -> ListIter<'a, T> {
        self.iter()
    }
}

impl<T: Element> Lend for &Lists<T> {
    fn lend_queue(&self) -> &Queue {
        self.queue()
    }

    fn lend_arguments<'a>(&'a self, binder: &mut Binder<'a>) {
        self.iter().bind_rows(binder);
    }
}

/// The rows, as a closure holds them.
#[derive(Clone, Copy, Debug)]
pub struct LentRows<'a, T>(ListIter<'a, T>);

impl<T: Element> Captures for LentRows<'_, T> {
    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        let (at, len) = ListIter::<T>::emit_rows(g);
        list.push(Captured::Rows { at, len, row: List::<T>::device_type() });
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.bind_rows(binder);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Pure for LentRows<'_, T> {}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Table<'a, ()> for Lists<T> {
    type Capture = LentRows<'a, T>;

    fn capture(&'a self) -> LentRows<'a, T> {
        LentRows(self.iter())
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Table<'_, ()> for ListIter<'a, T> {
    type Capture = LentRows<'a, T>;

    fn capture(&self) -> LentRows<'a, T> {
        LentRows(*self)
    }
}

impl<T: Element> Viewed for LentRows<'_, T> {
    type View = RowsView<List<T>>;

    fn view(&self) -> &Self::View {
        &RowsView::STAND_IN
    }
}
