//! Walkers that ride another actor. They keep their shape and their aim, and go where their seat goes.

use super::{Seat, World, bounded};
use crate::{ActorId, LiveActor, rotation};

impl World {
    /// With None, the rider gets off where they are.
    pub(crate) fn seat(&mut self, id: ActorId, seat: Option<Seat>) -> Result<(), String> {
        let Some(rider) = self.get(id) else { return Ok(()) };
        if let Some(Seat { vehicle, drives, .. }) = seat {
            let vehicle = self.get(vehicle).ok_or("the vehicle has been removed")?;
            if rider.actor.walker.is_none() {
                return Err(format!("{} cannot ride, because its shape is not Controller", rider.describe()));
            } else if self.root(vehicle.id) == id || vehicle.actor.seat.is_some() || self.seated_on(id).next().is_some()
            {
                return Err("an actor cannot ride itself or what it carries, nor be both a rider and a vehicle".into());
            } else if drives && (vehicle.actor.walker.is_none() || vehicle.actor.parent.is_some()) {
                return Err(format!(
                    "{} cannot be driven: that takes a Controller that nothing carries",
                    vehicle.describe()
                ));
            } else if drives
                && (self.driver(vehicle.id).is_some_and(|it| it != id) || self.players().contains(&vehicle.id))
            {
                return Err(format!("{} has a driver already", vehicle.describe()));
            }
        }
        let vehicles = [rider.actor.seat.as_deref().copied(), seat];
        vehicles.into_iter().flatten().for_each(|seat| self.touch(seat.vehicle));
        self.edit_and_reindex(id, |live| live.actor.seat = seat.map(Box::new));
        Ok(())
    }

    pub(crate) fn seated_on(&self, vehicle: ActorId) -> impl Iterator<Item = &LiveActor> {
        let seated = self.seated.iter().filter_map(|slot| self.at(slot));
        seated.filter(move |live| live.actor.seat.as_ref().is_some_and(|seat| seat.vehicle == vehicle))
    }

    /// The player who drives it.
    pub fn driver(&self, vehicle: ActorId) -> Option<ActorId> {
        let drives = |live: &&LiveActor| live.actor.seat.as_ref().is_some_and(|seat| seat.drives);
        self.seated_on(vehicle).find(drives).map(|live| live.id).filter(|id| self.players().contains(id))
    }

    /// The vehicle that a player drives.
    pub fn driven_by(&self, player: ActorId) -> Option<ActorId> {
        self.get(player)?.actor.seat.as_ref().filter(|seat| seat.drives).map(|seat| seat.vehicle)
    }

    /// Call once all else has moved.
    pub(crate) fn place_riders(&mut self) {
        for id in self.in_scope(|world| &world.seated) {
            let Some(&seat) = self.get(id).and_then(|live| live.actor.seat.as_deref()) else { continue };
            let Some(vehicle) = self.get(seat.vehicle) else {
                self.edit_and_reindex(id, |live| live.actor.seat = None);
                continue;
            };
            let position = bounded(self.position(vehicle) + rotation(vehicle.body_angles()) * seat.offset);
            let velocity = self.carrier(vehicle).actor.velocity;
            let Some(actor) = self.edit(id).map(|live| &mut live.actor) else { continue };
            actor.velocity = velocity;
            actor.walker.iter_mut().for_each(|it| (it.ground, it.ladder) = (Some(seat.vehicle.slot), None));
            let from = std::mem::replace(&mut actor.position, position);
            self.note_move(id, from);
            self.sync_collider(id);
        }
    }
}
