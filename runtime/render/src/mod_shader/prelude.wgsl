
// What every shader of a mod is given. It comes after the mod's own text, so that the lines of errors are right.

@group(0) @binding(0) var<uniform> engine_rows: array<vec4f, 32>;
@group(1) @binding(1) var engine_image: texture_2d<f32>;
@group(1) @binding(2) var engine_image_sampler: sampler;
@group(1) @binding(3) var engine_lightmap: texture_2d<f32>;
@group(1) @binding(4) var engine_lightmap_sampler: sampler;
@group(3) @binding(2) var engine_geometry: texture_2d<f32>;
@group(3) @binding(3) var engine_scene: texture_2d<f32>;
@group(3) @binding(4) var engine_blur: texture_2d<f32>;
@group(3) @binding(6) var engine_clamped: sampler;
@group(3) @binding(7) var tiling: sampler;

struct Pixel {
    color: vec4f,
    uv: vec2f,
    screen: vec2f,
    size: vec2f,
    time: f32,
    depth: f32,
    mark: f32,
    hidden_mark: f32,
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    light: vec3f,
}

fn engine_geometry_at(uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(engine_geometry));
    return textureLoad(engine_geometry, vec2i(clamp(uv * size, vec2f(0.0), size - 1.0)), 0);
}

fn scene_color(uv: vec2f) -> vec4f { return textureSampleLevel(engine_scene, engine_clamped, uv, 0.0); }
fn scene_blur(uv: vec2f) -> vec4f { return textureSampleLevel(engine_blur, engine_clamped, uv, 0.0); }
fn scene_depth(uv: vec2f) -> f32 { return engine_geometry_at(uv).r; }
fn scene_mark(uv: vec2f) -> f32 { return engine_geometry_at(uv).g; }
fn scene_hidden_mark(uv: vec2f) -> f32 { return engine_geometry_at(uv).b; }

fn engine_pixel(place: vec2f) -> Pixel {
    var pixel: Pixel;
    pixel.size = engine_rows[31].xy;
    pixel.screen = place / pixel.size;
    pixel.time = engine_rows[8].w;
    return pixel;
}
