//! Each keyword of a shader script, on a square in front of a grey wall.

use super::map::Map;
use super::*;

/// The middles of the square's quarters, and a place just left of it.
const TOP_LEFT: [u32; 2] = [24, 24];
const TOP_RIGHT: [u32; 2] = [40, 24];
const BOTTOM_RIGHT: [u32; 2] = [40, 40];
const BESIDE: [u32; 2] = [12, 24];

/// Every case is drawn a quarter of a second in. The part in brackets is the feature: without it the place must show
/// some other colour.
fn check(map: impl Fn() -> Map, cases: &[(&str, [u32; 2], Color)]) {
    on_each_backend(|studio| {
        studio.scene.time = 0.25;
        let mut draw = |body: &str| {
            studio.script(&format!("subject {{ {body} }}"));
            if studio.scene.map.is_none() {
                studio.show(&map());
            }
            studio.draw()
        };
        for &(case, place, color) in cases {
            let [before, feature, after] = case.split(['[', ']']).collect::<Vec<_>>()[..] else { panic!("{case}") };
            let (with, without) = (draw(&[before, feature, after].concat()), draw(&[before, after].concat()));
            assert!(with.shows(place, color), "{case} gives {:?}, not {color:?}", with.at(place));
            assert!(!without.shows(place, color), "{case} shows nothing of its feature");
        }
    });
}

fn square() -> Map {
    let mut map = Map::with_backdrop();
    map.wall("subject", 100.0, 50.0);
    map
}

#[test]
fn stages_blend_with_the_frame_and_with_each_other() {
    check(
        square,
        &[
            ("{ map red; [blendFunc add] }", MIDDLE, [255, 100, 100]),
            ("{ map red; [blendFunc filter] }", MIDDLE, [100, 0, 0]),
            ("{ map red; alphaGen const 0.5; [blendFunc blend] }", MIDDLE, [178, 50, 50]),
            ("{ map red; [blendFunc GL_DST_COLOR GL_SRC_COLOR] }", MIDDLE, [200, 0, 0]),
            ("{ map red; [blendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR] }", MIDDLE, [0, 100, 100]),
            ("{ map red; [blendFunc GL_ONE_MINUS_DST_COLOR GL_ZERO] }", MIDDLE, [155, 0, 0]),
            ("{ map red } { map grey; blendFunc filter } [{ map blue; blendFunc add }]", MIDDLE, [100, 0, 255]),
            ("{ map blue; blendFunc add } [{ map red; alphaGen const 0.5; blendFunc blend }]", MIDDLE, [178, 50, 178]),
            ("{ map red; blendFunc add } [{ map grey; blendFunc filter }]", MIDDLE, [100, 39, 39]),
            ("{ map grey; blendFunc GL_DST_COLOR GL_ONE } [{ map red; blendFunc filter }]", MIDDLE, [139, 0, 0]),
        ],
    );
}

#[test]
fn alpha_and_depth_tests_pick_pixels() {
    check(
        square,
        &[
            ("{ map quarters; [alphaFunc GE128] }", BOTTOM_RIGHT, GREY),
            ("{ map quarters; [alphaFunc GT0] }", BOTTOM_RIGHT, GREY),
            ("{ map quarters; [alphaFunc LT128] }", TOP_LEFT, GREY),
            ("{ map blue } { map quarters; [alphaFunc GE128] }", BOTTOM_RIGHT, BLUE),
            ("{ map quarters; alphaFunc GE128 } { map blue; blendFunc add; [depthFunc equal] }", BOTTOM_RIGHT, GREY),
            (
                "{ map quarters; alphaFunc GE128; blendFunc add; [depthWrite] } { map grey; blendFunc filter; depthFunc equal }",
                TOP_LEFT,
                [100, 39, 39],
            ),
            ("[sort 2.5;] { map red; blendFunc add }", MIDDLE, GREY),
            ("[cull back;] { map red }", MIDDLE, GREY),
        ],
    );
}

