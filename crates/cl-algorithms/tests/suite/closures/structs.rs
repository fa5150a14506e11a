//! Derived structs, tuples, arrays and vectors.

use super::language::agree;
use super::on_device;
use cl_algorithms::prelude::*;
use cl_algorithms::vector::{Float3, Uchar2};

/// rustc reorders and pads these fields, whose names mean something in C.
#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Record {
    global: u8,
    double: i64,
    r#type: (bool, i16),
    größe: [Pair<u8, u32>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Pair<A, B>(A, B);

#[derive(Clone, Copy, Debug, PartialEq, Element)]
#[repr(C, align(32))]
struct Padded<T, const N: usize>
where
    T: Number,
{
    tag: u8,
    items: [T; N],
    at: Float3,
}

const ORIGIN: Pair<u8, u32> = Pair(0, 0);

impl Record {
    const BLANK: Self =
        Self { global: 9, double: -25, r#type: (true, -3), größe: [Pair(1, 2); 2] };
}

#[test]
fn structs_keep_their_layout() {
    let records = (0..20u8).map(|i| Record {
        global: i,
        double: i64::from(i) << 40,
        r#type: (i % 2 == 0, -i16::from(i)),
        größe: [Pair(i, u32::from(i) << 20), Pair(i % 3, 0)],
    });
    agree!(records, |record: Record| {
        let Record { global, r#type: (flag, short), größe: [Pair(_, wide), second], .. } = record;
        let mut changed = Record { global, double: record.double * 2, ..Record::BLANK };
        changed.größe[flag as usize].1 += wide;
        changed.r#type.1 *= short;
        let kind = match second {
            ORIGIN => 0,
            Pair(1, ..) => 1,
            Pair(other, _) => other * 10,
        };
        (Pair(kind, changed), record, flag)
    });
}

#[test]
fn vectors_are_arrays_of_lanes() {
    let inputs = (0..6u8).map(|i| {
        let at = Float3([i.into(), 0.5, -1.0]);
        (Padded { tag: i, items: [i.into(), 7u16, 9], at }, Uchar2([i, 200]))
    });
    let shift = Float3([1.0, 2.0, 3.0]);
    agree!(inputs, |(mut padded, Uchar2([low, high])): (Padded<u16, 3>, Uchar2)| {
        let lane = padded.tag as usize % 3;
        let before = padded.at;
        padded.at.0[lane] += shift.0[lane];
        padded.items[lane] = high as u16;
        let [x, y, z] = padded.at.0;
        (Uchar2([high, low]), padded, Float3([z, y, x]), before)
    });
}

fn swapped<A: Element, B: Element>(pairs: &[Pair<A, B>]) -> Vec<(B, [A; 2])> {
    on_device(pairs, cl!(|pair: Pair<A, B>| (pair.1, [pair.0; 2])))
}

#[test]
fn each_instantiation_has_its_own_program() {
    assert_eq!(swapped(&[Pair(1u8, 2.5f32)]), [(2.5, [1, 1])]);
    assert_eq!(swapped(&[Pair(-1i64, ORIGIN)]), [(ORIGIN, [-1, -1])]);
}
