use std::path::PathBuf;

use clap::{Args, Parser};
use dejabug_trainer::{Options, Teacher};

/// Warns of duplicate bug reports in the form, before they are filed.
#[derive(Parser)]
#[command(name = "dejabug", version)]
pub enum Command {
    /// Train on the built-in sample and serve it
    Demo {
        #[command(flatten)]
        training: Training,
        #[command(flatten)]
        listening: Listening,
    },
    /// Make a bundle from a tracker's history
    Train {
        /// Report files: JSON Lines, a report a line
        #[arg(required = true, value_name = "EXPORT")]
        exports: Vec<PathBuf>,
        /// The folder to write. An earlier bundle in it is replaced once training has succeeded
        #[arg(long, value_name = "BUNDLE")]
        out: PathBuf,
        /// How many topics to look for [default: by the number of reports, up to 20]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
        topics: Option<u8>,
        #[command(flatten)]
        training: Training,
    },
    /// Serve a bundle and its form on this machine
    Serve {
        /// A folder made by `dejabug train`
        bundle: PathBuf,
        #[command(flatten)]
        listening: Listening,
    },
    /// Find the reports that a draft may duplicate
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
    /// Check each report in turn, then add it in memory; prints a JSON result a line
    Replay {
        /// A folder made by `dejabug train`. It is not changed
        bundle: PathBuf,
        /// A report file with later reports, oldest first
        reports: PathBuf,
        /// Check each report by its title alone
        #[arg(long)]
        title_only: bool,
    },
    /// Measure dejabug on a tracker: train on its oldest 70%, and replay the rest beside baselines
    Eval(Eval),
    /// List a bundle's topics, with their sizes and words
    Topics {
        /// A folder made by `dejabug train`
        bundle: PathBuf,
    },
}

#[derive(Args)]
pub struct Eval {
    /// Report files with duplicate links
    #[arg(required = true, value_name = "EXPORT")]
    pub exports: Vec<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a page with the curves
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Also measure the ranker without each of its signals
    #[arg(long)]
    pub ablation: bool,
    #[command(flatten)]
    pub training: Training,
}

#[derive(Args)]
pub struct Training {
    /// The sentence encoder to learn from: a name on the Hugging Face hub, a folder, or `none`
    #[arg(long, value_name = "NAME|DIR|none", default_value = Teacher::DEFAULT)]
    teacher: String,
    /// The same seed and reports give the same bundle
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl From<Training> for Options {
    fn from(Training { teacher, seed }: Training) -> Self {
        Self { teacher: Some(teacher).filter(|name| name != "none"), seed, topics: None }
    }
}

#[derive(Args)]
pub struct Listening {
    /// The port on 127.0.0.1 [default: 8080, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
}
