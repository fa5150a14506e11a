//! From a planner and its stages to a layout that fits, and on to source and kernels.

use super::layout::LARGEST_TILE;
use super::{Chunks, Declaration, Layout, Outcome, Planner, Published, published, source};
use crate::codegen::{Generator, Role, Stages, exceeded, within};
use crate::policy::{self, Choice, Engine, Strategy};
use cl_core::internal::path_variable;
use cl_core::{Device, DeviceKind, Error, Feature, Kernel, Program, ProgramBuilder, Result};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The largest item that an engine takes. A CPU runtime keeps a group's items on one stack.
const LARGEST_ITEM: usize = 4096;
/// The most of that stack that the closures' values take.
const STACK_BYTES: usize = 1 << 20;
/// Room for an engine's own arguments.
const ENGINE_BYTES: usize = 192;

/// All that decides a program, but for the sizes.
#[derive(Clone, Copy)]
pub(super) struct Recipe<'a, P> {
    pub(super) device: Device,
    pub(super) planner: P,
    pub(super) stages: Stages<'a>,
}

impl<P: Planner> Recipe<'_, P> {
    /// The first layout to try, with its prelude.
    pub(super) fn first(&self, choice: Choice) -> Result<(Layout, Generator)> {
        let (engine, shape) = self.planner.shape();
        self.device.require(Feature::Int64)?;
        within("bytes in an item", shape.item_bytes, LARGEST_ITEM)?;
        let (layout, generator) = self.shrink(Layout::new(self.device, engine, choice, shape))?;
        let is_streamed = matches!(engine, Engine::Map | Engine::Reduce);
        if generator.looks_up && is_streamed && layout.strategy != Strategy::Cpu {
            return self.shrink(layout.for_look_ups());
        }
        Ok((layout, generator))
    }

    /// Shrinks the layout until its memory fits.
    pub(super) fn shrink(&self, mut layout: Layout) -> Result<(Layout, Generator)> {
        let (local_limit, item_bytes) = (layout.local_room, self.planner.shape().1.item_bytes);
        loop {
            let (local, smaller) = (self.planner.local_bytes(&layout), layout.with_smaller_tile());
            let largest_tile = 2 * local_limit.max(LARGEST_TILE);
            if local <= local_limit && layout.tile() * item_bytes <= largest_tile {
                let generator = self.generate(&layout, &[]);
                generator.cost.check()?;
                let overflows_stack = self.device.kind() == DeviceKind::Cpu
                    && generator.cost.private_bytes * layout.tile() > STACK_BYTES;
                if !overflows_stack || smaller.is_none() {
                    layout.has_device_length = generator.device_length.is_some();
                    return Ok((layout, generator));
                }
            }
            layout = smaller.ok_or(exceeded("bytes of local memory", local, local_limit))?;
        }
    }

    /// An error if the device lacks what the stages need.
    pub(super) fn check(&self, generator: &Generator) -> Result<()> {
        if generator.uses_f64() {
            self.device.require(Feature::Fp64)?;
        }
        let room = self.device.max_argument_bytes().saturating_sub(ENGINE_BYTES);
        within("bytes of captured values and slices", generator.argument_bytes(), room)
    }

    pub(super) fn build(&self, layout: &Layout, kernels: &[&Declaration]) -> Result<Vec<Kernel>> {
        let program = self.builder(layout, kernels)?.build(self.device)?;
        kernels.iter().map(|kernel| program.kernel(kernel.name)).collect()
    }

    /// A program of just these kernels.
    pub(super) fn builder(
        &self,
        layout: &Layout,
        kernels: &[&Declaration],
    ) -> Result<ProgramBuilder> {
        let (device, engine) = (self.device, self.planner.shape().0);
        // Only tests run tiles on a CPU, whose runtimes are slow to build them unrolled.
        let is_test = device.kind() == DeviceKind::Cpu && layout.strategy != Strategy::Cpu;
        let cap = self.planner.register_cap(layout, kernels);
        let cap = cap.filter(|_| device.quirks().greedy_for_registers);
        let switches =
            [("#define QUICK_BUILD\n", is_test), ("#define CAPPED_REGISTERS\n", cap.is_some())];
        let switches = switches.into_iter().filter_map(|(line, on)| on.then_some(line));
        let source = String::from_iter(switches) + &self.generate(layout, kernels).finish();
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&source);
        let name = format!("{engine:?}-{}-{hash:016x}.cl", layout.strategy).to_lowercase();
        dump(device, &name, &source)?;
        let builder = Program::builder(source).name(&name).exact_division().unchecked();
        let builder = policy::for_backend(builder, device, layout.backend);
        Ok(cap
            .into_iter()
            .fold(builder, |builder, cap| builder.option(format!("-cl-nv-maxrregcount={cap}"))))
    }

    fn generate(&self, layout: &Layout, kernels: &[&Declaration]) -> Generator {
        let engine = self.planner.shape().0;
        let _span = tracing::debug_span!("generate", ?engine, ?layout).entered();
        let mut generator = Generator::new(self.device, layout.group, layout.run);
        generator.append(cl_kernels::sub_group::core(layout.backend, layout.lanes, layout.group));
        let emitted: Vec<_> = self.stages.iter().map(|(_, s)| s.emit(&mut generator)).collect();
        for ((role, _), emitted) in self.stages.iter().zip(emitted) {
            generator.define(role.name(), &emitted);
            let forms: &[&str] = match role {
                Role::Load => &["_run", "_ahead"],
                Role::Store => &["_run"],
                _ => &[],
            };
            for form in forms {
                generator.define(&[role.name(), form].concat(), format_args!("{emitted}{form}"));
            }
        }
        self.planner.define(&mut generator, layout);
        layout.define(&mut generator);
        generator.define("PUBLISHED_HEADER", published::HEADER_WORDS);
        for define in [Chunks::define, Outcome::define, Published::define] {
            define(&mut generator);
        }
        generator.append(cl_kernels::algorithms::GROUP);
        generator.append(source::assemble(P::OPERATOR, kernels));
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
