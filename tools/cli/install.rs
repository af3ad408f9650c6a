//! `brushfire install`: puts a mod among the player's own, switched on.

use std::path::Path;

use brushfire_content::{Home, printable, ship};
use serde_json::json;

use crate::options::Common;
use crate::{Verdict, mods, output};

pub fn run(common: &Common, source: &Path) -> Verdict {
    let ship::Installation { manifest, digest, path, replaced } = match ship::install(&Home::locate(), source) {
        Ok(installation) => installation,
        Err(errors) if common.json => return Ok(output::report(common.json, &errors)),
        Err(errors) => {
            output::diagnostics(&errors);
            anyhow::bail!("nothing was installed");
        }
    };
    let (id, version) = (&manifest.id, manifest.version.to_string());
    if common.json {
        let (digest, path) = (digest.to_string(), path.display().to_string());
        let replaced: Vec<_> = replaced.iter().map(mods::facts).collect();
        output::line(json!({ "id": id, "version": version, "digest": digest, "path": path, "replaced": replaced }));
    } else {
        output::line(format_args!("Installed {id} {version} ({digest}) as {}", path.display()));
        for earlier in &replaced {
            let moved =
                if earlier.path == path { String::new() } else { format!(", now at {}", earlier.path.display()) };
            let how = if earlier.digest == Some(digest) { "an identical copy" } else { "a different build" };
            output::line(format_args!("It replaces {how}, {}{moved}", mods::build(earlier)));
        }
        for game in &manifest.content {
            output::line(format_args!("It uses the art of {}, and shows placeholders without it", printable(game)));
        }
    }
    mods::warn_of_left_out(common)?;
    Ok(true)
}
