//! `brushfire mods`: lists, enables, disables, removes, finds and updates mods.

use std::path::Path;

use anyhow::Result;
use brushfire_content::ship::{self, Installed};
use brushfire_content::{Diagnostic, Home, Library, Location, Origin, printable};
use brushfire_index::Address;
use clap::Subcommand;
use serde_json::json;

use crate::fetching::{build, facts};
use crate::options::Common;
use crate::{Verdict, indexes, output};

#[derive(Subcommand)]
pub enum Action {
    /// Shows each installed mod and whether it runs. The default
    List,
    /// Switches a mod on
    Enable { id: String },
    /// Switches a mod off, and keeps it
    Disable { id: String },
    /// Uninstalls a mod, by moving it to the folder `removed`
    Remove { id: String },
    /// Lists the mods of your indexes that mention all of these words
    Search {
        words: Vec<String>,
        /// Looks in this index instead
        #[arg(long, value_name = "URL")]
        from: Option<Address>,
    },
    /// Brings the mods that came from an index up to date
    Update {
        /// Only these
        #[arg(value_name = "ID")]
        ids: Vec<String>,
    },
    /// Stops using an index. Its mods stay, and are no longer updated
    Forget {
        #[arg(value_name = "URL")]
        index: Address,
    },
}

pub fn run(common: &Common, action: Option<&Action>) -> Verdict {
    let home = Home::locate();
    let (id, status, moved) = match action {
        None | Some(Action::List) => return list(common, &home),
        Some(Action::Search { words, from }) => return indexes::search(common, &home, words, from.as_ref()),
        Some(Action::Update { ids }) => {
            let is_complete = indexes::update(common, &home, ids)?;
            return warn_of_left_out(common).map(|()| is_complete);
        }
        Some(Action::Forget { index }) => return indexes::forget(common, &home, index),
        Some(Action::Enable { id }) => (id, "enabled", ship::set_enabled(&home, id, true).map(|()| Vec::new())?),
        Some(Action::Disable { id }) => (id, "disabled", ship::set_enabled(&home, id, false).map(|()| Vec::new())?),
        Some(Action::Remove { id }) => (id, "removed", ship::remove(&home, id)?),
    };
    let moved: Vec<String> = moved.iter().map(|path| path.display().to_string()).collect();
    let place = if moved.is_empty() { String::new() } else { format!("; its files are at {}", moved.join(" and ")) };
    let facts = json!({ "id": id, "status": status, "moved_to": moved });
    output::result(common.json, facts, format_args!("{id} is {status}{place}"));
    warn_of_left_out(common)?;
    Ok(true)
}

pub fn warn_of_left_out(common: &Common) -> Result<()> {
    common.build()?.library.left_out.iter().flat_map(|it| it.warnings()).for_each(output::remark);
    Ok(())
}

fn list(common: &Common, home: &Home) -> Verdict {
    let library = common.build()?.library;
    let mut installed = ship::list(home);
    let position = |it: &Installed| library.mods.iter().position(|running| running.location == Location::of(&it.path));
    installed.sort_by_key(|it| position(it).unwrap_or(usize::MAX));
    let width = installed.iter().map(|it| it.name().len()).max().unwrap_or(0);
    for it in &installed {
        let (status, problems) = status(&library, it);
        if common.json {
            let mut line = facts(it);
            (line["status"], line["problems"]) = (json!(status), json!(problems));
            output::line(line);
        } else {
            let title = it.manifest.as_ref().map_or("", |manifest| &manifest.name);
            output::line(printable(&format!("{:width$}  {status:8}  {}  {title}", it.name(), build(it))).trim_end());
            for problem in problems {
                output::line(format_args!("    {}", Diagnostic { excerpt: None, ..problem }));
            }
        }
    }
    if installed.is_empty() && !common.json {
        output::line(format_args!("No mods are installed in {}", home.mods().display()));
    }
    Ok(true)
}

/// A word for what becomes of an installed mod, and why.
fn status(library: &Library, installed: &Installed) -> (&'static str, Vec<Diagnostic>) {
    let location = Location::of(&installed.path);
    if let Some(left_out) = library.left_out.iter().find(|it| it.location == location) {
        ("left out", left_out.diagnostics.clone())
    } else if library.at(&installed.path).is_some_and(|it| installed.enabled || it.origin == Origin::Requested) {
        ("enabled", Vec::new())
    } else if installed.enabled {
        let about_it = library.diagnostics.iter().filter(|it| Path::new(&it.file).starts_with(&installed.path));
        ("unused", about_it.cloned().collect())
    } else {
        ("disabled", Vec::new())
    }
}
