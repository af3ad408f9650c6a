struct Params { range: f32 }

// From black through blue, red and yellow to white.
fn color_of(heat: f32) -> vec3f {
    let cold = smoothstep(0.0, 0.3, heat) - smoothstep(0.3, 0.55, heat);
    return vec3f(smoothstep(0.25, 0.6, heat), smoothstep(0.55, 0.9, heat), 0.7 * cold + smoothstep(0.9, 1.1, heat));
}

fn effect(pixel: Pixel, params: Params) -> vec4f {
    let brightness = dot(pixel.color.rgb, vec3f(0.3, 0.59, 0.11));
    let walls = (0.1 + 0.25 * brightness) * (1.0 - 0.8 * saturate(pixel.depth / params.range));
    let body = select(0.58, 0.7 + 0.4 * brightness, pixel.mark > 0.0);
    let scan = 0.015 * sin(pixel.uv.y * 500.0 + pixel.time * 12.0);
    return vec4f(color_of(select(walls, body, pixel.hidden_mark > 0.0) + scan), 1.0);
}
