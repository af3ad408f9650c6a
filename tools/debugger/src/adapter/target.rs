//! The game that an adapter has launched or attached to.

use std::io::{self, BufRead, BufReader, Read};
use std::net::{Shutdown, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{JoinHandle, sleep, spawn};
use std::time::{Duration, Instant};

use brushfire_content::Home;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::json;

use crate::discovery;
use crate::protocol::{self, Output, Request};
use crate::settings::Settings;

const COMMANDS: [&str; 7] = ["play", "sim", "test", "serve", "replay", "join", "shot"];
const STARTING_TIME: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(5);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    args: Vec<String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    no_debug: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attach {
    process_id: Option<u32>,
}

/// The requests that the game has yet to answer, by the number that they have for it. None once it has gone.
type Pending = Arc<Mutex<Option<FxHashMap<i64, Request>>>>;

pub struct Target {
    client: Arc<Output>,
    /// None for a game that runs without debugging.
    connection: Option<(TcpStream, Output)>,
    pending: Pending,
    /// None for one that was running already.
    child: Option<Arc<Mutex<Child>>>,
    /// That child's, which it cannot remove if it is killed.
    ticket: Option<PathBuf>,
    relay: Option<JoinHandle<()>>,
}

fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Target {
    fn new(stream: Option<TcpStream>, child: Option<Child>, client: &Arc<Output>) -> Result<Self, String> {
        let connection = stream.map(|it| it.try_clone().map(|writer| (it, Output::new(writer)))).transpose();
        let connection = connection.map_err(|error| error.to_string())?;
        let pending = Arc::new(Mutex::new(connection.as_ref().map(|_| FxHashMap::default())));
        Ok(Self {
            client: client.clone(),
            connection,
            pending,
            child: child.map(|it| Arc::new(it.into())),
            ticket: None,
            relay: None,
        })
    }

    pub fn launch(Launch { args, cwd, no_debug }: Launch, home: &Home, client: &Arc<Output>) -> Result<Self, String> {
        if !args.iter().any(|it| COMMANDS.contains(&&**it)) {
            return Err(format!("`args` must be a command line of one of these: {}", COMMANDS.join(", ")));
        }
        if let Some(folder) = cwd.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(format!("`cwd` is {}, which is no folder", folder.display()));
        }
        let failure = |error: io::Error| format!("cannot start the game: {error}");
        let mut command = Command::new(std::env::current_exe().map_err(failure)?);
        command.args((!no_debug).then_some("--await-debugger")).args(args).current_dir(cwd.unwrap_or(".".into()));
        command.env("BRUSHFIRE_HOME", std::path::absolute(home.root()).map_err(failure)?);
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failure)?;
        let stream = (!no_debug).then(|| await_game(&mut child, home)).transpose()?;
        let ticket = Some(discovery::path(home, child.id()));
        Ok(Self { ticket, ..Self::new(stream, Some(child), client)? })
    }

    pub fn attach(Attach { process_id }: Attach, home: &Home, client: &Arc<Output>) -> Result<Self, String> {
        let mut problem =
            "no game is waiting for a debugger; type `debug` at its console, or start it with --debuggable".to_owned();
        for path in process_id.map_or_else(|| discovery::all(home), |id| vec![discovery::path(home, id)]) {
            match discovery::connect(&path) {
                Ok(stream) => return Self::new(Some(stream), None, client),
                // It was left by a game that was killed.
                Err(error) if error.kind() == io::ErrorKind::ConnectionRefused => _ = std::fs::remove_file(path),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => problem = format!("cannot attach: {error}"),
            }
        }
        Err(problem)
    }

    pub fn configure(&self, settings: &Settings) {
        let message = json!({ "type": "request", "command": "configure", "arguments": settings });
        self.connection.iter().for_each(|(_, game)| _ = game.send(message.clone()));
    }

    /// Says whether an answer will come.
    pub fn forward(&self, request: &Request) -> bool {
        let Some((_, game)) = &self.connection else { return false };
        let is_there =
            lock(&self.pending).as_mut().map(|pending| pending.insert(request.seq, request.clone())).is_some();
        // The game's answer has to name the editor's number, and `send` puts its own in `seq`.
        let _ = game.send(json!({ "type": "request", "command": "forward", "arguments": request }));
        is_there
    }

    /// Passes on all that the game says and prints, and then its end.
    pub fn start_relaying(&mut self) {
        if self.relay.is_some() {
            return;
        }
        let (client, child, pending) = (self.client.clone(), self.child.clone(), self.pending.clone());
        let stream = self.connection.as_ref().and_then(|(stream, _)| stream.try_clone().ok());
        let ticket = self.ticket.clone();
        let pipes = child.as_ref().map(|child| {
            let child = &mut *lock(child);
            [
                child.stdout.take().map(|it| relay_lines(it, "stdout", &client)),
                child.stderr.take().map(|it| relay_lines(it, "stderr", &client)),
            ]
        });
        self.relay = Some(spawn(move || {
            stream.into_iter().for_each(|stream| relay_messages(stream, &pending, &client));
            pipes.into_iter().flatten().flatten().for_each(|thread| _ = thread.join());
            if let Some(code) = child.map(|child| exit_code(&child)) {
                ticket.into_iter().for_each(|path| _ = std::fs::remove_file(path));
                let _ = client.event("exited", json!({ "exitCode": code }));
            }
            let _ = client.event("terminated", json!({}));
        }));
    }

    /// A game that was running already is only let go of.
    pub fn terminate(&self) {
        self.child.iter().for_each(|child| _ = lock(child).kill());
        self.ticket.iter().for_each(|path| _ = std::fs::remove_file(path));
        self.hang_up();
    }

    fn hang_up(&self) {
        self.connection.iter().for_each(|(stream, _)| _ = stream.shutdown(Shutdown::Both));
    }

    /// Lets the game run on, and reads what it prints until it ends.
    pub fn outlast(mut self) {
        self.hang_up();
        self.start_relaying();
        self.relay.into_iter().for_each(|thread| _ = thread.join());
    }
}

