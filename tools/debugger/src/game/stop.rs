//! Holds a thread at one moment, and answers the editor's questions about it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use brushfire_luau::Realm;
use brushfire_luau::debug::Frame;
use brushfire_session::debugging::{Author, Happening, Hold, Moment, tend_held};
use brushfire_sim::Sim;
use serde::Deserialize;
use serde_json::{Value, json};

use super::link::Link;
use super::triggers::{Goal, Reason, Stride};
use super::variables::Variables;
use crate::protocol::{Answer, Request};

/// How often a held thread does its other duties.
const IDLE: Duration = Duration::from_millis(15);

/// Where to stop on the way back, besides at breakpoints.
#[derive(Clone, Copy)]
pub enum Aim {
    /// The first line that is no deeper in calls than this.
    Line(u32),
    Breakpoint,
}

pub enum Resume {
    Forward(Goal),
    Backward(Aim),
}

pub struct Stop<'a> {
    pub link: &'a Link,
    pub thread: usize,
    pub moment: &'a Moment<'a>,
    pub is_past: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    thread_id: usize,
    #[serde(default)]
    start_frame: usize,
    #[serde(default)]
    levels: usize,
}

impl Stop<'_> {
    pub fn serve(&self, reason: &Reason) -> Resume {
        static STOPS: AtomicU64 = AtomicU64::new(0);
        let frames = self.frames();
        let sim = Sim::behind(self.moment.sandbox);
        let hold = Hold { number: STOPS.fetch_add(1, Relaxed), description: self.description(&frames, &sim), sim };
        let requests = loop {
            match self.link.begin_stop() {
                Some(requests) => break requests,
                None => tend_held(&hold),
            }
            std::thread::sleep(IDLE);
        };
        self.announce(reason, &hold);
        let mut variables = Variables::new(self.moment.sandbox, &frames);
        loop {
            let request = match requests.recv_timeout(IDLE) {
                Ok(request) => request,
                Err(RecvTimeoutError::Timeout) => {
                    tend_held(&hold);
                    continue;
                }
                Err(RecvTimeoutError::Disconnected) => return Resume::Forward(None),
            };
            match self.resume(&request.command, frames.len()) {
                None => self.link.respond(&request, self.answer(&request, reason, &frames, &mut variables)),
                Some(Err(problem)) => self.link.respond(&request, Err(problem)),
                Some(Ok(resume)) => {
                    self.link.end_stop(&requests);
                    self.link.respond(&request, Ok(json!({ "allThreadsContinued": true })));
                    return resume;
                }
            }
        }
    }

    /// A change is noticed at the instruction after it, which may be on the next line. It is shown on its own.
    fn frames(&self) -> Vec<Frame<'_>> {
        let mut frames = Vec::from_iter(self.moment.stack.iter().flat_map(|stack| stack.frames()));
        if let Happening::Change(change) = self.moment.happening {
            match &change.author {
                Author::Script { file, line, .. } => {
                    let writer = frames.iter().position(|it| it.file == *file && it.first_line <= *line);
                    frames.drain(..writer.unwrap_or(0));
                    frames.first_mut().filter(|_| writer.is_some()).into_iter().for_each(|it| it.line = *line);
                }
                Author::Engine(_) => frames.clear(),
            }
        }
        frames
    }

    fn description(&self, frames: &[Frame], sim: &Option<Sim>) -> String {
        let name = |frame: &Frame| frame.file.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let place = frames.first().map_or("in the engine".into(), |it| format!("at {}:{}", name(it), it.line));
        let tick = sim.as_ref().map(|sim| format!(", in tick {}", sim.world().tick())).unwrap_or_default();
        format!("Stopped {place}{tick}{}", if self.is_past { ", in the past" } else { "" })
    }

    fn announce(&self, Reason { kind, text, breakpoints }: &Reason, hold: &Hold) {
        text.iter().filter(|_| *kind != "exception").for_each(|text| self.link.say(text));
        let mut body = json!({
            "reason": kind,
            "description": hold.description,
            "threadId": self.thread,
            "allThreadsStopped": self.link.has_one_thread(),
            "hitBreakpointIds": breakpoints,
        });
        text.iter().for_each(|text| body["text"] = json!(text));
        self.link.event("stopped", body);
    }

    fn resume(&self, command: &str, frames: usize) -> Option<Result<Resume, String>> {
        let (realm, depth) = (self.moment.sandbox.realm(), self.moment.stack.map_or(u32::MAX, |stack| stack.depth()));
        let step = |stride| Resume::Forward(Some((realm, stride)));
        Some(Ok(match command {
            "continue" => Resume::Forward(None),
            "next" => step(Stride::Over(depth)),
            "stepIn" => step(Stride::In),
            "stepOut" if frames > 1 => step(Stride::Out(depth)),
            "stepOut" => step(Stride::ToNextHook(depth)),
            "stepBack" | "reverseContinue" if realm != Realm::Logic => {
                return Some(Err("only the logic can go backwards, not a view script or a screen".into()));
            }
            "stepBack" => Resume::Backward(Aim::Line(depth)),
            "reverseContinue" => Resume::Backward(Aim::Breakpoint),
            _ => return None,
        }))
    }

    fn answer(&self, request: &Request, reason: &Reason, frames: &[Frame], variables: &mut Variables) -> Answer {
        match &*request.command {
            "stackTrace" => self.stack_trace(request.arguments()?, frames),
            "scopes" => variables.scopes(request.arguments()?),
            "variables" => variables.children(request.arguments()?),
            "evaluate" => variables.evaluate(request.arguments()?),
            "dataBreakpointInfo" => Ok(variables.watch(request.arguments()?)),
            "exceptionInfo" if reason.kind == "exception" => {
                Ok(json!({ "exceptionId": "Script error", "description": reason.text, "breakMode": "always" }))
            }
            _ => Err("the game has not stopped on an error".into()),
        }
    }

    /// A frame's id is one more than its place.
    fn stack_trace(&self, Range { thread_id, start_frame, levels }: Range, frames: &[Frame]) -> Answer {
        if thread_id != self.thread {
            return Err("that thread is not stopped".into());
        }
        let mut all = Vec::from_iter(frames.iter().zip(1..).map(|(frame, id)| self.describe(frame, id)));
        if frames.is_empty() {
            all.push(json!({ "id": 1, "name": "The engine", "line": 0, "column": 0, "presentationHint": "label" }));
        }
        let wanted = all.iter().skip(start_frame).take(if levels == 0 { usize::MAX } else { levels });
        Ok(json!({ "stackFrames": Vec::from_iter(wanted), "totalFrames": all.len() }))
    }

    fn describe(&self, frame: &Frame, id: usize) -> Value {
        let script = self.moment.sandbox.library().script(&frame.file).map(|(_, script)| script);
        // Luau keeps only the last part of a name such as `Kick:fire`.
        let heading = script.and_then(|it| it.text.lines().nth(frame.first_line.checked_sub(1)? as usize));
        let written = heading.and_then(|line| Some(line.split_once("function ")?.1.split_once('(')?.0.trim()));
        let name = frame.name.as_deref().map(|name| written.filter(|it| it.ends_with(name)).unwrap_or(name));
        let mut described = json!({ "id": id, "name": name.unwrap_or("function"), "line": frame.line, "column": 1 });
        script.into_iter().for_each(|script| described["source"] = self.link.sources.describe(script));
        described
    }
}
