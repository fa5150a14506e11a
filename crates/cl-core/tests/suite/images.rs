//! Images, samplers and the sub-group queries.

use cl_core::{
    Addressing, Arg, ChannelOrder, ChannelType, Coordinates, Error, Extents, Feature, Filter,
    Image, ImageFormat, NdRange, Program, Queue, Sampler, Version,
};

const WORDS: ImageFormat = ImageFormat::of::<u32>();

/// Moves one box by every route, and compares with the same move on the host.
fn move_box<const N: usize>(
    extents: [usize; N],
    from: [usize; N],
    to: [usize; N],
    size: [usize; N],
) {
    let queue = Queue::best().unwrap();
    let (extents, size) = (Extents::new(extents), Extents::new(size));
    let (len, box_len) = (extents.linear().unwrap(), size.linear().unwrap());
    let texels = Vec::from_iter(1..=len as u32);
    let indices = |origin: [usize; N]| {
        let inside = (0..box_len).map(|index| size.coordinate_of(index).unwrap());
        inside.map(move |at| {
            extents.index_of(std::array::from_fn(|axis| origin[axis] + at[axis])).unwrap()
        })
    };
    let moved = Vec::from_iter(indices(from).map(|index| texels[index]));
    let mut expected = vec![0; len];
    indices(to).zip(&moved).for_each(|(index, &texel)| expected[index] = texel);

    let source = queue.upload_image(WORDS, extents, &texels).unwrap();
    let mut host = vec![0; box_len];
    source.read(from, size, &mut host).unwrap();
    assert_eq!(host, moved);
    let mut buffer = queue.upload(&vec![0u32; box_len + 3]).unwrap();
    source.copy_to_buffer(from, size, buffer.slice_mut(3..)).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [&[0; 3], &moved[..]].concat());

    let mut targets: [Image<u32, N>; 3] =
        [(); 3].map(|()| queue.zeroed_image(WORDS, extents).unwrap());
    targets[0].write(to, size, &host).unwrap();
    targets[1].copy_from(to, size, &source, from).unwrap();
    targets[2].copy_from_buffer(to, size, buffer.slice(3..)).unwrap();
    for target in targets {
        assert_eq!(target.to_vec().unwrap(), expected);
    }
}

#[test]
fn boxes_move_in_each_number_of_dimensions() {
    move_box([9], [2], [5], [4]);
    move_box([7, 5], [1, 2], [4, 0], [3, 2]);
    move_box([5, 4, 3], [1, 0, 1], [3, 1, 0], [2, 3, 2]);
    move_box([4, 4], [4, 1], [0, 0], [0, 2]);
}

#[test]
fn a_kernel_samples_one_image_and_writes_another() {
    let queue = Queue::best().unwrap();
    let source =
        "kernel void blend(read_only image2d_t in, sampler_t s, write_only image2d_t out) {
        const int x = get_global_id(0);
        write_imagef(out, (int2)(x, 0), read_imagef(in, s, (float2)(x, 0.5f)));
    }";
    let blend = Program::builder(source).build(queue.device()).unwrap().kernel("blend").unwrap();
    let format = ImageFormat::new(ChannelOrder::Rgba, ChannelType::Unorm8);
    let input = queue.upload_image(format, [2, 1], &[[40u8; 4], [80; 4]]).unwrap();
    for (addressing, filter, expected) in [
        (Addressing::ClampToEdge, Filter::Linear, [40, 60, 80]),
        (Addressing::ClampToBorder, Filter::Nearest, [40, 80, 0]),
    ] {
        let sampler =
            Sampler::new(queue.device(), Coordinates::Texels, addressing, filter).unwrap();
        let mut output = queue.zeroed_image::<[u8; 4], 2>(format, [3, 1]).unwrap();
        let args = [Arg::image(&input), Arg::sampler(&sampler), Arg::image_mut(&mut output)];
        // SAFETY: the arguments match, and each work-item writes its own texel.
        unsafe { blend.launch(&queue, &NdRange::new(3).unwrap(), &args).unwrap() };
        assert_eq!(output.to_vec().unwrap(), expected.map(|level| [level; 4]));
    }
}

#[test]
fn bad_requests_name_their_cause() {
    fn refused<T: std::fmt::Debug>(result: Result<T, Error>, cause: &str) {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let queue = Queue::best().unwrap();
    let too_wide = queue.device().max_image::<2>().unwrap()[0] + 1;
    refused(queue.zeroed_image::<u8, 2>(WORDS, [2, 2]), "texels of 4 bytes");
    refused(queue.zeroed_image::<u32, 2>(WORDS, [2, 0]), "cannot be empty");
    refused(queue.zeroed_image::<u32, 2>(WORDS, [too_wide, 1]), "image width");
    refused(queue.upload_image(WORDS, [2, 2], &[0u32; 3]), "lengths differ");

    let mut image = queue.zeroed_image::<u32, 2>(WORDS, [2, 2]).unwrap();
    refused(image.write([1, 0], [2, 1], &[0; 2]), "not inside");
    refused(image.write([usize::MAX, 0], [2, 1], &[0; 2]), "not inside");
    let floats = queue.zeroed_image(ImageFormat::of::<f32>(), [2, 2]).unwrap();
    refused(image.copy_from([0, 0], [1, 1], &floats, [0, 0]), "its format is R F32");
    let foreign = Queue::best().unwrap().upload(&[0u32]).unwrap();
    refused(image.copy_from_buffer([0, 0], [1, 1], &foreign), "different queues");
    refused(
        Sampler::new(queue.device(), Coordinates::Texels, Addressing::Repeat, Filter::Nearest),
        "Normalized",
    );
}

#[test]
fn the_host_knows_a_kernels_sub_groups_or_says_that_there_are_none() {
    let queue = Queue::best().unwrap();
    let has_sub_groups = queue.device().supports(Feature::SubGroups);
    let body = if has_sub_groups {
        "*out = (uint2)(get_max_sub_group_size(), get_num_sub_groups());"
    } else {
        ""
    };
    let source =
        format!("kernel void ask(global uint2 *out) {{ if (get_local_id(0) == 0) {{ {body} }} }}");
    // OpenCL C 1.2 has sub-groups only by Intel's extension.
    let language = [Version::new(3, 0), Version::new(2, 0), Version::new(1, 2)];
    let language = language
        .into_iter()
        .find(|&v| v.major == 1 || has_sub_groups && v <= queue.device().version());
    let builder = Program::builder(source).language(language.unwrap());
    let ask = builder.build(queue.device()).unwrap().kernel("ask").unwrap();
    if !has_sub_groups {
        assert!(matches!(ask.max_sub_group_size(64), Err(Error::Unsupported { .. })));
        return;
    }
    let mut out = queue.upload(&[0u32; 2]).unwrap();
    let range = NdRange::new(64).unwrap().with_local(64).unwrap();
    // SAFETY: one work-item writes the two numbers.
    unsafe { ask.launch(&queue, &range, &[Arg::buffer_mut(&mut out)]).unwrap() };
    let host = [ask.max_sub_group_size(64).unwrap(), ask.sub_group_count(64).unwrap()];
    assert_eq!(out.to_vec().unwrap(), host.map(|number| number as u32));
}
