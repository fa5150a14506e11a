//! Names the padding at the end of every struct that a kernel declares; see `struct_tail_padding`.

const OPENING: &str = "typedef struct {\n";
const CLOSING: &str = "\n} ";

/// `source`, with a member that fills the tail of each struct that has one. Sizes and offsets stay.
///
/// Only the compiler knows the sizes of the members, and not every back end takes an empty array.
/// So a struct with one more byte shows where the members end, and that picks one of two types.
pub(super) fn name_tails(source: &str) -> String {
    let mut parts = source.split(OPENING);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |named, part| {
        let (members, rest) = part.split_once(CLOSING).expect("a struct ends at a line's start");
        let (name, rest) = rest.split_once(';').expect("a struct has a name");
        let tail =
            format!("(-__builtin_offsetof(struct {name}, end_) % __alignof__(struct {name}))");
        named
            + &format!(
                "struct {name} {{\n{members}\n  uchar end_;\n}};\n\
                 typedef __typeof__((void)0, __builtin_choose_expr({tail} == 0,\n\
                 *(struct {{\n{members}\n}} *)0,\n\
                 *(struct {{\n{members}\n  uchar tail_[{tail} + !{tail}];\n}} *)0)) {name};{rest}"
            )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Arg, NdRange, Program, Queue, Result};

    #[test]
    fn a_tail_is_named_and_no_size_changes() -> Result<()> {
        let source = name_tails(
            "typedef struct {\n  ulong wide;\n  uchar narrow[3];\n} Padded;\n\
             typedef struct {\n  uchar narrow;\n  uint wide;\n} Whole;\n\
             kernel void measure(global uint *sizes) {\n\
               const Padded padded = {0};\n\
               sizes[0] = sizeof(Padded), sizes[1] = sizeof(padded.tail_), sizes[2] = sizeof(Whole);\n\
             }",
        );
        let queue = Queue::best()?;
        let kernel = Program::builder(source).build(queue.device())?.kernel("measure")?;
        let mut sizes = queue.zeroed::<u32>(3)?;
        // SAFETY: one work-item writes the three sizes.
        unsafe { kernel.launch(&queue, &NdRange::new(1)?, &[Arg::buffer_mut(&mut sizes)])? };
        assert_eq!(sizes.to_vec()?, [16, 5, 8]);
        Ok(())
    }
}
