//! No edit loses anything: a reload keeps all state or is refused, and an edit that is undone leaves no trace.

use super::{Mods, assert_one, lines};

const CHAIN: &str = "function Probe:spawn() self.state.count = 0 self:after(0.08, 'think') end
    function Probe:think() self:after(0.08, 'think') self.state.count += 1 end";

fn touch(mods: &Mods, version: u32) {
    mods.write("a/scripts/other.lua", &format!("return {version}"));
}

#[test]
fn a_table_stored_twice_stays_one_table_within_an_actor_and_between_two() {
    let mods = Mods::probe(
        "function Probe:spawn()
            local state, leader = self.state, self.actor.owner
            state.list = {}
            for index = 1, 500 do state.list[index] = { hp = index, previous = state.list[index - 1] } end
            state.current, state.whole, state.leader = state.list[1], state, leader and leader:state('Probe')
        end",
    );
    let mut sim = mods.start_probe();
    sim.probe("world.spawn('a:probe', { name = 'follower', owner = me })");
    let report = "local s, other = me:state('Probe'), world.first({ name = 'follower' }):state('Probe')
        return #s.list, s.current == s.list[1], s.list[500].previous == s.list[499], s.whole == s, other.leader == s";
    let hash = sim.hash();
    let stored = sim.snapshot();
    sim.restore(&stored).unwrap();
    assert_eq!((sim.probe(report).as_str(), sim.hash()), ("500\ttrue\ttrue\ttrue\ttrue", hash));
    touch(&mods, 1);
    mods.reload(&mut sim);
    assert_eq!(sim.probe(report), "500\ttrue\ttrue\ttrue\ttrue");
    assert_eq!(sim.problems(), [""; 0]);
}

#[test]
fn a_long_string_that_many_actors_hold_is_stored_once() {
    let mods = Mods::probe("local text = string.rep('a', 1e6) function Probe:spawn() self.state.text = text end");
    let mut sim = mods.start_probe();
    sim.lua("for _ = 1, 1000 do world.spawn('a:probe') end");
    assert!(postcard::to_stdvec(&sim.snapshot().records).unwrap().len() < 1_500_000);
    touch(&mods, 1);
    mods.reload(&mut sim);
    let total = "local n = 0 for _, it in world.find({ with = 'Probe' }) do n += #it:state('Probe').text end return n";
    assert_eq!(sim.lua(total), "1001000000");
}

#[test]
fn state_that_cannot_be_kept_refuses_the_reload_until_its_script_is_fixed() {
    let mods = Mods::probe("function Probe:spawn() self.state.count, self.state.aim = 7, print end");
    let mut sim = mods.start_probe();
    for size in [2, 3] {
        mods.write("a/actors/probe.xml", &format!("<Actor><Probe size='{size}'/></Actor>"));
        let refusal = sim.reload(mods.program()).unwrap_err();
        assert_one(&lines(&[refusal]), &["probe.lua:1:", "would lose", "`self.state.aim` is a function"]);
        assert_eq!(sim.probe("me:state('Probe').aim == print, me:props('Probe').size"), "true\t1");
    }
    mods.write_probe("");
    mods.reload(&mut sim);
    assert_eq!(sim.probe("me:state('Probe')"), "{ count = 7 }");
    assert_one(&sim.problems(), &["`self.state.aim`", "went on without it"]);
}

#[test]
fn a_chain_of_timers_goes_on_at_its_rate_after_a_typo_is_undone() {
    let before_the_next_link = CHAIN.replace("think() self:after", "think() self:aftr");
    let after_it = CHAIN.replace("count += 1", "cuont += 1");
    let in_the_hooks_name = CHAIN.replace("Probe:think", "Probe:thnik");
    for typo in [before_the_next_link, after_it, in_the_hooks_name] {
        let mods = Mods::probe(CHAIN);
        let mut sim = mods.start_probe();
        sim.run(25);
        for _ in 0..2 {
            mods.write_probe(&typo);
            mods.reload(&mut sim);
            sim.run(50);
        }
        mods.write_probe(CHAIN);
        mods.reload(&mut sim);
        sim.run(95);
        assert_eq!(sim.probe("me:state('Probe').count"), "12", "{typo}");
    }
}

