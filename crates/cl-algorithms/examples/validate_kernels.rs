//! Builds every engine's kernels for each strategy and sub-group back end that the device has.
//! `cargo xtask validate-kernels` runs it with warnings as errors.
//!
//! Given a described GPU and a folder, it instead writes there the programs that this GPU would get.

use cl_algorithms::internal::{Draft, rehearse};
use cl_algorithms::prelude::*;
use cl_algorithms::{Axis, Device, DeviceKind, Lists, Result};
use cl_core::test_hooks::Model;
use std::error::Error;
use std::path::Path;

/// Calls that between them reach every engine but that of groups, with items of the unsigned type `$item`.
macro_rules! every_engine {
    ($item:ty) => {
        |queue: &Queue| -> Result<()> {
            let mut keys = queue.range(0..3 as $item).rev().collect()?;
            let mut values = keys.iter().exclusive_scan(1, cl!(|a, b| a * b))?;
            for len in sort_lengths(queue) {
                let [mut keys, mut values] = [queue.zeroed::<$item>(len)?, queue.zeroed(len)?];
                keys.sort()?;
                keys.sort_pairs(&mut values)?;
                keys.sort_by_bits(1..8)?;
                keys.iter().argsort()?;
            }
            keys.binary_search(1)?.ok();
            keys.lower_bound_each(values.iter()).collect()?;
            keys.iter().histogram_even(2, 0..3)?;
            let long = queue.zeroed::<$item>(longest(queue))?;
            long.iter().top_k(1)?;
            long.iter().argsort()?;
            long.iter().histogram(1 << 14)?;
            keys.iter().zip(values.iter()).filter_map(cl!(|(a, b)| a.checked_sub(b))).collect()?;
            keys.iter().filter(cl!(|x| x > 0)).reduce(cl!(|a, _| a))?;
            keys.iter().sum()?;
            keys.iter().run_lengths()?;
            long.copy_to(queue)?.sort_by(cl!(|a, b| a.cmp(&b)))?;
            keys.iter().merge(keys.iter()).collect()?;
            keys.iter().includes(keys.iter())?;
            keys.iter().flat_map(cl!(|_| 2), cl!(|x, _| x))?;
            let offsets = queue.upload(&[0u32, 3])?;
            keys.sort_segments(&offsets)?;
            // On any device one of the longer two gives each segment a work-group.
            for items in [3, 256, 1024].map(|len| queue.zeroed::<$item>(len)) {
                let items = items?;
                items.iter().reduce_segments(&offsets, 0, cl!(|a, b| a + b))?;
                items.iter().inclusive_scan_segments(&offsets, cl!(|a, b| a + b))?;
            }
            keys.iter().is_sorted()?;
            keys.partition_in_place(cl!(|x| x > 0))?;
            queue.range(0..3u8).zip(keys.iter()).scatter(&mut values)?;

            let [mut some, mut others] = [queue.bounded(long.len())?, queue.bounded(long.len())?];
            some.assign_pairs(&mut others, long.iter().filter_map(cl!(|x| Some((x, x)))))?;
            some.sort()?;
            let mut fewer = queue.bounded(long.len() / 16)?;
            fewer.assign(some.iter().filter(cl!(|x| x > 0)))?;
            fewer.sort()?;
            some.sort_pairs(&mut others)?;
            some.sort_by(cl!(|a, b| a.cmp(&b)))?;
            some.inclusive_scan_in_place(cl!(|a, b| a + b))?;
            some.run_lengths_into_bounded(&mut others, &mut queue.bounded(1)?)?;
            others.assign_flat_map(some.iter(), cl!(|_| 0), cl!(|x, _| x))?;
            some.dedup()?;
            some.iter().sum().map(drop)
        }
    };
}

/// Too many groups for one table, in both kinds, with values of the type `$item`.
macro_rules! tables {
    ($item:ty) => {
        |queue: &Queue| -> Result<()> {
            let long = queue.zeroed::<$item>(longest(queue))?;
            let rows = queue.range(0..long.len() as u32).map(cl!(|row| row % 100_000)).zip(&long);
            rows.group_reduce(cl!(|a, b| a ^ b))?;
            rows.map(cl!(|(row, item)| (item, row as u16))).counts().map(drop)
        }
    };
}

/// Short lines and long ones, in rows and in columns, of the type `$item`.
macro_rules! axes {
    ($item:ty) => {
        |queue: &Queue| -> Result<()> {
            let long = queue.zeroed::<$item>(longest(queue))?;
            let m = long.shaped([4, long.len() / 4])?;
            for axis in [Axis(0), Axis(1)] {
                m.sum_axis(axis)?;
                m.exclusive_scan_axis(axis, 1, cl!(|a, b| a * b))?;
            }
            long.shaped([long.len() / 64, 64])?.inclusive_scan_axis(Axis(0), cl!(|a, b| a + b))?;
            long.shaped([long.len() / 8, 8])?.inclusive_scan_axis(Axis(1), cl!(|a, b| a + b))?;
            m.reduce_axis(Axis(1), 0, cl!(|a, _| a))?;
            m.indices().map(cl!(|[y, x]| m[[y, x / 2]])).collect()?;
            let some = long.slice(..long.len().min(1 << 16));
            some.shaped([some.len() / 4, 4])?.argsort_axis(Axis(0)).map(drop)
        }
    };
}

