// Runs for each pixel of the picture. Save this file while you play to see a change.

// The view script fills these in.
struct Params { bulge: f32, lines: f32, tint: vec3f }

fn effect(pixel: Pixel, params: Params) -> vec4f {
    let from_middle = pixel.uv - 0.5;
    let remoteness = dot(from_middle, from_middle);
    let uv = 0.5 + from_middle * (1.0 + params.bulge * (remoteness - 0.5));
    let line = 0.85 + 0.15 * sin(6.283 * (uv.y * params.lines - pixel.time));
    return vec4f(scene_color(uv).rgb * params.tint * line * (1.2 - 1.5 * remoteness), 1.0);
}
