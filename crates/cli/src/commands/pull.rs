use std::fs::File;
use std::io::stdout;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use dejabug_trackers::pull::{self, Address, Host, Kind, Outcome};
use dejabug_trackers::report_file::Heading;
use dejabug_trackers::{Export, Options, new_report};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish};

use crate::arguments::Pull;
use crate::terminal::{note, printable};

pub fn pull(Pull { project, out, private_repository }: Pull) -> Result<()> {
    let address = Address::parse(&project.url, project.tracker)?;
    out.as_deref().map(super::ensure_unpublished).transpose()?;
    let options = Options { private_repository, ..Options::default() };
    let outcome = watched(&address, |host| pull::pull(&address, out.as_deref(), &options, host))?;
    if out.is_none() {
        outcome.write(stdout().lock())?;
    }
    Ok(())
}

/// Runs a pull with its progress in the terminal, and says what it found.
pub fn watched(
    address: &Address,
    pull: impl FnOnce(&dyn Host) -> Result<Outcome, pull::Error>,
) -> Result<Outcome, pull::Error> {
    let outcome = pull(&Machine(ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear)))?;
    let Outcome { reports, fetched, removed, .. } = &outcome;
    let links: usize = reports.iter().map(|report| report.duplicate_of.len()).sum();
    note(format_args!(
        "Pulled {address}: {} public reports with {links} duplicate links; fetched {fetched}, removed {removed}.",
        reports.iter().filter(|it| it.private != Some(true)).count()
    ));
    if links == 0 && address.kind == Kind::GitLab {
        note("GitLab names a duplicate's original only to a caller with a token in GITLAB_TOKEN.");
    }
    Ok(outcome)
}

/// The address of the tracker's form, if a pull wrote one of the files that were read as `export`.
pub fn found_form(paths: &[PathBuf], export: &Export) -> Option<String> {
    let files = paths.iter().rev().filter(|it| !export.pulls.is_empty() && it.is_file());
    let found = files.filter_map(|it| Heading::read(File::open(it).ok()?)).find_map(|it| it.new_report)?;
    new_report(&found).ok()
}

/// The address of the tracker's form, as far as its reports' own addresses show it.
pub fn plain_form(export: &Export) -> Option<String> {
    new_report(export.reports.iter().rev().find_map(|report| report.url.as_deref())?).ok()
}

struct Machine(ProgressBar);

impl Host for Machine {
    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn fetched(&self, count: usize) {
        self.0.set_message(format!("Fetched {count} reports"));
    }

    fn wait(&self, time: Duration, reason: &str) {
        self.0.suspend(|| {
            note(format_args!("Waiting {} for the tracker: {}", HumanDuration(time), printable(reason)))
        });
        std::thread::sleep(time);
    }
}
