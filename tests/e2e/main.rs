//! Tests of the `brushfire` binary, driven as a user would.

mod assets;
mod balance;
#[cfg(target_os = "linux")]
mod capped;
mod checking;
mod comparing;
mod editing;
#[cfg(target_os = "linux")]
mod endurance;
mod exporting;
mod fixtures;
mod indexes;
#[cfg(target_os = "linux")]
mod interruptions;
mod language_server;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod local_network;
mod manual;
mod mapping;
#[cfg(target_os = "linux")]
mod misuse;
mod modelling;
mod multiplayer;
mod reference;
#[cfg(target_os = "linux")]
mod release;
mod running;
mod shipping;
mod shot;
mod simulating;
mod structure;
#[cfg(target_os = "linux")]
mod tuning;
mod tutorial;
#[cfg(target_os = "linux")]
mod window;
mod workshop;
