//! Prediction and lag compensation.

use std::time::Duration;

use brushfire_sim::{Event, angles_of};
use glam::Vec3;

use super::{Game, bad_link};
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
    let mut game = Game::new("yard", &COUNTER);
    let player = game.join(conditions);
    let (start, tick) = (game.clients[0].drawn, |game: &Game| game.clients[0].sim.as_ref().unwrap().world().tick());
    game.clients[0].input.forward = 1.0;
    // These frames are as short as ticks, so one may pass without any.
    let before = tick(&game);
    game.until("a tick", |game| tick(game) > before);
    assert!(game.clients[0].position(player).unwrap().x > start.x, "the player moves in the first tick");
    assert_eq!(game.position(player).x, start.x, "and the server has not heard of it yet");
    game.frame();
    assert!(game.clients[0].drawn.x > start.x, "what is drawn is less than a tick behind");

    game.evaluate(r#"world.spawn("trial:counter")"#);
    for turn in 0..300 {
        let input = &mut game.clients[0].input;
        (input.yaw, input.right, input.up) = (turn as f32 * 0.9, (turn / 40 % 3 - 1) as f32, (turn / 25 % 2) as f32);
        game.frame();
    }
    game.clients[0].input = Default::default();
    let is_at_rest = |game: &Game| game.sim.world().get(player).unwrap().actor.velocity.length() < 0.01;
    game.until("agreement", |game| {
        let client = &game.clients[0];
        is_at_rest(game)
            && client.position(player) == Some(game.position(player))
            && client.drawn.distance(game.position(player)) < 0.01
            && client.count("count") >= 100
    });
    assert!(game.position(player).distance(start) > 100.0);

    game.run(125);
    let number =
        |event: &Event| if let Event::Emitted { data, .. } = event { data.field("number")?.number() } else { None };
    let mut numbers: Vec<_> = game.clients[0].events.iter().filter_map(number).map(|it| it as u32).collect();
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
    let mut game = Game::new("yard", &[]);
    let player = game.join(bad_link(80, 0.0));
    (game.clients[0].net.predicts, game.clients[0].input.forward) = (false, 1.0);
    game.until("the player to be drawn moving", |game| game.clients[0].drawn.x > 1.0);
    assert!(game.position(player).x > game.clients[0].drawn.x);
}

