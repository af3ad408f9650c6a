//! What a client is told.

use brushfire_content::find_openarena;
use brushfire_sim::Data;

use super::{Game, TestClient, bad_link};
use crate::{Conditions, Joining};

const KEEPERS: [(&str, &str); 3] = [
    ("actors/keeper.xml", r#"<Actor><BoxRenderComponent/><Open/><Secret/></Actor>"#),
    (
        "scripts/keepers.lua",
        r#"behaviour("Open") behaviour("Secret", {}, { sent_to = "nobody" }) behaviour("Beacon", {}, { sent_to = "everyone" })"#,
    ),
    ("actors/eye.xml", "<Actor><ViewpointComponent/></Actor>"),
];

#[test]
fn state_is_replicated_unless_it_is_sent_to_nobody() {
    let mut game = Game::new("yard", &KEEPERS);
    game.join(Conditions::default());
    game.evaluate(
        r#"it = world.spawn("trial:keeper", { name = "it", position = vec(1.3, 2, 3), props = { BoxRenderComponent = { Size = vec(7, 7, 7) } } })
        it:state("Open").list = { 1, "two", { me } } it:state("Secret").word = "hush" it:tally("points", 4)"#,
    );
    let has_it = |game: &Game| {
        game.clients[0].sim.as_ref().unwrap().world().actors().any(|it| it.actor.name.as_deref() == Some("it"))
    };
    game.until("the actor", has_it);
    let facts = r#"local it = world.find({ name = "it" })[1]
        return it:state("Open").list[3][1] == me, it:state("Secret").word, it:tally("points"), it:props("BoxRenderComponent").Size.x, it.position.x"#;
    assert_eq!(game.clients[0].read(facts), "true\tnil\t4\t7\t1.25");
    game.evaluate("it:remove()");
    game.until("it to go", |game| !has_it(game));
}

#[test]
fn what_is_behind_walls_is_not_sent_but_the_scores_are() {
    let content = vec![find_openarena().expect("OpenArena's data is installed")];
    let mut game = Game::with("oa_dm4", &KEEPERS, content.clone(), |_| {});
    game.clients.push(TestClient::new(&mut game.network, Joining::at(game.server.address(), "Guest"), content));
    game.until("a player", |game| game.clients[0].player.is_some());
    let other = game.sim.join("Other").unwrap();
    game.evaluate(
        r#"other = world.players()[2] other:tally("frags", 3)
        for _, point in world.find { with = "SpawnPoint" } do
            for _, beacon in { {}, { Beacon = {} } } do world.spawn("trial:keeper", { position = point.position, props = beacon }) end
        end"#,
    );
    let counts = r#"#world.find { with = "Open" }, #world.find { with = "Beacon" }"#;
    let all: Vec<usize> = game.evaluate(counts).split('\t').map(|count| count.parse().unwrap()).collect();
    let has_turn = |game: &Game, turn: f64| {
        let world = game.clients[0].sim.as_ref().unwrap().world();
        world.get(other).is_some_and(|live| live.actor.tallies.get("turn") == Some(&turn))
    };
    let mut hidden = 0;
    for point in 1..=all[1] {
        game.evaluate(&format!(
            r#"other.position = world.find({{ with = "SpawnPoint" }})[{point}].position + vec(0, 0, 9)"#
        ));
        game.evaluate(r#"other.movement = "frozen" other:tally("turn", 1)"#);
        game.until("the update", |game| has_turn(game, point as f64));
        let known = game.clients[0].read(
            r#"local it = world.players()[2] return it:tally("frags"), it.visible, it:state("Health").health ~= nil"#,
        );
        let is_hidden = game.clients[0].position(other).unwrap().distance(game.position(other)) > 1.0;
        assert!(known == "3\tfalse\tfalse" || known == "3\ttrue\ttrue" && !is_hidden, "{known}");
        hidden += usize::from(is_hidden);
    }
    assert!((1..all[1]).contains(&hidden), "{hidden} of {all:?}");
    let received: Vec<usize> = game.clients[0].read(counts).split('\t').map(|count| count.parse().unwrap()).collect();
    assert!(received[0] < all[0] && received[1] == all[1], "{received:?} of {all:?}");

    // Only a viewpoint that is the player's own, or public, shows them more.
    let seen = |game: &mut Game| game.clients[0].read(r#"#world.find { with = "Open" }"#).parse::<usize>().unwrap();
    let mut watch_all = |owner: &str, public: bool| {
        game.evaluate(&format!(
            r#"for _, it in world.find {{ is = "trial:eye" }} do it:remove() end
            for _, point in world.find {{ with = "SpawnPoint" }} do
                local props = {{ ViewpointComponent = {{ Public = {public} }} }}
                world.spawn("trial:eye", {{ position = point.position, owner = {owner}, props = props }})
            end
            other:tally("turn", 1)"#
        ));
        let turn: f64 = game.evaluate(r#"other:tally("turn")"#).parse().unwrap();
        game.until("the update", |game| has_turn(game, turn));
        seen(&mut game)
    };
    let seen = [("world.players()[1]", false), ("other", false), ("other", true)].map(|it| watch_all(it.0, it.1));
    assert_eq!(seen, [all[0], received[0], all[0]]);
}

#[test]
fn a_crowd_too_large_for_one_snapshot_takes_turns() {
    let mote = r#"<Actor><BoxRenderComponent/><MotionComponent mask="none" gravity="90"/></Actor>"#;
    let mut game = Game::new("yard", &[("actors/mote.xml", mote)]);
    game.join(bad_link(60, 0.05));
    game.evaluate(r#"for n = 1, 1500 do world.spawn("trial:mote", { position = vec(n, n % 37, 0), velocity = vec(n % 91, n % 53, 400) }) end"#);
    let population = |game: &Game| game.clients[0].sim.as_ref().unwrap().world().population();
    game.until("all of them", |game| population(game) == game.sim.world().population());
    game.evaluate(
        r#"for _, it in world.find { is = "trial:mote" } do it:drop("MotionComponent") it.velocity = vector.zero end"#,
    );
    game.until("each to be where it is", |game| {
        let is_right = |live: &brushfire_sim::LiveActor| {
            game.clients[0].position(live.id).is_some_and(|it| it.distance(live.actor.position) < 0.2)
        };
        game.sim.world().actors().all(is_right)
    });
    assert!(game.clients[0].net.stats.samples.iter().all(|sample| sample.bytes.unwrap_or(0) < 4_000));
}

#[test]
fn chat_reaches_everyone_as_plain_text_and_a_flood_is_cut_short() {
    let mut game = Game::new("yard", &[]);
    game.join(Conditions::default());
    game.join(Conditions::default());
    game.clients[1].events.clear();
    for _ in 0..250 {
        game.clients[0].net.order("say".into(), Data::Text("hello\x1b[2J".into())).unwrap();
    }
    game.until("the lines", |game| game.clients[1].count("chat") >= 5);
    game.run(30);
    assert_eq!(game.clients[1].count("chat"), 5);
    assert_eq!(game.notes.last().unwrap(), "Guest: hello [2J");
    assert!(game.clients[0].net.order("say".into(), Data::Bytes(vec![0; 5_000])).unwrap_err().contains("4096 bytes"));
}

#[test]
fn an_actor_of_nothing_but_secrets_is_not_sent_until_it_has_more() {
    let mut game = Game::new("yard", &[KEEPERS[0], KEEPERS[1], ("actors/hermit.xml", "<Actor><Secret/></Actor>")]);
    game.join(Conditions::default());
    let hermits = |game: &Game| {
        let world = game.clients[0].sim.as_ref().unwrap().world();
        world.actors().filter(|live| live.archetype.is("trial:hermit")).count()
    };
    game.evaluate(r#"for _ = 1, 50 do last = world.spawn("trial:hermit") end last:add("Open")"#);
    game.until("the one", |game| hermits(game) > 0);
    assert_eq!(hermits(&game), 1);
    game.evaluate(r#"last:drop("Open")"#);
    game.until("it to go", |game| hermits(game) == 0);
}

#[test]
fn clients_whose_snapshots_are_of_different_ticks_all_follow_the_world() {
    let mut game = Game::new("yard", &KEEPERS);
    (0..18).for_each(|_| _ = game.connect(|_| {}));
    game.until("the players", |game| game.clients.iter().all(|client| client.player.is_some()));
    game.evaluate(r#"for n = 1, 80 do world.spawn("trial:keeper", { name = `n{n}` }):state("Open").n = n end"#);
    // One change in each tick, so that some fall between any client's two snapshots.
    for n in 1..=30 {
        let change = ["it:remove()", r#"it:state("Open").n = 0"#, "it:attach(me)"][n % 3];
        game.evaluate(&format!(r#"local it = world.first {{ name = "n{n}" }} {change}"#));
        game.run(1);
    }
    game.run(60);
    let facts = r#"local sum, carried = 0, 0
        for _, it in world.find { with = "Open" } do sum += it:state("Open").n carried += it.parent and 1 or 0 end
        return #world.find { with = "Open" }, sum, carried"#;
    for client in &mut game.clients {
        assert_eq!(client.read(facts), "70\t2930\t10");
    }
    let phases = Vec::from_iter((0..45).scan(Vec::new(), |taken, _| {
        taken.push(crate::server::free_phase(taken.iter().copied()));
        taken.last().copied()
    }));
    assert_eq!((&phases[6..10], &phases[38..]), (&[0, 0, 1, 1][..], &[4, 4, 0, 1, 2, 3, 4][..]));
}

#[test]
fn a_change_through_a_state_that_another_actor_keeps_arrives_too() {
    let mut game = Game::new("yard", &KEEPERS);
    game.join(Conditions::default());
    game.evaluate(r#"for n = 1, 200 do world.spawn("trial:keeper", { name = `n{n}` }):state("Open").n = n end"#);
    let state = |name: &str| format!(r#"world.first {{ name = "{name}" }}:state("Open")"#);
    game.evaluate(&format!("{}.other = {}", state("n200"), state("n1")));
    game.run(60);
    assert_eq!(game.clients[0].read(&format!("return {}.n", state("n1"))), "1");
    game.evaluate(&format!("{}.other.n = 7", state("n200")));
    game.run(700);
    assert_eq!(game.clients[0].read(&format!("return {}.n", state("n1"))), "7");
}
