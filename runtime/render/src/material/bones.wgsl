// Added to the shaders of glTF models.

// Three rows for each bone. The count is `frame::BONE_ROWS`.
@group(2) @binding(0) var<uniform> bone_rows: array<vec4f, 768>;

struct Jointed {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) bones: vec4u,
    @location(5) weights: vec4f,
}

fn blended_row(v: Jointed, row: u32) -> vec4f {
    let at = 3u * v.bones + row;
    return mat4x4f(bone_rows[at.x], bone_rows[at.y], bone_rows[at.z], bone_rows[at.w]) * v.weights;
}

fn follow_bones(v: Jointed) -> Vertex {
    let x = blended_row(v, 0u);
    let y = blended_row(v, 1u);
    let z = blended_row(v, 2u);
    // The inverse transpose but for its size, so that normals stay true under uneven and mirroring scales.
    let cofactors = mat3x3f(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
    let normal = v.normal * cofactors * select(1.0, -1.0, dot(x.xyz, cofactors[0]) < 0.0);
    let position = vec4f(v.position, 1.0) * mat3x4f(x, y, z);
    return Vertex(position, normal / max(length(normal), 1e-18), v.uvs.xy, v.uvs.zw, 0.0, v.color);
}