#[test]
fn colours_come_from_their_generators() {
    check(
        square,
        &[
            ("{ map $whiteimage; [rgbGen const ( 1 0.5 0 )] }", MIDDLE, [255, 128, 0]),
            ("{ map $whiteimage; [rgbGen vertex] }", MIDDLE, [64, 128, 192]),
            ("{ map $whiteimage; [rgbGen oneMinusVertex] }", MIDDLE, [191, 127, 63]),
            ("{ map red; [rgbGen wave sin 0.25 0.25 0 1] }", MIDDLE, [128, 0, 0]),
            ("{ map red; [rgbGen wave triangle 0 1 0 0.5] }", MIDDLE, [128, 0, 0]),
            ("{ map red; [rgbGen wave square 0.5 0.25 0.5 1] }", MIDDLE, [64, 0, 0]),
            ("{ map red; [rgbGen wave sawtooth 0 1 0 1] }", MIDDLE, [64, 0, 0]),
            ("{ map red; [rgbGen wave inverseSawtooth 0 1 0 1] }", MIDDLE, [191, 0, 0]),
            ("{ map red; [rgbGen wave noise 0.5 0.01 0 1] }", MIDDLE, [128, 0, 0]),
            ("{ map red; blendFunc blend; [alphaGen vertex] }", MIDDLE, [178, 50, 50]),
            ("{ map red; blendFunc blend; [alphaGen wave sawtooth 0 2 0 1] }", MIDDLE, [178, 50, 50]),
            ("{ map red; blendFunc blend; [alphaGen portal 245] }", MIDDLE, [178, 50, 50]),
            ("{ map red; blendFunc blend; [alphaGen lightingSpecular] }", [46, 46], GREY),
        ],
    );
}

#[test]
fn texture_coordinates_are_generated_and_changed() {
    check(
        square,
        &[
            ("{ map quarters; [tcMod scroll 2 0] }", TOP_LEFT, GREEN),
            ("{ map quarters; [tcMod scale 0.4 0.4] }", BOTTOM_RIGHT, RED),
            ("{ map quarters; tcMod scroll 4 0; [tcMod scale 0.5 1] }", TOP_LEFT, GREEN),
            ("{ map quarters; [tcMod transform 0 1 1 0 0 0] }", TOP_RIGHT, BLUE),
            ("{ map quarters; [tcMod rotate 360] }", TOP_RIGHT, RED),
            ("{ map quarters; [tcMod stretch sin 0.33 0 0 0] }", TOP_LEFT, WHITE),
            ("{ map quarters; [tcMod turb 0 0.5 0 1] }", TOP_LEFT, WHITE),
            ("{ map quarters; [tcGen lightmap] }", TOP_LEFT, WHITE),
            ("{ map quarters; [tcGen environment] }", TOP_LEFT, GREEN),
            ("{ map quarters; [tcGen vector ( 0.0025 0 0 ) ( 0.0075 0 0 )] }", TOP_LEFT, BLUE),
            ("{ [clamp]map quarters; tcMod transform 1 0 0 1 1 0 }", TOP_LEFT, GREEN),
            ("{ animMap 10 red green [blue] }", MIDDLE, BLUE),
        ],
    );
}

#[test]
fn vertices_are_deformed() {
    check(
        square,
        &[
            ("[deformVertexes wave 100000 sin 0 40 0 1;] { map red }", BESIDE, RED),
            ("[deformVertexes bulge 0 40 6.283;] { map red }", BESIDE, RED),
            ("[deformVertexes move 0 1 0 sin 0 40 0 1;] { map red }", BESIDE, RED),
        ],
    );
    on_each_backend(|studio| {
        let pictures = [0, 1].map(|amplitude| {
            studio.script(&format!(
                "subject {{ deformVertexes normal {amplitude} 1; {{ map quarters; tcGen environment }} }}"
            ));
            studio.show(&square());
            studio.draw()
        });
        assert!(pictures[0] != pictures[1]);
    });
}

#[test]
fn quads_that_are_seen_edge_on_turn_to_the_viewer() {
    let edge_on = || {
        let mut map = Map::with_backdrop();
        map.quad("subject", ahead(100.0), Vec3::X * 30.0, Vec3::Z * 60.0);
        map
    };
    check(
        edge_on,
        &[
            ("[deformVertexes autosprite;] { map quarters }", [42, 24], GREEN),
            ("[deformVertexes autosprite2;] { map quarters }", [36, 16], GREEN),
        ],
    );
}

#[test]
fn an_offset_polygon_wins_over_the_wall_that_it_lies_on() {
    let just_behind = || {
        let mut map = Map::with_backdrop();
        map.wall("subject", 200.01, 50.0);
        map
    };
    check(just_behind, &[("[polygonOffset;] { map red }", MIDDLE, RED)]);
}
