//! The same inputs give the same state, whether the world runs straight on, is restored, or one player runs alone.

use std::collections::BTreeMap;

use super::{Mods, assert_one, wild_input};
use crate::snapshot::StoredBodies;
use crate::{ActorId, MatchSettings, Sim, Snapshot};

const CRATE: &str = r#"<Actor><PhysicsComponent Shape="Box" Density="pine" PhysicsMaterial="Normal"/></Actor>"#;

fn fight(mods: &Mods, seed: u64) -> (Sim, Vec<ActorId>) {
    let mut sim =
        Sim::start(mods.program(), &MatchSettings { map: Some("oa_dm1".into()), seed, ..MatchSettings::default() })
            .unwrap();
    let players: Vec<_> = (0..4).map(|number| sim.join(&format!("P{number}")).unwrap()).collect();
    sim.lua(
        "for _, player in world.players() do
            require('base:weapons/weapon').give(player, 'base:weapons/rocket_launcher', 100)
            for height = 0, 2 do world.spawn('a:crate', { position = player.position + player.forward * 50 + vec(0, 0, 17 * height) }) end
         end",
    );
    (sim, players)
}

fn play(sim: &mut Sim, players: &[ActorId], ticks: usize) {
    for _ in 0..ticks {
        let tick = sim.world().tick();
        for (seed, player) in (0..).zip(players) {
            sim.command(*player, wild_input(sim, seed, tick));
        }
        sim.tick();
    }
}

