//! Triggers that things pass through within a tick.

use super::Mods;
use crate::Sim;

const GATE: &str = r#"<PhysicsComponent Shape="Trigger" Senses="everything" RigidBodyTransform.Scale="1 200 200"/>"#;
const REPORTS: &str = "function Probe:enter(other) print('enter', other.name, #self.actor:occupants()) end
    function Probe:inside(other) print('inside', other.name) end
    function Probe:leave(other) print('leave', other.name) end
    local Bolt = behaviour('Bolt')
    function Bolt:hit() print('hit') self.actor:remove() end";
const PASSED: [&str; 3] = ["enter\tit\t1", "inside\tit", "leave\tit"];

/// A thin trigger named "probe" across x = 100, and one actor named "it" at the origin.
fn before_a_gate(components: &str) -> Sim {
    let mods = Mods::probe(REPORTS);
    mods.write("a/actors/probe.xml", &format!("<Actor>{GATE}<Probe/></Actor>"));
    mods.write(
        "a/actors/wall.xml",
        r#"<Actor><PhysicsComponent Shape="Box" RigidBodyTransform.Scale="2 900 900"/></Actor>"#,
    );
    mods.write("a/actors/it.xml", &format!("<Actor>{components}</Actor>"));
    let mut sim = mods.start();
    sim.lua("gate = world.spawn('a:probe', { name = 'probe', position = vec(100, 0, 0) })");
    sim.lua("it = world.spawn('a:it', { name = 'it' })");
    sim
}

const MOVERS: [&str; 4] = [
    "<MotionComponent/>",
    r#"<MotionComponent mask="none"/>"#,
    r#"<PhysicsComponent Shape="Controller"/><MovementComponent gravity="0"/>"#,
    r#"<PhysicsComponent Shape="Sphere" Density="1" Gravity="0"/>"#,
];

#[test]
fn a_trigger_sees_what_crosses_it_within_a_tick_once() {
    for components in MOVERS {
        let mut sim = before_a_gate(components);
        sim.lua("it.velocity = vec(10000, 0, 0)");
        sim.run(5);
        assert_eq!(sim.printed(), PASSED, "{components}");
    }
}

#[test]
fn a_fast_trigger_sees_what_it_passes_over() {
    for components in MOVERS {
        for motion in [
            "gate:push_to(vec(-100, 0, 0))",
            "gate:add('MotionComponent', { mask = 'none' }) gate.velocity = vec(-10000, 0, 0)",
        ] {
            let mut sim = before_a_gate(components);
            sim.run(300);
            sim.lua(motion);
            sim.run(5);
            assert_eq!(sim.printed(), PASSED, "{components} {motion}");
        }
    }
}

#[test]
fn a_push_crosses_a_trigger_and_a_jump_or_a_near_miss_does_not() {
    let mut sim = before_a_gate(r#"<PhysicsComponent Shape="Box"/>"#);
    sim.lua("it:push_to(vec(200, 0, 0))");
    sim.tick();
    assert_eq!(sim.printed(), PASSED);
    for components in MOVERS {
        let mut sim = before_a_gate(components);
        for jump in ["it.position = vec(200, 0, 0)", "gate.position = vec(300, 0, 0)"] {
            sim.lua(&format!("it.velocity = vec(10, 0, 0) {jump}"));
            sim.tick();
        }
        assert_eq!(sim.printed(), [""; 0], "{components}");
    }
    let mut sim = before_a_gate("<MotionComponent/>");
    sim.lua("it.velocity = vec(99.45 / 0.008, 0, 0)");
    sim.tick();
    assert_eq!(sim.printed(), [""; 0]);
}

#[test]
fn a_projectile_crosses_a_trigger_before_it_strikes_what_is_just_behind() {
    let mut sim = before_a_gate("<MotionComponent/><Bolt/>");
    sim.lua("world.spawn('a:wall', { position = vec(104, 0, 0) }) it.velocity = vec(10000, 0, 0)");
    sim.run(5);
    assert_eq!(sim.printed(), [&PASSED[..], &["hit"]].concat());
}

#[test]
fn a_walker_that_is_removed_after_its_move_has_still_crossed() {
    let mods = Mods::probe(&format!("{REPORTS} function Bolt:tick() self.actor:remove() end"));
    mods.write("a/actors/probe.xml", &format!("<Actor>{GATE}<Probe/></Actor>"));
    mods.write("a/actors/it.xml", &format!("<Actor>{}<Bolt/></Actor>", MOVERS[2]));
    let mut sim = mods.start();
    sim.lua("world.spawn('a:probe', { position = vec(40, 0, 0) })");
    sim.lua("world.spawn('a:it', { name = 'it', velocity = vec(10000, 0, 0) })");
    sim.tick();
    assert_eq!(sim.printed(), PASSED);
}
