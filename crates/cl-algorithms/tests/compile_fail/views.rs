use cl_algorithms::{Axis, prelude::*};

fn main() -> cl_algorithms::Result<()> {
    let queue = Queue::best()?;
    let (values, mut narrow) = (queue.zeroed::<f32>(6)?, queue.zeroed::<u32>(2)?);
    let m = values.shaped([2, 3])?;
    let _ = cl!(|i: usize| m[i]);
    let _ = cl!(|y: u32, x: u32| m[[y, x]]);
    let _ = cl!(|y: usize| m.get([y, 0, 0]));
    let _ = cl!(|y: usize| {
        let borrowed = &m;
        borrowed[[y, 0]]
    });
    m.argmax_axis_into(Axis(1), &mut narrow)
}
