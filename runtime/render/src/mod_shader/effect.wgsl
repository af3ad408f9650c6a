
@fragment
fn engine_main(@builtin(position) place: vec4f) -> @location(0) vec4f {
    var pixel = engine_pixel(place.xy);
    let geometry = engine_geometry_at(pixel.screen);
    pixel.color = textureLoad(engine_scene, vec2i(place.xy), 0);
    pixel.uv = pixel.screen;
    pixel.depth = geometry.r;
    pixel.mark = geometry.g;
    pixel.hidden_mark = geometry.b;
    let result = CALL;
    return vec4f(result.rgb, ALPHA);
}
