//! A column of particles collapses. Each frame the library sorts them into a grid, and a kernel of
//! our own moves them, with no allocation and no wait. The last frame is checked and drawn.
//!
//! `cargo run --release --example particles [PARTICLES [FRAMES [PICTURE.png]]]`

use cl_algorithms::prelude::*;
use cl_algorithms::{Arg, Kernel, Program, wait_count};
use std::error::Error;
use std::fs::File;
use std::path::Path;

const PIXELS: usize = 640;

/// Lengths are in cells, and times in frames.
#[derive(Clone, Copy, Debug, Element)]
struct Particle {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    id: u32,
}

fn cell_of(side: u32) -> Func<(Particle,), u32, impl HostBody<(Particle,), u32>> {
    cl!(|p: Particle| (p.y as u32).min(side - 1) * side + (p.x as u32).min(side - 1))
}

/// The force of `b` on `a`, for each unit of their distance: a spring and a damper.
fn push() -> Func<(Particle, Particle), f32, impl HostBody<(Particle, Particle), f32>> {
    cl!(|a: Particle, b: Particle| {
        let (dx, dy) = (a.x - b.x, a.y - b.y);
        let distance = (dx * dx + dy * dy).sqrt().max(0.01);
        let parting = ((a.vx - b.vx) * dx + (a.vy - b.vy) * dy) / distance;
        (1.0 - distance).max(0.0) * (0.3 - 0.2 * parting) / distance
    })
}

/// A particle, and the two parts of the force on it.
type Pushed = (Particle, f32, f32);

fn advance(side: u32) -> Func<Pushed, Particle, impl HostBody<Pushed, Particle>> {
    let (size, gravity) = (side as f32, 0.05 / side as f32);
    let wall = cl!(|at: f32| 0.3 * ((0.5 - at).max(0.0) - (at + 0.5 - size).max(0.0)));
    cl!(|p: Particle, fx: f32, fy: f32| {
        let (vx, vy) = (p.vx + fx + wall(p.x), p.vy + fy + wall(p.y) - gravity);
        Particle { x: p.x + vx, y: p.y + vy, vx, vy, ..p }
    })
}

struct Simulation {
    side: u32,
    kernel: Kernel,
    particles: Buffer<Particle>,
    /// After a frame, the particles as they were before it.
    previous: Buffer<Particle>,
    cells: Buffer<u32>,
    starts: Buffer<usize>,
}

impl Simulation {
    fn new(queue: &Queue, count: u32) -> cl_algorithms::Result<Self> {
        let columns = (count / 2).isqrt().max(1);
        let side = (columns * 5 / 2).max(4);
        let program = Program::builder(include_str!("step.cl"))
            .name("step.cl")
            .declare::<Particle>("Particle")
            .declare::<usize>("Index")
            .define("SIDE", side as i32)
            .function("cell_of", cell_of(side))
            .function("push", push())
            .function("advance", advance(side))
            .build(queue.device())?;
        let place = |id| {
            let (column, row) = ((id % columns) as f32, id / columns);
            let x = 0.5 + 0.98 * column + 0.49 * (row % 2) as f32;
            Particle { x, y: 0.5 + 0.85 * row as f32, vx: 0.0, vy: 0.0, id }
        };
        Ok(Self {
            side,
            kernel: program.kernel("move_particles")?,
            previous: queue.zeroed(count as usize)?,
            particles: queue.upload(&Vec::from_iter((0..count).map(place)))?,
            cells: queue.zeroed(count as usize)?,
            starts: queue.zeroed((side * side) as usize + 1)?,
        })
    }