#[test]
fn a_jump_pad_throws_the_player_before_the_server_knows() {
    let pad = r#"<Actor extends="base:triggers/push"><Push angle="-1" speed="500"/></Actor>"#;
    let mut game = Game::new("yard", &[("actors/pad.xml", pad)]);
    game.evaluate(r#"world.spawn("trial:pad", { position = vec(150, 0, -20) })"#);
    let player = game.join(bad_link(300, 0.0));
    game.clients[0].input.forward = 1.0;
    game.until("the throw", |game| game.clients[0].drawn.z > 10.0);
    assert!(game.position(player).z < 0.0 && game.clients[0].count("jumppad") == 1);
    game.until("the landing", |game| game.position(player).x > 600.0);
    assert_eq!(game.clients[0].count("jumppad"), 1);
}

/// The share of hits, at 150 ms, on a strafing target that is aimed at as it is drawn.
fn share_of_hits(rewind: Duration) -> f64 {
    let mut game = Game::with("yard", &RANGE, Vec::new(), |hosting| hosting.rewind = rewind);
    game.evaluate(PLACE_TARGET);
    game.evaluate(r#"target:send("strafe", 1)"#);
    let player = game.join(bad_link(150, 0.0));
    let target = game.sim.world().actors().find(|it| it.actor.name.as_deref() == Some("target")).unwrap().id;
    let tally =
        |game: &Game, name| game.sim.world().get(player).unwrap().actor.tallies.get(name).copied().unwrap_or(0.0);
    game.clients[0].hold("fire", true);
    while tally(&game, "shots") < 60.0 {
        let client = &mut game.clients[0];
        let aim = angles_of(client.position(target).unwrap() - client.drawn - Vec3::Z * 22.0);
        (client.input.pitch, client.input.yaw) = (aim.x, aim.y);
        game.frame();
    }
    let share = tally(&game, "hits") / tally(&game, "shots");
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
    let mut game = Game::new("yard", &RANGE);
    game.evaluate(PLACE_TARGET);
    game.join(bad_link(200, 0.0));
    game.clients[0].hold("fire", true);
    game.until("a flash", |game| game.clients[0].count("railgun_flash") > 0);
    let signs = ["railgun_flash", "railgf1a", "rail_beam", "struck"];
    assert_eq!(signs.map(|sign| game.clients[0].count(sign)), [1; 4]);
    assert_eq!(game.evaluate(r#"me:tally("shots")"#), "0");

    // It ends halfway between two shots, so that the last one is not in doubt.
    game.until("more", |game| game.clients[0].count("railgun_flash") >= 12);
    game.clients[0].hold("fire", false);
    game.run(250);
    let shots: usize = game.evaluate(r#"me:tally("shots")"#).parse().unwrap();
    for sign in signs {
        // If the release comes late, the server's one further shot is then shown too.
        assert!((12..=shots.max(12)).contains(&game.clients[0].count(sign)), "{sign}, of {shots}");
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
    let mut game = Game::new("yard", &[("scripts/charge.lua", &script), ("actors/rifle.xml", rifle)]);
    game.join(bad_link(300, 0.0));
    let since = r#"me:state("Inventory").held:state("Charge").since ~= nil"#;
    game.clients[0].hold("fire", true);
    game.run(4);
    assert_eq!([game.clients[0].read(since), game.evaluate(since)], ["true", "false"]);
    game.run(60);
    game.clients[0].hold("fire", false);
    game.until("the shot", |game| game.clients[0].count("rail_beam") > 0);
    let slugs = r#"me:state("Inventory").ammo.slugs"#;
    assert_eq!([game.clients[0].read(slugs), game.evaluate(slugs)], ["9", "10"]);
    game.run(150);
    assert_eq!((game.evaluate(slugs), game.clients[0].count("rail_beam")), ("9".into(), 1));
}

#[test]
fn a_rider_stays_on_a_lift_as_it_is_drawn() {
    let mut game = Game::new("arena", &[]);
    let player = game.join(bad_link(200, 0.0));
    game.evaluate(r#"lift = world.find({ with = "Platform" })[1] me.position = vec(lift.center.x, lift.center.y, lift.maxs.z + 25)"#);
    let above = r#"me.position.z - world.find({ with = "Platform" })[1].maxs.z"#;
    let floor = game.position(player).z;
    game.until("the ride", |game| {
        game.position(player).z > floor + 8.0 && game.clients[0].drawn.distance(game.position(player)) < 64.0
    });
    while game.clients[0].drawn.z < floor + 80.0 {
        game.frame();
        let height: f32 = game.clients[0].read(above).parse().unwrap();
        assert!((23.9..26.0).contains(&height), "{height}");
    }
}

#[test]
fn a_predicted_hook_prints_once_for_each_tick_however_often_that_is_run() {
    let script = r#"local Talk = behaviour("Talk", {}, { predicted = true })
        function Talk:tick() if self.actor:holding("zoom") then print(math.round(world.time() / 0.008)) end end"#;
    let patch = r#"<Patch actor="base:players/player"><Talk/></Patch>"#;
    let mut game = Game::new("yard", &[("scripts/talk.lua", script), ("actors/talk.xml", patch)]);
    game.join(bad_link(50, 0.0));
    game.run(100);
    game.clients[0].hold("zoom", true);
    game.run(100);
    let tick = |event: &Event| match event {
        Event::Printed(line) => Some(line.strip_prefix("[predicted] ").unwrap().parse::<u32>().unwrap()),
        _ => None,
    };
    let ticks = Vec::from_iter(game.clients[0].events.iter().filter_map(tick));
    assert!(ticks.len() > 90 && ticks.windows(2).all(|pair| pair[1] == pair[0] + 1), "{ticks:?}");
}

#[test]
fn at_100_ms_shots_at_the_head_of_a_jumping_target_are_headshots() {
    let jumper = r#"local Jumper = behaviour("Jumper")
        Jumper:subscribe("damage", 1)
        function Jumper:tick() self.actor:steer { up = if self.actor.on_ground then 1 else 0 } end
        function Jumper:damage(blow)
            blow.attacker:tally(blow.region, 1)
            self.actor:tally("highest", math.max(self.actor.position.z - self.actor:tally("highest"), 0))
        end"#;
    let mut game = Game::new("yard", &[&RANGE[..], &[("scripts/jumper.lua", jumper)]].concat());
    game.evaluate(PLACE_TARGET);
    game.evaluate(r#"target:add("Jumper") target:send("strafe", 1)"#);
    game.join(bad_link(100, 0.0));
    let target = game.sim.world().actors().find(|it| it.actor.name.as_deref() == Some("target")).unwrap().id;
    let tally = |game: &mut Game, code: &str| game.evaluate(code).parse::<f64>().unwrap();
    game.clients[0].hold("fire", true);
    while tally(&mut game, "me:tally('shots')") < 60.0 {
        let client = &mut game.clients[0];
        let (head, eye) = (client.position(target).unwrap() + Vec3::Z * 25.0, client.drawn + Vec3::Z * 26.0);
        let aim = angles_of(head - eye);
        (client.input.pitch, client.input.yaw) = (aim.x, aim.y);
        game.frame();
    }
    let headshots = tally(&mut game, "me:tally('head')");
    println!("{headshots} of 60 shots were headshots");
    assert!(headshots >= 58.0 && tally(&mut game, "target:tally('highest')") > 30.0, "{headshots}");
}
