//! A snapshot and a player's command as files hold them. The names and shapes here are the format, whatever the engine
//! calls its own. `docs/formats.md` says how they may change.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use brushfire_physics::{self as physics, bodies, movement, navigation};
use brushfire_sim::snapshot::StoredBodies;
use brushfire_sim::{self as sim, world};
use glam::{Quat, Vec2, Vec3, Vec4};

use super::convert::{Convert, enums, structs, wrappers};

type Text = Arc<str>;
/// By section, and then by key.
pub type Store = BTreeMap<Text, BTreeMap<Text, Data>>;

structs! {
    Snapshot = sim::Snapshot {
        header: Header, records: Vec<Record>, #[serde(default)] dormant: Vec<Record>, bodies: Vec<u8>,
        actions: Vec<String>, program: u64,
    }
    Header = world::Header {
        settings: Settings, tick: u64, random: u64, players: Vec<ActorId>, placed: BTreeSet<Text>, generations: Vec<u32>,
        free: VecDeque<u32>, chart = nav_source: Option<Arc<NavSource>>,
        #[serde(default)] next_chart = pending_nav_source: Option<PendingNavSource>,
        #[serde(default)] orphaned_timers: Vec<OrphanedTimer>,
        #[serde(default)] dormant_behaviours: Vec<DormantBehaviour>,
        #[serde(default)] storage: BTreeMap<Text, Arc<Store>>,
    }
    Settings = sim::MatchSettings {
        map: Option<String>, mode: Option<String>, mutators: Vec<String>, default_mutators: bool, entities: bool,
        seed: u64,
    }
    Record = sim::snapshot::Record { id: ActorId, actor: Actor, states: Vec<Data>, }
    ActorId = sim::ActorId { slot: u32, generation: u32, }
    Actor = sim::Actor {
        position: Vec3, velocity: Vec3, angles: Vec3, spin: Vec3, visible: bool, collides: bool, resting: bool, born: u64,
        teleports: u32, owner: Option<ActorId>, parent: Option<Attachment>, name: Option<Text>,
        animation: Option<Animation>, walker: Option<Box<Walker>>, pilot = controller: Option<Box<Controller>>,
        modifiers: BTreeMap<Text, BTreeMap<Text, f64>>, tallies: BTreeMap<Text, f64>, inside: Vec<ActorId>,
        note: Option<Text>, noise: Option<(u64, f32)>, stride: f32, random: u64, recipe = spawn_args: SpawnArgs,
        behaviours: Vec<Behaviour>, #[serde(default)] team: Option<Text>, #[serde(default)] joint: Option<Box<Joint>>,
        #[serde(default)] seat: Option<Box<Seat>>,
    }
    Joint = world::JointRecord { one: ActorId, other: Option<ActorId>, spec: JointSpec, }
    JointSpec = bodies::JointSpec {
        kind: JointKind, anchors: [Vec3; 2], axes: [Quat; 2], limits: Option<[f32; 2]>, motor: Option<[f32; 2]>,
        length: f32, stiffness: f32, damping: f32, break_force: Option<f32>,
    }
    Seat = world::Seat { vehicle: ActorId, offset: Vec3, drives: bool, }
    SpawnArgs = sim::SpawnArgs {
        definition: Option<Text>, keys: Option<Arc<Vec<(String, String)>>>,
        overrides: BTreeMap<String, Option<BTreeMap<String, Value>>>, placement: Option<Text>,
        #[serde(default)] anchor: Option<Box<Anchor>>,
    }
    Anchor = sim::Anchor { position: Vec3, angles: Vec3, name: Option<Text>, }
    Attachment = sim::Attachment {
        actor: ActorId, tag: Option<Text>, #[serde(default)] offset: Vec3, #[serde(default)] angles: Vec3,
    }
    Animation = sim::Animation { name: Text, since: u64, }
    Behaviour = world::BehaviourRecord {
        name: Text, started: bool, suspended: bool, resting: bool, ticking: bool, timers: Vec<Timer>,
    }
    DormantBehaviour = world::DormantBehaviour { actor: ActorId, running: Behaviour, state: Data, }
    Timer = world::Timer { due: u64, period: Option<u64>, hook: Text, data: Data, }
    OrphanedTimer = world::OrphanedTimer { actor: ActorId, behaviour: Text, timer: Timer, }

    Command = sim::Command { input: Input, orders: Vec<(String, Data)>, }
    Input = sim::Input {
        forward: f32, right: f32, up: f32, yaw: f32, pitch: f32, turns: u32, #[serde(default)] nudges: [i32; 2],
        actions: u128,
    }
    Controller = sim::PlayerController {
        input: Input, turns: u32, #[serde(default)] nudges: [i32; 2], #[serde(default)] handled: ScriptedMoves,
        is_bot: bool, camera: Option<Camera>, stepped: f32, next: Command, autopilot: Option<Box<Autopilot>>,
        #[serde(default)] identity: Option<Text>,
    }
    #[derive(Default)]
    ScriptedMoves = world::ScriptedMoves { turned: bool, teleported: bool, }
    Camera = sim::Camera { position: Vec3, angles: Vec3, fov: Option<f32>, follow: Option<ActorId>, }
    Walker = movement::Walker {
        mode: MoveMode, ground: Option<u32>, ground_surface: u32, crouched: bool, water_level: u8, liquid: u32,
        momentum_timer: f32, frictionless: bool, leaving_water: bool, jump_held: bool,
        #[serde(default)] ladder: Option<Vec3>,
    }

    Autopilot = world::Autopilot {
        follower: PathFollower, driving: bool, #[serde(default)] target: Option<ActorId>, gaze: Option<Gaze>,
        turn_rate: f32, #[serde(default)] detour: Option<Detour>, #[serde(default)] has_planned: bool,
    }
    Detour = world::Detour { opener: ActorId, point: Vec3, target: Option<ActorId>, }
    Gaze = world::Gaze { point: Vec3, velocity: Vec3, since: u64, }
    PathFollower = navigation::PathFollower {
        course: PathGoal, progress: PathStatus, leg: PathSegment, elapsed: f32, airborne: bool, shaking: f32, setbacks: u8,
        best_cost: u16, last_position: Vec3, last_velocity: Vec3, leap_ahead: Option<Vec2>, fingerprint: u64,
        #[serde(default)] closed: u128,
    }
    NavSource = world::NavSource {
        subject: u64, drawn_at: u64, outdated: bool, places: Vec<Vec3>, features: Vec<NavFeature>,
    }
    PendingNavSource = world::PendingNavSource { chart = nav_source: Arc<NavSource>, due: u64, }
    NavFeature = world::NavFeature {
        model: Option<usize>, bounds: Aabb, position: Vec3, rotation: Quat, role: NavRole,
        #[serde(default)] actor: Option<ActorId>,
    }
    Aabb = physics::Aabb { mins: Vec3, maxs: Vec3, }
}

