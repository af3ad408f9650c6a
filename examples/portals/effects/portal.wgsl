// The camera behind the other portal is shaped like the player's own, so its picture is read at the same pixel.

struct Params { color: vec3f, is_open: f32, aspect: f32 }

var picture: texture_2d<f32>;

fn surface(pixel: Pixel, params: Params) -> vec4f {
    let place = (pixel.uv * 2.0 - 1.0) / vec2f(params.aspect, 1.0);
    let radius = length(place);
    let swirl = 0.5 + 0.5 * sin(5.0 * atan2(place.y, place.x) + 9.0 * radius - 5.0 * pixel.time);
    let beyond = mix(params.color * (0.25 + 0.3 * swirl), textureSample(picture, tiling, pixel.screen).rgb, params.is_open);
    let rim = smoothstep(0.84 + 0.05 * swirl, 0.94, radius);
    if radius > 1.0 {
        discard;
    }
    return vec4f(mix(beyond, params.color + 0.35 * swirl, rim), 1.0);
}
