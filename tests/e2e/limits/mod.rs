//! Each limit in `docs/limits.md` and `docs/maps.md`, tried just under and just over with the figure that the manual gives.

mod files;
mod maps;
mod screens;
mod scripts;
mod view;

use std::fs;
use std::process::Command;

use crate::capped::{Caps, MODEST, tail};
use crate::workshop::{REPOSITORY, Workshop};

/// The sections of the manual that these cover.
const SECTIONS: [(&str, &str); 5] = [
    ("limits", "Files and XML"),
    ("limits", "Scripts"),
    ("limits", "Screens"),
    ("limits", "View scripts"),
    ("maps", "Limits"),
];
/// The default would take two minutes to pass. `simulating` tries a shorter one.
const TRIED_ELSEWHERE: &str = "One test";
const AMPLE: Caps = Caps { mebibytes: 4096, seconds: 300 };

/// Ok if all of the amount was taken, or else what the user is told.
type Outcome = Result<(), String>;

struct Limit {
    /// How its row starts.
    row: &'static str,
    /// Which of the row's figures.
    nth: usize,
    /// How far to each side it is tried, as a share, where a script cannot hit the figure exactly.
    margin: f64,
    is_heavy: bool,
    /// A part of the refusal.
    refusal: &'static str,
    trial: fn(&Trial, usize) -> Outcome,
}

fn limit(row: &'static str, refusal: &'static str, trial: fn(&Trial, usize) -> Outcome) -> Limit {
    Limit { row, nth: 0, margin: 0.0, is_heavy: false, refusal, trial }
}

impl Limit {
    fn second_figure(self) -> Self {
        Self { nth: 1, ..self }
    }

    fn within(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    fn heavy(self) -> Self {
        Self { is_heavy: true, ..self }
    }

    fn figure(&self) -> usize {
        let rows = rows();
        let (_, cell) = rows.iter().find(|(what, _)| what.starts_with(self.row)).expect(self.row);
        let words: Vec<_> = cell.split(' ').chain([""]).collect();
        let figure = |pair: &[&str]| {
            let shift = ["KiB", "MiB", "GiB"].iter().position(|unit| pair[1] == *unit).map_or(0, |it| 10 * (it + 1));
            Some(pair[0].replace([',', '±'], "").parse::<usize>().ok()? << shift)
        };
        words.windows(2).filter_map(figure).nth(self.nth).expect(self.row)
    }

    /// What is wrong, on either side.
    fn mistakes(&self) -> Vec<String> {
        let (figure, row) = (self.figure(), self.row);
        let margin = (figure as f64 * self.margin) as usize;
        let attempt = |amount| {
            println!("{row}: {amount}");
            let trial = Trial { shop: Workshop::new(), caps: if self.is_heavy { AMPLE } else { MODEST } };
            trial.shop.add_mod("m");
            (self.trial)(&trial, amount)
        };
        let under = attempt(figure - margin).err().map(|said| format!("{row}: refused under it: {}", tail(&said)));
        let over = match attempt(figure + margin.max(1)) {
            Ok(()) => Some(format!("{row}: accepted over it")),
            Err(said) if said.contains(self.refusal) => None,
            Err(said) => Some(format!("{row}: the refusal lacks `{}`: {}", self.refusal, tail(&said))),
        };
        under.into_iter().chain(over).collect()
    }
}

/// A folder with the mod `m` in it.
struct Trial {
    shop: Workshop,
    caps: Caps,
}

impl Trial {
    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        self.shop.write(&format!("m/{path}"), bytes);
        self
    }

    /// What it printed, or with a failure all that it said.
    fn output(&self, command: &Command) -> Result<String, String> {
        let ran = self.caps.run(command);
        if ran.code == Some(0) { Ok(ran.out) } else { Err(ran.out + &ran.err) }
    }

    fn run(&self, arguments: &[&str]) -> Outcome {
        self.output(&self.shop.tiny(arguments)).map(drop)
    }

    fn load(&self) -> Outcome {
        self.run(&["sim", "void", "--seconds", "0", "--mod", "m"])
    }
}

/// The first two cells of each row.
fn rows() -> Vec<(String, String)> {
    let section = |(page, title): (&str, &str)| {
        let manual = fs::read_to_string(format!("{REPOSITORY}/docs/{page}.md")).unwrap();
        manual.split("\n## ").find(|text| text.lines().next() == Some(title)).expect(title).to_owned()
    };
    let row = |line: &str| {
        let mut cells = line.strip_prefix("| ")?.split('|').map(|cell| cell.trim().to_owned());
        cells.next().filter(|what| what != "What").zip(cells.next())
    };
    SECTIONS.map(section).iter().flat_map(|text| text.lines()).filter_map(row).collect()
}

fn all() -> impl Iterator<Item = Limit> {
    files::limits()
        .into_iter()
        .chain(scripts::limits())
        .chain(screens::limits())
        .chain(view::limits())
        .chain(maps::limits())
}

fn try_each(heavy: bool) {
    let only = std::env::var("BRUSHFIRE_LIMIT").unwrap_or_default();
    let chosen: Vec<_> = all().filter(|limit| limit.is_heavy == heavy && limit.row.contains(&only)).collect();
    let mistakes: Vec<_> = chosen.iter().flat_map(Limit::mistakes).collect();
    assert!(!chosen.is_empty() && mistakes.is_empty(), "{}", mistakes.join("\n\n"));
}

#[test]
fn every_limit_in_the_manual_has_a_trial() {
    for (what, _) in rows() {
        assert!(what == TRIED_ELSEWHERE || all().any(|limit| what.starts_with(limit.row)), "`{what}` has none");
    }
    assert!(all().all(|limit| limit.figure() > 0));
}

#[test]
fn each_light_limit_falls_where_the_manual_says() {
    try_each(false);
}

#[test]
#[ignore = "takes minutes, and gigabytes"]
fn each_heavy_limit_falls_where_the_manual_says() {
    try_each(true);
}
