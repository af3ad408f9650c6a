struct Params { bend: f32, rim: vec3f }

fn surface(pixel: Pixel, params: Params) -> vec4f {
    let ripple = 0.7 + 0.3 * sin(pixel.position.z * 0.8 - pixel.time * 6.0);
    let behind = scene_color(pixel.screen + pixel.normal.xy * params.bend * ripple).rgb;
    let edge = pow(1.0 - saturate(dot(pixel.normal, pixel.to_eye)), 3.0);
    return vec4f(behind + params.rim * edge * ripple, 1.0);
}
