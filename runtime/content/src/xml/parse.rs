//! From the text of a file to its elements, with messages for those who have never written XML.

use std::ops::Range;

use quick_xml::errors::{Error, IllFormedError, SyntaxError};
use quick_xml::escape::{EscapeError, unescape};
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};

use super::{Attribute, Element, LineColumn};
use crate::diagnostic::quoted;
use crate::limits;

type Failure = (LineColumn, String);

pub(super) fn root_of(text: &str) -> Result<Element, Failure> {
    Parser { text, offset: 0, place: LineColumn { line: 1, column: 1 } }.parse()
}

struct Parser<'a> {
    text: &'a str,
    /// The last byte whose place was asked for. Places are asked for in order, so counting them takes one pass.
    offset: usize,
    place: LineColumn,
}

impl Parser<'_> {
    fn place(&mut self, offset: usize) -> LineColumn {
        let offset = offset.min(self.text.len());
        if offset < self.offset {
            (self.offset, self.place) = (0, LineColumn { line: 1, column: 1 });
        }
        for &byte in &self.text.as_bytes()[self.offset..offset] {
            match byte {
                b'\n' => self.place = LineColumn { line: self.place.line + 1, column: 1 },
                0x80..0xc0 => {}
                _ => self.place.column += 1,
            }
        }
        self.offset = offset;
        self.place
    }

    fn fail<T>(&mut self, offset: usize, message: impl Into<String>) -> Result<T, Failure> {
        Err((self.place(offset), message.into()))
    }

    fn parse(mut self) -> Result<Element, Failure> {
        let mut reader = quick_xml::Reader::from_str(self.text);
        reader.config_mut().check_end_names = false;
        reader.config_mut().allow_unmatched_ends = true;
        // The bottom of the stack stands for the file, and receives the root.
        let mut open = vec![Element::default()];
        loop {
            let start = reader.buffer_position() as usize;
            let event = match reader.read_event() {
                Ok(event) => event,
                Err(error) => return self.fail(reader.error_position() as usize, explain(&error)),
            };
            let span = start..reader.buffer_position() as usize;
            let depth = open.len() - 1;
            let closed = match event {
                Event::Start(_) | Event::Empty(_) if depth == 0 && !open[0].children.is_empty() => {
                    let first = &open[0].children[0].name;
                    let hint = if &**first == "Patch" { "; wrap several in `<Patches>`" } else { "" };
                    return self
                        .fail(start + 1, format!("a file holds one `<{first}>`, and this comes after it{hint}"));
                }
                Event::Start(_) | Event::Empty(_) if depth == limits::XML_DEPTH => {
                    return self.fail(start + 1, format!("elements may be nested {depth} deep at most"));
                }
                Event::Start(tag) => {
                    open.push(self.element(&tag, span)?);
                    continue;
                }
                Event::Empty(tag) => self.element(&tag, span)?,
                Event::End(tag) => {
                    let name = tag.name().0;
                    match open.pop().filter(|_| depth > 0) {
                        Some(element) if &*element.name == name => Element { end_tag: Some(start), ..element },
                        Some(Element { name: inner, at, .. }) => {
                            let fix = format!("close it with `</{inner}>`, or end its tag with `/>`");
                            let why =
                                format!("found `</{name}>`, but `<{inner}>` from line {} is open; {fix}", at.line);
                            return self.fail(start + 2, why);
                        }
                        None => return self.fail(start + 2, format!("`</{name}>` closes nothing")),
                    }
                }
                Event::Text(text) | Event::DocType(text)
                    if self.text[span.clone()].starts_with("<!") || text.is_empty() =>
                {
                    continue;
                }
                Event::Text(_) | Event::DocType(_) | Event::GeneralRef(_) => {
                    let text = self.unescape(span.clone())?;
                    self.add_text(&mut open[depth], &text, span, depth)?;
                    continue;
                }
                Event::CData(text) => {
                    self.add_text(&mut open[depth], &text, span, depth)?;
                    continue;
                }
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) => continue,
                Event::Eof if depth > 0 => {
                    let Element { name, at, .. } = &open[depth];
                    return Err((*at, format!("`<{name}>` is never closed: the file ends before `</{name}>`")));
                }
                Event::Eof => return open[0].children.pop().map_or_else(|| self.fail(0, "this file holds no XML"), Ok),
            };
            let parent = open.len() - 1;
            open[parent].children.push(Element { text: closed.text.trim().to_owned(), ..closed });
        }
    }

    fn add_text(&mut self, element: &mut Element, text: &str, span: Range<usize>, depth: usize) -> Result<(), Failure> {
        if !text.trim().is_empty() {
            let written = &self.text[span.clone()];
            let start = span.end - written.trim_start().len();
            if depth == 0 {
                return self.fail(start, format!("stray text {} outside any element", quoted(text.trim())));
            } else if element.text_spans.is_empty() {
                element.text_at = self.place(start);
            }
            element.text_spans.push(start..start + written.trim().len());
        }
        if !element.text_spans.is_empty() {
            element.text.push_str(text);
        }
        Ok(())
    }

    fn element(&mut self, tag: &BytesStart, span: Range<usize>) -> Result<Element, Failure> {
        let (name, body) = (tag.name().0, span.start + 1);
        let at = self.place(body);
        self.check_name(name, body)?;
        let offset_of = |part: &str| body + (part.as_ptr().addr() - tag.as_ptr().addr());
        let mut attributes = Vec::new();
        for (index, attribute) in tag.attributes().enumerate() {
            let attribute = match attribute {
                Ok(attribute) => attribute,
                Err(error) => {
                    let (offset, message) = explain_attribute(&error);
                    return self.fail(body + offset, message);
                }
            };
            let (name, start) = (attribute.key.0, offset_of(attribute.key.0));
            let span = offset_of(&attribute.value)..offset_of(&attribute.value) + attribute.value.len();
            self.check_name(name, start)?;
            if index == limits::XML_ATTRIBUTES {
                return self.fail(start, format!("an element may have {index} attributes at most"));
            } else if attribute.value.contains('<') {
                return self
                    .fail(start, format!("`{name}` lacks its closing quote, or holds a `<`, which is written `&lt;`"));
            } else if name.starts_with("xmlns") || name.starts_with("xsi:") {
                // These point an editor at the XSD.
                continue;
            }
            let at = self.place(start);
            attributes.push(Attribute { name: name.into(), value: self.unescape(span.clone())?.into(), at, span });
        }
        Ok(Element { name: name.into(), at, attributes, tag: span, ..Element::default() })
    }

    fn check_name(&mut self, name: &str, offset: usize) -> Result<(), Failure> {
        match name.char_indices().find(|&(_, c)| !c.is_alphanumeric() && !"_-.:".contains(c)) {
            Some((index, '<')) => self.fail(offset + index, "a new tag starts before the last one has its `>`"),
            Some((index, c)) if c.is_whitespace() => {
                self.fail(offset + index, format!("this is a special space (U+{:04X}); type an ordinary one", c as u32))
            }
            Some((index, c)) => self.fail(offset + index, format!("a name cannot hold {c:?}")),
            None if name.is_empty() => self.fail(offset, "a name must follow `<` directly; in text, write `&lt;`"),
            None => Ok(()),
        }
    }

    fn unescape(&mut self, span: Range<usize>) -> Result<String, Failure> {
        match unescape(&self.text[span.clone()]) {
            Ok(text) => Ok(text.into_owned()),
            Err(EscapeError::UnrecognizedEntity(part, name)) => self.fail(
                span.start + part.start - 1,
                format!("unknown entity {}; {AMPERSAND}", quoted(&format!("&{name};"))),
            ),
            Err(EscapeError::UnterminatedEntity(part)) => self.fail(span.start + part.start, AMPERSAND),
            Err(error) => self.fail(span.start, error.to_string()),
        }
    }
}

