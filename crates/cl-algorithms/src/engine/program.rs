//! Generates, fits, builds and caches the programs of engines.

use super::layout::LARGEST_TILE;
use super::{Layout, Shape, rehearsal};
use crate::codegen::{Generator, Stage, exceeded, within};
use crate::policy::{self, Choice, Engine, Strategy};
use cl_core::internal::path_variable;
use cl_core::{Device, DeviceKind, Error, Feature, Kernel, Program, ProgramBuilder, Queue, Result};
use std::any::TypeId;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, PoisonError, RwLock};

/// The largest item that an engine takes. A CPU runtime keeps a group's items on one stack.
const LARGEST_ITEM: usize = 4096;
/// The most of that stack that the closures' values take.
const STACK_BYTES: usize = 1 << 20;
/// Lets three groups of a key sort share a compute unit. Uncapped, NVIDIA's compiler takes registers
/// enough to leave room for only two, which costs a sixth of the speed.
const REGISTER_CAP: &str = "-cl-nv-maxrregcount=56";
/// Room for an engine's own arguments.
const ENGINE_BYTES: usize = 192;

/// All that decides an engine's program.
pub(crate) struct Blueprint<'a> {
    pub(crate) engine: Engine,
    /// The stages, each with the name by which the kernels know it.
    pub(crate) stages: &'a [(&'static str, &'a dyn Stage)],
    /// Whatever else `write` depends on, beside the layout and the types of the stages.
    pub(crate) variant: u64,
    pub(crate) shape: Shape,
    pub(crate) local_bytes: &'a dyn Fn(&Layout) -> usize,
    /// Appends the engine's definitions and sources.
    pub(crate) write: &'a dyn Fn(&mut Generator, &Layout),
}

