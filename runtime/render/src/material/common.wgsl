// What generated material shaders draw on. `link` needs the functions last, each below those that it calls.

struct Light {
    // From the eye, and one over the radius squared.
    place: vec4f,
    color: vec4f,
    // `Light::beam` explains it.
    beam: vec4f,
}

// Mirrors `frame::Instance`, which explains the fields.
struct Instance {
    clip_from_local: mat4x4f,
    offset_from_local: mat4x4f,
    eye: vec3f,
    time: f32,
    left: vec3f,
    frame_blend: f32,
    up: vec3f,
    haze_start: f32,
    haze_color: vec3f,
    haze_scale: f32,
    fog_color: vec3f,
    fog_scale: f32,
    fog_plane: vec4f,
    tint: vec4f,
    ambient: vec4f,
    directed: vec4f,
    light_direction: vec4f,
    ripple: vec4f,
    lights: array<Light, 4>,
    target_size: vec2f,
    mark: f32,
}

@group(0) @binding(0) var<uniform> instance: Instance;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) lightmap_uv: vec2f,
    @location(4) layer: f32,
    @location(5) color: vec4f,
}

// Two frames of an MD3 vertex, as stored: a position in 64ths, then two angles for the normal.
struct Keyframes {
    @location(0) first: vec4i,
    @location(1) second: vec4i,
    @location(2) uv: vec2f,
}

const TURN = 6.2831853;

fn unpack_normal(angles: i32) -> vec3f {
    let fall = f32(angles & 255) * (TURN / 256.0);
    let heading = f32((angles >> 8u) & 255) * (TURN / 256.0);
    return vec3f(cos(heading) * sin(fall), sin(heading) * sin(fall), cos(fall));
}

fn blend_keyframes(frames: Keyframes) -> Vertex {
    let position = mix(vec3f(frames.first.xyz), vec3f(frames.second.xyz), instance.frame_blend) / 64.0;
    let normal = mix(unpack_normal(frames.first.w), unpack_normal(frames.second.w), instance.frame_blend);
    return Vertex(position, normalize(normal), frames.uv, frames.uv, 0.0, vec4f(1.0));
}

// Waveforms, with a period of 1.

fn sine(x: f32) -> f32 { return sin(fract(x) * TURN); }
fn triangle_wave(x: f32) -> f32 { return 1.0 - 4.0 * abs(fract(x + 0.25) - 0.5); }
fn square(x: f32) -> f32 { return select(-1.0, 1.0, fract(x) < 0.5); }
fn sawtooth(x: f32) -> f32 { return fract(x); }
fn inverse_sawtooth(x: f32) -> f32 { return 1.0 - fract(x); }

fn noise(x: f32) -> f32 {
    let ends = fract(sin(fract(vec2f(floor(x), floor(x) + 1.0) / 251.0) * 3191.7) * 437.585);
    return mix(ends.x, ends.y, fract(x)) * 2.0 - 1.0;
}

// A wave is base, amplitude, phase and frequency.
fn phase(wave: vec4f) -> f32 { return wave.z + instance.time * wave.w; }

// Deformations.

fn wobble(v: Vertex, amplitude: f32, frequency: f32) -> vec3f {
    let x = dot(v.position, vec3f(0.98, 1.71, 2.39)) + instance.time * frequency;
    return normalize(v.normal + amplitude * vec3f(noise(x), noise(x + 83.0), noise(x + 167.0)));
}

// The vertex sits at its quad's middle, with its place on the quad in the normal.
fn face_viewer(v: Vertex) -> Vertex {
    var turned = v;
    turned.position += instance.left * v.normal.x + instance.up * v.normal.y;
    turned.normal = normalize(cross(instance.up, instance.left));
    return turned;
}

// The vertex sits on its quad's long axis, with that axis in the normal, as long as half the quad's width.
fn face_viewer_on_axis(v: Vertex) -> Vertex {
    var turned = v;
    let forward = cross(instance.left, instance.up);
    let across = cross(v.normal, forward);
    turned.position += across * length(v.normal) / max(length(across), 1e-6);
    turned.normal = -normalize(forward);
    return turned;
}

// Texture coordinates.

fn reflected_view(v: Vertex) -> vec3f {
    return reflect(normalize(v.position - instance.eye), v.normal);
}

fn environment(v: Vertex) -> vec2f {
    return 0.5 + reflected_view(v).yz * vec2f(0.5, -0.5);
}

// `motion` is an offset, then a speed.
fn slide(uv: vec2f, columns: vec4f, motion: vec4f) -> vec2f {
    return columns.xy * uv.x + columns.zw * uv.y + motion.xy + fract(motion.zw * instance.time);
}

fn rotate(uv: vec2f, turns_a_second: f32) -> vec2f {
    let angle = -fract(turns_a_second * instance.time) * TURN;
    return mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * (uv - 0.5) + 0.5;
}

fn stretch(uv: vec2f, size: f32) -> vec2f {
    return (uv - 0.5) / select(size, 1e-4, abs(size) < 1e-4) + 0.5;
}

fn turbulence(uv: vec2f, wave: vec4f, position: vec3f) -> vec2f {
    let turns = vec2f(position.x + position.z, position.y) / 1024.0 + phase(wave);
    return uv + wave.y * vec2f(sine(turns.x), sine(turns.y));
}

// Light.

fn diffuse(v: Vertex) -> vec3f {
    return saturate(instance.ambient.rgb + instance.directed.rgb * max(dot(v.normal, instance.light_direction.xyz), 0.0));
}

// Quake III's highlights all come from one fixed point.
fn specular(v: Vertex) -> f32 {
    let alignment = saturate(dot(reflected_view(v), normalize(vec3f(-960.0, 1980.0, 96.0) - v.position)));
    return alignment * alignment * alignment * alignment;
}

fn glow_of(light: Light, offset: vec3f, normal: vec3f) -> vec3f {
    let toward = light.place.xyz - offset;
    let distance_squared = dot(toward, toward);
    let falloff = saturate(1.0 - distance_squared * light.place.w);
    // The light wraps a little, so that a shot that skims a wall still lights it.
    let nearness = inverseSqrt(distance_squared + 1.0);
    let facing = saturate(dot(toward, normal) * nearness * 1.5 + 0.4);
    let aimed = saturate(light.beam.w - dot(toward, light.beam.xyz) * nearness);
    return light.color.rgb * (falloff * falloff * facing * aimed);
}

fn pull_of(light: Light, offset: vec3f, glow: vec3f) -> vec3f {
    return normalize(light.place.xyz - offset + 1e-3) * (glow.r + glow.g + glow.b + 1e-6);
}

// Fog.

// The distance over the fog's opaque distance, and the share of the line of sight that is inside the fog.
fn fog_path(offset: vec3f, distance: f32) -> vec2f {
    let eye_depth = instance.fog_plane.w;
    let depth = dot(instance.fog_plane.xyz, offset) + eye_depth;
    let from_outside = select(0.0, depth / (depth - eye_depth), depth >= 1.0);
    return vec2f(distance * instance.fog_scale, select(from_outside, step(-0.125, depth), eye_depth >= 0.0));
}

fn fog_cover(path: vec2f) -> f32 { return sqrt(saturate(path.x * path.y)); }
fn distance_haze(offset: vec3f) -> f32 { return saturate((length(offset) - instance.haze_start) * instance.haze_scale); }
fn horizon_haze(offset: vec3f) -> f32 { return 1.0 - smoothstep(0.03, 0.35, normalize(offset).z); }
