//! Enums, in closures and in buffers.

use super::language::agree;
use super::on_device;
use crate::support::{many_tiles, queue};
use cl_algorithms::prelude::*;
use cl_algorithms::vector::Float3;
use cl_algorithms::{Arg, NdRange, Optional, Program, device, f16};
use std::cmp::{Ordering, Reverse};

#[device]
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Element)]
#[repr(u8)]
enum Shape {
    Dot,
    Circle(f32),
    Rect { w: f32, h: i8 },
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(i16)]
enum Wide<T> {
    Bytes([u8; 5], f16) = -300,
    Nothing = 0,
    Long(i8, (u16, i64)) = 7,
    Lanes { at: Float3, tail: T },
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C, u32)]
enum Tagged {
    Short(u8, i16),
    Long(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Element, SortKey)]
#[repr(i8)]
enum Level {
    High = 5,
    Low = -2,
    Middle = 0,
}

const UNIT: Shape = Shape::Circle(1.0);

fn shapes() -> impl Iterator<Item = Shape> {
    (0..many_tiles()).map(|i| match i % 5 {
        0 => Shape::Dot,
        1 | 2 => Shape::Circle((i % 3) as f32),
        _ => Shape::Rect { w: (i % 4) as f32, h: (i % 7) as i8 - 3 },
    })
}

#[device]
impl Shape {
    fn area(&self) -> f32 {
        match self {
            Self::Dot => 0.0,
            Self::Circle(r) => 3.0 * r * r,
            Self::Rect { w, h } => w * f32::from(*h),
        }
    }

    fn grow(&mut self) {
        if let Self::Circle(r) = *self {
            *self = Self::Circle(r + 1.0);
        }
    }
}

#[test]
#[allow(clippy::unneeded_struct_pattern, reason = "that form is tested")]
fn variants_are_matched_and_built_under_any_name() {
    use Shape::{Circle as Rect, Dot, Rect as Circle};
    let other = Shape::Rect { w: 2.0, h: 0 };
    agree!(shapes(), |mut shape: Shape| {
        let turned = match (shape, Some(shape)) {
            (UNIT, _) => Dot,
            (Dot, _) => other,
            (_, Some(Rect(r))) if r > 1.0 => Circle { h: -1, w: r },
            (Circle { h: h @ (-3 | 1..), .. }, _) => Rect(h as f32),
            (Shape::Rect { .. } | Shape::Circle(..), _) => UNIT,
        };
        let order =
            (shape == other, shape < turned, [shape].partial_cmp(&[UNIT]) == Some(Ordering::Less));
        shape.grow();
        (turned, shape.area(), matches!(shape, Dot {} | Shape::Rect { w: 0.0, .. }), order)
    });
}

#[test]
fn fields_of_every_size_keep_their_places() {
    let inputs = (0..40u8).map(|i| {
        let wide = match i % 4 {
            0 => Wide::Bytes([i, 2, 3, 200, 255], f16::from_f32(-1.5)),
            1 => Wide::Nothing,
            2 => Wide::Long(-7, (65535, -i64::from(i) << 40)),
            _ => Wide::Lanes { at: Float3([1.0, i.into(), -0.5]), tail: (i, -9i16) },
        };
        (wide, if i % 3 == 0 { Tagged::Short(i, -2) } else { Tagged::Long(u64::MAX - 3) })
    });
    agree!(inputs, |(wide, tagged): (Wide<(u8, i16)>, Tagged)| {
        let next = match wide {
            Wide::Bytes([a, .., e], half) => {
                Wide::Lanes { at: Float3([half.to_f32(); 3]), tail: (e, a as i16) }
            }
            Wide::Nothing => const { Wide::Long(-1, (2, -3)) },
            Wide::Long(a, (b, c)) => {
                Wide::Bytes([a as u8, b as u8, (c >> 40) as u8, 0, 9], f16::ONE)
            }
            Wide::Lanes { at, tail: (a, b) } => Wide::Long(a as i8, (b as u16, at.0[1] as i64)),
        };
        let tagged = match tagged {
            Tagged::Short(a, b) => Tagged::Long(a as u64 ^ b as u64),
            Tagged::Long(a) => Tagged::Short(a as u8, (a >> 48) as i16),
        };
        (next, tagged, matches!(wide, Wide::Nothing))
    });
}

/// Its comparisons are not those of its tags, and one is not even total.
#[derive(Clone, Copy, Debug, Element)]
#[repr(u8)]
enum Hand {
    Rock,
    Paper,
    Stone,
    Unknown,
}

impl PartialEq for Hand {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Hand {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        let rank = |hand: &Self| [1.0, 0.0, 1.0, f32::NAN][*hand as usize];
        rank(self).partial_cmp(&rank(other))
    }
}

