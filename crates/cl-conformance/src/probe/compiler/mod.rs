//! Kernels on which some compiler has gone wrong, each widened to other types, sizes and forms.
//!
//! The first of each theme is one that shows the known fault.

mod barriers;
mod floats;
mod images;
mod integers;
mod loops;
mod structs;

use super::{Kind, List, Theme};
use crate::value::Scalar;

const UNSIGNED: [Scalar; 4] = [Scalar::Uint, Scalar::Ulong, Scalar::Uchar, Scalar::Ushort];

pub(super) fn list(list: &mut List) {
    barriers::list(list);
    loops::list(list);
    structs::list(list);
    integers::list(list);
    floats::list(list);
    images::list(list);
}

pub(super) fn theme(name: &str, about: &str) -> Theme {
    Theme { family: "compiler", name: name.into(), about: about.into(), kind: Kind::Alone }
}

/// `forms` with types and group sizes, which rotate so that each form meets two of both.
fn varied<F: Copy>(forms: &[F]) -> impl Iterator<Item = (F, Scalar, usize)> {
    let rounds = (0..2).flat_map(|round| (0..forms.len()).map(move |k| (k, k + round)));
    rounds.map(|(k, turn)| (forms[k], UNSIGNED[turn % 4], [64, 4, 33][turn % 3]))
}
