use glam::{Vec3, Vec4};

use crate::testing::{Disk, schema, schemas};
use crate::*;

fn with_rocket() -> Disk {
    let disk = Disk::new();
    disk.write(
        "base/actors/shots/rocket.xml",
        "<Actor type='Shot' classname='Rocket a'>\n<Projectile speed='900'/>\n<Splash/>\n</Actor>",
    );
    disk
}

fn setting<'a>(definitions: &'a Definitions, actor: &str, property: &str) -> &'a Setting {
    let (component, property) = property.split_once('.').unwrap();
    definitions.actor(actor).unwrap().component(component).unwrap().get(property).unwrap()
}

fn number(definitions: &Definitions, actor: &str, property: &str) -> f64 {
    setting(definitions, actor, property).value.as_number().unwrap()
}

fn clean(disk: &Disk, mods: &[&str]) -> Definitions {
    let (definitions, lines) = disk.resolve(mods);
    assert_eq!(lines, [""; 0]);
    definitions
}

#[test]
fn every_spelling_of_a_value() {
    let text = |text: &str| Value::Text(text.into());
    let record =
        |fields: [(&str, f64); 2]| Value::Record(fields.map(|(name, n)| (name.to_owned(), Value::Number(n))).into());
    let flags = Value::List(vec![text("straight"), text("rotate")]);
    let cases = [
        ("<TransformComponent position='1, 2, 3'/>", "Position", Value::Vector(Vec3::new(1.0, 2.0, 3.0))),
        ("<TransformComponent><Scale y='2'/></TransformComponent>", "Scale", Value::Vector(Vec3::new(1.0, 2.0, 1.0))),
        ("<TransformComponent Scale.z='2'/>", "Scale", Value::Vector(Vec3::new(1.0, 1.0, 2.0))),
        ("<Look Size='4 8'/>", "Size", Value::Vector(Vec3::new(4.0, 8.0, 0.0))),
        (r"<Look><Texture file='A\b.jpg'/></Look>", "Texture", text(r"A\b.jpg")),
        ("<Look><TEXTURE> a.jpg </TEXTURE></Look>", "Texture", text("a.jpg")),
        (
            "<Look><Frames>\n a b.jpg,\n c.jpg\n</Frames></Look>",
            "Frames",
            Value::List(vec![text("a b.jpg"), text("c.jpg")]),
        ),
        ("<Look><Color r='0' a='0'/></Look>", "Color", Value::Color(Vec4::new(0.0, 1.0, 1.0, 0.0))),
        ("<Look><Material type='1'/></Look>", "Material.type", text("transparent")),
        ("<Look Material.type='SOLID'/>", "Material.type", text("solid")),
        ("<Look><Animator> <Animation type='18'/> </Animator></Look>", "Animator.type", flags.clone()),
        ("<Look><Animator type='rotate | straight'/></Look>", "Animator.type", flags),
        ("<Look><Animator time='600'/></Look>", "Animator.time", Value::Number(0.6)),
        (
            "<Look><Point at='1'/><Point wait='2'/></Look>",
            "Point",
            Value::List(vec![record([("at", 1.0), ("wait", 5.0)]), record([("at", 0.0), ("wait", 2.0)])]),
        ),
        ("<PhysicsComponent Density='Heavy'/>", "Density", Value::Number(50.0)),
        ("<PhysicsComponent Density='jelly'/>", "Density", Value::Number(1.1)),
        ("<PhysicsComponent Density='Infinite'/>", "Density", Value::Number(-1.0)),
        (
            "<PhysicsComponent PhysicsMaterial='Bouncy'/>",
            "PhysicsMaterial",
            record([("restitution", 0.95), ("friction", 0.5)]),
        ),
        (r"<Projectile effect='actors\Shots\rocket.xml'/>", "effect", text("base:shots/rocket")),
    ];
    let disk = with_rocket();
    disk.add_mod("m", "<Density name='jelly' value='1.1'/>");
    for (xml, property, expected) in cases {
        let definitions = clean(disk.write("m/actors/x.xml", format!("<Actor>{xml}</Actor>")), &["m"]);
        assert_eq!(definitions.actor("m:x").unwrap().components[0].get(property).unwrap().value, expected, "{xml}");
    }
}

