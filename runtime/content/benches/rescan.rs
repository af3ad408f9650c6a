//! What content costs at start-up and after a save: `cargo bench -p brushfire-content`.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use brushfire_content::*;

const MODS: usize = 50;
const ACTORS_IN_EACH: usize = 40;
const RUNS: usize = 40;

fn main() {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let stock = Setup::new(BaseLocation::Folder(repository));
    let scripts = Scanner::new(stock.clone()).scan().mods[0].scripts.clone();
    let bytes: usize = scripts.iter().map(|script| script.text.len()).sum();
    report(&format!("outline base's {} KB of Lua, one thread", bytes / 1000), |_| {
        timed(|| scripts.iter().filter(|script| lua::Outline::of(&script.text).error.is_none()).count())
    });
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut with_content = Setup { content: find_openarena().into_iter().collect(), ..stock };
    report("first scan of base and OpenArena, no cache", |_| timed(|| Scanner::new(with_content.clone()).scan()));
    with_content.home = Some(Home::at(folder.path().join("home")));
    report("first scan of base and OpenArena", |_| timed(|| Scanner::new(with_content.clone()).scan()));

    let (setup, schemas) = (many_mods(folder.path(), with_content), schemas());
    report("first scan of 50 mods, 2,000 actors", |_| timed(|| Scanner::new(setup.clone()).scan()));
    let (mut watcher, mut scanner) = (Watcher::new(&setup), Scanner::new(setup.clone()));
    let library = scanner.scan();
    let save = |run| fs::write(folder.path().join("mod0/actors/0.xml"), actor("", 1000 + run)).expect("a save");
    report("resolve them", |_| timed(|| Definitions::resolve(&library, &schemas)));
    report("save, settle, rescan and resolve", |run| {
        timed(|| {
            save(run);
            while !watcher.wait(Duration::from_secs(1)) {}
            let (definitions, diagnostics) = Definitions::resolve(&scanner.scan(), &schemas);
            assert!(diagnostics.is_empty() && definitions.actors().count() == MODS * ACTORS_IN_EACH);
            definitions
        })
    });
    report("rescan alone", |run| {
        save(run);
        timed(|| scanner.scan())
    });
}

/// Elapsed time, and processor time over all threads.
type Cost = (Duration, Duration);

/// It tells more than the clock on a busy machine. Only Linux reports it; elsewhere it is zero.
fn processor_time() -> Duration {
    let nanoseconds = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<u64>().ok()
    };
    // The figure for the running thread is brought up to date when it yields.
    std::thread::yield_now();
    Duration::from_nanos(fs::read_dir("/proc/self/task").into_iter().flatten().flatten().filter_map(nanoseconds).sum())
}

fn timed<T>(work: impl FnOnce() -> T) -> Cost {
    let (used, start) = (processor_time(), Instant::now());
    let _result = std::hint::black_box(work());
    (start.elapsed(), processor_time().saturating_sub(used))
}

fn report(what: &str, run: impl FnMut(usize) -> Cost) {
    let (mut elapsed, mut used): (Vec<_>, Vec<_>) = (0..RUNS).map(run).unzip();
    elapsed.sort();
    used.sort();
    let (median, slow) = (elapsed[RUNS / 2], elapsed[RUNS * 95 / 100]);
    println!("{what}: median {median:.1?}, 95th percentile {slow:.1?}, processor {:.1?}", used[RUNS / 2]);
}

/// Six components of twelve properties each, about the size of a weapon.
fn schemas() -> Vec<Arc<ComponentSchema>> {
    let property = |n| Property::new(&format!("p{n}"), Kind::Number { min: None, max: None }, Value::Number(0.0), "");
    let schema = |n| ComponentSchema {
        name: format!("C{n}"),
        owner: None,
        doc: String::new(),
        properties: (0..12).map(property).collect(),
        source: None,
        is_view: false,
    };
    (0..6).map(schema).map(Arc::new).collect()
}

fn actor(attributes: &str, value: usize) -> String {
    let components: String = (0..6).map(|n| format!("  <C{n} p0=\"{value}\" p5=\"2.5\" p9=\"3\"/>\n")).collect();
    format!("<Actor {attributes}>\n{components}</Actor>\n")
}

/// They stand on a `base` of their own, whose XML needs no Lua.
fn many_mods(folder: &Path, mut setup: Setup) -> Setup {
    setup.base = BaseLocation::Embedded(vec![("mod.xml".into(), b"<Mod id='base'/>")]);
    for number in 0..MODS {
        let root = folder.join(format!("mod{number}"));
        fs::create_dir_all(root.join("actors")).expect("a folder");
        fs::write(root.join("mod.xml"), format!("<Mod id='mod{number}'><Requires mod='base'/></Mod>")).expect("a file");
        for n in 0..ACTORS_IN_EACH {
            let parent = if n == 0 { String::new() } else { format!("extends=\"{}\"", n / 4) };
            fs::write(root.join(format!("actors/{n}.xml")), actor(&parent, n)).expect("a file");
        }
        setup.mods.push(root);
    }
    setup
}
