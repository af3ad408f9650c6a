use std::io::Write;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, thread};

use crate::testing::{Disk, fail_reads};
use crate::{Library, Scanner, Setup, Watcher};

const SCRIPT: &str = "m/scripts/gun.lua";
const FIRST_HALF: &str = "local Gun = behaviour('Gun')\n";
const SECOND_HALF: &str = "function Gun:fire() return 1 end\n";

/// A running game's reload loop.
struct Game {
    scanner: Scanner,
    watcher: Watcher,
    library: Arc<Library>,
}

impl Game {
    fn start(disk: &Disk, watch: fn(&Setup) -> Watcher) -> Self {
        disk.add_mod("m", "").write(SCRIPT, [FIRST_HALF, SECOND_HALF].concat());
        let (watcher, mut scanner) = (watch(&disk.setup(&["m"])), Scanner::new(disk.setup(&["m"])));
        Self { library: scanner.scan(), scanner, watcher }
    }

    fn reload_within(&mut self, timeout: Duration) -> bool {
        while self.watcher.wait(timeout) {
            let library = self.scanner.scan();
            if !Arc::ptr_eq(&library, &std::mem::replace(&mut self.library, library.clone())) {
                return true;
            }
        }
        false
    }

    fn reload(&mut self) -> &Library {
        assert!(self.reload_within(Duration::from_secs(10)), "no reload");
        &self.library
    }

    fn next_script(&mut self) -> String {
        self.reload().get("m").unwrap().scripts[0].text.to_string()
    }

    fn assert_no_reload(&mut self) {
        assert!(!self.reload_within(Duration::from_millis(150)), "an extra reload");
    }
}

const WATCHERS: [fn(&Setup) -> Watcher; 2] = [Watcher::new, Watcher::polling];

#[test]
fn a_script_written_in_halves_is_only_seen_whole() {
    for (watch, keeps_it_open) in [(WATCHERS[0], true), (WATCHERS[0], false), (WATCHERS[1], true)] {
        let disk = Disk::new();
        let mut game = Game::start(&disk, watch);
        // The first half is sound Lua, and differs from the old file's.
        let first = FIRST_HALF.replace("'Gun'", "'Gun', {}");
        thread::scope(|threads| {
            threads.spawn(|| {
                let mut file = fs::File::create(disk.path(SCRIPT)).unwrap();
                file.write_all(first.as_bytes()).unwrap();
                let kept = keeps_it_open.then_some(file);
                thread::sleep(Duration::from_millis(150));
                let mut file =
                    kept.unwrap_or_else(|| fs::File::options().append(true).open(disk.path(SCRIPT)).unwrap());
                file.write_all(SECOND_HALF.as_bytes()).unwrap();
            });
            assert_eq!(game.next_script(), first.clone() + SECOND_HALF);
        });
    }
}

#[test]
fn a_failed_read_is_retried_and_the_same_bytes_reload_once() {
    let (disk, text) = (Disk::new(), [FIRST_HALF, SECOND_HALF, "return 2"].concat());
    let mut game = Game::start(&disk, Watcher::new);
    fail_reads(&disk.path(SCRIPT), 1);
    disk.write(SCRIPT, &text);
    assert_eq!((game.next_script(), &game.library.diagnostics[..]), (text.clone(), &[][..]));
    disk.write(SCRIPT, &text);
    game.assert_no_reload();
}

#[test]
fn a_read_that_keeps_failing_is_an_error_until_it_works() {
    let disk = Disk::new();
    let mut game = Game::start(&disk, Watcher::new);
    fail_reads(&disk.path(SCRIPT), 1000);
    disk.write(SCRIPT, "return 2");
    assert!(game.reload().diagnostics[0].message.starts_with("cannot read this file"));
    fail_reads(&disk.path(SCRIPT), 0);
    assert_eq!(&*game.scanner.scan().mods[1].scripts[0].text, "return 2");
}

#[test]
fn saves_by_rename_reload_once_each_and_litter_never() {
    for watch in WATCHERS {
        let disk = Disk::new();
        let mut game = Game::start(&disk, watch);
        for n in 0..3 {
            let text = format!("{FIRST_HALF}{SECOND_HALF}return {n}");
            disk.write("m/scripts/.gun.lua.swp", &text).write("m/scripts/gun.lua.tmp", &text);
            fs::rename(disk.path(SCRIPT), disk.path("m/scripts/gun.lua~")).unwrap();
            fs::rename(disk.path("m/scripts/gun.lua.tmp"), disk.path(SCRIPT)).unwrap();
            assert_eq!((game.next_script(), game.library.mods[1].scripts.len()), (text, 1));
        }
        disk.write("m/scripts/.gun.lua.swp", "more")
            .write("m/.git/index", "")
            .write("base/target/x", "")
            .write("m/game.log", "");
        game.assert_no_reload();
    }
}

#[test]
fn a_burst_of_files_applies_together() {
    for watch in WATCHERS {
        let disk = Disk::new();
        let write_all =
            |n: u32| (0..30).for_each(|file| _ = disk.write(&format!("m/scripts/{file}.lua"), format!("return {n}")));
        write_all(1);
        let mut game = Game::start(&disk, watch);
        thread::scope(|threads| {
            threads.spawn(|| write_all(2));
            assert_eq!(game.reload().mods[1].scripts.iter().filter(|script| &*script.text == "return 2").count(), 30);
        });
        game.assert_no_reload();
    }
}

#[test]
fn files_folders_and_mods_come_and_go() {
    let disk = Disk::new();
    disk.write("m/actors/x.xml", "<Actor>");
    let mut game = Game::start(&disk, Watcher::new);
    assert_eq!(game.library.diagnostics.len(), 1);
    disk.write("m/actors/x.xml", "<Actor/>");
    assert!(game.reload().diagnostics.is_empty());
    disk.write("base/art/new/a.png", "1");
    let stamp = game.reload().files.stamp("new/a.png").unwrap();
    disk.write("base/art/new/a.png", "22");
    assert_ne!(game.reload().files.stamp("new/a.png").unwrap(), stamp);
    disk.write("home/mods/n/mod.xml", "<Mod id='n'/>");
    assert!(game.reload().get("n").is_some());
    fs::rename(disk.path(SCRIPT), disk.path("m/scripts/rifle.lua")).unwrap();
    assert_eq!(game.reload().mods[1].scripts[0].path, "scripts/rifle.lua");
}

#[test]
fn an_edit_that_keeps_the_size_is_seen_at_once() {
    let disk = Disk::new();
    let mut scanner = Game::start(&disk, Watcher::polling).scanner;
    for n in 100..200 {
        disk.write(SCRIPT, format!("return {n}"));
        assert_eq!(*scanner.scan_at_once().mods[1].scripts[0].text, format!("return {n}"));
    }
}
