//! Splits Quake III's text formats into words and quoted strings.

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub quoted: bool,
    pub line: u32,
}

impl Token<'_> {
    /// Quotes make a brace plain text.
    pub fn is(&self, symbol: &str) -> bool {
        !self.quoted && self.text == symbol
    }
}

/// Only white space ends a bare word, and a comment can only start between words.
pub(crate) struct Tokenizer<'a> {
    rest: &'a str,
    line: u32,
}

impl<'a> Tokenizer<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { rest: source.trim_start_matches('\u{feff}'), line: 1 }
    }

    /// Consumes up to `end`, or everything, and then `closer` bytes more.
    fn take(&mut self, end: Option<usize>, closer: usize) -> &'a str {
        let taken = &self.rest[..end.unwrap_or(self.rest.len())];
        self.rest = end.map_or("", |end| &self.rest[end + closer..]);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u32;
        taken
    }
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.take(self.rest.find(|c| c > ' '), 0);
            let line = self.line;
            if self.rest.is_empty() {
                return None;
            } else if self.rest.starts_with("//") {
                self.take(self.rest.find('\n'), 0);
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.rest = comment;
                self.take(comment.find("*/"), 2);
            } else if let Some(string) = self.rest.strip_prefix('"') {
                self.rest = string;
                return Some(Token { text: self.take(string.find('"'), 1), quoted: true, line });
            } else {
                return Some(Token { text: self.take(self.rest.find(|c| c <= ' '), 0), quoted: false, line });
            }
        }
    }
}
