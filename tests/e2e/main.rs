//! Tests of the `brushfire` binary, driven as a user would.

mod balance;
mod checking;
mod mapping;
mod modelling;
mod reference;
#[cfg(target_os = "linux")]
mod release;
mod shipping;
mod shot;
mod simulating;
#[cfg(target_os = "linux")]
mod tuning;
mod tutorial;
#[cfg(target_os = "linux")]
mod window;
mod workshop;
