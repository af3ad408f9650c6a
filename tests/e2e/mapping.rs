//! Making a map: `new map`, `compile`, playing a source, and shipping it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::workshop::Workshop;

fn with_new_map() -> Workshop {
    let workshop = Workshop::new();
    workshop.succeed(&["new", "map", "hall", "--no-content"]);
    workshop
}

#[test]
fn a_new_map_passes_its_test_and_lists_its_own_actors_for_the_editor() {
    let workshop = with_new_map();
    assert_eq!(workshop.succeed(&["check", "hall", "--no-content"]).out, "");
    workshop.succeed(&["test", "hall", "--no-content"]);

    let definitions = workshop.read("hall/.brushfire/trenchbroom/brushfire.fgd");
    let header = |class: &str| definitions.lines().find(|line| line.contains(&format!("= {class} :"))).unwrap();
    assert!(header("misc_beacon").starts_with("@PointClass") && header("func_door").starts_with("@SolidClass"));
    assert!(definitions.contains("\tlip(float) : \"lip\" : \"8\""), "{definitions}");
    let statue =
        "<PhysicsComponent Shape='Box'><RigidBodyTransform Position='0 0 48' Scale='32 32 96'/></PhysicsComponent>";
    workshop.write("hall/actors/statue.xml", format!("<Actor classname='prop_statue'>{statue}</Actor>"));
    workshop.succeed(&["editor", "hall", "--no-content"]);
    let definitions = workshop.read("hall/.brushfire/trenchbroom/brushfire.fgd");
    assert!(definitions.contains("size(-16 -16 0, 16 16 96) = prop_statue"), "{definitions}");
    let configuration = workshop.read("hall/.brushfire/trenchbroom/GameConfig.cfg");
    let configuration: serde_json::Value = serde_json::from_str(&configuration).unwrap();
    assert_eq!(configuration["faceattribs"]["contentflags"][27]["name"], "detail");
    assert!(workshop.path("hall/.brushfire/trenchbroom/assets/textures/common/caulk.png").is_file());
    let railgun = definitions.lines().find(|line| line.contains("= weapon_railgun :")).unwrap();
    let model = railgun.split_once("model({ \"path\": \"").unwrap().1.split('"').next().unwrap();
    assert!(workshop.path(&format!("hall/.brushfire/trenchbroom/assets/{model}")).is_file(), "{railgun}");
}

#[test]
fn compile_writes_a_map_or_reports_the_leak() {
    let workshop = with_new_map();
    let done =
        workshop.succeed(&["compile", "hall/maps/hall.map", "-o", "out.bsp", "--quick", "--no-content", "--json"]);
    assert_eq!(done.json()[0]["brushes"], workshop.succeed(&["inspect", "out.bsp", "--json"]).json()[0]["brushes"]);

    let source = workshop.read("hall/maps/hall.map");
    workshop.write("leaky.map", format!("{source}{{\n\"classname\" \"light\"\n\"origin\" \"0 0 999\"\n}}\n"));
    let failed = workshop.run(&["compile", "leaky.map", "--no-content", "--json"]);
    assert_eq!((failed.code, &failed.json()[0]["line"]), (Some(1), &(source.lines().count() + 1).into()));
    assert!(workshop.read("leaky.lin").starts_with("0.00 0.00 1000.00\n") && !workshop.path("leaky.bsp").exists());
    assert_eq!(workshop.run(&["compile", "leaky.map", "-o", "leaky.map"]).code, Some(1));
}

#[test]
fn a_packed_map_plays_without_being_compiled_again() {
    let workshop = with_new_map();
    workshop.succeed(&["pack", "hall", "-o", "hall.pk3", "--no-content"]);
    let cache = workshop.path("home/cache/maps");
    std::fs::remove_dir_all(&cache).unwrap();
    workshop.succeed(&["sim", "hall", "--mod", "hall.pk3", "--seconds", "0.1", "--no-content"]);
    assert!(!cache.exists());
}

#[test]
fn a_packed_mod_can_be_named_as_the_map_that_it_holds() {
    let workshop = with_new_map();
    workshop.write("hall/scripts/hello.lua", "print('the mod is in play')");
    let pack_and = |command| {
        workshop.succeed(&["pack", "hall", "-o", "download.zip", "--no-content"]);
        let address = if command == "serve" { &["--bind", "127.0.0.1:0"][..] } else { &[] };
        workshop.run(&[&[command, "download.zip", "--seconds", "0.1", "--no-content"], address].concat())
    };
    for command in ["sim", "serve"] {
        let ran = pack_and(command);
        assert!(ran.code == Some(0) && ran.out.contains("the mod is in play"), "{}", ran.err);
    }
    std::fs::rename(workshop.path("hall/maps/hall.map"), workshop.path("hall/maps/lobby.map")).unwrap();
    let ran = pack_and("sim");
    assert!(ran.code == Some(1) && ran.err.contains("name one of lobby, test_range, and add"), "{}", ran.err);
}

#[test]
fn a_saved_source_is_swapped_in_under_the_running_game() {
    let workshop = with_new_map();
    let script = r#"
        local Probe = behaviour("Probe", {})
        function Probe:tick()
            local floor = math.round(world.trace({ from = vec(0, 0, 100), to = vec(0, 0, -100), mask = "solid" }).position.z)
            if floor ~= self.state.floor then
                print(`floor {floor} after {self.state.floor}`)
                self.state.floor = floor
            end
        end"#;
    workshop.write("hall/scripts/probe.lua", script);
    workshop.write("hall/actors/beacon.xml", "<Actor classname='misc_beacon'><Probe/></Actor>");
    let mut command = workshop.command(&["sim", "hall", "--mod", "hall", "--watch", "--seconds", "60", "--no-content"]);
    let mut game = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(game.stdout.take().unwrap()).lines().map_while(Result::ok);
    let before = lines.next();
    let raised = workshop
        .read("hall/maps/hall.map")
        .replace("( 401 400 0 ) ( 400 400 0 ) ( 400 401 0 )", "( 1 0 8 ) ( 0 0 8 ) ( 0 1 8 )");
    workshop.write("hall/maps/hall.map", raised);
    let after = lines.next();
    game.kill().unwrap();
    game.wait().unwrap();
    assert_eq!([before.as_deref(), after.as_deref()], [Some("floor 0 after nil"), Some("floor 8 after 0")]);
}
