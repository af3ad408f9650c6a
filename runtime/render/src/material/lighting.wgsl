// Shadows, soft edges, and surfaces with a finish. Colours are stored ones; their squares stand for linear light.

@group(3) @binding(0) var shadow_atlas: texture_depth_2d;
@group(3) @binding(1) var shadow_sampler: sampler_comparison;
@group(3) @binding(2) var geometry: texture_2d<f32>;
@group(3) @binding(5) var panoramas: texture_2d<f32>;
@group(3) @binding(6) var clamped: sampler;

struct Finish {
    normal: vec3f,
    // Linear, when seen head on.
    reflectance: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
}

struct Illumination {
    ambient: vec3f,
    directed: vec3f,
    toward: vec3f,
    // Of the dynamic lights, with their angles counted in.
    glow: vec3f,
    glow_toward: vec3f,
}

// `place` is in views, of which the atlas is six wide. 1 is lit.
fn atlas_light(place: vec2f, depth: f32) -> f32 {
    let size = vec2f(textureDimensions(shadow_atlas));
    return textureSampleCompareLevel(shadow_atlas, shadow_sampler, place * (size.x / 6.0) / size, depth);
}

// From a light to a surface, lifted by about a texel, or a wall would shadow itself.
fn shadow_ray(light: Light, offset: vec3f, normal: vec3f) -> vec3f {
    let plain = offset - light.place.xyz;
    return plain + normal * (0.5 + length(plain) * 18.0 / f32(textureDimensions(shadow_atlas).x));
}

// As `cube_place`, for the one view of a spot light.
fn spot_place(light: Light, ray: vec3f) -> vec3f {
    let sharpness = max(length(light.beam.xyz), 1e-6);
    let forward = light.beam.xyz / sharpness;
    let edge = clamp(-light.beam.w / sharpness, 0.01, 0.9999);
    let left = normalize(cross(select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(forward.z) > 0.9), forward) + 1e-9);
    let along = max(dot(ray, forward), 1.0);
    let across = vec2f(dot(ray, left), dot(ray, cross(forward, left))) * edge / (along * 1.05 * sqrt(1.0 - edge * edge));
    return vec3f(saturate(0.5 - 0.5 * across), along);
}

// The light's `color.w` is one more than its row of the atlas, negative for a spot, and 0 if it casts no shadows.
fn shadow_at(light: Light, place: vec3f) -> f32 {
    return atlas_light(place.xy + vec2f(0.0, abs(light.color.w) - 1.0), 4.0 / max(place.z * 0.995, 4.0));
}

fn point_shadow(light: Light, offset: vec3f, normal: vec3f) -> f32 {
    return shadow_at(light, cube_place(shadow_ray(light, offset, normal)));
}

fn spot_shadow(light: Light, offset: vec3f, normal: vec3f) -> f32 {
    return shadow_at(light, spot_place(light, shadow_ray(light, offset, normal)));
}

fn shadow_of(light: Light, offset: vec3f, normal: vec3f) -> f32 {
    let ray = shadow_ray(light, offset, normal);
    let lit = shadow_at(light, select(cube_place(ray), spot_place(light, ray), light.color.w < 0.0));
    return select(lit, 1.0, light.color.w == 0.0);
}

// How much of the place an actor covers, with an edge a few texels wide.
fn actor_shadow(place: vec2f) -> f32 {
    let step = vec2f(9.0, 4.0) / f32(textureDimensions(shadow_atlas).x);
    let other = vec2f(-step.y, step.x);
    let lit = atlas_light(place + step, 0.0) + atlas_light(place - step, 0.0) + atlas_light(place + other, 0.0)
        + atlas_light(place - other, 0.0);
    return 1.0 - lit / 4.0;
}

// `clip` is x, y and w. A `softness` of 0 is none.
fn soft_edge(clip: vec3f, softness: f32) -> f32 {
    let size = vec2f(textureDimensions(geometry));
    let pixel = clamp((clip.xy / clip.z * vec2f(0.5, -0.5) + 0.5) * size, vec2f(0.0), size - 1.0);
    let gap = textureLoad(geometry, vec2i(pixel), 0).r - clip.z;
    return select(1.0, saturate(gap / softness), softness > 0.0);
}

