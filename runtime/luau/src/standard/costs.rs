//! What the library's functions pay for the work that they do in one call.
//!
//! The rates make a step at most about 100 ns. Making a large table or string is paid for as it is allocated.

use std::ffi::{CStr, c_int};

use mlua::{Lua, Result, Table};

use super::native::{self, Call, Results, Wrapper};
use crate::meter;

/// Values copied, or bytes and empty slots passed over, in a step.
const COPIED: usize = 64;
/// Values or bytes that are each looked at.
const READ: usize = 16;
/// A longer pattern can take its own length for each byte of the text, with no step between.
const LONG_PATTERN: usize = 256;

/// By library, which is empty for a global.
const WRAPPERS: [(&str, &CStr, Wrapper); 30] = [
    ("", c"getmetatable", unwatched),
    ("", c"rawset", unwatched),
    ("", c"tonumber", reading),
    ("", c"unpack", spreading),
    ("table", c"clear", |call| pay(call.capacity(1) / COPIED, call)),
    ("table", c"clone", unwatched),
    ("table", c"concat", concat),
    ("table", c"find", find_in_list),
    ("table", c"freeze", unwatched),
    ("table", c"insert", |call| if call.count() > 2 { shifting(call) } else { unwatched(call) }),
    ("table", c"maxn", |call| pay(call.capacity(1) / READ, call)),
    ("table", c"move", moving),
    ("table", c"remove", shifting),
    ("table", c"sort", sort),
    ("table", c"unpack", spreading),
    ("string", c"byte", spreading),
    ("string", c"find", find),
    ("string", c"format", format),
    ("string", c"gmatch", |call| pay(scanning(&call, call.text(1).len()), call)),
    ("string", c"gsub", gsub),
    ("string", c"lower", converting),
    ("string", c"pack", packing),
    ("string", c"packsize", packing),
    ("string", c"reverse", converting),
    ("string", c"split", |call| pay(call.text(1).len() * (1 + call.text(2).len() / LONG_PATTERN) / 4, call)),
    ("string", c"unpack", packing),
    ("string", c"upper", converting),
    ("utf8", c"codepoint", spreading),
    ("utf8", c"len", utf8_len),
    ("utf8", c"offset", utf8_offset),
];

/// Also adds the engine's own helpers to `natives`.
pub(super) fn install(lua: &Lua, natives: &Table, watcher: &Table) -> Result<()> {
    let wrap = |name, original, wrapper: Wrapper| native::wrap(lua, name, original, wrapper, watcher);
    let string: Table = lua.globals().get("string")?;
    // Only `find` says how far it read, so `match` is made of it.
    string.raw_set("match", wrap(c"match", string.get("find")?, matching)?)?;
    for (library, name, wrapper) in WRAPPERS {
        let library = if library.is_empty() { lua.globals() } else { lua.globals().get(library)? };
        library.raw_set(name, wrap(name, library.get(name)?, wrapper)?)?;
    }
    natives.raw_set("charge", wrap(c"charge", None, charge)?)?;
    natives.raw_set("is_list", wrap(c"is_list", None, is_list)?)?;
    natives.raw_set("has_keys", wrap(c"has_keys", None, has_keys)?)
}

/// For going through the slots of a table with so many keys. How many are empty depends on the table's history, so
/// they count only where they are most of the work.
pub(super) fn empty_slots(capacity: usize, keys: usize) -> usize {
    const FREE: usize = 256;
    if capacity > 4 * keys + FREE { capacity / COPIED } else { 0 }
}

fn pay(steps: usize, call: Call) -> Results {
    call.run(steps)
}

fn between(first: i64, last: i64) -> usize {
    (last - first).max(0) as usize
}

/// A position that may count from the end of the first argument, as a number of bytes from its start.
fn position(call: &Call, index: c_int, default: i64) -> i64 {
    let (position, length) = (call.integer(index).unwrap_or(default), call.text(1).len() as i64);
    (if position < 0 { length + 1 + position } else { position }).clamp(0, length)
}

/// `charge(steps, ...)`, which also pays for passing the rest on.
fn charge(call: Call) -> Results {
    pay(between(0, call.integer(1).unwrap_or(0)) + call.count() / READ, call)
}

fn is_list(call: Call) -> Results {
    let count = call.count_in_sequence(1);
    meter::charge(count.unwrap_or(0) / 8 + empty_slots(call.capacity(1), count.unwrap_or(call.length(1) as usize)));
    call.answer(count.is_some())
}

fn has_keys(call: Call) -> Results {
    let slot = call.first_used_slot(1);
    meter::charge(empty_slots(slot.unwrap_or_else(|| call.capacity(1)), 0));
    call.answer(slot.is_some())
}

fn unwatched(call: Call) -> Results {
    call.unwatch(1);
    call.run(0)
}

fn reading(call: Call) -> Results {
    pay(call.text(1).len() / READ, call)
}

fn converting(call: Call) -> Results {
    pay(call.text(1).len() / COPIED, call)
}

fn packing(call: Call) -> Results {
    pay(call.text(1).len() / 4, call)
}

fn spreading(call: Call) -> Results {
    call.run(0).costing(|results| results.count() / READ)
}

fn shifting(call: Call) -> Results {
    call.unwatch(1);
    pay(call.integer(2).filter(|at| *at > 0).map_or(0, |at| between(at, call.length(1)) / COPIED), call)
}

