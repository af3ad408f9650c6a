//! The match loop: it starts matches, seats their players, ticks them, and follows a script's change of map.

use std::time::Instant;

use brushfire_content::{Definitions, Diagnostic, Library};
use brushfire_net::{Hosting, Server};
use brushfire_sim::{ActorId, MatchSettings, Program, Sim, World};
use glam::Vec3;

/// What to play when no map is named: the game's `start`, or else the first that there is.
pub fn default_map(definitions: &Definitions, library: &Library) -> Option<String> {
    let worlds = definitions.worlds().map(|world| world.name.clone());
    let (maps, start): (Vec<_>, _) = (worlds.chain(library.files.map_names()).collect(), library.game().start);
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

/// What a console or a tool does to a match between two ticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Intervention {
    /// Lua, or a mod's command.
    Line(String),
    Spawn {
        definition: String,
        position: Vec3,
        angles: Vec3,
    },
    /// Builds the navigation graph, if no script has needed it yet.
    Navigation,
}

pub struct Runner {
    pub sim: Sim,
    /// The names of the people at this machine, who are seated in each new match. A server's clients enter by themselves.
    pub people: Vec<String>,
    /// Of the first of them.
    pub player: Option<ActorId>,
    pub server: Option<Server>,
}

impl Runner {
    /// Nobody is seated yet.
    pub fn start(program: Program, settings: &MatchSettings) -> Result<Self, Diagnostic> {
        let sim = Sim::start(program, settings)?;
        Ok(Self { sim, people: Vec::new(), player: None, server: None })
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
        self.sim.restart(&setup.settings).map(|()| self.seat(setup.bots))
    }

    /// Keeps the rules, and as many bots.
    pub fn change_map(&mut self, map: String) -> Result<(), Diagnostic> {
        let bots = bots(&self.sim.world()).len();
        self.sim.change_map(map).map(|()| self.seat(bots))
    }

    /// On an error the old program keeps running.
    pub fn reload(&mut self, program: Program) -> Result<(), Diagnostic> {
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

    /// Says whether it ended in a change of map.
    pub fn tick(&mut self) -> bool {
        self.step();
        self.follow_map_request()
    }

    /// A tick that leaves any request for a map to the caller.
    pub fn step(&mut self) {
        if brushfire_luau::debug::is_observed() {
            self.sim.keep_journal(brushfire_sim::journal::MINUTE);
        }
        self.server.iter_mut().for_each(|server| server.before_tick(&mut self.sim, Instant::now()));
        self.sim.tick();
        self.server.iter_mut().for_each(|server| server.after_tick(&mut self.sim));
    }

    /// Says whether a script has asked for another map, and it has started.
    pub fn follow_map_request(&mut self) -> bool {
        let Some(map) = self.sim.take_map_request() else { return false };
        self.change_map(map).map_err(|problem| self.sim.report(problem)).is_ok()
    }
}
