//! The changes that make a script into what Luau's compiler is given. No line moves.
//!
//! The functions that they call, all named `__brushfire_…`, are in every VM's standard library.

use std::borrow::Cow;
use std::ops::Range;

use super::{Token, TokenKind};

/// A body with more work in it than this pays for its length.
const FREE_WORK: usize = 400;
const WORK_PER_STEP: usize = 32;

/// About how long one pass through a loop or function takes, in tokens. Luau counts it as one step, however long.
#[derive(Default)]
pub(super) struct Work {
    amount: usize,
    /// It uses `...`, which may be a million values.
    pub spreads: bool,
}

impl Work {
    pub fn add(&mut self, token: &Token) {
        let makes_text = token.kind == TokenKind::Template || matches!(token.text, ".." | "..=" | "tostring");
        self.amount += if makes_text { 16 } else { 1 };
    }
}

/// The order of edits that start at the same byte. The parser finishes what is inside before what is around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Closes(u32),
    Opens(std::cmp::Reverse<u32>),
    Replaces,
}

#[derive(Default)]
pub(crate) struct Edits(Vec<(Range<u32>, Rank, Cow<'static, str>)>);

impl Edits {
    /// `None` if nothing changes.
    pub fn apply(mut self, text: &str) -> Option<String> {
        self.0.sort_unstable_by_key(|(bytes, rank, _)| (bytes.start, *rank));
        let (mut edited, mut copied) = (String::new(), 0);
        for (bytes, _, replacement) in &self.0 {
            edited.extend([&text[copied..bytes.start as usize], replacement]);
            copied = bytes.end as usize;
        }
        (!self.0.is_empty()).then(|| edited + &text[copied..])
    }

    pub(super) fn replace(&mut self, token: Token, text: &'static str) {
        self.0.push((token.start..token.end(), Rank::Replaces, text.into()));
    }

    pub(super) fn append(&mut self, token: Token, text: impl Into<Cow<'static, str>>) {
        self.0.push((token.end()..token.end(), Rank::Closes(self.0.len() as u32), text.into()));
    }

    fn wrap(&mut self, call: &'static str, first: Token, last: Token) {
        self.0.push((first.start..first.start, Rank::Opens(std::cmp::Reverse(self.0.len() as u32)), call.into()));
        self.append(last, ")");
    }

    /// Luau's `for key in table` would follow the table's history.
    pub(super) fn order_loop(&mut self, first: Token, last: Token) {
        self.wrap(" __brushfire_each(", first, last);
    }

    /// Any key will do for `if next(t)`, and to find the first takes a look at them all.
    pub(super) fn test_emptiness(&mut self, next: Token) {
        self.replace(next, "__brushfire_any(next)");
    }

    /// Makes the body that starts after `opener` pay for its work.
    pub(super) fn charge(&mut self, opener: Token, work: Work) {
        if work.amount > FREE_WORK || work.spreads {
            let values = if work.spreads { ", ..." } else { "" };
            self.append(opener, format!(" __brushfire_charge({}{values}); ", work.amount / WORK_PER_STEP));
        }
    }

    /// Makes a call of `first … symbol … last`, if its operator is one that Luau lacks.
    pub(super) fn bitwise(&mut self, operator: &str, first: Token, symbol: Range<u32>, last: Token) {
        let call = match operator {
            "&" => " __brushfire_and(",
            "|" => " __brushfire_or(",
            "~" => " __brushfire_xor(",
            "<<" => " __brushfire_left(",
            ">>" => " __brushfire_right(",
            _ => return,
        };
        self.0.push((symbol, Rank::Replaces, ",".into()));
        self.wrap(call, first, last);
    }

    pub(super) fn bitwise_not(&mut self, operator: Token, last: Token) {
        self.replace(operator, "");
        self.wrap(" __brushfire_xor(-1, ", operator, last);
    }
}