#[test]
fn actors_come_back_with_their_file_and_what_they_carried() {
    let mods = Mods::probe(&format!("{CHAIN} function Probe:removed() print('removed') end"));
    mods.write("a/actors/turret.xml", "<Actor><Probe size='2'/></Actor>");
    let mut sim = mods.start_probe();
    sim.probe(
        "local it = world.spawn('a:turret') me:state('Probe').turret = it world.spawn('a:probe', { parent = it })",
    );
    sim.run(25);
    let hash = sim.hash();

    mods.delete("a/actors/turret.xml");
    mods.reload(&mut sim);
    assert_one(&sim.problems(), &["a:turret", "its actor is left out"]);
    assert_eq!(sim.probe("me:state('Probe').turret.alive, #world.find({ with = 'Probe' })"), "false\t1");
    let stored = sim.snapshot();
    sim.restore(&stored).unwrap();

    mods.write("a/actors/turret.xml", "<Actor><Probe size='2'/></Actor>");
    mods.reload(&mut sim);
    assert_eq!(sim.hash(), hash);
    assert_eq!(sim.printed(), [""; 0]);
    sim.run(10);
    assert_eq!(sim.probe("me:state('Probe').turret:state('Probe').count"), "3");
}

#[test]
fn what_a_removed_actor_carried_does_not_come_back() {
    let mods = Mods::probe("");
    mods.write("a/actors/hat.xml", "<Actor/>");
    let mut sim = mods.start_probe();
    sim.probe("world.spawn('a:hat', { parent = me })");
    mods.delete("a/actors/hat.xml");
    mods.reload(&mut sim);
    sim.probe("me:remove()");
    mods.write("a/actors/hat.xml", "<Actor/>");
    mods.reload(&mut sim);
    assert_eq!(sim.lua("#world.find({ is = 'a:hat' })"), "0");
    assert_eq!((sim.snapshot().dormant.len(), sim.snapshot().validate()), (0, Ok(())));
}

#[test]
fn actors_follow_a_renamed_file_and_so_do_ids_in_their_state() {
    let mods = Mods::probe(CHAIN);
    mods.write("a/actors/turret.xml", "<Actor><Probe/></Actor>");
    let mut sim = mods.start();
    sim.lua("local it = world.spawn('a:turret', { name = 'probe' }) it:state('Probe').ammo = { [it.id] = 5 }");
    sim.run(25);
    mods.delete("a/actors/turret.xml");
    mods.write("a/actors/towers/sentry.xml", "<Actor><Probe size='3'/></Actor>");
    mods.reload(&mut sim);
    assert_one(&sim.problems(), &["sentry.xml:1:", "`a:turret` is gone", "`a:towers/sentry`"]);
    assert_eq!(sim.probe("me.id, me:state('Probe').ammo[me.id], me:state('Probe').count"), "a:towers/sentry\t5\t2");
}

#[test]
fn an_instance_that_is_cut_and_put_back_keeps_its_state_unless_it_cleaned_up() {
    for (hooks, count) in [("", "2"), ("function Probe:removed() end", "0")] {
        let mods = Mods::probe(&format!("{CHAIN} {hooks}"));
        let room = "<World><Actor resource='probe' name='probe'/></World>";
        mods.write("a/maps/room.xml", room);
        let mut sim = mods.start_on("room");
        sim.run(25);
        mods.write("a/maps/room.xml", "<World/>");
        mods.reload(&mut sim);
        assert!(sim.problems().iter().any(|it| it.contains("an edit removed 1 of `a:probe`")));
        mods.write("a/maps/room.xml", room);
        mods.reload(&mut sim);
        assert_eq!(sim.probe("#world.find({ with = 'Probe' }), me:state('Probe').count"), format!("1\t{count}"));
    }
}

