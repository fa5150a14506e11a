//! Closures with effects.

use crate::codegen::{Binder, Generator, Stage};
use crate::engine::map;
use crate::sequence::sink::Sink;
use crate::{Atomic, AtomicElement, EffectBody, Func, Sequence};
use cl_core::{AsSliceMut, Feature, Result, Value};

/// Runs a closure for its effects. Every [`Sequence`] has this.
pub trait ForEach: Sequence {
    /// Runs `function` exactly once for each item, in no fixed order, and drops what it returns.
    /// Only here may a closure use an [`Atomic`]. One pass, no scratch.
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let mut counts = queue.zeroed::<u32>(3)?;
    /// let bins = counts.atomic();
    /// queue.range(0..10usize).for_each(cl!(|i| bins.fetch_add(i % 3, 1)))?;
    /// assert_eq!(counts.to_vec()?, [4, 3, 3]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the closure uses atomics of 64 bits and the device has none. After a fault, it has run
    /// for some of the items.
    #[doc(alias = "for_each_n", alias = "DeviceFor")]
    fn for_each<U, B>(self, function: Func<(Self::Item,), U, B>) -> Result<()>
    where
        U: Value,
        B: EffectBody<(Self::Item,), U>,
    {
        if B::HAS_WIDE_ATOMICS {
            self.queue().device().require(Feature::Int64Atomics)?;
        }
        map::run(&self, &Effect(function))
    }
}

impl<S: Sequence> ForEach for S {}

/// Lends memory to a closure for it to change. Every buffer and mutable slice has this.
pub trait AsAtomic: AsSliceMut {
    /// The elements as atomics, for a closure that is given to [`for_each`](ForEach::for_each).
    ///
    /// ```
    /// # use cl_algorithms::prelude::*;
    /// # let queue = Queue::best()?;
    /// let readings = queue.upload(&[(1usize, 0.5f32), (0, 2.0), (1, 4.0)])?;
    /// let mut peaks = queue.zeroed::<f32>(2)?;
    /// let peak = peaks.atomic();
    /// readings.iter().for_each(cl!(|(sensor, level)| peak.fetch_max(sensor, level)))?;
    /// assert_eq!(peaks.to_vec()?, [2.0, 4.0]);
    /// # Ok::<(), cl_algorithms::Error>(())
    /// ```
    fn atomic(&mut self) -> Atomic<'_, Self::Item>
    where
        Self::Item: AtomicElement,
    {
        Atomic::new(self)
    }
}

impl<S: AsSliceMut> AsAtomic for S {}

/// The sink that calls a closure.
pub(crate) struct Effect<T, U, B>(pub(crate) Func<(T,), U, B>);

impl<T: Value, U, B: EffectBody<(T,), U>> Stage for Effect<T, U, B> {
    fn emit(&self, generator: &mut Generator) -> String {
        let (item, function) = (generator.name_of::<T>(), self.0.emit(generator));
        generator.include(cl_kernels::closure::EFFECT);
        generator.stage("EFFECT_SINK", &[&item, &function])
    }

    fn bind<'a>(&'a self, binder: &mut Binder<'a>) {
        self.0.bind(binder);
    }
}

// SAFETY: it ignores the index, and a closure checks its own.
unsafe impl<T: Value, U, B: EffectBody<(T,), U>> Sink<T> for Effect<T, U, B> {
    fn capacity(&self) -> usize {
        usize::MAX
    }
}
