//! The engine's Lua API, read from its Luau definitions files.
//!
//! They follow one layout: a declaration starts at the margin, its members are indented by one tab, and each has a
//! `---` comment above it. The `--` comment at the top introduces the file.

use super::syntax::read_type;
use crate::{Field, Record, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiEntryKind {
    /// A function or table that scripts can name.
    Global,
    Type,
    Member,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ApiEntry {
    pub kind: ApiEntryKind,
    pub name: String,
    /// The `---` comment, on one line.
    pub doc: String,
    /// Its type, or its parameters and results, on one line. Empty if it has members.
    pub signature: String,
    /// As written, with its comment and members.
    pub text: String,
    pub members: Vec<ApiEntry>,
    /// It has an indexer, so other members exist too.
    pub is_open: bool,
}

impl ApiEntry {
    pub fn member(&self, name: &str) -> Option<&Self> {
        self.members.iter().find(|member| member.name == name)
    }

    pub fn member_names(&self) -> impl Iterator<Item = &str> {
        self.members.iter().map(|member| &*member.name)
    }

    /// Its type, with its name and description.
    pub fn field(&self) -> Field {
        let field = match &self.members[..] {
            [] => read_type(&self.signature),
            members => {
                let (name, doc, fields) = (self.name.clone(), self.doc.clone(), members.iter().map(Self::field));
                let record = Record { name, doc, fields: fields.collect(), is_open: self.is_open, ..Record::default() };
                Field::new("", Type::Record(record.into()))
            }
        };
        Field { name: self.name.clone(), doc: self.doc.clone(), ..field }
    }

    /// `line` is trimmed, and starts the entry.
    fn start(kind: ApiEntryKind, line: &str, comment: &[&str]) -> Self {
        let keywords = ["declare ", "export ", "extern ", "type ", "class ", "function ", "read "];
        let rest = keywords.iter().fold(line, |rest, keyword| rest.strip_prefix(keyword).unwrap_or(rest));
        let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
        let doc: Vec<&str> = comment.iter().map(|line| line.trim().trim_start_matches('-').trim()).collect();
        Self {
            kind,
            name: name.to_owned(),
            doc: doc.join(" "),
            signature: rest.trim_start_matches([':', '=', ' ']).to_owned(),
            text: comment.iter().map(|line| format!("{line}\n")).collect(),
            members: Vec::new(),
            is_open: false,
        }
    }

    fn has_body(&self) -> bool {
        matches!(&*self.signature, "{" | "with" | "") || self.signature.ends_with(" with")
    }

    fn finish(&mut self) {
        self.members.iter_mut().for_each(Self::finish);
        let joined = self.signature.replace("( ", "(").replace(" )", ")").replace(", }", " }");
        self.signature = if self.has_body() { String::new() } else { joined.trim_end_matches(',').to_owned() };
    }
}

#[derive(Clone, Debug, Default)]
pub struct Api {
    pub introduction: String,
    pub entries: Vec<ApiEntry>,
}

impl Api {
    pub fn parse(text: &str) -> Self {
        let (mut api, mut comment) = (Self::default(), Vec::new());
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let (trimmed, depth) = (line.trim(), line.len() - line.trim_start_matches('\t').len());
            let closes = trimmed.starts_with([')', '}']) || trimmed == "end";
            if trimmed.starts_with("---") {
                comment.push(line);
                continue;
            } else if let Some(words) = trimmed.strip_prefix("--") {
                if api.entries.is_empty() {
                    api.introduction = format!("{}{words}", api.introduction).trim().to_owned();
                }
                continue;
            }
            let comment = std::mem::take(&mut comment);
            if depth == 0 && !closes {
                let is_type = line.split_whitespace().take(3).any(|word| word == "type" || word == "class");
                let kind = if is_type { ApiEntryKind::Type } else { ApiEntryKind::Global };
                api.entries.push(ApiEntry::start(kind, trimmed, &comment));
            }
            let Some(entry) = api.entries.last_mut() else { continue };
            if depth > 0 || closes {
                comment.iter().for_each(|line| entry.text += &format!("{line}\n"));
                match (entry.has_body(), depth, closes) {
                    (false, ..) => entry.signature += &format!(" {trimmed}"),
                    (true, 0, _) => {}
                    (true, 1, false) if trimmed.starts_with('[') => entry.is_open = true,
                    (true, 1, false) => entry.members.push(ApiEntry::start(ApiEntryKind::Member, trimmed, &comment)),
                    _ if let Some(member) = entry.members.last_mut() => member.signature += &format!(" {trimmed}"),
                    _ => {}
                }
            }
            entry.text += &format!("{line}\n");
            if depth > 0
                && let Some(member) = entry.members.last_mut().filter(|_| !trimmed.starts_with('['))
            {
                member.text += &format!("{line}\n");
            }
        }
        api.entries.iter_mut().for_each(ApiEntry::finish);
        api
    }

    pub fn global(&self, name: &str) -> Option<&ApiEntry> {
        self.globals().find(|entry| entry.name == name)
    }

    pub fn globals(&self) -> impl Iterator<Item = &ApiEntry> {
        self.entries.iter().filter(|entry| entry.kind == ApiEntryKind::Global)
    }

    /// The type of this name, which may end in `?`.
    pub fn type_named(&self, name: &str) -> Option<&ApiEntry> {
        self.entries.iter().find(|entry| entry.kind == ApiEntryKind::Type && entry.name == name.trim_end_matches('?'))
    }

    /// This API, with those entries of `other` whose names it does not use.
    #[must_use]
    pub fn joined(mut self, other: &Self) -> Self {
        let is_new =
            |entry: &&ApiEntry| self.entries.iter().all(|known| (known.kind, &known.name) != (entry.kind, &entry.name));
        let new: Vec<ApiEntry> = other.entries.iter().filter(is_new).cloned().collect();
        self.entries.extend(new);
        self
    }

    /// This API with these entries of `other`. An extern type that both have gains the other's members before its own.
    #[must_use]
    pub fn importing(mut self, other: &Self, names: &[&str]) -> Self {
        for theirs in other.entries.iter().filter(|entry| names.contains(&&*entry.name)) {
            let Some(ours) = self.entries.iter_mut().find(|it| (it.kind, &it.name) == (theirs.kind, &theirs.name))
            else {
                self.entries.push(theirs.clone());
                continue;
            };
            let mut added = theirs.members.clone();
            added.retain(|member| ours.member(&member.name).is_none());
            let texts: String = added.iter().map(|member| &*member.text).collect();
            ours.text = ours.text.replacen(" with\n", &format!(" with\n{texts}"), 1);
            ours.members.splice(..0, added);
        }
        self
    }

    /// The dotted names of the entries that have no description.
    pub fn undescribed(&self) -> Vec<String> {
        let mut names = Vec::new();
        for entry in &self.entries {
            names.extend(entry.doc.is_empty().then(|| entry.name.clone()));
            let members = entry.members.iter().filter(|member| member.doc.is_empty());
            names.extend(members.map(|member| format!("{}.{}", entry.name, member.name)));
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_declarations_members_and_comments() {
        let api = Api::parse(crate::testing::API);
        assert_eq!(api.introduction, "A small API.");
        assert_eq!(api.globals().map(|entry| &*entry.name).collect::<Vec<_>>(), ["behaviour", "world"]);
        let spawn = api.global("world").unwrap().member("spawn").unwrap();
        assert_eq!(
            (&*spawn.doc, &*spawn.signature),
            ("Spawns an actor.", "(id: string, options: { position: vector? }?) -> Actor")
        );
        assert_eq!(
            api.type_named("Actor?").unwrap().member("has").unwrap().signature,
            "(self, component: string): boolean"
        );
        assert_eq!(api.undescribed(), ["world.sound"]);
    }
}
