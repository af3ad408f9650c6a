struct Params { strength: f32 }

fn effect(pixel: Pixel, params: Params) -> vec4f {
    let blurred = scene_blur(pixel.uv);
    let glow = saturate(blurred.rgb * blurred.a * params.strength);
    // Screened rather than added, so that what is bright already keeps its colour.
    return vec4f(pixel.color.rgb + glow * (1.0 - pixel.color.rgb), 1.0);
}
