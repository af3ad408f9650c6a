//! Questions to many behaviours, and messages whose data is malformed.

use super::{Mods, assert_one};
use crate::Sim;

#[test]
fn collect_gives_every_answer_and_a_rejection_fails_the_sender() {
    let mods = Mods::probe(
        "function Probe:ask(what) if what then return true end world.reject('no question') end
        local Other = behaviour('Other')
        function Other:ask() print('asked') return false end
        local Caller = behaviour('Caller')
        function Caller:tick()
            self.actor:send('ask')
        end",
    );
    mods.write("a/actors/probe.xml", "<Actor><Probe/><Other/><Caller/></Actor>");
    let mut sim = mods.start_probe();
    sim.tick();
    assert_one(&sim.problems(), &["probe.lua:7: cannot send `ask`: no question", "Caller:tick"]);
    assert_eq!(sim.printed(), [""; 0]);
    assert_eq!(sim.probe("me:send('ask', 1), me:collect('ask', 1), me:collect('other')"), "true\t{ true, false }\t{}");
}

/// The real game on a floor, with two players and a mutator whose behaviour `Probe` has these hooks, from line 2.
fn duel(code: &str) -> Sim {
    let mods = Mods::on_real_game(&[("a/actors/rules.xml", "<Actor><RulesComponent default='true'/><Probe/></Actor>")]);
    mods.write_probe(&format!(
        "{code}
        local damage = require('base:damage')
        function Probe:deal(...) return damage.deal(...) end
        local Yes, No = behaviour('Yes'), behaviour('No')
        for _, hook in {{ 'may_fire', 'may_detonate', 'may_spawn', 'consume', 'is_busy', 'give' }} do
            Yes[hook], No[hook] = function() return true end, function() return false end
        end"
    ));
    let mut sim = mods.start_on("range");
    ["one", "two"].into_iter().for_each(|name| _ = sim.join(name).unwrap());
    sim.lua("one, two = table.unpack(world.players()) rules = world.first { with = 'Probe' }");
    sim
}

#[test]
fn a_malformed_blow_is_reported_at_the_line_that_deals_it() {
    let mut sim = duel("function Probe:tick()\nrequire('base:damage').deal(world.players()[1], { damage = 5 })\nend");
    sim.tick();
    assert_one(&sim.problems(), &["probe.lua:3: a blow's `amount` should be a finite number, but is nil"]);
}

#[test]
fn a_subscriber_that_spoils_a_blow_is_the_one_to_fail() {
    for (event, harm) in [
        ("damage", "amount = nil"),
        ("damage", "weapon = blow.target"),
        ("damaged", "lost = {}"),
        ("killed", "target = 1"),
    ] {
        let mut sim = duel(&format!("Probe:subscribe('{event}', 50)\nfunction Probe:{event}(blow) blow.{harm} end"));
        sim.lua("rules:send('deal', two, { amount = 500, attacker = one })");
        assert_one(&sim.problems(), &["probe.lua:3: this hook spoilt", &format!("Probe:{event}")]);
        assert_eq!(sim.lua("two.movement, one:tally('frags')"), "dead\t1", "{event}");
    }
}

#[test]
fn one_false_is_a_veto_in_any_order() {
    for order in ["'Yes', 'No'", "'No', 'Yes'"] {
        let mut sim = duel("");
        sim.lua(&format!("function both(actor) for _, name in {{ {order} }} do actor:add(name) end return actor end"));
        assert_eq!(sim.lua("both(one:state('Inventory').held):send('shoot')"), "false");
        sim.lua("rocket = both(world.spawn('base:projectiles/rocket', { position = vec(100, 0, 4), angles = vec(90, 0, 0) }))");
        sim.lua(
            "kit = both(world.spawn('base:pickups/holdables/teleporter', { parent = one })) one:send('pressed', 'use')",
        );
        sim.lua("both(rules) two:send('spectate') two:send('try_respawn')");
        sim.run(5);
        assert_eq!(sim.lua("rocket.alive, kit.alive, two.movement"), "true\ttrue\tnoclip");
        // With these, it is one true that counts.
        assert_eq!(sim.lua("both(world.spawn('base:pickups/health/small')):send('hand_to', one)"), "true");
        assert_eq!(sim.problems(), [""; 0]);
    }
}

#[test]
fn a_guard_checks_after_each_hook_that_may_have_changed_the_table() {
    let code = "
        function Probe:read(data) return data.size end
        function Probe:grow(data) data.size += 1 end
        function Probe:clear(data) data.size = nil end
        function Probe:add(data) data.more = 1 end
        function Probe:try(hook, data)
            world.guard(data, function() print(hook) end)
            self.actor:send(hook, data)
        end";
    let mut sim = Mods::probe(code).start();
    sim.lua("it = world.spawn('a:probe') for _, hook in { 'read', 'grow', 'clear', 'add' } do it:send('try', hook, { size = 1 }) end");
    sim.lua("it:send('try', 'read', { size = 1, inner = {} })");
    assert_eq!(sim.printed(), ["grow", "clear", "add", "read"]);
}