#[test]
fn each_mistake_has_its_place_and_a_hint() {
    let cases = [
        ("<Actor extend='x'/>", "1:8: error: `<Actor>` has no attribute `extend`; did you mean `extends`?"),
        (
            "<Actor extends='base:rocket'/>",
            "1:8: error: there is no actor `base:rocket`; did you mean `base:shots/rocket`?",
        ),
        (
            "<Actor extends='bsae:shots/rocket'/>",
            "1:8: error: there is no mod `bsae`; did you mean `base:shots/rocket`?",
        ),
        ("<Actor extends='x'/>", "1:8: error: `extends` goes in a cycle: m:x -> m:x"),
        (
            "<Actor><Transform/></Actor>",
            "1:9: error: there is no component or behaviour `Transform`; did you mean `TransformComponent`?",
        ),
        ("<Actor><Splash radius='-1'/></Actor>", "1:16: error: `Splash.radius`: -1 is too low: the least is 0"),
        ("<Actor><Splash radius='big'/></Actor>", "1:16: error: `Splash.radius`: expected a number, found `big`"),
        ("<Actor><Splash radius='1' RADIUS='2'/></Actor>", "1:27: error: `Splash.radius` is set twice: also on line 1"),
        ("<Actor><Splash>1</Splash></Actor>", "1:16: error: stray text `1` in `<Splash>`"),
        ("<Actor><Splash><radius value='1'/></Splash></Actor>", "1:24: error: `radius` takes one value"),
        (
            "<Actor><Look time='1'/></Actor>",
            "1:14: error: `Look` has no property `time`; did you mean `<Animator time=\"…\"/>`?",
        ),
        (
            "<Actor><Look><Animator tiem='1'/></Look></Actor>",
            "1:24: error: `Look.Animator` has no property `tiem`; did you mean `time`?",
        ),
        (
            "<Actor><Look Animator.type='19'/></Actor>",
            "1:14: error: `Look.Animator.type`: the mask 19 holds 1, which is no flag",
        ),
        (
            "<Actor><TransformComponent Position='1 2'/></Actor>",
            "1:28: error: `TransformComponent.Position`: expected three numbers",
        ),
        (
            "<Actor><PhysicsComponent Density='glas'/></Actor>",
            "1:26: error: `PhysicsComponent.Density`: there is no density named `glas`; did you mean `glass`?",
        ),
        ("<actor/>", "1:2: error: `<actor>` does not belong at the top of a file under actors/; did you mean `Actor`?"),
        ("<Patch/>", "1:2: error: `<Patch>` needs either"),
        // A patch of what is not there says what is there instead.
        (
            "<Patch actor='base:shots/nail'/>",
            "1:8: error: there is no actor `base:shots/nail`; `base` has shots/rocket",
        ),
        ("<Patch with='Helth'/>", "1:8: error: there is no component or behaviour `Helth`; did you mean `Health`?"),
        (
            "<Patch actor='shots/rocket'>\n<Fuse/></Patch>",
            "2:2: error: there is no component or behaviour `Fuse`; `base:shots/rocket` has Projectile, Splash",
        ),
        (
            "<Patch actor='shots/rocket'>\n<Health remove='true'/></Patch>",
            "2:2: error: there is no `Health` to remove: `base:shots/rocket` has Projectile, Splash",
        ),
    ];
    let disk = with_rocket();
    for (xml, expected) in cases {
        let (_, lines) = disk.add_mod("m", "").write("m/actors/x.xml", xml).resolve(&["m"]);
        assert!(lines.len() == 1 && lines[0].starts_with(&format!("m/actors/x.xml:{expected}")), "{lines:?}");
    }
}

