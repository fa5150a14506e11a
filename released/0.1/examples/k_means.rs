//! Clusters random points with Lloyd's k-means. It checks every round on the host, and that a second
//! run gives the same bits.
//!
//! `cargo run --release --example k_means`

use cl_algorithms::Result;
use cl_algorithms::prelude::*;
use cl_algorithms::random::Philox;

const CLUSTERS: usize = 8;

type Point = [f32; 3];
type Centres = [Point; CLUSTERS];

fn main() -> Result<()> {
    run(&Queue::best()?, 1 << 20, 100)
}

/// It panics if the host disagrees with the device, or one run with the other.
pub(crate) fn run(queue: &Queue, len: usize, most_rounds: usize) -> Result<()> {
    let points = clouds(queue, len)?;
    let history = k_means(&points, most_rounds)?;

    let bits = |history: &[Centres]| -> Vec<u32> {
        history.as_flattened().as_flattened().iter().map(|x| x.to_bits()).collect()
    };
    assert_eq!(bits(&history), bits(&k_means(&points, most_rounds)?), "the two runs differ");
    let points = points.to_vec()?;
    history.windows(2).for_each(|round| check_round(&points, round[0], round[1]));

    let rounds = history.len() - 1;
    println!("{len} points on {}, after {rounds} rounds:", queue.device());
    history[rounds].iter().for_each(|centre| println!("{centre:8.3?}"));
    Ok(())
}

/// Points that scatter around the corners of a cube, in a random order.
fn clouds(queue: &Queue, len: usize) -> Result<Buffer<Point>> {
    let noise = Philox::new(1).normal(0.0f32, 1.0)?;
    let coordinate =
        cl!(|i: usize, axis: usize| (i >> axis & 1) as f32 * 6.0 + noise(3 * i + axis));
    let point = cl!(|i| [coordinate(i, 0), coordinate(i, 1), coordinate(i, 2)]);
    let mut points = queue.range(0..len).map(point).collect()?;
    points.shuffle(Philox::new(2))?;
    Ok(points)
}

/// The centres before each round, and after the last.
fn k_means(points: &Buffer<Point>, most_rounds: usize) -> Result<Vec<Centres>> {
    let mut centres = [[0.0; 3]; CLUSTERS];
    points.slice(..CLUSTERS).read(&mut centres)?;
    let mut history = vec![centres];
    for _ in 0..most_rounds {
        let nearest = nearest(centres);
        let members = points.iter().map(cl!(|point| (nearest(point), (point, 1u32))));
        // Atomic adds would round differently on each run.
        let add = cl!(|(a, m): (Point, u32), (b, n): (Point, u32)| {
            ([a[0] + b[0], a[1] + b[1], a[2] + b[2]], m + n)
        });
        let totals = members.reduce_by_index(CLUSTERS, ([0.0; 3], 0), add)?.to_vec()?;

        let before = centres;
        for (centre, (sum, count)) in centres.iter_mut().zip(totals) {
            if count > 0 {
                *centre = sum.map(|sum| sum / count as f32);
            }
        }
        history.push(centres);
        if centres == before {
            break;
        }
    }
    Ok(history)
}

/// The index of the centre that is nearest to a point.
fn nearest(centres: Centres) -> Func<(Point,), usize, impl HostBody<(Point,), usize>> {
    cl!(|[x, y, z]: Point| {
        let mut best = (f32::INFINITY, 0);
        for index in 0..const { CLUSTERS } {
            let [a, b, c] = centres[index];
            let distance = (x - a) * (x - a) + (y - b) * (y - b) + (z - c) * (z - c);
            if distance < best.0 {
                best = (distance, index);
            }
        }
        best.1
    })
}

/// Each new centre is the mean of the points that were nearest to the old one.
fn check_round(points: &[Point], before: Centres, after: Centres) {
    let (nearest, mut totals) = (nearest(before), [([0.0f64; 3], 0.0); CLUSTERS]);
    for &point in points {
        let (sum, count) = &mut totals[nearest(point)];
        *sum = std::array::from_fn(|axis| sum[axis] + f64::from(point[axis]));
        *count += 1.0;
    }
    for (index, (sum, count)) in totals.into_iter().enumerate() {
        let mean = if count > 0.0 { sum.map(|sum| (sum / count) as f32) } else { before[index] };
        let is_close = (0..3).all(|axis| (mean[axis] - after[index][axis]).abs() < 1e-3);
        assert!(is_close, "centre {index} is {:?}, not {mean:?}", after[index]);
    }
}
