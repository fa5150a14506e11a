//! What cl-kernels does without a device. cl-conformance runs the kernels.

use cl_kernels::Backend;
use cl_kernels::algorithms::Source;
use cl_kernels::sub_group::{Family, Library, core};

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

/// The order of the files is that of a program's source.
#[test]
fn a_file_of_an_engine_comes_after_those_that_it_needs() {
    for source in Source::ALL {
        assert!(source.needs().iter().all(|needed| needed < source), "{source:?}");
    }
}

/// The generator finds a struct by this form, to name the padding at its end. A packed one has none.
#[test]
fn every_named_struct_of_an_engine_is_a_plain_typedef() {
    for source in Source::ALL {
        let declares = |line: &&str| line.starts_with("struct") || line.contains("typedef struct");
        let forms = ["typedef struct {", "typedef struct __attribute__((packed)) {"];
        assert!(
            source.text().lines().filter(declares).all(|line| forms.contains(&line)),
            "{source:?}"
        );
    }
}
