//! Changes the entities of a `.map`, and leaves every other byte as it was.

use std::path::PathBuf;

use brushfire_formats::entities::Entity;
use brushfire_formats::text::{Encoding, decode_verbatim};

use super::revision::{self, FileChange};
use super::splice::{Splice, line_end, spliced, with_its_lines};
use crate::{EntitySpans, Files, MapSource};

pub(super) struct MapFile {
    path: PathBuf,
    stored: Vec<u8>,
    encoding: Encoding,
    text: String,
    source: MapSource,
    splices: Vec<Splice>,
}

/// The keys that a compile leaves as they are.
fn kept_keys(entity: &Entity, has_brushes: bool) -> impl Iterator<Item = &(String, String)> {
    let is_computed = move |key: &str| has_brushes && ["model", "origin"].contains(&key);
    entity.pairs.iter().filter(move |(key, _)| !key.is_empty() && !key.starts_with('_') && !is_computed(key))
}

impl MapFile {
    pub fn read(files: &Files, file: &str) -> Result<Self, String> {
        let path = PathBuf::from(file);
        let stored = revision::read(&path)?.ok_or_else(|| format!("{file} has gone"))?;
        let (text, encoding) = decode_verbatim(&stored)?;
        let source = files.parse_map_source(file, &text).ok_or_else(|| format!("fix the error in {file} first"))?;
        Ok(Self { path, stored, encoding, text, source, splices: Vec::new() })
    }

    /// The position in the source of the entity that was compiled to `compiled[index]`.
    pub fn find(&self, compiled: &[Entity], index: usize) -> Result<usize, String> {
        let (wanted, has_brushes) = (&compiled[index], compiled[index].brush_model().is_some());
        let is_alike = |it: &Entity| kept_keys(it, has_brushes).eq(kept_keys(wanted, has_brushes));
        let before = (0..compiled.len())
            .filter(|&at| compiled[at].brush_model().is_some() == has_brushes && is_alike(&compiled[at]));
        let MapSource { entities, spans, file, .. } = &self.source;
        let now = (0..entities.len()).filter(|&at| spans[at].has_brushes == has_brushes && is_alike(&entities[at]));
        let (before, now) = (Vec::from_iter(before), Vec::from_iter(now));
        let turn = before.iter().position(|&at| at == index).filter(|_| before.len() == now.len());
        let class = wanted.classname().unwrap_or_default();
        turn.map(|turn| now[turn]).ok_or_else(|| format!("this `{class}` is not in {file} as the game has it"))
    }

    pub fn set(&mut self, entity: usize, keys: &[(String, String)]) -> Result<(), String> {
        let splices = self.setting(entity, keys)?;
        self.splices.extend(splices);
        Ok(())
    }

    pub fn copy(&mut self, entity: usize, keys: &[(String, String)]) -> Result<(), String> {
        let (whole, end) = (self.source.spans[entity].whole.clone(), self.text.trim_end().len());
        let within = |(range, text): Splice| (range.start - whole.start..range.end - whole.start, text);
        let copy = spliced(&self.text[whole.clone()], self.setting(entity, keys)?.into_iter().map(within).collect());
        self.splices.push((end..end, [line_end(&self.text), &copy].concat()));
        Ok(())
    }

    pub fn remove(&mut self, entity: usize) {
        let whole = self.source.spans[entity].whole.clone();
        self.splices.push((with_its_lines(&self.text, whole), String::new()));
    }

    fn setting(&self, entity: usize, keys: &[(String, String)]) -> Result<Vec<Splice>, String> {
        let (known, EntitySpans { whole, pairs, values, .. }) =
            (&self.source.entities[entity].pairs, &self.source.spans[entity]);
        let set = |(key, value): &(String, String)| {
            if value.contains(['"', '\n', '\r']) || !value.chars().all(|c| self.encoding.holds(c)) {
                return Err(format!("{} cannot hold the text `{value}`", self.source.file));
            }
            let end = pairs.last().map_or(whole.start + 1, |last| last.end);
            Ok(match known.iter().rposition(|(name, _)| name.eq_ignore_ascii_case(key)) {
                Some(at) => (values[at].clone(), value.clone()),
                None => (end..end, format!("{}\"{key}\" \"{value}\"", line_end(&self.text))),
            })
        };
        keys.iter().map(set).collect()
    }

    pub fn change(mut self) -> Result<FileChange, String> {
        if self.encoding.encode(&self.text) != self.stored {
            return Err(format!("{} cannot be written back as it is; save it as UTF-8", self.source.file));
        }
        let after = self.encoding.encode(&spliced(&self.text, std::mem::take(&mut self.splices)));
        Ok(FileChange { path: self.path, before: Some(self.stored), after: Some(after) })
    }
}
