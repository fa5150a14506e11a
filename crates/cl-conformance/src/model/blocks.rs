//! Block reads and writes: where each sub-group's block lies, and which bytes are whose.

use super::{Agreement, Expected, Lane, Mapping, Team, Trial};
use crate::catalogue::{Block, Edge, Storage, Texels};
use crate::random::Random;
use crate::value::{Type, little_endian};

/// An image, or a buffer as one row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Memory {
    pub(crate) bytes: Vec<u8>,
    pub(crate) row_bytes: usize,
    pub(crate) texels: Option<Texels>,
}

impl Memory {
    pub(super) fn idle(block: Block) -> Self {
        Self { bytes: vec![0; 16], row_bytes: 16, texels: block.texels() }
    }

    pub(crate) fn rows(&self) -> usize {
        self.bytes.len() / self.row_bytes
    }

    /// The index of byte `x` of row `y`, if that is inside.
    pub(crate) fn index(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.row_bytes && y < self.rows()).then_some(y * self.row_bytes + x)
    }

    /// Byte `x` of row `y`. Outside, the nearest texel repeats.
    fn read(&self, x: i32, y: i32) -> u8 {
        let texel = self.texels.map_or(1, Texels::bytes) as i32;
        let column = x.div_euclid(texel).clamp(0, self.row_bytes as i32 / texel - 1);
        let row = y.clamp(0, self.rows() as i32 - 1) as usize;
        self.bytes[row * self.row_bytes + (column * texel + x.rem_euclid(texel)) as usize]
    }
}

/// The first byte and the row of each component of `lane`; `None` for one outside a media region.
pub(crate) fn addresses(
    block: Block,
    ty: Type,
    team: &Team,
    lane: usize,
    at: [i32; 2],
) -> Vec<Option<(i32, i32)>> {
    let bytes = ty.scalar.bytes() as i32;
    let address = |k: usize| {
        let dealt = k * team.max_size + lane;
        let (column, row) = match block.region(ty) {
            None if block.storage == Storage::Buffer => {
                return Some(((at[0] + dealt as i32) * bytes, 0));
            }
            None => (lane, k),
            Some((width, height)) => {
                let padded = width.next_power_of_two();
                Some((dealt % padded, dealt / padded)).filter(|&(x, y)| x < width && y < height)?
            }
        };
        Some((at[0] + column as i32 * bytes, at[1] + row as i32))
    };
    (0..ty.width).map(address).collect()
}

/// Gives each sub-group a block of its own in random memory, with untouched bytes around it.
pub(super) fn lay_out(
    block: Block,
    ty: Type,
    mapping: &Mapping,
    lanes: &mut [Lane],
    random: &mut Random,
) -> Result<Memory, String> {
    let (teams, grid) = (&mapping.sub_groups, mapping.grid);
    let (size, bytes) = (teams[0].max_size, ty.scalar.bytes());
    let (width, height) = block.region(ty).unwrap_or((size, ty.width));
    let texels = block.texels();
    if teams.iter().any(|team| team.items.len() < size) {
        return Err("block functions need full sub-groups".into());
    }
    let too_large =
        block.region(ty).is_some() && width.next_power_of_two() * height > ty.width * size;
    if block.write && (too_large || !(size * bytes).is_multiple_of(texels.map_or(1, Texels::bytes)))
    {
        return Err(format!("this write is undefined in sub-groups of {size}"));
    }

    let span = (ty.width * size * bytes).next_multiple_of(16) + 48;
    let (row_bytes, rows) = match block.storage {
        Storage::Buffer => (teams.len() * span, 1),
        _ if block.is_beignet() => ((grid.global()[0] + width) * bytes, grid.groups[1] * height),
        _ => (width * bytes + 24, teams.len() * (height + 1) + 1),
    };
    let row_bytes = row_bytes.next_multiple_of(4);
    for (turn, team) in teams.iter().enumerate() {
        let band = (turn * (height + 1) + 1) as i32;
        let overhang = ((width * bytes / 2).next_multiple_of(4)) as i32;
        let at = match (block.storage, block.edge()) {
            (Storage::Buffer, _) => {
                let alignment = if block.write { 16 } else { bytes.max(4) };
                [
                    ((turn * span + 16 + random.within(0..32) / alignment * alignment) / bytes)
                        as i32,
                    0,
                ]
            }
            (Storage::BeignetImage | Storage::BeignetMedia, _) => {
                let (x, y) = (team.work_group % grid.groups[0], team.work_group / grid.groups[0]);
                [((team.id * size + x * grid.local[0]) * bytes) as i32, (y * height) as i32]
            }
            (Storage::Image { .. }, Edge::Inside) if !block.write && turn % 2 == 1 => {
                [random.within(0..20) as i32, band]
            }
            (_, Edge::Inside) => [4 * random.within(0..5) as i32, band],
            (_, Edge::Right) => [row_bytes as i32 - (width * bytes) as i32 + overhang, band],
            (_, Edge::Outside) => match turn {
                0 => [4, -1],
                _ if turn + 1 == teams.len() => [4, rows as i32 + 1 - height as i32],
                _ => [[-overhang, band], [-overhang, band], [row_bytes as i32 + 64, -40]][turn % 3],
            },
        };
        team.items.iter().for_each(|&item| lanes[item].at = at);
    }

    let tame = |byte: u8| texels.map_or(byte, |texels| texels.tame(byte));
    for component in
        lanes.iter_mut().filter(|_| block.write).flat_map(|lane| &mut lane.x[..ty.width])
    {
        *component = little_endian(&component.to_le_bytes().map(tame)[..bytes]);
    }
    let bytes = (0..row_bytes * rows).map(|_| tame(random.bits() as u8)).collect();
    Ok(Memory { bytes, row_bytes, texels })
}

pub(super) fn expected(
    block: Block,
    trial: &Trial,
    memory: &Memory,
    mapping: &Mapping,
    active: &[bool],
) -> Expected {
    let (ty, bytes) = (trial.call.ty, trial.call.ty.scalar.bytes());
    let mut cells = match block.write {
        true => memory.bytes.iter().map(|&byte| Some(byte.into())).collect(),
        false => vec![None; active.len() * ty.width],
    };
    for team in &mapping.sub_groups {
        for (lane, &item) in team.items.iter().enumerate().filter(|&(_, &item)| active[item]) {
            let Lane { x: data, at, .. } = trial.lanes[item];
            for (k, address) in addresses(block, ty, team, lane, at).into_iter().enumerate() {
                let Some((x, y)) = address else { continue };
                if !block.write {
                    let read: [u8; 8] =
                        std::array::from_fn(|offset| memory.read(x + offset as i32, y));
                    cells[item * ty.width + k] = Some(little_endian(&read[..bytes]));
                    continue;
                }
                for (x, &byte) in (x..).zip(&data[k].to_le_bytes()[..bytes]) {
                    if let Some(index) = memory.index(x, y) {
                        cells[index] = Some(byte.into());
                    }
                }
            }
        }
    }
    Expected { cells, bytes: if block.write { 1 } else { bytes }, agreement: Agreement::Bits }
}
