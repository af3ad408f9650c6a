// The later steps of `scene_blur`, each along one axis.
struct Params { step: vec2f }

fn effect(pixel: Pixel, params: Params) -> vec4f {
    let near = params.step * 1.4 / pixel.size;
    let far = params.step * 3.3 / pixel.size;
    return scene_color(pixel.uv) * 0.2 + (scene_color(pixel.uv - near) + scene_color(pixel.uv + near)) * 0.27
        + (scene_color(pixel.uv - far) + scene_color(pixel.uv + far)) * 0.13;
}
