//! Values, buffers and closures from outside.

use super::on_queue;
use crate::support::queue;
use cl_algorithms::f16;
use cl_algorithms::prelude::*;
use cl_algorithms::vector::Int4;

#[derive(Clone, Copy, Element)]
struct Settings {
    enabled: bool,
    scale: f32,
    steps: [u8; 3],
}

/// Not an element itself: a closure captures only the fields that it names.
struct Model {
    settings: Settings,
    table: Buffer<Int4>,
}

fn lookup(table: Slice<'_, u16>) -> Func<(usize,), u16, impl Body<(usize,), u16>> {
    cl!(|i| if table.is_empty() { 0 } else { table[i % table.len()] })
}

impl Model {
    fn run(&self, shorts: Slice<'_, u16>, offset: &i64, half: f16) -> Vec<(f32, i64, u16, u8)> {
        let (lookup, settings) = (lookup(shorts), self.settings);
        let twice = cl!(|i| lookup(i) + lookup(i + 1));
        on_queue(
            self.table.queue(),
            &[0, 1, 2],
            cl!(|i: usize| {
                let whole = settings;
                let scale = if whole.enabled { self.settings.scale } else { half.to_f32() };
                (scale, self.table[i / 2].0[i] as i64 + *offset, twice(i), self.settings.steps[i])
            }),
        )
    }
}

#[test]
fn one_program_takes_new_captures() {
    let queue = queue();
    let table = queue.upload(&[Int4([1, 2, 3, 4]), Int4([5, 6, 7, 8])]).unwrap();
    let shorts = queue.upload(&[1000, 10, 20, 1000]).unwrap();
    let settings = Settings { enabled: true, scale: 1.5, steps: [4, 5, 6] };
    let mut model = Model { settings, table };
    let expected = [(1.5, -99, 30, 4), (1.5, -98, 30, 5), (1.5, -93, 30, 6)];
    assert_eq!(model.run(shorts.slice(1..3), &-100, f16::ONE), expected);

    model.settings = Settings { enabled: false, scale: 0.0, steps: [9, 8, 7] };
    let expected = [(-1.0, 1, 0, 9), (-1.0, 2, 0, 8), (-1.0, 7, 0, 7)];
    assert_eq!(model.run(shorts.slice(4..), &0, f16::NEG_ONE), expected);
}
