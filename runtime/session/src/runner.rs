//! The match loop: it starts matches, seats their players, ticks them, and follows what scripts ask for.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use brushfire_content::{Definitions, Diagnostic, Library, Severity};
use brushfire_net::{Hosting, Server};
use brushfire_sim::{ActorId, Data, MatchSettings, Program, Sim, Snapshot, Transition, World};

use crate::Intervention;
use crate::persistence::Persistence;
use crate::stored::Save;

/// What to play when no map is named: the game's `start`, or else the first that there is.
pub fn default_map(definitions: &Definitions, library: &Library) -> Option<String> {
    let worlds = definitions.worlds().map(|world| world.name.clone());
    let (maps, start): (Vec<_>, _) = (worlds.chain(library.files.map_names()).collect(), &library.game.start);
    let is_start = |map: &&String| start.as_ref().is_some_and(|start| start.eq_ignore_ascii_case(map));
    maps.iter().find(is_start).or(maps.first()).cloned()
}

/// A match to start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchSetup {
    pub settings: MatchSettings,
    pub bots: usize,
}

impl MatchSetup {
    /// The one that would start this world's match again.
    pub fn of(world: &World) -> Self {
        Self { settings: world.settings().clone(), bots: bots(world).len() }
    }
}

fn bots(world: &World) -> Vec<ActorId> {
    let is_bot = |id: &ActorId| world.get(*id).and_then(|it| it.actor.controller.as_ref()).is_some_and(|it| it.is_bot);
    world.players().iter().copied().filter(is_bot).collect()
}

/// How a script has had the world replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Map,
    Load,
}

pub struct Runner {
    pub sim: Sim,
    /// The names of the people at this machine, who are seated in each new match. A server's clients enter by themselves.
    pub people: Vec<String>,
    /// Of the first of them.
    pub player: Option<ActorId>,
    pub server: Option<Server>,
    pub(crate) persistence: Persistence,
    /// To this map, in case it has to start again.
    carried: Data,
}

impl Runner {
    /// Nobody is seated yet.
    pub fn start(program: Program, settings: &MatchSettings) -> Result<Self, Diagnostic> {
        Self::start_with(program, settings, Persistence::default())
    }

    pub fn start_with(
        program: Program,
        settings: &MatchSettings,
        mut persistence: Persistence,
    ) -> Result<Self, Diagnostic> {
        let (storage, problems) = persistence.read_storage(program.library()).unwrap_or_default();
        let mut sim = Sim::start_with(program, settings, storage)?;
        problems.into_iter().for_each(|problem| sim.report(problem));
        Ok(Self { persistence, ..Self::of(sim) })
    }

    pub(crate) fn of(sim: Sim) -> Self {
        let (people, player, server, persistence, carried) = Default::default();
        Self { sim, people, player, server, persistence, carried }
    }

    /// From now on it keeps things there.
    pub fn persist(&mut self, persistence: Persistence) {
        self.persistence = persistence;
        self.read_storage(&self.sim.catalog().library.clone());
    }

    /// Puts the disk's storage for these mods in the world, and says whether that was a change.
    pub(crate) fn read_storage(&mut self, library: &Library) -> bool {
        let Some((storage, problems)) = self.persistence.read_storage(library) else { return false };
        problems.into_iter().for_each(|problem| self.sim.report(problem));
        let is_change = *self.sim.storage() != storage;
        if is_change {
            self.sim.set_storage(storage);
        }
        is_change
    }

    /// Call at the end of a run, for what was stored after the last tick.
    pub fn write_storage(&mut self) {
        self.persistence.mirror(&self.sim.storage());
        self.finish_writing();
    }

    /// Waits until all that scripts have stored or saved is on the disk. What is not, is reported.
    pub fn finish_writing(&mut self) {
        self.persistence.writer.finish().into_iter().for_each(|problem| self.sim.report(problem));
    }

    /// In empty space, for a save or a replay to take over.
    pub fn empty(program: Program) -> Result<Self, Diagnostic> {
        let mut runner = Self::start(program, &MatchSettings::default())?;
        runner.sim.take_events();
        Ok(runner)
    }

    /// Lets clients in from now on. `content` has the names of the content folders.
    pub fn listen(&mut self, content: Vec<String>, hosting: Hosting) -> Result<(), Diagnostic> {
        self.sim.anticipate_navigation();
        self.server = Some(Server::start(&self.sim, content, hosting)?);
        Ok(())
    }

    /// Fills a match that has just started: clients, people, then bots. Whoever cannot join is reported as an error.
    pub fn seat(&mut self, bots: usize) {
        self.server.iter_mut().for_each(|server| server.match_changed(&self.sim));
        let players: Result<Vec<_>, _> = self.people.iter().map(|name| self.sim.join(name)).collect();
        self.player = players.iter().flatten().next().copied();
        if let Err(problem) = players.and_then(|_| self.set_bots(bots)) {
            self.sim.report(Diagnostic::error("the match", problem));
        }
    }

    /// Adds bots, or removes the newest, until there are so many.
    pub fn set_bots(&mut self, count: usize) -> Result<(), String> {
        let seated = bots(&self.sim.world());
        seated.iter().skip(count).for_each(|bot| self.sim.leave(*bot));
        (seated.len() + 1..=count)
            .try_for_each(|number| self.sim.join_as(&format!("Bot {number}"), true, None).map(drop))
    }

