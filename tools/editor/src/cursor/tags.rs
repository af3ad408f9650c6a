//! Where a byte is among the tags of some XML, however unfinished that is.

use std::ops::Range;

pub struct Tag<'a> {
    pub name: &'a str,
    pub start: usize,
    pub attributes: Vec<(&'a str, &'a str)>,
}

impl<'a> Tag<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
    }
}

#[derive(Debug, PartialEq)]
pub enum Part<'a> {
    /// Of a child of the last open element.
    ElementName,
    AttributeName,
    /// Of the attribute with this name, or else the element's text.
    Value(Option<&'a str>),
}

pub struct Place<'a> {
    /// Outermost first.
    pub open: Vec<Tag<'a>>,
    pub part: Part<'a>,
    /// The bytes of that part.
    pub span: Range<usize>,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl Scanner<'_> {
    fn take(&mut self, belongs: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.at;
        self.at = self.text[start..].find(|it| !belongs(it)).map_or(self.text.len(), |length| start + length);
        start..self.at
    }

    fn name(&mut self) -> Range<usize> {
        self.take(|it| it.is_alphanumeric() || "_.:-".contains(it))
    }

    fn accept(&mut self, text: &str) -> bool {
        let is_there = self.text[self.at..].starts_with(text);
        self.at += if is_there { text.len() } else { 0 };
        is_there
    }

    fn pass(&mut self, end: &str) {
        self.at = self.text[self.at..].find(end).map_or(self.text.len(), |length| self.at + length + end.len());
    }
}

/// `None` in a comment, an end tag or the like.
pub fn place(text: &str, cursor: usize) -> Option<Place<'_>> {
    let (mut scanner, mut open) = (Scanner { text, at: 0 }, Vec::<Tag>::new());
    let holds = |span: &Range<usize>| (span.start..=span.end).contains(&cursor);
    while scanner.at <= cursor {
        let (content, start) = (scanner.take(|it| it != '<'), scanner.at);
        if holds(&content) {
            return Some(Place { open, part: Part::Value(None), span: content });
        } else if scanner.accept("<!--") {
            scanner.pass("-->");
        } else if scanner.accept("<?") || scanner.accept("<!") {
            scanner.pass(">");
        } else if scanner.accept("</") {
            let name = &text[scanner.name()];
            open.truncate(open.iter().rposition(|tag| tag.name == name).unwrap_or(open.len()));
            scanner.accept(">");
        } else if scanner.accept("<") {
            let name = scanner.name();
            if holds(&name) {
                return Some(Place { open, part: Part::ElementName, span: name });
            }
            open.push(Tag { name: &text[name], start, attributes: Vec::new() });
            match attributes(&mut scanner, open.last_mut()?, cursor) {
                Some((part, span)) => return Some(Place { open, part, span }),
                // One that was never finished is taken to be empty.
                None if !scanner.accept(">") => _ = (scanner.accept("/>"), open.pop()),
                None => {}
            }
        } else {
            break;
        }
    }
    None
}

/// Reads up to the end of a tag, or to the part that holds the cursor.
fn attributes<'a>(scanner: &mut Scanner<'a>, tag: &mut Tag<'a>, cursor: usize) -> Option<(Part<'a>, Range<usize>)> {
    loop {
        let (gap, name) = (scanner.take(char::is_whitespace), scanner.name());
        if (gap.start + 1..=name.end).contains(&cursor) {
            return Some((Part::AttributeName, if cursor < name.start { cursor..cursor } else { name }));
        } else if name.is_empty() {
            return None;
        }
        scanner.take(|it| it.is_whitespace() || it == '=');
        let Some(quote) = ['"', '\''].into_iter().find(|quote| scanner.accept(&quote.to_string())) else { continue };
        let (name, value) = (&scanner.text[name], scanner.take(|it| it != quote && it != '<'));
        if (value.start..=value.end).contains(&cursor) {
            return Some((Part::Value(Some(name)), value));
        }
        tag.attributes.push((name, &scanner.text[value]));
        scanner.accept(&quote.to_string());
    }
}

#[test]
fn the_cursor_is_placed_in_unfinished_xml() {
    for (text, open, part) in [
        ("<A><!-- <B> --><C/><We|", "A", Part::ElementName),
        ("<A><B></B><C x='1' |", "A C", Part::AttributeName),
        ("<A><B \n<C ammo=\"bu|\n</A>", "A C", Part::Value(Some("ammo"))),
        ("<A><B><Mesh>mod|</Mesh>", "A B Mesh", Part::Value(None)),
    ] {
        let whole = text.replace('|', "");
        let place = place(&whole, text.find('|').unwrap()).unwrap();
        assert_eq!((Vec::from_iter(place.open.iter().map(|it| it.name)).join(" "), place.part), (open.into(), part));
        (0..=whole.len()).for_each(|cursor| _ = self::place(&whole, cursor));
    }
}
