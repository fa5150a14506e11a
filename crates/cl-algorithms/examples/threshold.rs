//! Turns a photograph of a page into black on white, however unevenly it is lit: a pixel is black if
//! it is clearly darker than the mean of the square around it (Bradley and Roth, 2007). A summed-area
//! table gives each mean in four reads, and is two scans along axes.
//!
//! `cargo run --release --example threshold PICTURE RESULT.png [RADIUS]`

use cl_algorithms::prelude::*;
use cl_algorithms::{Axis, device};
use image::{DynamicImage, GrayImage, ImageDecoder, ImageReader};
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

/// A pixel is black below this share of the mean.
const PERCENT: u64 = 85;

/// The ends of the range within `radius` of `centre`.
#[device]
fn around(centre: usize, radius: usize, len: usize) -> (usize, usize) {
    (centre.saturating_sub(radius), (centre + radius + 1).min(len))
}

#[device]
fn shade(pixel: u8, total: u64, area: usize) -> u8 {
    if pixel as u64 * area as u64 * 100 < total * PERCENT { 0 } else { 255 }
}

fn on_device(
    queue: &Queue,
    pixels: &[u8],
    [height, width]: [usize; 2],
    radius: usize,
) -> cl_algorithms::Result<Vec<u8>> {
    let pixels = queue.upload(pixels)?;
    let picture = pixels.shaped([height, width])?;

    // `sums[[y, x]]` is the total of all above `y` and left of `x`, so the first row and column stay 0.
    let mut sums = queue.zeroed::<u64>((height + 1) * (width + 1))?;
    let mut table = sums.shaped_mut([height + 1, width + 1])?;
    let inside = table.view_mut().slice_axis(Axis(0), 1..)?.slice_axis(Axis(1), 1..)?;
    let add = cl!(|a: u64, b: u64| a + b);
    picture.map(cl!(|pixel| pixel as u64)).inclusive_scan_axis_into(Axis(1), add, inside)?;
    table.inclusive_scan_axis_in_place(Axis(0), add)?;

    let sums = table.view();
    let shades = picture.indices().map(cl!(|[y, x]| {
        let ((top, bottom), (left, right)) = (around(y, radius, height), around(x, radius, width));
        let total =
            sums[[bottom, right]] + sums[[top, left]] - sums[[top, right]] - sums[[bottom, left]];
        shade(picture[[y, x]], total, (bottom - top) * (right - left))
    }));
    shades.collect()?.to_vec()
}

/// Without a table: a window slides down the columns, and another along their totals.
fn on_host(pixels: &[u8], [height, width]: [usize; 2], radius: usize) -> Vec<u8> {
    let (mut columns, mut rows, mut shades) = (vec![0u64; width], (0, 0), Vec::new());
    for y in 0..height {
        let (top, bottom) = around(y, radius, height);
        for (x, column) in columns.iter_mut().enumerate() {
            let sum = |from, to| (from..to).map(|y| u64::from(pixels[y * width + x])).sum::<u64>();
            *column = *column + sum(rows.1, bottom) - sum(rows.0, top);
        }
        rows = (top, bottom);
        let (mut total, mut span) = (0, (0, 0));
        for x in 0..width {
            let (left, right) = around(x, radius, width);
            total += columns[span.1..right].iter().sum::<u64>();
            total -= columns[span.0..left].iter().sum::<u64>();
            span = (left, right);
            shades.push(shade(pixels[y * width + x], total, (bottom - top) * (right - left)));
        }
    }
    shades
}

/// Upright, in grey, and on white where it is transparent.
fn read(path: &Path) -> image::ImageResult<GrayImage> {
    let mut decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    let picture = picture.into_luma_alpha8();
    Ok(GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [grey, alpha] = picture[(x, y)].0.map(u32::from);
        [(255 - (255 - grey) * alpha / 255) as u8].into()
    }))
}

/// Without a radius, the square is an eighth of the picture's longer side.
pub(crate) fn run(
    queue: &Queue,
    input: &Path,
    output: &Path,
    radius: Option<usize>,
) -> Result<(), Box<dyn Error>> {
    let mut picture = read(input).map_err(|error| format!("{}: {error}", input.display()))?;
    let shape @ [height, width] = [picture.height() as usize, picture.width() as usize];
    let radius = radius.unwrap_or(height.max(width).div_ceil(16)).min(height.max(width));
    let shades = on_device(queue, &picture, shape, radius)?;
    if shades != on_host(&picture, shape, radius) {
        return Err("the device's result differs from the host's".into());
    }
    picture.copy_from_slice(&shades);
    picture.save(output).map_err(|error| format!("{}: {error}", output.display()))?;
    println!("{width} x {height} pixels, radius {radius}, on {}: as on the host", queue.device());
    Ok(())
}

fn run_arguments() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [input, output, rest @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let radius = match rest {
        [] => None,
        [radius] => {
            Some(radius.to_string_lossy().trim().parse().map_err(|e| format!("bad radius: {e}"))?)
        }
        _ => return Err(USAGE.into()),
    };
    run(&Queue::best()?, input.as_ref(), output.as_ref(), radius)
}

const USAGE: &str =
    "usage: threshold PICTURE RESULT.png [RADIUS]; it reads PNG, JPEG, BMP, GIF, PNM and WebP";

fn main() -> ExitCode {
    run_arguments()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
