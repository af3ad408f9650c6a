//! Lines and labels in the world: shapes, triggers, traces, navigation and states.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use brushfire_physics::navigation::TravelType;
use brushfire_physics::{Aabb, Collider, Contents, Shape};
use brushfire_render::Line;
use brushfire_sim::{LiveActor, TraceRecord, World};
use egui::{Align2, Color32, Painter};
use glam::{BVec3, Quat, Vec3, Vec4};

use crate::picking::{Picker, target};
use crate::style::FONT;

/// Lines are drawn through walls, so only those this near are.
const RANGE: f32 = 1_024.0;
/// Seconds of game time that a trace stays, so that those of a paused game can be studied.
const TRACE_LIFE: f64 = 1.5;
const MOST_TRACES: usize = 2_048;
const MOST_LABELS: usize = 256;
const CIRCLE_SIDES: usize = 20;
/// Navigation joins the places where a walker's middle would be, which are too near eye level to be read.
const TO_FLOOR: Vec3 = Vec3::new(0.0, 0.0, -22.0);

const BODY: Color32 = Color32::from_rgb(255, 214, 64);
const SOLID: Color32 = Color32::from_rgb(96, 224, 128);
const TRIGGER: Color32 = Color32::from_rgb(232, 110, 255);
const STRUCK: Color32 = Color32::from_rgb(255, 84, 72);
const CLEAR: Color32 = Color32::from_rgb(96, 200, 255);

pub const TRAVELS: [(TravelType, Color32); 7] = [
    (TravelType::Walk, SOLID),
    (TravelType::Jump, BODY),
    (TravelType::Drop, STRUCK),
    (TravelType::Swim, CLEAR),
    (TravelType::Launch, Color32::from_rgb(255, 138, 42)),
    (TravelType::Teleport, TRIGGER),
    (TravelType::Ride, Color32::WHITE),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Shapes,
    Triggers,
    Traces,
    Navigation,
    States,
    Stats,
    Profile,
    Net,
}

impl Overlay {
    pub const ALL: [(&str, Self); 8] = [
        ("shapes", Self::Shapes),
        ("triggers", Self::Triggers),
        ("traces", Self::Traces),
        ("navigation", Self::Navigation),
        ("states", Self::States),
        ("stats", Self::Stats),
        ("profile", Self::Profile),
        ("net", Self::Net),
    ];
}

pub struct DebugDraw<'a> {
    world: &'a World,
    picker: &'a Picker,
    lines: &'a mut Vec<Line>,
    labels: Vec<(Vec3, String, Color32)>,
}

/// The traces that scripts made lately, oldest first, with their times.
#[derive(Default)]
pub struct Traces(VecDeque<(f64, TraceRecord)>);

impl Traces {
    pub fn add(&mut self, now: f64, traces: Vec<TraceRecord>) {
        self.0.retain(|(made, _)| (0.0..TRACE_LIFE).contains(&(now - made)));
        self.0.extend(traces.into_iter().map(|trace| (now, trace)));
        self.0.drain(..self.0.len().saturating_sub(MOST_TRACES));
    }
}

impl<'a> DebugDraw<'a> {
    pub fn new(world: &'a World, picker: &'a Picker, lines: &'a mut Vec<Line>) -> Self {
        Self { world, picker, lines, labels: Vec::new() }
    }

    pub fn is_in_sight(&self, point: Vec3) -> bool {
        let is_near = point.distance(self.picker.camera.position) < 2.0 * RANGE;
        is_near && self.picker.project(point).is_some() && self.picker.sees(self.world, point)
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color32) {
        let color = Vec4::from(color.to_srgba_unmultiplied().map(f32::from)) / 255.0;
        self.lines.push(Line { from, to, color });
    }

    pub fn frame(&mut self, bounds: Aabb, position: Vec3, rotation: Quat, color: Color32) {
        let corner = |bits: u8| {
            let high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            position + rotation * Vec3::select(high, bounds.maxs, bounds.mins)
        };
        for bits in 0..8 {
            for axis in [1, 2, 4].into_iter().filter(|axis| bits & axis == 0) {
                self.line(corner(bits), corner(bits | axis), color);
            }
        }
    }

