//! Getting in, getting the mods, and leaving.

use brushfire_content::find_openarena;

use super::Party;
use crate::Conditions;

#[test]
fn the_door_takes_a_password_and_has_a_limit() {
    let mut party =
        Party::with("yard", &[], Vec::new(), |it| (it.password, it.most_players) = (Some("sesame".into()), 2));
    assert_eq!(party.refusal(|_| {}), "the server needs a password");
    assert_eq!(party.refusal(|it| it.password = Some("Sesame".into())), "the password is wrong");
    for name in ["  Twin\u{7}\u{202e}", "twin"] {
        let index = party.knock(|it| (it.password, it.name) = (Some("sesame".into()), name.into()));
        party.until("a player", |party| party.visitors[index].player.is_some());
    }
    assert_eq!(party.server.attendance().map(|it| it.name).collect::<Vec<_>>(), ["Twin", "twin 2"]);
    assert_eq!(party.refusal(|it| it.password = Some("sesame".into())), "the server is full: it takes 2 players");

    assert!(party.server.kick("TWIN 2") && !party.server.kick("nobody"));
    party.until("the kick", |party| party.visitors[1].ended.is_some() && party.server.sim.world().players().len() == 1);
    assert_eq!(party.visitors[1].ended.as_deref(), Some("the server's owner removed you"));
    party.visitors.clear();
    party.until("the other to leave", |party| party.server.sim.world().players().is_empty());
    assert_eq!(party.notes.last().unwrap(), "Twin left.");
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
    let mut party = Party::new("yard", &files);
    party.server.set_bots(2).unwrap();
    party.join(Conditions::default());
    let speed = r#"me:props("MovementComponent").speed"#;
    assert_eq!(party.visitors[0].read(speed), "100");
    assert_eq!(party.visitors[0].sim.as_ref().unwrap().fingerprint(), party.server.sim.fingerprint());
    assert!(party.visitors[0].client.meter.bytes[0] < 200_000, "base is not downloaded");
    let cached = std::fs::read_dir(party.visitors[0].folder.path().join("cache")).unwrap();
    assert!(cached.flatten().all(|file| !std::fs::read(file.path()).unwrap().ends_with(b"hush")));
    assert!(!party.visitors[0].folder.path().join("home/mods").exists());

    party.edit("actors/slow.xml", slow(150).as_bytes());
    party.until("the edit", |party| {
        party.visitors[0].sim.as_ref().unwrap().fingerprint() == party.server.sim.fingerprint()
    });
    assert_eq!(party.visitors[0].read(speed), "150");

    party.logic(r#"world.request_map("range")"#);
    party.until("the next map", |party| {
        let visitor = &party.visitors[0];
        visitor.player.is_some() && visitor.sim.as_ref().unwrap().world().settings().map.as_deref() == Some("range")
    });
    assert_eq!(party.visitors[0].read("#world.players(), me.name"), "3\tGuest");

    let Party { server, mut visitors, .. } = party;
    drop(server);
    for _ in (0..4_000).take_while(|_| {
        visitors[0].frame();
        visitors[0].ended.is_none()
    }) {
        std::thread::sleep(super::TICK);
    }
    assert_eq!(visitors[0].ended.as_deref(), Some("the server has stopped"));
}

#[test]
fn missing_content_is_named_and_never_sent() {
    let mut party = Party::with("oa_dm1", &[], vec![find_openarena().expect("OpenArena's data is installed")], |_| {});
    let refusal = party.refusal(|_| {});
    for part in ["maps/oa_dm1.bsp", ".pk3` in `baseoa`", "--content"] {
        assert!(refusal.contains(part), "{refusal}");
    }
}

#[test]
fn a_download_over_the_limit_is_refused_before_it_starts() {
    let mut party = Party::new("yard", &[("sound/long.wav", &"x".repeat(3 << 20))]);
    let refusal = party.refusal(|it| it.download_limit = 2 << 20);
    assert_eq!(refusal, "the server's mods need a download of 4 MiB, over the limit of 2; --download-limit raises it");
}