#[test]
fn the_hash_follows_the_seed_and_nothing_else() {
    let mods = Mods::on_real_game(&[("a/actors/crate.xml", CRATE)]);
    let hashes = [1, 1, 2].map(|seed| {
        let (mut sim, players) = fight(&mods, seed);
        play(&mut sim, &players, 500);
        sim.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
    assert_ne!(hashes[0], hashes[2]);
}

#[test]
fn a_snapshot_taken_mid_fight_runs_on_to_the_same_hash() {
    let mods = Mods::on_real_game(&[("a/actors/crate.xml", CRATE)]);
    let (mut sim, players) = fight(&mods, 1);
    play(&mut sim, &players, 150);
    let snapshot = sim.snapshot();
    let moving = "local n = 0 for _, it in world.find({ is = 'a:crate' }) do n += vector.magnitude(it.velocity) end return n > 1";
    assert_eq!(sim.lua(moving), "true", "the crates should be in motion at the snapshot");
    play(&mut sim, &players, 800);
    assert_eq!(sim.errors(), 0, "{:?}", sim.problems());

    let through_bytes = Snapshot { bodies: StoredBodies::Bytes(snapshot.bodies.to_bytes()), ..snapshot.clone() };
    for snapshot in [snapshot, through_bytes] {
        let mut other = mods.start();
        other.restore(&snapshot).unwrap();
        assert_eq!(other.hash(), snapshot.hash());
        play(&mut other, &players, 800);
        assert_eq!(other.hash(), sim.hash());
    }
}

#[test]
fn a_firing_player_stepped_alone_ends_in_the_same_state() {
    let mods = Mods::on_real_game(&[]);
    let mut sim = Sim::start(
        mods.program(),
        &MatchSettings { map: Some("oa_dm1".into()), entities: false, ..MatchSettings::default() },
    )
    .unwrap();
    let player = sim.join("P").unwrap();
    let equip = "me.position = vec(-674, 1558, 26) require('base:weapons/weapon').give(me, 'base:weapons/shotgun')";
    sim.evaluate(equip, Some(player)).unwrap();
    let start = sim.snapshot();
    let belongings = |sim: &Sim| {
        let world = sim.world();
        let own = world.actors().filter(|live| world.root(live.id) == player);
        own.map(|live| sim.replicate(live, crate::Detail::Predicted, crate::Relation::Owner)).collect::<Vec<_>>()
    };
    let inputs: Vec<_> = (0..400).map(|tick| wild_input(&sim, 3, tick)).collect();
    for input in &inputs {
        sim.command(player, *input);
        sim.tick();
    }
    let end = belongings(&sim);
    assert_eq!(sim.evaluate("me:state('Inventory').ammo.shells < 9", Some(player)).unwrap(), "true");

    sim.restore(&start).unwrap();
    assert_ne!(belongings(&sim), end);
    inputs.iter().for_each(|input| sim.step_player(player, *input));
    assert_eq!((belongings(&sim), sim.errors()), (end, 0));
}

#[test]
fn stepping_alone_drops_writes_to_other_actors() {
    let script = "local Meddler = behaviour('Meddler', {}, { predicted = true })
        function Meddler:tick()
            local pad = world.find({ name = 'pad' })[1]
            pad.position += vec(0, 0, 0.01) pad:tally('pokes', 1) pad:state('Pad').pokes = 1 pad:remove()
            world.spawn('a:pad').position = vec(1, 2, 3)
        end
        local Pad = behaviour('Pad', {}, { predicted = true })
        function Pad:enter(other) self.state.used = true other.velocity = vec(0, 0, 900) end
        local Unpredicted = behaviour('Unpredicted')
        function Unpredicted:tick() self.state.ran = true end";
    let mods = Mods::new(&[
        ("a/scripts/all.lua", script),
        ("a/actors/pad.xml", r#"<Actor><PhysicsComponent Shape="Trigger"/><Pad/></Actor>"#),
        ("a/actors/patch.xml", r#"<Patch actor="base:player"><Meddler/><Unpredicted/></Patch>"#),
    ]);
    let mut sim = mods.start();
    let player = sim.join("P").unwrap();
    sim.lua("pad = world.spawn('a:pad', { name = 'pad' })");
    sim.step_player(player, crate::Input::default());
    let report = "me.velocity.z, me:state('Unpredicted'), pad.position, pad:state('Pad'), pad:tally('pokes'), #world.find({ is = 'a:pad' })";
    assert_eq!(sim.evaluate(report, Some(player)).unwrap(), "900\t{}\t0, 0, 0\t{}\t0\t1");
    assert_eq!(sim.errors(), 0, "{:?}", sim.problems());
}

#[test]
fn state_that_is_not_plain_is_named() {
    for (assignment, words) in [
        ("self.state.gun = { aim = print }", "`self.state.gun.aim` is a function"),
        ("self.state.list = { 1, 0 / 0 }", "`self.state.list[2]` is NaN"),
        ("self.state.set = { [{}] = true }", "`self.state.set` has a key that is a table"),
        ("self.state.object = setmetatable({}, {})", "`self.state.object` is a table with a metatable"),
    ] {
        let mut sim = Mods::probe(&format!("function Probe:spawn() {assignment} end")).start_probe();
        sim.hash();
        assert_one(&sim.problems(), &["probe.lua:1:", words, "a:probe"]);
    }
}

#[test]
fn a_snapshot_that_does_not_hold_together_is_refused() {
    let mut sim = Mods::probe("").start_probe();
    sim.probe("world.spawn('a:probe', { parent = me })");
    let (sound, hash) = (sim.snapshot(), sim.hash());
    let damages: [fn(&mut Snapshot); 5] = [
        |it| it.records[1].id.slot = 99,
        |it| it.header.free.push_back(1),
        |it| it.records[1].actor.position.x = f32::NAN,
        |it| it.records[1].actor.parent = Some(crate::Attachment::to(it.records[2].id, None)),
        |it| it.records[1].states.clear(),
    ];
    for damage in damages {
        let mut snapshot = sound.clone();
        damage(&mut snapshot);
        assert!(sim.restore(&snapshot).unwrap_err().message.contains("damaged"));
        assert_eq!(sim.hash(), hash);
    }
}

/// A server describes only these again, so one that is missed would be stale for every client.
#[test]
fn whatever_changes_in_a_match_is_among_the_touched() {
    let mut sim = Mods::on_real_game(&[]).start_on("oa_dm4");
    (0..6).for_each(|_| _ = sim.join_as("Bot", true, None).unwrap());
    let records = |sim: &Sim| sim.snapshot().records.into_iter().map(|it| (it.id.slot, it)).collect::<BTreeMap<_, _>>();
    assert_eq!(sim.world().take_touched(), None);
    let (mut before, mut untouched) = (records(&sim), 0);
    for _ in 0..600 {
        sim.run(5);
        let (after, touched) = (records(&sim), sim.world().take_touched().unwrap());
        for slot in before.keys().chain(after.keys()).filter(|slot| !touched.contains(slot)) {
            assert_eq!(before.get(slot), after.get(slot));
            untouched += 1;
        }
        before = after;
    }
    assert!(untouched > 600 * before.len(), "most actors should be idle, but only {untouched} were");
}
