use super::*;
use crate::policy::{UNLIMITED, shipped};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};
use tempfile::TempDir;

const SCAN: (Strategy, Engine) = (Strategy::Portable, Engine::Scan);
const TUNED: &str = "[portable]\nscan = { group_size = 64, items = 20, groups_per_unit = inf }\n";

struct Fixture {
    store: Store,
    root: TempDir,
}

impl Fixture {
    /// On a device of its own, so that no other test runs under what is saved.
    fn new() -> Self {
        let device = Device::best().unwrap().restricted(&[], 256, 32 << 10);
        let root = TempDir::new().unwrap();
        let store = Store::under(root.path(), device);
        store.prepare().unwrap();
        Self { store, root }
    }

    fn header(&self) -> String {
        format::empty(self.store.device).to_string()
    }

    fn tuned(&self) -> Policy {
        let shipped = shipped(self.store.device, SCAN.0, SCAN.1);
        Policy { group_size: 64, items: 20, groups_per_unit: UNLIMITED, ..shipped }
    }

    fn load(&self) -> (Policies, Vec<String>) {
        let mut warnings = Vec::new();
        (self.store.load(&mut |warning| warnings.push(warning)), warnings)
    }

    fn load_from(&self, text: impl AsRef<[u8]>) -> (Policies, Vec<String>) {
        fs::write(self.store.path(), text).unwrap();
        self.load()
    }

    fn save(&self) -> String {
        self.store.save(SCAN.0, SCAN.1, self.tuned(), "a note").unwrap();
        fs::read_to_string(self.store.path()).unwrap()
    }
}

#[test]
fn what_is_saved_is_loaded() {
    let fixture = Fixture::new();
    assert_eq!(fixture.load(), (Policies::new(), vec![]));
    assert_eq!(fixture.save(), format!("{}\n{}  # a note\n", fixture.header(), TUNED.trim()));
    assert_eq!(fixture.load(), ([(SCAN, fixture.tuned())].into(), vec![]));
}

#[test]
fn a_file_is_read_as_people_save_it() {
    let fixture = Fixture::new();
    let (header, text) = (fixture.header(), fixture.header() + TUNED);
    for text in [
        format!("\u{feff}{}", text.replace('\n', " \t\r\n\r\n")),
        text.to_uppercase().replace("INF", "inf").trim().into(),
        text.replace(" (", "\u{a0} ("),
        text.replace("64,", "64.0,").replace("20,", "\" 20\","),
        header + "[Portable.Scan]\nGroupSize=64\n  items = 20 # mine\ngroups-per-unit = inf",
    ] {
        assert_eq!(fixture.load_from(&text), ([(SCAN, fixture.tuned())].into(), vec![]), "{text}");
    }
}

#[test]
fn an_impossible_entry_is_set_aside_and_spares_the_others() {
    let fixture = Fixture::new();
    for (line, cause) in [
        (
            "map = { group_size = 512 }",
            "portable.map is not used: group_size is 512, but it must be from 1 to 256",
        ),
        ("map = { group_size = 100 }", "a multiple of 32"),
        ("map = { items = 0 }", "from 1 to 128"),
        ("map = { items = inf }", "from 1 to 128"),
        ("map = { items = -4 }", "a whole number"),
        ("map = { items = 1.5 }", "a whole number"),
        ("map = { items = nan }", "a whole number"),
        ("map = { items = 4, Items = 8 }", "items twice"),
        ("map = { groups_per_unit = 0 }", "at least 1"),
        ("sort-keys = { digit_bits = 4294967304 }", "from 1 to 8"),
        ("map = { itmes = 4 }", "\"itmes\" is none of group_size"),
        ("map = 4", "not a table"),
        ("mop = { items = 4 }", "the engines are map,"),
        ("SCAN = { items = 4 }", "an earlier line"),
        ("[cpu]\nmap = { group_size = 2 }", "it must be 1"),
        ("[quick]\nmap = { items = 4 }", "the strategies are"),
    ] {
        let (policies, warnings) = fixture.load_from(fixture.header() + TUNED + line);
        assert_eq!(policies, [(SCAN, fixture.tuned())].into(), "{line}");
        assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{line}: {warnings:?}");
    }
}

