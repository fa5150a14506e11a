//! Images, and the built-ins that a compiler expands only in the kernel itself.

use super::theme;
use crate::catalogue::Texels;
use crate::probe::needs::Need;
use crate::probe::{Experiment, List, Picture};
use crate::value::Scalar::{Float, Half, Uchar, Uint};
use crate::value::to_bytes;
use cl_core::Feature;

pub(super) fn list(list: &mut List) {
    lone_channels(list);
    copies(list);
    long_functions(list);
}

fn with_row(
    experiment: Experiment,
    texels: Texels,
    bytes: Vec<u8>,
    copied_to: Option<usize>,
) -> Experiment {
    let extents = [bytes.len() / texels.bytes(), 1];
    Experiment { picture: Some(Picture { texels, extents, bytes, copied_to }), ..experiment }
}

fn lone_channels(list: &mut List) {
    let theme = theme("lone_channel", "Reading an image of one channel of floats");
    for (texels, stored) in [(Texels::R16f, Half), (Texels::R32f, Float)] {
        let entry = list.add(&theme, stored, "read", move |_| {
            let values = [1.0, -2.0, 3.5, 0.25];
            let body = "out[i] = read_imagef(image, (int2)(i, 0)).x;";
            let reads =
                Experiment::new(Float, [1, 4], body, [0], values.map(|x| Float.float_bits(x)));
            with_row(reads, texels, to_bytes(stored, &values.map(|x| stored.float_bits(x))), None)
        });
        // An image of `half` takes no arithmetic on it.
        entry.needs = vec![Need::Format(texels)];
    }
}

/// The buffer has room for a copy that takes its offset as texels.
fn copies(list: &mut List) {
    const OFFSET: usize = 8;
    let theme = theme("image_copy", "A copy from an image to an offset in a buffer");
    for texels in [Texels::R32ui, Texels::Rgba8, Texels::R16ui, Texels::R8ui] {
        let entry = list.add(&theme, Uchar, format!("{texels:?}").to_lowercase(), move |_| {
            let bytes = Vec::from_iter(1..=8u8);
            let mut expected = [0; 64];
            (0..bytes.len()).for_each(|k| expected[OFFSET + k] = bytes[k].into());
            with_row(Experiment::new(Uchar, [1, 1], "", [0], expected), texels, bytes, Some(OFFSET))
        });
        entry.needs([Need::Format(texels)]);
    }
}

fn long_functions(list: &mut List) {
    let theme =
        theme("long_function", "A long function that reads an image or asks about its sub-group");
    for steps in [16, 64, 2] {
        let entry = list.add(&theme, Uint, format!("image-{steps}"), move |_| {
            let steps = "x = max(x, read_imageui(image, (int2)(x / 8, 0)).x);\n".repeat(steps);
            let helper =
                format!("uint helper(read_only image2d_t image, uint x) {{\n{steps}return x;\n}}");
            let calls = Experiment::new(Uint, [1, 1], "out[0] = helper(image, in[0]);", [1], [7]);
            with_row(calls.after(helper), Texels::R32ui, to_bytes(Uint, &[7]), None)
        });
        entry.needs([Need::Format(Texels::R32ui)]);
        let entry = list.add(&theme, Uint, format!("sub-group-{steps}"), move |_| {
            let step =
                "x = x * 3 + (get_sub_group_local_id() < get_max_sub_group_size() + x / 64 % 2);\n";
            let helper = format!("uint helper(uint x) {{\n{}return x;\n}}", step.repeat(steps));
            let expected = (0..steps).fold(5u64, |x, _| x.wrapping_mul(3).wrapping_add(1));
            Experiment::new(Uint, [8, 1], "out[i] = helper(in[0]);", [5], [expected; 8])
                .after(helper)
        });
        entry.needs([Need::Feature(Feature::SubGroups)]);
    }
}
