mod choice;
mod exports;
mod pair_protocol;
mod training;

use std::path::PathBuf;

use clap::{Args, Parser};
use dejabug_trackers::pull::Kind;

use choice::one_of;
pub use exports::{Exports, Publishing, Reading};
pub use pair_protocol::PairProtocol;
pub use training::Training;

const TOKENS: &str = "Tokens come from GITHUB_TOKEN, GH_ENTERPRISE_TOKEN, GITLAB_TOKEN, GITEA_TOKEN, JIRA_TOKEN \
(with JIRA_EMAIL on Cloud), BUGZILLA_API_KEY or REDMINE_API_KEY.";

/// Warns of duplicate bug reports in the form, before they are filed.
#[derive(Parser)]
#[command(
    name = "dejabug",
    version,
    after_help = "Examples:
  dejabug demo
  dejabug sync https://github.com/OWNER/REPO --out bundle
  dejabug train export.csv --out bundle
  dejabug serve bundle"
)]
pub enum Command {
    /// Train on the built-in sample and serve it
    Demo {
        #[command(flatten)]
        training: Training,
        #[command(flatten)]
        listening: Listening,
    },

    /// Keep a bundle fresh: pull a live tracker, then update or train, whichever is due
    #[command(after_help = format!("{TOKENS} Options are remembered.

Examples:
  GITHUB_TOKEN=$(gh auth token) dejabug sync https://github.com/OWNER/REPO --out bundle
  dejabug sync https://redmine.example.org/projects/NAME --out bundle
  dejabug sync https://code.example.org/OWNER/REPO --tracker gitea --out bundle"))]
    Sync(Sync),

    /// Turn a tracker's exports into a report file
    #[command(after_help = "Examples:
  dejabug import jira-*.csv --url 'https://acme.atlassian.net/browse/{id}' --out reports.jsonl
  dejabug import bugs.csv --map title=Problem --map id=Ref --dates dmy")]
    Import {
        #[command(flatten)]
        exports: Exports,
        /// The report file to write [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },

    /// Fetch a live tracker's reports into a report file
    #[command(
        after_help = format!("{TOKENS}

Examples:
  GITHUB_TOKEN=$(gh auth token) dejabug pull https://github.com/OWNER/REPO --out reports.jsonl
  dejabug pull https://acme.atlassian.net/browse/KEY --out reports.jsonl
  dejabug pull 'https://bugs.example.org/buglist.cgi?product=NAME' --out reports.jsonl")
    )]
    Pull(Pull),

    /// Make a bundle from a tracker's history
    #[command(after_help = "Examples:
  dejabug train reports.jsonl --out bundle
  dejabug train exports/ --out bundle --new-report https://github.com/OWNER/REPO
  dejabug train reports.jsonl --out bundle --from older-bundle")]
    Train(Train),

    /// Bring new, changed and removed reports into a bundle, without training
    #[command(after_help = "Example:\n  dejabug update bundle reports.jsonl")]
    Update(Update),

    /// Serve a bundle and its site on this machine
    #[command(after_help = "Example:\n  dejabug serve bundle --port 3000")]
    Serve {
        /// A folder made by `dejabug train`
        bundle: PathBuf,
        #[command(flatten)]
        listening: Listening,
    },

    /// Find the reports that a draft may duplicate
    #[command(after_help = "Example:\n  dejabug check bundle --title 'Crash when saving a large file'")]
    Check {
        /// A folder made by `dejabug train`
        bundle: PathBuf,
        /// The draft's title
        #[arg(long, allow_hyphen_values = true)]
        title: String,
        /// The draft's description
        #[arg(long, allow_hyphen_values = true, default_value = "", hide_default_value = true)]
        body: String,
        /// Print the whole result as JSON
        #[arg(long)]
        json: bool,
    },

    /// List the open reports that look like duplicates and are not linked
    #[command(after_help = "Example:\n  dejabug scan bundle reports.jsonl --csv > suspects.csv")]
    Scan(Scan),

    /// List a bundle's topics, with their sizes and words
    Topics {
        /// A folder made by `dejabug train`
        bundle: PathBuf,
    },

