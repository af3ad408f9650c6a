//! What the view makes of actors and effects.

use brushfire_content::Message;
use brushfire_render::{ModelInstance, Visibility};
use brushfire_session::MatchSetup;
use brushfire_view::InputEvent;
use glam::{Vec2, Vec3};

use super::TestApp;

const GUN: &str = "models/weapons2/machinegun/machinegun";

fn actor(components: &str) -> String {
    format!("<Actor>{components}</Actor>")
}

fn instances(app: &mut TestApp, path: &str) -> Vec<ModelInstance> {
    let model = app.game.view.assets().model(path);
    app.game.view.world.scene.models.iter().filter(|it| it.model == model).cloned().collect()
}

fn armed() -> TestApp {
    let mesh = |path: &str| actor(&format!(r#"<MeshRenderComponent Mesh="{path}.md3"/>"#));
    let mut app = TestApp::with_art(&[
        ("base/actors/gun.xml", &mesh(GUN)),
        ("base/actors/flash.xml", &mesh(&format!("{GUN}_flash"))),
    ]);
    app.logic(
        r#"me:add("MeshRenderComponent", { Mesh = "models/players/sarge/lower.md3" })
        gun = world.spawn("gun", { parent = me, tag = "tag_weapon" })"#,
    );
    app.frames(20);
    app
}

#[test]
fn a_figure_is_joined_by_its_tags_and_the_viewer_sees_their_own_only_in_mirrors() {
    let mut app = armed();
    let [legs, torso, head] = ["lower", "upper", "head"]
        .map(|part| instances(&mut app, &format!("models/players/sarge/{part}.md3")).remove(0));
    let heights = [&legs, &torso, &head].map(|part| part.transform.position.z);
    assert!(heights[0] == 0.0 && heights[0] < heights[1] && heights[1] + 8.0 < heights[2], "{heights:?}");
    assert!([legs, torso, head].iter().all(|part| part.visibility == Visibility::OnlyInMirrors && part.skin.is_some()));

    app.logic(r#"world.effect("flash", { actor = gun, tag = "tag_flash" })"#);
    app.frames(1);
    for part in ["", "_barrel", "_flash"] {
        let seen: Vec<_> = instances(&mut app, &format!("{GUN}{part}.md3")).iter().map(|it| it.visibility).collect();
        assert!(
            seen.len() == 2 && seen.contains(&Visibility::FirstPerson) && seen.contains(&Visibility::OnlyInMirrors),
            "{part}"
        );
    }
    app.tap(&["V"]);
    assert!(app.game.view.world.scene.models.iter().all(|it| it.visibility == Visibility::Everywhere));
    assert!(app.game.view.world.scene.camera.position.x < -50.0);
}

#[test]
fn an_attack_kicks_the_hand_and_spins_the_barrel() {
    for name in ["TORSO_ATTACK", "torso_attack"] {
        let mut app = armed();
        let in_hand = |app: &mut TestApp, part| instances(app, &format!("{GUN}{part}.md3"))[1].transform;
        let (gun, barrel) = (in_hand(&mut app, ""), in_hand(&mut app, "_barrel"));
        app.logic(&format!("me:animate('{name}')"));
        app.frames(3);
        assert!(in_hand(&mut app, "").position.x < gun.position.x - 1.0);
        assert!(in_hand(&mut app, "_barrel").rotation.angle_between(barrel.rotation) > 0.3);
    }
}

#[test]
fn motion_is_drawn_between_ticks() {
    let mut app = TestApp::new(&[("base/actors/spark.xml", &actor("<LightRenderComponent/><MotionComponent/>"))]);
    app.logic(r#"world.spawn("spark", { position = vec(100, 0, 0), velocity = vec(0, 1000, 0) })"#);
    app.frames(1);
    let start = app.game.view.world.scene.lights[0].position.y;
    for milliseconds in 1..20 {
        app.game.step(std::time::Duration::from_millis(1)).unwrap();
        assert!((app.game.view.world.scene.lights[0].position.y - start - milliseconds as f32).abs() < 1e-3);
    }
}

#[test]
fn an_effect_plays_once_and_its_particles_outlive_it() {
    let mut app = TestApp::new(&[(
        "base/actors/zap.xml",
        &actor(
            r#"<EffectComponent Life="200ms"/><BeamRenderComponent Fade="true"/><LightRenderComponent/>
            <ParticleEffectRenderComponent Count="5" Spacing="10" Life="1s"/>"#,
        ),
    )]);
    app.logic(r#"world.effect("zap", { position = vec(100, 0, 0), to = vec(100, 205, 0) })"#);
    let mut counts = |frames| {
        app.frames(frames);
        let scene = &app.game.view.world.scene;
        [scene.beams.len(), scene.lights.len(), scene.sprites.len()]
    };
    assert_eq!([counts(1), counts(10), counts(10), counts(50)], [[1, 1, 25], [1, 1, 25], [0, 0, 25], [0, 0, 0]]);
}

#[test]
fn a_trail_follows_its_actor_and_fades_after_it() {
    let mut app =
        TestApp::new(&[("base/actors/dart.xml", &actor(r#"<TrailRenderComponent Life="500ms"/><MotionComponent/>"#))]);
    app.logic(r#"dart = world.spawn("dart", { position = vec(100, 0, 0), velocity = vec(0, 100, 0) })"#);
    app.frames(100);
    app.logic("dart:remove()");
    app.frames(1);
    let points = &app.game.view.world.scene.trails[0].points;
    assert!((45.0..50.0).contains(&points[0].position.distance(points[points.len() - 1].position)));
    app.frames(40);
    assert!(app.game.view.world.scene.trails.is_empty());
}

#[test]
fn a_match_waits_for_one_frame_and_what_is_out_of_sight_loads_as_it_plays() {
    let behind = r#"<TransformComponent Position="-500 0 0"/><BillboardRenderComponent Texture="unseen"/>"#;
    let mut app = TestApp::new(&[("base/maps/yard.xml", &format!("<World>{}</World>", actor(behind)))]);
    let settings = brushfire_sim::MatchSettings { map: Some("yard".into()), ..Default::default() };
    app.game.start(MatchSetup { settings, bots: 0 }).unwrap();
    for (is_loading, sprites) in [(true, 0), (false, 1)] {
        app.frames(1);
        assert_eq!((app.game.is_loading(), app.game.view.world.scene.sprites.len()), (is_loading, sprites));
    }
    let is_warning = |message: &Message| matches!(message, Message::Diagnostic(it) if &*it.file == "unseen");
    app.until("the warning that it is missing", |app| app.game.reports.log.iter().any(is_warning));
}

#[test]
fn an_error_in_drawing_stays_on_screen() {
    let mut app = TestApp::new(&[("base/actors/annex.xml", &actor(r#"<MeshRenderComponent Mesh="gone.bsp"/>"#))]);
    app.logic(r#"world.spawn("annex")"#);
    app.frames(1);
    app.game.view.draw().unwrap();
    app.frames(1);
    assert_eq!(app.errors(), ["gone.bsp:0: there is no such map"]);
}

#[test]
fn scenery_reaches_the_scene() {
    let mut app = TestApp::new(&[
        (
            "base/actors/land.xml",
            &actor(r#"<TerrainComponent Cells="8"/><SkyRenderComponent Texture="*white"/><FogComponent/>"#),
        ),
        ("base/actors/sea.xml", &actor("<WaterComponent/><BoxRenderComponent/><SphereRenderComponent/>")),
    ]);
    app.logic(
        r#"world.spawn("land", { position = vec(0, 0, -900) }) world.spawn("sea", { position = vec(0, 0, -800) })"#,
    );
    app.frames(1);
    let scene = &app.game.view.world.scene;
    assert_eq!((scene.terrains[0].heights.columns, scene.waters[0].center.z, scene.shapes.len()), (9, -800.0, 2));
    assert!(scene.sky.is_some() && scene.fog.is_some());
}

#[test]
fn the_camera_obeys_the_mouse_a_script_and_free_flight() {
    let mut app = TestApp::new(&[]);
    let seen = |app: &mut TestApp| {
        app.frames(30);
        let camera = app.game.view.world.scene.camera;
        (camera.position.round(), (camera.rotation * Vec3::X).round(), camera.fov.round())
    };
    app.game.look(Vec2::X * 90.0 / (0.022 * 3.0));
    assert_eq!(seen(&mut app), (Vec3::ZERO, Vec3::NEG_Y, 90.0));
    app.logic(r#"me.angles = vec(0, 90, 0) me:modify("fov", "test", 0.5)"#);
    assert_eq!(seen(&mut app), (Vec3::ZERO, Vec3::Y, 45.0));
    app.logic("me:set_camera { position = vec(10, 0, 5), follow = me, fov = 60 }");
    assert_eq!(seen(&mut app), (Vec3::new(0.0, 10.0, 5.0), Vec3::Y, 60.0));

    app.tap(&["F10"]);
    app.game.input(InputEvent::Press { key: "W", text: None, repeated: false });
    assert!(seen(&mut app).0.y > 300.0);
    assert_eq!(app.logic("me.position.y"), "0");
}

#[test]
fn a_sound_in_the_game_is_heard_from_its_side_and_fades_with_distance() {
    let mut app = TestApp::with_art(&[]);
    let mut hear = |y: i32| {
        let mix = app.folder.path().join("mix.wav");
        let before = std::fs::read(&mix).unwrap().len();
        app.logic(&format!(r#"world.sound("sound/misc/w_pkup.wav", {{ position = vec(0, {y}, 0) }})"#));
        app.frames(150);
        let samples = std::fs::read(&mix).unwrap().split_off(before);
        let level = |at: usize| {
            samples.chunks(4).map(|it| f64::from(i16::from_le_bytes([it[at], it[at + 1]])).abs()).sum::<f64>()
        };
        (level(0), level(2))
    };
    let ((left, right), (far_left, _), (other_left, other_right)) = (hear(200), hear(1000), hear(-200));
    assert!(left > 2.0 * right && other_right > 2.0 * other_left && far_left > 0.0 && far_left < 0.4 * left);
}
