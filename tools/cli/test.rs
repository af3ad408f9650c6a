//! `brushfire test`: runs a mod's Lua tests.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use brushfire_content::{Diagnostic, Home, printable};
use brushfire_session::MatchFrame;
use brushfire_session::Persistence;
use brushfire_session::testing::{self, Drawing, Outcome, TestHost, Unheard};
use brushfire_sim::{ActorId, Program};
use brushfire_view::HeadlessViews;
use clap::Args;
use serde_json::json;

use crate::options::{Common, usable};
use crate::{Verdict, output};

#[derive(Args)]
pub struct Arguments {
    /// The mod's folder or archive
    #[arg(value_name = "MOD")]
    path: PathBuf,
    /// Runs only the tests whose name or file has this text in it
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The time that one test may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    time_limit: u32,
    /// Keeps what `t:picture` takes in this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Keeps the mods' `storage` in this folder. Otherwise it starts empty, and nothing is kept
    #[arg(long, value_name = "DIR")]
    storage: Option<PathBuf>,
}

struct Terminal {
    json: bool,
    is_muted: bool,
    only: String,
    time_limit: Duration,
    began: Cell<Instant>,
    passed: Cell<usize>,
    failed: Cell<usize>,
    /// Most warnings are about the map or the art, and would come again with every test.
    warned: RefCell<HashSet<Diagnostic>>,
    pictures: Option<PathBuf>,
    /// Made when a test first draws.
    views: RefCell<Option<HeadlessViews>>,
}

impl Terminal {
    fn new(json: bool, only: Option<String>, time_limit: Duration, pictures: Option<PathBuf>) -> Self {
        let (only, began, (passed, failed, warned, views)) =
            (only.unwrap_or_default(), Instant::now().into(), Default::default());
        Self { json, is_muted: false, only, time_limit, began, passed, failed, warned, pictures, views }
    }
}

impl TestHost for Terminal {
    fn begin(&self) {
        self.views.borrow_mut().iter_mut().for_each(HeadlessViews::clear);
        self.began.set(Instant::now());
    }

    fn is_out_of_time(&self) -> bool {
        self.began.get().elapsed() > self.time_limit
    }

    fn wants(&self, file: &str, name: &str) -> bool {
        file.contains(&self.only) || name.contains(&self.only)
    }

    fn print(&self, line: &str) {
        if !self.is_muted {
            output::printed(line);
        }
    }

    fn draw(&self, frame: MatchFrame, player: ActorId, unheard: &Unheard) -> Result<Drawing, String> {
        let new = || HeadlessViews::new(frame.sim.catalog().library.clone(), Home::locate());
        self.views.borrow_mut().get_or_insert_with(new).draw(frame, player, unheard).map_err(|problem| problem.message)
    }

    fn picture(&self, player: ActorId, name: &str) -> Result<Vec<Diagnostic>, String> {
        let Some(views) = &mut *self.views.borrow_mut() else { return Ok(Vec::new()) };
        let (image, diagnostics) = views.picture(player).map_err(|error| error.to_string())?;
        let keep = |folder: &PathBuf| {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            output::file(&folder.join(format!("{name}.png")), &image.to_png())
        };
        self.pictures.iter().try_for_each(keep).map(|()| diagnostics).map_err(|error| format!("{error:#}"))
    }

    fn muted(&self) -> Rc<dyn TestHost> {
        Rc::new(Self { is_muted: true, ..Self::new(false, None, self.time_limit, None) })
    }

    fn finished(&self, outcome: Outcome) {
        let (Outcome { file, name, diagnostics }, passed) = (&outcome, outcome.passed());
        if passed { &self.passed } else { &self.failed }.update(|count| count + 1);
        let facts = json!({ "file": file, "test": name, "passed": passed, "diagnostics": diagnostics });
        let title = printable(if name.is_empty() { file } else { name });
        output::result(self.json, facts, format_args!("{} {title}", if passed { "ok    " } else { "FAILED" }));
        let is_news = |it: &&Diagnostic| it.is_error() || self.warned.borrow_mut().insert((*it).clone());
        diagnostics.iter().filter(is_news).for_each(output::remark);
    }
}

pub fn run(common: &Common, arguments: &Arguments) -> Verdict {
    let (library, id) = common.library_around(&arguments.path)?;
    let (program, errors) = usable(Program::build_around(library.clone(), |_| false))?;
    let Some(tested) = id.and_then(|id| library.get(&id)).filter(|_| errors == 0) else {
        bail!("{} cannot be tested until it loads", arguments.path.display());
    };
    let time_limit = Duration::from_secs(arguments.time_limit.into());
    let terminal = Rc::new(Terminal::new(common.json, arguments.only.clone(), time_limit, arguments.pictures.clone()));
    for problem in tested.unreadable_tests() {
        terminal.finished(Outcome { file: &problem.file, name: "", diagnostics: vec![problem.clone()] });
    }
    testing::run(program, &tested.id, terminal.clone(), Persistence::of_storage(arguments.storage.clone()))?;

    let (passed, failed) = (terminal.passed.get(), terminal.failed.get());
    if let Some(only) = arguments.only.as_ref().filter(|_| passed + failed == 0 && !tested.tests.is_empty()) {
        bail!("no test has `{}` in its name or its file's", printable(only));
    }
    ensure!(passed + failed > 0, "no test ran: they go in tests/*.lua, as test(\"name\", function(t) … end)");
    let facts = json!({ "passed": passed, "failed": failed });
    output::result(common.json, facts, format_args!("{passed} passed, {failed} failed"));
    Ok(failed == 0)
}
