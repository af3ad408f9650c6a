use super::*;

fn effect(top: &str, body: &str) -> Result<ModShader, Diagnostic> {
    let text = format!("{top}\nfn effect(pixel: Pixel) -> vec4f {{\nvar sum = vec4f();\n{body}\nreturn sum;\n}}");
    ModShader::compile("a.wgsl", &text)
}

#[test]
fn a_loop_costs_as_much_as_its_turns() {
    let cost =
        |head: &str| effect("const N = 20;", &format!("{head} {{ sum += scene_color(pixel.uv); }}")).unwrap().cost;
    let ten = cost("for (var i = 0; i < 10; i++)");
    assert!((400..700).contains(&ten), "{ten}");
    for head in
        ["for (var i = N; i > 0; i -= 2)", "for (var i = 1u; i <= 10u; i++)", "for (var x = 0.0; x < 5.0; x += 0.5)"]
    {
        assert_eq!(cost(head), ten, "{head}");
    }
    assert!(cost("for (var i = -1; i <= 1; i++) { sum.x += 1.0; } for (var j = 0; j < 10; j++)") > ten);
}

#[test]
fn a_loop_with_no_constant_bound_is_refused_at_its_line() {
    for body in [
        "loop { sum.x += 1.0; }",
        "while sum.x < 4.0 { sum.x += 1.0; }",
        "for (var i = 0; i < i32(pixel.time); i++) {}",
        "for (var i = i32(pixel.time); i < 4; i++) {}",
        "for (var i = 0; i < 4; i++) { i = 0; }",
        "for (var i = 0; i < 4; i++) { reset(&i); }",
        "for (var i = 0; i < 4; i--) {}",
        "for (var i = 4u; i >= 0u; i--) {}",
        "for (var x = 1e9; x < 1.0000001e9; x += 1.0) {}",
        "var i = 0; let stale = i; for (; stale < 4; i++) {}",
        "var i = 0; let stale = i; for (; i < 4; i = stale + 1) {}",
        "var j = 0; for (var i = 0; i < 4; j++) {}",
        "for (var i = 0; i < 5000; i++) {}",
    ] {
        let error = effect("fn reset(it: ptr<function, i32>) { *it = 0; }", body).unwrap_err();
        assert!(error.line == 4 && error.message.contains("no constant bound"), "{body}: {error}");
    }
}

#[test]
fn a_mistake_names_its_line_and_its_cause() {
    let doubling: String = (1..40).map(|n| format!("fn g{n}() -> f32 {{ return g{0}() + g{0}(); }} ", n - 1)).collect();
    for (top, body, line, words) in [
        ("", "sum = pixel.colour;", 4, "colour"),
        ("", "sum = 1.0;", 4, ""),
        ("", "for (var i = 0; i < 64; i++) { for (var j = 0; j < 64; j++) { sum += 1.0; } }", 2, "the limit is 10000"),
        (&format!("fn g0() -> f32 {{ return 1.0; }} {doubling}"), "sum.x = g39();", 2, "the limit is 10000"),
        ("@group(0) @binding(0) var it: sampler;", "", 1, "no attributes"),
        ("var<private> it: f32;", "", 1, "only variables"),
        ("const it = array<f32, 99999999>();", "", 1, "at most 64"),
        ("const it = array(array(1, 2), array(3, 4));", "", 1, "of numbers or vectors"),
        ("", "sum = engine_rows[0];", 4, "the engine's"),
        ("fn scene_color() {}", "", 1, "scene_color"),
        ("fn surface(pixel: Pixel) -> vec4f { return vec4f(); }", "", 1, "one function"),
        ("", &format!("sum.x = {}1.0;", "- ".repeat(5000)), 4, "too long"),
    ] {
        let error = effect(top, body).unwrap_err();
        assert!(error.line == line && error.message.contains(words), "{top:.80} {body:.80}: {error}");
    }
}

#[test]
fn any_damage_to_a_shader_gives_a_shader_or_an_error_at_one_of_its_lines() {
    let sound = "struct Params { a: f32 }\nvar noise: texture_2d<f32>; /* é */\nfn surface(pixel: Pixel, params: Params) -> vec4f {
        var sum = array<f32, 2>();\nfor (var i = 0; i < 2; i++) { sum[i] += params.a; }
        return textureSample(noise, tiling, pixel.uv) * sum[1];\n}";
    assert_eq!(ModShader::compile("a.wgsl", sound).unwrap().textures, ["noise"]);
    for (at, word) in screening::tokens(sound) {
        for replacement in ["", "0", "}"] {
            let text = [&sound[..at], replacement, &sound[at + word.len()..]].concat();
            assert!(ModShader::compile("a.wgsl", &text).err().is_none_or(|it| (1..=7).contains(&it.line)), "{text}");
        }
    }
}
