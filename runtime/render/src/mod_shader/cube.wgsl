// Where a direction is among six views side by side, in views; and how far along that view's axis it goes.
// `View::of_cube` has the same axes and spread.

fn cube_place(toward: vec3f) -> vec3f {
    let size = abs(toward);
    let is_x = size.x >= max(size.y, size.z);
    let is_y = size.y >= size.z;
    let turned = select(select(toward.zxy, toward.yzx, is_y), toward, is_x);
    let face = select(select(4.0, 2.0, is_y), 0.0, is_x) + select(0.0, 1.0, turned.x < 0.0);
    let place = 0.5 - vec2f(turned.y / abs(turned.x), turned.z / turned.x) * (0.5 / 1.05);
    return vec3f(place.x + face, place.y, abs(turned.x));
}
