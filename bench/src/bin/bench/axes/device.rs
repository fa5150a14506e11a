//! The jobs in clkit.

use anyhow::Result;
use cl_algorithms::Axis;
use cl_algorithms::prelude::*;

use super::task::{Job, Task};
use super::values;
use crate::data::{Checksum, Input};
use crate::trial::{Prepared, Steps};

pub(super) fn prepare<'a>(queue: &'a Queue, task: Task, input: &'a Input) -> Prepared<'a> {
    let host = values::of(task, input);
    let items: Buffer<f32> = queue.upload(&host[..])?;
    let Task { job, planes, rows, columns, .. } = task;
    match job {
        Job::Sum => floats(queue, task, move |out| {
            items.shaped(task.around_axis())?.sum_axis_into(Axis(1), out)?;
            Ok(())
        }),
        Job::Argmax => Steps::new(queue.zeroed::<usize>(task.outputs())?, move |out| {
            items.shaped(task.around_axis())?.argmax_axis_into(Axis(1), out)?;
            Ok(queue.finish()?)
        })
        .check(|out| Ok(values::index_checksum(&out.to_vec()?))),
        Job::Scan => floats(queue, task, move |out| {
            let m = items.shaped(task.around_axis())?;
            m.inclusive_scan_axis_into(Axis(1), cl!(|a, b| a + b), out)?;
            Ok(())
        }),
        Job::Transpose if planes == 1 => floats(queue, task, move |out| {
            items.shaped([rows, columns])?.t().iter().collect_into(out)?;
            Ok(())
        }),
        Job::Transpose => floats(queue, task, move |out| {
            let m = items.shaped([planes, rows, columns])?;
            m.permuted_axes([0, 2, 1])?.iter().collect_into(out)?;
            Ok(())
        }),
        Job::Stencil => floats(queue, task, move |out| {
            let m = items.shaped([rows, columns])?;
            let sums = m.indices().map(cl!(|[y, x]| m[[y, x]]
                + m.get([y.wrapping_sub(1), x]).unwrap_or(0.0)
                + m.get([y + 1, x]).unwrap_or(0.0)
                + m.get([y, x.wrapping_sub(1)]).unwrap_or(0.0)
                + m.get([y, x + 1]).unwrap_or(0.0)));
            sums.collect_into(out)?;
            Ok(())
        }),
        Job::Softmax => {
            let (mut peaks, mut totals) = (queue.zeroed::<f32>(rows)?, queue.zeroed::<f32>(rows)?);
            floats(queue, task, move |out| {
                let m = items.shaped([rows, columns])?;
                m.max_axis_into(Axis(1), &mut peaks)?;
                let powers = m.zip_axis(Axis(1), &peaks)?.map(cl!(|(x, peak)| (x - peak).exp()));
                powers.sum_axis_into(Axis(1), &mut totals)?;
                let shares = powers.zip_axis(Axis(1), &totals)?.map(cl!(|(p, t)| p / t));
                shares.iter().collect_into(out)?;
                Ok(())
            })
        }
        Job::Sort | Job::Top(_) => {
            let out =
                (queue.zeroed::<f32>(task.outputs())?, queue.zeroed::<usize>(task.outputs())?);
            Steps::new(out, move |(kept, indices)| {
                let m = items.shaped([rows, columns])?;
                if let Job::Top(_) = job {
                    m.top_k_axis_into(Axis(1), kept, indices)?;
                } else {
                    m.bottom_k_axis_into(Axis(1), kept, indices)?;
                }
                Ok(queue.finish()?)
            })
            .check(move |(kept, indices)| {
                let places = match job {
                    Job::Sort => values::index_checksum(&indices.to_vec()?),
                    _ => values::gathered_checksum(task, &host, &indices.to_vec()?),
                };
                Ok(Checksum::of_pairs(values::checksum(&kept.to_vec()?), places))
            })
        }
    }
}

/// Times a call whose output is one buffer of floats.
fn floats<'a>(
    queue: &'a Queue,
    task: Task,
    call: impl FnMut(&mut Buffer<f32>) -> Result<()> + 'a,
) -> Prepared<'a> {
    Steps::new((call, queue.zeroed::<f32>(task.outputs())?), move |(call, out)| {
        call(out)?;
        Ok(queue.finish()?)
    })
    .check(|(_, out)| Ok(values::checksum(&out.to_vec()?)))
}
