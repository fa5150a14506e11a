//! Elements that are not plain numbers.

use crate::support::*;
use cl_algorithms::Result;
use cl_algorithms::prelude::*;
use cl_algorithms::vector::{Float2, Float3};

#[derive(Clone, Copy, Debug, PartialEq, Element)]
struct Mixed {
    tagged: (i32, Float2),
    placed: (Float3, u32),
    padded: (u8, u32, u8),
    alive: bool,
}

#[test]
fn every_field_keeps_its_place() -> Result<()> {
    let make = |i: u32| Mixed {
        tagged: (-(i as i32), Float2([i as f32, 0.5])),
        placed: (Float3([1.0, 2.0, i as f32]), i),
        padded: (i as u8, i * 3, !i as u8),
        alive: i.is_multiple_of(3),
    };
    let values: Vec<_> = (0..many_tiles() as u32 / 8).map(make).collect();
    let alive = values.iter().filter(|m| m.alive);
    let expected: Vec<_> = alive.map(|m| (m.padded.2, m.placed.0.0[2], m.tagged.0, *m)).collect();
    for queue in shared_out_strategies() {
        let input = queue.upload(&values)?;
        let alive = input.iter().filter(cl!(|m| m.alive));
        let found = alive.map(cl!(|m| (m.padded.2, m.placed.0.0[2], m.tagged.0, m))).collect()?;
        assert_same(&found.to_vec()?, &expected);
    }
    Ok(())
}

#[test]
fn items_of_a_kilobyte_are_scanned() -> Result<()> {
    type Row = [u32; 256];
    let rows: Vec<Row> = (0..many_tiles().min(3000) as u32 / 50).map(|i| [i; 256]).collect();
    let last_and_first = cl!(|a: Row, b: Row| {
        let mut row = b;
        row[0] = a[0];
        row
    });
    let mut expected = rows.clone();
    expected.iter_mut().for_each(|row| row[0] = 0);
    for queue in shared_out_strategies() {
        let found = queue.upload(&rows)?.iter().inclusive_scan(last_and_first)?;
        assert_same(&found.to_vec()?, &expected);
    }
    Ok(())
}
