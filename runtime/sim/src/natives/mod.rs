//! The components implemented in Rust. Each is declared once, and gives both its schema and a typed struct.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use brushfire_content::{AssetKind, Choice, ComponentSchema, Kind, Value};
use glam::{Vec3, Vec4};

use crate::Component;

/// A component's struct, read from values in the order of its schema.
pub trait Native: Sized {
    const NAME: &'static str;
    fn schema() -> ComponentSchema;
    fn read(values: &[Value]) -> Self;
}

pub(crate) fn native<T: Native>(components: &[Rc<Component>]) -> Option<T> {
    let component = components.iter().find(|it| it.schema.owner.is_none() && it.schema.name == T::NAME)?;
    Some(T::read(&component.values))
}

/// The Rust type of a property. Values have been checked against the schema, so a mismatch only means "unset".
pub(crate) trait Field: Sized {
    fn properties(template: brushfire_content::Property) -> Vec<brushfire_content::Property> {
        vec![template]
    }
    fn take(values: &mut std::slice::Iter<Value>) -> Self;
}

/// Declares native components. A field is `name: Type = ("XmlName", kind, default)`, and its comment is its
/// description. Calls such as `.starting()` may follow the parenthesis.
macro_rules! native {
    ($($(#[doc = $doc:literal])+ $type:ident = $name:literal {
        $($(#[doc = $field_doc:literal])+
          $field:ident: $field_type:ty = ($xml:literal, $kind:expr, $default:expr) $(.$option:ident($($argument:expr)?))*,)*
    })+) => {$(
        $(#[doc = $doc])+
        #[derive(Clone, Debug, PartialEq)]
        pub struct $type {
            $($(#[doc = $field_doc])+ pub $field: $field_type,)*
        }

        impl $crate::natives::Native for $type {
            const NAME: &'static str = $name;

            fn schema() -> brushfire_content::ComponentSchema {
                #[allow(unused_imports)]
                use $crate::natives::{Field, Options};
                let properties = [$(<$field_type>::properties(
                    brushfire_content::Property::new($xml, $kind, $default, concat!($($field_doc),+).trim())
                        $(.$option($($argument)?))*
                )),*];
                brushfire_content::ComponentSchema {
                    name: $name.into(),
                    owner: None,
                    doc: concat!($($doc),+).trim().into(),
                    properties: properties.into_iter().flatten().collect(),
                    source: None,
                    is_view: false,
                }
            }

            fn read(values: &[brushfire_content::Value]) -> Self {
                let values = &mut values.iter();
                Self { $($field: $crate::natives::Field::take(values),)* }
            }
        }
    )+};
}

/// Declares the enum of a choice property, with each variant's XML spelling and optional number code.
macro_rules! choices {
    ($type:ident { $first:ident = $first_name:literal $(/ $first_code:literal)?,
        $($variant:ident = $name:literal $(/ $code:literal)?,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $type { $first, $($variant,)* }

        impl $type {
            pub(super) fn kind() -> brushfire_content::Kind {
                brushfire_content::Kind::Choice(vec![
                    $crate::natives::choice($first_name, &[$($first_code)?]),
                    $($crate::natives::choice($name, &[$($code)?]),)*
                ])
            }
        }

        impl $crate::natives::Field for $type {
            fn take(values: &mut std::slice::Iter<brushfire_content::Value>) -> Self {
                match values.next().and_then(brushfire_content::Value::as_text) {
                    $(Some($name) => Self::$variant,)*
                    _ => Self::$first,
                }
            }
        }
    };
}

mod animator;
mod logic;
mod look;
mod regions;
mod scenery;

pub use animator::Animator;
pub use logic::{Blocks, Mask, Motion, Movement, Physics, Role, Rules, Senses, Shape, Surface, Transform, Volume};
pub use look::{
    Audio, Beam, Billboard, BoxLook, Decal, EffectSpec, Light, Look, Marker, Mesh, Particles, ShaderParam, SphereLook,
    Trail,
};
pub use regions::{HitRegions, Region, RegionShape};
pub use scenery::{Fog, Material, Sky, Terrain, Water};

/// The schemas of all native components.
pub fn schemas() -> &'static [Arc<ComponentSchema>] {
    static SCHEMAS: LazyLock<Vec<Arc<ComponentSchema>>> = LazyLock::new(|| {
        let logic = [
            Transform::schema(),
            Physics::schema(),
            Movement::schema(),
            Motion::schema(),
            Rules::schema(),
            HitRegions::schema(),
        ];
        logic.into_iter().chain(Look::schemas()).map(Arc::new).collect()
    });
    &SCHEMAS
}

pub(crate) trait Options {
    fn starting(self) -> Self;
    fn alias(self, spelling: &str) -> Self;
    fn names(self, set: &str) -> Self;
}

impl Options for brushfire_content::Property {
    fn starting(mut self) -> Self {
        self.starting = true;
        self
    }

    fn alias(mut self, spelling: &str) -> Self {
        self.aliases.push(spelling.into());
        self
    }

    fn names(self, set: &str) -> Self {
        Self { naming: brushfire_content::Naming::of(set), ..self }
    }
}

macro_rules! field {
    ($type:ty, $pattern:pat => $value:expr, $unset:expr) => {
        impl Field for $type {
            fn take(values: &mut std::slice::Iter<Value>) -> Self {
                match values.next() {
                    Some($pattern) => $value,
                    _ => $unset,
                }
            }
        }
    };
}

field!(bool, Value::Bool(value) => *value, false);
field!(f32, Value::Number(value) => *value as f32, 0.0);
field!(u32, Value::Number(value) => *value as u32, 0);
field!(Vec3, Value::Vector(value) => *value, Vec3::ZERO);
field!(Option<Vec3>, Value::Vector(value) => Some(*value), None);
field!(Vec4, Value::Color(value) => *value, Vec4::ONE);
field!(Option<Arc<str>>, Value::Text(text) => (!text.is_empty()).then(|| text.clone()), None);
field!(Vec<Arc<str>>, Value::List(items) => each::<Option<_>>(items).flatten().collect(), Vec::new());

fn each<T: Field>(items: &[Value]) -> impl Iterator<Item = T> {
    items.chunks(1).map(|item| T::take(&mut item.iter()))
}

/// The records of a property that repeats.
fn records<'a>(values: &mut std::slice::Iter<'a, Value>) -> std::slice::Iter<'a, Value> {
    if let Some(Value::List(records)) = values.next() { records.iter() } else { [].iter() }
}

fn field_of<T: Field>(record: &Value, name: &str) -> T {
    let value = if let Value::Record(fields) = record { fields.get(name) } else { None };
    T::take(&mut value.map_or(&[][..], std::slice::from_ref).iter())
}

fn choice(name: &str, code: &[i64]) -> Choice {
    Choice { name: name.into(), code: code.first().copied() }
}

const MAGNITUDE: f64 = crate::limits::MAGNITUDE as f64;
const ANY_NUMBER: Kind = between(-MAGNITUDE, MAGNITUDE);
const POSITIVE: Kind = between(0.0, MAGNITUDE);
const MODEL: Kind = Kind::Asset(AssetKind::Model);
const TEXTURE: Kind = Kind::Asset(AssetKind::Texture);
const UNSET: Value = Value::None;
const WHITE: Value = Value::Color(Vec4::ONE);
const YES: Value = Value::Bool(true);
const NO: Value = Value::Bool(false);

const fn between(min: f64, max: f64) -> Kind {
    Kind::Number { min: Some(min), max: Some(max) }
}

const fn whole(min: f64, max: f64) -> Kind {
    Kind::Integer { min: Some(min), max: Some(max) }
}

fn list(of: Kind) -> Kind {
    Kind::List(Box::new(of))
}

const fn number(value: f64) -> Value {
    Value::Number(value)
}

const fn vector(x: f32, y: f32, z: f32) -> Value {
    Value::Vector(Vec3::new(x, y, z))
}

fn text(value: &str) -> Value {
    Value::Text(value.into())
}
