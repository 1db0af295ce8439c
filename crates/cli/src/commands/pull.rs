use std::io::stdout;
use std::time::Duration;

use anyhow::Result;
use dejabug_trackers::pull::{self, Address, Host, Kind, Outcome};
use dejabug_trackers::{Options, report_file};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish};

use crate::arguments::Pull;
use crate::terminal::{note, printable};

pub fn pull(Pull { url, out, tracker, private_repository }: Pull) -> Result<()> {
    let address = Address::parse(&url, tracker)?;
    out.as_deref().map(super::ensure_unpublished).transpose()?;
    let options = Options { private_repository, ..Options::default() };
    let machine = Machine(ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear));
    let Outcome { reports, notes, fetched, removed } =
        pull::pull(&address, out.as_deref(), &options, &machine)?;
    drop(machine);

    let links: usize = reports.iter().map(|report| report.duplicate_of.len()).sum();
    note(format_args!(
        "Pulled {address}: {} public reports with {links} duplicate links; fetched {fetched}, removed {removed}.",
        reports.iter().filter(|it| it.private != Some(true)).count()
    ));
    if links == 0 && address.kind == Kind::GitLab {
        note("GitLab names a duplicate's original only to a caller with a token in GITLAB_TOKEN.");
    }
    if out.is_none() {
        report_file::write(stdout().lock(), &reports, notes)?;
    }
    Ok(())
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
