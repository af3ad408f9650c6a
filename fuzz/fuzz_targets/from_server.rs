//! What a server sends, once it has been decrypted.
#![no_main]

use brushfire_net::fuzz::{from_server, seeds};

libfuzzer_sys::fuzz_target!(init: brushfire_fuzz::seed("from_server", seeds()), |packet: &[u8]| from_server(packet));
