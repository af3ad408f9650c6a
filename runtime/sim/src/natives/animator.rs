//! The `Animator` group that the drawing components share.

use std::sync::Arc;

use brushfire_content::{Kind, Property, Value};
use glam::Vec3;

use super::{ANY_NUMBER, Field, Options, POSITIVE, UNSET, choice, field_of, number, records, vector};

const TYPES: [(&str, i64); 7] = [
    ("circle", 1),
    ("straight", 2),
    ("follow_camera", 4),
    ("spline", 8),
    ("rotate", 16),
    ("flipbook", 32),
    ("remove", 64),
];

/// Motion that only the view plays: it moves the picture, never the actor. Times count from the actor's spawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animator {
    pub circle: bool,
    pub straight: bool,
    pub follow_camera: bool,
    pub spline: bool,
    pub rotate: bool,
    pub flipbook: bool,
    /// The logic removes the actor after `time`. Without it, everything repeats.
    pub remove: bool,
    pub time: f32,
    pub radius: f32,
    pub destination: Option<Vec3>,
    pub bob: f32,
    /// Degrees a second, as (pitch, yaw, roll).
    pub spin: Vec3,
    pub points: Vec<Vec3>,
}

impl Field for Animator {
    fn properties(group: Property) -> Vec<Property> {
        let property = |name: &str, kind, default, doc: &str| {
            Property::new(&format!("Animator.{name}"), kind, default, doc).alias(&format!("Animator.Animation.{name}"))
        };
        let types = Kind::Flags(TYPES.iter().map(|(name, code)| choice(name, &[*code])).collect());
        let point = Property::new("at", Kind::Vector, vector(0.0, 0.0, 0.0), "Its offset from the actor");
        let half_turn = vector(0.0, 0.0, 180.0);
        vec![
            property("type", types, Value::List(Vec::new()), &group.doc),
            property("time", Kind::Duration, number(1.5), "The length of one circle, flight, bob, spline or flipbook"),
            property("radius", POSITIVE, number(32.0), "Of the circle"),
            property("destination", Kind::Vector, UNSET, "The offset that `straight` flies to; without one it bobs"),
            property("bob", ANY_NUMBER, number(4.0), "How far it bobs up and down"),
            property("spin", Kind::Vector, half_turn, "Degrees a second that `rotate` turns about each axis"),
            property("Point", Kind::Records(vec![point]), Value::List(Vec::new()), "The points of the closed spline"),
        ]
    }

    fn take(values: &mut std::slice::Iter<Value>) -> Self {
        let types = <Vec<Arc<str>>>::take(values);
        let has = |name: &str| types.iter().any(|set| **set == *name);
        Self {
            circle: has("circle"),
            straight: has("straight"),
            follow_camera: has("follow_camera"),
            spline: has("spline"),
            rotate: has("rotate"),
            flipbook: has("flipbook"),
            remove: has("remove"),
            time: Field::take(values),
            radius: Field::take(values),
            destination: Field::take(values),
            bob: Field::take(values),
            spin: crate::orientation::angles_of_axes(Field::take(values)),
            points: records(values).map(|point| field_of(point, "at")).collect(),
        }
    }
}
