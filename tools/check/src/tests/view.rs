//! Mistakes in view scripts, and in what the logic has for them.

use super::{Case, assert_found, assert_silent, firing, hearing, lua, xml};

fn view(script: &str) -> Case {
    let text = format!("local V = behaviour('V', {{ n = prop.number(1, 'n') }})\n{script}");
    xml("<V/>").with("scripts/v.view.lua", &text)
}

#[test]
fn slips_in_a_view_script_are_found() {
    assert_found([
        (view("function V:frmae() end"), "`frame`"),
        (view("function V:tick() end"), "tick"),
        (view("function V:camera(camera) camera.angels += vec(1, 0, 0) end"), "`angles`"),
        (view("function V:view_model(model) model.postion = vector.zero end"), "`position`"),
        (view("function V:frame() draw.baem {} end"), "`beam`"),
        (view("function V:frame() draw.light { position = vector.zero, raduis = 3 } end"), "`radius`"),
        (view("function V:frame() world.spawn('gun') end"), "spawn"),
        (view("function V:frame() print(self.props.m) end"), "`m`"),
        (view("function V:frame() print(self.actor:tag('tag_flsh')) end"), "`tag_flash`"),
        (view("V:subscribe('shto') function V:shto() end"), "`shot`"),
        (view("V:subscribe('shot') function V:shot(shot) print(shot.gnu) end"), "`gun`"),
        (view("function V:fire() print('fire') end"), "hears events, and no messages"),
        (firing("draw.beam { from = shot.origin, to = shot.origin }"), "NAME.view.lua"),
        (lua("function B:camera(it) it.fov = 30 end"), "NAME.view.lua"),
    ]);
}

#[test]
fn a_misspelt_region_is_found() {
    assert_found([
        (hearing("damage", "if event.region == 'haed' then event.amount *= 2 end"), "`head`"),
        (view("V:subscribe('damaged') function V:damaged(blow) print(blow.region == 'hed') end"), "`head`"),
    ]);
}

#[test]
fn a_sound_view_script_is_silent() {
    assert_silent([view(
        "V:subscribe('shot')
        function V:shot(shot) self.state.lift = if shot.gun == self.actor then self.props.n else 0 end
        function V:frame(dt) draw.beam { from = self.actor.eye, to = self.actor.forward * dt } end
        function V:camera(camera) camera.angles -= vec(self.state.lift or 0, 0, 0) end",
    )]);
}

#[test]
fn a_default_tag_is_checked_against_the_model_of_each_actor() {
    let script = "local V = behaviour('V', { tag = prop.string('tag_lens', 'Where', { names = 'tag' }) })
        function V:late_frame() print(self.actor:tag(self.props.tag)) end";
    let found = xml("<V/>").with("scripts/v.view.lua", script).findings();
    assert!(matches!(&found[..], [only] if only.starts_with("gun.xml") && only.contains("`tag_lens`")), "{found:?}");
    assert_silent([xml("<V tag='tag_flash'/>").with("scripts/v.view.lua", script)]);
}