fn await_game(child: &mut Child, home: &Home) -> Result<TcpStream, String> {
    let (path, began) = (discovery::path(home, child.id()), Instant::now());
    while child.try_wait().is_ok_and(|status| status.is_none()) && began.elapsed() < STARTING_TIME {
        if let Ok(stream) = discovery::connect(&path) {
            return Ok(stream);
        }
        sleep(POLL);
    }
    let (_, mut said) = (child.kill().and_then(|()| child.wait()), String::new());
    child.stderr.iter_mut().for_each(|errors| _ = errors.read_to_string(&mut said));
    child.stdout.iter_mut().for_each(|output| _ = output.read_to_string(&mut said));
    Err(format!("the game did not start: {}", said.trim()))
}

fn relay_messages(stream: TcpStream, pending: &Pending, client: &Output) {
    let mut input = BufReader::new(stream);
    while let Some(Ok(message)) = protocol::read(&mut input) {
        lock(pending)
            .iter_mut()
            .zip(message["request_seq"].as_i64())
            .for_each(|(pending, seq)| _ = pending.remove(&seq));
        let _ = client.send(message);
    }
    let unanswered = lock(pending).take().unwrap_or_default();
    unanswered.values().for_each(|request| _ = client.respond(request, Err("the game has ended".into())));
}

fn relay_lines(pipe: impl Read + Send + 'static, category: &'static str, client: &Arc<Output>) -> JoinHandle<()> {
    let client = client.clone();
    spawn(move || {
        for line in BufReader::new(pipe).split(b'\n').map_while(Result::ok) {
            let _ = client
                .event("output", json!({ "category": category, "output": String::from_utf8_lossy(&line) + "\n" }));
        }
    })
}

/// It does not hold the lock while it waits, or nobody could end the game. One that was killed gives 1.
fn exit_code(child: &Mutex<Child>) -> i32 {
    loop {
        let status = lock(child).try_wait();
        match status {
            Ok(None) => sleep(POLL),
            status => return status.ok().flatten().and_then(|it| it.code()).unwrap_or(1),
        }
    }
}
