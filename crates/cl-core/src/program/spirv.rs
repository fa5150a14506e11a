//! Mends a program's SPIR-V for a driver that `drops_copied_writes`.
//!
//! Its optimiser removes a write to a struct's member that is overwritten later, and does not count
//! a copy of the struct in between as a read. No way of writing the source avoids that: a struct
//! that is passed by value in an unrolled loop is enough. So each copy from private memory gets a
//! volatile copy of its source onto itself, which the optimiser does count, and which costs nothing
//! once the struct is in registers.

use std::collections::HashSet;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

const OP_TYPE_POINTER: u32 = 32;
const OP_COPY_MEMORY: u32 = 63;
const OP_COPY_MEMORY_SIZED: u32 = 64;
/// The instructions that can give a private pointer. Each starts with its type and its result:
/// `FunctionParameter`, `FunctionCall`, `Variable`, `Load`, the four access chains,
/// `CompositeExtract`, `CopyObject`, `ConvertUToPtr`, `GenericCastToPtr`, `Bitcast`, `Select`, `Phi`.
const POINTER_SOURCES: [u32; 15] =
    [55, 57, 59, 61, 65, 66, 67, 70, 81, 83, 120, 122, 124, 169, 245];

const PRIVATE_STORAGE: u32 = 7;
const VOLATILE: u32 = 1;

/// Rusticl's binary is a header that holds the module's length, and then the module. `None` if
/// `binary` is anything else.
pub(super) fn mend_binary(binary: &[u8]) -> Option<Vec<u8>> {
    let find = |bytes: &[u8], word: u32| bytes.windows(4).position(|at| at == word.to_ne_bytes());
    let (header, module) = binary.split_at(find(binary, MAGIC)?);
    let length_at = find(header, module.len().try_into().ok()?)?;
    let mended = keep_copied_writes(&crate::driver::numbers(module.into()))?;
    let mut binary = [header, bytemuck::cast_slice(&mended)].concat();
    let length = u32::try_from(binary.len() - header.len()).ok()?;
    binary[length_at..][..4].copy_from_slice(&length.to_ne_bytes());
    Some(binary)
}

fn keep_copied_writes(module: &[u32]) -> Option<Vec<u32>> {
    let (header, mut rest) = module.split_at_checked(HEADER_WORDS)?;
    let mut mended = header.to_vec();
    let (mut private_types, mut private_pointers) = (HashSet::new(), HashSet::new());
    while let Some(first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at_checked((first >> 16) as usize)?;
        match (first & 0xFFFF, instruction.get(1..)?) {
            (OP_TYPE_POINTER, &[id, PRIVATE_STORAGE, _]) => _ = private_types.insert(id),
            (OP_COPY_MEMORY_SIZED, &[_, source, ..]) if private_pointers.contains(&source) => {
                mended.extend([4 << 16 | OP_COPY_MEMORY, source, source, VOLATILE]);
            }
            (op, &[ty, id, ..]) if POINTER_SOURCES.contains(&op) && private_types.contains(&ty) => {
                private_pointers.insert(id);
            }
            _ => {}
        }
        mended.extend(instruction);
    }
    Some(mended)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn binary(instructions: &[&[u32]]) -> Vec<u8> {
        let module = [&[MAGIC, 0x1_0400, 0, 99, 0][..], &instructions.concat()].concat();
        let length = (4 * module.len() as u32).to_ne_bytes();
        [b"rusticl\0", &length[..], b"odd", bytemuck::cast_slice(&module)].concat()
    }

    #[test]
    fn only_a_copy_from_private_memory_is_preceded_by_a_read() {
        let declarations: &[u32] = &[
            [4 << 16 | 32, 1, 7, 9],
            [4 << 16 | 32, 2, 5, 9],
            [4 << 16 | 59, 1, 3, 7],
            [4 << 16 | 61, 2, 4, 8],
        ]
        .concat();
        let (load, store) = (&[4 << 16 | 64, 3, 4, 10], &[4 << 16 | 64, 4, 3, 10]);
        let expected = binary(&[declarations, load, &[4 << 16 | 63, 3, 3, 1], store]);
        assert_eq!(mend_binary(&binary(&[declarations, load, store])), Some(expected));
    }

    #[test]
    fn what_is_not_a_whole_module_is_refused() {
        let whole = binary(&[&[1 << 16]]);
        assert_eq!(mend_binary(&whole).as_ref(), Some(&whole));
        for damaged in
            [&b"ELF"[..], &whole[..whole.len() - 4], &binary(&[&[0]]), &binary(&[&[2 << 16]])]
        {
            assert_eq!(mend_binary(damaged), None);
        }
    }
}
