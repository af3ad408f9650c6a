use std::fs;

use super::*;
use crate::Definitions;
use crate::testing::{Disk, fail_reads, manifest, schemas, zipped};

fn with_mod() -> Disk {
    let disk = Disk::new();
    disk.add_mod("m", "").write("m/scripts/a.lua", "return 1").write("m/art/b.png", "picture");
    disk
}

fn names(disk: &Disk) -> Vec<(String, bool)> {
    list(&disk.home()).iter().map(|each| (each.name(), each.enabled)).collect()
}

#[test]
fn packing_is_reproducible_without_litter_and_a_changed_byte_is_told_apart() {
    let disk = with_mod();
    let packed = |output: &str| {
        (pack(&disk.path("m"), &disk.path(output), &[]).unwrap().digest, fs::read(disk.path(output)).unwrap())
    };
    let first = packed("m/m.pk3");
    for litter in [".DS_Store", "actors/._gun.xml", ".git/HEAD", "scripts/a.lua~", "Thumbs.db"] {
        disk.write(&format!("m/{litter}"), "litter");
    }
    disk.write("m/scripts/a.lua", "return 1");
    assert!(first == packed("m/m.pk3") && first == packed("out/second.zip"));
    assert_eq!(disk.scan(&["out/second.zip"]).mods[1].digest(), Ok(first.0));
    disk.write("m/scripts/a.lua", "return 2");
    assert_ne!(first.0, packed("third.pk3").0);
}

#[test]
fn packing_refuses_what_windows_would_and_never_overwrites_a_source() {
    let disk = with_mod();
    disk.write("m/maps/level.pk3", zipped(&[("a", "")]))
        .write("odd.zip", zipped(&[("mod.xml", "<Mod id='m'/>"), ("aux/a.wav", "")]));
    for (source, output, cause) in [
        ("odd.zip", "x.pk3", "keeps the name AUX"),
        ("m", "m/mod.xml", "must end in"),
        ("m", "m/maps/level.pk3", "own files"),
    ] {
        let before = fs::read(disk.path(output)).ok();
        assert!(pack(&disk.path(source), &disk.path(output), &[]).unwrap_err()[0].message.contains(cause), "{cause}");
        assert_eq!(fs::read(disk.path(output)).ok(), before);
    }
}

#[test]
fn a_mod_installs_the_same_however_it_arrives() {
    let (disk, manifest) = (Disk::new(), manifest("m", "1.0.0", ""));
    disk.write("flat.zip", zipped(&[("mod.xml", &*manifest), ("a.txt", "a")]));
    disk.write("nested.zip", zipped(&[("m-1.0/a.txt", "a"), ("m-1.0/mod.xml", &manifest), ("m-1.0/.DS_Store", "")]));
    disk.write("deep/m/mod.xml", &manifest).write("deep/m/a.txt", "a");
    let [flat, nested, deep] = ["flat.zip", "nested.zip", "deep"]
        .map(|source| fs::read(install(&disk.home(), &disk.path(source)).unwrap().path).unwrap());
    assert!(flat == nested && flat == deep);
    assert_eq!(disk.scan(&[]).files.read("a.txt").unwrap(), b"a");
}

#[test]
fn an_interrupted_install_leaves_the_earlier_version_whole() {
    let disk = with_mod();
    let earlier = install(&disk.home(), &disk.path("m")).unwrap();
    // The second file is damaged, which shows only once the first has been written.
    let mut damaged = zipped(&[("mod.xml", manifest("m", "2.0.0", "")), ("z.bin", "some bytes".repeat(9))]);
    let directory = damaged.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    damaged[directory - 6] ^= 0xff;
    let failure = install(&disk.home(), &disk.write("new.pk3", damaged).path("new.pk3")).unwrap_err();
    assert!(failure[0].file.ends_with("z.bin"), "{failure:?}");
    fail_reads(&disk.path("m/art/b.png"), 1);
    assert!(install(&disk.home(), &disk.path("m")).is_err());
    assert_eq!(fs::read_dir(disk.home().mods()).unwrap().count(), 1);
    assert_eq!(disk.scan(&[]).mods[1].digest(), Ok(earlier.digest));
}

