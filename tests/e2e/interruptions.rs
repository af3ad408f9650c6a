//! A write that is cut short leaves the earlier data whole.
//!
//! A limit on the size of files stops a write part of the way through, and at the same byte each time. By default the
//! system then kills the process; if the process ignores that signal, the write fails as on a full disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use brushfire_app::SettingsFile;
use brushfire_content::{BaseLocation, Diagnostic, Scanner, Setup};
use brushfire_session::{LocalMatch, Runner, Save};
use brushfire_sim::Program;

use crate::capped::after;
use crate::workshop::{Ran, Workshop, fixture};

const KILLED: &str = "ulimit -f 1";
const FULL: &str = "trap '' XFSZ; ulimit -f 1";
/// Names the file to write, in the copy of a test that plays the part of the game.
const TARGET: &str = "BRUSHFIRE_TEST_TARGET";

fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|item| item.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// Has `command` try to replace `file` on a full disk, then be killed at it, then succeed.
fn interrupt(command: &Command, file: &Path, complaint: &str) {
    let folder = file.parent().unwrap();
    let before = contents(folder);
    assert!(before.contains_key(file));

    let full = Ran::of(after(FULL, command));
    let is_clear = full.err.starts_with(file.to_str().unwrap()) && full.err.contains(complaint);
    assert!(full.code == Some(1) && is_clear && full.err.contains("File too large"), "{full:?}");
    assert!(contents(folder) == before);

    assert_eq!(Ran::of(after(KILLED, command)).code, None);
    let (kept, left): (BTreeMap<_, _>, _) = contents(folder).into_iter().partition(|it| before.contains_key(&it.0));
    assert!(kept == before);
    assert!(left.values().any(|written| !written.is_empty()), "it was killed with a file half written");

    let yesterday = SystemTime::now() - Duration::from_secs(24 * 3_600);
    left.keys().for_each(|partial| fs::File::open(partial).unwrap().set_modified(yesterday).unwrap());
    let whole = Ran::of(after("true", command));
    assert_eq!(whole.code, Some(0), "{whole:?}");
    assert!(contents(folder).keys().eq(before.keys()) && contents(folder) != before);
}

/// The command that has a copy of the running test call `write` on `file`. In that copy, this does not return.
fn in_own_process(file: &Path, write: fn(&Path) -> Result<(), Diagnostic>) -> Command {
    if let Some(target) = env::var_os(TARGET) {
        let written = write(target.as_ref()).inspect_err(|problem| eprintln!("{problem}"));
        std::process::exit(written.is_err().into());
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([std::thread::current().name().unwrap(), "--exact", "--nocapture"]).env(TARGET, file);
    command
}

/// Made only when it is asked for, since the copy of a test may not write.
fn folder_for(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn afresh(file: &Path, earlier: &str) {
    let folder = file.parent().unwrap();
    _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder).unwrap();
    fs::copy(fixture(earlier), file).unwrap();
}

#[test]
fn an_interrupted_save_leaves_the_earlier_one() {
    let file = folder_for("interrupted-save").join("quick.save");
    let command = in_own_process(&file, |file| {
        let base = BaseLocation::Folder(fixture("base").into());
        let setup = Setup::new(base);
        let program = Program::build(Scanner::new(setup).scan_at_once()).ok().unwrap();
        let mut local = LocalMatch::new(Runner::empty(program)?);
        local.load(file, true)?;
        local.run(10, |_| Default::default());
        local.save(file)
    });
    afresh(&file, "format-1/match.save");
    interrupt(&command, &file, "cannot write the save");
    assert_eq!(Save::read(&file).unwrap().moment.world.tick(), 270);
}

#[test]
fn an_interrupted_write_of_the_settings_leaves_the_earlier_ones() {
    let file = folder_for("interrupted-settings").join("settings.json");
    let command = in_own_process(&file, |file| {
        let (mut file, mut settings, _) = SettingsFile::open(file.into());
        settings.set("notes.text", "long ".repeat(400).into()).unwrap();
        file.save(&settings)
    });
    afresh(&file, "format-1/settings.json");
    interrupt(&command, &file, "cannot save the settings");
    assert_eq!(SettingsFile::open(file).1.name, "Zoë");
}

#[test]
fn an_interrupted_install_leaves_the_earlier_version() {
    let shop = Workshop::new();
    let install = || shop.tiny(&["install", "m"]);
    shop.add_mod("m").write("m/art/a.png", [1; 4_096]);
    assert_eq!(Ran::of(install()).code, Some(0));
    shop.write("m/art/a.png", [2; 4_096]);
    interrupt(&install(), &shop.path("home/mods/m.pk3"), "cannot write");
}
