//! The limits of `docs/multiplayer.md`, just under and just over. Those of rates and time are the transport's tests.

use std::time::Duration;

use brushfire_sim::Data;

use super::{Game, TestClient, YARD};
use crate::{Conditions, Joining, limits};

#[test]
fn a_name_has_at_most_32_characters_even_with_its_number() {
    let mut game = Game::new("yard", &[]);
    for (letter, length) in [("é", 32), ("ü", 33), ("é", 32)] {
        let index = game.connect(|joining| joining.name = letter.repeat(length));
        game.until("a welcome", |game| game.server.clients().count() > index);
    }
    let names: Vec<_> = game.server.clients().map(|it| it.name).collect();
    assert_eq!(names, ["é".repeat(32), "ü".repeat(32), "é".repeat(30) + " 2"]);
}

#[test]
fn an_order_of_4_kib_arrives_and_a_larger_one_is_refused() {
    let files = [
        ("actors/ear.xml", r#"<Patch actor="base:players/player"><Ear/></Patch>"#),
        ("scripts/ear.lua", r#"behaviour("Ear").order = function(_, name, text) print(name, #text) end"#),
    ];
    let mut game = Game::new("yard", &files);
    game.join(Conditions::default());
    // Its name, the two lengths and the kind of its data take the rest.
    let longest = limits::ORDER_BYTES - 8;
    let mut order = |length| game.clients[0].net.order("note".into(), Data::Text("x".repeat(length).into()));
    assert_eq!(order(longest + 1), Err("on a server, an order may have at most 4096 bytes".into()));
    assert_eq!([(); 3].map(|()| order(longest)), [Ok(()), Ok(()), Ok(())]);
    game.until("the orders", |game| game.notes.iter().filter(|note| **note == "note\t4088").count() == 3);
}

#[test]
fn a_download_of_exactly_the_limit_is_made() {
    let sound = "x".repeat(1 << 20);
    let mut game = Game::new("yard", &[("sound/long.wav", &sound)]);
    let total = (sound.len() + YARD.iter().map(|(_, text)| text.len()).sum::<usize>()) as u64;
    assert!(game.refusal(|it| it.download_limit = total - 1).contains("over the limit"));
    game.connect(|it| it.download_limit = total);
    game.until("a player", |game| game.clients[0].player.is_some());
}

/// Elsewhere a long file with nothing written in it may take up its whole length.
#[cfg(unix)]
#[test]
fn the_cache_keeps_4_gib_besides_the_mods_in_play_even_when_nothing_is_downloaded() {
    let mut game = Game::new("yard", &[]);
    let (folder, own) = (tempfile::tempdir().unwrap(), game.sim.catalog().library.clone());
    let (cache, joining) = (folder.path().join("cache"), Joining::at(game.server.address(), "Guest"));
    game.clients.push(TestClient::with_mods(&mut game.network, joining, own, folder));
    std::fs::create_dir(&cache).unwrap();
    let files = [("oldest", 1), ("older", limits::CACHE_BYTES - 1), ("old", 1)];
    for (seconds, (name, size)) in files.into_iter().enumerate() {
        let file = std::fs::File::create(cache.join(name)).unwrap();
        file.set_len(size).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + Duration::from_secs(seconds as u64)).unwrap();
    }
    game.until("a player", |game| game.clients[0].player.is_some());
    assert_eq!(game.clients[0].notes, [""; 0]);
    assert_eq!(files.map(|(name, _)| cache.join(name).exists()), [false, true, true]);
}

#[test]
fn a_world_of_16_mib_is_sent_and_both_sides_hear_why_a_larger_one_is_not() {
    const SPARE: usize = 32 << 10;
    let files = [("actors/hoard.xml", "<Actor><Hoard/></Actor>"), ("scripts/hoard.lua", r#"behaviour("Hoard")"#)];
    let hoard = |bytes| format!(r#"world.spawn("trial:hoard"):state("Hoard").text = string.rep("x", {bytes})"#);
    let mut game = Game::new("yard", &files);
    game.join(Conditions::default());
    game.evaluate(&hoard(limits::WORLD_BYTES - SPARE));
    game.until("the hoard", |game| {
        game.clients[0].sim.as_ref().unwrap().world().actors().any(|live| &*live.archetype.id() == "trial:hoard")
    });
    let length = game.clients[0].read(r#"#world.find({ with = "Hoard" })[1]:state("Hoard").text"#);
    assert_eq!(length, (limits::WORLD_BYTES - SPARE).to_string());

    game.evaluate(&hoard(SPARE));
    game.until("the end", |game| game.clients[0].ended.is_some() && game.server.clients().count() == 0);
    let reason = game.clients[0].ended.clone().unwrap();
    assert!(reason.contains("over 16 MiB of the world"), "{reason}");
    assert!(game.notes.contains(&format!("Guest left: {reason}.")), "{:?}", game.notes);
}

#[test]
fn a_trace_looks_back_as_far_as_the_server_allows_and_never_over_a_second() {
    let files = [
        ("actors/probe.xml", r#"<Patch actor="base:players/player"><Probe/></Patch>"#),
        (
            "scripts/probe.lua",
            r#"behaviour("Probe").ticks_behind = function(_, runner)
                local met = world.trace { from = runner.position - vec(500, 0, 0), to = runner.position }
                return math.round((runner.mins.x - met.position.x) / runner.velocity.x / 0.008)
            end"#,
        ),
    ];
    // A trace of the next tick is one tick later still: these are 496 ms and 1,000 ms.
    for (millis, furthest) in [(500, 61), (1_000, 124), (1_008, 124)] {
        let mut game = Game::with("yard", &files, Vec::new(), |it| it.rewind = Duration::from_millis(millis));
        game.connect(|_| {});
        game.until("someone to remember for", |game| game.server.clients().count() == 1);
        let shooter = game.sim.join("Shooter").unwrap();
        game.evaluate(r#"runner = world.spawn("base:players/player", { position = vec(0, 500, 0) }) runner:steer { forward = 1 }"#);
        (0..250).for_each(|_| game.tick());
        let seen = [furthest - 1, furthest, furthest + 1].map(|ticks| {
            game.tick();
            let sim = &mut game.sim;
            let now = sim.world().tick();
            sim.set_view_tick(shooter, (now - ticks) as f64);
            sim.evaluate(r#"me:send("ticks_behind", runner)"#, Some(shooter)).unwrap().parse::<u64>().unwrap()
        });
        assert_eq!(seen, [furthest - 1, furthest, furthest], "with {millis} ms");
    }
}
