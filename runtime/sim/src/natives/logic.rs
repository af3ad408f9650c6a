//! The native components that the simulation itself acts on.

use std::sync::Arc;

use brushfire_content::{Kind, Value};
use brushfire_physics::movement::Tuning;
use brushfire_physics::{Aabb, Contents};
use glam::{Mat3, Vec3};

use super::{ANY_NUMBER, Field, MODEL, NO, POSITIVE, UNSET, YES, between, number, text, vector};

native! {
    /// Where the actor starts, and the size that it is drawn at.
    Transform = "TransformComponent" {
        /// Where it starts, unless a script or map entity places it
        position: Vec3 = ("Position", Kind::Vector, vector(0.0, 0.0, 0.0)).starting(),
        /// Degrees about each axis at the start: z is yaw, y pitch, x roll
        turns: Vec3 = ("YawPitchRoll", Kind::Vector, vector(0.0, 0.0, 0.0)).starting(),
        /// Stretches the picture, and a `Mesh` or `Hull` shape. Other shapes keep their size
        scale: Vec3 = ("Scale", Kind::Vector, vector(1.0, 1.0, 1.0)),
    }
}

choices! { Shape { None = "None", Bsp = "BSP", Box = "Box", Sphere = "Sphere", Controller = "Controller", Trigger = "Trigger", Mesh = "Mesh", Hull = "Hull", } }
choices! { Blocks { Everything = "everything", Shots = "shots", Nothing = "nothing", } }
choices! { Volume { Box = "box", TurnedBox = "turned_box", Sphere = "sphere", } }
choices! { Senses { Walkers = "walkers", Everything = "everything", } }
choices! { Mask { Shot = "shot", Solid = "solid", Item = "item", Player = "player", None = "none", } }
choices! { Role { Mutator = "mutator", Mode = "mode", } }