    /// Measure dejabug on a tracker: train on its oldest 70%, and replay the rest beside baselines
    #[command(after_help = "Examples:
  dejabug eval reports.jsonl --html curves.html
  dejabug eval reports.jsonl --pairs --by-time --runs 1")]
    Eval(Eval),

    /// Play checks and updates against a bundle, in memory; prints a JSON result for each check
    #[command(
        after_help = r#"Each line is {"check": DRAFT}, {"update": REPORT}, or a report, which is checked and then added."#
    )]
    Replay {
        /// A folder made by `dejabug train`. It is not changed
        bundle: PathBuf,
        /// A file of events or later reports, oldest first
        events: PathBuf,
        /// Check each draft by its title alone
        #[arg(long)]
        title_only: bool,
    },

    /// Print a script that completes dejabug's commands in a shell
    #[command(after_help = "Example:\n  source <(dejabug completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Project {
    /// The project's address on GitHub, GitLab, Gitea, Forgejo, Jira, Bugzilla, Redmine or Trac
    pub url: String,
    /// The kind of tracker, where the address does not show it
    #[arg(long, value_name = "KIND", value_parser = one_of::<Kind>(), ignore_case = true)]
    pub tracker: Option<Kind>,
}

#[derive(Args)]
pub struct Sync {
    #[command(flatten)]
    pub project: Project,
    /// The bundle's folder. It stays as it is if anything fails, or if nothing is new
    #[arg(long, value_name = "BUNDLE")]
    pub out: PathBuf,
    /// The folder for what was pulled, which is not to be published [default: BUNDLE.work]
    #[arg(long, value_name = "DIR")]
    pub work: Option<PathBuf>,
    #[command(flatten)]
    pub tagging: Tagging,
    #[command(flatten)]
    pub publishing: Publishing,
    #[command(flatten)]
    pub training: Training,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Pull {
    #[command(flatten)]
    pub project: Project,
    /// The report file. If an earlier pull wrote it, only what changed is fetched [default: standard output]
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// Pull a private repository or project. Confidential reports are still dropped
    #[arg(long)]
    pub private_repository: bool,
}

#[derive(Args)]
pub struct Train {
    /// The folder to write. An earlier bundle in it is replaced once training has succeeded
    #[arg(long, value_name = "BUNDLE")]
    pub out: PathBuf,
    #[command(flatten)]
    pub tagging: Tagging,
    #[command(flatten)]
    pub publishing: Publishing,
    #[command(flatten)]
    pub training: Training,
    #[command(flatten)]
    pub exports: Exports,
}

#[derive(Args)]
pub struct Tagging {
    /// How many topics to look for [default: by the number of reports, up to 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    pub topics: Option<u8>,
    /// The labels that name components, such as 'A-*' [default: the bundle's, or the tracker's field
    /// for them, or else the labels that name an area]
    #[arg(long, value_name = "PATTERN")]
    pub component_labels: Vec<String>,
}

#[derive(Args)]
pub struct Update {
    /// A folder made by `dejabug train`. Exports are read with the options that it was given
    pub bundle: PathBuf,
    /// The exports are the whole tracker: remove every other report. A pulled file says so itself
    #[arg(long)]
    pub whole: bool,
    #[command(flatten)]
    pub publishing: Publishing,
    #[command(flatten)]
    pub exports: Exports,
}

#[derive(Args)]
pub struct Scan {
    /// A folder made by `dejabug train`. It is not changed
    pub bundle: PathBuf,
    /// The least probability that is listed
    #[arg(long, value_name = "P", default_value_t = 0.2, value_parser = probability)]
    pub least: f32,
    /// Print JSON
    #[arg(long, conflicts_with = "csv")]
    pub json: bool,
    /// Print CSV
    #[arg(long)]
    pub csv: bool,
    #[command(flatten)]
    pub exports: Exports,
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1.0).contains(it)).ok_or("write a number from 0 to 1")
}

#[derive(Args)]
pub struct Eval {
    /// Print the figures as JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a page with the curves
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also measure the ranker without each kind of feature
    #[arg(long)]
    pub ablation: bool,
    #[command(flatten)]
    pub training: Training,
    #[command(flatten)]
    pub exports: Exports,
    #[command(flatten)]
    pub protocol: PairProtocol,
}

#[derive(Args)]
pub struct Listening {
    /// The port on 127.0.0.1 [default: 8080, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
}
