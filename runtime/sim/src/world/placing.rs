//! Moves, turns and attaches actors, keeping the physics in step.

use brushfire_physics::bodies::BodyState;
use glam::Vec3;

use super::riding::Place;
use super::{ActorId, Attachment, LiveActor, World};
use crate::limits::{self, ATTACHMENT_DEPTH};
use crate::{angles_of_rotation, rotation};

/// A move longer than this in one write is a jump that views should not smooth over.
const TELEPORT_DISTANCE: f32 = 64.0;

impl World {
    /// An attached actor is at its offset from its carrier. Only a view knows where a tag is.
    #[inline]
    pub fn position(&self, live: &LiveActor) -> Vec3 {
        match self.attachment(live) {
            None => live.actor.position,
            Some((attachment, parent)) if attachment.offset == Vec3::ZERO => self.position(parent),
            Some((attachment, parent)) => {
                let angles = if parent.actor.parent.is_some() { self.angles(parent) } else { parent.body_angles() };
                self.position(parent) + rotation(angles) * attachment.offset
            }
        }
    }

    pub fn angles(&self, live: &LiveActor) -> Vec3 {
        match self.attachment(live) {
            None => live.actor.angles,
            Some((attachment, parent)) if attachment.angles == Vec3::ZERO => self.angles(parent),
            Some((attachment, parent)) => {
                angles_of_rotation(rotation(self.angles(parent)) * rotation(attachment.angles))
            }
        }
    }

    #[inline]
    fn attachment<'a>(&'a self, live: &'a LiveActor) -> Option<(&'a Attachment, &'a LiveActor)> {
        let attachment = live.actor.parent.as_ref()?;
        Some((attachment, self.lingering(attachment.actor)?))
    }

    pub fn carrier<'a>(&'a self, live: &'a LiveActor) -> &'a LiveActor {
        match &live.actor.parent {
            None => live,
            Some(parent) => self.lingering(self.root(parent.actor)).unwrap_or(live),
        }
    }

    pub(crate) fn set_position(&mut self, id: ActorId, position: Vec3) {
        let Some(live) = self.edit(id) else { return };
        if live.actor.position.distance_squared(position) > TELEPORT_DISTANCE * TELEPORT_DISTANCE {
            live.actor.teleports = live.actor.teleports.wrapping_add(1);
            live.actor.controller.iter_mut().for_each(|controller| controller.teleport());
        }
        live.actor.position = position;
        if live.archetype.has_shape || live.actor.resting {
            self.wake(id, |pose| pose.position = position);
            self.paths.forget_trigger(id.slot);
            self.sync_collider(id);
        }
    }

    #[inline]
    pub(crate) fn set_velocity(&mut self, id: ActorId, velocity: Vec3) {
        let Some(live) = self.edit(id) else { return };
        live.actor.velocity = velocity;
        if live.archetype.has_shape || live.actor.resting {
            self.wake(id, |pose| pose.velocity = velocity);
        }
    }

    pub(crate) fn set_spin(&mut self, id: ActorId, spin: Vec3) {
        let Some(live) = self.edit(id) else { return };
        live.actor.spin = spin;
        self.wake(id, |pose| pose.spin = spin);
    }

    pub(crate) fn set_angles(&mut self, id: ActorId, angles: Vec3) {
        let Some(live) = self.edit(id) else { return };
        let before = std::mem::replace(&mut live.actor.angles, angles);
        if let Some(controller) = &mut live.actor.controller {
            controller.turn(before, angles);
        }
        if live.archetype.has_shape {
            self.wake(id, |pose| pose.rotation = rotation(angles));
            self.sync_collider(id);
        }
    }

    #[inline(never)]
    fn wake(&mut self, id: ActorId, change: impl FnOnce(&mut BodyState)) {
        if let Some(mut pose) = self.bodies.pose(id.slot) {
            change(&mut pose);
            self.bodies.set_pose(id.slot, pose);
        }
        self.set_flying(id);
    }

    /// Moves the collider to where the actor now is. It takes nothing along.
    pub(crate) fn sync_collider(&mut self, id: ActorId) {
        if let Some((position, turn)) = self.place_of(id) {
            self.disturb(id.slot);
            self.space.place(id.slot, position, turn);
        }
    }

    /// Where its collider belongs, if it may have one.
    pub(crate) fn place_of(&self, id: ActorId) -> Option<Place> {
        let live = self.get(id).filter(|live| live.archetype.has_shape)?;
        let turn = match self.bodies.pose(id.slot) {
            Some(pose) => pose.rotation,
            None if live.actor.walker.is_some() => glam::Quat::IDENTITY,
            None => rotation(live.actor.angles),
        };
        Some((live.actor.position, turn))
    }

    /// Hangs an actor from another, or with None lets it go where it is.
    pub(crate) fn attach(&mut self, id: ActorId, attachment: Option<Attachment>) -> Result<(), String> {
        if let Some(parent) = attachment.as_ref().map(|it| it.actor) {
            self.check_carrier(parent, Some(id))?;
            if self.is_read_only(parent) {
                return Ok(());
            }
        }
        let Some(live) = self.get(id).filter(|_| !self.is_read_only(id)) else { return Ok(()) };
        let (position, old) = (self.position(live), live.actor.parent.as_ref().map(|old| old.actor));
        if let Some(old) = old.and_then(|old| self.edit(old)) {
            old.children.retain(|child| *child != id);
        }
        self.edit_and_reindex(id, |live| {
            live.actor.position = position;
            live.actor.resting = false;
            live.actor.parent = attachment;
        });
        self.adopt(id);
        Ok(())
    }

    pub(crate) fn check_carrier(&self, parent: ActorId, child: Option<ActorId>) -> Result<(), String> {
        let live = self.get(parent).ok_or("the actor to attach to has been removed")?;
        if live.children.len() >= limits::ENTRIES_PER_ACTOR {
            return Err(format!("an actor can carry at most {} others", limits::ENTRIES_PER_ACTOR));
        }
        let chain = std::iter::successors(Some(parent), |id| Some(self.get(*id)?.actor.parent.as_ref()?.actor));
        if chain.clone().any(|ancestor| Some(ancestor) == child) {
            return Err("an actor cannot be attached to itself, or to something that it carries".into());
        }
        if chain.count() + child.map_or(0, |child| self.load_depth(child)) >= ATTACHMENT_DEPTH {
            return Err(format!("attachments may nest only {ATTACHMENT_DEPTH} deep"));
        }
        Ok(())
    }

    fn load_depth(&self, id: ActorId) -> usize {
        let children = self.get(id).into_iter().flat_map(|live| &live.children);
        children.map(|child| 1 + self.load_depth(*child)).max().unwrap_or(0)
    }

    /// Enters the actor among its parent's children.
    pub(crate) fn adopt(&mut self, id: ActorId) {
        let parent = self.get(id).and_then(|live| live.actor.parent.as_ref()).map(|parent| parent.actor);
        if let Some(parent) = parent.and_then(|parent| self.edit(parent))
            && let Err(place) = parent.children.binary_search(&id)
        {
            parent.children.insert(place, id);
        }
    }
}
