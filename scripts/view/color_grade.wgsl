struct Params { contrast: f32, saturation: f32, tint: vec3f, vignette: f32 }

fn effect(pixel: Pixel, params: Params) -> vec4f {
    let tinted = pixel.color.rgb * params.tint;
    let curved = mix(tinted, smoothstep(vec3f(0.0), vec3f(1.0), tinted), params.contrast);
    let grey = vec3f(dot(curved, vec3f(0.3, 0.59, 0.11)));
    let from_middle = pixel.uv - 0.5;
    return vec4f(mix(grey, curved, params.saturation) * (1.0 - 2.0 * params.vignette * dot(from_middle, from_middle)), 1.0);
}
