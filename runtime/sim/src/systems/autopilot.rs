//! The AI view: turns where a script wants an actor to go and to look into the commands that a person would send.

use brushfire_physics::movement::Mode;
use brushfire_physics::navigation::{NavAgent, NavGraph, PathGoal, PathStatus, Steering};
use glam::{Vec2, Vec3};

use super::pursuit::Pursuit;
use super::{crowd, gates};
use crate::command::shortest;
use crate::host::Host;
use crate::systems::navigation;
use crate::world::{Autopilot, Gaze};
use crate::{ActorId, Input, LiveActor, TICK_SECONDS, World, angles_of};

const DT: f32 = TICK_SECONDS as f32;
/// The share of the remaining turn that is made in a tick, so that the view eases in as a hand's does.
const EASING: f32 = 0.2;
/// A point is followed along its velocity for at most this many seconds.
const LONGEST_GUESS: f32 = 0.5;

impl Autopilot {
    pub fn follow(&mut self, navigation: &NavGraph, course: PathGoal) {
        self.follower.set_course(navigation, course);
        (self.driving, self.target, self.detour, self.has_planned) = (true, None, None, false);
    }

    /// Returns whether navigation knows anything near the target.
    pub fn pursue(&mut self, world: &World, navigation: &NavGraph, walker: &LiveActor, target: &LiveActor) -> bool {
        let point = Pursuit { world, walker, target: world.carrier(target) }.point();
        if navigation.nearest(point).is_none() {
            self.follow(navigation, PathGoal::Stay);
            return false;
        }
        self.follower.chase(navigation, walker.actor.position, point);
        (self.driving, self.target, self.detour, self.has_planned) = (true, Some(target.id), None, false);
        self.keep_up(world, navigation, walker);
        true
    }

    pub fn progress(&self) -> PathStatus {
        if self.detour.is_some() { PathStatus::Moving } else { self.follower.progress }
    }

    fn keep_up(&mut self, world: &World, navigation: &NavGraph, walker: &LiveActor) {
        self.target = self.target.filter(|id| match world.get(*id) {
            Some(target) => {
                Pursuit { world, walker, target: world.carrier(target) }.update(&mut self.follower, navigation)
            }
            None => {
                self.follower.finish(navigation, PathStatus::Blocked);
                false
            }
        });
    }

    fn command(
        &mut self,
        world: &World,
        live: &LiveActor,
        navigation: Option<&NavGraph>,
        held: Input,
    ) -> Option<Input> {
        let (actor, tuning) = (&live.actor, live.tuning()?);
        let walker = actor.walker.as_deref().filter(|walker| !matches!(walker.mode, Mode::Dead | Mode::Frozen))?;
        let agent = NavAgent { position: actor.position, velocity: actor.velocity, walker, tuning: &tuning };
        let mut steering = navigation.map(|navigation| self.follower.steer(navigation, &world.space, &agent, DT));
        navigation.inspect(|navigation| self.keep_up(world, navigation, live));
        let Steering { push, must_face, .. } = steering.unwrap_or_default();
        steering.iter_mut().for_each(|steering| crowd::make_way(world, live, self, steering));
        let facing = match self.gaze {
            Some(Gaze { point, velocity, since }) if !must_face => {
                let elapsed = world.tick().saturating_sub(since) as f32 * DT;
                point + velocity * elapsed.min(LONGEST_GUESS) - actor.position - Vec3::Z * live.eye_height()
            }
            _ if must_face || push == Vec3::ZERO => push.with_z(0.0),
            // The push alone swings about as it corrects a drift.
            _ => (actor.velocity + push * tuning.speed / 4.0).with_z(0.0),
        };
        let mut view = Vec2::new(held.pitch, held.yaw);
        if facing != Vec3::ZERO {
            let turn = (angles_of(facing).truncate() - view).map(shortest);
            view += (turn * EASING).clamp_length_max(self.turn_rate * DT);
        }
        let mut input = Input { pitch: view.x, yaw: view.y, ..held };
        if let Some(keys) = steering.map(|steering| steering.input(walker, view.y, view.x)) {
            (input.forward, input.right, input.up) = (keys.forward, keys.right, keys.up);
        }
        Some(input.sanitised())
    }
}

/// Writes the actor's next command, if a script has given it somewhere to go or to look.
pub fn autopilot(host: &Host, id: ActorId) {
    let is_driving = |live: &LiveActor| Some(live.actor.controller.as_ref()?.autopilot.as_ref()?.driving);
    let Some(driving) = host.world.borrow().get(id).and_then(is_driving) else { return };
    let navigation = driving.then(|| host.or_report(navigation::navigation_for(host, Some(id)))).flatten();
    navigation.iter().for_each(|navigation| gates::attend(host, id, navigation));
    let mut world = host.world.borrow_mut();
    let Some(controller) = world.edit(id).and_then(|live| live.actor.controller.as_mut()) else { return };
    let (Some(mut autopilot), held) = (controller.autopilot.take(), controller.next.input) else { return };
    let input = world.get(id).and_then(|live| autopilot.command(&world, live, navigation.as_deref(), held));
    if let Some(controller) = world.edit(id).and_then(|live| live.actor.controller.as_mut()) {
        (controller.autopilot, controller.next.input) = (Some(autopilot), input.unwrap_or(held));
    }
}
