//! What the view makes of glTF models, tried on the robot of the examples.

use brushfire_content::Message;
use brushfire_render::{ModelInstance, Visibility};

use super::TestApp;

const ROBOT: &[u8] = include_bytes!("../../../../examples/robots/models/robot.glb");

fn with_robot(attributes: &str) -> TestApp {
    let robot = format!(r#"<Actor><MeshRenderComponent Mesh="robot.glb" {attributes}/><MotionComponent/></Actor>"#);
    let mut app = TestApp::new(&[
        ("base/actors/robot.xml", &robot),
        ("base/actors/lamp.xml", "<Actor><LightRenderComponent/></Actor>"),
    ]);
    app.save(&[("base/art/robot.glb", ROBOT)]);
    app.logic(r#"robot = world.spawn("robot", { position = vec(100, 0, 0) })"#);
    app
}

/// The clips that show after some frames, the lowest layer first. One that is melting in or out ends in `~`.
fn playing(app: &mut TestApp, code: &str, frames: u32) -> String {
    app.logic(code);
    app.frames(frames);
    let ModelInstance { model, pose, .. } = app.game.view.world.scene.models.last().unwrap().clone();
    let skeleton = app.game.view.assets().skeleton(model).unwrap();
    let names = pose
        .layers
        .iter()
        .filter(|layer| layer.weight > 0.0)
        .map(|layer| format!("{}{}", skeleton.clips[layer.clip].name, if layer.weight < 1.0 { "~" } else { "" }));
    Vec::from_iter(names).join(" ")
}

#[test]
fn a_request_melts_in_plays_once_and_gives_way_to_the_resting_clip() {
    let mut app = with_robot(r#"Clip="dance""#);
    assert_eq!(playing(&mut app, "", 1), "dance");
    assert_eq!(playing(&mut app, "", 100), "dance");
    assert!((0.5..0.7).contains(&app.game.view.world.scene.models[0].pose.layers[0].seconds));
    assert_eq!(playing(&mut app, r#"robot:animate("Wave")"#, 4), "dance wave~");
    assert_eq!(playing(&mut app, "", 60), "wave");
    assert_eq!(playing(&mut app, "", 60), "dance");
    assert_eq!(playing(&mut app, r#"robot:animate("BOTH_DEATH3")"#, 120), "BOTH_DEATH1");
    assert_eq!(
        playing(&mut app, r#"robot:set("MeshRenderComponent.Clip", "none") robot:animate("wave")"#, 120),
        "wave"
    );
    assert_eq!(playing(&mut app, "robot:animate(nil)", 20), "");

    app.game.reports.log.clear();
    playing(&mut app, r#"robot:animate("wvae")"#, 5);
    app.game.view.draw().unwrap();
    let said = Vec::from_iter(app.game.reports.log.iter().map(|message: &Message| format!("{message:?}")));
    assert_eq!(said.iter().filter(|it| it.contains("no clip `wvae`; did you mean `wave`?")).count(), 1, "{said:?}");
}

#[test]
fn legs_follow_the_movement_under_the_torso() {
    let mut app = with_robot("");
    assert_eq!(playing(&mut app, "", 20), "LEGS_IDLE");
    assert_eq!(playing(&mut app, "robot.velocity = vec(300, 0, 0)", 20), "LEGS_RUN");
    assert_eq!(playing(&mut app, r#"robot:animate("TORSO_ATTACK")"#, 14), "LEGS_RUN TORSO_ATTACK");
    assert!(app.game.view.world.scene.models[0].pose.layers[1].within.is_some());
    assert_eq!(playing(&mut app, "", 30), "LEGS_RUN");
}

#[test]
fn what_hangs_from_a_bone_follows_it() {
    let mut app = with_robot(r#"Clip="LEGS_IDLE""#);
    playing(&mut app, r#"world.spawn("lamp", { parent = robot, tag = "head" })"#, 1);
    assert!((app.game.view.world.scene.lights[0].position.z - 21.0).abs() < 0.1);
    playing(&mut app, r#"robot:animate("BOTH_DEATH1")"#, 60);
    assert!((app.game.view.world.scene.lights[0].position.z + 19.0).abs() < 0.1);
}

#[test]
fn a_held_model_is_drawn_in_first_person_and_plays_what_its_holder_is_asked_for() {
    let mut app = with_robot(r#"Clip="dance""#);
    assert_eq!(playing(&mut app, r#"robot:attach(me, "tag_weapon") me:animate("wave")"#, 20), "wave");
    assert_eq!(app.game.view.world.scene.models[1].visibility, Visibility::FirstPerson);
}
