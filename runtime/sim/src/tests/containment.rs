//! A stranger's mod cannot hang the game, take its memory or reach outside it.

use super::{Mods, assert_one};
use crate::limits;

const RUNAWAYS: [&str; 7] = [
    "while true do end",
    "while true do pcall(world.spawn, 1) end",
    "while true do pcall(function() while true do end end) end",
    "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
    "string.find(string.rep('a', 300), string.rep('a-', 30) .. 'b')",
    "while true do local _ = string.rep('x', 1e7) end",
    "local big = table.create(1e6, 1) while true do table.find(big, 2) end",
];

#[test]
fn an_endless_hook_stops_at_the_budget_and_a_corrected_save_recovers() {
    for runaway in RUNAWAYS {
        let mods = Mods::probe(&format!("function Probe:tick()\n{runaway}\nend"));
        let mut sim = mods.start_probe();
        sim.run(3);
        assert_one(&sim.problems(), &["probe.lua:3:", "work budget", "mod `a`", "a:probe"]);
        mods.write_probe("function Probe:tick() print('well') end");
        mods.reload(&mut sim);
        sim.tick();
        assert_eq!(sim.printed(), ["well"]);
    }
}

#[test]
fn an_endless_file_stops_at_the_budget() {
    for runaway in &RUNAWAYS[..3] {
        assert_one(&Mods::probe(runaway).errors(), &["probe.lua:2:", "work budget"]);
    }
}

#[test]
fn a_thousand_overruns_leave_the_vm_sound() {
    // A request for a map is dear and quick, so it spends the budget without the wait.
    let code = "function Probe:spawn() while true do world.request_map('yard') end end
                local Sound = behaviour('Sound') function Sound:tick() self.state.ran = true end";
    let mods = Mods::probe(code);
    mods.write("a/actors/sound.xml", "<Actor><Sound/></Actor>");
    mods.write("a/maps/yard.xml", "<World/>");
    let mut sim = mods.start();
    let mut overrun = |times| {
        for _ in 0..times {
            sim.lua("world.spawn('a:probe'):remove()");
            sim.tick();
        }
        sim.lua_memory()
    };
    let (early, late) = (overrun(100), overrun(1000));
    assert!(late < early + 50_000, "{early} bytes grew to {late}");
    assert_one(&sim.problems(), &["work budget"]);
    sim.lua("sound = world.spawn('a:sound')");
    sim.tick();
    assert_eq!(sim.lua("sound:state('Sound').ran"), "true");
}

#[test]
fn many_actors_that_each_keep_to_the_budget_cannot_stall_a_tick() {
    let code = "local BIG = table.create(1e6, 1) function Probe:tick() for _ = 1, 32 do table.find(BIG, 2) end print('ran') end";
    let mut sim = Mods::probe(code).start();
    sim.lua("for _ = 1, 1000 do world.spawn('a:probe') end");
    sim.run(2);
    assert_eq!(sim.printed().len(), 13);
    assert_one(&sim.problems(), &["a.Probe took over"]);
}

#[test]
fn a_ring_of_messages_is_cut_with_one_short_message() {
    let code = "function Probe:ping(other) other:send('pong', self.actor) other:send('pong', self.actor) end
                function Probe:pong(other) other:send('ping', self.actor) other:send('ping', self.actor) end
                function Probe:tick() self:ping(self.actor) self.state.ticks = (self.state.ticks or 0) + 1 end";
    let mut sim = Mods::probe(code).start_probe();
    sim.run(5);
    let problems = sim.problems();
    assert_one(&problems, &["a.Probe:ping -> a.Probe:pong", "cut short"]);
    assert!(problems[0].len() < 200);
    assert_eq!(sim.probe("me:state('Probe').ticks"), "5");
}