/// All that works on items of the type `$item`.
macro_rules! everything {
    ($item:ty) => {
        |queue: &Queue| -> Result<()> {
            every_engine!($item)(queue)?;
            tables!($item)(queue)?;
            axes!($item)(queue)?;
            queue
                .zeroed::<$item>(longest(queue))?
                .iter()
                .inner_join(queue.range(0..2 as $item))
                .map(drop)
        }
    };
}

/// The one type that has kernels of its own.
fn sort_doubles(queue: &Queue) -> Result<()> {
    sort_lengths(queue).try_for_each(|len| queue.zeroed::<f64>(len)?.sort())
}

/// The kernels of lists work on bytes, whatever the items.
fn copy_words(queue: &Queue) -> Result<Lists<u8>> {
    let text = queue.upload(&b"to be or not to be, nevertheless ".repeat(2))?;
    let words = text.split(cl!(|byte| byte == b' '))?;
    let keeps = cl!(|word| word.contains(b"the") || word.trim_ascii().parse::<u8>().is_none());
    words.iter().filter(keeps).collect_lists()
}

/// It adds only closures, which may still spill.
fn work_on_text(queue: &Queue) -> Result<()> {
    let mut words = copy_words(queue)?;
    words.iter().counts()?;
    words.dedup()
}

/// A program holds only the kernels that its job needs. This many items fill any device: a simulator,
/// or else the largest GPU that the queue may stand in for.
fn longest(queue: &Queue) -> usize {
    if queue.device().kind() == DeviceKind::Other { 1 << 9 } else { 1 << 22 }
}

/// Few keys, runs or one tile of them, and many.
fn sort_lengths(queue: &Queue) -> impl Iterator<Item = usize> {
    [2, 50, 1000, 4000, 1 << 22].into_iter().map(|len| len.min(longest(queue)))
}

fn main() -> Result<(), Box<dyn Error>> {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [] => Ok(build_here()?),
        [name, folder] => {
            let model = Model::ALL.iter().find(|model| format!("{model:?}") == *name);
            let model = model.ok_or_else(|| format!("the models are {:?}", Model::ALL))?;
            write_drafts(model.device(), folder.as_ref())
        }
        _ => Err("usage: validate_kernels [MODEL FOLDER]".into()),
    }
}

fn build_here() -> Result<()> {
    let queue = Queue::best()?;
    for &strategy in Strategy::ALL {
        if queue.set_strategy(strategy).is_err() {
            println!("{}: lacks what {strategy} needs", queue.device());
            continue;
        }
        for &backend in Backend::ALL {
            let applies = strategy != Strategy::Cpu || backend == Backend::Emulated;
            if applies && queue.set_sub_groups(backend).is_ok() {
                every_engine!(u16)(&queue)?;
                sort_doubles(&queue)?;
                // Such a compiler takes minutes over these, and the tests give it them too.
                if !queue.device().quirks().slow_over_large_kernels {
                    tables!(u16)(&queue)?;
                    copy_words(&queue)?;
                    // These use no sub-groups.
                    if backend == Backend::Emulated {
                        axes!(u16)(&queue)?;
                    }
                }
                println!("{}: {strategy} over {backend} builds", queue.device());
            }
        }
    }
    Ok(())
}

/// Each file's first two lines are comments: the compiler's options, and what was chosen.
fn write_drafts(gpu: Device, folder: &Path) -> Result<(), Box<dyn Error>> {
    type Work = fn(&Queue) -> Result<()>;
    let works: [(&str, Work); 6] = [
        ("u8", everything!(u8)),
        ("u16", everything!(u16)),
        ("u32", everything!(u32)),
        ("u64", everything!(u64)),
        ("f64", sort_doubles),
        ("text", work_on_text),
    ];
    let (mut sources, mut engines) = (Vec::new(), Vec::new());
    for (item, work) in works {
        for (turn, draft) in rehearse(gpu, Device::best()?, work)?.into_iter().enumerate() {
            let Draft {
                engine, strategy, backend, lanes, group_size, items, source, options, ..
            } = draft;
            if !sources.contains(&source) {
                let choice = format!("{strategy}, {backend} {lanes}, {group_size} x {items}");
                let file = folder.join(format!("{engine}.{item}.{turn}.cl"));
                std::fs::write(file, format!("// {options}\n// {choice}\n{source}"))?;
                sources.push(source);
                engines.push(engine);
            }
        }
    }
    match cl_algorithms::internal::Engine::ALL.iter().find(|engine| !engines.contains(engine)) {
        Some(engine) => Err(format!("no call reaches the engine {engine}").into()),
        None => Ok(()),
    }
}
