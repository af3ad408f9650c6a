//! What the libraries of other Luas have and scripts here do not, and what to write instead.

use super::syntax::Chain;

const NO_FILES: &str =
    "scripts have no access to files; keep data in a module and `require` it, and use `print` for output";
const NO_CODE: &str = "scripts cannot run text as code; put the code in a file under `scripts/` and `require` it";
const NO_ENVIRONMENTS: &str = "a function's globals are always its mod's; pass a table as an argument instead";

/// A member comes before its library.
const ADVICE: [(&str, &str); 27] = [
    ("os.time", "scripts have no access to the clock; use `world.time()`, and `math.random` needs no seed"),
    ("os.clock", "scripts have no access to the clock; use `world.time()`, and `math.random` needs no seed"),
    ("os.date", "scripts have no access to the clock; use `world.time()`"),
    ("os", "scripts have no access to the clock, files or processes; use `world.time()` for time, and `error` to stop"),
    ("io", NO_FILES),
    ("debug.traceback", "an error is reported with its line and callers as it is; use `pcall` or `error` alone"),
    ("debug", "scripts have no access to the VM; use `print`, and `error(message, 2)` to blame the caller"),
    (
        "package",
        "`require(\"folder.name\")` finds `scripts/folder/name.lua` with no path to set, and runs it only once",
    ),
    ("module", "make a module as `local M = {}`, and end the file with `return M`"),
    ("load", NO_CODE),
    ("loadstring", NO_CODE),
    ("loadfile", NO_CODE),
    ("dofile", NO_CODE),
    ("string.dump", "a function cannot be turned into text; keep its name instead"),
    ("getfenv", NO_ENVIRONMENTS),
    ("setfenv", NO_ENVIRONMENTS),
    ("_ENV", "the mod's globals are `_G`, and cannot be swapped for others"),
    ("collectgarbage", "the engine collects garbage by itself; remove the call"),
    ("gcinfo", "the engine collects garbage by itself; remove the call"),
    ("newproxy", "use a table with a metatable"),
    ("table.setn", "a list knows its own length, `#list`; remove the call"),
    ("warn", "use `print`"),
    ("arg", "a function's extra arguments are `...`, or `{ ... }` as a list; a script has no command line"),
    ("buffer", "use a list of numbers, or `string.pack`"),
    ("jit", "that is LuaJIT's; remove what uses it"),
    ("ffi", "that is LuaJIT's, and scripts cannot call C; use tables, vectors and `string.pack`"),
    ("love", "that is LÖVE's; the world is `world`, and screens draw with `ui`"),
];

/// The tables that every mod shares.
const STANDARD_LIBRARIES: [&str; 8] = ["string", "table", "math", "utf8", "coroutine", "bit32", "bit", "vector"];

/// A use of something in [`ADVICE`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    /// As the script spells it, such as `io.open`.
    pub name: String,
    advice: &'static str,
}

impl Unsupported {
    /// Whether or not the chain's first name is a local.
    pub fn of(chain: &Chain) -> Option<Self> {
        let (global, member) = (chain.root.text, chain.member());
        let is_it = |name: &str| match name.strip_prefix(global) {
            Some("") => true,
            rest => member.is_some() && rest.and_then(|rest| rest.strip_prefix('.')) == member,
        };
        let (_, advice) = ADVICE.iter().find(|(name, _)| is_it(name))?;
        Some(Self { name: member.map_or_else(|| global.to_owned(), |member| format!("{global}.{member}")), advice })
    }

    pub fn message(&self) -> String {
        format!("there is no `{}`: {}", self.name, self.advice)
    }
}

/// What to say of `require(name)`, if that asks for a library of another Lua's.
pub fn unsupported_library(name: &str) -> Option<String> {
    let (_, advice) = ADVICE.iter().find(|(known, _)| *known == name)?;
    Some(Unsupported { name: name.to_owned(), advice }.message())
}

pub fn is_foreign_global(name: &str) -> bool {
    ADVICE.iter().any(|(known, _)| *known == name)
}

pub(crate) fn is_standard_library(name: &str) -> bool {
    STANDARD_LIBRARIES.contains(&name)
}
