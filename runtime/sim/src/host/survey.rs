//! Asks the scripts what navigation should know of, the first time that it is needed.

use std::sync::Arc;

use brushfire_physics::navigation::{Navigation, Role};
use mlua::{Result, Table};

use super::Host;
use crate::catalog::unknown;
use crate::script::{Name, Vector, options, refuse, take, take_vector};
use crate::world::{Chart, Feature};
use crate::{ActorId, limits};

/// Building takes far longer than a tick, so requests for a new survey wait until the last is this many ticks old.
const TICKS_BETWEEN_SURVEYS: u64 = 625;
const KINDS: [&str; 5] = ["solid", "lift", "hazard", "launch", "teleport"];

impl Host {
    pub fn navigation(&self) -> Result<Arc<Navigation>> {
        let (kept, subject) = {
            let world = self.world.borrow();
            let is_due = |chart: &Chart| chart.outdated && world.tick() >= chart.drawn_at + TICKS_BETWEEN_SURVEYS;
            let current = world.header.chart.as_ref().filter(|chart| !is_due(chart));
            if let Some(navigation) = world.navigation().filter(|_| current.is_some()) {
                return Ok(navigation.clone());
            }
            let subject = world.chart_subject();
            (current.filter(|chart| chart.subject == subject).cloned(), subject)
        };
        let chart = match kept {
            Some(chart) => chart,
            None => Arc::new(self.survey(subject)?),
        };
        let mut world = self.world.borrow_mut();
        world.header.chart = Some(chart.clone());
        Ok(world.derive_navigation(&chart))
    }

    fn survey(&self, subject: u64) -> Result<Chart> {
        if self.surveying.replace(true) {
            return refuse("navigation cannot be used during the `survey` that it is derived from");
        }
        let chart = self.ask_for_chart(subject);
        self.surveying.set(false);
        chart
    }

    fn ask_for_chart(&self, subject: u64) -> Result<Chart> {
        let (places, features) = (self.lua().create_table()?, self.lua().create_table()?);
        self.poll("survey", &self.lua().create_table_from([("places", &places), ("features", &features)])?);
        // One mod's mistake must not leave every bot without a map.
        let places = places.sequence_values().take(limits::SURVEYED).map(|it| take(self.lua(), ("places", it?)));
        let places = places.filter_map(|place| self.or_report(place)).map(|Vector(place)| place).collect();
        let features = features.sequence_values().take(limits::SURVEYED).map(|table| self.feature(&table?));
        let features = features.filter_map(|feature| self.or_report(feature)?).collect();
        Ok(Chart { subject, drawn_at: self.world.borrow().tick(), outdated: false, places, features })
    }

    /// `None` if the actor has no shape just now.
    fn feature(&self, table: &Table) -> Result<Option<Feature>> {
        let lua = self.lua();
        let [actor, kind, position, to, velocity] =
            options(Some(table), ["actor", "kind", "position", "to", "velocity"])?;
        let (actor, kind) = (take::<ActorId>(lua, actor)?, take::<Name>(lua, kind)?);
        let position = take_vector(lua, position)?;
        let world = self.world.borrow();
        let Some(collider) = world.get(actor).and_then(|_| world.space.get(actor.slot)) else { return Ok(None) };
        let role = match &*kind {
            "solid" => Role::Solid,
            "lift" => Role::Lift { travel: take::<Vector>(lua, to)?.0 - position.unwrap_or(collider.position) },
            "hazard" => Role::Hazard,
            "launch" => Role::Launch { velocity: take::<Vector>(lua, velocity)?.0 },
            "teleport" => Role::Teleport {
                to: take::<Vector>(lua, to)?.0,
                velocity: take_vector(lua, velocity)?.unwrap_or_default(),
            },
            _ => return refuse(unknown("kind of feature", &kind, KINDS)),
        };
        Ok(Some(Feature::new(collider, position, role)))
    }
}
