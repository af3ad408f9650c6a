//! Shows what an install will fetch, how far it has got, and what it did.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use anyhow::Result;
use brushfire_content::ship::{Installation, Installed};
use brushfire_content::{Home, printable};
use brushfire_index::{Plan, Progress, Source};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::options::Common;
use crate::output;

pub fn carry_out(common: &Common, home: &Home, plan: &Plan) -> Result<()> {
    let downloads = plan.steps.iter().filter(|it| matches!(it.source, Source::Web(_)));
    downloads.for_each(|step| output::remark(format_args!("Fetching {step}")));
    if !plan.is_empty() {
        with_bar(|progress| plan.carry_out(home, progress))?.iter().for_each(|it| report(common, it));
        plan.switched_on.iter().for_each(|id| output::remark(format_args!("Switched {id} on")));
    }
    Ok(())
}

/// The bar shows only on a terminal.
pub fn with_bar<R>(work: impl FnOnce(&Progress) -> R) -> R {
    let style = ProgressStyle::with_template("{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    let (progress, (working, finished)) = (&Progress::default(), channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.bytes();
                bar.set_length(total);
                bar.set_position(done);
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}

pub fn report(common: &Common, Installation { manifest, digest, path, replaced }: &Installation) {
    let (id, version) = (&manifest.id, manifest.version.to_string());
    if common.json {
        let (digest, path) = (digest.to_string(), path.display().to_string());
        let replaced: Vec<_> = replaced.iter().map(facts).collect();
        output::line(json!({ "id": id, "version": version, "digest": digest, "path": path, "replaced": replaced }));
        return;
    }
    output::line(format_args!("Installed {id} {version} ({digest}) as {}", path.display()));
    for earlier in replaced {
        let moved = if earlier.path == *path { String::new() } else { format!(", now at {}", earlier.path.display()) };
        let how = if earlier.digest == Some(*digest) { "an identical copy" } else { "a different build" };
        output::line(format_args!("It replaces {how}, {}{moved}", build(earlier)));
    }
    for game in &manifest.content {
        output::line(format_args!("It uses the art of {}, and shows placeholders without it", printable(game)));
    }
}

/// The version and digest.
pub fn build(installed: &Installed) -> String {
    let known = installed.manifest.as_ref().ok().zip(installed.digest);
    known.map(|(manifest, digest)| format!("{} ({digest})", manifest.version)).unwrap_or_default()
}

pub fn facts(installed: &Installed) -> Value {
    let manifest = installed.manifest.as_ref().ok();
    json!({
        "id": installed.name(),
        "name": manifest.map(|it| &it.name),
        "version": manifest.map(|it| it.version.to_string()),
        "digest": installed.digest.map(|it| it.to_string()),
        "enabled": installed.enabled,
        "path": installed.path.display().to_string(),
    })
}
