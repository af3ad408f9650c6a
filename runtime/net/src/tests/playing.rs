//! Prediction and lag compensation.

use std::time::Duration;

use brushfire_sim::{Event, angles_of};
use glam::Vec3;

use super::{Party, bad_link};
use crate::Conditions;

const COUNTER: [(&str, &str); 2] = [
    ("actors/counter.xml", "<Actor><Counter/></Actor>"),
    (
        "scripts/counter.lua",
        r#"local Counter = behaviour("Counter")
        function Counter:spawn() self:after(0, "next", 1) end
        function Counter:next(number)
            world.emit("count", { number = number })
            if number < 100 then self:after(0.02, "next", number + 1) end
        end"#,
    ),
];

/// A quick railgun for everyone, and a target that counts its hits and takes no harm.
const RANGE: [(&str, &str); 3] = [
    (
        "actors/rail.xml",
        r#"<Patch actor="base:weapons/railgun"><Weapon loadout="true" cost="0" interval="96ms"/></Patch>"#,
    ),
    ("actors/target.xml", r#"<Actor extends="base:players/player"><Target/></Actor>"#),
    (
        "scripts/target.lua",
        r#"local Target = behaviour("Target")
        Target:subscribe("damage")
        Target:subscribe("shot")
        function Target:strafe(way)
            self.actor:steer { right = way }
            self:after(0.9, "strafe", -way)
        end
        function Target:shot(shot) shot.shooter:tally("shots", 1) end
        function Target:damage(blow)
            blow.attacker:tally("hits", 1)
            blow.amount, blow.direction = 0, nil
        end"#,
    ),
];
const PLACE_TARGET: &str = r#"target = world.spawn("trial:target", { position = vec(600, 0, 0), name = "target" })"#;

fn plays_through(conditions: Conditions) {
    let mut party = Party::new("yard", &COUNTER);
    let player = party.join(conditions);
    let (start, tick) =
        (party.visitors[0].drawn, |party: &Party| party.visitors[0].sim.as_ref().unwrap().world().tick());
    party.visitors[0].input.forward = 1.0;
    // These frames are as short as ticks, so one may pass without any.
    let before = tick(&party);
    party.until("a tick", |party| tick(party) > before);
    assert!(party.visitors[0].drawn.x > start.x, "the player moves in the first frame");
    assert_eq!(party.position(player).x, start.x, "and the server has not heard of it yet");

    party.logic(r#"world.spawn("trial:counter")"#);
    for turn in 0..300 {
        let input = &mut party.visitors[0].input;
        (input.yaw, input.right, input.up) = (turn as f32 * 0.9, (turn / 40 % 3 - 1) as f32, (turn / 25 % 2) as f32);
        party.frame();
    }
    party.visitors[0].input = Default::default();
    let is_at_rest = |party: &Party| party.server.sim.world().get(player).unwrap().actor.velocity.length() < 0.01;
    party.until("agreement", |party| {
        let visitor = &party.visitors[0];
        is_at_rest(party)
            && visitor.position(player) == Some(party.position(player))
            && visitor.drawn.distance(party.position(player)) < 0.01
            && visitor.count("count") >= 100
    });
    assert!(party.position(player).distance(start) > 100.0);

    party.run(125);
    let number =
        |event: &Event| if let Event::Emitted { data, .. } = event { data.field("number")?.number() } else { None };
    let mut numbers: Vec<_> = party.visitors[0].events.iter().filter_map(number).map(|it| it as u32).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(1..=100), "each event arrives once");
}

#[test]
fn at_80_ms_with_loss_movement_is_at_once_and_both_sides_agree() {
    plays_through(bad_link(80, 0.05));
}

#[test]
fn at_500_ms_with_loss_duplicates_and_reordering_they_still_do() {
    plays_through(Conditions { jitter: Duration::from_millis(60), duplicates: 0.2, ..bad_link(500, 0.2) });
}

#[test]
fn without_prediction_the_player_moves_only_after_the_server() {
    let mut party = Party::new("yard", &[]);
    let player = party.join(bad_link(80, 0.0));
    (party.visitors[0].client.predicts, party.visitors[0].input.forward) = (false, 1.0);
    party.until("the player to be drawn moving", |party| party.visitors[0].drawn.x > 1.0);
    assert!(party.position(player).x > party.visitors[0].drawn.x);
}

#[test]
fn a_jump_pad_throws_the_player_before_the_server_knows() {
    let pad = r#"<Actor extends="base:triggers/push"><Push angle="-1" speed="500"/></Actor>"#;
    let mut party = Party::new("yard", &[("actors/pad.xml", pad)]);
    party.logic(r#"world.spawn("trial:pad", { position = vec(150, 0, -20) })"#);
    let player = party.join(bad_link(300, 0.0));
    party.visitors[0].input.forward = 1.0;
    party.until("the throw", |party| party.visitors[0].drawn.z > 10.0);
    assert!(party.position(player).z < 0.0 && party.visitors[0].count("jumppad") == 1);
    party.until("the landing", |party| party.position(player).x > 600.0);
    assert_eq!(party.visitors[0].count("jumppad"), 1);
}

/// The share of hits, at 150 ms, on a strafing target that is aimed at as it is drawn.
fn share_of_hits(rewind: Duration) -> f64 {
    let mut party = Party::with("yard", &RANGE, Vec::new(), |hosting| hosting.rewind = rewind);
    party.logic(PLACE_TARGET);
    party.logic(r#"target:send("strafe", 1)"#);
    let player = party.join(bad_link(150, 0.0));
    let target = party.server.sim.world().actors().find(|it| it.actor.name.as_deref() == Some("target")).unwrap().id;
    let tally = |party: &Party, name| {
        party.server.sim.world().get(player).unwrap().actor.tallies.get(name).copied().unwrap_or(0.0)
    };
    party.visitors[0].hold("fire", true);
    while tally(&party, "shots") < 60.0 {
        let visitor = &mut party.visitors[0];
        let aim = angles_of(visitor.position(target).unwrap() - visitor.drawn - Vec3::Z * 22.0);
        (visitor.input.pitch, visitor.input.yaw) = (aim.x, aim.y);
        party.frame();
    }
    let share = tally(&party, "hits") / tally(&party, "shots");
    println!("{share} of the shots hit, looking back up to {rewind:?}");
    share
}

#[test]
fn shots_at_a_strafing_target_hit_where_it_is_drawn() {
    assert!(share_of_hits(crate::limits::REWIND) >= 0.95);
}

#[test]
fn without_lag_compensation_most_of_them_miss() {
    assert!(share_of_hits(Duration::ZERO) < 0.5);
}

#[test]
fn a_shot_shows_at_once_and_only_once() {
    let mut party = Party::new("yard", &RANGE);
    party.logic(PLACE_TARGET);
    party.join(bad_link(200, 0.0));
    party.visitors[0].hold("fire", true);
    party.until("a flash", |party| party.visitors[0].count("railgun_flash") > 0);
    let signs = ["railgun_flash", "railgf1a", "rail_beam", "struck"];
    assert_eq!(signs.map(|sign| party.visitors[0].count(sign)), [1; 4]);
    assert_eq!(party.logic(r#"me:tally("shots")"#), "0");

    // It ends halfway between two shots, so that the last one is not in doubt.
    party.until("more", |party| party.visitors[0].count("railgun_flash") >= 12);
    party.visitors[0].hold("fire", false);
    party.run(250);
    let shots: usize = party.logic(r#"me:tally("shots")"#).parse().unwrap();
    for sign in signs {
        // A busy machine can make the release late, and the server's one further shot is then shown too.
        assert!((12..=shots.max(12)).contains(&party.visitors[0].count(sign)), "{sign}, of {shots}");
    }
    assert!(shots >= 11);
}

#[test]
fn a_mods_weapon_charges_and_fires_ahead_of_the_server() {
    let example =
        |name| std::fs::read_to_string(format!("{}/../../examples/charge_rifle/{name}", env!("CARGO_MANIFEST_DIR")));
    let (script, rifle) = (
        example("scripts/charge.lua").unwrap(),
        r#"<Actor extends="base:weapons/railgun"><Weapon loadout="true" action=""/><Charge time="300ms"/></Actor>"#,
    );
    let mut party = Party::new("yard", &[("scripts/charge.lua", &script), ("actors/rifle.xml", rifle)]);
    party.join(bad_link(300, 0.0));
    let since = r#"me:state("Inventory").held:state("Charge").since ~= nil"#;
    party.visitors[0].hold("fire", true);
    party.run(4);
    assert_eq!([party.visitors[0].read(since), party.logic(since)], ["true", "false"]);
    party.run(60);
    party.visitors[0].hold("fire", false);
    party.until("the shot", |party| party.visitors[0].count("rail_beam") > 0);
    let slugs = r#"me:state("Inventory").ammo.slugs"#;
    assert_eq!([party.visitors[0].read(slugs), party.logic(slugs)], ["9", "10"]);
    party.run(150);
    assert_eq!((party.logic(slugs), party.visitors[0].count("rail_beam")), ("9".into(), 1));
}

#[test]
fn a_rider_stays_on_a_lift_as_it_is_drawn() {
    let mut party = Party::new("arena", &[]);
    let player = party.join(bad_link(200, 0.0));
    party.logic(r#"lift = world.find({ with = "Platform" })[1] me.position = vec(lift.center.x, lift.center.y, lift.maxs.z + 25)"#);
    let above = r#"me.position.z - world.find({ with = "Platform" })[1].maxs.z"#;
    let floor = party.position(player).z;
    party.until("the ride", |party| {
        party.position(player).z > floor + 8.0 && party.visitors[0].drawn.distance(party.position(player)) < 64.0
    });
    while party.visitors[0].drawn.z < floor + 80.0 {
        party.frame();
        let height: f32 = party.visitors[0].read(above).parse().unwrap();
        assert!((23.9..26.0).contains(&height), "{height}");
    }
}
