//! What looks like a mistake, and is none.

use super::{Case, actor, assert_found, assert_silent, firing, hearing, lua, screen, xml};

#[test]
fn a_mod_may_add_its_own_events_fields_and_names() {
    assert_silent([
        lua(
            "B:subscribe('boom') function B:boom(event) print(event.size) end function B:fire() world.emit('boom', { size = 1 }) end",
        ),
        firing("world.emit('for_other_mods', { anything = 1 })"),
        lua("B:subscribe('killed') function B:killed(blow) print(blow.headshot) end
             function B:fire(shot) damage.deal(shot.shooter, { amount = 1, kind = 'slash', headshot = true }) end"),
        lua(
            "function B:pressed() self.actor:send('shoot', { charge = 2 }) end function B:fire(shot) print(shot.charge) end",
        ),
        lua(
            "B:subscribe('a_hit') function B:a_hit() end function B:fire() world.emit(self.state.kind .. '_hit') self.state.kind = 'a' end",
        ),
        firing("shot.shooter:modify('stamina', 'x', 2) print(shot.shooter:modifier('stamina'))"),
        firing(
            "for _, figure in { 'luck', 'wit' } do print(shot.shooter:modifier(figure)) end shot.shooter:modify('luck', 'x', 2)",
        ),
        xml("<Weapon ammo='nails' crosshair='gfx/brushfire/bubble.png' kill_message='{attacker} {victim} :-{'/>"),
        xml("<Weapon ammo='bullet'/><GivesAmmo ammo='bullet'/>"),
        xml("<GivesAmmo ammo='base:weapons/railgun'/>"),
        actor(
            "<Actor extends='base:weapons/railgun' classname='weapon_nailgun'><Pickup spots='weapon_nailgun'/></Actor>",
        ),
        screen("local W = widget('gauge')").and_xml("<Weapon widget='gauge'/>"),
        lua("declare.names('crosshair', { 'reticle' })").and_xml("<Weapon crosshair='reticle'/>"),
        lua("declare.message('offered', {}) function B:offered() end function B:fire() self.actor:send('offered') end"),
        hearing("flag_taken", "print(event.flag)")
            .with("mod.xml", "<Mod id='m'><Requires mod='base'/><Requires mod='ctf' optional='true'/></Mod>"),
    ]);
}

#[test]
fn ordinary_lua_raises_no_alarm() {
    assert_silent([
        lua("local built, count = {}, 0
            for i = 1, 3 do count += 1; built[i] = i end
            B.RANGE = 5
            B.assigned = function() end
            function B:spawn()
                local props, world = self.props, { anything = 1 }
                print(props.n, self.RANGE, world.anything)
                self.state.count = (self.state.count or count) + 1
                self:after(1, 'later'); self:assigned()
                props = { other = 1 }
                print(props.other, function(self) return self.props.foreign end)
                do local self = { x = 1 }; self.x = 2 end
            end
            function B:later() world.spawn('gun'):has('gone.Thing') return self:assigned() end"),
        lua("local floor = math.trunc or math.floor
            if jit and jit.version then print(jit.os) end
            if setfenv ~= nil then setfenv(1, {}) end"),
        lua("local function fill(state) state.heat = 0 end function B:spawn() fill(self.state) end function B:tick() print(self.state.heat) end"),
        lua("function B:spawn() for key, value in { heat = 0 } do self.state[key] = value end end function B:tick() print(self.state.heat) end"),
        firing("self.state.n = self.props.n * 2 self.state.power = shot.power + 1 print(self.state.n, self.state.power)"),
        lua("if has_mod('other') then function B:fire() end else function B:fire() end end"),
        lua("function B:select(slot, why) return slot.name end function B:fire() print(self:select({ name = 1 }, 2)) end"),
        lua("function B:hit(points, by) print(points.all) end function B:fire(shot) shot.gun:send('hit', { all = 1 }, 2) end"),
        lua("type Shot = { mine: number } local function f(shot: Shot) print(shot.mine) end"),
        lua("local Class = {} function Class.new(class, size) return setmetatable({}, class) end function Class:send(what) end
            function B:fire() Class:new(1):send('anything') end"),
        firing("local hit = world.trace { from = shot.eye, to = shot.origin } damage.deal(hit and hit.actor, { amount = 1, position = false })"),
        firing("local target = shot.shooter if shot.quiet then target = { name = 1, extra = 2 } end print(target.extra)"),
        firing("local Other = 'Extra' shot.shooter:add(Other)").with("scripts/extra.lua", "behaviour('Extra')"),
        firing("shot.gun:set('MeshRenderComponent.color', '#ff0000') shot.gun:add('LightRenderComponent', { Radius = '5' })"),
    ]);
}

#[test]
fn a_comment_silences_one_warning() {
    let two =
        |comment: &str| -> Case { lua(&format!("function B:fire(shot) print(shot.one, shot.two) end {comment}")) };
    assert_found([
        (two("-- brushfire-ignore: one"), "`two` is not a field"),
        (lua("function B:fire() prnit() end -- brushfire-ignore"), "error: `prnit` is not defined"),
    ]);
    assert_silent([two("-- brushfire-ignore"), xml("<!-- brushfire-ignore: bulets -->\n<Weapon\nammo='bulets'/>")]);
}

#[test]
fn hooks_may_be_made_in_a_loop_and_named_in_pieces() {
    assert_silent([
        lua("for _, e in { 'spawned' } do B:subscribe(e) B[e] = function(self) self.state[e] = true end end
             function B:tick() print(self.state.spawned) end"),
        lua("function B:on_a() end function B:spawn() for _, n in { 'a' } do self:after(0.1, 'on_' .. n) end end"),
    ]);
}