#[test]
fn a_mod_that_hoards_memory_is_stopped_and_the_other_runs_on() {
    let mods = Mods::probe("function Probe:tick() self.state[#self.state + 1] = table.create(1e6, 0) end");
    mods.write(
        "b/scripts/calm.lua",
        "local Calm = behaviour('Calm') function Calm:tick() self.state.ticks = (self.state.ticks or 0) + 1 end",
    );
    mods.write("b/actors/calm.xml", "<Actor><Calm/></Actor>");
    let mut sim = mods.start_probe();
    sim.lua("calm = world.spawn('b:calm')");
    sim.run(100);
    assert_one(&sim.problems(), &["the mod `a` holds over 256 MB"]);
    assert_eq!(sim.lua("calm:state('Calm').ticks"), "100");
    assert!(sim.lua_memory() < 10 << 20);
}

#[test]
fn overridden_properties_count_toward_a_limit_until_they_are_undone() {
    let script = "behaviour('Label', { texts = prop.list(prop.string(nil, 'Texts')) })";
    let mut sim =
        Mods::new(&[("a/scripts/label.lua", script), ("a/actors/label.xml", "<Actor><Label/></Actor>")]).start();
    sim.lua("texts = table.create(4000, string.rep('a', 16000))");
    let spawn = "world.spawn('a:label', { props = { Label = { texts = texts } } })";
    (0..4).for_each(|_| _ = sim.lua(&format!("full = {spawn}")));
    sim.lua("empty = world.spawn('a:label')");
    for line in [spawn, "empty:set('Label.texts', texts)", "empty:add('Label', { texts = texts })"] {
        assert!(sim.evaluate(line, None).unwrap_err().contains("would take over 256 MiB"), "{line}");
    }
    sim.lua("full:set('Label.texts', nil) empty:set('Label.texts', texts) empty:remove()");
    sim.lua(spawn);
}

#[test]
fn a_property_that_repeats_a_large_record_runs_out_of_budget_before_memory() {
    let script = "behaviour('Label', { Row = prop.records({ texts = prop.list(prop.string(nil, 'Texts')) }) })";
    let mut sim =
        Mods::new(&[("a/scripts/label.lua", script), ("a/actors/label.xml", "<Actor><Label/></Actor>")]).start();
    sim.lua("rows = table.create(4000, { texts = table.create(4000, string.rep('a', 16000)) })");
    let problem = sim.evaluate("world.spawn('a:label'):set('Label.Row', rows)", None).unwrap_err();
    assert!(problem.contains("work budget"), "{problem}");
}

#[test]
fn runaway_spawning_fails_at_the_cap_and_players_still_respawn() {
    let script =
        "local Split = behaviour('Split') function Split:tick() world.spawn('a:shard') world.spawn('a:shard') end";
    let mods =
        Mods::on_real_game(&[("a/scripts/split.lua", script), ("a/actors/shard.xml", "<Actor><Split/></Actor>")]);
    let mut sim = mods.start();
    let player = sim.join("P").unwrap();
    sim.lua("world.spawn('a:shard')");
    sim.run(16);
    let problems = sim.problems();
    assert!(!problems.is_empty() && problems.len() <= 3, "{problems:?}");
    assert!(problems[0].contains("cannot spawn a:shard"), "{problems:?}");
    assert!((100_000..=limits::ACTORS).contains(&sim.world().population()));

    sim.evaluate("require('base:damage').deal(me, { amount = 130, kind = 'test' })", Some(player)).unwrap();
    sim.run(3);
    sim.evaluate("me:send('try_respawn')", Some(player)).unwrap();
    assert_eq!(sim.evaluate("me:state('Health').dead, #me:children('Weapon')", Some(player)).unwrap(), "false\t2");
    assert!(sim.problems().is_empty());
}

