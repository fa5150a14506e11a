//! The example that thresholds a picture, which also checks itself against the host.

#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../../../examples/threshold.rs"]
mod threshold;

use crate::support::*;
use image::{GrayImage, RgbaImage};

#[test]
fn ink_is_found_under_uneven_light() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("page.PNG"), folder.path().join("out.png"));
    let (width, height) = (many_tiles() as u32 / 20, 21);
    let is_ink = |x: u32, y: u32| x % 5 == 2 && y % 4 == 1;
    // The ink on the right is lighter than the paper on the left.
    let page = RgbaImage::from_fn(width, height, |x, y| {
        let grey = ((90 + 160 * x / width) / if is_ink(x, y) { 2 } else { 1 }) as u8;
        [grey, grey, grey, 255].into()
    });
    page.save_with_format(&input, image::ImageFormat::Png).unwrap();
    threshold::run(&queue(), &input, &output, None).unwrap();
    let expected =
        GrayImage::from_fn(width, height, |x, y| [if is_ink(x, y) { 0 } else { 255 }].into());
    assert_same(&image::open(&output).unwrap().into_luma8(), &expected);

    std::fs::write(&input, "no picture").unwrap();
    let error = threshold::run(&queue(), &input, &output, None).unwrap_err().to_string();
    assert!(error.contains("page.PNG"), "{error}");
}