#[test]
fn a_damaged_or_stale_file_is_set_aside_and_kept() {
    let fixture = Fixture::new();
    let text = fixture.header() + TUNED;
    let cases: [(Vec<u8>, &str); _] = [
        (text[..text.len() - 30].into(), "line 6"),
        (Vec::new(), "no `version`"),
        (text.replace("version = 1", "version = 2").into(), "version 2"),
        (text.replace("driver = \"", "driver = \"old ").into(), "for driver \"old "),
        (text.replace("device = \"", "device = \"other ").into(), "for device \"other "),
        (b"\xff\xfev\0".into(), "UTF-8"),
        ((text.clone() + &"\n".repeat(1 << 20)).into(), "larger than 1 MiB"),
    ];
    for (number, (bytes, cause)) in (1..).zip(cases) {
        let (policies, warnings) = fixture.load_from(&bytes);
        assert_eq!(policies, Policies::new(), "{cause}");
        assert!(matches!(&warnings[..], [only] if only.contains(cause)), "{cause}: {warnings:?}");
        fixture.save();
        assert_eq!(fixture.load(), ([(SCAN, fixture.tuned())].into(), vec![]));
        let kept = fixture.store.path().with_extension(format!("old{number}"));
        assert!(fs::read(kept).unwrap() == bytes, "{cause}");
    }
}

#[test]
fn a_new_driver_is_noticed() {
    let fixture = Fixture::new();
    fixture.save();
    fs::rename(fixture.store.path(), fixture.store.folder.join("0-1.toml")).unwrap();
    let (policies, warnings) = fixture.load();
    assert_eq!(policies, Policies::new());
    assert!(warnings[0].contains("0-1.toml: this file is not used: it is for another driver"));
    fixture.save();
    assert!(fixture.load().1.is_empty());
}

#[test]
fn saving_keeps_other_lines_in_any_layout() {
    let fixture = Fixture::new();
    for tables in [
        "[Portable]\n# mine\nmap = { items = 8 }\nSCAN = { items = 0 }",
        "[portable.scan]\nitems = 4\n# mine\n[portable.map]\nitems = 8",
        "portable = { scan = { items = 4 }, map = { items = 8 } }\n# mine",
        "portable.scan.items = 4\n# mine\nportable.map.items = 8",
    ] {
        fixture.load_from(fixture.header() + tables);
        let text = fixture.save();
        let (policies, warnings) = fixture.load();
        assert!(text.contains("# mine") && warnings.is_empty(), "{text}\n{warnings:?}");
        assert_eq!(policies[&SCAN], fixture.tuned());
        assert_eq!(policies[&(Strategy::Portable, Engine::Map)].items, 8);
    }
}

#[test]
fn writers_at_once_lose_no_entry() {
    let Fixture { store, .. } = &Fixture::new();
    thread::scope(|scope| {
        for &engine in Engine::ALL {
            let policy = Policy { items: 200, ..shipped(store.device, Strategy::Cpu, engine) };
            scope.spawn(move || store.save(Strategy::Cpu, engine, policy, "").unwrap());
        }
    });
    assert_eq!(store.load(&mut |warning| panic!("{warning}")).len(), Engine::ALL.len());
}

#[test]
fn a_killed_writer_leaves_a_whole_file() {
    const ROOT: &str = "CLKIT_TEST_CHILD";
    let mut fixture = Fixture::new();
    if let Some(root) = env::var_os(ROOT) {
        fixture.root.close().unwrap();
        fixture.store = Store::under(root.as_ref(), fixture.store.device);
        let policy = shipped(fixture.store.device, SCAN.0, Engine::Map);
        let note = "long, so that writing takes a while; ".repeat(10_000);
        // Ends by itself, should the parent die first.
        for _ in 0..1000 {
            fixture.store.save(SCAN.0, Engine::Map, policy, &note).unwrap();
            println!("saved");
        }
        return;
    }
    fixture.save();
    for milliseconds in [0, 3, 7] {
        let mut writer = Command::new(env::current_exe().unwrap())
            .args(["a_killed_writer_leaves_a_whole_file", "--nocapture"])
            .env(ROOT, fixture.root.path())
            .envs(cl_core::internal::driver_list().map(|list| ("OCL_ICD_FILENAMES", list)))
            .env_remove("OCLGRIND_LOG")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(writer.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with("saved")));
        thread::sleep(Duration::from_millis(milliseconds));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let (policies, warnings) = fixture.load();
        assert_eq!((policies.len(), policies[&SCAN], warnings), (2, fixture.tuned(), vec![]));
    }

    // Wherever those kills fell, this is the worst that one can leave.
    fs::write(fixture.store.path().with_extension("draft"), "version = 1\ndevi").unwrap();
    assert_eq!(fixture.load().1, [""; 0]);
    fixture.save();
    assert_eq!(fs::read_dir(&fixture.store.folder).unwrap().count(), 2, "the file and the lock");
}

#[test]
fn a_drivers_text_stays_inside_the_folder() {
    assert_eq!(file_name("../Intel(R) Arc/..\\A770\0"), "intel-r-arc-a770");
    assert_eq!(file_name(".."), "unnamed");
}
