//! What each kind of edit does to a running world.

use super::{Mods, assert_one, wild_input};
use crate::{MatchSettings, Program, Sim};

const COUNTER: &str =
    "function Probe:spawn() self.state.count = 0 self.state.target = self.actor self:every(0.08, 'ring') end
                       function Probe:ring() self.state.count += 1 end";

#[test]
fn new_code_runs_on_the_same_state() {
    let mods = Mods::probe(COUNTER);
    let mut sim = mods.start_probe();
    sim.run(35);
    mods.write_probe(&COUNTER.replace("+= 1", "+= 100"));
    mods.reload(&mut sim);
    sim.run(5);
    assert_eq!(sim.probe("me:state('Probe').count, me:state('Probe').target == me"), "103\ttrue");
}

#[test]
fn a_repeating_timer_fires_once_a_period_over_reloads_and_its_orphan_is_dropped() {
    let mods = Mods::probe(COUNTER);
    let mut sim = mods.start_probe();
    sim.lua("world.spawn('a:probe')");
    for round in 0..10 {
        mods.write_probe(&format!("{COUNTER} local version = {round}"));
        mods.reload(&mut sim);
        sim.run(7);
    }
    assert_eq!(sim.probe("me:state('Probe').count"), "7");
    mods.write_probe(&COUNTER.replace("ring", "chime"));
    mods.reload(&mut sim);
    sim.run(50);
    assert_eq!(sim.probe("me:state('Probe').count"), "7");
    assert_one(&sim.problems(), &["probe.lua:1:", "`ring`", "dropped"]);
}

#[test]
fn a_deleted_hook_no_longer_runs() {
    let mods = Mods::probe(
        "Probe:subscribe('news') function Probe:news() print('heard') end function Probe:tick() print('tick') end",
    );
    let mut sim = mods.start_probe();
    mods.write_probe("");
    mods.reload(&mut sim);
    sim.probe("world.emit('news') me:send('news')");
    sim.tick();
    assert!(sim.printed().is_empty());
    mods.write_probe("function Probe:tick() print('again') end");
    mods.reload(&mut sim);
    sim.tick();
    assert_eq!(sim.printed(), ["again"]);
}

#[test]
fn a_comment_leaves_the_hash_alone() {
    let code = format!("{COUNTER} function Probe:reloaded() self.state.count = -1 end");
    let mods = Mods::probe(&code);
    let mut sim = mods.start_probe();
    sim.run(25);
    let before = sim.hash();
    mods.write_probe(&format!("-- a note\n\n{code}"));
    mods.write("a/actors/probe.xml", "<!-- a note -->\n<Actor>\n<Probe/></Actor>");
    mods.reload(&mut sim);
    assert_eq!(sim.hash(), before);
    mods.write("a/actors/probe.xml", "<Actor><Probe size='2'/></Actor>");
    mods.reload(&mut sim);
    assert_eq!(sim.probe("me:state('Probe').count"), "-1");
}

