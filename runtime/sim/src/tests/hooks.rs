//! Hooks, timers, messages, events and modules.

use super::{Mods, assert_one};
use crate::{Data, Input};

#[test]
fn chained_timers_keep_their_rate_between_ticks() {
    let code = "function Probe:spawn() self.state.count = 0 self:after(0.1, 'ring') end
                function Probe:ring() self.state.count += 1 self:after(0.1, 'ring') end";
    let mut sim = Mods::probe(code).start_probe();
    sim.run(1250);
    assert_eq!(sim.probe("me:state('Probe').count"), "100");
}

#[test]
fn timers_carry_a_copy_of_their_data_and_can_be_cancelled_and_asked() {
    let code = "function Probe:spawn()
                    local data = { word = 'kept' }
                    self:after(0.2, 'ring', data) self:after(0.1, 'never') self:cancel('never')
                    data.word = 'changed'
                end
                function Probe:left() return self:time_left('ring'), self:time_left('never') end
                function Probe:ring(data) print(data.word) end
                function Probe:never() print('never') end";
    let mut sim = Mods::probe(code).start_probe();
    sim.run(10);
    assert_eq!(sim.probe("me:send('left')"), "0.12\tnil");
    sim.run(14);
    assert!(sim.printed().is_empty());
    sim.run(1);
    assert_eq!(sim.printed(), ["kept"]);
}

#[test]
fn an_idle_actor_costs_no_call() {
    let code = "function Probe:spawn() self:after(100, 'wake') self:set_ticking(false) end
                function Probe:wake() self:set_ticking(true) end
                function Probe:tick() end";
    let mut sim = Mods::probe(code).start_probe();
    sim.profile(Some(|| 0));
    sim.run(100);
    assert!(sim.take_costs().is_empty());
    sim.probe("me:send('wake')");
    sim.run(5);
    assert_eq!(sim.take_costs()[0].1.calls, 6);
}

#[test]
fn events_go_by_priority_then_load_order_until_cancelled() {
    let listener = |name: &str, priority: i32| {
        format!(
            "local It = behaviour('{name}') It:subscribe('news', {priority})
             function It:news(data) data.heard ..= '{name}' data.cancelled = data.stop == '{name}' end"
        )
    };
    let mods = Mods::new(&[
        ("a/scripts/a.lua", &listener("A", 0)),
        ("b/scripts/b.lua", &listener("B", 0)),
        ("b/scripts/c.lua", &listener("C", 5)),
        ("a/actors/ear.xml", "<Actor><A/></Actor>"),
        ("b/actors/ear.xml", "<Actor><B/><C/></Actor>"),
    ]);
    let mut sim = mods.start();
    sim.lua("world.spawn('b:ear') world.spawn('a:ear')");
    assert_eq!(sim.lua("world.emit('news', { heard = '' }).heard"), "CAB");
    assert_eq!(sim.lua("world.emit('news', { heard = '', stop = 'A' }).heard"), "CA");
}

#[test]
fn spawn_comes_first_whoever_calls() {
    let mods = Mods::new(&[
        ("a/scripts/a.lua", "local A = behaviour('A') function A:spawn() print(self.actor:send('size')) end"),
        (
            "a/scripts/b.lua",
            "local B = behaviour('B') function B:spawn() self.state.size = 7 end function B:size() return self.state.size end",
        ),
        ("a/actors/both.xml", "<Actor><A/><B/></Actor>"),
    ]);
    let mut sim = mods.start();
    sim.lua("world.spawn('a:both')");
    assert_eq!(sim.printed(), ["7"]);
}

