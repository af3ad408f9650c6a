use std::path::Path;

use crate::workshop::{REPOSITORY, Ran, Workshop};

/// Each diagnostic as `file:line:column severity`, with its message.
fn found(ran: &Ran) -> Vec<(String, String)> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().replace('\\', "/");
    let place = |it: &serde_json::Value| {
        format!("{}:{}:{} {}", text(&it["file"]), it["line"], it["column"], text(&it["severity"]))
    };
    ran.json().iter().map(|it| (place(it), text(&it["message"]))).collect()
}

#[track_caller]
fn assert_found(ran: &Ran, expected: &[(&str, &str)]) {
    let found = found(ran);
    let agree =
        found.iter().zip(expected).all(|((place, message), (at, words))| place == at && message.contains(words));
    assert!(agree && found.len() == expected.len(), "{found:#?}");
}

#[test]
fn base_and_the_examples_are_clean() {
    let shop = Workshop::new();
    let examples =
        std::fs::read_dir(format!("{REPOSITORY}/examples")).into_iter().flatten().flatten().map(|it| it.path());
    for folder in examples.filter(|it| it.join("mod.xml").is_file()).chain([REPOSITORY.into()]) {
        let manifest = std::fs::read_to_string(folder.join("mod.xml")).unwrap();
        let needs = manifest.split("<Requires mod=\"").skip(1).filter_map(|rest| rest.split('"').next());
        let siblings = needs.map(|id| format!("{REPOSITORY}/examples/{id}")).filter(|it| Path::new(it).is_dir());
        let options: Vec<String> = siblings.map(|it| format!("--mod={it}")).collect();
        let mut arguments = vec!["check", "--no-content", folder.to_str().unwrap()];
        arguments.extend(options.iter().map(String::as_str));
        let ran = shop.succeed(&arguments);
        assert_eq!(ran.out + &ran.err, "");
    }
}

#[test]
fn a_module_of_base_blames_its_callers_line() {
    let shop = Workshop::new();
    let calls = [
        ("damage", "is_living({ actor = me })", "pass its `actor`"),
        ("damage", "splash(me.position, 'far', { amount = 1 })", "the radius should be a finite number"),
        ("weapons/weapon", "give(me, 'base:projectiles/rocket')", "the full id of a weapon"),
        ("weapons/weapon", "ammo(me)", "an actor with a Weapon"),
        ("teleport", "send(me, me.position)", "the angles should be a finite vector"),
        ("targets", "use(me)", "the name should be a string"),
        ("stage", "tap(me, 'fire')", "the test's `t`"),
    ];
    let test = |(module, call, _)| {
        format!("test('it', function(t) local me = t:add_player() require('@base/{module}').{call} end)\n")
    };
    let ran = shop.add_mod("m").write("m/tests/t.lua", calls.map(test).concat()).run(&[
        "test",
        "m",
        "--no-content",
        "--json",
    ]);
    for (line, (result, (.., words))) in (1..).zip(ran.json().iter().zip(calls)) {
        let error = &result["diagnostics"][0];
        assert!(error["line"] == line && error["message"].as_str().unwrap().contains(words), "{error}");
    }
    assert_eq!(ran.json().last().unwrap()["failed"], calls.len());
}

#[test]
fn one_run_finds_every_kind_of_mistake() {
    let shop = Workshop::new();
    let script = "local count = 0
local Homing = behaviour('Homing', { rate = prop.number(1, 'Turning', { min = 0 }) })
function Homing:tikc() end
function Homing:spawn()
  count += 1
  print(self.props.rtae, wolrd)
  self:after(1, 'lokc')
  world.sound('sound/none.wav')
end
function Homing:lock() world.spawn('misile') end";
    shop.add_mod("m").write("m/scripts/homing.lua", script).write("m/scripts/syntax.lua", "\nlocal x = = 1");
    shop.write("m/scripts/screens/s.lua", "screen('S', { zz = 1 })")
        .write("m/tests/t.lua", "test('t', function(t) prnit(1) end)");
    shop.write("m/actors/broken.xml", "<Actor>\n<Homing>\n</Actor>")
        .write("m/actors/cycle.xml", "<Actor extends='cycle'/>");
    let missile = "<Actor extends='base:projectiles/rockte'>\n<Homming/>\n<Homing rate='-1' rat='1'/>\n<MeshRenderComponent Mesh='none.md3' Shadow='7'/>\n</Actor>";
    let ran = shop.write("m/actors/missile.xml", missile).run(&["check", "m", "--json"]);
    let expected = [
        ("m/actors/broken.xml:3:3 error", "`<Homing>` from line 2 is open"),
        ("m/actors/cycle.xml:1:8 error", "cycle"),
        ("m/actors/missile.xml:1:8 error", "did you mean `base:projectiles/rocket`?"),
        ("m/actors/missile.xml:2:2 error", "did you mean `Homing`?"),
        ("m/actors/missile.xml:3:9 error", "the least is 0"),
        ("m/actors/missile.xml:3:19 error", "did you mean `rate`?"),
        ("m/actors/missile.xml:4:22 warning", "no model `none.md3`"),
        ("m/actors/missile.xml:4:38 error", "expected `true` or `false`"),
        ("m/scripts/homing.lua:3:17 warning", "did you mean `tick`?"),
        ("m/scripts/homing.lua:5:3 error", "self.state"),
        ("m/scripts/homing.lua:6:20 error", "did you mean `rate`?"),
        ("m/scripts/homing.lua:6:26 error", "did you mean `world`?"),
        ("m/scripts/homing.lua:7:17 error", "did you mean `lock`?"),
        ("m/scripts/homing.lua:8:15 warning", "no sound `sound/none.wav`"),
        ("m/scripts/homing.lua:10:36 error", "did you mean `missile`?"),
        ("m/scripts/screens/s.lua:1:15 error", "zz"),
        ("m/scripts/syntax.lua:2:11 error", "got '='"),
        ("m/tests/t.lua:1:23 error", "did you mean `print`?"),
    ];
    assert_found(&ran, &expected);
    assert_eq!(ran.code, Some(1));
}

