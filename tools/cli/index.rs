//! `brushfire index`: turns a folder of packs into a site that players install from.

use std::path::PathBuf;

use anyhow::Context;
use brushfire_content::printable;
use brushfire_index::{Address, Release, Site, publish};
use clap::Args;
use serde_json::json;

use crate::options::Common;
use crate::{Verdict, base, output};

#[derive(Args)]
pub struct Arguments {
    /// A folder of packed mods
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The page's heading
    #[arg(long, value_name = "TEXT", default_value = "Mods for Brushfire")]
    title: String,
    /// Where the folder will be. Without it, a script in the page finds that out
    #[arg(long, value_name = "URL")]
    address: Option<Address>,
}

pub fn run(common: &Common, Arguments { folder, title, address }: &Arguments) -> Verdict {
    let base = Release::of(&base::manifest().context("the stock game cannot be read")?);
    let Site { releases, warnings } = publish(folder, title, address.as_ref(), &base)?;
    warnings.iter().for_each(|why| output::remark(format_args!("warning: {}", printable(why))));
    let (count, path) = (releases.len(), folder.display().to_string());
    let mods = Vec::from_iter(releases.iter().map(|it| json!({ "id": it.id, "version": it.version })));
    let text = format!("Wrote index.json and index.html for {count} packs. Put all of {path} on any static web host.");
    output::result(common.json, json!({ "path": path, "mods": mods, "warnings": warnings }), text);
    Ok(true)
}
