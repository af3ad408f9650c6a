// Stretches the scene over the target.
fn effect(pixel: Pixel) -> vec4f {
    return scene_color(pixel.uv);
}
