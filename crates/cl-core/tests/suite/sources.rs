//! Files, includes, constants and declared types.

use crate::support::*;
use cl_core::vector::{Char2, Float3};
use cl_core::{Arg, Element, Feature, Program, ProgramBuilder, Queue, Result};
use std::fs;

/// What the kernel `put` writes to its one argument.
fn put<T: Element>(queue: &Queue, program: &Program) -> Result<T> {
    let (kernel, mut out) = (program.kernel("put")?, queue.zeroed(1)?);
    // SAFETY: one work-item writes the one element.
    unsafe { kernel.launch(queue, &kernel.range(1)?, &[Arg::buffer_mut(&mut out)])? };
    out.read_at(0)
}

#[test]
fn a_file_builds_as_it_was_saved_and_follows_its_includes() -> Result<()> {
    let (queue, root) = (queue(), tempfile::tempdir().unwrap());
    let (own, library) = (root.path().join("my kernels"), root.path().join("their library"));
    [&own, &library].map(fs::create_dir).into_iter().for_each(|made| made.unwrap());
    let source = b"\xEF\xBB\xBF// caf\xE9\r\n#include \"near.h\"\r\n\
        #if 0\r\n#include \"absent.h\"\r\n#endif\r\n\
        kernel void put(global int *out) { *out = NEAR + FAR + GIVEN; } // no line end";
    fs::write(own.join("put.cl"), source).unwrap();
    let near = "#pragma once\n#include \"near.h\"\n # include <far.h>\n#define NEAR 100\n";
    fs::write(own.join("near.h"), near).unwrap();
    let builder = ProgramBuilder::from_file(own.join("put.cl"))?.include_dir(&library);
    let build = |far: &str| {
        fs::write(library.join("far.h"), far).unwrap();
        builder.clone().define("GIVEN", 3).build(queue.device())
    };

    // The first is still in use, so neither cache may give it for the second.
    let (first, second) = (build("#define FAR 10\n")?, build("#define FAR 20\n")?);
    assert_eq!((put(&queue, &first)?, put(&queue, &second)?), (113, 123));
    drop(first);
    assert!(build("#define FAR 10\n")?.is_from_disk_cache());

    let broken = build("#define FAR 1\n\nconstant int wrong = missing;\n");
    assert_refused(broken.clone(), "their library/far.h:3");
    assert_refused(broken, "constant int wrong = missing;");
    assert_refused(build("\n"), "my kernels/put.cl:6");
    Ok(())
}

#[test]
fn an_include_that_cannot_be_followed_is_compiled_each_time() -> Result<()> {
    let (queue, folder) = (queue(), tempfile::tempdir().unwrap());
    let source =
        |name| format!("#include {name}\nkernel void NAME(global int *out) {{ *out = 1; }}");
    let builders = [
        Program::builder(source("\"name.h\"")).option(format!("-I{}", folder.path().display())),
        Program::builder(source("FILE"))
            .prelude("#define FILE <name.h>")
            .include_dir(folder.path()),
    ];
    for name in ["first", "second"] {
        fs::write(folder.path().join("name.h"), format!("#define NAME {name}\n")).unwrap();
        for builder in &builders {
            assert_eq!(builder.build(queue.device())?.kernel_names()?, [name]);
        }
    }
    Ok(())
}

#[test]
fn constants_keep_their_types_and_bits() -> Result<()> {
    let queue = queue();
    let integers = (i8::MIN, u8::MAX, -7i16, i32::MIN, u32::MAX, i64::MIN, u64::MAX, true);
    let floats = [0.1f32, -0.0, 1e-30, f32::MAX, f32::NEG_INFINITY, 16_777_216.0];
    let nested = ([[1u16, 2], [3, 4]], Float3([1.0, 2.0, 3.0]), Char2([-1, 2]), (0.1f32, f32::NAN));
    let source = "
        #if !ON || COUNT != 3 || NEGATIVE + 2 != 0
        #error
        #endif
        kernel void put(global All *out) {
          float room[COUNT] = {0, 0, 1 / ONE};
          *out = ALL;
          out->_1[5] += 1-NEGATIVE + room[2] + out->_2._0[1][0] + sizeof(SMALL);
        }";
    fn declared<T: Element>(builder: ProgramBuilder, value: T) -> ProgramBuilder {
        builder.declare::<T>("All").define("ALL", value)
    }
    let mut all = (integers, floats, nested);
    let builder = declared(Program::builder(source), all)
        .define("ON", true)
        .define("COUNT", 3usize)
        .define("NEGATIVE", -2)
        .define("ONE", 1f32)
        .define("SMALL", 1u16);
    all.1[5] += 3.0 + 1.0 + 3.0 + 2.0;
    let [_, found] = [all, put(&queue, &builder.build(queue.device())?)?];
    assert_eq!(format!("{found:?}"), format!("{all:?}"));

    let doubles = (0.1f64, f64::NAN);
    let source = "kernel void put(global All *out) { *out = ALL; }";
    let builder = declared(Program::builder(source), doubles);
    let poorer = queue.device().restricted(&[Feature::Fp64], usize::MAX, usize::MAX);
    assert_refused(builder.build(poorer), "cl_khr_fp64");
    if queue.device().supports(Feature::Fp64) {
        let [_, found] = [doubles, put(&queue, &builder.build(queue.device())?)?];
        assert_eq!(format!("{found:?}"), format!("{doubles:?}"));
    }
    Ok(())
}

#[test]
fn bad_files_and_names_are_explained() {
    let (device, folder) = (queue().device(), tempfile::tempdir().unwrap());
    let path = folder.path().join("kernel.cl");
    assert_refused(ProgramBuilder::from_file(&path), "kernel.cl: ");
    assert_refused(ProgramBuilder::from_file(folder.path()), &folder.path().to_string_lossy());
    fs::write(&path, b"\xFF\xFEk\0e\0").unwrap();
    assert_refused(ProgramBuilder::from_file(&path), "save it as UTF-8");
    fs::File::create(&path).unwrap().set_len(1 << 30).unwrap();
    assert_refused(ProgramBuilder::from_file(&path), "at most 16 MiB");

    let builder = || Program::builder("kernel void nothing(int unused) {}");
    assert_refused(builder().include_dir(&path).build(device), "no such folder");
    assert_refused(Program::builder("a\0b").build(device), "NUL");
    for name in ["", "1st", "A B", "A\n#error", "f(x)", "local", "float4"] {
        assert_refused(builder().define(name, 1).build(device), "not an identifier");
        assert_refused(builder().declare::<u8>(name).build(device), "not an identifier");
    }
    let odd = builder().name("a\"\n#error ??/").prelude("// ends with \\");
    assert_eq!(odd.build(device).unwrap().kernel_names().unwrap(), ["nothing"]);
    assert!(Program::builder("").build(device).unwrap().kernel_names().unwrap().is_empty());
}
