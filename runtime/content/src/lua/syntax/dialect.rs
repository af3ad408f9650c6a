//! Syntax that other Luas have and Luau lacks. It is translated where its meaning is plain, and otherwise named.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Parsed, Parser, Token, TokenKind, refuse};

const NO_GOTO: &str = "Luau has no `goto`, other than to the end of the loop that it is in or to just after that loop; \
                       write `continue`, `break`, a `while` loop, or a function with an early `return`";
const NO_CLOSE: &str = "Luau has no `<close>`; drop it, and close the value yourself where its block ends";
const NO_COMMENT: &str = "Luau has no `//` comments, since `//` divides; start a comment with `--`";

fn advice(symbol: &str) -> Option<&'static str> {
    Some(match symbol {
        "!=" => "Luau has no `!=`; write `~=`",
        "!" => "Luau has no `!`; write `not`",
        "&&" => "Luau has no `&&`; write `and`",
        "||" => "Luau has no `||`; write `or`",
        "++" => "Luau has no `++`; write `+= 1`",
        "/*" => "Luau has no `/* */` comments; write `--[[ ]]`",
        "//" => NO_COMMENT,
        _ => return None,
    })
}

/// The `goto`s and labels of one function. A loop or a statement is known by its first byte.
#[derive(Default)]
pub(super) struct Jumps<'a> {
    pub in_loop: Option<u32>,
    /// By the label that they have yet to meet, in order.
    waiting: FxHashMap<&'a str, Vec<Goto<'a>>>,
    /// The labels of the open blocks.
    behind: FxHashSet<&'a str>,
}

struct Goto<'a> {
    keyword: Token<'a>,
    in_loop: Option<u32>,
}

pub(super) struct Block<'a> {
    start: u32,
    body_of: Option<u32>,
    pub last_statement: u32,
    labels: Vec<&'a str>,
}

impl<'a> Jumps<'a> {
    pub fn open_block(&self, first: Token, is_loop_body: bool) -> Block<'a> {
        let body_of = self.in_loop.filter(|_| is_loop_body);
        Block { start: first.start, body_of, last_statement: first.start, labels: Vec::new() }
    }

    pub fn close_block(&mut self, block: Block) {
        block.labels.iter().for_each(|label| _ = self.behind.remove(*label));
    }

    pub fn finish(&self) -> Parsed {
        let first = self.waiting.values().flatten().min_by_key(|goto| goto.keyword.start);
        first.map_or(Ok(()), |goto| refuse(goto.keyword, Some(NO_GOTO)))
    }
}

impl<'a> Parser<'a, '_> {
    pub(super) fn unexpected<T>(&self, token: Token) -> Parsed<T> {
        match (advice(token.text), self.last_division) {
            (None, Some(division)) if division.line == token.line => refuse(division, Some(NO_COMMENT)),
            (advice, _) => refuse(token, advice),
        }
    }

    /// What starts at `first` is neither a call nor an assignment.
    pub(super) fn incomplete_statement(&self, first: Token) -> Parsed {
        self.unexpected(if advice(self.token.text).is_some() { self.token } else { first })
    }

    pub(super) fn shebang(&mut self) {
        if self.token.text.starts_with("#!") {
            let line = self.advance();
            self.edits.replace(line, "");
        }
    }

    /// `<const>` only forbids what a working program does not do.
    pub(super) fn local_attribute(&mut self) -> Parsed {
        if !self.at("<") {
            return Ok(());
        } else if self.peek().text == "close" {
            return refuse(self.token, Some(NO_CLOSE));
        }
        for part in ["<", "const", ">"] {
            let token = self.expect(part)?;
            self.edits.replace(token, " ");
        }
        Ok(())
    }

    pub(super) fn number(&mut self) -> Parsed {
        let number = self.advance();
        let ends_in = |suffix: &[u8]| {
            number.text.as_bytes().rchunks(suffix.len()).next().is_some_and(|end| end.eq_ignore_ascii_case(suffix))
        };
        let is_hexadecimal = matches!(number.text.as_bytes(), [b'0', b'x' | b'X', ..]);
        let has_fraction = self.token.start == number.end() && self.token.text.starts_with('.') && !self.at("..");
        let advice = if ends_in(b"ll") {
            "Luau has no 64-bit `LL` or `ULL` numbers; drop the suffix: a number is exact up to 2^53"
        } else if ends_in(b"i") {
            "Luau has no imaginary numbers, with the suffix `i`; keep the two parts as two numbers"
        } else if is_hexadecimal && (has_fraction || number.text.contains(['p', 'P'])) {
            "Luau has no hexadecimal fractions or `p` exponents; write the number in decimal"
        } else {
            return Ok(());
        };
        refuse(number, Some(advice))
    }

    /// Luau reads a shift as two tokens, since `>>` also closes two lists of types.
    pub(super) fn shift(&self) -> Option<&'static str> {
        let shift = match self.token.text {
            "<" => "<<",
            ">" => ">>",
            _ => return None,
        };
        let next = self.peek();
        (next.text == self.token.text && next.start == self.token.end()).then_some(shift)
    }

    /// Luau wants it last in its block.
    pub(super) fn break_statement(&mut self) {
        let keyword = self.advance();
        self.accept(";");
        if !self.at_block_end() {
            self.edits.replace(keyword, "do break end");
        }
    }

    pub(super) fn goto(&mut self) -> Parsed {
        let (keyword, label) = (self.advance(), self.name()?);
        if self.jumps.behind.contains(label.text) {
            return refuse(keyword, Some(NO_GOTO));
        }
        // The label supplies the word that goes between.
        self.edits.replace(keyword, "do ");
        self.edits.replace(label, " end");
        self.jumps.waiting.entry(label.text).or_default().push(Goto { keyword, in_loop: self.jumps.in_loop });
        Ok(())
    }

    /// Tells `::name::` from the `::` of a type assertion.
    pub(super) fn at_label(&self) -> bool {
        let mut ahead = self.ahead();
        ahead.next().is_some_and(|name| name.kind == TokenKind::Name)
            && ahead.next().is_some_and(|end| end.text == "::")
    }

    /// A run of labels and empty statements.
    pub(super) fn labels(&mut self, block: &mut Block<'a>) -> Parsed {
        let earlier = block.labels.len();
        while self.at("::") || self.at(";") {
            let first = self.advance();
            self.edits.replace(first, " do end ");
            if first.text == "::" {
                let (name, last) = (self.name()?, self.expect("::")?);
                self.edits.replace(name, "");
                self.edits.replace(last, "");
                block.labels.push(name.text);
            }
        }
        let ends_loop = block.body_of.filter(|_| self.at_block_end());
        for label in &block.labels[earlier..] {
            self.jumps.behind.insert(label);
            let Some(waiting) = self.jumps.waiting.get_mut(label) else { continue };
            for goto in waiting.split_off(waiting.partition_point(|goto| goto.keyword.start < block.start)) {
                match goto.in_loop {
                    Some(id) if ends_loop == Some(id) => self.edits.append(goto.keyword, "continue"),
                    Some(id) if block.last_statement == id => self.edits.append(goto.keyword, "break"),
                    _ => return refuse(goto.keyword, Some(NO_GOTO)),
                }
            }
        }
        Ok(())
    }
}
