use super::*;
use crate::Definitions;
use crate::testing::{Disk, manifest, schemas};

/// Makes each change against one scan, as when they come faster than reloads, and checks that the last takes effect.
fn change(disk: &Disk, actor: &str, property: &str, texts: &[&str]) -> Result<(), String> {
    let library = disk.scan(&["m"]);
    let definitions = Definitions::resolve(&library, &schemas()).0;
    let (component, property) = property.split_once('.').unwrap();
    texts.iter().try_for_each(|text| {
        write_back(&library, &definitions, PropertyEdit { actor, component, property, text }).map(drop)
    })?;
    let (definitions, lines) = disk.resolve(&["m"]);
    let component = definitions.actor(actor).unwrap().component(component).unwrap();
    let index = component.schema.index_of(property).unwrap();
    let expected =
        definitions.parse_value(&component.schema.properties[index].kind, texts.last().unwrap(), None).unwrap();
    assert_eq!((&component.values[index].value, &lines[..]), (&expected, &[][..]));
    Ok(())
}

#[test]
fn only_the_value_changes_however_it_is_spelt() {
    let cases = [
        (
            "<Projectile  speed = '1' /> <!-- fast -->",
            "Projectile.speed",
            "600",
            "<Projectile  speed = '600' /> <!-- fast -->",
        ),
        (
            "<Projectile><Speed> 1 <!-- c --></Speed></Projectile>",
            "Projectile.speed",
            "6",
            "<Projectile><Speed> 6 <!-- c --></Speed></Projectile>",
        ),
        (
            "<Projectile\n\t\tdamage='1'\n\t/>",
            "Projectile.speed",
            "6",
            "<Projectile\n\t\tdamage='1'\n\t\tspeed='6'\n\t/>",
        ),
        (
            "<Projectile title=''/>",
            "Projectile.title",
            "<'a' & \"b\">",
            "<Projectile title='&lt;&apos;a&apos; &amp; &quot;b&quot;&gt;'/>",
        ),
        ("<Projectile><title/></Projectile>", "Projectile.title", "é", "<Projectile><title>é</title></Projectile>"),
        ("<Look><Size x='1.0' y='2'/></Look>", "Look.Size", "1 3 4", "<Look><Size x='1.0' y='3' z='4'/></Look>"),
        ("<Look><Texture file='a'/></Look>", "Look.Texture", "b", "<Look><Texture file='b'/></Look>"),
        ("<Look><Animator/></Look>", "Look.Animator.time", "2s", "<Look><Animator time=\"2s\"/></Look>"),
        ("<Look />", "Look.Material.type", "solid", "<Look>\n\t\t<Material type=\"solid\"/>\n\t</Look>"),
        ("<Look/>", "Health.max", "5", "<Look/>\n\t<Health max=\"5\"/>"),
    ];
    let disk = Disk::new();
    disk.add_mod("m", "").write("base/actors/parent.xml", "<Actor><Health max='1'/></Actor>");
    let file = |body: &str| {
        let text =
            format!("\u{feff}<!-- café -->\n<Actor extends='parent'>\n\t{body}\n</Actor>\n").replace('\n', "\r\n");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    };
    for (before, property, text, after) in cases {
        change(disk.write("m/actors/x.xml", file(before)), "m:x", property, &[text, text]).unwrap();
        let written = std::fs::read(disk.path("m/actors/x.xml")).unwrap();
        assert!(written == file(after), "{:?}", crate::decode_text(&written));
    }
}

#[test]
fn someone_elses_value_goes_into_a_patch_that_declares_what_it_needs() {
    let (disk, theirs) = (Disk::new(), "<Actor><Projectile speed='1'/><Health/></Actor>");
    disk.write("m/mod.xml", "<Mod id='m'/>\n")
        .write("home/mods/z/mod.xml", manifest("z", "1", ""))
        .write("home/mods/z/actors/guns/gun.xml", theirs);
    disk.write("home/mods/zz/mod.xml", manifest("zz", "1", ""))
        .write("home/mods/zz/actors/p.xml", "<Patch with='Health'><Health max='9'/></Patch>");
    change(&disk, "z:guns/gun", "Projectile.speed", &["2", "3"]).unwrap();
    change(&disk, "z:guns/gun", "Health.max", &["4"]).unwrap();
    let patch = "<Patch actor=\"z:guns/gun\">\n  <base.Projectile speed=\"3\"/>\n  <Health max=\"4\"/>\n</Patch>\n";
    let needs = "<Mod id='m'>\n  <Requires mod=\"base\"/>\n  <Requires mod=\"z\"/>\n  <Requires mod=\"zz\" optional=\"true\"/>\n</Mod>\n";
    assert_eq!(
        ["m/actors/patches/z/guns/gun.xml", "m/mod.xml", "home/mods/z/actors/guns/gun.xml"].map(|path| disk.read(path)),
        [patch, needs, theirs]
    );
}

