//! What the game's threads share with the one that reads from the adapter.

use std::io;
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use brushfire_luau::debug::set_debugger;
use serde_json::{Value, json};

use super::sources::Sources;
use crate::protocol::{Answer, Output, Request};
use crate::settings::Settings;

/// An adapter that reads nothing for this long is taken to have gone.
const WRITING_TIME: Duration = Duration::from_secs(10);
const NOT_STOPPED: &str = "the game is not stopped";

/// Counts the changes of any link's settings, so that no VM takes a new list of breakpoints for one that it has.
static VERSION: AtomicU64 = AtomicU64::new(0);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Link {
    pub sources: Sources,
    stream: TcpStream,
    output: Output,
    settings: Mutex<Arc<Settings>>,
    /// Their names. An id is one more than a place here.
    threads: Mutex<Vec<&'static str>>,
    /// Leads to the one thread that is stopped.
    stopped: Mutex<Option<Sender<Request>>>,
    wants_pause: AtomicBool,
    asked_to_pause_at: Mutex<Instant>,
    is_closed: AtomicBool,
}

impl Link {
    pub fn new(stream: &TcpStream) -> io::Result<Self> {
        stream.set_write_timeout(Some(WRITING_TIME))?;
        VERSION.fetch_add(1, Relaxed);
        let (sources, settings, stopped, wants_pause, is_closed) = Default::default();
        let (output, threads) = (Output::new(stream.try_clone()?), vec!["game"].into());
        let (stream, asked_to_pause_at) = (stream.try_clone()?, Instant::now().into());
        Ok(Self { sources, stream, output, settings, threads, stopped, wants_pause, asked_to_pause_at, is_closed })
    }

    pub fn version(&self) -> u64 {
        VERSION.load(Relaxed)
    }

    pub fn settings(&self) -> Arc<Settings> {
        lock(&self.settings).clone()
    }

    fn set_settings(&self, settings: Settings) {
        *lock(&self.settings) = settings.into();
        VERSION.fetch_add(1, Relaxed);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    pub fn close(&self) {
        let mut stopped = lock(&self.stopped);
        if !self.is_closed() {
            set_debugger(None);
            self.set_settings(Settings { stops_on_errors: false, ..Settings::default() });
            self.is_closed.store(true, Relaxed);
        }
        *stopped = None;
        let _ = self.stream.shutdown(Shutdown::Both);
    }

    pub fn event(&self, event: &str, body: Value) {
        self.output.event(event, body).unwrap_or_else(|_| self.close());
    }

    pub fn respond(&self, request: &Request, answer: Answer) {
        self.output.respond(request, answer).unwrap_or_else(|_| self.close());
    }

    /// A line for the editor's console.
    pub fn say(&self, text: &str) {
        self.event("output", json!({ "category": "console", "output": format!("{text}\n") }));
    }

    pub fn thread_id(&self, name: &'static str) -> usize {
        let mut threads = lock(&self.threads);
        let known = threads.iter().position(|it| *it == name);
        threads.extend(known.is_none().then_some(name));
        known.map_or(threads.len(), |place| place + 1)
    }

    pub fn has_one_thread(&self) -> bool {
        lock(&self.threads).len() == 1
    }

    /// For how long a pause has been wanted, if one is.
    pub fn pause_wanted(&self) -> Option<Duration> {
        self.wants_pause.load(Relaxed).then(|| lock(&self.asked_to_pause_at).elapsed())
    }

    /// The requests for a stopped thread, unless another is stopped. They end when the link closes.
    pub fn begin_stop(&self) -> Option<Receiver<Request>> {
        let (mut stopped, (sender, requests)) = (lock(&self.stopped), channel());
        stopped.is_none().then(|| {
            *stopped = Some(sender).filter(|_| !self.is_closed());
            self.wants_pause.store(false, Relaxed);
            requests
        })
    }

    /// Call before answering the request that ends the stop. Those that came after it are refused.
    pub fn end_stop(&self, requests: &Receiver<Request>) {
        lock(&self.stopped).take();
        requests.try_iter().for_each(|request| self.respond(&request, Err(NOT_STOPPED.into())));
    }

    pub fn handle(&self, message: Request) {
        match &*message.command {
            "configure" => message.arguments().into_iter().for_each(|settings| self.set_settings(settings)),
            _ => message.arguments().into_iter().for_each(|request| self.answer(request)),
        }
    }

    fn answer(&self, request: Request) {
        let answer = match &*request.command {
            "threads" => {
                let threads = lock(&self.threads)
                    .iter()
                    .zip(1..)
                    .map(|(name, id)| json!({ "id": id, "name": name }))
                    .collect::<Vec<_>>();
                Ok(json!({ "threads": threads }))
            }
            "source" => self.sources.content(&request.arguments),
            "pause" => {
                self.respond(&request, Ok(json!({})));
                *lock(&self.asked_to_pause_at) = Instant::now();
                return self.wants_pause.store(lock(&self.stopped).is_none(), Relaxed);
            }
            _ if lock(&self.stopped).as_ref().is_some_and(|thread| thread.send(request.clone()).is_ok()) => return,
            _ => Err(NOT_STOPPED.into()),
        };
        self.respond(&request, answer);
    }
}