#[test]
fn a_parents_edit_reaches_a_live_grandchild_but_not_its_overrides() {
    let mods = Mods::probe("");
    mods.write("a/actors/child.xml", r#"<Actor extends="probe"/>"#);
    mods.write("a/actors/grandchild.xml", r#"<Actor extends="child"><Probe mass="9"/></Actor>"#);
    let mut sim = mods.start();
    sim.lua("world.spawn('a:grandchild', { name = 'probe' }) world.spawn('a:child', { name = 'own', props = { Probe = { size = 8 } } })");
    mods.write("a/actors/probe.xml", r#"<Actor><Probe size="5" mass="5"/></Actor>"#);
    mods.reload(&mut sim);
    assert_eq!(
        sim.probe("me:props('Probe'), world.find({ name = 'own' })[1]:props('Probe')"),
        "{ mass = 9, size = 5 }\t{ mass = 5, size = 8 }"
    );
}

#[test]
fn a_starting_value_reaches_only_new_actors() {
    let placed = |x: u32| format!(r#"<Actor><TransformComponent Position="{x} 0 0"/></Actor>"#);
    let mods = Mods::new(&[("a/actors/probe.xml", &placed(1))]);
    let mut sim = mods.start_probe();
    mods.write("a/actors/probe.xml", &placed(2));
    mods.reload(&mut sim);
    assert_eq!(sim.probe("me.position.x, world.spawn('a:probe').position.x"), "1\t2");
}

#[test]
fn components_are_added_to_and_dropped_from_live_actors() {
    let mods = Mods::probe("function Probe:spawn() print('spawn') end function Probe:removed() print('removed') end");
    mods.write("a/actors/probe.xml", "<Actor/>");
    let mut sim = mods.start_probe();
    for (xml, expected) in [("<Actor><Probe/></Actor>", "spawn"), ("<Actor/>", "removed")] {
        mods.write("a/actors/probe.xml", xml);
        mods.reload(&mut sim);
        assert_eq!(sim.printed(), [expected]);
    }
    mods.delete("a/actors/probe.xml");
    mods.reload(&mut sim);
    assert_eq!(sim.lua("#world.find({ name = 'probe' })"), "0");
}

#[test]
fn a_worlds_instances_come_and_go_and_the_rest_keep_their_state() {
    let world = |names: &[&str]| {
        let instances: String =
            names.iter().map(|name| format!(r#"<Actor resource="probe" name="{name}"/>"#)).collect();
        format!("<World name='W'><StaticActors>{instances}</StaticActors></World>")
    };
    let mods = Mods::probe(COUNTER);
    mods.write("a/maps/room.xml", &world(&["old", "probe"]));
    let mut sim = mods.start_on("room");
    sim.run(20);
    mods.write("a/maps/room.xml", &world(&["probe", "new"]));
    mods.reload(&mut sim);
    assert_eq!(
        sim.probe("me:state('Probe').count, #world.find({ name = 'old' }), #world.find({ name = 'new' })"),
        "2\t0\t1"
    );

    mods.delete("a/maps/room.xml");
    assert!(sim.reload(mods.program()).unwrap_err().message.contains("there is no map `room`"));
    sim.run(10);
    assert_eq!(sim.probe("me:state('Probe').count"), "3");
}

#[test]
fn a_changed_map_is_swapped_in_with_the_player_in_place() {
    let mods = Mods::on_real_game(&[]);
    mods.write("a/actors/none.xml", "<Actor/>");
    let (files, map) = (mods.library().files.clone(), mods.folder.path().join("a/maps/mine.bsp"));
    std::fs::create_dir_all(map.parent().unwrap()).unwrap();
    std::fs::write(&map, files.read("maps/oa_dm1.bsp").unwrap()).unwrap();
    let mut sim = mods.start_on("mine");
    let player = sim.join("P").unwrap();
    let report = "me.position, me:state('Inventory').ammo.bullets";
    sim.evaluate("me:send('add_ammo', 'bullets', 23)", Some(player)).unwrap();
    let before = sim.evaluate(report, Some(player)).unwrap();

    std::fs::write(&map, files.read("maps/oa_dm4.bsp").unwrap()).unwrap();
    mods.reload(&mut sim);
    assert_eq!(sim.evaluate(report, Some(player)).unwrap(), before);
    let pickups =
        "local n = 0 for _, it in world.find({ with = 'Pickup' }) do n += if it.parent then 0 else 1 end return n";
    assert_eq!(sim.lua(pickups), mods.start_on("oa_dm4").lua(pickups));
}

#[test]
fn a_script_that_fails_halfway_fails_the_whole_edit() {
    let mods = Mods::probe(COUNTER);
    mods.write("a/actors/probe.xml", "<Actor><Probe size='2'/></Actor>");
    mods.write_probe("local a = 1\nerror('halfway')\nfunction Probe:tick() end");
    assert_one(&mods.errors(), &["probe.lua:3: halfway"]);
}

#[test]
fn a_broken_mod_is_left_out_and_the_others_run() {
    let mods = Mods::probe(COUNTER);
    mods.write("b/scripts/bad.lua", "local Bad = behaviour('Bad') end");
    mods.write("b/actors/bad.xml", "<Actor><Bad/></Actor>");
    let built = Program::build_around(mods.library(), |_| true);
    assert_one(&super::lines(&built.diagnostics), &["bad.lua:1:"]);
    let mut sim = Sim::start(built.program.unwrap(), &MatchSettings::default()).unwrap();
    assert_eq!(sim.lua("world.spawn('a:probe').alive, has_mod('b')"), "true\tfalse");
}

#[test]
fn a_suspended_behaviour_resumes_with_its_timers() {
    let mods = Mods::probe(&format!("{COUNTER} function Probe:tick() error('oops') end"));
    let mut sim = mods.start_probe();
    sim.run(50);
    assert_eq!(sim.probe("me:state('Probe').count"), "0");
    mods.write_probe(COUNTER);
    mods.reload(&mut sim);
    sim.run(1);
    assert_eq!(sim.probe("me:state('Probe').count"), "1");
}

#[test]
fn reloads_in_a_fight_change_nothing() {
    let mods = Mods::on_real_game(&[]);
    let hashes = [false, true].map(|reloads| {
        let mut sim = mods.start_on("oa_dm1");
        let players = ["A", "B", "C"].map(|name| sim.join(name).unwrap());
        for tick in 0..1000 {
            for (seed, player) in (0..).zip(players) {
                sim.command(player, wild_input(&sim, seed, tick));
            }
            sim.tick();
            if reloads && tick % 97 == 0 {
                mods.reload(&mut sim);
            }
        }
        assert_eq!(sim.errors(), 0, "{:?}", sim.problems());
        sim.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
