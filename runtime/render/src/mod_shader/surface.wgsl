
// The inputs are `material::custom`'s varyings.
@fragment
fn engine_main(
    @builtin(position) place: vec4f,
    @builtin(front_facing) is_front: bool,
    @location(0) uvs: vec4f,
    @location(1) position_and_fog: vec4f,
    @location(2) normal_and_haze: vec4f,
    @location(3) offset_and_depth: vec4f,
    @location(4) color: vec4f,
    @location(5) light_and_mark: vec4f,
) -> @location(0) vec4f {
    var pixel = engine_pixel(place.xy);
    pixel.color = color * textureSample(engine_image, engine_image_sampler, uvs.xy);
    pixel.uv = uvs.xy;
    pixel.depth = offset_and_depth.w;
    pixel.mark = light_and_mark.w;
    pixel.position = position_and_fog.xyz;
    pixel.to_eye = -normalize(offset_and_depth.xyz);
    pixel.normal = normalize(normal_and_haze.xyz) * select(-1.0, 1.0, is_front);
    pixel.light = light_and_mark.rgb * textureSample(engine_lightmap, engine_lightmap_sampler, uvs.zw).rgb;
    let result = saturate(CALL);
    let fogged = mix(mix(result.rgb, engine_rows[12].rgb, position_and_fog.w), engine_rows[11].rgb, normal_and_haze.w);
    return vec4f(fogged * ALPHA, ALPHA);
}
