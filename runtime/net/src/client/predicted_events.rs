//! Sees that an event is shown once, whether prediction, the server, or both tell of it.

use brushfire_sim::{Cause, Event};
use glam::Vec3;

/// How far apart in ticks the server's event and the predicted one may be, as when a command came late.
const TOLERANCE: u32 = 40;
/// A correction may move an event that has been shown into the future, by up to this many ticks.
const MAX_SHIFT: u32 = 8;
/// Ticks for which the server's copy of a predicted event may still come.
const RETENTION: u32 = 500;
/// A spawn's effect that the server has farther than this from the predicted one is another, as when a rocket that was
/// seen to reach a wall has met a player on its way.
const SAME_PLACE: f32 = 64.0;

#[derive(Default)]
pub struct PredictedEvents {
    /// Predicted and shown, and not yet confirmed.
    entries: Vec<Entry>,
}

struct Entry {
    tick: u32,
    signature: u32,
    /// Of an effect of a predicted spawn.
    place: Option<Vec3>,
    /// The latest prediction still has it happen.
    is_predicted: bool,
}

impl PredictedEvents {
    /// Call as the ticks after this one are about to be predicted again.
    pub fn rewind(&mut self, tick: u32) {
        self.entries.retain(|entry| entry.tick + RETENTION > tick);
        self.entries.iter_mut().filter(|entry| entry.tick > tick).for_each(|entry| entry.is_predicted = false);
    }

    /// Says whether it is one that has been shown, in an earlier run over these ticks.
    pub fn match_replayed(&mut self, tick: u32, cause: Cause) -> bool {
        let is_it = |it: &&mut Entry| {
            !it.is_predicted && it.signature == cause.signature && it.tick.abs_diff(tick) <= MAX_SHIFT
        };
        let entry = self.entries.iter_mut().filter(is_it).min_by_key(|entry| entry.tick.abs_diff(tick));
        entry.map(|entry| (entry.tick, entry.is_predicted) = (tick, true)).is_some()
    }

    /// The events of a tick that is predicted for the first time, less those that have been shown.
    pub fn filter_new(&mut self, tick: u32, events: Vec<(Event, Option<Cause>)>) -> impl Iterator<Item = Event> {
        events.into_iter().filter_map(move |(event, cause)| {
            // The server's lines stay on the server, and a tick is new only once.
            if matches!(event, Event::Printed(_)) {
                return Some(event);
            }
            let cause = cause.filter(|cause| !self.match_replayed(tick, *cause))?;
            let place = place_of(&event).filter(|_| cause.is_of_spawn);
            self.entries.push(Entry { tick, signature: cause.signature, place, is_predicted: true });
            Some(event)
        })
    }

    /// Says whether an event of the server's has been shown already.
    pub fn confirm(&mut self, tick: u32, signature: u32, event: &Event) -> bool {
        let is_near = |it: &Entry| it.place.zip(place_of(event)).is_none_or(|(a, b)| a.distance(b) < SAME_PLACE);
        let distances = self.entries.iter().enumerate().filter(|(_, it)| it.signature == signature && is_near(it));
        let nearest = distances.map(|(index, entry)| (entry.tick.abs_diff(tick), index)).min();
        nearest.filter(|(distance, _)| *distance <= TOLERANCE).map(|(_, index)| self.entries.remove(index)).is_some()
    }
}

fn place_of(event: &Event) -> Option<Vec3> {
    if let Event::Effect(effect) = event { Some(effect.position) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flash() -> Event {
        Event::Emitted { name: "flash".into(), data: brushfire_sim::Data::Nil, only_for: None }
    }

    fn shown(events: &mut PredictedEvents, tick: u32) -> usize {
        events.filter_new(tick, vec![(flash(), Some(Cause { player: None, signature: 7, is_of_spawn: false }))]).count()
    }

    #[test]
    fn each_predicted_event_cancels_one_of_the_servers() {
        let events = &mut PredictedEvents::default();
        assert_eq!([100, 106].map(|tick| shown(events, tick)), [1, 1]);
        assert!(!events.confirm(100, 8, &flash()) && !events.confirm(300, 7, &flash()));
        assert_eq!([103, 109, 115].map(|tick| events.confirm(tick, 7, &flash())), [true, true, false]);
    }

    #[test]
    fn an_event_that_a_correction_postpones_is_not_shown_again() {
        let events = &mut PredictedEvents::default();
        assert_eq!(shown(events, 100), 1);
        events.rewind(90);
        assert_eq!([103, 109].map(|tick| shown(events, tick)), [0, 1]);
    }
}
