// Makes six faces into four panoramas, one above the other, each more blurred than the last.
fn face_color(toward: vec3f) -> vec3f {
    let place = cube_place(toward);
    return scene_color(vec2f(place.x / 6.0, place.y)).rgb;
}

fn effect(pixel: Pixel) -> vec4f {
    let level = floor(pixel.uv.y * 4.0);
    let turn = (pixel.uv.x - 0.5) * 6.2831853;
    let fall = fract(pixel.uv.y * 4.0) * 3.1415927;
    let middle = vec3f(cos(turn) * sin(fall), sin(turn) * sin(fall), cos(fall));
    let across = vec3f(-sin(turn), cos(turn), 0.0);
    var sum = vec3f(0.0);
    for (var index = 0; index < 12; index++) {
        let angle = f32(index) * 2.39996;
        let reach = sqrt((f32(index) + 0.5) / 12.0) * (0.02 + 0.11 * level * level);
        let color = face_color(middle + (across * cos(angle) + cross(middle, across) * sin(angle)) * reach);
        sum += color * color;
    }
    return vec4f(sqrt(sum / 12.0), 1.0);
}
