//! What cl-kernels does without a device. cl-conformance runs the kernels.

use cl_kernels::Backend;
use cl_kernels::sub_group::{Family, Library, core};
use std::path::PathBuf;

#[test]
fn back_ends_parse_as_people_type_them() {
    for backend in [Backend::Native, Backend::Ptx, Backend::Emulated] {
        assert_eq!(format!(" {backend}\r\n").to_uppercase().parse(), Ok(backend));
    }
    let error = "warp".parse::<Backend>().unwrap_err().to_string();
    assert!(error.contains("\"warp\"") && error.contains("native, ptx, emulated"), "{error}");
}

#[test]
fn a_library_holds_only_its_families_and_each_file_once() {
    let library = Library::new(Backend::Emulated, 8, 64);
    assert!(!library.source().contains("image2d_t"));
    let source = library.with(Family::ImageBlock).with(Family::MediaBlock).source();
    assert_eq!(source.matches("#define CLKIT_IMAGE_FUNCTION").count(), 1);
}

#[test]
#[should_panic(expected = "a power of two up to 64, not 12")]
fn an_odd_size_is_refused() {
    core(Backend::Emulated, 12, 64);
}

#[test]
#[should_panic(expected = "sub-groups of 32, not 16")]
fn a_warp_has_32_lanes() {
    core(Backend::Ptx, 16, 64);
}

fn engine_sources() -> impl Iterator<Item = (String, String)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/algorithms")).unwrap();
    let read = |path: PathBuf| (path.display().to_string(), std::fs::read_to_string(path).unwrap());
    folder.map(move |entry| read(entry.unwrap().path()))
}

/// That macro holds the work-arounds that every kernel needs.
#[test]
fn every_kernel_of_an_engine_opens_its_environment() {
    let mut kernels = 0;
    for (name, source) in engine_sources() {
        for kernel in source.split("\nKERNEL ").skip(1) {
            assert!(kernel.split_once(") {\n").unwrap().1.starts_with("  OPEN_ENV;"), "{name}");
            kernels += 1;
        }
    }
    assert!(kernels > 30);
}

/// The generator finds a struct by this form, to name the padding at its end.
#[test]
fn every_named_struct_of_an_engine_is_a_plain_typedef() {
    for (name, source) in engine_sources() {
        let declares = |line: &&str| line.starts_with("struct") || line.contains("typedef struct");
        let lines = source.lines().filter(declares);
        assert!(lines.into_iter().all(|line| line == "typedef struct {"), "{name}");
    }
}