impl Mask {
    pub fn contents(self) -> Contents {
        match self {
            Self::Shot => Contents::MASK_SHOT,
            Self::Solid => Contents::MASK_SOLID,
            Self::Item => Contents::MASK_ITEM,
            Self::Player => Contents::MASK_PLAYER,
            Self::None => Contents::empty(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub restitution: f32,
    pub friction: f32,
}

impl Field for Surface {
    fn take(values: &mut std::slice::Iter<Value>) -> Self {
        let record = values.next();
        let field = |name, unset| match record {
            Some(Value::Record(fields)) if let Some(Value::Number(value)) = fields.get(name) => *value as f32,
            _ => unset,
        };
        Self { restitution: field("restitution", 0.25), friction: field("friction", 0.5) }
    }
}

native! {
    /// The actor's shape: what traces hit, what it bumps into, and whether it is a rigid body.
    Physics = "PhysicsComponent" {
        /// `BSP` is a map or one of its brush models. `Mesh` is a model's triangles, and `Hull` the convex shape around them. A `Controller` walks. A `Trigger` reports entering and leaving
        shape: Shape = ("Shape", Shape::kind(), text("None")),
        /// A `Box`, `Sphere` or `Hull` with a density is a rigid body. `Infinite` moves only when a script moves it
        density: f32 = ("Density", Kind::Density, number(-1.0)),
        /// How a rigid body bounces and slides
        surface: Surface = ("PhysicsMaterial", Kind::Material, UNSET),
        /// The map, or `*3` for a brush model of the map. It gives a `BSP` or `Trigger` its form. A `Mesh` or `Hull` takes this model, or else the one that is drawn
        mesh: Option<Arc<str>> = ("Mesh", MODEL, UNSET),
        /// The shape's centre, relative to the actor
        offset: Vec3 = ("RigidBodyTransform.Position", Kind::Vector, vector(0.0, 0.0, 0.0)),
        /// Turns a box, by quarter turns, within the actor
        turns: Vec3 = ("RigidBodyTransform.YawPitchRoll", Kind::Vector, vector(0.0, 0.0, 0.0)),
        /// The shape's full size. A sphere's diameter is x
        size: Vec3 = ("RigidBodyTransform.Scale", Kind::Vector, vector(16.0, 16.0, 16.0)),
        /// What it stops, unless it is a `BSP` or a `Trigger`
        blocks: Blocks = ("Blocks", Blocks::kind(), text("everything")),
        /// What a trigger reports: controllers only, or also rigid bodies and whatever a `MotionComponent` or `push_to` moves
        senses: Senses = ("Senses", Senses::kind(), text("walkers")),
        /// The form of a trigger that has no `Mesh`. A `box` stays upright, and a `turned_box` turns with the actor
        volume: Volume = ("Volume", Volume::kind(), text("box")),
        /// What `hit.surface` is for a hit on it, such as `wood`, in place of its shader's or texture's name
        surface_name: Option<Arc<str>> = ("Surface", Kind::Text, UNSET),
        /// Its sides can be climbed. A brush model then stops walkers alone
        ladder: bool = ("Ladder", Kind::Bool, NO),
        /// The pull on a rigid body, in units a second squared
        gravity: f32 = ("Gravity", ANY_NUMBER, number(800.0)),
    }
}

impl Physics {
    /// Relative to the actor.
    pub fn bounds(&self) -> Aabb {
        let is_round = self.shape == Shape::Sphere || self.shape == Shape::Trigger && self.volume == Volume::Sphere;
        let size = if is_round { Vec3::splat(self.size.x) } else { self.size };
        let half = if self.turns == Vec3::ZERO { size } else { self.quarter_turns() * size }.abs() / 2.0;
        Aabb { mins: self.offset - half, maxs: self.offset + half }
    }

    fn quarter_turns(&self) -> Mat3 {
        let turn = crate::rotation(crate::orientation::angles_of_axes((self.turns / 90.0).round() * 90.0));
        let axes = Mat3::from_quat(turn);
        Mat3::from_cols(axes.x_axis.round(), axes.y_axis.round(), axes.z_axis.round())
    }

    pub fn is_rigid_body(&self) -> bool {
        matches!(self.shape, Shape::Box | Shape::Sphere | Shape::Hull) && self.density > 0.0
    }
}

native! {
    /// How a `Controller` walks, jumps and swims. The modifiers `speed`, `gravity` and `jump` scale their figures.
    Movement = "MovementComponent" {
        /// Running speed, in units a second
        speed: f32 = ("speed", POSITIVE, UNSET),
        /// In units a second squared
        gravity: f32 = ("gravity", ANY_NUMBER, UNSET),
        /// The upward speed of a jump
        jump_speed: f32 = ("jump_speed", POSITIVE, UNSET),
        /// The share of running speed left when crouched
        crouch_scale: f32 = ("crouch_scale", POSITIVE, UNSET),
        /// The share of running speed left when swimming
        swim_scale: f32 = ("swim_scale", POSITIVE, UNSET),
        /// On the ground, in wished speeds a second
        acceleration: f32 = ("acceleration", POSITIVE, UNSET),
        /// In the air, on slick ground and while knocked back
        air_acceleration: f32 = ("air_acceleration", POSITIVE, UNSET),
        /// While swimming
        water_acceleration: f32 = ("water_acceleration", POSITIVE, UNSET),
        /// While flying
        fly_acceleration: f32 = ("fly_acceleration", POSITIVE, UNSET),
        /// On the ground, as the share of speed lost in a second
        friction: f32 = ("friction", POSITIVE, UNSET),
        /// For each water level
        water_friction: f32 = ("water_friction", POSITIVE, UNSET),
        /// While flying
        fly_friction: f32 = ("fly_friction", POSITIVE, UNSET),
        /// Below this speed, friction bites as hard as at it
        stop_speed: f32 = ("stop_speed", POSITIVE, UNSET),
        /// The highest step that it walks up
        step_height: f32 = ("step_height", POSITIVE, UNSET),
        /// The least z of a normal that still counts as floor
        min_floor_normal: f32 = ("min_floor_normal", between(0.0, 1.0), UNSET),
        /// How fast it wishes to sink when it does not swim
        sink_speed: f32 = ("sink_speed", ANY_NUMBER, UNSET),
        /// The forward speed of the leap out of water
        water_jump_forward: f32 = ("water_jump_forward", POSITIVE, UNSET),
        /// The upward speed of the leap out of water
        water_jump_up: f32 = ("water_jump_up", POSITIVE, UNSET),
        /// How fast it climbs a ladder. With 0 it cannot
        ladder_speed: f32 = ("ladder_speed", POSITIVE, number(0.0)),
        /// The top of the box when crouched, above the origin
        crouch_top: f32 = ("crouch_top", ANY_NUMBER, UNSET),
        /// The top of the box when dead
        dead_top: f32 = ("dead_top", ANY_NUMBER, UNSET),
        /// The eye above the origin
        eye_height: f32 = ("eye_height", ANY_NUMBER, UNSET),
        /// The eye when crouched
        crouch_eye_height: f32 = ("crouch_eye_height", ANY_NUMBER, UNSET),
        /// The eye when dead
        dead_eye_height: f32 = ("dead_eye_height", ANY_NUMBER, UNSET),
        /// Rounds the velocity to whole numbers each tick. This lengthens jumps, and Quake III maps rely on it
        round_velocity: bool = ("round_velocity", Kind::Bool, UNSET),
        /// The distance on the ground between two calls of the `footstep` hook
        stride: f32 = ("stride", between(1.0, 1e6), UNSET),
    }
}

impl Movement {
    pub(crate) fn tuning(&self, bounds: Aabb) -> Tuning {
        let within_box = |top: f32| top.clamp(bounds.mins.z, bounds.maxs.z.max(bounds.mins.z));
        Tuning {
            bounds,
            crouch_top: within_box(self.crouch_top),
            dead_top: within_box(self.dead_top),
            eye_height: self.eye_height,
            crouch_eye_height: self.crouch_eye_height,
            dead_eye_height: self.dead_eye_height,
            speed: self.speed,
            gravity: self.gravity,
            jump_speed: self.jump_speed,
            crouch_scale: self.crouch_scale,
            swim_scale: self.swim_scale,
            acceleration: self.acceleration,
            air_acceleration: self.air_acceleration,
            water_acceleration: self.water_acceleration,
            fly_acceleration: self.fly_acceleration,
            friction: self.friction,
            water_friction: self.water_friction,
            fly_friction: self.fly_friction,
            stop_speed: self.stop_speed,
            step_height: self.step_height,
            min_floor_normal: self.min_floor_normal,
            sink_speed: self.sink_speed,
            water_jump_forward: self.water_jump_forward,
            water_jump_up: self.water_jump_up,
            ladder_speed: self.ladder_speed,
            round_velocity: self.round_velocity,
        }
    }
}

native! {
    /// Moves the actor by its velocity each tick, with a trace, and calls `hit` when something is in the way. It
    /// passes through its owner. An actor with this component is never a rigid body.
    Motion = "MotionComponent" {
        /// In units a second squared. The modifier `gravity` scales it
        gravity: f32 = ("gravity", ANY_NUMBER, number(0.0)),
        /// What it hits, as for `world.trace`
        mask: Mask = ("mask", Mask::kind(), text("shot")),
        /// Half the size of the box that is traced; 0 is a ray
        radius: f32 = ("radius", POSITIVE, number(0.0)),
        /// The share of its speed that it keeps when it bounces
        bounce: f32 = ("bounce", between(0.0, 2.0), number(0.0)),
        /// It comes to rest when it leaves a floor slower than this, and then rides on that floor
        rest_speed: f32 = ("rest_speed", POSITIVE, number(40.0)),
        /// Turns the actor to face the way that it moves
        face_velocity: bool = ("face_velocity", Kind::Bool, NO),
    }

    /// Makes the actor a game mode or a mutator. A match spawns one mode and its mutators before the map's entities.
    Rules = "RulesComponent" {
        /// A match has one mode and any number of mutators
        role: Role = ("role", Role::kind(), text("mutator")),
        /// Its name in menus
        title: Option<Arc<str>> = ("title", Kind::Text, UNSET),
        /// A line about it, for menus
        description: Option<Arc<str>> = ("description", Kind::Text, UNSET),
        /// Used unless the player chooses otherwise. Of several such modes, the last mod's is used
        default: bool = ("default", Kind::Bool, NO),
        /// The actor that a mode spawns for each person who joins
        player: Option<Arc<str>> = ("player", Kind::Actor, UNSET),
        /// The actor that a mode spawns for each bot
        bot: Option<Arc<str>> = ("bot", Kind::Actor, UNSET),
        /// Whether players may use the third-person camera. Any mode or mutator in play can forbid it
        third_person: bool = ("third_person", Kind::Bool, YES),
        /// The same for the free camera
        free_camera: bool = ("free_camera", Kind::Bool, YES),
        /// Whether a server tells everyone an actor's `team`, and not only its teammates. Any rules in play can hide it
        public_teams: bool = ("public_teams", Kind::Bool, YES),
    }
}
