//! The program, run as a user runs it.

#![allow(clippy::unwrap_used, reason = "the helpers of a test may panic as the test does")]

mod bad_input;
mod checking;
mod evaluating;
mod honesty;
mod importing;
mod languages;
mod leaks;
mod living;
mod losses;
mod migration;
mod model;
mod pairs;
mod privacy;
mod replaying;
mod support;
mod syncing;
mod training;
mod transfer;
mod typing;
mod updating;
