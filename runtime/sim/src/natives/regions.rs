//! The named parts of an actor that a hit can be on.

use std::sync::Arc;

use brushfire_content::{Kind, Naming, Property, Value, sets};
use glam::Vec3;

use super::{Field, Options, POSITIVE, UNSET, field_of, number, records, text, vector};

choices! { RegionShape { Box = "box", Sphere = "sphere", Capsule = "capsule", } }

#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub name: Option<Arc<str>>,
    pub shape: RegionShape,
    pub at: Vec3,
    pub size: Vec3,
    pub to: Vec3,
    pub radius: f32,
    pub bone: Option<Arc<str>>,
}

impl Field for Vec<Region> {
    fn take(values: &mut std::slice::Iter<Value>) -> Self {
        let region = |it| Region {
            name: field_of(it, "name"),
            shape: field_of(it, "shape"),
            at: field_of(it, "at"),
            size: field_of(it, "size"),
            to: field_of(it, "to"),
            radius: field_of(it, "radius"),
            bone: field_of(it, "bone"),
        };
        records(values).map(region).collect()
    }
}

fn region() -> Kind {
    let naming = Naming { defines: Some(sets::REGION.into()), ..Naming::default() };
    Kind::Records(vec![
        Property { naming, ..Property::new("name", Kind::Text, UNSET, "What `hit.region` is") },
        Property::new("shape", RegionShape::kind(), text("box"), "Its form"),
        Property::new(
            "at",
            Kind::Vector,
            vector(0.0, 0.0, 0.0),
            "Its middle, or a capsule's start, from the actor or the bone",
        ),
        Property::new("size", Kind::Vector, vector(8.0, 8.0, 8.0), "A box's full size"),
        Property::new("to", Kind::Vector, vector(0.0, 0.0, 0.0), "A capsule's end"),
        Property::new("radius", POSITIVE, number(4.0), "Of a sphere or a capsule"),
        Property::new("bone", Kind::Text, UNSET, "The bone of a glTF model that it follows").names(sets::TAG),
    ])
}

native! {
    /// Names the parts of the actor's shape. A hit is on the first region that its line meets, or else the nearest.
    /// Regions turn with the actor, and sink as it crouches.
    HitRegions = "HitRegionsComponent" {
        /// The parts
        regions: Vec<Region> = ("Region", region(), Value::List(Vec::new())),
    }
}
