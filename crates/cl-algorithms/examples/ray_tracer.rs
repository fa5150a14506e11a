//! Traces a small scene twice with the same functions: under rayon, and on the device. It compares
//! the two pictures, prints both times, and writes the device's.
//!
//! `cargo run --release --example ray_tracer [WIDTH [SAMPLES [PICTURE.png]]]`

use cl_algorithms::{device, prelude::*};
use rayon::prelude::*;
use std::error::Error;
use std::fs::File;
use std::ops::{Add, Mul, Sub};
use std::path::Path;
use std::time::Instant;

const BOUNCES: u32 = 6;

#[derive(Clone, Copy, Element)]
struct Vec3(f32, f32, f32);

#[device]
impl Add for Vec3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

#[device]
impl Sub for Vec3 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1, self.2 - other.2)
    }
}

#[device]
impl Mul<f32> for Vec3 {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        Self(self.0 * by, self.1 * by, self.2 * by)
    }
}

#[device]
impl Vec3 {
    fn dot(self, other: Self) -> f32 {
        self.0 * other.0 + self.1 * other.1 + self.2 * other.2
    }

    fn unit(self) -> Self {
        self * self.dot(self).sqrt().recip()
    }

    fn tinted(self, by: Self) -> Self {
        Self(self.0 * by.0, self.1 * by.1, self.2 * by.2)
    }
}

#[derive(Clone, Copy, Element)]
struct Ray {
    from: Vec3,
    /// Of length 1.
    along: Vec3,
}

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Shape {
    Floor,
    Sphere { centre: Vec3, radius: f32 },
}

#[device]
impl Shape {
    /// How far `ray` goes before it meets the shape, and the normal there.
    fn hit(&self, ray: &Ray) -> Option<(f32, Vec3)> {
        let (distance, normal) = match *self {
            Self::Floor => (-ray.from.1 / ray.along.1, Vec3(0.0, 1.0, 0.0)),
            Self::Sphere { centre, radius } => {
                let offset = centre - ray.from;
                let middle = offset.dot(ray.along);
                let half_chord = radius * radius + middle * middle - offset.dot(offset);
                let distance = middle - (half_chord > 0.0).then(|| half_chord.sqrt())?;
                (distance, (ray.along * distance - offset) * radius.recip())
            }
        };
        (distance > 1e-3 && distance < 1e3).then_some((distance, normal))
    }
}

#[derive(Clone, Copy, Element)]
#[repr(u8)]
enum Surface {
    Matte(Vec3),
    Checked(Vec3, Vec3),
    Metal { colour: Vec3, blur: f32 },
    Lamp(Vec3),
}

#[derive(Clone, Copy, Element)]
struct Body {
    shape: Shape,
    surface: Surface,
}

#[derive(Clone, Copy, Element)]
struct Random(u32);

#[device]
impl Random {
    /// A number from -1 to 1.
    fn number(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        let bits = (self.0 ^ self.0 >> 16).wrapping_mul(0x85eb_ca6b);
        let bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
        (bits >> 8) as f32 / 8_388_608.0 - 1.0
    }

    fn in_a_ball(&mut self) -> Vec3 {
        loop {
            let point = Vec3(self.number(), self.number(), self.number());
            if point.dot(point) < 1.0 {
                return point;
            }
        }
    }
}

/// The light that comes back along `ray`.
#[device]
fn trace(scene: &[Body], mut ray: Ray, random: &mut Random) -> Vec3 {
    let mut kept = Vec3(1.0, 1.0, 1.0);
    for _ in 0..BOUNCES {
        let mut nearest: Option<(f32, Vec3, usize)> = None;
        for (index, body) in scene.iter().enumerate() {
            if let Some((distance, normal)) = body.shape.hit(&ray)
                && nearest.is_none_or(|(least, ..)| distance < least)
            {
                nearest = Some((distance, normal, index));
            }
        }
        let Some((distance, normal, index)) = nearest else {
            return kept.tinted(Vec3(0.75, 0.8, 0.9) - Vec3(0.5, 0.35, 0.1) * ray.along.1);
        };
        let (at, stray) = (ray.from + ray.along * distance, random.in_a_ball());
        let (colour, along) = match scene[index].surface {
            Surface::Lamp(light) => return kept.tinted(light),
            Surface::Matte(colour) => (colour, normal + stray),
            Surface::Checked(even, odd) => {
                let square = at.0.floor() as i32 + at.2.floor() as i32;
                (if square % 2 == 0 { even } else { odd }, normal + stray)
            }
            Surface::Metal { colour, blur } => {
                (colour, ray.along - normal * (2.0 * normal.dot(ray.along)) + stray * blur)
            }
        };
        (kept, ray) = (kept.tinted(colour), Ray { from: at, along: along.unit() });
    }
    Vec3(0.0, 0.0, 0.0)
}

