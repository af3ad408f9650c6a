//! Where the picture is taken from. How that feels is up to the view scripts.

use brushfire_physics::{Aabb, Contents, Sweep};
use brushfire_render::Camera;
use brushfire_session::MatchFrame;
use brushfire_sim::{ActorId, Input, World, rotation};
use glam::{Vec2, Vec3};

use crate::settings::Settings;

const FLYING_SPEED: f32 = 700.0;
/// Half the size of the box that keeps a detached camera out of walls, unless a script says otherwise.
const CLEARANCE: f32 = 6.0;
/// The crosshair of a detached camera is on whatever is aimed at, or else this far out.
const FARTHEST_AIM: f32 = 8192.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Viewpoint {
    #[default]
    FirstPerson,
    ThirdPerson,
    /// Flies through walls, and leaves the player standing.
    Free {
        position: Vec3,
        pitch: f32,
        yaw: f32,
    },
}

impl Viewpoint {
    /// Whether the rules of the match let a player have it.
    pub fn is_allowed(self, world: &World) -> bool {
        match self {
            Self::FirstPerson => true,
            Self::ThirdPerson => world.rules_allow(|rules| rules.third_person),
            Self::Free { .. } => world.rules_allow(|rules| rules.free_camera),
        }
    }

    pub fn free_at(camera: &Camera) -> Self {
        let angles = brushfire_sim::angles_of(camera.rotation * Vec3::X);
        Self::Free { position: camera.position, pitch: angles.x, yaw: angles.y }
    }

    /// Moves a free camera. `turn` is degrees of (yaw, pitch).
    pub fn fly(&mut self, input: &Input, turn: Vec2, seconds: f32) {
        if let Self::Free { position, pitch, yaw } = self {
            (*yaw, *pitch) = ((*yaw + turn.x) % 360.0, (*pitch + turn.y).clamp(-90.0, 90.0));
            let along_view = rotation(Vec3::new(*pitch, *yaw, 0.0)) * Vec3::new(input.forward, -input.right, 0.0);
            *position += (along_view + Vec3::Z * input.up).normalize_or_zero() * FLYING_SPEED * seconds;
        }
    }
}

/// What the player has chosen.
#[derive(Clone, Copy, Debug)]
pub struct CameraInput {
    pub viewpoint: Viewpoint,
    /// Straight from the mouse, so fresher than the actor's.
    pub angles: Vec3,
    /// Horizontal degrees at 4:3.
    pub fov: f32,
    /// The share of the scripts' shaking that they want.
    pub shake: f32,
    /// The picture's width over its height.
    pub aspect: f32,
}

impl CameraInput {
    pub fn new(settings: &Settings, viewpoint: Viewpoint, angles: Vec3, [width, height]: [u32; 2]) -> Self {
        let aspect = width.max(1) as f32 / height.max(1) as f32;
        Self { viewpoint, angles, fov: settings.fov as f32, shake: settings.shake as f32, aspect }
    }
}

/// The camera as scripts edit it.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraPose {
    pub position: Vec3,
    pub angles: Vec3,
    /// Horizontal degrees at 4:3.
    pub fov: f32,
    /// Added to the angles and to the position, as far as the player's setting allows.
    pub shake: Vec3,
    pub shake_offset: Vec3,
    /// It has left the player's eyes, so their body shows in place of their hands.
    pub detached: bool,
    pub clearance: f32,
    pub crosshair: bool,
    /// The player has asked for the third person.
    pub third_person: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Crosshair {
    #[default]
    Hidden,
    Centred,
    /// Over this point of the world.
    At(Vec3),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ViewCamera {
    pub pose: CameraPose,
    /// The player whose scripts may edit it: none while it is free, or the logic has set it.
    pub player: Option<ActorId>,
    /// The actor whose eyes it is in.
    pub viewer: Option<ActorId>,
    pub crosshair: Crosshair,
    /// Where the player aims, whatever the camera does.
    pub aim: Vec3,
}

impl ViewCamera {
    /// As it is before any view script.
    pub fn new(frame: &MatchFrame, input: &CameraInput) -> Self {
        let world = frame.sim.world();
        let fixed = |position, angles, fov| Self {
            pose: CameraPose { position, angles, fov, ..CameraPose::default() },
            aim: input.angles,
            ..Self::default()
        };
        if let Viewpoint::Free { position, pitch, yaw } = input.viewpoint {
            return fixed(position, Vec3::new(pitch, yaw, 0.0), input.fov);
        }
        let Some(player) = frame.player.and_then(|id| world.get(id)) else {
            return fixed(Vec3::ZERO, input.angles, input.fov);
        };
        if let Some(scripted) = player.actor.controller.as_ref().and_then(|controller| controller.camera) {
            let (mut position, mut angles) = (scripted.position, scripted.angles);
            if let Some(followed) = scripted.follow.and_then(|id| world.get(world.root(id))) {
                let pose = frame.pose(followed);
                position = pose.position + pose.rotation * position;
                angles = brushfire_sim::angles_of_rotation(pose.rotation * rotation(angles));
            }
            return fixed(position, angles, scripted.fov.unwrap_or(input.fov));
        }
        let pose = CameraPose {
            position: frame.pose(world.carrier(player)).position + Vec3::Z * player.eye_height(),
            angles: input.angles,
            fov: input.fov * player.actor.modifier("fov") as f32,
            clearance: CLEARANCE,
            crosshair: true,
            third_person: input.viewpoint == Viewpoint::ThirdPerson,
            ..CameraPose::default()
        };
        Self { pose, player: Some(player.id), aim: input.angles, ..Self::default() }
    }

    /// Takes on what the scripts have made of it.
    pub fn settle(&mut self, world: &World, mut pose: CameraPose, input: &CameraInput) {
        let (eye, Some(player)) = (self.pose.position, self.player) else { return };
        pose.position += pose.shake_offset * input.shake;
        pose.angles += pose.shake * input.shake;
        let trace = |to, half: f32, mask| {
            let sweep = Sweep { from: eye, to, bounds: Aabb::around(Vec3::ZERO, Vec3::splat(half)), mask };
            world.space().trace(&sweep, &|slot| slot == player.slot).position
        };
        if pose.detached && pose.clearance > 0.0 {
            pose.position = trace(pose.position, pose.clearance, Contents::MASK_SOLID);
        }
        self.crosshair = match (pose.crosshair, pose.detached) {
            (false, _) => Crosshair::Hidden,
            (true, false) => Crosshair::Centred,
            (true, true) => {
                Crosshair::At(trace(eye + rotation(input.angles) * Vec3::X * FARTHEST_AIM, 0.0, Contents::MASK_SHOT))
            }
        };
        (self.pose, self.viewer) = (pose, Some(player).filter(|_| !pose.detached));
    }

    pub fn for_scene(&self, aspect: f32) -> Camera {
        let CameraPose { position, angles, fov, .. } = self.pose;
        Camera { position, rotation: rotation(angles), fov: widened(fov, aspect) }
    }
}

pub fn widened(fov: f32, aspect: f32) -> f32 {
    Camera::widen(fov.clamp(1.0, 160.0), aspect)
}
