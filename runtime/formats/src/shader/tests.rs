use proptest::prelude::*;

use super::*;

const LAMP: &str = "\u{feff}// A lamp\r
Textures\\Base/Lamp\r
{\r
    qer_editorimage lamp.tga\r
    CULL disable /* both\r
    sides */\r
    deformVertexes wave 50 triangle 0 3 0.25 2\r
    { map $lightmap }\r
    {\r
        animMap 10 a.tga b.tga// two frames\r
        blendFunc GL_DST_COLOR GL_ONE_MINUS_DST_ALPHA\r
        rgbGen const ( 1 0.5 .25 )\r
        tcMod scroll 1 -2\r
    }\r
}\r
";

fn first(source: &str) -> (Shader, Vec<Problem>) {
    let script = ShaderScript::parse(source).unwrap();
    script.shader(&script.definitions[0])
}

#[test]
fn a_script_reads_as_people_save_it() {
    let script = ShaderScript::parse(LAMP).unwrap();
    assert_eq!((script.definitions[0].name.as_str(), script.definitions[0].line), ("textures/base/lamp", 2));
    let (shader, problems) = first(LAMP);
    assert_eq!(problems, []);
    let wave = Wave { form: Waveform::Triangle, base: 0.0, amplitude: 3.0, phase: 0.25, frequency: 2.0 };
    assert_eq!((shader.cull, &shader.deforms[..]), (Cull::DrawBoth, &[Deform::Wave { spread: 0.02, wave }][..]));
    let lightmap = Stage { line: 8, texture: Texture::Lightmap, tc_gen: TcGen::Lightmap, ..Stage::default() };
    let frames = Stage {
        line: 9,
        texture: Texture::Images { names: vec!["a.tga".into(), "b.tga".into()], rate: 10.0 },
        blend: BlendFunc::FILTER,
        rgb: RgbGen::Constant(Vec3::new(1.0, 0.5, 0.25)),
        tc_mods: vec![TcMod::Scroll(Vec2::new(1.0, -2.0))],
        ..Stage::default()
    };
    assert_eq!(shader.stages, [lightmap, frames]);
    assert_eq!(shader.main_image(), Some("a.tga"));
}

#[test]
fn a_bad_line_is_reported_and_the_rest_is_kept() {
    let (shader, problems) = first("\n\na {\n{\nmap x\nblendfnuc add\ntcMod scale 2\nrgbGen vertex\n}\n{\n}\n}");
    let found: Vec<_> = problems.iter().map(|problem| (problem.line, problem.message.as_str())).collect();
    let expected = [
        (6, "`blendfnuc` is not a keyword of a stage"),
        (7, "a number is missing at the end of this line"),
        (10, "this stage has no `map`"),
    ];
    assert_eq!(found, expected);
    assert_eq!((shader.stages.len(), shader.stages[0].alpha), (1, AlphaGen::Vertex));
}

#[test]
fn unpaired_braces_name_their_line() {
    for (source, wanted) in [("a { }\nb {\n{ map x }", 2), ("a { }\n\n}", 3), ("a\nb { }", 1)] {
        assert!(
            matches!(ShaderScript::parse(source), Err(FormatError::Syntax { line, .. }) if line == wanted),
            "{source}"
        );
    }
}

#[test]
fn the_draw_order_follows_from_the_first_stage() {
    let cases = [
        ("{ map x }", sort::OPAQUE),
        ("{ map x \n blendFunc add }", sort::BLENDED),
        ("{ map x \n blendFunc blend \n depthWrite }", sort::SEE_THROUGH),
        ("polygonOffset { map x }", sort::DECAL),
        ("skyParms - 256 -", sort::SKY),
        ("fogParms ( 1 1 1 ) 100", sort::FOG),
        ("sort 6.5 { map x }", 6.5),
    ];
    for (body, order) in cases {
        assert_eq!(first(&format!("a {{ {body} }}")).0.draw_order(), order, "{body}");
    }
}

proptest! {
    #![proptest_config(crate::fuzz::config())]

    #[test]
    fn any_mix_of_words_gives_usable_stages(words in prop::collection::vec(prop::sample::select(vec![
        "{", "}", "{ map x", "\n", "animMap", "tcMod", "turb", "rgbGen", "wave", "sin", "1", "(", "é", "\"", "/*", "//",
    ]), 0..40)) {
        if let Ok(script) = ShaderScript::parse(&format!("a {{ {} }}", words.join(" "))) {
            for stage in script.definitions.iter().flat_map(|definition| script.shader(definition).0.stages) {
                let has_no_image = matches!(stage.texture, Texture::Images { names, .. } if names.is_empty());
                prop_assert!(!has_no_image);
            }
        }
    }
}
