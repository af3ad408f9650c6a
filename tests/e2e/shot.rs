//! `brushfire shot`.

use brushfire_formats::image::{self, Image};

use crate::workshop::Workshop;

fn shot(workshop: &Workshop, arguments: &str) -> Image {
    let arguments = format!("shot {arguments} --size 64x48 -o picture.png");
    workshop.succeed(&arguments.split(' ').collect::<Vec<_>>());
    image::decode("picture.png", &std::fs::read(workshop.path("picture.png")).unwrap()).unwrap()
}

#[test]
fn the_camera_goes_where_it_is_told() {
    let workshop = Workshop::new();
    let water = shot(&workshop, "islanddm --world-only --eye 1360,0,387 --angles 60,0");
    let sky = shot(&workshop, "islanddm --world-only --eye 1360,0,387 --angles -20,0");
    assert_eq!((sky.width, sky.height), (64, 48));
    let ([_, green, blue, _], [red_above, _, blue_above, _]) = (water.pixel(32, 24), sky.pixel(32, 24));
    assert!(green > blue && blue_above > red_above, "{:?} and {:?}", water.pixel(32, 24), sky.pixel(32, 24));
}

#[test]
fn world_only_keeps_a_worlds_fog_and_drops_its_actors() {
    let workshop = Workshop::new();
    let actors = r##"<Actor resource="mist"/><Actor resource="block"/>"##;
    let block = r##"<TransformComponent Position="100 0 0"/><BoxRenderComponent Size="50 50 50" Color="#ff0000"/>"##;
    workshop
        .add_mod("scene")
        .write("scene/actors/mist.xml", r##"<Actor><FogComponent Color="#0000ff"/></Actor>"##)
        .write("scene/actors/block.xml", format!("<Actor>{block}</Actor>"))
        .write("scene/maps/void.xml", format!("<World><StaticActors>{actors}</StaticActors></World>"));
    let view = "void --mod scene --eye 0,0,0 --angles 0,0";
    let [red, _, blue, _] = shot(&workshop, view).pixel(36, 20);
    assert!(red > 100 && blue == 0, "{red} {blue}");
    assert!(shot(&workshop, &format!("{view} --world-only")).pixels().iter().all(|&pixel| pixel == [0, 0, 255, 255]));
}

#[test]
fn a_bad_argument_is_a_usage_error_and_an_unknown_map_a_failure() {
    let workshop = Workshop::new();
    for (option, value) in
        [("--eye", "1,2"), ("--angles", "nan,0"), ("--fov", "0"), ("--size", "0x0"), ("--frames", "0")]
    {
        assert_eq!(workshop.run(&["shot", "oa_dm1", "-o", "a.png", option, value]).code, Some(2), "{option}");
    }
    let ran = workshop.run(&["shot", "agressor", "--world-only", "-o", "a.png"]);
    assert!(ran.code == Some(1) && ran.err.contains("did you mean `aggressor`"), "{ran:?}");
    assert!(!workshop.path("a.png").exists());
}

#[test]
fn a_misspelt_widget_of_a_weapon_is_one_warning() {
    let shop = Workshop::new();
    shop.add_mod("m").write("m/actors/a.xml", "<Patch with='Weapon'><Weapon widget='guage'/></Patch>");
    shop.write("m/scripts/screens/a.lua", "widget('gauge')");
    let ran = shop.succeed(&["shot", "range", "--no-content", "--mod", "m", "--size", "32x24", "-o", "a.png"]);
    let warning = "warning: no widget goes in the slot `guage`; did you mean `gauge`";
    assert_eq!(ran.err.matches(warning).count(), 1, "{}", ran.err);
}

#[test]
fn a_mods_shader_takes_numbers_from_xml_and_check_finds_its_mistakes() {
    let shop = Workshop::new();
    let mesh = r#"<MeshRenderComponent Mesh="wall.obj" Shader="paint.wgsl"><Param name="color" value="0 1 0"/></MeshRenderComponent>"#;
    let shader = "const TWO_SIDED = true;\nstruct Params { color: vec4f }\n\
                  fn surface(pixel: Pixel, params: Params) -> vec4f { return params.color; }";
    shop.add_mod("m")
        .write("m/wall.obj", "v -900 -900 0\nv 900 -900 0\nv 0 900 0\nf 1 2 3\n")
        .write("m/paint.wgsl", shader)
        .write(
            "m/maps/void.xml",
            format!(r#"<World><Actor><TransformComponent Position="99 0 0"/>{mesh}</Actor></World>"#),
        );
    assert_eq!(shot(&shop, "void --mod m --eye 0,0,0 --angles 0,0").pixel(40, 20), [0, 255, 0, 255]);
    assert_eq!(shop.succeed(&["check", "m"]).out, "");
    shop.write("m/paint.wgsl", shader.replace("return", "loop {} return"));
    let ran = shop.run(&["check", "m"]);
    assert!(ran.code == Some(1) && ran.out.contains("paint.wgsl:3:") && ran.out.contains("constant bound"), "{ran:?}");
}
