//! What a case's name and length mean.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Job {
    Sum,
    Argmax,
    Scan,
    Transpose,
    Stencil,
    Sort,
    /// So many of the largest, which is at most a row's length.
    Top(usize),
    Softmax,
}

/// A job on `planes` matrices. Only the cube has more than one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task {
    pub(super) job: Job,
    pub(super) planes: usize,
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// Whether the job runs down the columns, and not along the rows.
    pub(super) down: bool,
}

impl Task {
    /// Gives `None` unless `name` has the form of this suite's cases.
    pub(crate) fn named(name: &str, len: usize) -> Option<Self> {
        let mut parts = name.split('/');
        let (job, shape, axis) = (parts.next()?, parts.next()?, parts.next());
        let [planes, rows, columns] = extents(shape, len)?;
        let job = match job {
            "sum" => Job::Sum,
            "argmax" => Job::Argmax,
            "scan" => Job::Scan,
            "transpose" => Job::Transpose,
            "stencil" => Job::Stencil,
            "sort" => Job::Sort,
            "softmax" => Job::Softmax,
            _ => Job::Top(columns.min(job.strip_prefix("top-")?.parse().ok()?)),
        };
        Some(Self { job, planes, rows, columns, down: axis == Some("0") || shape == "cube" })
    }

    /// What a peer finds in its file: the axis, then two extents, or three for several planes.
    pub(crate) fn for_peer(self) -> String {
        match self {
            Self { planes: 1, rows, columns, down, .. } => {
                format!("{} {rows} {columns}", usize::from(!down))
            }
            Self { planes, rows, columns, .. } => format!("1 {planes} {rows} {columns}"),
        }
    }

    /// The bytes of the input and of the output.
    pub(crate) fn traffic(self) -> usize {
        let output = match self.job {
            Job::Argmax => size_of::<u64>(),
            Job::Sort | Job::Top(_) => size_of::<f32>() + size_of::<u64>(),
            _ => size_of::<f32>(),
        };
        self.items() * size_of::<f32>() + self.outputs() * output
    }

    pub(super) fn items(self) -> usize {
        self.planes * self.rows * self.columns
    }

    pub(super) fn outputs(self) -> usize {
        match self.job {
            Job::Sum | Job::Argmax => self.items() / self.around_axis()[1],
            Job::Top(k) => self.rows * k,
            _ => self.items(),
        }
    }

    /// The extents before the job's axis, of it, and after it.
    pub(super) fn around_axis(self) -> [usize; 3] {
        let Self { planes, rows, columns, down, .. } = self;
        if down { [planes, rows, columns] } else { [planes * rows, columns, 1] }
    }
}

/// Planes, rows and columns: none is 0, and they make at most `len` items.
fn extents(shape: &str, len: usize) -> Option<[usize; 3]> {
    let with_rows = |rows: usize| [1, rows.min(len), len / rows.min(len)];
    let with_columns = |columns: usize| [1, len / columns.min(len), columns.min(len)];
    let (side, edge): (usize, usize) = (1 << (len.ilog2() / 2), 1 << ((len.ilog2() + 1) / 3));
    Some(match shape {
        "square" => with_rows(side),
        "tall" => with_columns(64),
        "wide" => with_rows(64),
        "thin" => with_columns(4),
        "flat" => with_rows(4),
        "odd-square" => with_rows((side - 1).max(1)),
        "odd-tall" => with_columns(1001),
        "odd-wide" => with_rows(37),
        "odd-thin" => with_columns(3),
        "cube" => [len / (edge * edge), edge, edge],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_fits_in_any_length() {
        assert_eq!(extents("odd-square", 1 << 26), Some([1, 8191, 8193]));
        assert_eq!(extents("cube", 1 << 26), Some([256, 512, 512]));
        for case in &crate::axes::ALL[1..] {
            for len in 1..300 {
                let task = Task::named(case.name, len).unwrap();
                assert!((1..=len).contains(&task.items()), "{task:?} of {len}");
            }
        }
    }
}