#[test]
fn declared_actions_call_pressed_and_released() {
    let mods = Mods::probe("function Probe:pressed(action) print('+' .. action) end function Probe:released(action) print('-' .. action) end
                            function Probe:order(name, data) print(name, data) end");
    mods.write(
        "a/mod.xml",
        r#"<Mod id="a" name="a" version="1.0.0"><Requires mod="base"/><Action name="wave" key="G"/></Mod>"#,
    );
    mods.write("a/actors/patch.xml", r#"<Patch actor="base:player"><Probe/></Patch>"#);
    let mut sim = mods.start();
    let (player, mut input) = (sim.join("P").unwrap(), Input::default());
    input.actions.set(sim.catalog().action("wave").unwrap(), true);
    sim.command(player, input);
    sim.run(3);
    sim.command(player, crate::Command { input: Input::default(), orders: vec![("buy".into(), Data::Number(2.0))] });
    sim.run(3);
    assert_eq!(sim.printed(), ["+wave", "-wave", "buy\t2"]);
}

#[test]
fn a_turn_on_arrival_outlasts_commands_that_predate_it() {
    let mut sim = Mods::new(&[]).start();
    let player = sim.join("P").unwrap();
    sim.evaluate("me.angles = vec(0, 90, 0)", Some(player)).unwrap();
    for (turns, expected) in [(0, 90.0), (1, 10.0)] {
        sim.command(player, Input { yaw: 10.0, forward: f32::NAN, turns, ..Input::default() });
        sim.tick();
        assert_eq!(sim.world().get(player).unwrap().actor.angles.y, expected);
    }
}

#[test]
fn each_mod_has_its_own_globals_and_modules() {
    let mods = Mods::new(&[
        ("a/scripts/util.lua", "WHO = 'a' return { name = 'a' }"),
        ("a/scripts/main.lua", "print(require('util').name, WHO)"),
        ("b/scripts/util.lua", "return { name = 'b' }"),
        ("b/scripts/main.lua", "print(require('util').name, WHO, require('base:shared'))"),
        ("base/scripts/shared.lua", "print('once') return 5"),
    ]);
    assert_eq!(mods.start().printed(), ["once", "a\ta", "b\tnil\t5"]);
}

#[test]
fn require_reaches_only_declared_dependencies() {
    let mods = Mods::new(&[("a/scripts/util.lua", "return 1"), ("b/scripts/main.lua", "\nrequire('a:util')")]);
    assert_one(&mods.errors(), &["main.lua:2:", r#"<Requires mod="a"/>"#]);
    mods.write("b/scripts/main.lua", "require('../../a/scripts/util')");
    assert_one(&mods.errors(), &["main.lua:1:", "there is no module"]);
    mods.write("b/scripts/main.lua", "require('other')");
    mods.write("b/scripts/other.lua", "require('main')");
    assert_one(&mods.errors(), &["b:main -> b:other -> b:main"]);
}

#[test]
fn a_script_may_spawn_what_it_is_handed_but_not_name_a_strangers_actor() {
    let mods = Mods::probe("function Probe:make(id) return world.spawn(id or 'b:named').id end");
    mods.write("b/actors/named.xml", "<Actor/>");
    mods.write("b/actors/handed.xml", "<Actor/>");
    let mut sim = mods.start_probe();
    assert_eq!(sim.probe("me:send('make', 'b:handed')"), "b:handed");
    sim.probe("me:send('make')");
    assert_one(&sim.problems(), &["probe.lua:2:", r#"<Requires mod="b"/>"#]);
}

#[test]
fn components_come_and_go_on_one_actor() {
    let mods = Mods::probe(
        "function Probe:spawn() print('spawn', self.props.size) end function Probe:removed() print('removed') end",
    );
    mods.write("a/actors/plain.xml", "<Actor/>");
    let mut sim = mods.start();
    sim.lua("world.spawn('a:plain', { name = 'probe' }):add('Probe', { size = 3 })");
    assert_eq!(sim.probe("me:set('Probe.size', 4) return me:props('Probe').size"), "4");
    assert_eq!(sim.probe("me:set('Probe.size', nil) return me:props('Probe').size"), "1");
    assert_eq!(sim.probe("me:drop('Probe') return me:has('Probe')"), "false");
    assert_eq!(sim.printed(), ["spawn\t3", "removed"]);
}

#[test]
fn modifiers_stack_by_name() {
    let mut sim = Mods::probe("").start_probe();
    sim.probe("me:modify('speed', 'boots', 2) me:modify('speed', 'mud', 0.25) me:modify('speed', 'boots', 3)");
    assert_eq!(sim.probe("me:modifier('speed'), me:modifier('fov')"), "0.75\t1");
    assert_eq!(sim.probe("me:modify('speed', 'mud', nil) return me:modifier('speed')"), "3");
}

#[test]
fn an_animator_removes_its_actor_in_the_logic() {
    let flash =
        r#"<Actor><BillboardRenderComponent><Animator type="96" time="600"/></BillboardRenderComponent></Actor>"#;
    let mut sim = Mods::new(&[("a/actors/flash.xml", flash)]).start();
    sim.lua("flash = world.spawn('a:flash')");
    sim.run(74);
    assert_eq!(sim.lua("flash.alive"), "true");
    sim.run(1);
    assert_eq!(sim.lua("flash.alive"), "false");
}

#[test]
fn tables_loop_in_one_order_however_they_were_filled() {
    let code = "function Probe:walk(keys)
                    local t, seen = {}, {}
                    for _, key in keys do t[key] = true end
                    for key in t do table.insert(seen, tostring(key)) end
                    for key in pairs(t) do table.insert(seen, tostring(key)) end
                    for key in next, t do table.insert(seen, tostring(key)) end
                    return table.concat(seen, ' ') .. ' ' .. tostring(next(t))
                end";
    let mut sim = Mods::probe(code).start_probe();
    let order = "1 2 40 a b true ";
    for keys in ["{ 'b', 40, true, 'a', 1, 2 }", "{ 2, 1, 'a', true, 40, 'b' }"] {
        assert_eq!(sim.probe(&format!("me:send('walk', {keys})")), order.repeat(3) + "1");
    }
}
