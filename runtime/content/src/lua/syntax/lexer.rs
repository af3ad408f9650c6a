//! Splits a script into tokens. It also knows the symbols of other dialects, so that the parser can name them.

const SYMBOLS: [&str; 22] = [
    "...", "..=", "//=", "..", "//", "==", "~=", "<=", ">=", "::", "->", "+=", "-=", "*=", "/=", "%=", "^=", "!=",
    "&&", "||", "/*", "++",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    /// Punctuation, or a keyword.
    Symbol,
    Number,
    String,
    /// A piece of an interpolated string, which ends at a `{` or at the closing backtick.
    Template,
    /// A string or comment that is never closed.
    Unfinished,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Its first byte, which tells it from all others.
    pub start: u32,
    pub line: u32,
    pub column: u32,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    /// What a name spells, or what is between a string's quotes.
    pub fn word(&self) -> &'a str {
        let quote = match self.kind {
            TokenKind::String => long_bracket(self.text.as_bytes()).unwrap_or(1),
            _ => 0,
        };
        &self.text[quote..self.text.len() - quote]
    }
}

pub fn is_keyword(word: &str) -> bool {
    matches!(word, "and" | "or" | "not" | "nil" | "true" | "false" | "local" | "function" | "return" | "end")
        || matches!(
            word,
            "if" | "then" | "elseif" | "else" | "for" | "in" | "while" | "do" | "repeat" | "until" | "break"
        )
}

/// A copy looks ahead without moving the original.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    line: u32,
    column: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 1, column: 1 }
    }

    pub fn token(&mut self) -> Token<'a> {
        loop {
            let rest = self.rest();
            let (kind, length) = match *rest {
                [] => (TokenKind::End, 0),
                [first, ..] if is_space(first) => {
                    self.skip(run(rest, is_space));
                    continue;
                }
                [b'-', b'-', ..] => {
                    let length = match long_bracket(&rest[2..]) {
                        Some(bracket) => long_string(&rest[2..], bracket).map(|length| length + 2),
                        None => Some(line_length(rest)),
                    };
                    let Some(length) = length else { return self.take(TokenKind::Unfinished, rest.len()) };
                    self.skip(length);
                    continue;
                }
                [b'#', b'!', ..] if self.at == 0 => (TokenKind::Symbol, line_length(rest)),
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number(rest)),
                [first, ..] if is_word(first) => {
                    let length = run(rest, is_word);
                    let word = &self.text[self.at..][..length];
                    (if is_keyword(word) { TokenKind::Symbol } else { TokenKind::Name }, length)
                }
                [quote @ (b'"' | b'\''), ..] => finished(TokenKind::String, quoted(rest, &[quote]), rest),
                [b'`', ..] => return self.template(),
                [b'[', ..] if let Some(bracket) = long_bracket(rest) => {
                    finished(TokenKind::String, long_string(rest, bracket), rest)
                }
                [b',' | b'(' | b')' | b'{' | b'}' | b'[' | b']', ..] => (TokenKind::Symbol, 1),
                _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(symbol.as_bytes())) {
                    Some(symbol) => (TokenKind::Symbol, symbol.len()),
                    None => (TokenKind::Symbol, self.text.ceil_char_boundary(self.at + 1) - self.at),
                },
            };
            return self.take(kind, length);
        }
    }

    /// Reads the last token, a `}`, again as the start of an interpolated string's next piece.
    pub fn resume_template(&mut self) -> Token<'a> {
        (self.at, self.column) = (self.at - 1, self.column - 1);
        self.template()
    }

    fn template(&mut self) -> Token<'a> {
        let (kind, length) = finished(TokenKind::Template, quoted(self.rest(), b"`{"), self.rest());
        self.take(kind, length)
    }

    /// The text from one token to another, with both.
    pub fn between(&self, first: Token, last: Token) -> &'a str {
        &self.text[first.start as usize..last.end() as usize]
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn take(&mut self, kind: TokenKind, length: usize) -> Token<'a> {
        let Self { text, at, line, column } = *self;
        self.skip(length);
        Token { kind, text: &text[at..self.at], start: at as u32, line, column }
    }

    fn skip(&mut self, length: usize) {
        for &byte in &self.rest()[..length] {
            match byte {
                b'\n' => (self.line, self.column) = (self.line + 1, 1),
                0x80..0xc0 => {}
                _ => self.column += 1,
            }
        }
        self.at += length;
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn run(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| belongs(**byte)).count()
}

fn line_length(bytes: &[u8]) -> usize {
    run(bytes, |byte| byte != b'\n' && byte != b'\r')
}

fn finished(kind: TokenKind, length: Option<usize>, rest: &[u8]) -> (TokenKind, usize) {
    length.map_or((TokenKind::Unfinished, rest.len()), |length| (kind, length))
}

fn number(bytes: &[u8]) -> usize {
    let mut length = run(bytes, |byte| byte.is_ascii_digit() || byte == b'.' || byte == b'_');
    if let [b'e' | b'E', b'+' | b'-', ..] = bytes[length..] {
        length += 2;
    }
    length + run(&bytes[length..], is_word)
}

/// The length of the `[[` or `[==[` that `bytes` starts with.
fn long_bracket(bytes: &[u8]) -> Option<usize> {
    let level = run(bytes.strip_prefix(b"[")?, |byte| byte == b'=');
    (bytes.get(level + 1) == Some(&b'[')).then_some(level + 2)
}

fn long_string(bytes: &[u8], bracket: usize) -> Option<usize> {
    let closes = |at: &usize| {
        bytes[*at] == b']'
            && run(&bytes[at + 1..], |byte| byte == b'=') == bracket - 2
            && bytes.get(at + bracket - 1) == Some(&b']')
    };
    (bracket..bytes.len()).find(closes).map(|at| at + bracket)
}

/// The length from an opening quote up to and with any of `closers`.
fn quoted(bytes: &[u8], closers: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match *bytes.get(at..)? {
            [] | [b'\n' | b'\r', ..] => return None,
            [b'\\', b'z', ..] => 2 + run(&bytes[at + 2..], is_space),
            [b'\\', b'\r', b'\n', ..] | [b'\\', b'u', b'{', ..] => 3,
            [b'\\', ..] => 2,
            [byte, ..] if closers.contains(&byte) => return Some(at + 1),
            _ => 1,
        };
    }
}
