//! libFuzzer, on the target that `FUZZ_TARGET` names. It first adds that one's seeds to the folder `FUZZ_CORPUS`.
#![no_main]

use std::sync::LazyLock;

use brushfire_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        std::process::exit(0)
    })
});

fn write_seeds() {
    let (seeds, corpus) = (TARGET.seeds(), std::env::var("FUZZ_CORPUS").unwrap());
    for (number, seed) in seeds.iter().enumerate() {
        std::fs::write(format!("{corpus}/seed-{number}"), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.run)(input));
