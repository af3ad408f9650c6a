//! Diagnostics as an editor shows them, and their quick fixes.

use std::ops::Range;

use brushfire_content::{Diagnostic, SILENCER};
use serde_json::{Value, json};

use crate::document::{Document, Span, Text};

/// A run of more parts than this is no name.
const MOST_PARTS: usize = 12;

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_in_name(letter: char) -> bool {
    is_letter(letter) || "/\\:.@*-".contains(letter)
}

/// The runs of such characters in a part of the text.
fn runs(text: &str, within: Range<usize>, belongs: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let pieces = text[within].split(move |it| !belongs(it)).filter(|piece| !piece.is_empty());
    pieces
        .map(move |piece| piece.as_ptr() as usize - text.as_ptr() as usize)
        .map(move |start| start..text[start..].find(|it| !belongs(it)).map_or(text.len(), |length| start + length))
}

/// The name that a diagnostic's suggestion is to replace.
fn wrong_name(diagnostic: &Diagnostic, text: &Text) -> Option<Range<usize>> {
    let (meant, line) =
        (diagnostic.suggested().filter(|it| !it.contains('…'))?, text.line(diagnostic.line.checked_sub(1)?));
    let (at, all) = (text.offset_of(diagnostic.line, diagnostic.column), &*text.text);
    // From a string's opening quote, or an attribute's name, to the end of its value.
    let quote = all[at..line.end].trim_start_matches(is_letter).trim_start_matches(['=', ' ']);
    let value = quote
        .strip_prefix(['"', '\''])
        .map(|rest| line.end - rest.len() + rest.find(['"', '\'']).unwrap_or(rest.len()));
    let pointed = at..value.unwrap_or(at + 1);
    let mut candidates = Vec::new();
    for run in runs(all, line, is_in_name).filter(|run| run.end > at) {
        let parts = Vec::from_iter(runs(all, run.clone(), is_letter).take(MOST_PARTS));
        let is_named = |range: &Range<usize>| diagnostic.subjects().any(|name| name == &all[range.clone()]);
        let spans =
            parts.iter().enumerate().flat_map(|(first, start)| parts[first..].iter().map(|end| start.start..end.end));
        let spans = Vec::from_iter(spans.filter(|it| is_named(it) || it.start < pointed.end && it.end > pointed.start));
        candidates.extend((!spans.is_empty()).then_some(run));
        // A path or an id replaces the whole of another.
        candidates.extend(spans.into_iter().filter(|_| !meant.contains(['/', '@'])));
    }
    let distance =
        |range: &Range<usize>| strsim::osa_distance(&all[range.clone()].to_lowercase(), &meant.to_lowercase());
    candidates
        .into_iter()
        .filter(|it| all[it.clone()] != *meant && it.len() < 256)
        .min_by_key(|it| (distance(it), it.start))
}

fn span_of(diagnostic: &Diagnostic, text: &Text) -> Span {
    let (line, at) = (text.line(diagnostic.line.saturating_sub(1)), text.offset_of(diagnostic.line, diagnostic.column));
    let named = || {
        diagnostic
            .subjects()
            .filter_map(|name| text.find_word(at, name))
            .find(|it| it.end <= line.end && !it.is_empty())
    };
    let word = || {
        runs(&text.text, at..line.end, is_letter).next().filter(|word| word.start <= at + 1 && diagnostic.column > 1)
    };
    text.span(wrong_name(diagnostic, text).or_else(named).or_else(word).unwrap_or(at..line.end))
}

/// `file` is where it is to show, and `text` that file's. One that is about another file says so.
pub fn describe(diagnostic: &Diagnostic, file: &str, text: &Text) -> Value {
    let (range, message) = match diagnostic.file == file {
        true => (span_of(diagnostic, text), diagnostic.message.clone()),
        false => (text.span(text.line(0)), diagnostic.to_string()),
    };
    json!({ "range": range, "severity": if diagnostic.is_error() { 1 } else { 2 }, "source": "brushfire", "message": message })
}

