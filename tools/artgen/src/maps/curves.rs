//! Arches, rings and round walls, as `patchDef2` patches.

use std::f32::consts::FRAC_PI_8;

use glam::{IVec3, Vec2, Vec3, vec2};

use super::materials::{Fit, Material};
use super::source::{Map, Point, axes, number};

/// Part of an ellipse, which starts at `across` and turns toward `up`. Their lengths stretch its radius.
#[derive(Clone, Copy)]
pub struct Curve {
    middle: Vec3,
    across: Vec3,
    up: Vec3,
    eighths: usize,
}

impl Curve {
    pub fn new(middle: Point, across: Vec3, up: Vec3, eighths: usize) -> Self {
        Self { middle: IVec3::from(middle).as_vec3(), across, up, eighths }
    }

    fn axis(&self) -> Vec3 {
        self.across.cross(self.up).normalize()
    }

    /// Control points, `offset` along the axis. Every second one lies outside the curve, where two tangents meet.
    fn points(&self, radius: f32, offset: f32) -> Vec<Vec3> {
        let point = |index: usize| {
            let reach = if index % 2 == 1 { radius / FRAC_PI_8.cos() } else { radius };
            let flat = Vec2::from_angle(index as f32 * FRAC_PI_8) * reach;
            self.middle + self.across * flat.x + self.up * flat.y + self.axis() * offset
        };
        (0..=2 * self.eighths).map(point).collect()
    }
}

impl Map {
    /// A beam bent along a curve. The materials are those of its inside, its flanks and its outside.
    pub fn hoop(&mut self, curve: Curve, (inner, outer): (f32, f32), depth: f32, materials: [Material; 3]) {
        self.round_wall(curve, inner, (-depth / 2.0, depth / 2.0), true, materials[0]);
        self.round_wall(curve, outer, (-depth / 2.0, depth / 2.0), false, materials[2]);
        for side in [1.0, -1.0] {
            let edges = [inner, outer].map(|radius| curve.points(radius, side * depth / 2.0));
            self.ribbon(edges, curve.axis() * side, materials[1]);
        }
    }

    /// `span` is along the curve's axis.
    pub fn round_wall(&mut self, curve: Curve, radius: f32, span: (f32, f32), faces_in: bool, material: Material) {
        let edges = [span.1, span.0].map(|offset| curve.points(radius, offset));
        self.ribbon(edges, if faces_in { -curve.across } else { curve.across }, material);
    }

    /// Both faces of the wall between an arch and the level `top`.
    pub fn spandrels(&mut self, curve: Curve, radius: f32, depth: f32, top: f32, material: Material) {
        for facing in [curve.axis(), -curve.axis()] {
            let arch = curve.points(radius, facing.dot(curve.axis()) * depth / 2.0);
            let (right, down) = axes(facing);
            let level = arch.iter().map(|point| point.with_z(top)).collect();
            self.patch([arch, level], facing, material, |_, _, at| vec2(at.dot(right), at.dot(down)) / material.size);
        }
    }

    /// It faces along the curve's axis.
    pub fn disc(&mut self, curve: Curve, radius: f32, material: Material) {
        let (right, down) = axes(curve.axis());
        let size = if material.fit == Fit::Whole { Vec2::splat(2.0 * radius) } else { material.size };
        self.patch([0.0, radius].map(|it| curve.points(it, 0.0)), curve.axis(), material, |_, _, at| {
            vec2((at - curve.middle).dot(right), (at - curve.middle).dot(down)) / size + 0.5
        });
    }

    /// The texture follows the edges, a whole number of times.
    fn ribbon(&mut self, edges: [Vec<Vec3>; 2], facing: Vec3, material: Material) {
        let length: f32 = edges[0].windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let across = if material.fit == Fit::Tiled { edges[0][0].distance(edges[1][0]) / material.size.y } else { 1.0 };
        let repeats = vec2((length / material.size.x).round().max(1.0), across);
        self.patch(edges, facing, material, |along, across, _| vec2(along, across) * repeats);
    }

    /// Spans two rows of control points, and starts out `facing` that way. `uv` is given a point's share of the
    /// length and of the width, and the point.
    fn patch(
        &mut self,
        [near, far]: [Vec<Vec3>; 2],
        facing: Vec3,
        material: Material,
        uv: impl Fn(f32, f32, Vec3) -> Vec2,
    ) {
        let middle = |index: usize| near[index].midpoint(far[index]);
        let is_backward = (middle(2) - middle(0)).cross(far[1] - near[1]).dot(facing) < 0.0;
        let mut text = format!("{{\npatchDef2\n{{\n{}\n( {} 3 0 0 0 )\n(\n", material.name, near.len());
        for index in 0..near.len() {
            let row = if is_backward { [1.0, 0.5, 0.0] } else { [0.0, 0.5, 1.0] }.map(|share| {
                let at = near[index].lerp(far[index], share);
                let [s, t] = uv(index as f32 / (near.len() - 1) as f32, share, at).to_array().map(number);
                let Vec3 { x, y, z } = self.place((at * 8.0).round() / 8.0);
                format!("( {x} {y} {z} {s} {t} )")
            });
            text += &format!("( {} )\n", row.join(" "));
        }
        self.shapes.push(text + ")\n}\n}\n");
    }
}