pub(super) struct Compiled {
    pub(super) layout: Layout,
    pub(super) kernels: Vec<Kernel>,
    pub(super) can_fault: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    engine: Engine,
    stages: Vec<(&'static str, TypeId)>,
    variant: u64,
    choice: Choice,
}

type Cache = RwLock<HashMap<Key, Arc<Compiled>>>;

impl Blueprint<'_> {
    pub(super) fn compiled(&self, queue: &Queue) -> Result<Arc<Compiled>> {
        let choice = policy::resolve(queue, self.engine)?;
        let stages = self.stages.iter().map(|(name, stage)| (*name, stage.cache_key())).collect();
        let key = Key { engine: self.engine, stages, variant: self.variant, choice };
        let cache = queue.device().extension_state().get::<Cache>();
        if let Some(compiled) = cache.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(compiled.clone());
        }
        rehearsal::note(queue, self)?;
        let compiled = Arc::new(self.fit(queue.device(), choice)?);
        cache.write().unwrap_or_else(PoisonError::into_inner).insert(key, compiled.clone());
        Ok(compiled)
    }

    /// Shrinks the layout until its memory fits, and then until the built kernels accept it.
    fn fit(&self, device: Device, choice: Choice) -> Result<Compiled> {
        let (mut layout, mut generator) = self.plan(device, choice)?;
        loop {
            let program = self.builder(device, &layout, &generator)?.build(device)?;
            let names = program.kernel_names()?;
            let kernels: Vec<_> = names.iter().map(|n| program.kernel(n)).collect::<Result<_>>()?;
            let limit = kernels.iter().map(|kernel| kernel.limits().per_group()).min().unwrap_or(0);
            if device.quirks().understates_group_limit || layout.group <= limit {
                return Ok(Compiled { layout, kernels, can_fault: generator.can_fault() });
            }
            let smaller = layout.with_smaller_group();
            let smaller = smaller.ok_or(exceeded("work-items in a group", layout.group, limit))?;
            (layout, generator) = self.shrink(device, smaller)?;
        }
    }

    /// The first layout to build, with its source.
    pub(super) fn plan(&self, device: Device, choice: Choice) -> Result<(Layout, Generator)> {
        device.require(Feature::Int64)?;
        within("bytes in an item", self.shape.item_bytes, LARGEST_ITEM)?;
        self.shrink(device, Layout::new(device, self.engine, choice, self.shape))
    }

    /// Shrinks the layout until its memory fits.
    fn shrink(&self, device: Device, mut layout: Layout) -> Result<(Layout, Generator)> {
        let local_limit = layout.local_room;
        loop {
            let (local, smaller) = ((self.local_bytes)(&layout), layout.with_smaller_tile());
            if local <= local_limit && layout.tile() * self.shape.item_bytes <= 2 * LARGEST_TILE {
                let generator = self.generate(&layout);
                generator.cost.check()?;
                let overflows_stack = device.kind() == DeviceKind::Cpu
                    && generator.cost.private_bytes * layout.tile() > STACK_BYTES;
                if !overflows_stack || smaller.is_none() {
                    return Ok((layout, generator));
                }
            }
            layout = smaller.ok_or(exceeded("bytes of local memory", local, local_limit))?;
        }
    }

    pub(super) fn builder(
        &self,
        device: Device,
        layout: &Layout,
        generator: &Generator,
    ) -> Result<ProgramBuilder> {
        if generator.uses_f64() {
            device.require(Feature::Fp64)?;
        }
        let room = device.max_argument_bytes().saturating_sub(ENGINE_BYTES);
        within("bytes of captured values and slices", generator.argument_bytes(), room)?;

        // Only tests run tiles on a CPU, whose runtimes are slow to build them unrolled.
        let is_test = device.kind() == DeviceKind::Cpu && layout.strategy != Strategy::Cpu;
        let is_capped = device.quirks().greedy_for_registers
            && (self.engine, layout.strategy) == (Engine::SortKeys, Strategy::SinglePass);
        let switches =
            [("#define QUICK_BUILD\n", is_test), ("#define CAPPED_REGISTERS\n", is_capped)];
        let switches = switches.into_iter().filter_map(|(line, on)| on.then_some(line));
        let source = String::from_iter(switches) + &generator.finish();
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&source);
        let name = format!("{:?}-{}-{hash:016x}.cl", self.engine, layout.strategy).to_lowercase();
        dump(device, &name, &source)?;
        let builder = Program::builder(source).name(&name).exact_division().unchecked();
        let builder = policy::for_backend(builder, device, layout.backend);
        Ok(if is_capped { builder.option(REGISTER_CAP) } else { builder })
    }

    fn generate(&self, layout: &Layout) -> Generator {
        let _span = tracing::debug_span!("generate", engine = ?self.engine, ?layout).entered();
        let mut generator = Generator::new(layout.run);
        generator.append(cl_kernels::sub_group::core(layout.backend, layout.lanes, layout.group));
        let emitted: Vec<_> = self.stages.iter().map(|(_, s)| s.emit(&mut generator)).collect();
        for ((name, _), emitted) in self.stages.iter().zip(emitted) {
            generator.define(name, &emitted);
            if ["load", "store"].contains(name) {
                generator.define(&format!("{name}_run"), format_args!("{emitted}_run"));
            }
        }
        generator.define("GROUP", layout.group);
        generator.define("RUNS", layout.runs);
        generator.define("CPU", u8::from(layout.strategy == Strategy::Cpu));
        generator.define("SINGLE_PASS", u8::from(layout.strategy == Strategy::SinglePass));
        layout.rounding.declare(&mut generator);
        generator.append(cl_kernels::algorithms::GROUP);
        (self.write)(&mut generator, layout);
        generator
    }
}

/// Writes the source into the folder that `CLKIT_DUMP` names.
fn dump(device: Device, name: &str, source: &str) -> Result<()> {
    let Some(folder) = path_variable("CLKIT_DUMP") else { return Ok(()) };
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(folder.join(name), device.quirks().defines() + source))
        .map_err(|error| Error::File {
            path: folder,
            problem: format!("CLKIT_DUMP cannot write here: {error}"),
        })
}