#[test]
fn installing_sets_other_copies_aside_and_spares_other_mods() {
    let disk = with_mod();
    disk.write("home/mods/work/mod.xml", manifest("m", "9.0.0", ""))
        .write("home/mods/m.pk3", zipped(&[("mod.xml", "<Mod id='n'/>")]));
    let installation = install(&disk.home(), &disk.path("m")).unwrap();
    assert!(installation.replaced[0].path.join("mod.xml").is_file());
    assert_eq!(names(&disk), [("m".into(), true), ("n".into(), true)]);
    assert_eq!(disk.scan(&[]).get("m").unwrap().version.major, 1);
}

#[test]
fn mods_are_disabled_enabled_and_removed() {
    let (disk, in_play) = (with_mod(), |disk: &Disk| disk.scan(&[]).get("m").is_some());
    let home = disk.home();
    install(&home, &disk.path("m")).unwrap();
    set_enabled(&home, "M", false).unwrap();
    assert!(!in_play(&disk) && names(&disk) == [("m".into(), false)]);
    let needy = disk.add_mod("n", "<Requires mod='m'/>").scan(&["n"]);
    assert!(needy.left_out[0].diagnostics[0].message.ends_with("run `brushfire mods enable m`"));
    install(&home, &disk.path("m")).unwrap();
    assert!(in_play(&disk));
    assert!(remove(&home, "mm").unwrap_err().message.ends_with("did you mean `m`?"));
    disk.write("home/mods/broken.pk3", "not a zip");
    assert!(["m", "broken.pk3"].iter().all(|name| remove(&home, name).unwrap()[0].is_file()));
    assert!(!in_play(&disk) && names(&disk).is_empty());
}

#[test]
fn files_that_nothing_loads_are_pointed_out() {
    let disk = with_mod();
    let strays = ["actor/gun.xml", "actors/gun.lua", "actors/gun.xml.txt", "scripts/b.luau", "tests/deep/c.lua"];
    strays.iter().for_each(|path| _ = disk.write(&format!("m/{path}"), "<Actor/>"));
    let library = disk.write("m/art/font.xml", "<Font/>").write("m/readme.txt", "").scan(&["m"]);
    let lines = disk.lines(&misplaced_files(&library.mods[1]));
    assert_eq!(lines.iter().map(|line| &line[2..line.find(':').unwrap()]).collect::<Vec<_>>(), strays);
}

#[test]
fn borrowed_assets_and_slips_of_case_are_caught() {
    let disk = Disk::new();
    disk.write("content/game.png", "")
        .write("content/stock.png", "")
        .write("base/actors/a.xml", "<Actor><Look Texture='stock.png'/></Actor>");
    disk.add_mod("other", "").write("other/lent.png", "").write("m/art/Own.png", "");
    disk.write("m/actors/x.xml", "<Actor><Look Frames='game.png, stock.png, lent.png, own.png, Own.tga'/></Actor>");
    let found = |declarations| {
        let library = disk.write("m/MOD.xml", manifest("m", "1", declarations)).scan(&["m", "other"]);
        let (subject, uses) = (library.get("m").unwrap(), Definitions::resolve(&library, &schemas()).0.asset_uses());
        (disk.lines(&borrowed_assets(&library, subject, &uses)), disk.lines(&case_mismatches(&library, subject, &uses)))
    };
    let (borrowed, typos) = found("");
    assert!(
        borrowed.len() == 2 && borrowed[0].contains("`game.png` is borrowed from content/game.png"),
        "{borrowed:?}"
    );
    assert!(borrowed[1].contains("`lent.png` is borrowed from the mod `other`"));
    let expected = [
        "m/MOD.xml:1:1: warning: `MOD.xml` is in the wrong letter case; rename it to `mod.xml`",
        "m/actors/x.xml:1:14: warning: `own.png` differs in letter case from the file `art/Own.png`",
    ];
    assert_eq!(typos, expected);
    assert_eq!(found("<Requires mod='other'/><Content name='A game'/>").0, [""; 0]);
}
