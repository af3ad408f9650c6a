//! The program is `check.cpp`. The crate's own interface sees one file at a time, so only its copy of Luau is used.
#![no_main]

use luau_analyze as _;
