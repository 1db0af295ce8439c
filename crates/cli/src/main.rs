//! The `dejabug` program.

mod arguments;
mod commands;
mod exports;
mod progress;
mod site;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Training allocates and frees large tensors all the time, which the system's allocator pays for
/// in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match commands::run(arguments::Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of the output, such as `head`, has seen enough.
        Err(error) if error.downcast_ref().map(std::io::Error::kind) == Some(ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::note(format_args!("error: {}", terminal::printable(&format!("{error:#}"))));
            ExitCode::FAILURE
        }
    }
}
