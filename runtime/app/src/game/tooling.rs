//! Shows the modder's tools, and carries out their instructions.

use std::path::Path;
use std::time::Duration;

use brushfire_content::Diagnostic;
use brushfire_sim::TICK_SECONDS;

use super::Game;
use crate::session::{Plan, Session};
use crate::stored::Kind;
use crate::timeline::Notice;
use crate::tools::instruction::{COMMANDS, find_actors, quote};
use crate::tools::{Instruction, Lens, Line, Overlay, Subject, Watched};
use crate::view::Viewpoint;

/// Lua, with an actor's id for `ID`. What giving means is up to the actor's `hand_to` hook.
const GIVE: &str = "local gift = world.spawn(ID, { position = me.position }) \
    local taken = gift:send('hand_to', me) if gift.alive and not gift.parent then gift:remove() end return taken";

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("console", message)
}

impl Game {
    pub(super) fn lens(&self) -> Lens {
        let is_free = matches!(self.viewpoint, Viewpoint::Free { .. });
        let viewer = self.session.as_ref().and_then(|session| session.player).filter(|_| !is_free);
        Lens { camera: self.view.scene.camera, picture: self.gui.context.content_rect(), viewer }
    }

    /// Call once the frame's scene is composed.
    pub(super) fn run_tools(&mut self, gui: &egui::Context, elapsed: Duration) {
        let (lens, saves, away) = (self.lens(), self.mods.home.saves(), self.wants_pointer() || self.unfocused);
        let Some(session) = &mut self.session else { return };
        session.timeline.away = away;
        session.tend_recording();
        let (scene, stats, log) = (&mut self.view.scene, &self.stats, &self.reports.log);
        let client = self.online.as_ref().map(|online| &online.client);
        let line =
            client.map(|it| Line { meter: &it.meter, conditions: it.joining().conditions, predicts: it.predicts });
        let watched = Watched { session, scene, lens, stats, log, saves: &saves, line, elapsed };
        if let Some(line) = self.tools.show(gui, watched) {
            self.enter_line(&line);
        }
        self.heed_timeline();
        // One a frame, so that each has the picture that the last one led to, to aim in.
        if let Some(instruction) = self.tools.queue.pop_front() {
            let outcome = self.carry_out(instruction);
            self.hand_out_events();
            self.heed_timeline();
            match outcome {
                Ok(None) => {}
                Ok(Some(done)) if self.tools.is_open() => self.reports.note(&done),
                Ok(Some(done)) => self.reports.announce(&done, self.time),
                Err(problem) if self.tools.is_open() => self.reports.diagnose([problem]),
                Err(problem) => self.reports.refuse(&[problem], self.time),
            }
        }
    }

    /// As if typed at the console.
    pub fn enter_line(&mut self, line: &str) {
        self.reports.note(&format!("> {line}"));
        match line.parse() {
            Ok(instruction) => self.tools.queue.push_back(instruction),
            Err(problem) => self.reports.diagnose([refusal(problem)]),
        }
    }

    /// Writes the recording that is under way, if any. Call before quitting.
    pub fn finish_recording(&mut self) {
        self.reports.diagnose(self.session.as_mut().and_then(|session| session.stop_recording().err()));
        self.heed_timeline();
    }

    pub(super) fn heed_timeline(&mut self) {
        for notice in self.session.as_mut().map_or(Vec::new(), |it| std::mem::take(&mut it.timeline.notices)) {
            match notice {
                Notice::Jumped => self.follow_jump(),
                Notice::ChangedMods => {
                    let failure =
                        self.follow_mods().err().map(|problem| Diagnostic::error("the screens", problem.to_string()));
                    self.reports.stand(failure);
                }
                Notice::Note(note) => self.reports.announce(&note, self.time),
                Notice::Replayed(ending) => self.reports.announce(&ending.to_string(), self.time),
                Notice::Recorded(path) => self.reports.announce(&format!("Recorded {}.", path.display()), self.time),
                Notice::Failed(problem) => self.reports.refuse(&[problem], self.time),
            }
        }
    }

    fn follow_jump(&mut self) {
        if let Some(world) = self.session.as_ref().map(|session| session.sim.world()) {
            let before = std::mem::replace(&mut self.plan, Plan::of(&world));
            if before.settings.map != self.plan.settings.map {
                self.preload = self.view.preload(&world, &mut self.renderer);
            }
        }
        // This frame's scene is still to be drawn.
        let scene = self.view.scene.clone();
        self.time_jumped();
        self.view.scene = scene;
        self.renderer.clear_decals();
    }