    fn outline(&mut self, Collider { shape, position, rotation, .. }: &Collider, color: Color32) {
        match *shape {
            Shape::Box(bounds) => self.frame(bounds, *position, Quat::IDENTITY, color),
            Shape::Sphere { center, radius } => {
                for (u, v) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
                    let point = |side: usize| {
                        let (sin, cos) = (TAU * side as f32 / CIRCLE_SIDES as f32).sin_cos();
                        position + *rotation * (center + (u * cos + v * sin) * radius)
                    };
                    (0..CIRCLE_SIDES).for_each(|side| self.line(point(side), point(side + 1), color));
                }
            }
            _ => self.frame(shape.bounds(), *position, *rotation, color),
        }
    }

    /// Writes the labels above their actors, the nearest first, leaving out any that would cover another.
    pub fn write_labels(mut self, painter: &Painter) {
        self.labels.sort_by_key(|(point, ..)| point.distance(self.picker.camera.position) as u32);
        let showing = self.labels.into_iter().filter_map(|(point, text, color)| {
            Some((self.picker.project(point).filter(|it| self.picker.picture.contains(*it))?, text, color))
        });
        let mut taken = Vec::new();
        for (above, text, color) in showing.take(MOST_LABELS) {
            let galley = painter.layout_no_wrap(text, FONT, color);
            let place = Align2::CENTER_BOTTOM.anchor_size(above, galley.size());
            if !taken.iter().any(|other| place.intersects(*other)) {
                taken.push(place.expand(2.0));
                painter.rect_filled(place.expand(2.0), 2, Color32::from_black_alpha(190));
                painter.galley(place.min, galley, color);
            }
        }
    }

    pub fn label(&mut self, live: &LiveActor, text: String, color: Color32) {
        let bounds = target(self.world, live);
        self.labels.push((bounds.center().with_z(bounds.maxs.z + 4.0), text, color));
    }

    /// The triggers, with their names; or else every other shape. Those behind walls are faint.
    pub fn shapes(&mut self, triggers: bool) {
        let (world, eye) = (self.world, self.picker.camera.position);
        for (slot, collider) in world.space().colliders() {
            let (contents, bounds) = (collider.all_contents(), collider.bounds());
            let is_wanted = contents.contains(Contents::TRIGGER) == triggers && !collider.shape.is_scenery();
            let is_near = || bounds.nearest_point(eye).distance(eye) < RANGE;
            let Some(live) = world.at(slot).filter(|_| is_wanted && is_near()) else { continue };
            if Some(live.id) == self.picker.viewer && bounds.expanded(Vec3::ONE).contains(eye) {
                continue;
            }
            let moves =
                live.actor.walker.is_some() || live.archetype.physics.as_ref().is_some_and(|it| it.is_rigid_body());
            let color = if triggers { TRIGGER } else { [SOLID, BODY][usize::from(moves)] };
            let is_seen = [bounds.center(), bounds.nearest_point(eye)].iter().any(|it| self.picker.sees(world, *it));
            self.outline(collider, if is_seen { color } else { color.gamma_multiply(0.25) });
            if triggers && is_seen {
                self.label(live, live.describe(), color);
            }
        }
    }

    pub fn traces(&mut self, traces: &Traces) {
        for (made, TraceRecord { from, end, hit }) in &traces.0 {
            let left = (1.0 - (self.world.time() - made) / TRACE_LIFE).clamp(0.0, 1.0);
            let color = if *hit { STRUCK } else { CLEAR }.gamma_multiply(left as f32);
            self.line(*from, *end, color);
            // A shot from the eye is seen end on, and would be a single pixel.
            if *hit {
                self.frame(Aabb::around(Vec3::ZERO, Vec3::splat(2.0)), *end, Quat::IDENTITY, color);
            }
        }
    }

    /// The edges that start in sight.
    pub fn navigation(&mut self) {
        let (world, picker) = (self.world, self.picker);
        let mut last = (Vec3::NAN, false);
        for (from, to, travel) in world.navigation().iter().flat_map(|it| it.edges_near(picker.camera.position, RANGE))
        {
            // A node's edges come together.
            if last.0 != from {
                last = (from, picker.project(from).is_some() && picker.sees(world, from));
            }
            if let Some((_, color)) = TRAVELS.iter().find(|(kind, _)| last.1 && *kind == travel) {
                self.line(from + TO_FLOOR, to + TO_FLOOR, color.gamma_multiply(0.7));
            }
        }
    }

    /// What each actor's script says that it is doing.
    pub fn states(&mut self) {
        let world = self.world;
        for (live, note) in world.actors().filter_map(|live| Some((live, live.actor.note.as_ref()?))) {
            let is_seen = self.picker.sees(world, world.bounds(live).center());
            self.label(live, note.to_string(), if is_seen { BODY } else { Color32::GRAY });
        }
    }

    /// Marks the actor that is being inspected.
    pub fn mark(&mut self, live: &LiveActor) {
        if Some(self.world.root(live.id)) != self.picker.viewer {
            self.frame(target(self.world, live), Vec3::ZERO, Quat::IDENTITY, Color32::WHITE);
        }
    }
}
