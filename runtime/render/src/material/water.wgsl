// A water surface. `instance.ripple` holds the waves' height, their radians per unit and radians per second.

// The slope in x and y, then the height, for waves of height 1 at a point that is given in radians.
fn ripples(point: vec2f) -> vec3f {
    let x = vec4f(0.96, -0.55, 1.31, -2.9);
    let y = vec4f(0.28, 1.23, -1.87, -2.3);
    let heights = vec4f(0.45, 0.3, 0.17, 0.08);
    let angles = x * point.x + y * point.y + vec4f(1.0, 1.16, 1.51, 1.93) * instance.ripple.z * instance.time;
    let slopes = heights * cos(angles);
    return vec3f(dot(slopes, x), dot(slopes, y), dot(heights, sin(angles)));
}

// The mesh is a unit square that the instance stretches. The point in radians is left in `lightmap_uv`.
fn raise_waves(v: Vertex) -> Vertex {
    var raised = v;
    raised.lightmap_uv = (instance.offset_from_local * vec4f(v.position, 0.0)).xy * instance.ripple.y;
    let wave = ripples(raised.lightmap_uv);
    raised.position.z += wave.z * instance.ripple.x;
    raised.uv = (raised.lightmap_uv + wave.xy * 0.25) / (4.0 * TURN);
    return raised;
}

// The colour, and how much of what is behind it the water hides.
fn shade_water(tone: vec4f, point: vec2f, offset: vec3f) -> vec4f {
    let toward_eye = -normalize(offset);
    // Far ripples are finer than a pixel, and would only sparkle.
    let remoteness = length(offset) * instance.ripple.y;
    let chop = ripples(vec2f(point.y, -point.x) * 3.7).yx * vec2f(-1.0, 1.0);
    let slope = ripples(point).xy / (1.0 + remoteness * 0.006) + chop * 1.5 / (1.0 + remoteness * 0.04);
    let upward = normalize(vec3f(-slope * instance.ripple.x * instance.ripple.y, 1.0));
    let normal = upward * sign(toward_eye.z);
    let grazing = 1.0 - saturate(dot(normal, toward_eye));
    let mirror = grazing * grazing * grazing * 0.7;
    let sun = instance.light_direction.xyz;
    let body = tone.rgb * (instance.ambient.rgb + instance.directed.rgb * saturate(dot(upward, sun)));
    let sky = (instance.ambient.rgb + instance.directed.rgb * 0.5) * vec3f(0.75, 0.88, 1.0);
    let glint = pow(saturate(dot(reflect(-toward_eye, normal), sun)), 96.0) * instance.directed.rgb;
    let cover = mix(tone.a, 1.0, mirror);
    return vec4f(mix(body * tone.a, sky, mirror) + glint, cover);
}
