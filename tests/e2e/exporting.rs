//! `export`, and what a whole game keeps between runs.

use crate::workshop::Workshop;

const VISITS: &str = r#"local Visits = behaviour("Visits")
Visits:subscribe("started")
function Visits:started(event)
	storage.set("maps", (storage.get("maps") or 0) + 1)
	print("visit", storage.get("maps"), world.map(), event.carried and event.carried.word)
	if world.map() == "one" then
		world.request_map("two", { word = "hello" })
	end
end"#;

fn author() -> Workshop {
    let shop = Workshop::new();
    shop.add_mod("parts").write("parts/maps/two.xml", "<World/>").write("parts/LICENSE", "Share the parts.");
    shop.write(
        "tale/mod.xml",
        "<Mod id='tale' name='A Tale'><Requires mod='base'/><Requires mod='parts'/><Game start='one' icon='icons/quad'/></Mod>",
    );
    shop.write("tale/maps/one.xml", "<World/>").write("tale/scripts/visits.lua", VISITS);
    shop.write("tale/actors/visits.xml", "<Actor><RulesComponent default='true'/><Visits/></Actor>");
    shop
}

#[test]
fn sim_follows_a_change_of_map_and_keeps_storage_only_when_asked() {
    let shop = author();
    let sim =
        |more: &[&str]| shop.succeed(&[&["sim", "one", "--seconds=0.1", "--mod=tale", "--mod=parts"], more].concat());
    assert!(sim(&["--json"]).out.lines().last().unwrap().contains(r#""map":"two""#));
    for (more, visit) in [(&[][..], 2), (&["--storage=kept"], 2), (&["--storage=kept"], 4), (&[], 2)] {
        let out = sim(more).out;
        assert!(out.contains(&format!("visit\t{visit}\ttwo\thello")), "{out}");
    }
    assert!(!shop.path("home/storage").exists());
}

#[test]
fn an_export_plays_its_mod_alone_from_its_own_folder_and_can_be_modded() {
    let shop = author();
    for _ in 0..2 {
        shop.succeed(&["export", "tale", "--mod=parts", "-o", "out"]);
    }
    ["tale", "parts"].iter().for_each(|source| std::fs::remove_dir_all(shop.path(source)).unwrap());
    let licences = shop.read("out/LICENSES.txt");
    assert!(licences.contains("Share the parts.") && licences.contains("Apache License"));
    assert!(shop.path("out/game.data/icon.png").exists());

    let player = Workshop::running(shop.path("out/tale"));
    assert!(player.succeed(&["sim", "one", "--seconds=0.1"]).out.contains("two\thello"));
    assert!(player.run(&["sim", "oa_dm1", "--seconds=0"]).err.contains("no map"), "OpenArena is not looked for");
    player.succeed(&["shot", "two", "--size=64x48", "-o", "two.png"]);

    player
        .write("more/mod.xml", "<Mod id='more'><Requires mod='tale'/></Mod>")
        .write("more/maps/three.xml", "<World/>");
    let in_own_folder = |arguments: &[&str]| {
        let mut command = player.command(arguments);
        command.env_remove("BRUSHFIRE_HOME").env("XDG_DATA_HOME", player.path("data"));
        assert!(command.output().unwrap().status.success(), "{arguments:?}");
    };
    in_own_folder(&["install", "more"]);
    in_own_folder(&["sim", "three", "--seconds=0"]);
    assert!(player.path("data/tale/mods/more.pk3").exists() && !player.path("data/brushfire").exists());
}

#[test]
fn an_export_is_refused_where_it_would_harm_or_not_work() {
    let shop = author();
    shop.write("full/notes.txt", "mine").write("not_a_program", "text");
    for (more, complaint) in [
        (&["-o", "full"][..], "neither empty nor an earlier export"),
        (&["-o", "tale/out"], "inside the mod"),
        (&["-o", "out", "--runtime=not_a_program"], "not a Brushfire program"),
    ] {
        let ran = shop.run(&[&["export", "tale", "--mod=parts"], more].concat());
        assert!(ran.code == Some(1) && ran.err.contains(complaint), "{ran:?}");
    }
    assert!(shop.read("full/notes.txt") == "mine" && !shop.path("out").exists());
}

#[test]
fn an_export_that_cannot_be_finished_leaves_the_earlier_one_whole() {
    let shop = author();
    shop.succeed(&["export", "tale", "--mod", "parts", "-o", "out", "--no-content"]);
    let data = |shop: &Workshop| std::fs::read_dir(shop.path("out/game.data")).map(Iterator::count).ok();
    let before = data(&shop);
    // A folder in the program's place cannot be replaced by a file, as a running program cannot on Windows.
    let program = shop.path(&format!("out/tale{}", std::env::consts::EXE_SUFFIX));
    std::fs::remove_file(&program).and_then(|()| std::fs::create_dir_all(program.join("in the way"))).unwrap();
    shop.run(&["export", "tale", "--mod", "parts", "-o", "out", "--no-content"]);
    assert!(before > Some(0) && data(&shop) == before);
}