    /// Starts another match with the same people. On an error the old one goes on.
    pub fn restart(&mut self, setup: &MatchSetup) -> Result<(), Diagnostic> {
        self.sim.restart(&setup.settings)?;
        self.begin(Data::Nil, setup.bots);
        Ok(())
    }

    /// Keeps the rules, and as many bots.
    pub fn change_map(&mut self, map: String, carried: Data) -> Result<(), Diagnostic> {
        let bots = bots(&self.sim.world()).len();
        self.sim.change_map(map, &carried).map(|()| self.begin(carried, bots))
    }

    fn begin(&mut self, carried: Data, bots: usize) {
        (self.carried, self.persistence.saves.last) = (carried, None);
        self.seat(bots);
    }

    /// A save's world, with the storage as it now is.
    pub(crate) fn world_of(&self, save: &Save) -> Snapshot {
        let mut world = save.moment.world.clone();
        world.header.storage = self.sim.storage().clone();
        world
    }

    /// With no name, the last save, or else the start of this map.
    fn load(&mut self, name: Option<String>) -> Result<Change, Diagnostic> {
        let named = name.map(|name| {
            self.finish_writing();
            self.persistence.saves.read(&self.sim, &name)
        });
        let Some(save) = named.transpose()?.or_else(|| self.persistence.saves.last.clone()) else {
            let map = self.sim.world().settings().map.clone();
            let map =
                map.ok_or_else(|| Diagnostic::error("world.load", "there is no save, and no map to start again"))?;
            return self.change_map(map, self.carried.clone()).map(|()| Change::Map);
        };
        self.sim.restore(&self.world_of(&save))?;
        self.have_loaded(save);
        Ok(Change::Load)
    }

    pub(crate) fn have_loaded(&mut self, save: Arc<Save>) {
        (self.player, self.persistence.saves.last) = (save.moment.player, Some(save));
    }

    /// Returns the file that it is on its way to, if any.
    fn save(&mut self, name: &str) -> Option<PathBuf> {
        let Persistence { saves, writer, .. } = &mut self.persistence;
        let written = match self.server {
            Some(_) => Err(Diagnostic::warning("world.save", "a server keeps no saves")),
            None => (saves.write(&self.sim, name, Save::of(&self.sim, self.player), writer))
                .map_err(|problem| Diagnostic::error("world.save", problem)),
        };
        written.map_err(|problem| self.sim.report(problem)).ok()?
    }

    /// Call before a reload, which may bring new mods. Says whether it changed the world.
    pub(crate) fn prepare_for(&mut self, program: &Program) -> bool {
        self.persistence.mirror(&self.sim.storage());
        self.read_storage(program.library())
    }

    /// On an error the old program keeps running.
    pub fn reload(&mut self, program: Program) -> Result<(), Diagnostic> {
        self.prepare_for(&program);
        self.swap_in(program)
    }

    pub(crate) fn swap_in(&mut self, program: Program) -> Result<(), Diagnostic> {
        self.sim.reload(program)?;
        self.server.iter_mut().for_each(|server| server.program_changed(&self.sim));
        Ok(())
    }

    /// `player` is whoever is at the console. Returns what to show them.
    pub fn intervene(&mut self, intervention: &Intervention, player: Option<ActorId>) -> Result<String, String> {
        match intervention {
            Intervention::Line(line) => self.sim.evaluate(line, player),
            Intervention::Spawn { definition, position, angles } => {
                self.sim.spawn(definition, *position, *angles).map(|id| format!("Spawned {definition} as actor {id}."))
            }
            Intervention::Navigation => self.sim.navigation().map(|_| String::new()),
        }
    }

    /// Says whether it ended in another world.
    pub fn tick(&mut self) -> bool {
        self.step();
        self.follow_requests(|_| {}).is_some()
    }

    /// A tick that leaves the scripts' requests to the caller.
    pub fn step(&mut self) {
        if brushfire_luau::debug::is_observed() {
            self.sim.keep_journal(brushfire_sim::journal::MINUTE);
        }
        self.server.iter_mut().for_each(|server| server.before_tick(&mut self.sim, Instant::now()));
        self.sim.tick();
        self.server.iter_mut().for_each(|server| server.after_tick(&mut self.sim));
    }

    /// Does what scripts have asked for. `saved` is told the file of a save.
    pub fn follow_requests(&mut self, saved: impl FnOnce(PathBuf)) -> Option<Change> {
        self.persistence.mirror(&self.sim.storage());
        self.persistence.writer.take_failures().into_iter().for_each(|problem| self.sim.report(problem));
        let requests = self.sim.take_requests();
        requests.save.and_then(|name| self.save(&name)).map(saved);
        self.follow(requests.transition?)
    }

    pub(crate) fn follow(&mut self, transition: Transition) -> Option<Change> {
        let change = match transition {
            Transition::Map { name, carried } => self.change_map(name, carried).map(|()| Change::Map),
            Transition::Load { name, at } => self.load(name).map_err(|Diagnostic { file, message, .. }| {
                Diagnostic::new(Severity::Warning, &at, format!("nothing was loaded: {file}: {message}"))
            }),
        };
        change.map_err(|problem| self.sim.report(problem)).ok()
    }
}
