//! View scripts in a running game: reloading them, their failures, and what they add to a frame.

use brushfire_render::Visibility;
use brushfire_view::Viewpoint;
use glam::Vec3;

use super::TestApp;

const SCRIPT: &str = "mod/scripts/probe.view.lua";
const RIFLE: &[u8] = include_bytes!("../../../../examples/rifle/art/models/rifle/rifle.glb");

/// `code` starts on line 2.
fn script(code: &str) -> String {
    format!("local Probe = behaviour('Probe', {{ size = prop.number(1, 'Size') }})\n{code}")
}

/// The player has the behaviour `Probe`.
fn probing(code: &str) -> TestApp {
    TestApp::new(&[
        ("mod/mod.xml", r#"<Mod id="m"><Requires mod="base"/></Mod>"#),
        ("mod/actors/player.xml", r#"<Patch actor="base:player"><Probe/></Patch>"#),
        ("mod/actors/gun.xml", r#"<Actor><Probe/></Actor>"#),
        (SCRIPT, &script(code)),
    ])
}

fn camera_position(app: &TestApp) -> Vec3 {
    app.game.view.world.scene.camera.position
}

fn hash(app: &TestApp) -> impl PartialEq + std::fmt::Debug + use<> {
    app.game.frame().unwrap().sim.hash()
}

#[test]
fn an_edit_shows_in_the_frame_of_its_reload_with_the_state_kept() {
    let counting = |side: &str| {
        format!(
            "function Probe:spawn() self.state.height = 5 end
            function Probe:camera(camera) camera.position += vec({side}, 0, self.state.height) end"
        )
    };
    let mut app = probing(&counting("1"));
    assert_eq!(camera_position(&app), Vec3::new(1.0, 0.0, 5.0));
    app.save(&[(SCRIPT, script(&counting("2").replace("= 5", "= 9")).as_bytes())]);
    assert_eq!(camera_position(&app), Vec3::new(2.0, 0.0, 5.0));
    app.save(&[(SCRIPT, script("function Probe:camera(").as_bytes())]);
    assert_eq!(camera_position(&app), Vec3::new(2.0, 0.0, 5.0), "the last good version goes on");
    assert!(app.errors()[0].starts_with("probe.view.lua:2:"), "{:?}", app.errors());
}

#[test]
fn neither_a_view_script_nor_an_edit_of_it_changes_the_hash() {
    let busy = "function Probe:frame() self.state.roll = math.random() draw.particles { position = vector.zero } end";
    let (mut edited, mut plain) = (probing(busy), probing(""));
    edited.save(&[(SCRIPT, script(&format!("{busy} function Probe:camera(it) it.fov = 30 end")).as_bytes())]);
    let tick = |app: &TestApp| app.game.frame().unwrap().sim.world().tick();
    while tick(&plain) < tick(&edited) {
        plain.frames(1);
    }
    assert_eq!((tick(&plain), hash(&plain)), (tick(&edited), hash(&edited)));
}

#[test]
fn a_view_script_searches_with_the_options_of_the_logic() {
    let app = probing(
        "function Probe:camera(camera)
            local me, far = self.actor, vec(9000, 0, 0)
            assert(world.nearest { from = far, with = 'Probe' } == me)
            assert(#world.find { from = far, radius = 10, with = 'Probe' } == 0)
            assert(world.first { with = 'Probe', except = me } == nil)
            camera.position += vec(0, 0, 7)
        end",
    );
    assert_eq!((camera_position(&app).z, app.errors()), (7.0, vec![]));
}

#[test]
fn a_failing_hook_is_named_and_left_out() {
    for (code, words) in [
        ("function Probe:frame() self.actor.position = vector.zero end", "cannot change an actor"),
        ("function Probe:frame() self.actor:has(self.state) end", "argument 1: expected"),
        ("function Probe:frame() while true do end end", "work budget"),
        ("function Probe:camera(it) it.position += vec(9, 0, 0) it.fov = 0 / 0 end", "`fov`"),
        ("function Probe:camera(it) local name = 'angels' it[name] = vector.zero end", "did you mean `angles`"),
        ("function Probe:frame() draw.beam { from = vector.zero } end", "`to`"),
        ("function Probe:frame() self.actor:play_clip('a', { layer = 9 }) end", "from 1 to 8"),
        ("function Probe:frame() draw.post_effect('*white') end", "`.wgsl`"),
        ("function Probe:frame() draw.shader_params('*white', { a = print }) end", "`params`"),
        (
            "function Probe:frame() draw.camera('a', { position = vector.one, clip_normal = vector.one }) end",
            "together",
        ),
    ] {
        let mut app = probing(code);
        app.frames(2);
        let errors = app.errors();
        assert!(errors.iter().any(|it| it.starts_with("probe.view.lua:2:") && it.contains(words)), "{errors:?}");
        assert_eq!(camera_position(&app), Vec3::ZERO);
    }
}

#[test]
fn a_camera_past_the_limit_is_a_warning() {
    for (count, warnings) in [(4, 0), (5, 1)] {
        let cameras = format!("for n = 1, {count} do draw.camera(`eye{{n}}`, {{ position = vector.zero }}) end");
        let mut app = probing(&format!("function Probe:frame() if world.time() > 0.1 then {cameras} end end"));
        app.frames(20);
        let said = app.game.reports.log.iter().filter(|it| format!("{it:?}").contains("only 4 cameras"));
        assert_eq!((said.count(), app.game.view.world.scene.cameras.len()), (warnings, 4));
    }
}

#[test]
fn hooks_follow_the_life_of_an_actor_and_an_event_is_heard_once_by_each() {
    let mut app = probing(
        "Probe:subscribe('ping')
        function Probe:spawn() print('spawn') self:after(0.1, 'later', 7) end
        function Probe:later(data) print('later', data) end
        function Probe:ping(event) print('ping', event.count) end
        function Probe:removed() print('removed') end",
    );
    app.frames(10);
    app.printed();
    let mut after = |code: &str| {
        app.logic(code);
        app.frames(10);
        app.printed()
    };
    assert_eq!(after("gun = world.spawn('m:gun')"), ["spawn", "later\t7"]);
    assert_eq!(after("world.emit('ping', { count = 3 })"), ["ping\t3", "ping\t3"]);
    assert_eq!(after("gun:remove()"), ["removed"]);
}

#[test]
fn what_a_script_draws_lasts_for_its_frame() {
    let mut app = probing(
        "function Probe:frame()
            local at = vec(50, 0, 0)
            draw.beam { from = vector.zero, to = at }
            draw.trail { points = { at, at * 2, at * 3 } }
            draw.sprite { position = at, size = 40, color = '#00ff00' }
            draw.light { position = at, direction = at, cone = 30 }
            self:set_ticking(world.time() < 0.1)
        end",
    );
    let counts = |app: &TestApp| {
        let scene = &app.game.view.world.scene;
        [scene.beams.len(), scene.trails.len(), scene.sprites.len(), scene.lights.iter().flat_map(|it| it.cone).count()]
    };
    app.frames(2);
    assert_eq!(counts(&app), [1; 4]);
    assert!(app.colors([(160, 110)])[0][1] > 60);
    app.frames(10);
    assert_eq!(counts(&app), [0; 4]);
}

#[test]
fn a_ray_through_the_picture_meets_what_is_drawn_there() {
    let mut app = probing(
        "function Probe:late_frame()
            local from, direction = view.ray(0.25, 0.75)
            draw.sprite { position = from + direction * 100, size = 6, color = '#ff0000', texture = '*white' }
        end",
    );
    let [there, elsewhere] = app.colors([(80, 180), (160, 120)]);
    assert!(there[0] > 200 && elsewhere[0] < 100, "{there:?} {elsewhere:?}");
}

#[test]
fn a_held_model_is_posed_with_its_own_mesh_and_field_of_view() {
    let mut app = probing("");
    let posing = "function Probe:view_model(model)
            model.position, model.angles, model.fov, model.mesh = vec(20, 0, 0), vector.zero, 50, 'rifle.glb'
        end
        function Probe:late_frame() if self.actor.parent then print((self.actor:tag('tag_sight'))) end end";
    app.save(&[("mod/art/rifle.glb", RIFLE), (SCRIPT, script(posing).as_bytes())]);
    app.logic(
        "world.spawn('m:gun', { parent = me, tag = 'tag_weapon' }):add('MeshRenderComponent', { Mesh = 'rifle.glb' })",
    );
    app.frames(2);
    let scene = &app.game.view.world.scene;
    let held = scene.models.iter().find(|it| it.visibility == Visibility::FirstPerson).unwrap();
    assert_eq!((held.transform.position, scene.first_person_fov.map(f32::round)), (Vec3::X * 20.0, Some(50.0)));
    assert!(app.printed().last().unwrap().starts_with("24,"));
}

#[test]
fn a_rule_takes_the_third_person_and_free_cameras_away() {
    let strict = r#"<Actor><RulesComponent role="mode" default="true" player="player" third_person="false" free_camera="false"/></Actor>"#;
    let mut app = TestApp::new(&[]);
    app.tap(&["V"]);
    assert!(camera_position(&app).x < -50.0);
    app.save(&[("base/actors/mode.xml", strict.as_bytes())]);
    for key in ["A", "V", "F10"] {
        app.tap(&[key]);
        assert_eq!((app.game.view.viewpoint, camera_position(&app).x), (Viewpoint::FirstPerson, 0.0), "{key}");
    }
}

#[test]
fn the_shake_setting_scales_shake_and_nothing_else() {
    let mut app = probing("function Probe:camera(it) it.shake_offset += vec(8, 0, 0) it.position += vec(0, 3, 0) end");
    app.game.preferences.settings.shake = 0.25;
    app.frames(1);
    assert_eq!(camera_position(&app), Vec3::new(2.0, 3.0, 0.0));
}

#[test]
fn a_loop_plays_until_its_handle_stops_it() {
    let mut app = probing("");
    let humming = "Probe:subscribe('hush')
        function Probe:reloaded() self.state.hum = world.sound('hum.wav', { loop = true }) end
        function Probe:hush() sound.stop(self.state.hum, 0.1) end";
    let hum = include_bytes!("../../../../examples/rifle/art/sound/rifle/bolt.wav");
    app.save(&[("mod/art/hum.wav", hum), (SCRIPT, script(humming).as_bytes())]);
    let mut is_heard_after = |code: &str| {
        app.logic(code);
        app.frames(120);
        let mix = std::fs::read(app.folder.path().join("mix.wav")).unwrap();
        mix[mix.len() - 150_000..].iter().any(|byte| *byte != 0)
    };
    assert_eq!([is_heard_after(""), is_heard_after("world.emit('hush')")], [true, false]);
}