#[test]
fn a_player_whose_definition_is_gone_goes_on_as_the_modes() {
    let mods = Mods::probe(CHAIN);
    mods.write("a/actors/hero.xml", "<Actor extends='base:player'><Probe/></Actor>");
    mods.write("a/actors/patch.xml", "<Patch actor='base:mode'><RulesComponent player='hero'/></Patch>");
    let mut sim = mods.start();
    sim.join("probe").unwrap();
    sim.probe("me:tally('frags', 4)");
    ["a/actors/hero.xml", "a/actors/patch.xml"].into_iter().for_each(|path| mods.delete(path));
    mods.reload(&mut sim);
    assert_eq!(sim.probe("me.id, me.is_player, me:tally('frags')"), "base:player\ttrue\t4");
}

#[test]
fn ground_that_no_longer_loads_refuses_the_reload() {
    let mods = Mods::on_real_game(&[]);
    let room = |map| format!("<World><Actor><PhysicsComponent Shape='BSP' Mesh='maps/{map}.bsp'/></Actor></World>");
    mods.write("a/maps/room.xml", &room("oa_dm1"));
    let mut sim = mods.start_on("room");
    let hash = sim.hash();
    mods.write("a/maps/room.xml", &room("oa_md1"));
    assert!(sim.reload(mods.program()).unwrap_err().message.contains("there is no such map"));
    assert_eq!(sim.hash(), hash);
}

#[test]
fn a_behaviour_that_joins_or_leaves_a_held_weapon_is_equipped_or_holstered() {
    let laser = "local Laser = behaviour('Laser')
        for _, hook in { 'equip', 'ready', 'lower', 'holster' } do Laser[hook] = function() print(hook) end end";
    let gun = |more| format!("<Actor extends='base:weapons/railgun'><Weapon slot='9' loadout='true'/>{more}</Actor>");
    let mods = Mods::on_real_game(&[("a/scripts/laser.lua", laser), ("a/actors/gun.xml", &gun(""))]);
    let mut sim = mods.start_on("oa_dm1");
    sim.join("probe").unwrap();
    let humming = "me:child('a:gun'):has('AudioComponent')";
    for (edit, heard, hums) in
        [("<Laser/><Hum remove='true'/>", ["equip", "ready"], "false"), ("", ["lower", "holster"], "true")]
    {
        mods.write("a/actors/gun.xml", &gun(edit));
        mods.reload(&mut sim);
        assert_eq!((sim.printed(), sim.probe(humming)), (heard.map(String::from).into(), hums.into()));
    }
    sim.probe(
        "me:child('a:gun'):add('Laser') me:child('a:gun'):drop('Laser') me:child('base:weapons/gauntlet'):add('Laser')",
    );
    assert_eq!(sim.printed(), ["equip", "ready", "lower", "holster"]);
}

#[test]
fn a_behaviour_that_an_edit_drops_comes_back_with_its_state_and_timers() {
    let mods = Mods::probe(CHAIN);
    let mut sim = mods.start_probe();
    sim.run(35);
    mods.write("a/actors/probe.xml", "<Actor/>");
    mods.reload(&mut sim);
    assert_eq!(sim.probe("me:has('Probe')"), "false");
    sim.restore(&sim.snapshot()).unwrap();
    mods.write("a/actors/probe.xml", "<Actor><Probe/></Actor>");
    mods.reload(&mut sim);
    assert_eq!(sim.probe("me:state('Probe').count"), "3");
    sim.run(20);
    assert_eq!(sim.probe("me:state('Probe').count"), "5");
}

#[test]
fn a_held_weapon_whose_file_is_away_for_a_moment_is_drawn_again() {
    let gun = ("a/actors/gun.xml", r#"<Actor extends="base:weapons/shotgun"/>"#);
    let mods = Mods::on_real_game(&[gun]);
    let mut sim = mods.start_on("arena");
    let player = sim.join("P").ok();
    sim.evaluate("require('base:weapons/weapon').give(me, 'a:gun')", player).unwrap();
    let held_soon = |sim: &mut crate::Sim| {
        sim.run(125);
        sim.evaluate("me:state('Inventory').held.id", player).unwrap()
    };
    assert_eq!(held_soon(&mut sim), "a:gun");
    mods.delete(gun.0);
    mods.reload(&mut sim);
    assert_ne!(held_soon(&mut sim), "a:gun");
    mods.write(gun.0, gun.1);
    mods.reload(&mut sim);
    assert_eq!(held_soon(&mut sim), "a:gun");
}
