//! Shows the modder's tools, and carries out their instructions.

use std::time::Duration;

use brushfire_content::Diagnostic;
use brushfire_devtools::{Instruction, NetInstruction, Overlay, Picker, Selection, TimeInstruction, ToolContext, help};
use brushfire_net::Hosting;
use brushfire_render::Camera;
use brushfire_session::{ConnectRequest, Intervention, MatchSetup, ServerCommand, Session, StoredKind};
use brushfire_sim::commands::find_actors;
use brushfire_sim::{Sim, TICK_SECONDS, angles_of};
use brushfire_view::Viewpoint;
use glam::Vec3;

use super::Game;

/// What to tell the player, if anything.
type Outcome = Result<Option<String>, Diagnostic>;

fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("console", message)
}

impl Game {
    pub(super) fn picker(&self) -> Picker {
        let is_free = matches!(self.view.viewpoint, Viewpoint::Free { .. });
        let viewer = self.frame().and_then(|frame| frame.player).filter(|_| !is_free);
        Picker { camera: self.view.world.scene.camera, picture: self.view.gui.context.content_rect(), viewer }
    }

    /// Call once the frame's scene is composed.
    pub(super) fn run_tools(&mut self, gui: &egui::Context, elapsed: Duration) {
        let (picker, saves, away) = (self.picker(), self.mods.home.saves(), self.wants_pointer() || self.unfocused);
        // A new match or a server has taken the camera back.
        if self.tools.editor.is_open && !matches!(self.view.viewpoint, Viewpoint::Free { .. }) {
            self.set_editing(false);
        }
        let Some(session) = &mut self.session else { return };
        if let Some(local) = session.local() {
            local.timeline.away = away;
            local.tend_recording();
        }
        let previewer = self.view.world.previewer(self.view.assets());
        let (scene, stats, log) = (&mut self.view.world.scene, &self.view.stats, &self.reports.log);
        let view_scripts = self.view.scripts.spent();
        let line = {
            let renderer = &mut *self.view.renderer.borrow_mut();
            let context = ToolContext {
                session,
                scene,
                picker,
                previewer,
                renderer,
                stats,
                view_scripts,
                log,
                saves: &saves,
                elapsed,
            };
            self.tools.show(gui, context)
        };
        line.into_iter().for_each(|line| self.enter_line(&line));
        self.handle_notices();
        self.pursue_why();
        // One a frame, so that each has the picture that the last one led to, to aim in.
        if let Some(instruction) = self.tools.queue.pop_front() {
            let outcome = self.leave_past_after(|game| game.carry_out(instruction));
            self.dispatch_events();
            self.handle_notices();
            match outcome {
                Ok(None) => {}
                Ok(Some(done)) if self.tools.is_open() => self.reports.note(&done),
                Ok(Some(done)) => self.reports.announce(&done),
                Err(problem) if self.tools.is_open() => self.reports.diagnose([problem]),
                Err(problem) => self.reports.refuse(&[problem]),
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

    fn carry_out(&mut self, instruction: Instruction) -> Outcome {
        let (picker, is_remote) = (self.picker(), self.remote().is_some());
        let Some(session) = &mut self.session else { return Ok(None) };
        let Some(frame) = session.frame() else { return Ok(None) };
        match instruction {
            Instruction::Time(instruction) => return self.carry_out_time(instruction),
            Instruction::Net(instruction) => self.carry_out_net(instruction).map_err(refusal)?,
            Instruction::Line(line) => {
                let is_command = frame.sim.catalog().command(&line).is_some();
                let answer = session.intervene(Intervention::Line(line));
                // What it printed comes before what it returned.
                self.dispatch_events();
                match Some(answer.map_err(refusal)?).filter(|answer| !answer.is_empty()) {
                    answer if is_command => return Ok(answer),
                    answer => answer.iter().for_each(|answer| self.reports.print(answer)),
                }
            }
            Instruction::Spawn(name) => {
                let spawn = spawn_ahead(frame.sim, &name, &picker).map_err(refusal)?;
                return session.intervene(spawn).map(Some).map_err(refusal);
            }
            Instruction::Map { name, bots } => {
                let mut setup = MatchSetup::of(&frame.sim.world());
                (setup.settings.map, setup.bots) = (Some(name), bots.unwrap_or(setup.bots));
                self.start(setup)?;
            }
            Instruction::Inspect(name) => {
                let selection = Selection::named(&name, &frame.sim.world(), frame.player, &picker);
                self.tools.inspect(selection.map_err(refusal)?);
                // Whoever opened it from the console is still typing there.
                self.tools.console.wants_focus = self.tools.console.is_open && self.tools.console.has_focus;
            }
            Instruction::Set { property, text, gesture } => {
                let selection =
                    self.tools.inspector.selection.as_ref().ok_or_else(|| refusal("`inspect` an actor first"))?;
                let saved =
                    selection.set(frame.sim, &property, &text).map(|it| (format!("Set {property} = {text}"), it));
                let told = self.tools.edits.record(&frame.sim.catalog().library, saved, gesture).map_err(refusal)?;
                return Ok(gesture.is_none().then_some(told));
            }
            Instruction::Level(edit) => {
                let saved = self.tools.editor.save(frame.sim, edit);
                return self.tools.edits.record(&frame.sim.catalog().library, saved, None).map(Some).map_err(refusal);
            }
            Instruction::Undo | Instruction::Redo => {
                self.tools.inspector.adjusters.forget();
                let edits = &mut self.tools.edits;
                return if instruction == Instruction::Undo { edits.undo() } else { edits.redo() }
                    .map(Some)
                    .map_err(refusal);
            }
            Instruction::Edit if is_remote => {
                return Err(refusal("`leave` the server to edit the world"));
            }
            Instruction::Edit => self.set_editing(!self.tools.editor.is_open),
            Instruction::Why { actor, value } => self.ask_why(actor, &value).map_err(refusal)?,
            Instruction::Debug => {
                return brushfire_debugger::game::listen(&self.mods.home)
                    .map(Some)
                    .map_err(|it| refusal(format!("{it:#}")));
            }
            Instruction::Show(overlay) => {
                self.tools.toggle(overlay);
                let needs_graph = overlay == Overlay::Navigation && frame.sim.world().navigation().is_none();
                if let Some(local) = session.local().filter(|_| needs_graph) {
                    local.intervene(Intervention::Navigation).map_err(refusal)?;
                }
            }
            Instruction::Culling(culling) => self.tools.culling = culling,
            Instruction::Clear => self.reports.log.clear(),
            Instruction::Help => help(frame.sim.catalog()).iter().for_each(|row| self.reports.note(row)),
            Instruction::Quit => self.quitting = true,
        }
        Ok(None)
    }

    /// The camera leaves the player while the world editor is open.
    pub(super) fn set_editing(&mut self, is_open: bool) {
        (self.tools.editor.is_open, self.tools.editor.is_flying) = (is_open, false);
        let picker = self.picker();
        let position = self.frame().filter(|_| picker.viewer.is_some()).map(|it| picker.place_behind(&it.sim.world()));
        let camera = Camera { position: position.unwrap_or(picker.camera.position), ..picker.camera };
        self.view.viewpoint = if is_open { Viewpoint::free_at(&camera) } else { Viewpoint::FirstPerson };
    }

    fn carry_out_time(&mut self, instruction: TimeInstruction) -> Outcome {
        let Some(Session::Local(local)) = &mut self.session else {
            return Err(refusal("a match on a server cannot be paused, saved, recorded or rewound"));
        };
        let home = &self.mods.home;
        match instruction {
            TimeInstruction::Pause => local.clock.paused = !local.clock.paused,
            TimeInstruction::Step(ticks) => local.clock.step(ticks),
            TimeInstruction::Speed(factor) => local.clock.speed = factor,
            TimeInstruction::Save(name) => {
                let path = StoredKind::Save.locate(home, &name);
                return self.save(path).map(Some);
            }
            TimeInstruction::Load { name, needs_its_mods } => {
                let path = StoredKind::Save.locate(home, &name);
                return self.load(&path, needs_its_mods).map(Some);
            }
            TimeInstruction::Record(name) => local.record(StoredKind::Replay.locate(home, &name))?,
            TimeInstruction::Replay(name) => {
                let path = StoredKind::Replay.locate(home, &name);
                if !self.watch(&path)?
                    && let Some(local) = self.local()
                {
                    local.replay(&path)?;
                    local.clock.paused = false;
                }
            }
            TimeInstruction::Stop if local.stop_playback() || local.stop_recording()? => {}
            TimeInstruction::Stop => return Err(refusal("nothing is being recorded or replayed")),
            TimeInstruction::Seek(number) => self.seek(number)?,
            TimeInstruction::Back(seconds) => {
                let now = local.runner.sim.journal().position();
                self.seek(now.saturating_add_signed(-(seconds / TICK_SECONDS).round() as i64))?;
            }
            TimeInstruction::Report(name) => {
                let path = StoredKind::Replay.locate(home, &name);
                let saved = format!("Saved {}. Send it to the mod's author.", path.display());
                return local.save_failure(path).map(|()| Some(saved));
            }
            TimeInstruction::Rewind => {
                let seconds = local.rewind()? as f64 * TICK_SECONDS;
                local.clock.paused = false;
                self.reports.note(&format!("Went back {seconds:.1} seconds."));
            }
        }
        Ok(None)
    }

    /// Typing it is the player's own yes.
    fn carry_out_net(&mut self, instruction: NetInstruction) -> Result<(), String> {
        let Some(Session::Remote(remote)) = &mut self.session else {
            let (match_setup, max_players) = (self.launcher.match_setup.clone(), Hosting::DEFAULT_MAX_PLAYERS);
            return self.start_connecting(match instruction {
                NetInstruction::Join { address, password } => ConnectRequest::Join { address, password },
                NetInstruction::Host { address, password } => {
                    ConnectRequest::Host { match_setup, address, password, max_players, opens_port: false }
                }
                _ => return Err("this needs a server: `host` or `join` one".into()),
            });
        };
        let mut conditions = remote.client.joining().conditions;
        match instruction {
            NetInstruction::Join { .. } | NetInstruction::Host { .. } => return Err("`leave` this server first".into()),
            NetInstruction::Leave => {
                self.leave_server();
                return Ok(());
            }
            NetInstruction::Server(line) => remote.own_server()?.send(ServerCommand::Line(line)),
            NetInstruction::Predict(wanted) => {
                remote.client.predicts = wanted.unwrap_or(!remote.client.predicts);
                // The player's time jumps by the lead.
                self.view.forget_time();
            }
            NetInstruction::Lag(lag) => conditions.lag = lag,
            NetInstruction::ToggleLag(lag) => conditions.lag = if conditions.lag == lag { Duration::ZERO } else { lag },
            NetInstruction::Jitter(jitter) => conditions.jitter = jitter,
            NetInstruction::Bandwidth(kilobits) => conditions.bandwidth = kilobits,
            NetInstruction::Loss(share) => conditions.loss = share,
        }
        remote.client.set_conditions(conditions);
        Ok(())
    }
}

/// Where the player aims, facing them.
fn spawn_ahead(sim: &Sim, name: &str, picker: &Picker) -> Result<Intervention, String> {
    let found = <[_; 1]>::try_from(find_actors(&sim.catalog().definitions, name)?);
    let [definition] = found.map_err(|ids| format!("`{name}` is {} actors; spawn one at a time", ids.len()))?;
    let (position, angles) = (picker.place_ahead(&sim.world()), Vec3::Y * angles_of(-picker.ahead()).y);
    Ok(Intervention::Spawn { definition, position, angles })
}
