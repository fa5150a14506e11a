//! One launch as plain bytes, and its execution on the device.

use super::kernel::Role;
use crate::catalogue::Texels;
use crate::model::{Lane, Place, Trial};
use crate::shape::Grid;
use crate::value::{Type, little_endian};
use cl_core::{Arg, Buffer, Image, Kernel, NdRange, Queue, Texel};

/// What an output holds before the kernel runs.
pub(super) const UNWRITTEN: u8 = 0xA5;

pub(super) struct Argument {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    /// Bytes in each of its numbers.
    pub(super) unit: usize,
    /// The format, width and height, if it is an image.
    pub(super) image: Option<(Texels, [usize; 2])>,
}

impl Argument {
    pub(super) fn buffer(name: String, bytes: Vec<u8>, unit: usize) -> Self {
        Self { name, bytes, unit, image: None }
    }
}

pub(super) struct Launch {
    pub(super) grid: Grid,
    pub(super) arguments: Vec<Argument>,
    /// For each trial, the position of the argument that is judged.
    pub(super) outputs: Vec<usize>,
    /// After the kernel, the last argument, an image, is copied to this byte of the first output.
    pub(super) copied_to: Option<usize>,
}

pub(super) struct Results {
    pub(super) places: Vec<Place>,
    pub(super) outputs: Vec<Vec<u8>>,
}

impl Launch {
    pub(super) fn new(grid: Grid, active: &[bool], trials: &[Trial]) -> Self {
        let flags = active.iter().copied().chain([active.contains(&true)]);
        let flags = flags.flat_map(|on| i32::from(on).to_le_bytes()).collect();
        let mut arguments = vec![
            Argument::buffer("places".into(), vec![UNWRITTEN; 16 * grid.items()], 4),
            Argument::buffer("active".into(), flags, 4),
        ];
        let mut outputs = Vec::new();
        for (n, trial) in trials.iter().enumerate() {
            for (role, ty) in Role::all(trial.call) {
                if role == Role::output(trial.call) {
                    outputs.push(arguments.len());
                }
                let memory = trial.memory.as_ref().filter(|_| role == Role::Memory);
                let bytes = match role {
                    Role::X => encode(ty, &trial.lanes, |lane, k| lane.x[k]),
                    Role::Y => encode(ty, &trial.lanes, |lane, k| lane.y[k]),
                    Role::At => encode(ty, &trial.lanes, |lane, k| lane.at[k] as u64),
                    Role::Memory => memory.map(|memory| memory.bytes.clone()).unwrap_or_default(),
                    Role::Out => vec![UNWRITTEN; grid.items() * ty.stride() * ty.scalar.bytes()],
                };
                let image = memory.and_then(|memory| {
                    memory
                        .texels
                        .map(|texels| (texels, [memory.row_bytes / texels.bytes(), memory.rows()]))
                });
                let unit = if memory.is_some() { 1 } else { ty.scalar.bytes() };
                arguments.push(Argument { name: role.name(n), bytes, unit, image });
            }
        }
        Self { grid, arguments, outputs, copied_to: None }
    }

    /// The kernel must be the one made for this launch's trials or experiments.
    fn run(&self, queue: &Queue, kernel: &Kernel) -> cl_core::Result<Vec<Box<dyn Object>>> {
        let objects = self.arguments.iter().map(|argument| upload(queue, argument));
        let mut objects = objects.collect::<cl_core::Result<Vec<_>>>()?;
        let (global, local) = (self.grid.global(), self.grid.local);
        let range = match global[1] {
            1 => NdRange::new(global[0])?.with_local(local[0])?,
            _ => NdRange::new(global)?.with_local(local)?,
        };
        let args = Vec::from_iter(objects.iter_mut().map(|object| object.arg()));
        // SAFETY: the parameters and the arguments are made from the same list, and the models pass
        // only what the specifications define. A driver or prelude that breaks them harms this
        // worker process alone.
        unsafe { kernel.launch(queue, &range, &args)? };
        Ok(objects)
    }

