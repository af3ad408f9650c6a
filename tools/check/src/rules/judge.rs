//! What the rules share: the mod that is judged, the benefit of the doubt, and the reports.

use brushfire_content::{Diagnostic, Mod, Severity, Source, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Facts, Reference, Untyped};
use crate::project::Project;

pub(super) struct Judge<'a> {
    pub project: &'a Project,
    pub subject: &'a Mod,
    pub own: &'a Facts,
    /// The mods whose untyped words may excuse a name: all but the dependencies that declare what they offer.
    doubtful: Vec<&'a Untyped>,
    /// By file.
    reported: FxHashMap<String, FxHashSet<(u32, String)>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Judge<'a> {
    pub fn new(project: &'a Project, owner: usize) -> Self {
        let (mods, declarations) = (&project.library().mods, &project.environment.declarations);
        let subject = &mods[owner];
        let events = declarations.events.iter().map(|it| &it.origin);
        let declarers = FxHashSet::from_iter(
            events.chain(declarations.messages.iter().map(|it| &it.origin)).flat_map(|it| &it.owner),
        );
        let is_doubtful = |each: &Mod| !subject.dependencies.contains(&each.id) || !declarers.contains(&each.id);
        let doubtful =
            mods.iter().zip(&project.facts).filter(|(each, _)| is_doubtful(each)).map(|(_, it)| &it.untyped).collect();
        Self {
            project,
            subject,
            own: &project.facts[owner],
            doubtful,
            reported: FxHashMap::default(),
            diagnostics: Vec::new(),
        }
    }

    /// The mod's own, in files that parse.
    pub fn references(&self) -> impl Iterator<Item = &'a Reference> + use<'a> {
        let symbols = &self.project.environment.symbols;
        self.own.references.iter().filter(move |it| symbols.get(&it.at.file).is_none_or(|it| it.parses))
    }

    pub fn is_in_test(&self, at: &Source) -> bool {
        self.project.library().script(&at.file).is_some_and(|(_, script)| script.is_test())
    }

    /// Whether code that could not be followed has the word in this role.
    pub fn may_have(&self, role: fn(&Untyped) -> &FxHashSet<String>, word: &str) -> bool {
        self.doubtful.iter().any(|untyped| role(untyped).contains(word)) || self.is_unparsed(word)
    }

    /// The same, in any mod.
    pub fn any_has(&self, role: fn(&Untyped) -> &FxHashSet<String>, word: &str) -> bool {
        self.project.facts.iter().any(|facts| role(&facts.untyped).contains(word)) || self.is_unparsed(word)
    }

    fn is_unparsed(&self, word: &str) -> bool {
        self.project.environment.mods.iter().any(|each| each.unparsed.contains(word))
    }

    /// Whether a mod that is not loaded may be what answers.
    pub fn lacks_optional_mod(&self) -> bool {
        self.subject.manifest.requires.iter().any(|need| !self.subject.dependencies.contains(&need.id))
    }

    pub fn is_full(&self, at: &Source) -> bool {
        self.reported.get(&*at.file).is_some_and(|reported| reported.len() >= limits::DIAGNOSTICS_PER_FILE)
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        let reported = self.reported.entry(diagnostic.file.clone()).or_default();
        if reported.len() < limits::DIAGNOSTICS_PER_FILE
            && reported.insert((diagnostic.line, diagnostic.message.clone()))
        {
            self.diagnostics.push(self.project.library().with_excerpt(diagnostic));
        }
    }

    /// `at` may be only the start of the element or declaration that holds `word`.
    pub fn diagnostic(&self, severity: Severity, at: &Source, word: &str, message: String) -> Diagnostic {
        let lines = self.project.library().text(&at.file).unwrap_or_default().lines();
        let mut lines = (1..).zip(lines).skip(at.line.saturating_sub(1) as usize).take(limits::XML_ATTRIBUTES);
        let found =
            lines.find_map(|(number, line)| Some((number, line[..line.find(word)?].chars().count() as u32 + 1)));
        let (line, column) = found.filter(|(line, _)| *line != at.line).unwrap_or((at.line, at.column));
        Diagnostic::new(severity, at, message).at(line, column)
    }

    pub fn warn(&mut self, at: &Source, word: &str, message: String) {
        self.add(self.diagnostic(Severity::Warning, at, word, message));
    }
}
