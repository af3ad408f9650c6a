//! Compiles `check.cpp` against the headers of the Luau that `luau-analyze` builds.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    // The crate does not tell its dependents where its headers are, but Cargo knows.
    let [cargo, target] = ["CARGO", "TARGET"].map(|name| env::var(name).expect("Cargo sets it"));
    let arguments = ["metadata", "--locked", "--format-version", "1", "--filter-platform", &target];
    let listed = Command::new(cargo).args(arguments).output().expect("Cargo runs");
    assert!(listed.status.success(), "{}", String::from_utf8_lossy(&listed.stderr));
    let metadata = String::from_utf8_lossy(&listed.stdout);
    let folders = metadata.split('"').filter_map(|text| text.strip_suffix("Cargo.toml"));
    let luau = folders.map(|folder| Path::new(folder).join("luau")).find(|luau| luau.join("Analysis").is_dir());
    let luau = luau.expect("luau-analyze holds Luau's source");

    let headers = ["Analysis", "Ast", "Common", "Config", "VM"].map(|part| luau.join(part).join("include"));
    cc::Build::new().cpp(true).std("c++17").warnings(false).includes(headers).file("check.cpp").compile("check");
    println!("cargo:rerun-if-changed=check.cpp");
}