#[derive(Clone, Copy, Element)]
struct Camera {
    width: u32,
    height: u32,
    samples: u32,
}

#[device]
impl Camera {
    fn pixel(self, scene: &[Body], index: u32) -> [u8; 3] {
        let (x, y) = ((index % self.width) as f32, (index / self.width) as f32);
        let (width, mut sum) = (self.width as f32, Vec3(0.0, 0.0, 0.0));
        let mut random = Random(index.wrapping_mul(0x2c1b_3c6d));
        for _ in 0..self.samples {
            let right = (x + 0.5 * random.number()) / width - 0.5;
            let up = 0.08 - (y + 0.5 * random.number()) / width;
            let ray = Ray { from: Vec3(0.0, 2.6, -9.0), along: Vec3(right, up, 1.0).unit() };
            sum = sum + trace(scene, ray, &mut random);
        }
        let Vec3(red, green, blue) = sum * (self.samples as f32).recip();
        [byte(red), byte(green), byte(blue)]
    }
}

#[device]
fn byte(light: f32) -> u8 {
    (light.sqrt() * 255.0) as u8
}

fn scene() -> Vec<Body> {
    let ball = |x, z, radius, surface| Body {
        shape: Shape::Sphere { centre: Vec3(x, radius, z), radius },
        surface,
    };
    let floor = Surface::Checked(Vec3(0.8, 0.8, 0.8), Vec3(0.2, 0.25, 0.3));
    let mut scene = vec![
        Body { shape: Shape::Floor, surface: floor },
        ball(0.0, 1.0, 1.3, Surface::Metal { colour: Vec3(0.9, 0.9, 0.9), blur: 0.0 }),
        ball(-2.8, 0.5, 1.0, Surface::Matte(Vec3(0.8, 0.25, 0.2))),
        ball(2.8, 0.5, 1.0, Surface::Metal { colour: Vec3(0.9, 0.7, 0.3), blur: 0.3 }),
    ];
    scene.extend((0..13u8).map(|i| {
        let share = f32::from(i) / 12.0;
        let colour = Vec3(1.0 - share, 0.5, share);
        let surface = if i % 3 == 0 { Surface::Lamp(colour * 4.0) } else { Surface::Matte(colour) };
        ball(6.0 * share - 3.0, f32::from(i % 2) * 0.7 - 2.4, 0.2, surface)
    }));
    scene
}

fn main() -> Result<(), Box<dyn Error>> {
    let argument =
        |position, default: &str| std::env::args().nth(position).unwrap_or(default.into());
    let width = argument(1, "960").parse().map_err(|error| format!("bad width: {error}"))?;
    let samples = argument(2, "32").parse().map_err(|error| format!("bad samples: {error}"))?;
    run(&Queue::best()?, width, samples, argument(3, "rays.png").as_ref())
}

pub(crate) fn run(
    queue: &Queue,
    width: u32,
    samples: u32,
    picture: &Path,
) -> Result<(), Box<dyn Error>> {
    if !(2..=32_768).contains(&width) || samples == 0 {
        return Err("the width must be from 2 to 32768, and the samples at least 1".into());
    }
    let (camera, bodies) = (Camera { width, height: width * 9 / 16, samples }, scene());
    let count = camera.width * camera.height;

    let start = Instant::now();
    let host: Vec<_> = (0..count).into_par_iter().map(|i| camera.pixel(&bodies, i)).collect();
    println!("{:9.1?} under rayon, on {} threads", start.elapsed(), rayon::current_num_threads());

    let bodies = queue.upload(&bodies)?;
    let render = |count| queue.range(0..count).map(cl!(|i| camera.pixel(&bodies, i))).collect();
    // The first call builds the program.
    render(1)?;
    let start = Instant::now();
    let pixels = render(count)?.to_vec()?;
    println!("{:9.1?} on {}", start.elapsed(), queue.device());

    // A device that rounds a quotient otherwise sends a few rays another way.
    let differing = host.iter().zip(&pixels).filter(|(host, device)| host != device).count();
    let is_exact = queue.device().supports(cl_algorithms::Feature::ExactDivision);
    println!("{differing} of {count} pixels differ; the picture is in {}", picture.display());

    let file = File::create(picture).map_err(|error| format!("{}: {error}", picture.display()))?;
    let mut encoder = png::Encoder::new(file, camera.width, camera.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    let allowed = if is_exact { 0 } else { pixels.len() / 10 };
    if differing > allowed { Err("the two pictures differ".into()) } else { Ok(()) }
}
