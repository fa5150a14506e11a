//! Transposes, parts, broadcasts and stencils, and the arrays that go in and come out.

use super::{array, for_shapes, items_of};
use crate::support::*;
use cl_algorithms::prelude::*;
use cl_algorithms::{Error, Fault, Result, ShapedBuffer};
use ndarray::{Array, Array2, Axis, ShapeBuilder, Slice as Span, Zip, s};

/// Those whose kernels differ.
fn tiled_and_not() -> Vec<Queue> {
    [Strategy::Cpu, Strategy::Portable].map(queue_with).into()
}

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

#[test]
fn permuted_parts_are_collected() {
    for_shapes(tiled_and_not(), |queue, shape, random| {
        let host = array(shape, |len| random.values::<u32>(len));
        let device = ShapedBuffer::upload(queue, &host)?;
        for axes in [ORDERS[random.below(6)], ORDERS[5]] {
            let (view, mut expected) =
                (device.view().permuted_axes(axes)?, host.view().permuted_axes(axes));
            assert_same(&view.iter().collect()?.to_vec()?, &items_of(expected));
            let [cut, stepped, reversed] = [(); 3].map(|()| Axis(random.below(3)));
            let (end, step) = (random.below(expected.len_of(cut) + 1), 1 + random.below(3));
            let start = random.below(end / 2 + 1);
            let view =
                view.slice_axis(cut, start..end)?.step_axis(stepped, step)?.rev_axis(reversed)?;
            expected.slice_axis_inplace(cut, (start..end).into());
            expected.slice_axis_inplace(stepped, Span::new(0, None, step as isize));
            expected.invert_axis(reversed);
            assert_eq!(view.shape(), expected.shape());
            assert_same(&view.iter().collect()?.to_vec()?, &items_of(expected));
            // Read from the end, the items have other coordinates than the engine's.
            let backward = Vec::from_iter(items_of(expected).into_iter().rev());
            assert_same(&view.iter().rev().collect()?.to_vec()?, &backward);
        }
        Ok(())
    });
}

#[test]
fn a_mutable_view_changes_only_what_it_sees() {
    for_shapes(shared_out_strategies(), |queue, shape, random| {
        let mut host = array(shape, |len| random.values::<u16>(len));
        let mut device = ShapedBuffer::upload(queue, &host)?;
        let (axes, from) = (ORDERS[random.below(6)], random.below(shape[1] + 1));
        let mut view = device.view_mut().slice_axis(Axis(1), from..)?.permuted_axes(axes)?;
        let mut expected = host.slice_mut(s![.., from.., ..]).permuted_axes(axes);
        let source = array(view.shape(), |len| random.values::<u16>(len));
        let row = Array::from_vec(random.values::<u16>(view.shape()[2]));

        view.assign(ShapedBuffer::upload(queue, &source)?.view())?;
        view.zip_mut_with(ShapedBuffer::upload(queue, &row)?.view(), cl!(|a, b| a ^ b))?;
        let turned = ShapedBuffer::upload(queue, &source.t())?;
        view.zip_mut_with(turned.view().t(), cl!(|a, b| a.min(b)))?;
        view.view_mut().step_axis(Axis(0), 2)?.map_in_place(cl!(|x| x / 2))?;
        view.step_axis(Axis(2), 3)?.fill(9)?;
        expected.assign(&(&source ^ row));
        expected.zip_mut_with(&source, |a, b| *a = *b.min(a));
        expected.slice_mut(s![..;2, .., ..]).mapv_inplace(|x| x / 2);
        expected.slice_mut(s![.., .., ..;3]).fill(9);
        assert_same(&device.into_buffer().to_vec()?, &items_of(host.view()));
        Ok(())
    });
}

#[test]
fn a_reduction_is_broadcast_back_along_its_axis() {
    for_shapes(shared_out_strategies(), |queue, shape, random| {
        let host = array(shape, |len| random.values::<u8>(len)).mapv(i32::from);
        let (device, axis) = (ShapedBuffer::upload(queue, &host)?, Axis(random.below(3)));
        let sums = device.view().sum_axis(axis)?;
        let rests = device.view().zip_axis(axis, &sums)?.map(cl!(|(x, sum)| sum - x));
        let expected = &host.sum_axis(axis).insert_axis(axis) - &host;
        assert_same(&rests.iter().collect()?.to_vec()?, &items_of(expected.view()));
        Ok(())
    });
}