#[test]
fn a_slip_deep_in_a_long_actor_shows_that_line_alone_however_the_file_was_saved() {
    let xml = format!(
        "<Actor>\n{}\t<Projectile speed='1' damgae='5'/>\n{}</Actor>",
        "<!-- é -->\n".repeat(250),
        "\n".repeat(50)
    );
    let windows = format!("\u{feff}{}", xml.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [xml.as_bytes(), windows.as_bytes(), &utf16] {
        let (_, found) = Definitions::resolve(&Disk::new().write("base/actors/x.xml", bytes).scan(&[]), &schemas());
        let expected = "x.xml:252:24: error: `Projectile` has no property `damgae`; did you mean `damage`?
    <Projectile speed='1' damgae='5'/>
                          ^";
        assert!(found.len() == 1 && found[0].to_string().ends_with(expected), "{found:?}");
    }
}

#[test]
fn all_mistakes_come_in_one_run_and_a_malformed_parent_causes_no_more() {
    let disk = Disk::new();
    disk.write("base/actors/a.xml", "<Actor>")
        .write("base/actors/b.xml", "<Actor extends='a'><Splash remove='true'/>\n<Health mx='1'/>\n<Nope/></Actor>");
    let places: Vec<String> =
        disk.resolve(&[]).1.iter().map(|line| line.split(": ").next().unwrap().to_owned()).collect();
    assert_eq!(places, ["base/actors/a.xml:1:2", "base/actors/b.xml:2:9", "base/actors/b.xml:3:2"]);
}

#[test]
fn a_patch_reaches_descendants_but_their_overrides_stay() {
    let disk = with_rocket();
    disk.add_mod("m", "")
        .write("m/actors/child.xml", "<Actor extends='base:shots/rocket'><Splash remove='true'/><Health/></Actor>");
    disk.write("m/actors/grandchild.xml", "<Actor extends='child'><Projectile damage='7'/></Actor>");
    disk.write("m/actors/patch.xml", "<Patch actor='base:shots/rocket'>\n<Projectile speed='600' damage='1'/></Patch>");
    let definitions = clean(&disk, &["m"]);
    assert_eq!(
        ["Projectile.speed", "Projectile.damage"].map(|name| number(&definitions, "m:grandchild", name)),
        [600.0, 7.0]
    );
    let source = setting(&definitions, "m:grandchild", "Projectile.speed").source.clone().unwrap();
    assert!(source.to_string().ends_with("patch.xml:2:13"));
    assert_eq!(setting(&definitions, "m:grandchild", "Health.max").source, None);
    let actor = definitions.actor("m:grandchild").unwrap();
    assert_eq!(
        actor.components.iter().map(|component| &*component.schema.name).collect::<Vec<_>>(),
        ["Projectile", "Health"]
    );
    assert_eq!(
        (actor.tag.as_deref(), &actor.ancestors[..]),
        (Some("Shot"), &["m:child".into(), "base:shots/rocket".into()][..])
    );
    assert_eq!(&*definitions.by_classname("ROCKET").unwrap().id, "base:shots/rocket");
    assert_eq!(definitions.actors().count(), 3);
}

#[test]
fn a_patch_by_component_reaches_every_mod_and_yields_to_later_patches_and_instances() {
    let disk = with_rocket();
    disk.add_mod("m", "").write(
        "m/actors/all.xml",
        "<Patches><Patch with='Projectile'><Projectile speed='1'/><Health/></Patch></Patches>",
    );
    disk.add_mod("n", "")
        .write("n/actors/own.xml", "<Actor><Projectile speed='2'/></Actor>")
        .write("n/actors/none.xml", "<Actor/>");
    disk.add_mod("o", "<Requires mod='m'/>")
        .write("o/actors/one.xml", "<Patch actor='shots/rocket'><Projectile speed='3'/></Patch>");
    disk.write("n/maps/w.xml", "<World><Actor resource='own' name='i'><Projectile speed='4'/></Actor><Actor name='j'><Projectile/></Actor></World>");
    let definitions = clean(&disk, &["m", "n", "o"]);
    let speeds = ["n:own", "base:shots/rocket", "n:maps/w#i", "n:maps/w#j"]
        .map(|id| number(&definitions, id, "Projectile.speed"));
    assert_eq!(speeds, [1.0, 3.0, 4.0, 1.0]);
    assert!(definitions.actor("n:own").unwrap().component("Health").is_some());
    assert!(definitions.actor("n:none").unwrap().components.is_empty());
}

#[test]
fn instances_keep_their_ids_as_others_come_and_go() {
    let disk = with_rocket();
    let at = |x, speed| {
        format!(
            r"<Actor resource='actors\shots\rocket.xml'><TransformComponent Position='{x} 0 0'/><Projectile speed='{speed}'/></Actor>"
        )
    };
    let ids = |actors: String| {
        disk.write(
            "base/maps/Arena.xml",
            format!("<World name='The arena'><StaticActors>{actors}</StaticActors></World>"),
        );
        let world = clean(&disk, &[]).world("base:ARENA").cloned().unwrap();
        assert_eq!((&*world.title, &*world.instances[0].actor.ancestors[0]), ("The arena", "base:shots/rocket"));
        world.instances.iter().map(|instance| instance.actor.id.clone()).collect::<Vec<_>>()
    };
    let (before, after) = (ids(at(1, 1) + &at(2, 1)), ids(at(3, 1) + &at(2, 9) + &at(2, 1)));
    assert!(before[1] == after[1] && after[0] != before[0] && after[2] != after[1]);
}

#[test]
fn an_undeclared_dependency_is_named_whatever_the_order() {
    for (owner, user) in [("a", "z"), ("z", "a")] {
        let disk = Disk::new();
        disk.add_mod(owner, "").write(&format!("{owner}/actors/gun.xml"), "<Actor/>").add_mod(user, "");
        for name in [format!("{owner}:gun"), "gun".into()] {
            let (_, lines) = disk
                .write(&format!("{user}/actors/x.xml"), format!("<Actor extends='{name}'/>"))
                .resolve(&[owner, user]);
            assert!(
                lines.len() == 1 && lines[0].ends_with(&format!("add <Requires mod=\"{owner}\"/> to its mod.xml")),
                "{lines:?}"
            );
        }
    }
}

#[test]
fn two_mods_may_name_a_behaviour_alike() {
    let disk = Disk::new();
    disk.add_mod("a", "").add_mod("b", "<Requires mod='a'/>").add_mod("c", "<Requires mod='a'/><Requires mod='b'/>");
    disk.write("b/actors/x.xml", "<Actor><Homing/><a.Homing/></Actor>")
        .write("c/actors/x.xml", "<Actor><Homing/></Actor>");
    let (definitions, lines) = disk.resolve(&["a", "b", "c"]);
    let names: Vec<_> = definitions
        .actor("b:x")
        .unwrap()
        .components
        .iter()
        .map(|component| component.schema.qualified_name())
        .collect();
    assert_eq!(names, ["b.Homing", "a.Homing"]);
    assert_eq!(
        lines,
        ["c/actors/x.xml:1:9: error: two mods have the behaviour `Homing`; write `a.Homing` or `b.Homing`"]
    );
}

#[test]
fn what_builds_on_an_absent_optional_mod_is_skipped() {
    let disk = Disk::new();
    disk.add_mod("m", "<Requires mod='a' optional='true'/>")
        .write("m/actors/patch.xml", "<Patch actor='a:gun'><Homing/></Patch>");
    disk.write("m/actors/child.xml", "<Actor extends='a:gun'><Homing/></Actor>")
        .write("m/actors/grandchild.xml", "<Actor extends='child'/>");
    disk.write("m/actors/own.xml", "<Actor><a.Homing/><Projectile effect='a:gun'/></Actor>");
    assert_eq!(clean(&disk, &["m"]).actors().count(), 1);
    disk.add_mod("a", "").write("a/actors/gun.xml", "<Actor/>");
    assert_eq!(clean(&disk, &["m", "a"]).actors().count(), 4);
}

#[test]
fn two_mods_setting_one_property_show_both_sources_and_the_winner() {
    let disk = with_rocket();
    for (id, speed) in [("a", 1), ("b", 2)] {
        disk.add_mod(id, "").write(&format!("{id}/scripts/util.lua"), format!("return {speed}"));
        disk.write(
            &format!("{id}/actors/p.xml"),
            format!("<Patch actor='shots/rocket'><Projectile speed='{speed}'/></Patch>"),
        );
    }
    let (definitions, lines) = disk.resolve(&["b", "a"]);
    let expected = "b/actors/p.xml:1:41: warning: two mods set `Projectile.speed` of `base:shots/rocket`: \
        `a` sets 1 at a/actors/p.xml:1:41, and `b` sets 2 at b/actors/p.xml:1:41; `b` wins, as it loads later";
    assert_eq!((number(&definitions, "base:shots/rocket", "Projectile.speed"), lines), (2.0, vec![expected.into()]));
    let library = disk.scan(&["b", "a"]);
    assert_eq!(["a", "b"].map(|id| &*library.get(id).unwrap().scripts[0].text), ["return 1", "return 2"]);
    clean(disk.add_mod("b", "<Requires mod='a'/>"), &["a", "b"]);
}

#[test]
fn removing_what_another_mod_uses_names_those_two_alone() {
    for (remover, user) in [("a", "z"), ("z", "a")] {
        let disk = with_rocket();
        for (id, edit) in
            [(remover, "<Splash remove='true'/>"), (user, "<Splash radius='1'/>"), ("m", "<Projectile speed='1'/>")]
        {
            disk.add_mod(id, "")
                .write(&format!("{id}/actors/p.xml"), format!("<Patch actor='shots/rocket'>\n{edit}</Patch>"));
        }
        let (_, lines) = disk.resolve(&["a", "m", "z"]);
        let [line] = &lines[..] else { panic!("{lines:?}") };
        assert!(
            line.starts_with(&format!("{user}/actors/p.xml:2:")) && !line.contains("`m`") && !line.contains("m/actors"),
            "{line}"
        );
        assert!(line.contains(&format!("`{remover}` removes it at {remover}/actors/p.xml:2:2")), "{line}");
    }
}

#[test]
fn an_actor_in_a_behaviours_default_is_checked_and_qualified() {
    let library = with_rocket().write("base/actors/x.xml", "<Actor><Gun/></Actor>").scan(&[]);
    let resolve = |default: &str| {
        let shot = Property::new("shot", Kind::Actor, Value::Text(default.into()), "");
        let source = Some(Source { file: "gun.lua".into(), line: 3, column: 1 });
        Definitions::resolve(
            &library,
            &[schemas(), vec![ComponentSchema { source, ..(*schema("Gun", Some("base"), vec![shot])).clone() }.into()]]
                .concat(),
        )
    };
    assert_eq!(setting(&resolve("shots/rocket").0, "base:x", "Gun.shot").value.as_text(), Some("base:shots/rocket"));
    assert!(
        resolve("rocket").1[0].to_string().starts_with("gun.lua:3:1: error: the default of `shot`: there is no actor")
    );
}

#[test]
fn a_long_chain_of_parents_is_refused() {
    let disk = Disk::new();
    disk.write("base/actors/0.xml", "<Actor/>");
    (1..=limits::INHERITANCE_DEPTH)
        .for_each(|n| _ = disk.write(&format!("base/actors/{n}.xml"), format!("<Actor extends='{}'/>", n - 1)));
    assert_eq!(
        disk.resolve(&[]).1,
        ["base/actors/64.xml:1:8: error: a chain of `extends` may be 64 actors long at most"]
    );
}

#[test]
fn small_files_cannot_multiply_without_limit() {
    let disk = Disk::new();
    let patches = "<Patch with='Health'/>".repeat(limits::BROAD_PATCHES + 1);
    let library = (disk.write("base/actors/p.xml", format!("<Patches>{patches}</Patches>")))
        .write("base/actors/x.xml", "<Actor><Wide/></Actor>")
        .write("base/maps/w.xml", format!("<World>\n{}</World>", "<Actor resource='x'/>\n".repeat(10_000)))
        .scan(&[]);
    let wide = (0..3991).map(|n| Property::new(&format!("p{n}"), Kind::Bool, Value::None, "")).collect();
    let found = Definitions::resolve(&library, &[schemas(), vec![schema("Wide", None, wide)]].concat()).1;
    let expected = [
        "base/actors/p.xml:1:2: error: a mod may have 1000 `<Patch with>` elements at most",
        "base/maps/w.xml:501:2: error: a mod's actors may have 2000000 properties in all, and this one passes that",
    ];
    assert_eq!(disk.lines(&found), expected);
}

#[test]
fn no_kind_of_mistake_is_reported_without_limit() {
    let instances = [
        "<Actor name='twin'/>",
        "<Actor resource='idea'/>",
        "<Actor resource='nothing'/>",
        "<Actor><Splash remove='true'/></Actor>",
        "<Actor><Look Texture='missing'/></Actor>",
    ];
    for instance in instances {
        let (disk, world) = (Disk::new(), format!("{instance}\n").repeat(2 * limits::DIAGNOSTICS_PER_FILE));
        disk.write("base/actors/idea.xml", "<Actor abstract='true'/>");
        let library = disk.write("base/maps/w.xml", format!("<World>\n{world}</World>")).scan(&[]);
        let (definitions, mut found) = Definitions::resolve(&library, &schemas());
        found.extend(definitions.missing_assets(&library));
        assert_eq!(found.len(), limits::DIAGNOSTICS_PER_FILE, "{instance}");
        assert!(found.iter().all(|it| it.excerpt.as_deref() == Some(instance)), "{instance}");
    }
}

#[test]
fn an_instance_of_a_misspelt_actor_is_one_mistake() {
    let world = "<World><Actor resource='shots/rockte'><Splash remove='true'/></Actor></World>";
    let (_, lines) = with_rocket().write("base/maps/w.xml", world).resolve(&[]);
    assert_eq!(lines, ["base/maps/w.xml:1:15: error: there is no actor `shots/rockte`; did you mean `shots/rocket`?"]);
}

#[test]
fn axes_merge_one_by_one_through_every_kind_of_layer() {
    let disk = Disk::new();
    disk.write("base/actors/a.xml", "<Actor><TransformComponent Position='1 1 1'/></Actor>");
    disk.write("base/actors/b.xml", "<Actor extends='a'><TransformComponent Position.y='2'/></Actor>");
    disk.write(
        "base/maps/w.xml",
        "<World><Actor resource='b' name='i'><TransformComponent Position.z='3'/></Actor></World>",
    );
    let position =
        |disk: &Disk| setting(&clean(disk, &[]), "base:maps/w#i", "TransformComponent.Position").value.clone();
    assert_eq!(position(&disk), Value::Vector(Vec3::new(1.0, 2.0, 3.0)));
    disk.write("base/actors/p.xml", "<Patch with='TransformComponent'><TransformComponent Position='9 9 9'/></Patch>");
    assert_eq!(position(&disk), Value::Vector(Vec3::new(9.0, 9.0, 3.0)));
}

#[test]
fn the_fingerprint_follows_values_and_not_layout() {
    let disk = Disk::new();
    let of = |xml| clean(disk.write("base/actors/x.xml", xml), &[]).fingerprint();
    assert_eq!(
        of("<Actor><Splash radius='1'/></Actor>"),
        of("<!-- -->\n<Actor><Splash><radius>1.0</radius></Splash></Actor>")
    );
    assert_ne!(of("<Actor><Splash radius='1'/></Actor>"), of("<Actor><Splash radius='2'/></Actor>"));
}

#[test]
fn a_missing_asset_is_one_warning_and_a_shader_is_not_missing() {
    let disk = Disk::new();
    disk.write("base/art/gfx/spark.png", "").write("base/art/scripts/a.shader", "Gfx/Glow\n{\n}");
    disk.write("base/actors/x.xml", "<Actor><Look Frames='gfx/spark.tga, gfx/glow, gfx/sprak.png'/></Actor>")
        .write("base/actors/y.xml", "<Actor extends='x'/>");
    let missing = clean(&disk, &[]).missing_assets(&disk.scan(&[]));
    assert_eq!(
        disk.lines(&missing),
        ["base/actors/x.xml:1:14: warning: there is no image or shader `gfx/sprak.png`; did you mean `gfx/spark.png`?"]
    );
}

#[test]
fn diagnostics_name_their_cause() {
    use crate::DiagnosticCause::{Clash, UnknownComponent};
    let disk = Disk::new();
    disk.add_mod("a", "").add_mod("b", "").write("base/actors/x.xml", "<Actor><Health/><Splash/></Actor>");
    disk.write("a/actors/p.xml", "<Patch actor='x'><Health max='1'/><Splash remove='true'/><base.Gone/></Patch>");
    disk.write("b/actors/p.xml", "<Patch actor='x'><Health max='2'/><Splash radius='1'/></Patch>");
    disk.write("b/actors/q.xml", "<Patch with='Lost'/>").write("b/actors/r.xml", "<Actor><Absent/></Actor>");
    let diagnostics = Definitions::resolve(&disk.scan(&["a", "b"]), &crate::testing::schemas()).1;
    let causes = Vec::from_iter(diagnostics.into_iter().map(|it| *it.cause.unwrap()));
    let (unknown, clash) =
        (|name: &str| UnknownComponent { name: name.into() }, || Clash { mods: ["a".into(), "b".into()] });
    assert_eq!(causes, [unknown("Gone"), clash(), clash(), unknown("Lost"), unknown("Absent")]);
}