/// Those for the diagnostics on the lines of `range`.
pub fn quick_fixes(document: &Document, diagnostics: &[Diagnostic], range: Span) -> Vec<Value> {
    let (file, text, mut fixes) = (document.name(), &document.text, Vec::new());
    let lines = range.start.line + 1..=range.end.line + 1;
    for diagnostic in diagnostics.iter().filter(|it| *it.file == *file && lines.contains(&it.line)) {
        let mut offer = |title: String, edits: Vec<(Range<usize>, String)>, is_preferred| {
            let edits =
                Vec::from_iter(edits.into_iter().map(|(at, new)| json!({ "range": text.span(at), "newText": new })));
            fixes.push(json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": is_preferred,
                "diagnostics": [describe(diagnostic, &file, text)],
                "edit": { "changes": { &document.uri: edits } },
            }));
        };
        if let Some((wrong, meant)) = wrong_name(diagnostic, text).zip(diagnostic.suggested()) {
            let edits =
                std::iter::once(wrong.clone()).chain(counterpart(&text.text, wrong)).map(|at| (at, meant.into()));
            offer(format!("Change to {meant}"), edits.collect(), true);
        }
        if !diagnostic.is_error() {
            offer("Silence this warning".into(), vec![silencer(diagnostic, document)], false);
        }
    }
    fixes.sort_by_key(|fix| fix["isPreferred"] != true);
    fixes
}

/// What must be renamed with a name: an element's end tag, or the hook of a subscription.
fn counterpart(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let (before, word, after) = (&text[..name.start], &text[name.clone()], &text[name.end..]);
    let start = if before.ends_with('<') && !after[..after.find('>')?].ends_with('/') {
        name.end + after.find(&format!("</{word}>"))? + 2
    } else {
        let class = before.strip_suffix(['"', '\''])?.trim_end_matches(['(', ' ']).strip_suffix(":subscribe")?;
        let head = format!("function {}:", class.rsplit(|it| !is_letter(it)).next()?);
        text.find(&format!("{head}{word}("))? + head.len()
    };
    Some(start..start + word.len())
}

/// A comment to insert above the line, or above the tag that it is in.
fn silencer(diagnostic: &Diagnostic, document: &Document) -> (Range<usize>, String) {
    let text = &document.text;
    let mut line = text.line(diagnostic.line - 1);
    if !document.is_lua() {
        line = text.line(text.position(text.text[..line.end].rfind('<').unwrap_or(0)).line);
    }
    let indent = text.text[line.clone()].split(|it: char| !it.is_whitespace()).next().unwrap_or_default();
    let name = diagnostic.subjects().find(|it| !it.contains([',', '\n']) && !it.contains("--"));
    let comment = format!("{SILENCER}{}", name.map(|name| format!(": {name}")).unwrap_or_default());
    let comment = if document.is_lua() { format!("-- {comment}") } else { format!("<!-- {comment} -->") };
    (line.start..line.start, format!("{indent}{comment}\n"))
}

#[test]
fn a_fix_replaces_just_the_wrong_name() {
    for (line, column, message, wrong) in [
        ("B:subscribe('kiled')", 13, "nothing emits `kiled`; did you mean `killed`?", "kiled"),
        ("print(self.turn)", 12, "`self` has no `turn`; did you mean `self.props.turn`?", "self.turn"),
        ("function Gun:onUpdate() end", 14, "nothing calls the hook `onUpdate`; did you mean `tick`?", "onUpdate"),
        ("local a = require('./utl')", 1, "there is no module in `m` named `utl`; did you mean `@m/util`?", "./utl"),
        ("<W a='1' interval='0.4'/>", 10, "`interval` is 0.4 ms; did you mean `0.4s`?", "0.4"),
        ("<W intervl='interval'/>", 4, "`W` has no property `intervl`; did you mean `interval`?", "intervl"),
        (
            "<A extends='base:a/rockte'/>",
            4,
            "there is no actor `base:a/rockte`; did you mean `base:a/rocket`?",
            "base:a/rockte",
        ),
        ("é.deal(hit, {})", 8, "the `target` of `deal` should be an actor; did you mean `hit.actor`?", "hit"),
    ] {
        let diagnostic = Diagnostic::warning("", message).at(1, column);
        assert_eq!(wrong_name(&diagnostic, &Text::new(line)).map(|at| &line[at]), Some(wrong));
    }
}
