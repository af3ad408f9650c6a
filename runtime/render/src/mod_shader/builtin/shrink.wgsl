// The first step of `scene_blur`: a quarter of the size, with its highlights in alpha.
fn with_highlight(uv: vec2f) -> vec4f {
    let color = scene_color(uv).rgb;
    return vec4f(color, smoothstep(0.75, 1.0, max(color.r, max(color.g, color.b))));
}

fn effect(pixel: Pixel) -> vec4f {
    let corner = 0.25 / pixel.size;
    let other = vec2f(corner.x, -corner.y);
    return (with_highlight(pixel.uv - corner) + with_highlight(pixel.uv + corner)
        + with_highlight(pixel.uv - other) + with_highlight(pixel.uv + other)) / 4.0;
}
