//! Asks the scripts what navigation should know of, and has its graph ready before it is needed.

use std::sync::Arc;

use brushfire_physics::navigation::{Navigation, Role};
use mlua::{Result, Table};

use super::Host;
use crate::catalog::unknown;
use crate::script::{Name, Vector, options, refuse, take, take_vector};
use crate::world::{Chart, Feature, NextChart};
use crate::{ActorId, limits, rotation};

/// Building takes far longer than a tick, so requests for a new survey wait until the last is this many ticks old.
const TICKS_BETWEEN_SURVEYS: u64 = 625;
/// The time that a new graph gets, by the size of the old one. It is several times what a build takes.
const LEAST_BUILD_TICKS: u64 = 25;
const NODES_PER_BUILD_TICK: usize = 50;
const KINDS: [&str; 5] = ["solid", "lift", "hazard", "launch", "teleport"];

impl Host {
    pub fn navigation(&self) -> Result<Arc<Navigation>> {
        let in_use = self.world.borrow().navigation().cloned();
        let in_use = in_use.map_or_else(|| self.first_navigation(), Ok)?;
        let mut world = self.world.borrow_mut();
        let tick = world.tick();
        if let Some(next) = world.header.next_chart.take_if(|next| next.due <= tick) {
            return Ok(world.use_chart(next.chart));
        }
        let is_due = |chart: &Arc<Chart>| chart.outdated && tick >= chart.drawn_at + TICKS_BETWEEN_SURVEYS;
        if world.header.next_chart.is_none() && world.header.chart.as_ref().is_some_and(is_due) {
            drop(world);
            self.start_next_chart(&in_use)?;
        }
        Ok(in_use)
    }

    /// In this world, which may be one that was restored or reloaded.
    fn first_navigation(&self) -> Result<Arc<Navigation>> {
        let mut world = self.world.borrow_mut();
        let (subject, chart) = (world.chart_subject(), world.header.chart.clone());
        world.header.next_chart.take_if(|next| next.chart.subject != subject);
        let next = world.header.next_chart.clone();
        next.as_ref().inspect(|next| world.graph_of(&next.chart).start());
        if let Some(chart) = chart.clone().filter(|chart| chart.subject == subject) {
            return Ok(world.use_chart(chart));
        }
        let earlier = chart.and_then(|chart| world.keep_using(&chart));
        drop(world);
        match (earlier, next) {
            (Some(earlier), Some(_)) => Ok(earlier),
            (Some(earlier), None) => self.start_next_chart(&earlier).map(|()| earlier),
            (None, next) => {
                let chart = next.map_or_else(|| self.survey(subject).map(Arc::new), |next| Ok(next.chart))?;
                Ok(self.world.borrow_mut().use_chart(chart))
            }
        }
    }

    fn start_next_chart(&self, in_use: &Navigation) -> Result<()> {
        let subject = self.world.borrow().chart_subject();
        let chart = Arc::new(self.survey(subject)?);
        let mut world = self.world.borrow_mut();
        world.graph_of(&chart).start();
        let due = world.tick() + LEAST_BUILD_TICKS + (in_use.node_count() / NODES_PER_BUILD_TICK) as u64;
        world.header.next_chart = Some(NextChart { chart, due });
        Ok(())
    }

    /// Starts to build the graph that a script would get if it asked now. The hooks that it asks run on copies of
    /// their state, and their writes are dropped, so the match goes on as it would have.
    pub(super) fn anticipate_navigation(&self) {
        let (header, subject) = {
            let mut world = self.world.borrow_mut();
            if world.header.chart.is_some() {
                return;
            }
            world.alone = Some(ActorId { slot: u32::MAX, generation: 0 });
            (world.header.clone(), world.chart_subject())
        };
        let had_audience = std::mem::take(&mut self.outbox.borrow_mut().has_audience);
        self.improvising.set(true);
        let chart = self.or_report(self.survey(subject));
        self.improvising.set(false);
        self.outbox.borrow_mut().has_audience = had_audience;
        let mut world = self.world.borrow_mut();
        world.sweep();
        (world.alone, world.header) = (None, header);
        chart.filter(|chart| !chart.places.is_empty()).inspect(|chart| world.graph_of(chart).start());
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
        let [actor, kind, position, angles, to, velocity] =
            options(Some(table), ["actor", "kind", "position", "angles", "to", "velocity"])?;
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
        Ok(Some(Feature::new(collider, position, take_vector(lua, angles)?.map(rotation), role)))
    }
}
