//! Each case is a small mod on the real `base`: a gun with the behaviour `B`, and one mistake or none.

mod declarations;
mod language;
mod names;
mod sound;
mod translations;
mod view;

use std::path::Path;

use brushfire_content::{BaseLocation, Setup, write_atomically};

use crate::Examination;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
/// A case's script starts on line 2.
const HEADER: &str = "local damage = require('@base/damage') local B = behaviour('B', { n = prop.number(1, 'n') })\n";

#[derive(Default)]
struct Case {
    script: String,
    /// Inside the gun, on its line 2.
    xml: String,
    files: Vec<(&'static str, String)>,
}

fn lua(script: &str) -> Case {
    Case { script: script.into(), ..Case::default() }
}

fn firing(body: &str) -> Case {
    lua(&format!("function B:fire(shot) {body} end"))
}

fn hearing(event: &str, body: &str) -> Case {
    lua(&format!("B:subscribe('{event}') function B:{event}(event) {body} end"))
}

fn xml(xml: &str) -> Case {
    Case { xml: xml.into(), ..Case::default() }
}

fn screen(script: &str) -> Case {
    Case::default().with("scripts/screens/s.lua", &format!("\n{script}"))
}

fn actor(text: &str) -> Case {
    Case::default().with("actors/other.xml", &format!("\n{text}"))
}

impl Case {
    fn with(mut self, path: &'static str, text: &str) -> Self {
        self.files.push((path, text.into()));
        self
    }

    fn and_xml(self, xml: &str) -> Self {
        Self { xml: xml.into(), ..self }
    }

    /// Each as `file:line: severity: message`.
    fn findings(&self) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| write_atomically(&folder.path().join(path), text.as_bytes()).unwrap();
        write("mod.xml", "<Mod id='m'><Requires mod='base'/></Mod>");
        write("scripts/b.lua", &format!("{HEADER}{}", self.script));
        write("actors/gun.xml", &format!("<Actor extends='base:weapons/machinegun'><B/>\n{}</Actor>", self.xml));
        self.files.iter().for_each(|(path, text)| write(path, text));
        let found = Examination::of(Setup::new(BaseLocation::Folder(REPOSITORY.into())), folder.path()).diagnostics;
        let name = |file: &str| Path::new(file).file_name().unwrap().display().to_string();
        found.iter().map(|it| format!("{}:{}: {}: {}", name(&it.file), it.line, it.severity, it.message)).collect()
    }
}

/// Each case must have just one finding, on line 2 of one of its files, with these words in it.
#[track_caller]
fn assert_found(cases: impl IntoIterator<Item = (Case, &'static str)>) {
    let wrong = cases.into_iter().filter_map(|(case, words)| match &case.findings()[..] {
        [only] if only.contains(":2: ") && only.contains(words) => None,
        found => {
            Some(format!("{} {} {:?}\n  expected {words}\n  found {found:?}\n", case.script, case.xml, case.files))
        }
    });
    let wrong = String::from_iter(wrong);
    assert!(wrong.is_empty(), "\n{wrong}");
}

#[track_caller]
fn assert_silent(cases: impl IntoIterator<Item = Case>) {
    let noise = Vec::from_iter(cases.into_iter().flat_map(|case| case.findings()));
    assert!(noise.is_empty(), "{noise:#?}");
}
