//! Strings that must match something else.

use super::{actor, assert_found, firing, lua, screen, xml};

#[test]
fn in_xml() {
    assert_found([
        (xml("<Weapon ammo='bulets'/>"), "did you mean `bullets`?"),
        (xml("<GivesAmmo ammo='nails'/>"), "there is no ammo `nails`"),
        (xml("<Weapon crosshair='cirlce'/>"), "did you mean `circle`?"),
        (xml("<Weapon crosshair='gfx/none.png'/>"), "there is no crosshair"),
        (xml("<Weapon widget='gauge'/>"), "no widget goes in the slot `gauge`"),
        (xml("<Weapon animation='TORSO_ATACK'/>"), "did you mean `TORSO_ATTACK`?"),
        (xml("<Weapon kill_message='{killer} got {victim}'/>"), "the placeholder `killer`"),
        (xml("<Weapon interval='0.4'/>"), "did you mean `0.4s`?"),
        (xml("<Pickup spots='weapon_shotgun weapon_railgnu'/>"), "did you mean `weapon_railgun`?"),
        (xml("<Pickup spots='weapon_chaingun'/>"), "no actor has the `classname`"),
        (xml("<Pickup icon='icons/none'/>"), "there is no image"),
        (xml("<Hitscan kind='bulet'/>"), "did you mean `bullet`?"),
        (xml("<MeshRenderComponent Skin='rde'/>"), "has no skin `rde`"),
        (xml("<MeshRenderComponent Clip='idle'/>"), "has no clip `idle`"),
        (xml("<Launcher projectile='base:effects/bullet_impact'/>"), "is an effect, which is shown and never spawned"),
        (xml("<Launcher projectile='base:weapons/railgun'/>"), "it has no `Projectile`"),
        (
            xml("<Launcher projectile='shell'/>")
                .with("actors/shell.xml", "<Actor abstract='true'><Projectile/></Actor>"),
            "is abstract",
        ),
        (xml("<Weapon flash='base:projectiles/rocket'/>"), "is not an effect"),
        (xml("<Hitscan impact='base:effects/lightning_beam'/>"), "is a beam, and has no end"),
        (xml("<Hitscan beam='base:effects/machinegun_flash'/>"), "draws nothing along a line"),
        (xml("<Weapon><Mode action='alt_fire'/></Weapon>"), "the fire mode `alt_fire` takes ammo, and shoots nothing"),
        (xml("<Weapon><Mode action='fire'/></Weapon>"), "only the first fires"),
        (xml("<Launcher action='alt_fire' projectile='base:projectiles/rocket'/>"), "the Launcher never fires"),
        (actor("<Actor extends='base:weapons/railgun' classname='weapon_shotgnu'/>"), "did you mean `weapon_shotgun`?"),
        (actor("<Actor><Powerup><Modifier figure='sped'/></Powerup></Actor>"), "did you mean `speed`?"),
        (actor("<Actor><Protection immune='lava, slmie'/></Actor>"), "did you mean `slime`?"),
        (
            actor("<Actor extends='base:rules/mode'><Match score='points'/></Actor>"),
            "nothing adds to the tally `points`",
        ),
        (actor("<Actor extends='base:rules/mode'><Match maps='arnea'/></Actor>"), "did you mean `arena`?"),
    ]);
}

#[test]
fn in_lua() {
    let flash = |tag| format!("world.effect('base:effects/machinegun_flash', {{ actor = self.actor, tag = '{tag}' }})");
    assert_found([
        (firing(&flash("tag_flsh")), "did you mean `tag_flash`?"),
        (firing(&flash("tag_head")), "has no tag `tag_head`"),
        (firing("self.actor:attach(shot.shooter, 'tag_wepon')"), "did you mean `tag_weapon`?"),
        (firing("shot.shooter:animate('TORSO_GESTRUE')"), "did you mean `TORSO_GESTURE`?"),
        (firing("world.effect('base:effects/lightning_beam', { position = shot.origin })"), "has no end"),
        (firing("world.spawn('base:effects/bullet_impact')"), "is an effect"),
        (firing("world.spawn('gnu')"), "error: there is no actor `gnu`; did you mean `gun`?"),
        (firing("world.sound('sound/weapons/noamo.wav')"), "did you mean `sound/weapons/noammo"),
        (firing("world.request_map('arnea')"), "did you mean `arena`?"),
        (firing("shot.shooter:has('Helth')"), "error: there is no component `Helth`; did you mean `Health`?"),
        (firing("shot.shooter:modify('sped', 'x', 2)"), "nothing reads the figure `sped`; did you mean `speed`?"),
        (firing("print(shot.shooter:modifier('gravty'))"), "did you mean `gravity`?"),
        (firing("shot.shooter:tally('frgas', 1)"), "did you mean `frags`?"),
        (firing("shot.shooter:send('add_ammo', 'bulets', 1)"), "did you mean `bullets`?"),
        (firing("print(shot.shooter:holding('relaod'))"), "error: there is no action `relaod`"),
        (firing("print(shot.action == 'alt_fier')"), "there is no fire mode `alt_fier`"),
        (firing("print(shot.shooter.movement == 'daed')"), "did you mean `dead`?"),
        (firing("print(shot.shooter == 'player')"), "an actor never equals the string"),
        (firing("world.trace { from = shot.eye, to = shot.eye, mask = 'soild' }"), "did you mean `solid`?"),
        (firing("world.find { type = 'Playr' }"), "there is no actor type `Playr`"),
        (
            lua("local RELOAD = 'relaod' function B:pressed(action) print(action == RELOAD) end"),
            "did you mean `reload`?",
        ),
        (screen("local W = widget('w', { slot = 'botom' })"), "did you mean `bottom`?"),
        (screen("local W = widget('gauge')"), "no screen has the slot `gauge`"),
        (screen("local W = screen('w') function W:draw() ui.show('scorebord') end"), "did you mean `scoreboard`?"),
        (
            screen("local W = screen('w') function W:draw() ui.image('icons/none', { w = 1, h = 1 }) end"),
            "there is no image",
        ),
        (
            screen("local W = screen('w') function W:input(event) print(event.kind == 'pressed') end"),
            "did you mean `press`?",
        ),
    ]);
}

#[test]
fn a_property_is_checked_as_what_the_script_uses_it_for() {
    let script = |body: &str| {
        lua(&format!(
            "local C = behaviour('C', {{ it = prop.string(nil, 'i') }}) function C:fire(shot) local it = self.props.it {body} end"
        ))
    };
    assert_found([
        (
            script("shot.shooter:modify(it, 'x', 2)").and_xml("<C it='sped'/>"),
            "gun.xml:2: warning: nothing reads the figure",
        ),
        (
            script("world.effect(it, { position = shot.eye })").and_xml("<C it='base:effects/lightning_beam'/>"),
            "has no end",
        ),
        (
            script("world.spawn('gun', { parent = self.actor, tag = it })").and_xml("<C it='tag_flsh'/>"),
            "did you mean `tag_flash`?",
        ),
    ]);
}
