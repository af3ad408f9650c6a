//! Mistakes in the use of Lua, of behaviours and of the API.

use super::{assert_found, firing, lua, screen};

#[test]
fn names_that_lua_does_not_know() {
    assert_found([
        (firing("prnit(1)"), "error: `prnit` is not defined; did you mean `print`?"),
        (firing("local target; print(traget)"), "did you mean `target`?"),
        (firing("print(os.time())"), "error: there is no `os.time`: scripts have no access to the clock"),
        (lua("local function log() io.write(1) end"), "warning: there is no `io.write`"),
        (lua("function B.spawn() print(self) end"), "declare the function with a colon"),
        (firing("print(math.flor(1))"), "error: `math` has no `flor`; did you mean `floor`?"),
        (firing("world.spwan('gun')"), "error: `world` has no `spwan`; did you mean `spawn`?"),
        (firing("print(self.props.m)"), "error: `B` has no property `m`; did you mean `n`?"),
        (firing("print(self.n)"), "did you mean `self.props.n`?"),
        (firing("print(self.charge)"), "did you mean `self.state.charge`?"),
        (firing("print(shot.shooter.postion)"), "error: `Actor` has no `postion`; did you mean `position`?"),
        (firing("print(shot.shooter.health)"), "read `:state(\"Health\")`"),
        (firing("print(shot.gun:props('Weapon').intervl)"), "did you mean `interval`?"),
        (firing("for _, mode in shot.gun:props('Weapon').Mode do print(mode.cots) end"), "did you mean `cost`?"),
        (firing("shot.gun:set('Weapon.intervl', 1)"), "did you mean `interval`?"),
        (firing("shot.gun:add('Hum', { idel = '' })"), "did you mean `idle`?"),
        (firing("print(shot.direction.length)"), "a vector has no `length`"),
        (firing("print(shot.direction:normalize())"), "a vector has no `normalize`"),
        (firing("print(world.players().position)"), "this is a list"),
        (firing("for player in world.players() do print(player) end"), "did you mean `_, player`?"),
        (
            screen("local W = screen('w') function W:draw() ui.text('a', { colour = '#fff' }) end"),
            "did you mean `color`?",
        ),
    ]);
}

#[test]
fn what_may_not_change() {
    assert_found([
        (lua("local n = 0 function B:tick() n += 1 end"), "a hook assigns to the file-level variable `n`"),
        (lua("local seen = {} function B:tick() seen[1] = 1 end"), "a hook changes the file-level table `seen`"),
        (firing("total = 1"), "a hook assigns to the global `total`"),
        (firing("self.turn = 1"), "write `self.state.turn`"),
        (firing("self.props.n = 1"), "`self.props` is frozen"),
        (firing("shot.shooter.velocity.z = 300"), "a vector's `z` cannot be changed"),
        (firing("B:subscribe('killed')"), "works only as the script loads"),
        (firing("command('go', {}, print)"), "works only as the script loads"),
    ]);
}

#[test]
fn calls() {
    let util = "local util = {}\nfunction util.boom(at) end\nreturn util";
    assert_found([
        (firing("damage:deal(shot.shooter, { amount = 5 })"), "use a dot"),
        (firing("world:spawn('gun')"), "use a dot"),
        (firing("shot.shooter.send('disarm')"), "call it with a colon"),
        (lua("function B:fire() self.after(1, 'fire') end"), "call it with a colon"),
        (firing("self:remove()"), "did you mean `self.actor:remove`?"),
        (firing("damage.dael(shot.shooter, { amount = 5 })"), "did you mean `deal`?"),
        (
            firing("damage.deal(world.trace { from = shot.eye, to = shot.origin }.position, { amount = 5 })"),
            "should be an actor",
        ),
        (
            firing("local hit = world.trace { from = shot.eye, to = shot.eye } damage.deal(hit, { amount = 5 })"),
            "did you mean `hit.actor`?",
        ),
        (firing("damage.deal(shot.shooter, 5)"), "should be a blow, but this is a number"),
        (
            firing("damage.splash(shot.origin, { amount = 5 }, { amount = 5 })"),
            "the `radius` of `splash` should be a number",
        ),
        (firing("damage.heal(shot.shooter)"), "`heal` needs `amount`"),
        (firing("world.trace { from = shot.origin }"), "needs `to`"),
        (firing("world.trace { form = shot.origin, to = shot.eye }"), "did you mean `from`?"),
        (firing("world.spawn('gun', shot.origin)"), "should be a table, but this is a vector"),
        (firing("world.spawn('gun', { owner = self })"), "did you mean `self.actor`?"),
        (firing("world.spawn('gun', { position = { 0, 0, 0 } })"), "`position` should be a vector"),
        (firing("shot.shooter.velocity = 300"), "`velocity` should be a vector"),
        (firing("print(shot.shooter.alive())"), "leave the brackets out"),
        (firing("self:after(1, 'fire', 1, 2)"), "drops this argument"),
        (firing("self:after(1, function() end)"), "a timer takes the name of a hook"),
        (lua("function B:fire() self:after(1, 'lokc') end function B:lock() end"), "did you mean `lock`?"),
        (
            lua("local u = require('./util') function B:fire() u:boom(1) end").with("scripts/util.lua", util),
            "use a dot",
        ),
        (
            lua("local u = require('./util') function B:fire() u.boom(1) end").with("scripts/util.lua", "local u = {}"),
            "returns nothing",
        ),
        (lua("require('./utl')").with("scripts/util.lua", util), "did you mean `@m/util`?"),
        (lua("require('@bsae/damage')"), "did you mean `@base/damage`?"),
    ]);
}

#[test]
fn hooks() {
    assert_found([
        (lua("function B:tikc() end"), "nothing calls the hook `tikc`; did you mean `tick`?"),
        (lua("function B:onUpdate() end"), "did you mean `tick`?"),
        (lua("function B:on_fire() end"), "did you mean `fire`?"),
        (lua("function B:primary_attack() end"), "declare it with `declare.message`"),
        (lua("function B:killed() end"), "add `B:subscribe(\"killed\")`"),
        (lua("function B:reload() end"), "write a hook `pressed(action)`"),
        (lua("function B.fire(shot) end"), "`shot` will be the hook's `self`"),
        (lua("function B:fire() end function B:fire() end"), "is defined twice"),
        (lua("function B:fire(shooter, shot) end"), "`shot` is always nil; the hook `fire` is given (shot)"),
        (lua("function B:die() end"), "it is for actors with a `Health`"),
        (lua("function B:fire() return false end"), "nothing takes what `fire` returns"),
        (lua("function B:may_fire() return 0 end"), "should be true or false"),
        (lua("local Other = behaviour('Other')"), "no actor has the behaviour `Other`"),
        (
            lua("function B:spawn() self.state.shots = 0 end function B:fire() print(self.state.shtos) end"),
            "did you mean `shots`?",
        ),
        (
            firing("local state = self.state state.count += 1"),
            "`count` is read from the state of `B`, and never written",
        ),
        (firing("print(self.state.n)"), "it is a property"),
        (firing("print(shot.shooter:state('Health').helth)"), "did you mean `health`?"),
        (screen("local W = widget('w', { slot = 'top' }) function W:kiled() end"), "did you mean `killed`?"),
    ]);
}
