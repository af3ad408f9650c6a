//! Tests of the `brushfire` binary, driven as a user would.

mod balance;
mod checking;
mod reference;
mod shipping;
mod shot;
mod simulating;
mod tutorial;
#[cfg(target_os = "linux")]
mod tuning;
#[cfg(target_os = "linux")]
mod window;
mod workshop;
