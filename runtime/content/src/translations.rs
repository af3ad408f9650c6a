//! `locales/LANGUAGE.ftl`: a mod's text in one language, in Fluent's syntax.

use std::collections::BTreeSet;
use std::sync::Arc;

use brushfire_formats::text::decode_text;
pub use fluent_bundle::FluentArgs as TextValues;
use fluent_bundle::{FluentBundle, FluentResource, FluentValue};
use fluent_syntax::ast::Entry;
use unic_langid::LanguageIdentifier;

use crate::{Asset, Diagnostic, Library, Mod, Source};

const LARGEST_FILE: u64 = 4 << 20;
/// Fluent's parser recurses at each bracket.
const DEEPEST: usize = 32;

/// One file.
pub struct Locale {
    pub language: LanguageIdentifier,
    pub file: Arc<str>,
    pub messages: Vec<LocaleMessage>,
    resource: Arc<FluentResource>,
}

pub struct LocaleMessage {
    pub id: String,
    pub at: Source,
    /// The `$names` in it.
    pub variables: BTreeSet<String>,
}

/// The id that a text is translated by: `You killed {victim}!` has `you-killed-victim`. An id has itself.
pub fn message_id(text: &str) -> Option<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let id = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    Some(id).filter(|id| id.is_ascii() && id.starts_with(char::is_alphabetic))
}

impl Locale {
    /// A file with a mistake keeps its other messages.
    pub fn all_of(subject: &Mod) -> (Vec<Self>, Vec<Diagnostic>) {
        let (mut locales, mut problems) = (Vec::new(), Vec::new());
        for asset in subject.all_files().iter().filter(|it| it.path.ends_with(".ftl")) {
            match Self::read(asset, &mut problems) {
                Ok(locale) => locales.push(locale),
                Err(why) => problems.push(Diagnostic::error(asset.origin(), why).at(1, 1)),
            }
        }
        (locales, problems)
    }

    fn read(asset: &Asset, problems: &mut Vec<Diagnostic>) -> Result<Self, String> {
        let name = asset.path.strip_prefix("locales/").and_then(|name| name.strip_suffix(".ftl"));
        let language = name.and_then(|name| name.parse::<LanguageIdentifier>().ok());
        let language = language.filter(|it| it.language.as_str().len() <= 3 && !it.language.is_empty());
        let language = language
            .ok_or("a translation is named after its language's code, as `locales/de.ftl` or `locales/pt-BR.ftl`")?;
        if asset.size() > LARGEST_FILE {
            return Err(format!("it is over {} MiB, which is the limit for a translation", LARGEST_FILE >> 20));
        }
        let text = decode_text(&asset.read().map_err(|error| error.to_string())?)?;
        let (file, text) = (Arc::<str>::from(asset.origin()), text.replace("\r\n", "\n").replace('\r', "\n"));
        let mut depths = text.bytes().scan(0usize, |depth, byte| {
            *depth =
                if b"{(".contains(&byte) { *depth + 1 } else { depth.saturating_sub(b")}".contains(&byte).into()) };
            Some(*depth)
        });
        if depths.any(|depth| depth > DEEPEST) {
            return Err(format!("its brackets nest over {DEEPEST} deep"));
        }
        let (resource, errors) =
            FluentResource::try_new(text).map_or_else(|partial| partial, |whole| (whole, Vec::new()));
        let text = resource.source();
        let line_starts = Vec::from_iter([0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)));
        let line_at = |offset: usize| line_starts.partition_point(|start| *start <= offset) as u32;
        for error in errors {
            let line = line_at(error.slice.as_ref().map_or(error.pos.start, |entry| entry.start));
            problems.push(Diagnostic::error(&file, format!("this message is left out: {error}")).at(line, 1));
        }
        let ids = resource.entries().filter_map(|it| if let Entry::Message(it) = it { Some(it.id.name) } else { None });
        // The ids are slices of the text.
        let starts = Vec::from_iter(ids.map(|id| (id, id.as_ptr() as usize - text.as_ptr() as usize)));
        let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([text.len()]);
        let message = |(&(id, start), end): (&(&str, usize), usize)| {
            let lines = text[start..end].lines().filter(|line| !line.starts_with('#'));
            let is_part = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
            let names =
                lines.flat_map(|line| line.split('$').skip(1)).filter_map(|rest| rest.split(|it| !is_part(it)).next());
            let variables = names.filter(|name| name.starts_with(char::is_alphabetic)).map(String::from).collect();
            LocaleMessage {
                id: id.into(),
                at: Source { file: file.clone(), line: line_at(start), column: 1 },
                variables,
            }
        };
        let messages = starts.iter().zip(ends).map(message).collect();
        Ok(Self { language, file, messages, resource: Arc::new(resource) })
    }

    pub fn is_english(&self) -> bool {
        self.language.language == "en"
    }
}

