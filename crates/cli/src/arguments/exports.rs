//! The options of the commands that read exports, and of those that publish them.

use std::path::PathBuf;

use clap::Args;
use dejabug_core::bundle::Settings;
use dejabug_core::text::redact_url;
use dejabug_store::Given;
use dejabug_trackers::{DateOrder, Mapping, Options};

use super::choice::one_of;

#[derive(Args)]
pub struct Exports {
    /// Files from a tracker (JSON, CSV, XML or a spreadsheet), or folders or archives of them
    #[arg(required = true, value_name = "EXPORT")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
pub struct Reading {
    /// The export's name for a field: id, title, body, created, updated, resolved, status,
    /// resolution, fixed_in, duplicate_of, component, labels, comments, url or private
    #[arg(long, value_name = "FIELD=NAME", help_heading = "Reading exports")]
    map: Vec<Mapping>,
    /// The address of a report's page, with {id} in it
    #[arg(long = "url", value_name = "TEMPLATE", value_parser = url_template, help_heading = "Reading exports")]
    template: Option<String>,
    /// Whether 01/02/2024 has the day first or the month
    #[arg(long, value_name = "ORDER", value_parser = one_of::<DateOrder>(), help_heading = "Reading exports")]
    dates: Option<DateOrder>,
    /// Keep the reports of a private repository. Confidential ones are still dropped
    #[arg(long, help_heading = "Reading exports")]
    private_repository: bool,
}

fn url_template(text: &str) -> Result<String, &'static str> {
    let is_template = text.contains("{id}") && (text.starts_with("https://") || text.starts_with("http://"));
    is_template
        .then(|| redact_url(text))
        .filter(|it| it.contains("{id}"))
        .ok_or("write it as https://example.org/issues/{id}")
}

impl Exports {
    pub fn options(&self) -> Options {
        self.reading.options()
    }
}

impl Reading {
    pub fn options(&self) -> Options {
        Options {
            mappings: self.map.clone(),
            url: self.template.clone(),
            dates: self.dates,
            private_repository: self.private_repository,
            output: None,
        }
    }
}

/// The bundle remembers each of these.
#[derive(Args)]
pub struct Publishing {
    /// Where the bundle's form sends a report: the project's address, or any with {title} and {body}
    /// in it [default: the form that a pull found, or else from the reports' addresses]
    #[arg(long, value_name = "URL", value_parser = dejabug_trackers::new_report)]
    new_report: Option<String>,
    /// The size past which the index keeps only the open, the lately active and the often duplicated
    /// [default: the bundle's, or 12]
    #[arg(long, value_name = "MB", value_parser = megabytes)]
    budget: Option<u32>,
    /// Publish an export that cannot show which reports are private, because none is
    #[arg(long)]
    all_public: bool,
    /// Take back an earlier --map private=NAME
    #[arg(long, value_name = "NAME")]
    forget_private: Vec<String>,
}

/// In bytes. The largest keeps a bundle under the 16 million reports that the index can number.
fn megabytes(text: &str) -> Result<u32, &'static str> {
    let size = text.parse::<f64>().ok().filter(|size| (0.01..=500.0).contains(size));
    size.map(|it| (it * 1e6) as u32).ok_or("write a number from 0.01 to 500")
}

impl Publishing {
    pub fn given(&self, options: Options) -> Given {
        Given { options, all_public: self.all_public, forgotten_rules: self.forget_private.clone() }
    }

    pub fn apply_to(&self, settings: &mut Settings) {
        settings.form.new_report = self.new_report.clone().or(settings.form.new_report.take());
        settings.budget = self.budget.or(settings.budget);
    }
}
