use super::{ids, reasons};
use crate::testing::{Disk, manifest, zipped};

#[test]
fn dependencies_load_first_and_otherwise_ids_decide() {
    let disk = Disk::new();
    disk.add_mod("a", "<Requires mod='z'/><Requires mod='gone' optional='true'/>").add_mod("m", "").add_mod("z", "");
    for order in [["a", "m", "z"], ["z", "m", "a"]] {
        let library = disk.scan(&order);
        assert_eq!(ids(&library), ["base", "m", "z", "a"]);
        assert_eq!(library.mods[3].dependencies, ["base", "z"]);
    }
}

#[test]
fn a_firm_ring_is_printed_whole_and_an_optional_one_loads() {
    let disk = Disk::new();
    let ring = |optional| {
        for (id, next) in [("a", "b"), ("b", "c"), ("c", "a")] {
            disk.add_mod(id, &format!("<Requires mod='{next}' optional='{optional}'/>"));
        }
        disk.add_mod("other", "").scan(&["a", "b", "c", "other"])
    };
    let firm = ring(false);
    assert_eq!(ids(&firm), ["base", "other"]);
    assert_eq!(reasons(&disk, &firm).iter().filter(|line| line.contains("a -> b -> c -> a")).count(), 3);
    assert_eq!(ids(&ring(true)), ["base", "c", "b", "a", "other"]);
}

#[test]
fn an_unmet_need_says_who_needs_what_and_what_was_found() {
    let disk = Disk::new();
    disk.add_mod("m", "<Requires mod='lib' version='^1.2'/>").add_mod("top", "<Requires mod='m'/>");
    let absent = disk.scan(&["m", "top"]);
    let expected = [
        "m/mod.xml:3:2: error: `m` needs `lib` ^1.2, but it is not installed",
        "top/mod.xml:3:2: error: `top` needs `m`, but it was left out",
    ];
    assert_eq!((reasons(&disk, &absent), &absent.diagnostics[..]), (expected.map(String::from).into(), &[][..]));
    let old = disk.add_mod("lib", "").scan(&["m", "lib"]);
    assert_eq!(reasons(&disk, &old), ["m/mod.xml:3:2: error: `m` needs `lib` ^1.2, but found 1.0.0 at lib"]);
    assert_eq!(
        ids(&disk.write("lib/mod.xml", manifest("lib", "1.3.0-beta", "")).scan(&["m", "lib"])),
        ["base", "lib", "m"]
    );
}

#[test]
fn of_two_mods_in_conflict_the_requested_one_stays() {
    let disk = Disk::new();
    disk.add_mod("a", "<Conflicts mod='b'/>").write("home/mods/b/mod.xml", manifest("b", "1", ""));
    assert_eq!(ids(&disk.scan(&["a"])), ["base", "a"]);
    let both = disk.scan(&["a", "home/mods/b"]);
    assert_eq!(
        reasons(&disk, &both),
        ["a/mod.xml:3:2: error: `a` conflicts with `b`, found 1.0.0 at home/mods/b; `a` is left out"]
    );
}

#[test]
fn a_folder_and_an_older_archive_are_both_named() {
    let disk = Disk::new();
    disk.write("home/mods/m/mod.xml", manifest("m", "1.1.0", ""));
    let library = disk.write("home/mods/m.pk3", zipped(&[("mod.xml", manifest("m", "1.0.0", ""))])).scan(&[]);
    let expected = "warning: `m` is present twice: 1.1.0 at home/mods/m is used, and 1.0.0 at home/mods/m.pk3 is not";
    assert!(disk.lines(&library.diagnostics)[0].ends_with(expected));
    assert_eq!(library.mods[1].version.to_string(), "1.1.0");
}

#[test]
fn a_broken_mod_is_left_out_with_its_dependants_and_the_others_run() {
    let disk = Disk::new();
    disk.add_mod("bad", "")
        .write("bad/actors/x.xml", "<Actor>")
        .write("bad/art/x.png", "")
        .add_mod("good", "")
        .add_mod("top", "<Requires mod='bad'/>");
    let library = disk.scan(&["bad", "good", "top"]);
    let rest = library.without_broken(&library.diagnostics, |_| true).unwrap();
    assert_eq!((ids(&rest), &rest.diagnostics[..], rest.files.exists("x.png")), (vec!["base", "good"], &[][..], false));
    assert!(
        rest.left_out[0]
            .warnings()
            .next()
            .unwrap()
            .message
            .starts_with("the mod `bad` is left out: `<Actor>` is never closed")
    );
    assert!(library.without_broken(&library.diagnostics, |each| each.id != "bad").is_none());
}
