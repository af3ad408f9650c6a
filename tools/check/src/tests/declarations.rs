//! Mistakes in events and messages.

use super::{assert_found, firing, hearing, lua, screen};

#[test]
fn events() {
    assert_found([
        (hearing("kiled", ""), "nothing emits `kiled`; did you mean `killed`?"),
        (hearing("flag_taken", ""), "if another mod does, require that mod"),
        (hearing("fire", ""), "is called with no subscription"),
        (hearing("damage", "event.canceled = true"), "nothing reads it; did you mean `cancelled`?"),
        (hearing("damage", "event.damage *= 2"), "`damage` is not a field of a blow, and nothing sets it"),
        (hearing("damage", "event.damage = event.damage * 2"), "`damage` is not a field of a blow"),
        (hearing("damage", "return false"), "set `cancelled = true`"),
        (hearing("damage", "event.amount = 'none'"), "`amount` should be a finite number"),
        (hearing("damage", "print(event.kind == 'splsh')"), "did you mean `splash`?"),
        (hearing("damage", "print(event.weapon == 'gun')"), "did you mean `m:gun`?"),
        (hearing("killed", "print(event.victim)"), "`victim` is not a field of a blow"),
        (hearing("killed", "event.cancelled = true"), "`killed` cannot be cancelled; subscribe to `damage`"),
        (hearing("damaged", "event.amount = 0"), "has no effect in the event `damaged`; subscribe to `damage`"),
        (hearing("joined", "print(event.playr)"), "did you mean `player`?"),
        (hearing("loadout", "event.weapons = { 'base:weapons/railgnu' }"), "did you mean `base:weapons/railgun`?"),
        (firing("world.emit('mesage', { text = 'hi' })"), "did you mean `message`?"),
        (firing("world.emit('message')"), "needs `text`"),
        (firing("world.emit('message', 'hi')"), "should be a table"),
        (firing("world.emit('message', { text = 'hi', playr = shot.shooter })"), "did you mean `player`?"),
        (firing("world.emit('disarm', {})"), "send it to an actor"),
        (
            lua(
                "local function stop(blow) blow.canceled = true end B:subscribe('damage') function B:damage(blow) stop(blow) end",
            ),
            "did you mean `cancelled`?",
        ),
        (
            lua(
                "B:subscribe('boom') function B:boom(event) print(event.radus) end function B:fire() world.emit('boom', { radius = 1 }) end",
            ),
            "did you mean `radius`?",
        ),
        (
            screen("local W = widget('w', { slot = 'top' }) function W:obituary(event) print(event.killer) end"),
            "nothing sets it",
        ),
    ]);
}

#[test]
fn messages_and_records() {
    assert_found([
        (firing("damage.deal(shot.shooter, { amount = 5, atacker = shot.shooter })"), "did you mean `attacker`?"),
        (
            firing("local blow = { amount = 5, knockbak = 5 } damage.deal(shot.shooter, blow)"),
            "did you mean `knockback`?",
        ),
        (firing("damage.deal(shot.shooter, { amout = 5 })"), "did you mean `amount`?"),
        (firing("damage.deal(shot.shooter, { kind = 'fire' })"), "a blow needs `amount`"),
        (firing("damage.deal(shot.shooter, { amount = 5, weapon = shot.gun })"), "`weapon` should be a string"),
        (firing("damage.deal(shot.shooter, { amount = 5, weapon = 'gun' })"), "did you mean `m:gun`?"),
        (firing("print(shot.dir)"), "`dir` is not a field of a shot"),
        (firing("print(world.trace { from = shot.eye, to = shot.eye }.entity)"), "`entity` is not a field of a hit"),
        (firing("shot.shooter:send('add_amo', 'bullets', 1)"), "did you mean `add_ammo`?"),
        (firing("self.state.victim = shot.shooter self.state.victim:send('disram')"), "did you mean `disarm`?"),
        (firing("shot.shooter:send('add_armor', 50)"), "`add_armor` needs `limit`"),
        (firing("shot.shooter:send('select', 'gun')"), "should be an actor"),
        (firing("shot.shooter:send('match_ended')"), "is an event"),
        (lua("function B:pressed() self.actor:send('shoot', { powr = 2 }) end"), "did you mean `power`?"),
    ]);
}

#[test]
fn a_mods_own_declarations() {
    let declared = "declare.event('boom', { radius = field.number('r') }) declare.names('element', { 'frost', 'flame' }) \
        declare.message('soak', { element = field.string('e', { names = 'element' }) }, { returns = field.number('n') }) ";
    let after = |script: &str| lua(&format!("{declared}{script}"));
    assert_found([
        (after("function B:fire() world.emit('boom', { radius = 'far' }) end"), "`radius` should be a finite number"),
        (after("B:subscribe('boom') function B:boom(event) event.radius = 2 end"), "has no effect"),
        (after("function B:fire() self.actor:send('soak', 'frots') end"), "did you mean `frost`?"),
        (after("function B:soak(element) return 'wet' end"), "should be a finite number"),
        (after("local function f(element: ElementName) end f('flmae')"), "did you mean `flame`?"),
        (after("declare.event('boom', {})"), "is already declared at"),
        (lua("declare.event('joined', {})"), "is the engine's"),
        (lua("declare.event('boom', 'Blwo')"), "did you mean `Blow`?"),
        (lua("declare.event('boom', { size = prop.number(1, 's') })"), "expected a field such as"),
        (lua("declare.event('boom', { size = field.number('s') }, { mutable = { 'szie' } })"), "did you mean `size`?"),
        (lua("declare.message('go', { to = field.string('t', { names = 'amo' }) })"), "did you mean `ammo`?"),
    ]);
}

#[test]
fn slips_that_other_text_in_the_mod_must_not_excuse() {
    let element = "declare.names('element', { 'frost' })
        local C = behaviour('C', { e = prop.string('frost', 'e', { names = 'element' }) }) local t = { fire = true }
        function C:tick() print(t, self.props.e == 'fire') end";
    assert_found([
        (lua(&element.replace('\n', " ")).and_xml("<C/>"), "there is no element `fire`"),
        (firing("print(world.find { type = 'Gun' }, 'Gun')"), "there is no actor type `Gun`"),
        (firing("self.state.locked = true if self.locked then print(1) end"), "did you mean `self.state.locked`?"),
        (
            firing("self.state.locked = false if not self.state.locked then self.state.lokced = true end"),
            "nothing reads `lokced` from the state; did you mean `locked`?",
        ),
        (lua("declare.event('overheated', {}) function B:fire() world.emit('overheat', {}) end"), "mean `overheated`?"),
    ]);
}