    fn judged(&self, objects: &[Box<dyn Object>]) -> cl_core::Result<Vec<Vec<u8>>> {
        self.outputs.iter().map(|&index| objects[index].bytes()).collect()
    }

    pub(super) fn outputs(&self, queue: &Queue, kernel: &Kernel) -> cl_core::Result<Vec<Vec<u8>>> {
        let objects = self.run(queue, kernel)?;
        let mut outputs = self.judged(&objects)?;
        if let Some((offset, image)) = self.copied_to.zip(objects.last()) {
            outputs[0] = image.copied_over(&outputs[0], offset)?;
        }
        Ok(outputs)
    }

    /// For a launch of trials, whose first argument takes the places.
    pub(super) fn execute(&self, queue: &Queue, kernel: &Kernel) -> cl_core::Result<Results> {
        let objects = self.run(queue, kernel)?;
        let place = |bytes: &[u8]| {
            let [sub_group, lane, max_size] =
                [0, 4, 8].map(|at| little_endian(&bytes[at..at + 4]) as usize);
            Place { sub_group, lane, max_size }
        };
        Ok(Results {
            places: objects[0].bytes()?.chunks(16).map(place).collect(),
            outputs: self.judged(&objects)?,
        })
    }
}

fn encode(ty: Type, lanes: &[Lane], component: impl Fn(&Lane, usize) -> u64) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(lanes.len() * ty.stride() * ty.scalar.bytes());
    for lane in lanes {
        for k in 0..ty.stride() {
            bytes.extend_from_slice(&component(lane, k).to_le_bytes()[..ty.scalar.bytes()]);
        }
    }
    bytes
}

/// A buffer, or an image of any texel size.
trait Object {
    fn arg(&mut self) -> Arg<'_>;
    fn bytes(&self) -> cl_core::Result<Vec<u8>>;
    /// What a buffer of `bytes` holds once the driver has copied this object's texels, if it has
    /// any, to `offset` in it.
    fn copied_over(&self, bytes: &[u8], _offset: usize) -> cl_core::Result<Vec<u8>> {
        Ok(bytes.into())
    }
}

impl Object for Buffer<u8> {
    fn arg(&mut self) -> Arg<'_> {
        Arg::buffer_mut(self)
    }

    fn bytes(&self) -> cl_core::Result<Vec<u8>> {
        self.to_vec()
    }
}

impl<T: Texel> Object for Image<T, 2> {
    fn arg(&mut self) -> Arg<'_> {
        Arg::image_mut(self)
    }

    fn bytes(&self) -> cl_core::Result<Vec<u8>> {
        Ok(bytemuck::cast_slice(&self.to_vec()?).into())
    }

    fn copied_over(&self, bytes: &[u8], offset: usize) -> cl_core::Result<Vec<u8>> {
        let mut target = self.queue().upload::<T>(bytemuck::cast_slice(bytes))?;
        let (start, texels) = (offset / size_of::<T>(), self.extents().linear()?);
        self.copy_to_buffer([0, 0], self.extents(), target.slice_mut(start..start + texels))?;
        Ok(bytemuck::cast_slice(&target.to_vec()?).into())
    }
}

fn upload(queue: &Queue, argument: &Argument) -> cl_core::Result<Box<dyn Object>> {
    let bytes = &argument.bytes;
    let Some((texels, extents)) = argument.image else {
        return Ok(Box::new(queue.upload(bytes)?));
    };
    let format = texels.format().0;
    Ok(match texels.bytes() {
        1 => Box::new(queue.upload_image::<u8, 2>(format, extents, bytes)?),
        2 => Box::new(queue.upload_image::<[u8; 2], 2>(
            format,
            extents,
            bytemuck::cast_slice(bytes),
        )?),
        _ => Box::new(queue.upload_image::<[u8; 4], 2>(
            format,
            extents,
            bytemuck::cast_slice(bytes),
        )?),
    })
}
