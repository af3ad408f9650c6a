use super::{ids, reasons};
use crate::testing::{Disk, manifest, zipped};

#[test]
fn a_mod_is_the_same_flat_nested_or_a_level_too_deep_and_litter_is_skipped() {
    let (disk, manifest) = (Disk::new(), manifest("m", "1.0", ""));
    let litter = [
        ".DS_Store",
        "actors/._gun.xml",
        ".git/scripts/x.lua",
        "scripts/a.lua~",
        "scripts/.a.lua.swp",
        "scripts/#a.lua#",
    ];
    let mut files = vec![("Mod.XML", &*manifest), ("Scripts/A.lua", "return 1"), ("actors/gun.xml", "<Actor/>")];
    files.extend(litter.map(|name| (name, "\0")));
    let zip = |prefix: &str| {
        let names: Vec<String> = files.iter().map(|(name, _)| format!("{prefix}{name}")).collect();
        let mut entries: Vec<_> = names.iter().zip(&files).map(|(name, (_, text))| (&**name, *text)).collect();
        entries.push(("__MACOSX/m/mod.xml", ""));
        zipped(&entries)
    };
    disk.write("flat.pk3", zip("")).write("nested.zip", zip("M-1.0/")).write("windows.zip", zip("m\\"));
    files.iter().for_each(|(name, text)| _ = disk.write(&format!("deep/m/m/{name}"), text));
    for path in ["flat.pk3", "nested.zip", "windows.zip", "deep", "deep/m/m/Mod.XML"] {
        let library = disk.scan(&[path]);
        assert_eq!((ids(&library), &library.diagnostics[..]), (vec!["base", "m"], &[][..]), "{path}");
        assert_eq!(library.files.list("", ""), ["actors/gun.xml", "mod.xml", "scripts/a.lua"]);
        assert_eq!(
            (&*library.mods[1].scripts[0].path, &*library.mods[1].scripts[0].text),
            ("scripts/a.lua", "return 1")
        );
    }
}

#[test]
fn two_candidate_roots_are_both_listed() {
    let disk = Disk::new();
    disk.write("two/a/mod.xml", "")
        .write("two/b/mod.xml", "")
        .write("two.zip", zipped(&[("a/mod.xml", ""), ("b/mod.xml", "")]));
    for path in ["two", "two.zip"] {
        let expected = format!("{path}: error: this holds 2 mods, and must hold one: {path}/a and {path}/b");
        assert_eq!(reasons(&disk, &disk.scan(&[path])), [expected]);
    }
}

#[test]
fn names_that_differ_only_in_case_and_entries_that_reach_outside_are_errors() {
    let disk = Disk::new();
    let entries = [
        ("mod.xml", "<Mod id='m'/>"),
        ("a.png", ""),
        ("A.png", ""),
        ("../up.lua", ""),
        ("/root.lua", ""),
        ("C:/x", ""),
    ];
    let library = disk.write("m.zip", zipped(&entries)).scan(&["m.zip"]);
    let lines = disk.lines(&library.diagnostics);
    assert!(lines[0].starts_with("m.zip/a.png: error: `a.png` and `A.png` differ only in case"), "{lines:?}");
    assert_eq!(lines.iter().filter(|line| line.ends_with("reaches outside the archive")).count(), 3);
    assert_eq!(library.files.list("", ""), ["a.png", "mod.xml"]);
}

#[cfg(unix)]
#[test]
fn a_link_may_not_leave_its_mod() {
    let disk = Disk::new();
    disk.add_mod("m", "").write("outside.lua", "return 1").write("m/inside.txt", "in");
    for (target, link) in [("outside.lua", "m/out.lua"), ("m/inside.txt", "m/in.txt"), ("m", "m/again")] {
        std::os::unix::fs::symlink(disk.path(target), disk.path(link)).unwrap();
    }
    let library = disk.scan(&["m"]);
    assert_eq!(library.files.list("", ""), ["in.txt", "inside.txt", "mod.xml"]);
    assert!(
        disk.lines(&library.diagnostics)
            .iter()
            .any(|line| line.starts_with("m/out.lua: error: this link leads outside"))
    );
}

#[test]
fn manifests_are_strict_and_say_why() {
    let cases = [
        ("<Mod/>", "1:2: error: `<Mod>` needs the attribute `id`"),
        ("<Mod id='my mod'/>", "1:6: error: `id`: `my mod` cannot be a mod's id"),
        ("<Mod id='m' verison='1'/>", "1:13: error: `<Mod>` has no attribute `verison`; did you mean `version`?"),
        ("<Mod id='m' version='one'/>", "1:13: error: `version`: expected a version such as `1.2.0`"),
        ("<Mod id='m' api='99' novel='1'/>", "1:13: error: `api`: this mod was written for API 99"),
        (
            "<Mod id='m'><Require mod='base'/></Mod>",
            "1:14: error: `<Require>` does not belong in `<Mod>`; did you mean `Requires`?",
        ),
        (
            "<Mod id='m'><Action name='a'/><Action name='a'/></Mod>",
            "1:32: error: there is already a `<Action>` for `a`",
        ),
    ];
    let disk = Disk::new();
    for (xml, expected) in cases {
        let lines = reasons(&disk, &disk.write("m/mod.xml", xml).scan(&["m"]));
        assert!(lines.len() == 1 && lines[0].starts_with(&format!("m/mod.xml:{expected}")), "{lines:?}");
    }
    assert_eq!(disk.scan(&[]).mods[0].actions[0].keys, ["Mouse1", "Ctrl", "PadRT"]);
}

#[test]
fn an_oversized_script_is_refused() {
    let disk = Disk::new();
    let library = disk.write("base/scripts/a.lua", " ".repeat(5 << 20)).scan(&[]);
    assert_eq!(
        disk.lines(&library.diagnostics),
        ["base/scripts/a.lua: error: cannot read this file: it holds 5 MiB, and the limit is 4 MiB"]
    );
}
