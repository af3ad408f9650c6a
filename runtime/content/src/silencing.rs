//! Comments that switch a warning off for one line, or for a whole script.

use crate::{Diagnostic, Library};

/// What such a comment starts with. After a colon it may list the names whose warnings it is for.
pub const SILENCER: &str = "brushfire-ignore";

impl Library {
    /// An error never is.
    pub fn is_silenced(&self, diagnostic: &Diagnostic) -> bool {
        let text = self.text(&diagnostic.file).filter(|text| !diagnostic.is_error() && text.contains(SILENCER));
        text.is_some_and(|text| silences(text, diagnostic))
    }
}

fn silences(text: &str, diagnostic: &Diagnostic) -> bool {
    let lines: Vec<&str> = text.lines().take(diagnostic.line as usize).collect();
    if lines.first().is_some_and(|first| first.trim() == format!("-- {SILENCER}-file")) {
        return true;
    }
    let Some((own, mut above)) = lines.split_last() else { return false };
    // No comment can stand inside a tag, so one above it is for all of its lines.
    if text.trim_start().starts_with('<') && !own.chars().take(diagnostic.column as usize).any(|it| it == '<') {
        above = &above[..above.iter().rposition(|line| line.contains('<')).unwrap_or(0)];
    }
    let comments = above.iter().rev().take_while(|line| opens_comment(line.trim_start()));
    let mut lists = comments.chain([own]).filter_map(|line| listed_names(line));
    lists.any(|names| names.is_empty() || diagnostic.subjects().any(|subject| names.contains(&subject)))
}

fn opens_comment(line: &str) -> bool {
    line.starts_with("--") || line.starts_with("<!--") && line.trim_end().ends_with("-->")
}

/// `None` if the line has no such comment.
fn listed_names(line: &str) -> Option<Vec<&str>> {
    let (_, rest) = line.split_once(SILENCER).filter(|(before, _)| before.trim_end().ends_with("--"))?;
    let list = rest.strip_prefix(':').and_then(|list| list.split("-->").next()).unwrap_or_default();
    // A reason may follow a name.
    Some(list.split(',').filter_map(|item| item.split_whitespace().next()).map(|name| name.trim_matches('`')).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_silences_the_named_warning_on_its_own_line_or_the_next() {
        for (text, line, is_silenced) in [
            ("f() -- brushfire-ignore", 1, true),
            ("f() --brushfire-ignore: other, kiled", 1, true),
            ("f() -- brushfire-ignore: killed", 1, false),
            ("f() -- brushfire-ignore: kiled (from my other mod)", 1, true),
            ("-- brushfire-ignore-file\r\nf()\ng()", 3, true),
            ("f('brushfire-ignore')", 1, false),
            ("  -- brushfire-ignore: kiled\n-- Another mod emits it.\nf()", 3, true),
            ("-- brushfire-ignore\nf()\ng()", 3, false),
            ("f() -- brushfire-ignore\ng()", 2, false),
            ("<A>\n<B/> <!-- brushfire-ignore: kiled -->\n<C/></A>", 2, true),
            ("<A>\n<B/> <!-- brushfire-ignore -->\n<C/></A>", 3, false),
            ("<A>\n<!-- brushfire-ignore -->\n<B a=''\n b=''/>\n<C/></A>", 4, true),
            ("<A>\n<!-- brushfire-ignore -->\n<B a=''\n b=''/>\n<C/></A>", 5, false),
        ] {
            let warning = Diagnostic::warning("", "nothing emits `kiled`; did you mean `killed`?").at(line, 2);
            assert_eq!(silences(text, &warning), is_silenced, "{text}");
        }
    }
}
