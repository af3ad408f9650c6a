//! `brushfire debug`: serves an editor on standard input and output.

mod breakpoints;
mod target;

use std::sync::Arc;

use brushfire_content::Home;
use serde_json::{Value, json};

use self::breakpoints::Breakpoints;
use self::target::Target;
use crate::protocol::{self, Answer, Output, Request};

/// The requests that only a game can answer.
const FOR_THE_GAME: &str = "continue dataBreakpointInfo evaluate exceptionInfo next pause reverseContinue scopes source \
    stackTrace stepBack stepIn stepOut threads variables";

pub(crate) struct Adapter {
    client: Arc<Output>,
    home: Home,
    is_initialized: bool,
    breakpoints: Breakpoints,
    target: Option<Target>,
}

/// Until the editor disconnects. If it just vanishes, a game that it launched runs on to its end.
pub fn serve(home: Home) {
    let (mut adapter, mut input) = (Adapter::new(std::io::stdout(), home), std::io::stdin().lock());
    while let Some(message) = protocol::read(&mut input) {
        match Request::of(message) {
            Ok(request) if request.command == "disconnect" => return adapter.disconnect(&request),
            Ok(request) => adapter.handle(&request),
            Err((request, problem)) => _ = adapter.client.respond(&request, Err(problem)),
        }
    }
    adapter.target.into_iter().for_each(Target::outlast);
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsHitConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsDataBreakpoints": true,
        "supportsStepBack": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsTerminateRequest": true,
        "supportTerminateDebuggee": true,
        "exceptionBreakpointFilters": [{ "filter": "errors", "label": "Script errors", "default": true }],
    })
}

impl Adapter {
    pub fn new(output: impl std::io::Write + Send + 'static, home: Home) -> Self {
        let client = Arc::new(Output::new(output));
        Self { client, home, is_initialized: false, breakpoints: Breakpoints::default(), target: None }
    }

    /// A failure to write means that the editor has gone, which the next read finds.
    pub fn handle(&mut self, request: &Request) {
        let command = &*request.command;
        let is_for_game = FOR_THE_GAME.split_whitespace().any(|it| it == command);
        if is_for_game && self.target.as_ref().is_some_and(|target| target.forward(request)) {
            return;
        }
        let answer = self.answer(request, is_for_game);
        let has_succeeded = answer.is_ok();
        // The game hears of new breakpoints before the editor can ask for anything that depends on them.
        let is_start = ["launch", "attach", "configurationDone"].contains(&command);
        let configure = || self.target.iter().for_each(|target| target.configure(&self.breakpoints.settings));
        if has_succeeded && !is_start {
            configure();
        }
        let _ = self.client.respond(request, answer);
        if has_succeeded && command == "initialize" {
            let _ = self.client.event("initialized", json!({}));
        } else if has_succeeded && is_start {
            configure();
            self.target.iter_mut().for_each(Target::start_relaying);
        }
    }

    fn answer(&mut self, request: &Request, is_for_game: bool) -> Answer {
        match &*request.command {
            "initialize" if self.is_initialized => return Err("the adapter is initialized already".into()),
            "initialize" if request.arguments["linesStartAt1"] == false => return Err("lines must start at 1".into()),
            "initialize" if request.arguments["pathFormat"].as_str().is_some_and(|it| it != "path") => {
                return Err("the only `pathFormat` is \"path\"".into());
            }
            "initialize" => {
                self.is_initialized = true;
                return Ok(capabilities());
            }
            _ if !self.is_initialized => return Err("send `initialize` first".into()),
            "launch" | "attach" if self.target.is_some() => return Err("this adapter has a game already".into()),
            "launch" => self.target = Some(Target::launch(request.arguments()?, &self.home, &self.client)?),
            "attach" => self.target = Some(Target::attach(request.arguments()?, &self.home, &self.client)?),
            "setBreakpoints" => return self.breakpoints.set_lines(request.arguments()?),
            "setDataBreakpoints" => return Ok(self.breakpoints.set_watches(request.arguments()?)),
            "setExceptionBreakpoints" => self.breakpoints.set_filters(request.arguments()?),
            "configurationDone" => self.breakpoints.settings.is_complete = true,
            "terminate" => self.target.as_ref().ok_or("no game is running")?.terminate(),
            "threads" => return Ok(json!({ "threads": [] })),
            _ if is_for_game => return Err("no game is being debugged".into()),
            other => return Err(format!("there is no request `{other:.80}`")),
        }
        Ok(json!({}))
    }

    fn disconnect(self, request: &Request) {
        if request.arguments["terminateDebuggee"] != false {
            self.target.iter().for_each(Target::terminate);
        }
        let _ = self.client.respond(request, Ok(json!({})));
    }
}
