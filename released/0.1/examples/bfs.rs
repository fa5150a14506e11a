//! Breadth-first search on a graph in compressed sparse rows, checked against the host.
//!
//! `cargo run --release --example bfs [VERTICES]`

use cl_algorithms::prelude::*;
use std::collections::VecDeque;
use std::error::Error;
use std::time::Instant;

const UNREACHED: u32 = u32::MAX;

/// The neighbours of vertex `v` are `targets[offsets[v]..offsets[v + 1]]`.
struct Graph {
    offsets: Buffer<usize>,
    targets: Buffer<u32>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let vertices = std::env::args().nth(1).map_or(Ok(1 << 20), |text| text.parse());
    run(&Queue::best()?, vertices.map_err(|error| format!("bad number of vertices: {error}"))?)
}

pub(crate) fn run(queue: &Queue, vertices: u32) -> Result<(), Box<dyn Error>> {
    if vertices == 0 {
        return Err("the graph needs a vertex to start from".into());
    }
    let edges = random_edges(vertices);
    let graph = compress(queue, &edges, vertices)?;
    let start = Instant::now();
    let depths = search(&graph, 0)?.to_vec()?;
    let time = start.elapsed();

    assert!(depths == search_on_host(&edges, vertices, 0), "the host finds other depths");
    let reached: Vec<_> = depths.into_iter().filter(|depth| *depth != UNREACHED).collect();
    let (count, deepest) = (reached.len(), reached.iter().max().unwrap_or(&0));
    println!("{} edges; {count} of {vertices} vertices lie within {deepest} steps", edges.len());
    println!("the search took {time:.1?} on {}, building its kernels included", queue.device());
    Ok(())
}

fn compress(queue: &Queue, edges: &[(u32, u32)], vertices: u32) -> cl_algorithms::Result<Graph> {
    let (sources, targets): (Vec<u32>, Vec<u32>) = edges.iter().copied().unzip();
    let (mut sources, mut targets) = (queue.upload(&sources)?, queue.upload(&targets)?);
    sources.sort_pairs(&mut targets)?;
    Ok(Graph { offsets: sources.bucket_offsets(vertices as usize)?, targets })
}

/// The number of steps from `root` to each vertex.
fn search(Graph { offsets, targets }: &Graph, root: usize) -> cl_algorithms::Result<Buffer<u32>> {
    let queue = offsets.queue();
    let mut depths = queue.repeat(UNREACHED, offsets.len() - 1).collect()?;
    depths.slice_mut(root..=root).write(&[0])?;
    let mut frontier = queue.upload(&[root as u32])?;
    let mut depth = 0;
    while !frontier.is_empty() {
        depth += 1;
        // A hub's edges are spread over the device as evenly as those of many leaves.
        let neighbours = frontier.iter().map(cl!(|v| v as usize)).flat_map(
            cl!(|v| offsets[v + 1] - offsets[v]),
            cl!(|v, edge| targets[offsets[v] + edge]),
        )?;

        // Of the edges that lead to a new vertex, one wins it for the next frontier.
        let (mut next, mut len) = (queue.zeroed(neighbours.len())?, queue.zeroed::<u32>(1)?);
        let (known, found, count) = (depths.atomic(), next.atomic(), len.atomic());
        neighbours.iter().for_each(cl!(|v| {
            if known.fetch_min(v as usize, depth) == UNREACHED {
                found.store(count.fetch_add(0, 1) as usize, v);
            }
        }))?;
        next.truncate(len.read_at(0)? as usize);
        frontier = next;
    }
    Ok(depths)
}

fn search_on_host(edges: &[(u32, u32)], vertices: u32, root: usize) -> Vec<u32> {
    let mut neighbours = vec![Vec::new(); vertices as usize];
    edges.iter().for_each(|&(from, to)| neighbours[from as usize].push(to as usize));
    let mut depths = vec![UNREACHED; vertices as usize];
    depths[root] = 0;
    let mut waiting = VecDeque::from([root]);
    while let Some(from) = waiting.pop_front() {
        for &to in &neighbours[from] {
            if depths[to] == UNREACHED {
                depths[to] = depths[from] + 1;
                waiting.push_back(to);
            }
        }
    }
    depths
}

/// Four edges for each vertex. Low vertices are hubs, and many high ones have no edge.
fn random_edges(vertices: u32) -> Vec<(u32, u32)> {
    let mut state = 1u64;
    let mut fraction = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 11) as f64 / (1u64 << 53) as f64
    };
    let vertex = |fraction: f64| (fraction * f64::from(vertices)) as u32;
    (0..4 * u64::from(vertices)).map(|_| (vertex(fraction().powi(4)), vertex(fraction()))).collect()
}