const AMPERSAND: &str = "a plain `&` is written `&amp;`";

fn explain(error: &Error) -> String {
    match error {
        Error::Syntax(SyntaxError::UnclosedTag) => "this tag lacks its `>`".into(),
        Error::Syntax(SyntaxError::UnclosedComment) => "this comment lacks its `-->`".into(),
        Error::Syntax(SyntaxError::InvalidBangMarkup) => "a comment is written `<!-- like this -->`".into(),
        Error::Syntax(
            SyntaxError::UnclosedSingleQuotedAttributeValue | SyntaxError::UnclosedDoubleQuotedAttributeValue,
        ) => "a value in this tag lacks one of its quotes".into(),
        Error::IllFormed(IllFormedError::UnclosedReference) => AMPERSAND.into(),
        other => format!("malformed XML: {other}"),
    }
}

/// The offset in the tag, and what is wrong there.
fn explain_attribute(error: &AttrError) -> (usize, &'static str) {
    match *error {
        AttrError::ExpectedName(at) | AttrError::ExpectedEq(at) | AttrError::ExpectedValue(at) => {
            (at, "expected an attribute, written name=\"value\", or the tag's `>`")
        }
        AttrError::UnquotedValue(at) => (at, "a value goes between straight quotes, \"like this\""),
        AttrError::ExpectedQuote(at, _) => (at, "this value lacks its closing quote"),
        AttrError::Duplicated(at, _) => (at, "this attribute is given twice"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Diagnostic;
    use crate::xml::Document;

    fn parse(text: &str) -> Result<Document, Diagnostic> {
        Document::parse("a.xml".into(), text.into())
    }

    #[test]
    fn everything_knows_its_place() {
        let text = "<?xml version='1.0'?>\n<!DOCTYPE A>\n<A é='1 &amp; 2' b=''>\n  <B> x<!-- c -->&lt;<![CDATA[&]]> </B>\n</A>";
        let root = parse(text).unwrap().root;
        let (first, second, child) = (&root.attributes[0], &root.attributes[1], &root.children[0]);
        assert_eq!((&*first.value, &text[first.span.clone()]), ("1 & 2", "1 &amp; 2"));
        assert_eq!(second.at, LineColumn { line: 3, column: 18 });
        assert_eq!((&*child.text, child.text_at), ("x<&", LineColumn { line: 4, column: 7 }));
    }

    #[test]
    fn malformed_files_say_where_and_why() {
        let deep = "<A>".repeat(100_000);
        let cases = [
            ("", 1, 1, "holds no XML"),
            ("<A>\n <B>\n</A>", 3, 3, "`<B>` from line 2 is open"),
            ("<A>\n <B/>", 1, 2, "never closed"),
            ("<A>\n <B x=1/></A>", 2, 7, "straight quotes"),
            ("<A>\n <B x=“1”/></A>", 2, 7, "straight quotes"),
            ("<A>\n <B x=\"1/>\n <C y=\"2\"/></A>", 2, 2, "lacks one of its quotes"),
            ("<A x='1' x='2'/>", 1, 10, "twice"),
            ("<A x='R&D'/>", 1, 8, "&amp;"),
            ("<A>&nbsp;</A>", 1, 4, "unknown entity"),
            ("<A\u{a0}x='1'/>", 1, 3, "U+00A0"),
            ("<A/>\n<A/>", 2, 2, "holds one"),
            ("<A/> x", 1, 6, "stray text"),
            (&deep, 1, 98, "32 deep"),
        ];
        for (text, line, column, cause) in cases {
            let error = parse(text).unwrap_err();
            assert!(error.message.contains(cause) && (error.line, error.column) == (line, column), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_parses_or_is_refused_at_a_real_line(
            text in r#"(<A|<B|</A>|</B>|/>|>| x=|"|'|é|&|;|amp|#|\n|<!--|-->|<!\[CDATA\[|\]\]>|<\?|<!DOCTYPE| ){0,16}"#
        ) {
            if let Err(error) = parse(&text) {
                prop_assert!((1..=text.split('\n').count()).contains(&(error.line as usize)));
            }
        }
    }
}