#[test]
fn numbers_that_are_not_finite_are_refused_at_the_calling_line() {
    let setters = [
        "self.actor.position = vec(N, 0, 0)",
        "self.actor.velocity = vec(0, N, 0)",
        "self.actor.angles = vec(0, 0, N)",
        "self.actor.spin = vec(N, 0, 0)",
        "self.actor:push_to(vec(N, 0, 0))",
        "self.actor:modify('speed', 'x', N)",
        "self.actor:tally('x', N)",
        "self.actor:set('Probe.size', N)",
        "self:after(N, 'tick')",
        "world.spawn('a:probe', { position = vec(N, 0, 0) })",
        "world.trace({ from = vec(0, 0, 0), to = vec(N, 0, 0) })",
    ];
    let mods = Mods::probe("");
    let aim_at_self = "self.actor.velocity = vector.normalize(self.actor.position - self.actor.position)".to_string();
    let calls =
        setters.iter().flat_map(|setter| ["0 / 0", "-math.huge", "1e40"].map(|number| setter.replace('N', number)));
    for call in calls.chain([aim_at_self]) {
        mods.write_probe(&format!("function Probe:tick()\n{call}\nend"));
        let mut sim = mods.start_probe();
        sim.tick();
        assert_one(&sim.problems(), &["probe.lua:3:", "finite"]);
        sim.snapshot().validate().unwrap();
    }
}

#[test]
fn a_removed_actor_lets_a_loop_finish_and_then_reads_as_dead_for_good() {
    let mut sim = Mods::probe("function Probe:hurt() return 'ouch' end").start();
    let splash = "for _ = 1, 3 do world.spawn('a:probe') end
        local all, seen = world.find({ with = 'Probe' }), {}
        kept = all[3]
        for _, victim in all do
            kept:remove()
            victim.velocity += victim.position
            table.insert(seen, victim:send('hurt') or 'gone')
        end
        return seen";
    assert_eq!(sim.lua(splash), r#"{ "ouch", "ouch", "gone" }"#);
    sim.tick();
    assert_eq!(
        sim.lua("new = world.spawn('a:probe') kept:remove() return kept.alive, new == kept, new.alive"),
        "false\tfalse\ttrue"
    );
    assert!(sim.evaluate("kept.position", None).unwrap_err().contains("test `.alive`"));
}

#[test]
fn scripts_have_no_way_out() {
    let mut sim = Mods::probe("").start();
    for name in [
        "io",
        "os",
        "debug",
        "package",
        "load",
        "loadstring",
        "loadfile",
        "dofile",
        "getfenv",
        "setfenv",
        "string.dump",
        "collectgarbage",
    ] {
        assert_eq!(sim.lua(name), "nil", "{name}");
    }
    for tampering in [
        "string.rep = nil",
        "getmetatable('').__index = nil",
        "world.spawn = nil",
        "rawset(math, 'pi', 3)",
        "prop.number = 1",
    ] {
        assert!(sim.evaluate(tampering, None).is_err(), "{tampering}");
    }
    assert_one(&Mods::probe("math.floor = print").errors(), &["probe.lua:2:", "frozen"]);
    assert_one(&Mods::new(&[("a/scripts/code.lua", "\u{6}\u{3}\u{1}")]).errors(), &["code.lua"]);
}

#[test]
fn the_memory_limit_holds_wherever_the_engine_runs_a_scripts_code() {
    let code = "
        local function hoard()
            local part = string.rep('a', 2 ^ 23 + 2 ^ 21)
            print(pcall(function() return PARTS end))
        end
        local check = declare.record('Note', { text = field.string('Any', { optional = true }) })
        function Probe:hoard() hoard() end
        function Probe:change(data) data.changed = true end
        function Probe:tick() hoard() end
        function Probe:spawn()
            self.actor:send('hoard')
            local data = {}
            world.guard(data, hoard)
            self.actor:send('change', data)
            check(setmetatable({}, { __index = hoard }))
        end";
    // Just under the gigabyte that Luau lets one string have.
    let mut sim = Mods::probe(&code.replace("PARTS", &vec!["part"; 102].join(" .. "))).start_probe();
    sim.tick();
    assert_eq!(sim.printed(), ["false\tnot enough memory"; 4]);
}
