//! The name under the cursor in a script.

use brushfire_check::Reference;
use brushfire_content::lua::Outline;
use brushfire_content::lua::syntax::{Token, TokenKind, tokens};

use super::target::Target;
use crate::analysis::Analysis;
use crate::document::{Document, Text};

/// Stands where the cursor is, to be found again among the names that the script has.
const MARKER: &str = "__cursor";
/// So many lines above the cursor may be half typed too.
const MOST_REPAIRS: usize = 4;

fn references(analysis: &Analysis, document: &Document, text: &str) -> Vec<Reference> {
    analysis.project.read_script(analysis.owner, &document.path, &document.name(), text).references
}

pub fn word_end(document: &Document, at: usize) -> usize {
    let text = &document.text.text;
    text[at..].find(|it: char| !it.is_alphanumeric() && !"_/-".contains(it)).map_or(text.len(), |length| at + length)
}

pub fn written(analysis: &Analysis, document: &Document, at: usize) -> Option<Target> {
    let (text, line) = (&document.text, document.text.position(at).line + 1);
    references(analysis, document, &text.text).into_iter().filter(|it| it.at.line == line).find_map(|found| {
        let span = text.find_word(text.offset_of(line, found.at.column), &found.name)?;
        (span.start..=span.end).contains(&at).then(|| Target::new(found.symbol, &found.name, span))
    })
}

pub fn being_typed(analysis: &Analysis, document: &Document, at: usize) -> Option<Target> {
    let mut before = document.text.text[..at].to_owned();
    for _ in 0..MOST_REPAIRS {
        let text = completed(&before);
        if let Some(found) = references(analysis, document, &text).into_iter().find(|it| it.name.ends_with(MARKER)) {
            let typed = found.name.strip_suffix(MARKER)?;
            return Some(Target::new(found.symbol, typed, at.checked_sub(typed.len())?..at));
        }
        // The parser notices a line that is cut short only on the next, so the mistake may be on either.
        let (line, lines) = (Outline::of(&text).error?.line - 1, Text::new(&before));
        let candidates = (line.saturating_sub(MOST_REPAIRS as u32)..=line).rev().map(|line| lines.line(line));
        let blanked = candidates
            .filter(|line| line.end < before.len())
            .map(|line| [&before[..line.start], &before[line.end..]].concat());
        before = blanked.max_by_key(|text| Outline::of(&completed(text)).error.map_or(u32::MAX, |error| error.line))?;
    }
    None
}

/// The script up to the cursor, with as much more as its last call or assignment needs to be whole.
fn completed(before: &str) -> String {
    let (text, mut open, mut last) = (format!("{before}{MARKER}"), Vec::new(), [None::<Token>; 2]);
    for token in tokens(&text) {
        match token.text {
            "(" => open.push(')'),
            "[" => open.push(']'),
            "{" => open.push('}'),
            ")" | "]" | "}" => _ = open.pop(),
            _ => {}
        }
        last = [last[1], Some(token)];
    }
    let ending = match last {
        [_, Some(string)] if string.kind == TokenKind::Unfinished => &string.text[..1],
        [Some(previous), _] if matches!(previous.text, "{" | "," | ";") && open.last() == Some(&'}') => " = nil",
        _ => "()",
    };
    format!("{text}{ending}{}", String::from_iter(open.into_iter().rev()))
}
