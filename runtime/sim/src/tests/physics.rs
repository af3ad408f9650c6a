//! Triggers, moving actors, pushers and rigid bodies, as scripts see them.

use super::Mods;
use crate::{Input, Sim};

const FLOOR: &str = r#"<Actor><PhysicsComponent Shape="Box"><RigidBodyTransform Position="0 0 -8" Scale="4000 4000 16"/></PhysicsComponent></Actor>"#;

fn on_a_floor(code: &str, probe: &str) -> Sim {
    let mods = Mods::probe(code);
    mods.write("a/actors/probe.xml", &format!("<Actor>{probe}<Probe/></Actor>"));
    mods.write("a/actors/floor.xml", FLOOR);
    let mut sim = mods.start();
    sim.lua("floor = world.spawn('a:floor')");
    sim
}

#[test]
fn a_trigger_reports_entering_and_leaving_once_each() {
    let code = "function Probe:enter(other) print('enter', other.name, #self.actor:occupants()) end
                function Probe:leave(other) print('leave', other.name) end";
    let mut sim = on_a_floor(code, r#"<PhysicsComponent Shape="Trigger"/>"#);
    let player = sim.join("P").unwrap();
    sim.evaluate("me.position = vec(0, 0, 25) world.spawn('a:probe', { position = vec(100, 0, 25) })", Some(player))
        .unwrap();
    sim.command(player, Input { forward: 1.0, ..Input::default() });
    sim.run(125);
    assert_eq!(sim.printed(), ["enter\tP\t1", "leave\tP"]);
    sim.evaluate("me.position = vec(100, 0, 25)", Some(player)).unwrap();
    sim.tick();
    sim.leave(player);
    assert_eq!(sim.printed(), ["enter\tP\t1", "leave\tP"]);
}

#[test]
fn a_moving_actor_bounces_comes_to_rest_and_wakes() {
    let code = "function Probe:hit(hit) self.state.first = self.state.first or { hit.normal, math.round(-hit.velocity.z / 10), hit.actor.id } end";
    let mut sim = on_a_floor(code, r#"<MotionComponent gravity="800" bounce="0.5"/>"#);
    sim.lua("world.spawn('a:probe', { name = 'probe', position = vec(0, 0, 100) })");
    sim.run(250);
    assert_eq!(
        sim.probe("me:state('Probe').first, me.on_ground, me.velocity"),
        "{ vec(0, 0, 1), 40, \"a:floor\" }\ttrue\t0, 0, 0"
    );
    sim.probe("me.velocity = vec(0, 0, 100)");
    sim.run(5);
    assert_eq!(sim.probe("me.position.z > 3, me.on_ground"), "true\tfalse");
}

#[test]
fn a_pusher_carries_its_rider_until_a_ceiling_blocks() {
    let code =
        "function Probe:tick() self.state.blocker = self.actor:push_to(self.actor.position + vec(0.5, 0, 1)) end";
    let mut sim = on_a_floor(
        code,
        r#"<PhysicsComponent Shape="Box"><RigidBodyTransform Scale="100 100 16"/></PhysicsComponent>"#,
    );
    let player = sim.join("P").unwrap();
    sim.evaluate(
        "me.position = vec(0, 0, 32.125) floor.position = vec(0, 0, 180) world.spawn('a:probe', { name = 'probe' })",
        Some(player),
    )
    .unwrap();
    sim.run(200);
    let report = "local rider = world.players()[1] return me:state('Probe').blocker == rider, rider.position, me.position, rider.ground == me";
    assert_eq!(sim.probe(report), "true\t49.5, 0, 131.125\t49.5, 0, 99\ttrue");
}

#[test]
fn a_rigid_body_falls_reports_its_contact_and_takes_impulses() {
    let code = "function Probe:hit(hit) self.state.up = self.state.up or math.round(hit.normal.z) end";
    let mut sim = on_a_floor(code, r#"<PhysicsComponent Shape="Box" Density="1"/>"#);
    sim.lua("world.spawn('a:probe', { name = 'probe', position = vec(0, 0, 50) })");
    sim.run(250);
    assert_eq!(sim.probe("math.round(me.position.z), me:state('Probe').up, math.round(me.mass)"), "8\t1\t67");
    assert_eq!(sim.probe("me:impulse(vec(0, 0, 300) * me.mass) return math.round(me.velocity.z)"), "300");
    sim.run(25);
    assert_eq!(sim.probe("world.trace({ from = vec(0, 0, 500), to = vec(0, 0, 30) }).actor == me"), "true");
}

#[test]
fn terrain_and_water_are_walked_on_and_swum_in() {
    let mods = Mods::new(&[
        ("a/actors/land.xml", r#"<Actor><TerrainComponent Cells="16" Height="100"/></Actor>"#),
        ("a/actors/sea.xml", "<Actor><WaterComponent/></Actor>"),
    ]);
    let mut sim = mods.start();
    let player = sim.join("P").unwrap();
    sim.evaluate("world.spawn('a:land') me.position = vec(0, 0, 200)", Some(player)).unwrap();
    sim.run(200);
    assert_eq!(
        sim.evaluate("me.on_ground, me.ground, me.position.z > 24, me.liquid", Some(player)).unwrap(),
        "true\tnil\ttrue\tnil"
    );
    sim.lua("world.spawn('a:sea', { position = vec(0, 0, 400) })");
    sim.tick();
    assert_eq!(sim.evaluate("me.liquid, me.water_level", Some(player)).unwrap(), "water\t3");
}

#[test]
fn attached_actors_go_where_their_carrier_goes() {
    let mut sim = Mods::probe("").start_probe();
    sim.probe("load = world.spawn('a:probe', { parent = me }) me.position = vec(1, 2, 3)");
    assert_eq!(sim.lua("load.position"), "1, 2, 3");
    assert!(sim.evaluate("load.parent:attach(load)", None).unwrap_err().contains("something that it carries"));
    assert_eq!(sim.probe("me:remove() return load.alive"), "false");
}

#[test]
fn an_actor_collides_as_its_mesh_or_as_the_hull_around_that() {
    // A trough along x, 64 deep. An OBJ's y is up.
    let trough = "v -64 64 -64\nv -64 64 64\nv 0 0 64\nv 0 0 -64\nv 64 64 64\nv 64 64 -64\nf 1 2 3 4\nf 4 3 5 6\n";
    for (shape, scale, height) in [("Mesh", 1, "16"), ("Hull", 1, "64"), ("Mesh", 2, "32"), ("Hull", 2, "128")] {
        let mods = Mods::probe("");
        let look = format!("<TransformComponent Scale='1 1 {scale}'/><MeshRenderComponent Mesh='models/trough.obj'/>");
        mods.write("a/actors/probe.xml", &format!("<Actor>{look}<PhysicsComponent Shape='{shape}'/></Actor>"));
        mods.write("a/models/trough.obj", trough);
        let trace = "world.trace({ from = vec(0, 16, 200), to = vec(0, 16, -200) }).position.z";
        assert_eq!(mods.start().lua(&format!("world.spawn('a:probe') return math.round({trace})")), height, "{shape}");
    }
}
