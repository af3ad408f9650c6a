//! What a client is told.

use brushfire_content::find_openarena;
use brushfire_sim::Data;

use super::{Party, Visitor, bad_link};
use crate::{Conditions, Joining};

const KEEPERS: [(&str, &str); 2] = [
    ("actors/keeper.xml", r#"<Actor><BoxRenderComponent/><Open/><Secret/></Actor>"#),
    (
        "scripts/keepers.lua",
        r#"behaviour("Open") behaviour("Secret", {}, { sent_to = "nobody" }) behaviour("Beacon", {}, { sent_to = "everyone" })"#,
    ),
];

#[test]
fn state_is_replicated_unless_it_is_sent_to_nobody() {
    let mut party = Party::new("yard", &KEEPERS);
    party.join(Conditions::default());
    party.logic(
        r#"it = world.spawn("trial:keeper", { name = "it", position = vec(1.3, 2, 3), props = { BoxRenderComponent = { Size = vec(7, 7, 7) } } })
        it:state("Open").list = { 1, "two", { me } } it:state("Secret").word = "hush" it:tally("points", 4)"#,
    );
    let has_it = |party: &Party| {
        party.visitors[0].sim.as_ref().unwrap().world().actors().any(|it| it.actor.name.as_deref() == Some("it"))
    };
    party.until("the actor", has_it);
    let facts = r#"local it = world.find({ name = "it" })[1]
        return it:state("Open").list[3][1] == me, it:state("Secret").word, it:tally("points"), it:props("BoxRenderComponent").Size.x, it.position.x"#;
    assert_eq!(party.visitors[0].read(facts), "true\tnil\t4\t7\t1.25");
    party.logic("it:remove()");
    party.until("it to go", |party| !has_it(party));
}

#[test]
fn what_is_behind_walls_is_not_sent_but_the_scores_are() {
    let content = vec![find_openarena().expect("OpenArena's data is installed")];
    let mut party = Party::with("oa_dm4", &KEEPERS, content.clone(), |_| {});
    party.visitors.push(Visitor::new(Joining::at(party.server.address(), "Guest"), content));
    party.until("a player", |party| party.visitors[0].player.is_some());
    let other = party.server.sim.join("Other").unwrap();
    party.logic(
        r#"other = world.players()[2] other:tally("frags", 3)
        for _, point in world.find { with = "SpawnPoint" } do
            for _, beacon in { {}, { Beacon = {} } } do world.spawn("trial:keeper", { position = point.position, props = beacon }) end
        end"#,
    );
    let counts = r#"#world.find { with = "Open" }, #world.find { with = "Beacon" }"#;
    let all: Vec<usize> = party.logic(counts).split('\t').map(|count| count.parse().unwrap()).collect();
    let mut hidden = 0;
    for point in 1..=all[1] {
        party.logic(&format!(
            r#"other.position = world.find({{ with = "SpawnPoint" }})[{point}].position + vec(0, 0, 9)"#
        ));
        party.logic(r#"other.movement = "frozen" other:tally("turn", 1)"#);
        party.until("the news", |party| {
            let world = party.visitors[0].sim.as_ref().unwrap().world();
            world.get(other).is_some_and(|live| live.actor.tallies.get("turn") == Some(&(point as f64)))
        });
        let known = party.visitors[0].read(
            r#"local it = world.players()[2] return it:tally("frags"), it.visible, it:state("Health").health ~= nil"#,
        );
        let is_hidden = party.visitors[0].position(other).unwrap().distance(party.position(other)) > 1.0;
        assert!(known == "3\tfalse\tfalse" || known == "3\ttrue\ttrue" && !is_hidden, "{known}");
        hidden += usize::from(is_hidden);
    }
    assert!((1..all[1]).contains(&hidden), "{hidden} of {all:?}");
    let told: Vec<usize> = party.visitors[0].read(counts).split('\t').map(|count| count.parse().unwrap()).collect();
    assert!(told[0] < all[0] && told[1] == all[1], "{told:?} of {all:?}");
}

#[test]
fn a_crowd_too_large_for_one_snapshot_takes_turns() {
    let mote = r#"<Actor><BoxRenderComponent/><MotionComponent mask="none" gravity="90"/></Actor>"#;
    let mut party = Party::new("yard", &[("actors/mote.xml", mote)]);
    party.join(bad_link(60, 0.05));
    party.logic(r#"for n = 1, 1500 do world.spawn("trial:mote", { position = vec(n, n % 37, 0), velocity = vec(n % 91, n % 53, 400) }) end"#);
    let population = |party: &Party| party.visitors[0].sim.as_ref().unwrap().world().population();
    party.until("all of them", |party| population(party) == party.server.sim.world().population());
    party.logic(
        r#"for _, it in world.find { is = "trial:mote" } do it:drop("MotionComponent") it.velocity = vector.zero end"#,
    );
    party.until("each to be where it is", |party| {
        let is_right = |live: &brushfire_sim::Live| {
            party.visitors[0].position(live.id).is_some_and(|it| it.distance(live.actor.position) < 0.2)
        };
        party.server.sim.world().actors().all(is_right)
    });
    assert!(party.visitors[0].client.meter.columns.iter().all(|column| column.bytes.unwrap_or(0) < 4_000));
}

#[test]
fn chat_reaches_everyone_as_plain_text_and_a_flood_is_cut_short() {
    let mut party = Party::new("yard", &[]);
    party.join(Conditions::default());
    party.join(Conditions::default());
    party.visitors[1].events.clear();
    for _ in 0..250 {
        party.visitors[0].client.order("say".into(), Data::Text("hello\x1b[2J".into())).unwrap();
    }
    party.until("the lines", |party| party.visitors[1].count("chat") >= 5);
    party.run(30);
    assert_eq!(party.visitors[1].count("chat"), 5);
    assert_eq!(party.notes.last().unwrap(), "Guest: hello [2J");
    assert!(
        party.visitors[0].client.order("say".into(), Data::Bytes(vec![0; 5_000])).unwrap_err().contains("4096 bytes")
    );
}

#[test]
fn an_actor_of_nothing_but_secrets_is_not_sent_until_it_has_more() {
    let mut party = Party::new("yard", &[KEEPERS[0], KEEPERS[1], ("actors/hermit.xml", "<Actor><Secret/></Actor>")]);
    party.join(Conditions::default());
    let hermits = |party: &Party| {
        let world = party.visitors[0].sim.as_ref().unwrap().world();
        world.actors().filter(|live| live.form.is("trial:hermit")).count()
    };
    party.logic(r#"for _ = 1, 50 do last = world.spawn("trial:hermit") end last:add("Open")"#);
    party.until("the one", |party| hermits(party) > 0);
    assert_eq!(hermits(&party), 1);
    party.logic(r#"last:drop("Open")"#);
    party.until("it to go", |party| hermits(party) == 0);
}