#[test]
fn enums_without_fields_cast_and_compare_as_on_the_host() {
    let hands = [Hand::Rock, Hand::Paper, Hand::Stone, Hand::Unknown];
    let levels = [Level::High, Level::Low, Level::Middle];
    let inputs =
        (0..144).map(|i| (hands[i % 4], hands[i / 4 % 4], levels[i / 16 % 3], levels[i / 48]));
    agree!(inputs, |(a, b, c, d): (Hand, Hand, Level, Level)| {
        let hands = [a == b, a != b, a < b, a >= b, Some(a) == Some(b), matches!(a, Hand::Rock)];
        (
            hands,
            c as i32,
            c as u64,
            c.max(d),
            (c, d) > (Level::Middle, c),
            Reverse(c).cmp(&Reverse(d)) as i8,
        )
    });
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(u8)]
enum Tied {
    One,
    Other,
}

impl PartialEq for Tied {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Tied {}

impl PartialOrd for Tied {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Tied {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

#[test]
fn of_variants_that_tie_the_extremes_are_those_of_std() {
    agree!([(Tied::One, Tied::Other), (Tied::Other, Tied::One)], |(a, b): (Tied, Tied)| {
        [a.min(b) as u8, a.max(b) as u8, std::cmp::max(a, b) as u8, a.clamp(b, b) as u8]
    });
}

#[test]
fn a_buffer_of_enums_goes_through_the_algorithms() {
    let (queue, host) = (queue(), Vec::from_iter(shapes()));
    assert_eq!(queue.zeroed::<Shape>(2).unwrap().to_vec().unwrap(), [Shape::Dot; 2]);
    assert_eq!(queue.zeroed::<Level>(1).unwrap().to_vec().unwrap(), [Level::Middle]);

    let mut shapes = queue.upload(&host).unwrap();
    let mut kept = host.clone();
    kept.dedup();
    assert_eq!(shapes.iter().dedup().collect().unwrap().to_vec().unwrap(), kept);

    shapes.sort_by_key(cl!(|shape: Shape| Reverse(shape.area()))).unwrap();
    let mut sorted = host;
    sorted.sort_by(|a, b| b.area().total_cmp(&a.area()));
    assert_eq!(shapes.to_vec().unwrap(), sorted);
}

#[test]
fn a_discriminant_may_name_self() {
    #[derive(Clone, Copy, Debug, PartialEq, Element)]
    #[repr(i8)]
    enum Step {
        Back = Self::LEAST,
        Stay = (Self::Back as i8) + 3,
        Ahead,
    }
    impl Step {
        const LEAST: i8 = -3;
    }
    let steps = [Step::Back, Step::Stay, Step::Ahead];
    assert_eq!(on_device(&steps, cl!(|step| step as i8)), [-3, 0, 1]);
    assert_eq!(queue().zeroed::<Step>(1).unwrap().to_vec().unwrap(), [Step::Stay]);
}

#[test]
fn an_optional_converts_to_and_from_an_option() {
    let inputs = (0..many_tiles() as u64).map(|i| Optional::from((i % 3 > 0).then_some(i << 30)));
    agree!(inputs, |x: Optional<u64>| {
        let low: Optional<u16> =
            x.into_option().and_then(|x| (x % 5 > 0).then_some((x >> 30) as u16)).into();
        let sum = match (x, low) {
            (Optional::Some(x), Optional::None) => x,
            _ => Option::from(low).unwrap_or(7u16) as u64,
        };
        (low, sum, Optional::from(Some(-1i8)), x == Optional::None, low < Optional::Some(9))
    });
}

#[test]
fn a_users_kernel_sees_the_tag_and_the_fields() {
    let queue = queue();
    let source = "kernel void widen(global Shape *shapes) {\n\
                  const Shape shape = shapes[get_global_id(0)];\n\
                  shapes[get_global_id(0)] = shape.tag == 2 ? grown(shape.Rect.w) : FIRST; }";
    let program = Program::builder(source).declare::<Shape>("Shape").define("FIRST", UNIT);
    let program = program.function("grown", cl!(|w: f32| Shape::Rect { w: 2.0 * w, h: -1 }));
    let kernel = program.build(queue.device()).unwrap().kernel("widen").unwrap();
    let mut shapes = queue.upload(&[Shape::Dot, Shape::Rect { w: 1.5, h: 0 }]).unwrap();
    let range = NdRange::new(2).unwrap();
    // SAFETY: each work-item reads and writes its own shape.
    unsafe { kernel.launch(&queue, &range, &[Arg::buffer_mut(&mut shapes)]).unwrap() };
    assert_eq!(shapes.to_vec().unwrap(), [UNIT, Shape::Rect { w: 3.0, h: -1 }]);
    assert_eq!(on_device(&[Level::Low], cl!(|level| (level, UNIT))), [(Level::Low, UNIT)]);
}
