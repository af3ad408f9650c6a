//! What a client sends, once it has been decrypted.
#![no_main]

use brushfire_net::fuzz::{from_client, seeds};

libfuzzer_sys::fuzz_target!(init: brushfire_fuzz::seed("from_client", seeds()), |packet: &[u8]| from_client(packet));
