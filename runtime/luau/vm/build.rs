//! Compiles Luau. Its flags are given here so that they hold however Cargo is run, as by `cargo install --git`.

use std::env;
use std::path::Path;

const FLAGS: [&str; 4] = [
    // Luau's internal assertions slow every script down.
    "-DNDEBUG",
    // Fusing a multiplication with an addition would round differently on different processors.
    "-ffp-contract=off",
    "--include=brushfire_meter.h",
    "--include=brushfire_maths.h",
];
/// As mlua expects.
const STACK_SLOTS: usize = 1_000_000;

fn main() {
    println!("cargo::rerun-if-changed=include");
    // SAFETY: no other thread has started.
    unsafe {
        env::set_var("LUAU_CXXFLAGS", FLAGS.join(" "));
        env::set_var("LUAU_INCLUDE_DIRS", Path::new(env!("CARGO_MANIFEST_DIR")).join("include"));
    }
    let luau = luau0_src::Build::new().set_max_cstack_size(STACK_SLOTS).build();
    println!("cargo::rustc-env=LUAU_VERSION={}", luau.version().unwrap_or_default());
    println!("cargo::rustc-link-search=native={}", luau.lib_dir().display());
    // Whole, because GNU's linker may come to them before it has seen what mlua needs.
    luau.libs().iter().for_each(|name| println!("cargo::rustc-link-lib=static:+whole-archive={name}"));
}
