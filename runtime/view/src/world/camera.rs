//! Where the picture is taken from.

use brushfire_physics::{Aabb, Contents, Sweep};
use brushfire_render::Camera;
use brushfire_session::MatchFrame;
use brushfire_sim::{ActorId, Input, LiveActor, World, rotation};
use glam::{Vec2, Vec3};

/// Seconds in which the eye makes up most of a step, and the farthest that it may lag.
const SETTLING_TIME: f32 = 0.06;
const LARGEST_LAG: f32 = 24.0;
/// A landing dips the eye by this share of the speed that it stopped.
const DIP_FOR_SPEED: f32 = 0.35;
const ZOOM_TIME: f32 = 0.05;
/// From the eye to the third-person camera, and half the size of the box that keeps it out of walls.
const CHASE_OFFSET: Vec3 = Vec3::new(-96.0, 0.0, 18.0);
const CHASE_CLEARANCE: f32 = 6.0;
const FLYING_SPEED: f32 = 700.0;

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
}

/// Follows a walker's eye, smoothing steps, rough ground, crouching and landings.
#[derive(Default)]
struct EyeSmoother {
    last: Option<EyeSample>,
    /// From the true eye to the camera, upward.
    lag: f32,
    /// How fast the lag is growing, after a landing.
    sinking: f32,
}

#[derive(Clone, Copy)]
struct EyeSample {
    /// The actor and its count of teleports: the camera does not glide from one to another.
    identity: (ActorId, u32),
    height: f32,
    eye_height: f32,
    on_ground: bool,
    rise: f32,
}

impl EyeSmoother {
    fn eye(&mut self, now: EyeSample, seconds: f32) -> f32 {
        match self.last.replace(now).filter(|last| last.identity == now.identity) {
            Some(last) => {
                self.lag -= now.eye_height - last.eye_height;
                match (last.on_ground, now.on_ground) {
                    (true, true) => self.lag -= now.height - last.height,
                    (false, true) => self.sinking = last.rise.min(0.0) * DIP_FOR_SPEED,
                    _ => {}
                }
            }
            None => (self.lag, self.sinking) = (0.0, 0.0),
        }
        let left = (-seconds / SETTLING_TIME).exp();
        self.lag = ((self.lag + self.sinking * seconds) * left).clamp(-LARGEST_LAG, LARGEST_LAG);
        self.sinking *= left;
        now.height + now.eye_height + self.lag
    }
}

/// The camera, and the actor whose eyes it is in, if any.
type View = (Camera, Option<ActorId>);

#[derive(Default)]
pub struct CameraController {
    smoother: EyeSmoother,
    /// Eases toward the player's "fov" modifier.
    zoom: Option<f32>,
}

impl CameraController {
    pub fn zoom(&self) -> f32 {
        self.zoom.unwrap_or(1.0)
    }

    pub fn update(&mut self, frame: &MatchFrame, aim: &CameraInput, aspect: f32, seconds: f32) -> View {
        let world = frame.sim.world();
        let widened = |fov: f32| Camera::widen(fov.clamp(1.0, 160.0), aspect);
        if let Viewpoint::Free { position, pitch, yaw } = aim.viewpoint {
            return (Camera::from_angles(position, pitch, yaw, widened(aim.fov)), None);
        }
        let Some(player) = frame.player.and_then(|id| world.get(id)) else {
            return (Camera::from_angles(Vec3::ZERO, aim.angles.x, aim.angles.y, widened(aim.fov)), None);
        };
        let eye = self.eye(frame, &world, player, seconds);
        if let Some(scripted) = player.actor.controller.as_ref().and_then(|controller| controller.camera) {
            let (mut position, mut turn) = (scripted.position, rotation(scripted.angles));
            if let Some(followed) = scripted.follow.and_then(|id| world.get(world.root(id))) {
                let pose = frame.pose(followed);
                (position, turn) = (pose.position + pose.rotation * position, pose.rotation * turn);
            }
            return (Camera { position, rotation: turn, fov: widened(scripted.fov.unwrap_or(aim.fov)) }, None);
        }
        let wanted = player.actor.modifier("fov") as f32;
        let zoom = self.zoom.get_or_insert(wanted);
        *zoom = wanted + (*zoom - wanted) * (-seconds / ZOOM_TIME).exp();
        let camera = Camera { position: eye, rotation: rotation(aim.angles), fov: widened(aim.fov * *zoom) };
        if aim.viewpoint == Viewpoint::FirstPerson {
            return (camera, Some(player.id));
        }
        let bounds = Aabb { mins: Vec3::splat(-CHASE_CLEARANCE), maxs: Vec3::splat(CHASE_CLEARANCE) };
        let sweep = Sweep { from: eye, to: eye + camera.rotation * CHASE_OFFSET, bounds, mask: Contents::MASK_SOLID };
        (Camera { position: world.space().trace(&sweep, &|_| false).position, ..camera }, None)
    }

    fn eye(&mut self, frame: &MatchFrame, world: &World, player: &LiveActor, seconds: f32) -> Vec3 {
        let position = frame.pose(world.get(world.root(player.id)).unwrap_or(player)).position;
        let sample = EyeSample {
            identity: (player.id, player.actor.teleports),
            height: position.z,
            eye_height: player.eye_height(),
            on_ground: player.on_ground(),
            rise: player.actor.velocity.z,
        };
        position.with_z(self.smoother.eye(sample, seconds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing(height: f32, teleports: u32) -> EyeSample {
        let identity = (ActorId { slot: 0, generation: 1 }, teleports);
        EyeSample { identity, height, eye_height: 26.0, on_ground: true, rise: 0.0 }
    }

    #[test]
    fn the_eye_glides_up_a_step_but_jumps_with_a_teleport() {
        let mut smoother = EyeSmoother::default();
        assert_eq!(smoother.eye(standing(0.0, 0), 0.008), 26.0);
        let heights = [(); 60].map(|()| smoother.eye(standing(16.0, 0), 0.008));
        assert!(heights[0] < 29.0 && heights.is_sorted() && (heights[59] - 42.0).abs() < 0.01, "{heights:?}");
        assert_eq!(smoother.eye(standing(20.0, 1), 0.008), 46.0);
    }

    #[test]
    fn the_eye_keeps_up_with_a_jump() {
        let mut smoother = EyeSmoother::default();
        smoother.eye(standing(0.0, 0), 0.008);
        assert_eq!(smoother.eye(EyeSample { on_ground: false, ..standing(10.0, 0) }, 0.008), 36.0);
    }
}
