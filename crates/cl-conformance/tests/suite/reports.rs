//! The files that a run writes.

use crate::{ALL, ANY, Folder, checker, device, replace};
use cl_conformance::{Error, Plan, Runner, Subject};

#[test]
fn each_report_holds_the_checks_and_keeps_driver_text_as_text() {
    let folder = Folder::new();
    let prelude = "#define REFUSE _Pragma(\"GCC error \\\"<script>&]]>\\\"\")\n".to_owned()
        + &replace("sub_group_all(x)", "0; REFUSE");
    let files =
        ["--junit", "report.xml", "--html", "report.html", "--reproducers", "c", "--seed", "9"];
    assert_eq!(folder.run(&[ALL, ANY], &prelude, &files).code, 1);

    let report = folder.report();
    assert_eq!((&report["version"], &report["seed"]), (&1.into(), &9.into()));
    assert_eq!(report["device"]["name"], device().name());
    assert_eq!(report["driver"], device().driver_version());
    assert_eq!(report["backend"], "emulated");

    let xml = folder.read("report.xml");
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let totals =
        ["tests", "failures", "errors"].map(|name| xml.root_element().attribute(name).unwrap());
    assert_eq!(totals, ["2", "0", "1"]);
    let error = xml.descendants().find(|node| node.has_tag_name("error")).unwrap();
    assert_eq!(error.parent().unwrap().attribute("name"), Some(ALL));
    assert!(error.text().unwrap().contains("<script>&]]>"));

    let html = folder.read("report.html");
    assert!(html.contains("&lt;script&gt;&amp;") && !html.contains("<script"));
    assert!(
        html.contains("href=\"#base-sub_group_all-int\"")
            && html.contains("id=\"base-sub_group_all-int\"")
    );

    let program = folder.read(&format!("c/{}.c", ALL.replace('/', ".")));
    assert!(program.contains(r#"_Pragma(\"GCC error \\\"<script>"#), "{program}");
    assert_eq!(std::fs::read_dir(folder.0.path().join("c")).unwrap().count(), 1);
}

#[test]
fn a_worker_that_cannot_start_is_an_error() {
    let plan = Plan::builder(device(), Subject::Emulated).filter("sub_group_any/").build().unwrap();
    let missing = checker().with_file_name("no-such-program");
    let error = Runner::new(missing).run(&plan, |check| panic!("{check} ran")).unwrap_err();
    assert!(matches!(error, Error::Worker { .. }), "{error}");
}
