//! Actor handles, as values and as a way to an actor's fields.

use super::{Mods, assert_one};

#[test]
fn a_handle_is_the_same_value_however_and_whenever_it_is_come_by() {
    let mut sim = Mods::probe("").start_probe();
    sim.probe("other = world.spawn('base:player', { owner = me }) keyed = { [other] = 'found' }");
    sim.lua_memory();
    assert_eq!(sim.probe("keyed[world.first { owner = me }], other.owner == me, other == me"), "found\ttrue\tfalse");

    sim.probe("me.owner = other other:remove()");
    sim.run(1);
    sim.lua("successor = world.spawn('base:player')");
    sim.lua_memory();
    assert_eq!(sim.probe("keyed[me.owner], me.owner == successor, me.owner.alive"), "found\tfalse\tfalse");
}

#[test]
fn handles_that_no_script_keeps_are_freed() {
    let mut sim = Mods::probe("").start_probe();
    let mut churn = || {
        for _ in 0..20 {
            sim.lua("for _ = 1, 1000 do world.spawn('base:mode'):remove() end");
            sim.run(1);
            sim.lua_memory();
        }
        sim.lua_memory()
    };
    let (first, second) = (churn(), churn());
    assert!(second < first + 100_000, "{first} bytes became {second}");
}

#[test]
fn a_field_is_the_same_by_any_road() {
    let mut sim = Mods::probe("").start_probe();
    // One line meets a table, then an actor, so Luau gives up its quickest path there.
    sim.lua("function swap(it, value) local old = it.position it.position = value return old end");
    let roads = "swap({}, 1), swap(me, vec(1, 0, 0)), coroutine.wrap(swap)(me, vec(2, 0, 0)), me['posi' .. 'tion']";
    assert_eq!(sim.probe(roads), "nil\t0, 0, 0\t1, 0, 0\t2, 0, 0");
    let me = Some(sim.named("probe"));
    for (code, refusal) in [
        ("me.position = vec(0 / 0, 0, 0)", "`position`: expected finite"),
        ("swap(me, 3)", "`position`: expected a vector"),
        ("return me[1]", "expected a string"),
        ("return me.remove(prop.number(1))", "expected an actor, got a value of the engine's"),
    ] {
        assert_one(&[sim.evaluate(code, me).unwrap_err()], &[refusal]);
    }
}

#[test]
fn a_child_is_found_by_its_exact_definition() {
    let mods = Mods::probe("");
    mods.write("a/actors/heir.xml", "<Actor extends='probe'/>");
    let mut sim = mods.start_probe();
    sim.probe("heir = world.spawn('a:heir', { parent = me })");
    assert_eq!(sim.probe("me:child('a:probe'), me:child('a:heir') == heir"), "nil\ttrue");
}

#[test]
fn a_handle_from_the_last_map_is_dead_in_the_next() {
    let mut sim = Mods::new(&[("a/actors/probe.xml", "<Actor/>"), ("a/maps/yard.xml", "<World/>")]).start_probe();
    sim.probe("old = me");
    sim.change_map("yard".into(), &crate::Data::Nil).unwrap();
    assert_eq!(sim.lua("return world.spawn('a:probe') == old, old.alive"), "false\tfalse");
}