    fn frame(&mut self) -> cl_algorithms::Result<()> {
        let Self { side, kernel, particles, previous, cells, starts } = self;
        particles.iter().map(cell_of(*side)).collect_into(&mut *cells)?;
        cells.sort_pairs(&mut *particles)?;
        cells.bucket_offsets_into(&mut *starts)?;

        std::mem::swap(particles, previous);
        let count = previous.len();
        let args = [
            Arg::buffer(previous),
            Arg::buffer(starts),
            Arg::buffer_mut(particles),
            Arg::value(count as u64),
        ];
        // SAFETY: `starts` has an offset of at most `count` for each cell and one more, `cell_of`
        // stays inside the grid, and each work-item below `count` writes its own particle.
        unsafe { kernel.launch(previous.queue(), &kernel.padded_range(count)?, &args) }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument =
        |position, default: &str| std::env::args().nth(position).unwrap_or(default.into());
    let count =
        argument(1, "10000").parse().map_err(|e| format!("bad number of particles: {e}"))?;
    let frames = argument(2, "1200").parse().map_err(|e| format!("bad number of frames: {e}"))?;
    let (queue, picture) =
        (Queue::profiled(cl_algorithms::Device::best()?)?, argument(3, "particles.png"));
    run(&queue, count, frames, picture.as_ref())?;
    println!(
        "{}\n{frames} frames on {}; the last is in {picture}",
        queue.take_profile()?,
        queue.device()
    );
    Ok(())
}

pub(crate) fn run(
    queue: &Queue,
    count: u32,
    frames: u32,
    picture: &Path,
) -> Result<(), Box<dyn Error>> {
    if frames == 0 || count > 1 << 28 {
        return Err("it takes at least one frame, and at most 2^28 particles".into());
    }
    // The pool keeps the sort's scratch from one frame for the next.
    queue.set_pool_limit(usize::MAX);
    let mut simulation = Simulation::new(queue, count)?;
    // The first frame builds the library's kernels, and fills the pool.
    simulation.frame()?;

    let (allocations, waits) = (queue.memory().allocations(), wait_count());
    for _ in 1..frames {
        simulation.frame()?;
    }
    assert_eq!(queue.memory().allocations(), allocations, "a frame allocated device memory");
    assert_eq!(wait_count(), waits, "a frame waited for the device");

    let particles = simulation.particles.to_vec()?;
    check(&simulation.previous.to_vec()?, &particles, simulation.side);
    draw(&particles, simulation.side, picture)
        .map_err(|error| format!("{}: {error}", picture.display()).into())
}

/// Repeats the last frame for a sample of the particles, against all others and with no grid.
fn check(before: &[Particle], after: &[Particle], side: u32) {
    let mut ids = Vec::from_iter(after.iter().map(|p| p.id));
    ids.sort_unstable();
    assert!(ids.into_iter().eq(0..after.len() as u32), "a particle was lost");
    let (push, advance) = (push(), advance(side));
    for (&own, found) in before.iter().zip(after).step_by(before.len() / 200 + 1) {
        let forces = before.iter().map(|&other| (push(own, other), other));
        let (fx, fy) = forces.fold((0.0, 0.0), |(fx, fy), (strength, other)| {
            (fx + strength * (own.x - other.x), fy + strength * (own.y - other.y))
        });
        let expected = advance(own, fx, fy);
        let error = (found.vx - expected.vx).hypot(found.vy - expected.vy);
        assert!(found.id == own.id && error < 1e-5, "the host gets {expected:?}, not {found:?}");
    }
}

/// Slow particles are blue, and fast ones white.
fn draw(particles: &[Particle], side: u32, path: &Path) -> Result<(), Box<dyn Error>> {
    let mut pixels = vec![[12, 16, 28]; PIXELS * PIXELS];
    let dot = (PIXELS * 4 / 5 / side as usize).max(1);
    let corner = |at: f32| {
        ((at / side as f32 * PIXELS as f32) as usize).saturating_sub(dot / 2).min(PIXELS - dot)
    };
    for p in particles {
        let light = (p.vx.hypot(p.vy) * 900.0) as u8;
        for row in pixels.chunks_mut(PIXELS).rev().skip(corner(p.y)).take(dot) {
            row[corner(p.x)..][..dot].fill([light, 110 + light / 2, 255]);
        }
    }
    let mut encoder = png::Encoder::new(File::create(path)?, PIXELS as u32, PIXELS as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    Ok(writer.finish()?)
}