enums! {
    Data = sim::Data {
        Nil, Bool(it: bool), Number(it: f64), Text(it: Text), Bytes(it: Vec<u8>), Vector(it: Vec3), Actor(it: ActorId),
        Table(#[serde(deserialize_with = "brushfire_content::nested")] it: Vec<(Data, Data)>),
        SameTable(it: u32),
        SharedText(#[serde(deserialize_with = "brushfire_content::nested")] it: Box<Data>),
        SameText(it: u32),
    }
    Value = brushfire_content::Value {
        None, Bool(it: bool), Number(it: f64), Text(it: Text), Vector(it: Vec3), Color(it: Vec4),
        List(#[serde(deserialize_with = "brushfire_content::nested")] it: Vec<Value>),
        Record(#[serde(deserialize_with = "brushfire_content::nested")] it: BTreeMap<String, Value>),
    }
    MoveMode = movement::Mode { Walk, Fly, Noclip, Dead, Frozen, }
    PathGoal = navigation::PathGoal { Stay, To { node: u32, point: Vec3 }, Along(it: Vec2), }
    PathStatus = navigation::PathStatus { Moving, Arrived, Blocked, }
    PathSegment = navigation::PathSegment { Lost, Joining(it: u32), Edge(it: u32), Closing, }
    NavRole = navigation::NavRole {
        Solid, Lift { travel: Vec3 }, Hazard, Launch { velocity: Vec3 }, Teleport { to: Vec3, velocity: Vec3 }, Ladder,
        Gate,
    }
    JointKind = bodies::JointKind { Ball, Hinge, Slider, Rope, Spring, Fixed, }
}

wrappers! {
    sim::Actions as u128: |it| it.0, |it| sim::Actions(*it);
    navigation::GateSet as u128: |it| it.0, |it| navigation::GateSet(*it);
    world::storage::Store as Store: |it| it.to_values().convert(), |it| world::storage::Store::of_values(it.convert());
    sim::Nudges as [i32; 2]: |it| it.0, |it| sim::Nudges(*it);
    physics::Contents as u32: |it| it.bits(), |it| physics::Contents::from_bits_retain(*it);
    physics::SurfaceFlags as u32: |it| it.bits(), |it| physics::SurfaceFlags::from_bits_retain(*it);
    world::SizedData as Data: |it| it.data.convert(), |it| Convert::<sim::Data>::convert(it).into();
    StoredBodies as Vec<u8>: StoredBodies::to_bytes, |it| StoredBodies::Bytes(it.clone());
}
