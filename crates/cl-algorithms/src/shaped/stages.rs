//! A view as a sequence, as a sink, and as a closure's capture.

use super::divisor::Divisor;
use super::frame::Frame;
use super::{Arrangement, Shaped, ShapedMut};
use crate::closure::keyed::{Captured, Captures, Grid, Pure, ShapedView, Table, Viewed};
use crate::codegen::{Binder, Generator, Stage};
use crate::sequence::Positions;
use crate::sequence::sink::Sink;
use crate::{IndexedSequence, Sequence};
use cl_core::{Element, Queue, Value};

impl<const N: usize> Frame<N> {
    /// Makes a stage with one of the macros of `frames.cl`, whose arguments end in those of a shape, and
    /// `with_strides` in those of a whole frame.
    fn emit(g: &mut Generator, macro_name: &str, first: &[&str], with_strides: bool) -> String {
        g.include_frames();
        let mut own = vec![N.to_string()];
        own.extend((0..3).map(|_| g.value_argument::<[u64; N]>()));
        if with_strides {
            own.push(g.value_argument::<[u64; N]>());
            own.extend([g.value_argument::<u64>(), g.value_argument::<u32>()]);
        }
        let own = own.iter().map(String::as_str);
        g.stage(macro_name, &Vec::from_iter(first.iter().copied().chain(own)))
    }

    fn bind(self, binder: &mut Binder<'_>, with_strides: bool) {
        let divisors = self.shape.map(Divisor::of);
        let (factors, shifts) = (divisors.map(|by| by.factor), divisors.map(|by| by.shift));
        for numbers in [self.shape.map(|len| len as u64), factors, shifts] {
            binder.value(&numbers);
        }
        if with_strides {
            self.bind_strides(binder);
            binder.value(&u32::from(self.is_dense()));
        }
        binder.walk(self.walk());
    }

    fn bind_strides(self, binder: &mut Binder<'_>) {
        binder.value(&self.strides.map(|stride| stride as u64));
        binder.value(&(self.start as u64));
    }
}

/// See [`Shaped::iter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct ShapedIter<S, const N: usize, L>(pub(super) Shaped<S, N, L>);

impl<S: IndexedSequence, const N: usize, L: Arrangement> Stage for ShapedIter<S, N, L> {
    fn emit(&self, g: &mut Generator) -> String {
        let (item, source) = (g.name_of::<S::Item>(), self.0.source.emit(g));
        if L::IS_ROW_MAJOR {
            source
        } else {
            Frame::<N>::emit(g, "FRAME_STAGE", &[&item, &source], true)
        }
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.source.bind(binder);
        if !L::IS_ROW_MAJOR {
            self.0.frame.bind(binder, true);
        }
    }
}

impl<S: IndexedSequence, const N: usize, L: Arrangement> Positions for ShapedIter<S, N, L> {
    const FILTERED: bool = false;
    const SOURCE_BYTES: usize = S::SOURCE_BYTES;

    fn queue(&self) -> &Queue {
        self.0.queue()
    }

    fn positions(&self) -> usize {
        self.0.len()
    }
}

impl<S: IndexedSequence, const N: usize, L: Arrangement> Sequence for ShapedIter<S, N, L> {
    type Item = S::Item;
}

impl<S: IndexedSequence, const N: usize, L: Arrangement> IndexedSequence for ShapedIter<S, N, L> {}

/// See [`Shaped::indices`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a sequence does nothing until an algorithm runs it"]
pub struct Indices<S, const N: usize> {
    /// It only lends its queue.
    pub(super) source: S,
    pub(super) shape: [usize; N],
}

impl<S: IndexedSequence, const N: usize> Stage for Indices<S, N> {
    fn emit(&self, g: &mut Generator) -> String {
        let item = g.name_of::<[usize; N]>();
        Frame::<N>::emit(g, "INDICES_STAGE", &[&item], false)
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        Frame { shape: self.shape, strides: [0; N], start: 0 }.bind(binder, false);
    }
}

impl<S: IndexedSequence, const N: usize> Positions for Indices<S, N> {
    const FILTERED: bool = false;
    const SOURCE_BYTES: usize = 4;

    fn queue(&self) -> &Queue {
        self.source.queue()
    }

    fn positions(&self) -> usize {
        self.shape.iter().product()
    }
}

impl<S: IndexedSequence, const N: usize> Sequence for Indices<S, N> {
    type Item = [usize; N];
}

impl<S: IndexedSequence, const N: usize> IndexedSequence for Indices<S, N> {}

impl<T: Element, const N: usize, L: Arrangement> Stage for ShapedMut<'_, T, N, L> {
    fn emit(&self, g: &mut Generator) -> String {
        let (item, sink) = (g.name_of::<T>(), self.source.emit(g));
        if L::IS_ROW_MAJOR {
            sink
        } else {
            Frame::<N>::emit(g, "FRAME_SINK", &[&item, &sink], true)
        }
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        if !L::IS_ROW_MAJOR {
            self.frame.bind(binder, true);
        }
    }
}

// SAFETY: an index below the length is a place inside the shape, and so an element of the slice.
unsafe impl<T: Element, const N: usize, L: Arrangement> Sink<T> for ShapedMut<'_, T, N, L> {
    fn capacity(&self) -> usize {
        self.len()
    }
}

#[diagnostic::do_not_recommend]
impl<S: IndexedSequence, const N: usize, L: Arrangement> Table<'_, ()> for Shaped<S, N, L> {
    type Capture = Self;

    fn capture(&self) -> Self {
        *self
    }
}

impl<S: IndexedSequence, const N: usize, L: Arrangement> Captures for Shaped<S, N, L> {
    fn declare(&self, g: &mut Generator, list: &mut Vec<Captured>) {
        let (item, source) = (g.name_of::<S::Item>(), self.source.emit(g));
        g.include_frames();
        let (at, shape) = (g.stage("ITEM_AT", &[&item, &source]), g.value_argument::<[u64; N]>());
        let strides =
            (!L::IS_ROW_MAJOR).then(|| [g.value_argument::<[u64; N]>(), g.value_argument::<u64>()]);
        let (item, can_fault) = (S::Item::device_type(), g.can_fault());
        let grid = Grid { at, shape, strides, rank: N, item, can_fault };
        g.captured_view(
            &source,
            &grid.position((0..N).map(|axis| format!("env->known_place[{axis}]"))),
        );
        list.push(Captured::Shaped(grid));
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.source.bind(binder);
        binder.captured_view(self.frame.walk());
        binder.value(&self.frame.shape.map(|len| len as u64));
        if !L::IS_ROW_MAJOR {
            self.frame.bind_strides(binder);
        }
    }
}

#[diagnostic::do_not_recommend]
impl<S, const N: usize, L> Pure for Shaped<S, N, L> {}

impl<S: IndexedSequence, const N: usize, L> Viewed for Shaped<S, N, L> {
    type View = ShapedView<[usize; N], S::Item>;

    fn view(&self) -> &Self::View {
        &ShapedView::STAND_IN
    }
}
