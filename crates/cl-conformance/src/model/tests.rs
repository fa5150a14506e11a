//! The models against results worked out by other means, with no device.

use super::*;
use crate::catalogue::{Block, Edge, Operator, Scope, Span, Storage, Texels, calls};
use crate::shape::{Divergence, Grid};
use crate::value::{Scalar, Type};

fn grid(local: usize, groups: usize) -> Grid {
    Grid { local: [local, 1], groups: [groups, 1] }
}

fn packed(grid: Grid, size: usize) -> Mapping {
    Mapping::new(grid, Mapping::packed(grid, size)).unwrap()
}

/// An exclusive sum on a device whose lanes run backwards through the work-group.
#[test]
fn a_group_of_200_passes_when_right_and_fails_when_wrong() {
    let call =
        Call { op: Op::Fold(Scope::NonUniform, Span::Exclusive, Operator::Add), ty: Type::INT };
    for size in [1, 32, 200] {
        let mut places = Mapping::packed(grid(200, 1), size);
        places.reverse();
        let mapping = Mapping::new(grid(200, 1), places.clone()).unwrap();
        let mut random = Random::new(1, "");
        let active = active_lanes(Divergence::ByLane, &mapping, &mut random);
        let trial = Trial::new(call, &mapping, &active, &mut random).unwrap();
        let device = |counts: &dyn Fn(usize, usize) -> bool| -> Vec<u8> {
            let sum = |own: usize| {
                let peers =
                    (0..200).filter(|&other| places[other].sub_group == places[own].sub_group);
                let terms = peers.filter(|&other| counts(own, other));
                terms.fold(0u32, |sum, other| sum.wrapping_add(trial.lanes[other].x[0] as u32))
            };
            (0..200).flat_map(|item| sum(item).to_le_bytes()).collect()
        };
        let expected = trial.expected(&mapping, &active);
        let wrong = |output: Vec<u8>| expected.wrong_cells(&output).count();

        assert_eq!(
            expected.cells.iter().flatten().count(),
            active.iter().filter(|&&on| on).count()
        );
        assert_eq!(wrong(device(&|own, other| other > own && active[other])), 0, "size {size}");
        assert_ne!(wrong(device(&|own, other| other >= own && active[other])), 0, "size {size}");
    }
}

/// Inputs that made every result undefined would pass any driver.
#[test]
fn every_reduction_is_defined_in_every_active_lane() {
    for size in [1, 16, 200] {
        let mapping = packed(grid(200, 4), size);
        for call in calls(Some(size)).concat() {
            let mut random = Random::new(7, &call.name());
            if matches!(call.op, Op::Fold(scope, ..) if scope != Scope::WorkGroup) {
                let active = active_lanes(Divergence::ByLane, &mapping, &mut random);
                let trial = Trial::new(call, &mapping, &active, &mut random).unwrap();
                let defined =
                    trial.expected(&mapping, &active).cells.into_iter().map(|c| c.is_some());
                assert!(defined.eq(active), "{call:?} in {size} lanes");
            }
        }
    }
}

#[test]
fn a_sum_that_could_overflow_or_round_is_not_judged() {
    let sum = |scalar: Scalar, terms: &[i128]| {
        let terms = Vec::from_iter(terms.iter().map(|&term| scalar.whole_bits(term)));
        fold::fold(Operator::Add, scalar, &terms).and_then(|bits| scalar.whole(bits))
    };
    assert_eq!(sum(Scalar::Char, &[100, -128, 27]), Some(-1));
    assert_eq!(sum(Scalar::Char, &[100, -100, 28]), None);
    assert_eq!(sum(Scalar::Uchar, &[200, 100]), Some(44));
    assert_eq!(sum(Scalar::Half, &[2048, -2048, 1]), None);
}

#[test]
fn illegal_lanes_are_named() {
    let broken = |edit: fn(&mut [Place])| {
        let mut places = Mapping::packed(grid(8, 1), 4);
        edit(&mut places);
        Mapping::new(grid(8, 1), places).unwrap_err()
    };
    assert!(broken(|places| places[1].lane = 0).contains("so does another"));
    assert!(broken(|places| places[3].lane = 9).contains("no work-item is lane 3"));
    assert!(broken(|places| places[7].sub_group = 3).contains("no work-item is in sub-group 2"));
    assert!(broken(|places| places.iter_mut().for_each(|p| p.max_size = 2)).contains("too many"));
}

/// What eight lanes read at `at` from a 64x4 image of bytes that count up.
fn read(storage: Storage, ty: Type, at: [i32; 2]) -> Vec<Vec<Option<u64>>> {
    let call = Call { op: Op::Block(Block { storage, write: false, suffixed: true }), ty };
    let memory = Memory {
        bytes: (0..=255).collect(),
        row_bytes: 64,
        texels: call.block().unwrap().texels(),
    };
    let trial = Trial {
        call,
        lanes: vec![Lane { at, ..Lane::default() }; 8],
        memory: Some(memory),
        answer: None,
    };
    let cells = trial.expected(&packed(grid(8, 1), 8), &[true; 8]).cells;
    cells.chunks(ty.width).map(Vec::from).collect()
}

#[test]
fn an_image_block_takes_its_components_from_successive_rows() {
    let storage = Storage::Image { texels: Texels::R8ui, edge: Edge::Inside };
    assert_eq!(
        read(storage, Scalar::Uint.times(2), [4, 1])[3],
        [Some(0x5352_5150), Some(0x9392_9190)]
    );
}

#[test]
fn a_media_block_pads_its_rows() {
    let storage = Storage::Media { texels: Texels::R8ui, edge: Edge::Inside, width: 12, height: 2 };
    let lanes = read(storage, Scalar::Uchar.times(4), [4, 0]);
    assert_eq!(lanes[2], [Some(6), Some(14), Some(70), Some(78)]);
    assert_eq!(lanes[5], [Some(9), None, Some(73), None]);
}

#[test]
fn a_media_block_repeats_the_edge_texel() {
    let edge = |texels, x| {
        let storage = Storage::Media { texels, edge: Edge::Outside, width: 8, height: 1 };
        read(storage, Type::UINT, [x, -5])[0][0].unwrap()
    };
    assert_eq!([edge(Texels::R8ui, -4), edge(Texels::R8ui, 64)], [0, 0x3F3F_3F3F]);
    assert_eq!([edge(Texels::R16ui, -4), edge(Texels::R16ui, 64)], [0x0100_0100, 0x3F3E_3F3E]);
    assert_eq!(edge(Texels::R32ui, -4), 0x0302_0100);
}
