//! The half inside a game. It listens only when asked, only on loopback, and for one adapter at a time.

mod link;
mod live;
mod sources;
mod stop;
mod travel;
mod triggers;
mod variables;

use std::io::BufReader;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use brushfire_content::Home;
use brushfire_luau::debug::set_debugger;
use brushfire_session::debugging::Tracer;

use self::link::{Link, lock};
use self::live::Live;
use crate::discovery::{self, Ticket};
use crate::protocol::{self, Request};

/// How long a game that was launched for an adapter waits for it to connect.
const CONNECTING_TIME: Duration = Duration::from_secs(30);

/// The file that says where this game listens, once it does.
static TICKET: Mutex<Option<PathBuf>> = Mutex::new(None);
/// To the adapter that is attached, or that last was.
static LINK: Mutex<Option<Arc<Link>>> = Mutex::new(None);

/// Lets an adapter attach from now on. Returns what to tell the user.
pub fn listen(home: &Home) -> Result<String> {
    let (mut written, process) = (lock(&TICKET), std::process::id());
    if written.is_none() {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen for a debugger")?;
        let (ticket, path) = (Ticket::new(listener.local_addr()?.port())?, discovery::path(home, process));
        ticket.write(&path).with_context(|| format!("cannot write {}", path.display()))?;
        *written = Some(path);
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = admit(stream, &ticket)));
    }
    Ok(format!("A debugger can now attach to this game, which is process {process}."))
}

fn admit(mut stream: TcpStream, ticket: &Ticket) -> std::io::Result<()> {
    if ticket.admit(&mut stream, || lock(&LINK).as_ref().is_none_or(|link| link.is_closed()))? {
        let link = lock(&LINK).insert(Arc::new(Link::new(&stream)?)).clone();
        let shared = link.clone();
        set_debugger(Some(Arc::new(move |thread| Tracer::new(Live::new(shared.clone(), thread)))));
        std::thread::spawn(move || {
            let mut input = BufReader::new(stream);
            while let Some(Ok(request)) = protocol::read(&mut input).map(Request::of) {
                link.handle(request);
            }
            link.close();
        });
    }
    Ok(())
}

/// Waits until an adapter has sent its breakpoints, or has gone again.
pub fn await_adapter() {
    let began = Instant::now();
    let is_over = |link: &Arc<Link>| link.is_closed() || link.settings().is_complete;
    while !lock(&LINK).as_ref().map_or(began.elapsed() > CONNECTING_TIME, is_over) {
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Lets go of the adapter, so that a script which it holds runs on. Call it before the program ends.
pub fn hang_up() {
    lock(&LINK).iter().for_each(|link| link.close());
    lock(&TICKET).take().into_iter().for_each(|path| _ = std::fs::remove_file(path));
}