#[test]
fn an_instance_is_changed_in_its_world_and_a_bad_value_nowhere() {
    let disk = Disk::new();
    let world = "<World><Actor name='a'><Health max='1'/></Actor><Actor name='b'><Health max='2'/></Actor></World>";
    disk.add_mod("m", "").write("m/maps/w.xml", world);
    assert_eq!(change(&disk, "m:maps/w#b", "Health.max", &["-3"]), Err("-3 is too low: the least is 0".into()));
    change(&disk, "m:maps/w#b", "Health.max", &["3"]).unwrap();
    assert_eq!(disk.read("m/maps/w.xml"), world.replace('2', "3"));
}

#[test]
fn a_file_keeps_its_encoding_and_loses_no_character() {
    let file = |declaration: &str, comment: &[u8], title: &[u8]| {
        [declaration.as_bytes(), b"<!-- ", comment, b" -->\n<Actor><Projectile title='", title, b"'/></Actor>"].concat()
    };
    let declare = |name| format!("<?xml version=\"1.0\" encoding=\"{name}\"?>\n");
    let (cyrillic, western, japanese) = (&declare("windows-1251"), &declare("windows-1252"), &declare("Shift_JIS"));
    let cases: [(&str, &[u8], _, &str, &[u8]); 5] = [
        (cyrillic, b"\xff", "да é", cyrillic, b"\xe4\xe0 &#233;"),
        (cyrillic, b"plain", "да", cyrillic, b"\xe4\xe0"),
        // Shift JIS would store a yen sign as a backslash.
        (japanese, b"\x95\x5c", "¥", japanese, b"&#165;"),
        ("", b"caf\xe9", "thé 🚪", "", b"th\xe9 &#128682;"),
        // These bytes would be taken for Russian.
        ("", b"caf\xe9", "Äâåðü îòêðûòà", western, b"\xc4\xe2\xe5\xf0\xfc \xee\xf2\xea\xf0\xfb\xf2\xe0"),
    ];
    let disk = Disk::new();
    for (before, comment, title, after, stored) in cases {
        disk.add_mod("m", "").write("m/actors/x.xml", file(before, comment, b""));
        change(&disk, "m:x", "Projectile.title", &[title]).unwrap();
        assert_eq!(std::fs::read(disk.path("m/actors/x.xml")).unwrap(), file(after, comment, stored), "{title}");
    }
}

#[test]
fn a_value_in_someone_elses_world_goes_into_a_layer() {
    let disk = Disk::new();
    disk.add_mod("m", "").write("base/maps/w.xml", "<World><Actor name='a'><Health max='1'/></Actor></World>");
    change(&disk, "base:maps/w#a", "Health.max", &["2", "3"]).unwrap();
    let layer = "<Layer map=\"w\">\n  <ChangeActor instance=\"base:maps/w#a\">\n    <Health max=\"3\"/>\n  </ChangeActor>\n</Layer>\n";
    assert_eq!(disk.read("m/maps/layers/w.xml"), layer);
}

#[test]
fn the_writes_of_one_gesture_are_undone_together() {
    let (disk, mut history) = (Disk::new(), History::default());
    let library = disk.add_mod("m", "").write("m/actors/x.xml", "<Actor><Health max='1'/></Actor>").scan(&["m"]);
    let definitions = Definitions::resolve(&library, &schemas()).0;
    for (text, gesture) in [("2", 1), ("3", 1), ("4", 2), ("5", 2)] {
        let edit = PropertyEdit { actor: "m:x", component: "Health", property: "max", text };
        history.record(text.into(), write_back(&library, &definitions, edit).unwrap(), Some(gesture));
    }
    for (step, left) in [("5", "'3'"), ("3", "'1'")] {
        assert!(history.undo().unwrap() == step && disk.read("m/actors/x.xml").contains(left));
    }
    assert_eq!(history.undo().unwrap_err(), "there is nothing to undo");
}

#[test]
fn a_layers_mistakes_are_reported_at_their_lines() {
    for (body, message) in [
        ("<RemoveActor instance='nobody'/>", "this map has no instance `nobody`"),
        ("<AddEntity><Key name='origin' value='0 0 0'/></AddEntity>", "a new entity needs"),
        ("<ChangeEntity classname='a' origin='up'/>", "three numbers"),
        ("<RemoveEntity origin='0 0 0'/>", "classname"),
        ("<ChangeEntities/>", "did you mean `ChangeEntity`"),
    ] {
        let disk = Disk::new();
        let (_, lines) =
            disk.add_mod("m", "").write("m/maps/l.xml", format!("<Layer map='w'>\n{body}</Layer>")).resolve(&["m"]);
        assert!(matches!(&lines[..], [line] if line.contains("l.xml:2") && line.contains(message)), "{lines:?}");
    }
}
