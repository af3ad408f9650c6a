//! Getting in, getting the mods, and leaving.

use brushfire_content::find_openarena;

use super::Game;
use crate::Conditions;

#[test]
fn a_server_takes_a_password_and_has_a_limit() {
    let mut game = Game::with("yard", &[], Vec::new(), |it| (it.password, it.max_players) = (Some("sesame".into()), 2));
    assert_eq!(game.refusal(|_| {}), "the server needs a password");
    assert_eq!(game.refusal(|it| it.password = Some("Sesame".into())), "the password is wrong");
    for name in ["  Twin\u{7}\u{202e}", "twin"] {
        let index = game.connect(|it| (it.password, it.name) = (Some("sesame".into()), name.into()));
        game.until("a player", |game| game.clients[index].player.is_some());
    }
    assert_eq!(game.server.clients().map(|it| it.name).collect::<Vec<_>>(), ["Twin", "twin 2"]);
    assert_eq!(game.refusal(|it| it.password = Some("sesame".into())), "the server is full: it takes 2 players");

    assert!(game.server.kick("TWIN 2") && !game.server.kick("nobody"));
    game.until("the kick", |game| game.clients[1].ended.is_some() && game.sim.world().players().len() == 1);
    assert_eq!(game.clients[1].ended.as_deref(), Some("the server's owner removed you"));
    game.clients.clear();
    game.until("the other to leave", |game| game.sim.world().players().is_empty());
    assert_eq!(game.notes.last().unwrap(), "Twin left.");
}

#[test]
fn a_client_downloads_only_what_it_lacks_and_follows_edits_and_map_changes() {
    let slow = |speed| format!(r#"<Patch actor="base:players/player"><MovementComponent speed="{speed}"/></Patch>"#);
    let files = [
        ("actors/slow.xml", &*slow(100)),
        ("tests/private.lua", "-- hush"),
        ("notes.txt", "hush"),
        ("sound/empty.wav", ""),
    ];
    let mut game = Game::new("yard", &files);
    ["Bot 1", "Bot 2"].into_iter().for_each(|name| _ = game.sim.join_as(name, true, None).unwrap());
    game.join(Conditions::default());
    let speed = r#"me:props("MovementComponent").speed"#;
    assert_eq!(game.clients[0].read(speed), "100");
    assert_eq!(game.clients[0].sim.as_ref().unwrap().fingerprint(), game.sim.fingerprint());
    assert!(game.clients[0].net.stats.bytes[0] < 200_000, "base is not downloaded");
    let cached = std::fs::read_dir(game.clients[0].folder.path().join("cache")).unwrap();
    assert!(cached.flatten().all(|file| !std::fs::read(file.path()).unwrap().ends_with(b"hush")));
    assert!(!game.clients[0].folder.path().join("home/mods").exists());

    game.edit("actors/slow.xml", slow(150).as_bytes());
    game.until("the edit", |game| game.clients[0].sim.as_ref().unwrap().fingerprint() == game.sim.fingerprint());
    assert_eq!(game.clients[0].read(speed), "150");

    game.change_map("range");
    ["Bot 1", "Bot 2"].into_iter().for_each(|name| _ = game.sim.join_as(name, true, None).unwrap());
    game.until("the next map", |game| {
        let client = &game.clients[0];
        client.player.is_some() && client.sim.as_ref().unwrap().world().settings().map.as_deref() == Some("range")
    });
    assert_eq!(game.clients[0].read("#world.players(), me.name"), "3\tGuest");

    let Game { mut network, server, mut clients, .. } = game;
    drop(server);
    network.flush();
    clients[0].frame(network.now);
    assert_eq!(clients[0].ended.as_deref(), Some("the server has stopped"));
}

#[test]
fn missing_content_is_named_and_never_sent() {
    let mut game = Game::with("oa_dm1", &[], vec![find_openarena().expect("OpenArena's data is installed")], |_| {});
    let refusal = game.refusal(|_| {});
    for part in ["maps/oa_dm1.bsp", ".pk3` in `baseoa`", "--content"] {
        assert!(refusal.contains(part), "{refusal}");
    }
}

#[test]
fn a_download_over_the_limit_is_refused_before_it_starts() {
    let mut game = Game::new("yard", &[("sound/long.wav", &"x".repeat(3 << 20))]);
    let refusal = game.refusal(|it| it.download_limit = 2 << 20);
    assert_eq!(refusal, "the server's mods need a download of 4 MiB, over the limit of 2; --download-limit raises it");
}
