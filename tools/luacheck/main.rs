//! `luacheck [--untyped] FILE…`: each `.d.luau` file declares an API, and the `.lua` files are checked against them.
//! With `--untyped`, only lints and unknown globals are reported.

use std::error::Error;
use std::fs;
use std::process::ExitCode;

use luau_analyze::{Checker, Diagnostic, Severity};

/// The analyser sees one file at a time, so what a file imports has the type `any`. The stand-in for `require` is as
/// long as that word, which keeps the columns right.
const IMPORT: &str = "_import";

fn main() -> ExitCode {
    match run() {
        Ok(0) => return ExitCode::SUCCESS,
        Ok(problems) => eprintln!("luacheck: {problems} to fix"),
        Err(error) => eprintln!("luacheck: {error}"),
    }
    ExitCode::FAILURE
}

fn run() -> Result<usize, Box<dyn Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument == "--untyped");
    let (definitions, scripts): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.ends_with(".d.luau"));
    let read = |path: &str| fs::read_to_string(path).map_err(|error| format!("{path}: {error}"));

    let mut checker = Checker::new()?;
    checker.add_definitions(&format!("declare function {IMPORT}(name: string): any"))?;
    for path in definitions {
        checker.add_definitions_with_name(&read(path)?, path).map_err(|error| format!("{path}: {error}"))?;
    }
    let mut problems = 0;
    for path in scripts {
        let source = read(path)?.replace("require(", &format!("{IMPORT}("));
        for found in checker.check(&source)?.diagnostics {
            if !names_imported_type(&found) && (flags.is_empty() || needs_no_types(&found)) {
                println!("{path}:{}:{}: {}", found.line + 1, found.col + 1, found.message);
                problems += 1;
            }
        }
    }
    Ok(problems)
}

fn names_imported_type(found: &Diagnostic) -> bool {
    found.message.strip_prefix("Unknown type '").is_some_and(|name| name.contains('.'))
}

fn needs_no_types(found: &Diagnostic) -> bool {
    found.severity == Severity::Warning || found.message.starts_with("Unknown global")
}
