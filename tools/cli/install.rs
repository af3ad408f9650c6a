//! `brushfire install`: puts a mod among the player's own, switched on.

use std::path::{Path, PathBuf};

use anyhow::Context;
use brushfire_content::{Home, ship};
use brushfire_index::{Address, Index, Origins, Plan, Planner};
use clap::Args;

use crate::options::Common;
use crate::{Verdict, base, fetching, mods, output};

#[derive(Args)]
pub struct Arguments {
    /// A mod's folder, .pk3 or .zip; the web address of a pack; or with --from, an id or ID@VERSION
    #[arg(value_name = "MOD")]
    source: PathBuf,
    /// The address of an index, which is remembered for `mods search` and `mods update`
    #[arg(long, value_name = "URL")]
    from: Option<Address>,
}

pub fn run(common: &Common, Arguments { source, from }: &Arguments) -> Verdict {
    let (home, text) = (Home::locate(), source.to_string_lossy());
    let done = match from {
        Some(index) => install_from_index(common, &home, &text, index),
        None if Address::is_meant(&text) => install_pack(common, &home, &text),
        None => return install_file(common, &home, source),
    };
    done.context("nothing was installed")?;
    mods::warn_of_left_out(common).map(|()| true)
}

fn install_from_index(common: &Common, home: &Home, wanted: &str, index: &Address) -> anyhow::Result<()> {
    let plan = Planner::new(home, base::manifest().as_ref())?.install(wanted, &Index::fetch(index)?)?;
    if plan.is_empty() {
        output::remark(format_args!("`{wanted}` is installed already, in the newest version that fits."));
    }
    fetching::carry_out(common, home, &plan)?;
    Ok(Origins::change(home, |origins| origins.remember(index))?)
}

fn install_pack(common: &Common, home: &Home, address: &str) -> anyhow::Result<()> {
    let (address, planner) = (address.parse()?, Planner::new(home, base::manifest().as_ref())?);
    let scratch = Plan::scratch_folder(home)?;
    output::remark(format_args!("Fetching {address}"));
    let plan = fetching::with_bar(|progress| planner.install_pack(&address, scratch.path(), progress))?;
    fetching::carry_out(common, home, &plan)
}

fn install_file(common: &Common, home: &Home, source: &Path) -> Verdict {
    match ship::install(home, source) {
        Ok(installation) => fetching::report(common, &installation),
        Err(errors) if common.json => return Ok(output::report(common.json, &errors)),
        Err(errors) => {
            output::diagnostics(&errors);
            let is_id = !source.exists() && brushfire_content::mod_id(&source.to_string_lossy()).is_ok();
            anyhow::bail!(
                "nothing was installed{}",
                if is_id { "; for a mod in an index, add --from URL" } else { "" }
            );
        }
    }
    mods::warn_of_left_out(common).map(|()| true)
}
