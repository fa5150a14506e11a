//! The names that OpenCL C leaves free.

const TYPES: &str = "bool char uchar short ushort int uint long ulong half float double";
const WORDS: &str = "asm auto break case const constant continue default defined do else enum \
    event_t extern false for generic global goto if image1d_t image2d_t image3d_t inline kernel local \
    pipe private ptrdiff_t read_only read_write register restrict return sampler_t signed size_t \
    sizeof static struct switch true typedef typeof union unsigned vec_step void volatile while \
    write_only";

/// Whether `name` is a keyword or a built-in type.
pub(super) fn is_reserved(name: &str) -> bool {
    let stems = ["", "2", "3", "4", "8", "16"].map(|lanes| name.strip_suffix(lanes));
    TYPES.split(' ').any(|ty| stems.contains(&Some(ty)))
        || WORDS.split(' ').any(|word| word == name)
}

/// Whether `name` can name a macro, a type or a function.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !is_reserved(name)
}
