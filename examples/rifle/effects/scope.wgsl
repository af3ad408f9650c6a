// The eyepiece: a camera's picture, with a reticle and a dark rim.

struct Params { brightness: f32, dot: vec3f }

var picture: texture_2d<f32>;

fn surface(pixel: Pixel, params: Params) -> vec4f {
    let place = abs(pixel.uv * 2.0 - 1.0);
    let radius = length(place);
    let thickness = select(0.005, 0.018, radius > 0.45);
    let clear = max(smoothstep(0.0, 0.006, min(place.x, place.y) - thickness), step(radius, 0.06));
    let seen = textureSample(picture, tiling, pixel.uv).rgb * clear * (1.0 - smoothstep(0.8, 1.0, radius));
    return vec4f(mix(params.dot, seen, smoothstep(0.012, 0.022, radius)) * params.brightness, 1.0);
}