// The tangents come from how the coordinates change across the picture, so no mesh needs to store them.
fn bumped(normal: vec3f, offset: vec3f, uv: vec2f, texel: vec3f, scale: vec2f) -> vec3f {
    let across = cross(dpdy(offset), normal);
    let down = cross(normal, dpdx(offset));
    let side = sign(dot(across, dpdx(offset)));
    let along_u = across * dpdx(uv.x) + down * dpdy(uv.x);
    let along_v = across * dpdx(uv.y) + down * dpdy(uv.y);
    let lean = (texel.xy * 2.0 - 1.0) * scale * side * inverseSqrt(vec2f(dot(along_u, along_u), dot(along_v, along_v)) + 1e-30);
    return normalize(along_u * lean.x + along_v * lean.y + normal * max(texel.z * 2.0 - 1.0, 0.05));
}

// Parts a lightmap's colour so that a flat wall gets all of it back.
fn lightmap_light(stored: vec3f, normal: vec3f, toward: vec3f, glow: vec3f, glow_toward: vec3f) -> Illumination {
    let slant = max(dot(normal, toward), 0.0);
    let directed = stored * 0.65 / max(slant, 0.4);
    return Illumination(stored - directed * slant, directed, toward, glow, glow_toward);
}

// GGX, before the reflectance and the light's angle.
fn highlight(finish: Finish, to_eye: vec3f, toward: vec3f) -> f32 {
    let half = normalize(to_eye + toward);
    let spread = max(finish.roughness * finish.roughness, 0.03);
    let aligned = saturate(dot(finish.normal, half));
    let lobe = spread / (aligned * aligned * (spread * spread - 1.0) + 1.0);
    return lobe * lobe * 0.25 / max(dot(toward, half) * dot(toward, half), 0.2);
}

fn panorama_at(toward: vec3f, level: f32) -> vec3f {
    let place = vec2f(atan2(toward.y, toward.x) / 6.2831853 + 0.5, clamp(acos(clamp(toward.z, -1.0, 1.0)) / 3.1415927, 0.02, 0.98));
    return textureSampleLevel(panoramas, clamped, vec2f(place.x, (place.y + level) / 4.0), 0.0).rgb;
}

fn level_reflection(finish: Finish, offset: vec3f, light: Illumination) -> vec3f {
    let toward = reflect(normalize(offset), finish.normal);
    let level = min(finish.roughness * 4.0, 2.999);
    return 1.25 * mix(panorama_at(toward, floor(level)), panorama_at(toward, floor(level) + 1.0), fract(level));
}

// A pale sky over dark ground.
fn guessed_reflection(finish: Finish, offset: vec3f, light: Illumination) -> vec3f {
    let rise = reflect(normalize(offset), finish.normal).z;
    return (light.ambient + 0.4 * light.directed) * mix(0.55, 1.1, smoothstep(-0.05 - finish.roughness, 0.05 + finish.roughness, rise));
}

fn shade(color: vec3f, finish: Finish, offset: vec3f, light: Illumination, reflection: vec3f) -> vec3f {
    let to_eye = -normalize(offset);
    let slant = saturate(dot(finish.normal, light.toward));
    let lit = light.ambient * finish.occlusion + light.directed * slant;
    let scattered = min(lit, max(light.ambient + light.directed * 0.5, vec3f(1.0))) + light.glow;
    let reflectance = mix(finish.reflectance, color * color, finish.metallic);
    let grazing = pow(1.0 - saturate(dot(finish.normal, to_eye)), 5.0) * (1.0 - finish.roughness);
    // A wholly rough surface scatters what it reflects, so its highlight gives way to that.
    let roughness = finish.roughness * finish.roughness * finish.roughness;
    let around = mix(reflection * reflection * finish.occlusion, scattered * scattered, roughness);
    let shine = light.directed * light.directed * slant * highlight(finish, to_eye, light.toward)
        + light.glow * light.glow * highlight(finish, to_eye, light.glow_toward);
    let diffuse = color * color * scattered * scattered * (1.0 - finish.metallic);
    return sqrt(diffuse + around * mix(reflectance, vec3f(1.0), grazing) * mix(1.0 - roughness, 1.0, finish.metallic)
        + shine * reflectance * (1.0 - roughness));
}