#[test]
fn lua_saved_by_windows_loads_and_errors_keep_their_place() {
    let script = "\u{feff}-- café\r\nlocal Gun = behaviour('Gun')\r\nfunction Gun:spawn() print('é', missing) end\r\n";
    let utf16: Vec<u8> = script.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [script.as_bytes(), &utf16] {
        let shop = Workshop::new();
        shop.add_mod("m").write("m/Scripts/Gun.LUA", bytes).write("m/actors/gun.xml", "<Actor><Gun/></Actor>");
        assert_found(
            &shop.run(&["check", "m", "--json"]),
            &[("m/Scripts/Gun.LUA:3:33 error", "`missing` is not defined")],
        );
    }
}

#[test]
fn a_clash_with_an_installed_mod_is_a_warning_for_either() {
    let shop = Workshop::new();
    for (id, speed) in [("a", 1), ("b", 2)] {
        let patch = format!("<Patch actor='base:projectiles/rocket'><Projectile speed='{speed}'/></Patch>");
        shop.add_mod(id).write(&format!("{id}/actors/p.xml"), patch).succeed(&["install", id]);
    }
    for id in ["a", "b"] {
        let found = found(&shop.succeed(&["check", id, "--json"]));
        assert!(found.len() == 1 && found[0].0.ends_with("warning") && found[0].1.contains("`b` wins"), "{found:?}");
    }
}

#[test]
fn the_wrong_letter_case_works_with_a_warning() {
    let shop = Workshop::new();
    shop.write("m/Mod.xml", "<Mod id='m'/>")
        .write("m/art/Glow.png", std::fs::read(format!("{REPOSITORY}/art/gfx/brushfire/bubble.png")).unwrap());
    shop.write("m/actors/x.xml", "<Actor><BoxRenderComponent Texture='glow.png'/></Actor>");
    let expected = [("m/Mod.xml:1:1 warning", "letter case"), ("m/actors/x.xml:1:28 warning", "`art/Glow.png`")];
    assert_found(&shop.succeed(&["check", "m", "--json"]), &expected);
}

#[test]
fn a_slip_in_a_shader_script_is_found() {
    let shop = Workshop::new();
    shop.add_mod("m")
        .write("m/scripts/m.shader", "glow\n{\n  {\n    map $whiteimage\n    blendFunc GL_OEN GL_ONE\n  }\n}\n");
    let ran = shop.run(&["check", "m"]);
    assert!(ran.code == Some(1) && ran.out.contains("m.shader:5"), "{ran:?}");
}

#[test]
fn seconds_without_their_unit_and_a_misspelt_action_are_found() {
    let shop = Workshop::new();
    let gun = |weapon: &str| format!("<Actor extends='base:weapons/railgun'>\n{weapon}</Actor>");
    shop.add_mod("m").write("m/actors/gun.xml", gun("<Weapon interval='0.4'/>"));
    shop.write("m/actors/other.xml", gun("<Weapon><Mode action='altfire'/></Weapon>"));
    let found = shop.run(&["check", "m"]).out;
    for part in ["gun.xml:2", "did you mean `0.4s`", "other.xml:2", "did you mean `alt_fire`"] {
        assert!(found.contains(part), "{found}");
    }
}

#[test]
fn slips_in_a_table_of_options_are_found() {
    let shop = Workshop::new();
    let logic = "local It = behaviour('It')\nfunction It:spawn()\nworld.find { with = 'Helth' }\nworld.trace { form = vec(0, 0, 0) }\nend";
    let screen = "local It = screen('it')\nfunction It:draw() ui.text('a', { colour = '#fff' }) end";
    shop.add_mod("m").write("m/scripts/it.lua", logic).write("m/scripts/screens/it.lua", screen);
    let found = shop.run(&["check", "m"]).out;
    for part in ["it.lua:3:21", "`Health`", "it.lua:4:15", "`from`", "it.lua:2:35", "`color`"] {
        assert!(found.contains(part), "{found}");
    }
}
