//! A short stand-in for clang's `opencl-c.h`, which a driver may read anew for every program.
//!
//! That header takes 170 ms to parse, and 30 ms even where the driver's own cache has the program.

/// Defines the include guard of `opencl-c.h`.
pub(super) const OPTION: &str = "-D_OPENCL_H_";

/// `source` after the short header, unless it plainly needs the long one. A compiler prints its
/// count of errors to the process's stderr, so a build that fails is not quiet.
pub(super) fn before(source: &str) -> Option<String> {
    let mut words = source.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let uses_sub_groups = words.any(|word| word == "sub_group_barrier");
    (!uses_sub_groups).then(|| [include_str!("short_header.cl"), source].concat())
}

#[cfg(test)]
mod tests {
    use crate::{Arg, Program, Queue, Result};

    /// Whether a generated program gets the short header, and its value of `expression` for 200.
    fn evaluate(queue: &Queue, expression: &str) -> Result<[i64; 2]> {
        let source = format!(
            "kernel void put(global long *out) {{
               const uchar x = out[1];
               out[1] = {expression};
             #ifdef STD_CONST
               out[0] = 1;
             #endif
             }}"
        );
        let kernel = Program::builder(source).unchecked().build(queue.device())?.kernel("put")?;
        let mut out = queue.upload(&[0i64, 200])?;
        // SAFETY: one work-item uses the two elements.
        unsafe { kernel.launch(queue, &kernel.range(1)?, &[Arg::buffer_mut(&mut out)])? };
        Ok([out.read_at(0)?, out.read_at(1)?])
    }

    #[test]
    fn built_ins_mean_the_same_whether_or_not_the_short_header_has_them() -> Result<()> {
        let queue = Queue::best()?;
        let short = i64::from(queue.device().quirks().parses_a_long_header);
        let scalars = "add_sat(x, x) + clz(x) + abs((char)x) + (long)floor(x / 3.0f)";
        assert_eq!(evaluate(&queue, scalars)?, [short, 255 + 56 + 66]);
        assert_eq!(evaluate(&queue, "min((int2)(x, 1), 7).x")?, [0, 7]);
        Ok(())
    }
}
