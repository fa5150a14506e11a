//! The smallest cases of drivers' faults with images. A driver that fails one must have its quirk.

use crate::support::*;
use cl_core::{Arg, ImageFormat, NdRange, Program, Queue, Result, Texel, f16};

/// A queue on which no fault of images is worked round.
fn bare_queue() -> Result<Queue> {
    // SAFETY: these faults give wrong values, and the tests leave room for the one that overruns.
    Queue::new(unsafe { queue().device().without_work_arounds() })
}

/// Whether a kernel doubles `texel` on its way between two images. `None` if there are none such.
fn doubles<T: Texel + PartialEq>(queue: &Queue, texel: fn(f32) -> T) -> Result<Option<bool>> {
    let format = ImageFormat::of::<T>();
    if !queue.device().image_formats::<2>()?.contains(&format) {
        assert_refused(queue.zeroed_image::<T, 2>(format, [1, 1]), "has no 2-D images of");
        return Ok(None);
    }
    let source = "kernel void twice(read_only image2d_t from, write_only image2d_t to) {
        write_imagef(to, (int2)0, 2 * read_imagef(from, (int2)0));
    }";
    let twice = Program::builder(source).build(queue.device())?.kernel("twice")?;
    let from = queue.upload_image(format, [1, 1], &[texel(1.5)])?;
    let mut to = queue.upload_image(format, [1, 1], &[texel(0.0)])?;
    // SAFETY: one work-item reads and writes the one texel.
    unsafe {
        twice.launch(queue, &NdRange::new(1)?, &[Arg::image(&from), Arg::image_mut(&mut to)])?
    };
    Ok(Some(to.to_vec()? == [texel(3.0)]))
}

#[test]
fn half_images_work_or_are_refused() -> Result<()> {
    let queue = queue();
    let has_quirk = queue.device().quirks().garbles_lone_half_channels;
    assert!(has_quirk || doubles(&bare_queue()?, f16::from_f32)? != Some(false));
    assert_ne!(doubles(&queue, f16::from_f32)?, Some(false));
    assert_ne!(doubles(&queue, |x| [x, -x].map(f16::from_f32))?, Some(false));
    // Every device with images has this format.
    assert_eq!(doubles(&queue, |x| [x, -x, 2.0 * x, x].map(f16::from_f32))?, Some(true));
    Ok(())
}

#[test]
fn a_texel_is_copied_to_its_place_in_a_buffer() -> Result<()> {
    let is_right = |queue: Queue| -> Result<bool> {
        let image = queue.upload_image(ImageFormat::of::<u32>(), [1], &[7u32])?;
        let mut buffer = queue.zeroed::<u32>(6)?;
        image.copy_to_buffer([0], [1], buffer.slice_mut(1..2))?;
        Ok(buffer.to_vec()? == [0, 7, 0, 0, 0, 0])
    };
    assert!(queue().device().quirks().scales_image_copy_offsets || is_right(bare_queue()?)?);
    assert!(is_right(queue())?);
    Ok(())
}