#[test]
fn a_stencil_reads_its_neighbours_by_their_coordinates() {
    for_shapes(tiled_and_not(), |queue, [outer, len, inner], random| {
        let shape = [outer * len, inner];
        let host =
            Array2::from_shape_vec(shape, random.values::<u32>(outer * len * inner)).unwrap();
        let expected = Zip::indexed(&host).map_collect(|(y, x), own| {
            let at = |place| host.get(place).copied().unwrap_or(1);
            own ^ at([y.wrapping_sub(1), x]) >> 1 ^ at([y, x + 1]) >> 2
        });
        let device = ShapedBuffer::upload(queue, &host)?;
        let m = device.view();
        let mixed = m.indices().map(cl!(|[y, x]| {
            let (above, right) = (m.get([y.wrapping_sub(1), x]), m.get([y, x + 1]));
            m[[y, x]] ^ above.unwrap_or(1) >> 1 ^ right.unwrap_or(1) >> 2
        }));
        assert_same(&mixed.collect()?.to_vec()?, &Vec::from_iter(expected));
        Ok(())
    });
}

#[test]
fn a_place_outside_is_a_fault_that_names_the_index_and_its_axis_length() -> Result<()> {
    for queue in tiled_and_not() {
        for width in [3, 600] {
            let values = queue.zeroed::<u32>(4 * width)?;
            let m = values.shaped([4, width])?;
            // The position of this place is inside the buffer.
            let outcome = m.indices().map(cl!(|[y, x]| m[[y / 2, x + 1]])).collect();
            assert!(matches!(outcome, Err(Error::Fault(Fault::IndexOutOfBounds))), "{outcome:?}");
            let fault = queue.last_fault().unwrap();
            assert_eq!((fault.index(), fault.length()), (Some(width), Some(width)));
        }
    }
    Ok(())
}

#[test]
fn a_closure_reads_a_lazy_strided_view_and_reports_its_faults() -> Result<()> {
    let queue = queue();
    let view = queue.range(0..6u32).map(cl!(|i| 60 / i)).shaped([2, 3])?.t();
    let column =
        |x: usize| queue.range(0..3usize).map(cl!(|y| view[[y, x]] + view.len() as u32)).collect();
    assert_eq!(column(1)?.to_vec()?, [26, 21, 18]);
    assert!(matches!(column(0), Err(Error::Fault(Fault::DivisionByZero))));
    Ok(())
}

#[test]
fn for_each_meets_each_place_once_and_shapes_may_differ_in_one_sequence() -> Result<()> {
    for queue in tiled_and_not() {
        let (height, width) = (many_tiles() / 100, 37);
        let m = queue.range(0..height * width).shaped([height, width])?;
        let mut visits = queue.zeroed::<u32>(m.len())?;
        let counts = visits.atomic();
        m.indices().for_each(cl!(|[y, x]| counts.fetch_add(y * width + x, 1)))?;
        assert_same(&visits.to_vec()?, &vec![1; m.len()]);

        let pairs = m.indices().zip(m.t().iter()).collect()?.to_vec()?;
        let expected =
            (0..m.len()).map(|i| ([i / width, i % width], i % height * width + i / height));
        assert_same(&pairs, &Vec::from_iter(expected));
    }
    Ok(())
}

#[test]
fn arrays_of_any_layout_and_rank_keep_their_shape() -> Result<()> {
    let queue = queue();
    let columns = Array::from_shape_vec((3, 4, 2, 5).f(), Vec::from_iter(0..120u32)).unwrap();
    let layouts = [
        columns.view(),
        columns.t(),
        columns.slice(s![..;-1, .., ..;-1, ..]),
        columns.slice(s![1.., ..;2, .., ..;-2]),
        columns.slice(s![.., ..0, .., ..]),
        columns.view().permuted_axes([2, 0, 3, 1]),
        columns.slice(s![..1, .., ..1, ..]),
    ];
    let repeated = layouts[6].broadcast((2, 4, 3, 5)).unwrap();
    for host in layouts.iter().chain([&repeated]) {
        let device = ShapedBuffer::upload(&queue, host)?;
        assert_eq!(device.to_array()?, host);
        assert_eq!(device.view().t().to_array()?, host.t());
    }
    let line = ShapedBuffer::upload(&queue, &columns.slice(s![..;-1, 0, 0, 0]))?;
    assert_eq!(line.view().sum_axis(Axis(0))?.to_vec()?, [3]);
    let deep = Array::from_shape_vec((2, 1, 3, 2, 1, 2), Vec::from_iter(0..24u8)).unwrap();
    assert_eq!(ShapedBuffer::upload(&queue, &deep.t())?.to_array()?, deep.t());
    Ok(())
}
