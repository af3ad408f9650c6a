use std::fs;

use crate::workshop::Workshop;

#[test]
fn every_new_mod_is_clean_passes_its_test_and_plays_once_installed() {
    let (author, player) = (Workshop::new(), Workshop::new());
    for kind in ["weapon", "pickup", "trigger", "ai", "monster", "shader"] {
        let (folder, archive) = (format!("My {kind}"), player.path(&format!("{kind}.pk3")));
        author.succeed(&["new", kind, &folder]);
        assert_eq!(
            author.succeed(&["check", &folder]).out + &author.succeed(&["check", &folder, "--no-content"]).out,
            ""
        );
        author.succeed(&["test", &folder]);
        author.succeed(&["pack", &folder, "-o", archive.to_str().unwrap()]);
        assert_eq!(
            player.succeed(&["install", &format!("{kind}.pk3"), "--json"]).json()[0]["id"],
            format!("my_{kind}")
        );
    }
    assert!(player.succeed(&["mods", "--json"]).json().iter().all(|it| it["status"] == "enabled"));

    let sees_them_all = "test('all four are to hand', function(t)
        t:load_map('oa_dm1')
        local player = t:add_player {}
        t:equal(player:state('Inventory').held.id, 'my_weapon:gun')
        for _, id in { 'my_pickup:boots', 'my_trigger:pad', 'my_ai:stalker' } do
            local offset = world.find({ is = id })[1].position - player.position
            t:ok(vector.magnitude(offset) < 200 and vector.dot(unit(offset), player.forward) > 0.7, id)
        end
    end)";
    let needs: String =
        ["base", "my_weapon", "my_pickup", "my_trigger", "my_ai"].map(|id| format!("<Requires mod='{id}'/>")).concat();
    player.write("probe/mod.xml", format!("<Mod id='probe'>{needs}</Mod>")).write("probe/tests/all.lua", sees_them_all);
    player.succeed(&["test", "probe"]);
}

#[test]
fn new_never_overwrites() {
    let shop = Workshop::new();
    let ran = shop.write("mine/mod.xml", "my work").run(&["new", "weapon", "mine"]);
    assert!(ran.code == Some(1) && ran.err.contains("not an empty folder") && shop.read("mine/mod.xml") == "my work");
    assert_eq!(shop.run(&["new", "vehicle", "other"]).code, Some(2));
}

#[test]
fn packing_twice_is_identical_and_a_changed_byte_is_told_apart() {
    let shop = Workshop::new();
    let pack = |script: &str, archive: &str| {
        shop.add_mod("m").write("m/scripts/a.lua", script).succeed(&["pack", "m", "-o", archive]);
        (fs::read(shop.path(archive)).unwrap(), shop.succeed(&["install", archive]).out)
    };
    let (first, second, third) = (pack("return 1", "1.pk3"), pack("return 1", "2.pk3"), pack("return 2", "3.pk3"));
    assert!(first.0 == second.0 && second.1.contains("replaces an identical copy"));
    assert!(third.1.contains("replaces a different build, 1.0.0"), "{}", third.1);
}

#[test]
fn pack_refuses_mistakes_and_borrowed_art() {
    let shop = Workshop::new();
    let refusal = || {
        let ran = shop.run(&["pack", "m", "-o", "m.pk3", "--content", "art"]);
        assert!(ran.code == Some(1) && !shop.path("m.pk3").exists());
        ran.out
    };
    shop.add_mod("m").write("art/theirs.png", "").write("m/scripts/a.lua", "return nothing");
    assert!(refusal().contains("`nothing` is not defined"));
    shop.write("m/scripts/a.lua", "")
        .write("m/actors/x.xml", "<Actor><BoxRenderComponent Texture='theirs.png'/></Actor>");
    assert!(refusal().contains("`theirs.png` is borrowed"));
    shop.write("m/mod.xml", "<Mod id='m'><Content name='Their game'/></Mod>").succeed(&[
        "pack",
        "m",
        "-o",
        "m.pk3",
        "--content",
        "art",
    ]);
    assert!(shop.succeed(&["install", "m.pk3"]).out.contains("Their game"));
}

#[test]
fn a_broken_mod_is_listed_with_its_reason_and_the_others_run() {
    let shop = Workshop::new();
    shop.add_mod("good").write("good/actors/x.xml", "<Actor/>").succeed(&["install", "good"]);
    let installed = shop.add_mod("bad").write("bad/scripts/a.lua", "error('boom')").succeed(&["install", "bad"]);
    assert!(installed.err.contains("`bad` is left out"), "{}", installed.err);
    let statuses = || {
        Vec::from_iter(
            shop.succeed(&["mods", "--json"])
                .json()
                .iter()
                .map(|it| format!("{} {}", it["id"], it["status"]).replace('"', "")),
        )
    };
    assert_eq!(statuses(), ["good enabled", "bad left out"]);
    assert!(shop.succeed(&["mods"]).out.contains("a.lua:1:1: error: boom"));
    shop.succeed(&["inspect", "good:x"]);

    shop.succeed(&["mods", "remove", "bad"]);
    shop.succeed(&["mods", "disable", "good"]);
    assert_eq!((statuses(), shop.run(&["inspect", "good:x"]).code), (vec!["good disabled".into()], Some(1)));
    shop.succeed(&["mods", "enable", "good"]);
    assert_eq!((statuses(), shop.run(&["mods", "enable", "bad"]).code), (vec!["good enabled".into()], Some(1)));
}