/// The messages of all the mods in play. Of two with one id and language, the later mod's is used.
#[derive(Default)]
pub struct Translations(Vec<FluentBundle<Arc<FluentResource>>>);

impl Translations {
    pub fn of(library: &Library) -> Self {
        let mut bundles = Vec::<FluentBundle<_>>::new();
        for locale in library.mods.iter().flat_map(|it| Locale::all_of(it).0) {
            let place = bundles.iter().position(|it| it.locales[0] == locale.language).unwrap_or_else(|| {
                let mut bundle = FluentBundle::new(vec![locale.language]);
                // The marks that isolate a value's direction would be drawn as boxes.
                bundle.set_use_isolating(false);
                let _ = bundle.add_builtins();
                bundles.push(bundle);
                bundles.len() - 1
            });
            bundles[place].add_resource_overriding(locale.resource);
        }
        Self(bundles)
    }

    pub fn languages(&self) -> BTreeSet<String> {
        self.0.iter().map(|bundle| bundle.locales[0].to_string()).collect()
    }

    /// English text stays as it is in English, and wherever it has no message. An id falls back on English, and then
    /// on any language that has it.
    pub fn translate(&self, language: &str, text: &str, values: &TextValues) -> String {
        let wanted = language.parse::<LanguageIdentifier>().unwrap_or_default();
        let found = message_id(text).and_then(|id| {
            let rank = |bundle: &&FluentBundle<_>| match &bundle.locales[0] {
                own if id != text && own.language == "en" => None,
                own if *own == wanted => Some(0),
                own if own.language == wanted.language => Some(1),
                own if id == text && own.language == "en" => Some(2),
                _ => (id == text && id.contains('-')).then_some(3),
            };
            let having = self.0.iter().filter(|bundle| bundle.has_message(&id) && rank(bundle).is_some());
            let bundle = having.min_by_key(rank)?;
            Some(bundle.format_pattern(bundle.get_message(&id)?.value()?, Some(values), &mut Vec::new()).into_owned())
        });
        found.unwrap_or_else(|| filled(text, values))
    }
}

/// The text with each `{name}` replaced by its value. What a value holds is left alone.
fn filled(text: &str, values: &TextValues) -> String {
    let mut parts = text.split('{');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        match part.split_once('}').and_then(|(name, rest)| Some((values.get(name.to_owned())?, rest))) {
            Some((FluentValue::String(value), rest)) => done + value + rest,
            Some((FluentValue::Number(value), rest)) => done + &value.as_string() + rest,
            _ => done + "{" + part,
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{Disk, seeded};

    fn translations(files: &[(&str, &str)]) -> Translations {
        let disk = Disk::new();
        disk.write("base/mod.xml", "<Mod id='base'/>").add_mod("m", "");
        files.iter().for_each(|(name, text)| _ = disk.write(&format!("m/locales/{name}.ftl"), text));
        Translations::of(&disk.scan(&["m"]))
    }

    #[test]
    fn a_text_is_looked_for_in_the_region_then_the_language_then_english() {
        let keys =
            "count-keys = { $count ->\n [one] { $count } ключ\n [few] { $count } ключа\n *[many] { $count } ключей\n }";
        let all = translations(&[
            ("en", "go-on = Go on\nquit = Leave"),
            ("ru", keys),
            ("pt", "quit = Sair\ngo-on = Siga"),
            ("pt-BR", "go-on = Vai"),
        ]);
        let values = TextValues::from_iter([("count", FluentValue::from(3)), ("name", "{count}".into())]);
        for (language, text, expected) in [
            ("ru-RU", "{count} keys", "3 ключа"),
            ("de", "{count} keys for {name} {x", "3 keys for {count} {x"),
            ("pt-BR", "go-on", "Vai"),
            ("pt-BR", "Quit!", "Sair"),
            ("de", "go-on", "Go on"),
            ("en", "Quit!", "Quit!"),
            ("no such", "Выход", "Выход"),
        ] {
            assert_eq!(all.translate(language, text, &values), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]
        #[test]
        fn no_file_makes_it_panic(parts in prop::collection::vec(prop::sample::select(vec!["a", " = ", "{", "}", "$é", " ->", "\n", " ", "*[", "]", "-", ".", "#", "\"", "(", "\r", "é"]), 0..40)) {
            let text = format!("{}\nlast = whole", parts.concat());
            let shown = translations(&[("de", &text)]).translate("de", "a", &TextValues::new());
            prop_assert!(shown.len() < 1 << 16);
        }
    }
}