fn moving(call: Call) -> Results {
    call.unwatch(1);
    call.unwatch(5);
    pay(call.integer(2).zip(call.integer(3)).map_or(0, |(first, last)| between(first, last) / 4), call)
}

fn concat(call: Call) -> Results {
    let count = between(call.integer(3).unwrap_or(1), call.integer(4).unwrap_or_else(|| call.length(1)));
    pay(count.min(call.capacity(1)) / 2, call)
}

fn find_in_list(call: Call) -> Results {
    let (first, length) = (call.integer(3).unwrap_or(1), call.length(1));
    // Past the list's end there may be another run of numbered keys.
    let last = if first > length + 1 { first + call.capacity(1) as i64 } else { length };
    call.run(0).costing(|results| between(first, results.integer(1).unwrap_or(last)) / 8)
}

fn sort(call: Call) -> Results {
    const SHORT: usize = 64;
    call.unwatch(1);
    let length = call.length(1) as usize;
    // Luau's own comparison takes no steps, so nothing could stop it half way.
    let bytes = if length > SHORT && call.is_absent(2) { call.bytes_in(1) * length.ilog2() as usize } else { 0 };
    pay(4 * length + bytes / 1024, call)
}

/// Since Lua 5.2, `%s` takes any value.
fn format(mut call: Call) -> Results {
    let count = call.count();
    if (2..=count as c_int).any(|index| !call.is_text_or_number(index)) {
        let mut at = 0;
        for index in 2..=count as c_int {
            let Some((option, end)) = next_option(call.text(1), at) else { break };
            at = end;
            if option == b's' {
                call.spell(index);
            }
        }
    }
    call.run(2 * count).costing(|results| results.text(1).len().min(count * 512) / 8)
}

/// The letter of the first option of a format from `at` on that takes an argument, and where that option ends.
fn next_option(format: &[u8], mut at: usize) -> Option<(u8, usize)> {
    loop {
        at += format[at..].iter().position(|byte| *byte == b'%')? + 1;
        at += format[at..].iter().position(|byte| !b"-+ #.0123456789".contains(byte))? + 1;
        if format[at - 1] != b'%' {
            return Some((format[at - 1], at));
        }
    }
}

/// For passing over so many bytes with the pattern. Luau's matcher takes a step only where it tries something anew.
fn scanning(call: &Call, bytes: usize) -> usize {
    bytes * (1 + call.text(2).len() / 32) / COPIED
}

/// How many steps each of the matcher's own counts as. Each may run through the whole pattern, and a `%b` in it.
fn matcher_weight(call: &Call, text: &[u8]) -> usize {
    let pattern = call.text(2);
    let mut weight = 1 + pattern.len() / COPIED;
    for pair in pattern.windows(4).filter(|it| text.len() > LONG_PATTERN && it.starts_with(b"%b")) {
        if meter::spend(text.len() / COPIED).is_err() {
            break;
        }
        weight += longest_balanced(text, pair[2], pair[3]) / LONG_PATTERN;
    }
    weight
}

/// The furthest that `%b` has to look for the end of a pair.
fn longest_balanced(text: &[u8], open: u8, close: u8) -> usize {
    let (mut depth, mut start, mut longest) = (0, 0, 0);
    for (at, &byte) in text.iter().enumerate() {
        longest = if depth > 0 { longest.max(at - start) } else { longest };
        if byte == close && depth > 0 {
            depth -= 1;
        } else if byte == open {
            start = if depth == 0 { at } else { start };
            depth += 1;
        }
    }
    longest
}

fn find(call: Call) -> Results {
    let start = (position(&call, 3, 1) - 1).max(0);
    let (rest, pattern) = (&call.text(1)[start as usize..], call.text(2));
    let (weight, rate) = (matcher_weight(&call, rest), scanning(&call, COPIED));
    let in_advance = if pattern.len() > LONG_PATTERN { rest.len() * rate / COPIED } else { 0 };
    let in_vain = if pattern.starts_with(b"^") && call.is_absent(4) { 0 } else { rest.len() };
    meter::charge(in_advance);
    let results = meter::weighted(weight, || call.run(in_advance.min(1)));
    results.costing(|results| results.integer(2).map_or(in_vain, |end| between(start, end)) * rate / COPIED)
}

fn matching(mut call: Call) -> Results {
    call.keep_arguments(3);
    let found = find(call);
    match (found.integer(1), found.integer(2)) {
        (Some(first), Some(last)) if found.count() == 2 => found.part_of_text(first as usize - 1..last as usize),
        (Some(_), _) => found.without_first(2),
        _ => found,
    }
}

fn gsub(call: Call) -> Results {
    let weight = matcher_weight(&call, call.text(1)) + call.text(3).len() / COPIED;
    meter::charge(scanning(&call, call.text(1).len()));
    meter::weighted(weight, || call.run(1))
}

fn utf8_len(call: Call) -> Results {
    pay(between(position(&call, 2, 1), position(&call, 3, -1)) / READ, call)
}

fn utf8_offset(call: Call) -> Results {
    let is_backwards = call.integer(2).is_some_and(|count| count < 0);
    let start = position(&call, 3, if is_backwards { -1 } else { 1 });
    let edge = if is_backwards { 0 } else { call.text(1).len() as i64 };
    call.run(0).costing(|results| results.integer(1).unwrap_or(edge).abs_diff(start) as usize / COPIED)
}
