//! `brushfire mods search`, `update` and `forget`.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use brushfire_content::{Home, one_line, printable, suggestion};
use brushfire_index::{Address, Index, Origins, Planner, Release, size_in_words};
use serde_json::json;

use crate::options::Common;
use crate::{Verdict, base, editor, fetching, output};

/// Reports those that cannot be read, so that one dead site holds up no other. Also says whether all could.
fn fetch_all<'a>(addresses: impl IntoIterator<Item = &'a Address>) -> (Vec<Index>, bool) {
    let addresses = BTreeSet::from_iter(addresses);
    let indexes = Vec::from_iter(addresses.iter().filter_map(|it| Index::fetch(it).inspect_err(output::failure).ok()));
    let is_complete = indexes.len() == addresses.len();
    (indexes, is_complete)
}

pub fn search(common: &Common, home: &Home, words: &[String], from: Option<&Address>) -> Verdict {
    let (origins, planner) = (Origins::load(home)?, Planner::new(home, None)?);
    let addresses = from.map_or_else(|| origins.indexes().collect(), |it| vec![it]);
    ensure!(!addresses.is_empty(), "you have no index yet; name one with --from URL");
    let (indexes, is_complete) = fetch_all(addresses);
    let found =
        indexes.iter().flat_map(|index| index.latest().filter(|it| it.mentions(words)).map(move |it| (index, it)));
    let found = Vec::from_iter(found);
    for (index, release @ Release { id, version, name, description, size, .. }) in &found {
        let (source, installed) = (index.source.to_string(), planner.installed(id).map(|it| &it.version));
        let mut facts = json!(release);
        (facts["index"], facts["installed"]) = (json!(source), json!(installed));
        let have = installed.map(|version| format!(", you have {version}")).unwrap_or_default();
        let heading = printable(&format!("{id} {version}  {} ({}{have})", one_line(name, 80), size_in_words(*size)));
        let about =
            Some(one_line(description, 400)).filter(|it| !it.is_empty()).map(|it| format!("    {}\n", printable(&it)));
        let line = format!("brushfire install {id} --from {}", editor::shell_word(&source));
        output::result(common.json, facts, format_args!("{heading}\n{}    {line}", about.unwrap_or_default()));
    }
    if found.is_empty() && is_complete {
        output::remark("No mod matches.");
    }
    Ok(is_complete)
}

pub fn update(common: &Common, home: &Home, ids: &[String]) -> Verdict {
    let base = base::manifest();
    let planner = Planner::new(home, base.as_ref())?;
    let ids = Vec::from_iter(ids.iter().map(|id| id.to_lowercase()));
    for id in &ids {
        let hint = suggestion(id, planner.updatable().map(|(it, _)| &*it.id));
        ensure!(planner.origin(id).is_some(), "no installed mod `{id}` came from an index{hint}");
    }
    let wanted = Vec::from_iter(planner.updatable().filter(|(it, _)| ids.is_empty() || ids.contains(&it.id)));
    let (indexes, is_complete) = fetch_all(wanted.iter().map(|(_, origin)| *origin));
    let (indexes, wanted) = (Vec::from_iter(&indexes), Vec::from_iter(wanted.iter().map(|(it, _)| &*it.id)));
    let plan = planner.update(&wanted, &indexes).context("nothing was updated")?;
    fetching::carry_out(common, home, &plan).context("nothing was updated")?;

    let held_back = Planner::new(home, base.as_ref())?.held_back(&wanted, &indexes);
    held_back.iter().for_each(|why| output::remark(format_args!("warning: {}", printable(why))));
    if plan.is_empty() && held_back.is_empty() && is_complete {
        output::remark(if wanted.is_empty() { "No installed mod came from an index." } else { "All are up to date." });
    }
    Ok(is_complete)
}

pub fn forget(common: &Common, home: &Home, index: &Address) -> Verdict {
    let known = Vec::from_iter(Origins::load(home)?.indexes().map(Address::as_str)).join(" and ");
    let known = if known.is_empty() { "you have none" } else { &known };
    ensure!(Origins::change(home, |origins| origins.forget(index))?, "{index} is not one of your indexes: {known}");
    output::result(common.json, json!({ "index": index, "status": "forgotten" }), format_args!("{index} is forgotten"));
    Ok(true)
}