    /// Returns what to tell the player.
    fn carry_out(&mut self, instruction: Instruction) -> Result<Option<String>, Diagnostic> {
        let (lens, home) = (self.lens(), self.mods.home.clone());
        let Some(session) = &mut self.session else { return Ok(None) };
        match instruction {
            _ if session.remote.is_some() && instruction.bends_time() => {
                return Err(refusal("a match on a server cannot be paused, saved, recorded or rewound"));
            }
            Instruction::Net(instruction) => self.carry_out_net(instruction).map_err(refusal)?,
            Instruction::Lua(code) => {
                let result = session.evaluate(&code);
                // What it printed comes before what it returned.
                self.hand_out_events();
                Some(result.map_err(refusal)?).iter().filter(|it| !it.is_empty()).for_each(|it| self.reports.print(it));
            }
            Instruction::Give(name) => return give(session, &name).map(Some).map_err(refusal),
            Instruction::Spawn(name) => return spawn(session, &name, &lens).map(Some).map_err(refusal),
            Instruction::Map { name, bots } => {
                let mut plan =
                    if session.remote.is_some() { Plan::of(&session.sim.world()) } else { self.plan.clone() };
                plan.bots = bots.unwrap_or(plan.bots);
                plan.settings.map = Some(name);
                self.start(plan)?;
            }
            Instruction::Pause => session.clock.paused = !session.clock.paused,
            Instruction::Step(ticks) => session.clock.step(ticks),
            Instruction::Speed(factor) => session.clock.speed = factor,
            Instruction::Inspect(name) => {
                let subject = Subject::named(&name, &session.sim.world(), session.player, &lens).map_err(refusal)?;
                self.tools.inspect(subject);
                // Whoever opened it from the console is still typing there.
                self.tools.console.wants_focus = self.tools.console.is_open && self.tools.console.has_focus;
            }
            Instruction::Set { property, text } => {
                let inspector = &mut self.tools.inspector;
                let subject = inspector.subject.as_ref().ok_or_else(|| refusal("`inspect` an actor first"))?;
                let saved = subject.set(&session.sim, &property, &text);
                let saved = saved.map(|file| format!("Saved {property} = {text} in {}", file.display()));
                return inspector.outcome.insert(saved).clone().map(Some).map_err(refusal);
            }
            Instruction::Show(overlay) => {
                self.tools.toggle(overlay);
                if overlay == Overlay::Navigation
                    && session.remote.is_none()
                    && session.sim.world().navigation().is_none()
                {
                    // It is derived when a script first needs it.
                    session.evaluate("navigation.random_place(vector.zero)").map_err(refusal)?;
                }
            }
            Instruction::Culling(culling) => self.tools.culling = culling,
            Instruction::Save(name) => {
                let path = Kind::Save.locate(&home, &name);
                return session.save(&path).map(|()| Some(format!("Saved {}.", path.display())));
            }
            Instruction::Load { name, needs_its_mods } => {
                return load(session, &Kind::Save.locate(&home, &name), needs_its_mods).map(Some);
            }
            Instruction::Record(name) => session.record(Kind::Replay.locate(&home, &name))?,
            Instruction::Replay(name) => {
                let path = Kind::Replay.locate(&home, &name);
                if !self.watch(&path)?
                    && let Some(session) = &mut self.session
                {
                    session.replay(&path)?;
                    session.clock.paused = false;
                }
            }
            Instruction::Stop if session.stop_playback() || session.stop_recording()? => {}
            Instruction::Stop => return Err(refusal("nothing is being recorded or replayed")),
            Instruction::Rewind => {
                let seconds = session.rewind()? as f64 * TICK_SECONDS;
                session.clock.paused = false;
                self.reports.note(&format!("Went back {seconds:.1} seconds."));
            }
            Instruction::Clear => self.reports.log.clear(),
            Instruction::Help => {
                for (name, arguments, purpose) in COMMANDS {
                    self.reports.note(&format!("{:<31}{purpose}", format!("{name} {arguments}")));
                }
            }
            Instruction::Quit => self.quitting = true,
        }
        Ok(None)
    }
}

fn give(session: &mut Session, name: &str) -> Result<String, String> {
    let mut given = Vec::new();
    for id in find_actors(&session.sim.catalog().definitions, name)? {
        if session.evaluate(&GIVE.replace("ID", &quote(&id)))? == "true" {
            given.push(id);
        }
    }
    match given.is_empty() {
        true => Err(format!("`{name}` was not taken: you have no use for it, or it has no `hand_to` hook")),
        false => Ok(format!("Gave {}.", given.join(", "))),
    }
}

/// It faces the player.
fn spawn(session: &mut Session, name: &str, lens: &Lens) -> Result<String, String> {
    let ids = find_actors(&session.sim.catalog().definitions, name)?;
    let [id] = &ids[..] else { return Err(format!("`{name}` is {} actors; spawn one at a time", ids.len())) };
    let (at, yaw) = (lens.place_ahead(&session.sim.world()), brushfire_sim::angles_of(-lens.ahead()).y);
    let place = format!("position = vec({}, {}, {}), angles = vec(0, {yaw}, 0)", at.x, at.y, at.z);
    let spawned = session.evaluate(&format!("world.spawn({}, {{ {place} }})", quote(id)))?;
    Ok(format!("Spawned {id} as {spawned}."))
}

pub(super) fn load(session: &mut Session, path: &Path, needs_its_mods: bool) -> Result<String, Diagnostic> {
    let remarks = session.load(path, needs_its_mods)?;
    Ok([vec![format!("Loaded {}.", path.display())], remarks].concat().join(" "))
}
