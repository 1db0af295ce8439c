//! The command line's options, joined with those that a bundle remembers.

use dejabug_core::bundle::{ExportSettings, Settings};
use dejabug_core::text::redact_url;
use dejabug_trackers::{Export, Mapping, Options};

use crate::{Error, Result};

/// What one command says about its exports.
#[derive(Clone, Debug, Default)]
pub struct Given {
    /// How to read them.
    pub options: Options,
    /// Whether one that cannot show privacy may be published.
    pub all_public: bool,
    /// The names of the privacy rules that are taken back.
    pub forgotten_rules: Vec<String>,
}

/// How a bundle's exports are read from now on.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// For the reader.
    pub options: Options,
    pub(crate) all_public: bool,
}

impl Given {
    /// These options, and the remembered ones where none is given. Privacy rules add up.
    pub fn over(&self, remembered: &ExportSettings) -> Result<Reading> {
        let mut mappings: Vec<Mapping> = remembered.map.iter().filter_map(|it| it.parse().ok()).collect();
        let is_known = |name: &&String| mappings.iter().any(|it| it.is_privacy_rule(name));
        if let Some(name) = self.forgotten_rules.iter().find(|name| !is_known(name)) {
            let rules: Vec<&str> = mappings.iter().filter_map(Mapping::privacy_rule).collect();
            let rules = if rules.is_empty() { "none".to_owned() } else { rules.join(", ") };
            return Err(Error::NoSuchRule { name: name.clone(), rules });
        }
        let given = &self.options;
        mappings.retain(|old| {
            !given.mappings.iter().any(|new| new.replaces(old))
                && !self.forgotten_rules.iter().any(|name| old.is_privacy_rule(name))
        });
        mappings.iter_mut().for_each(|it| it.is_remembered = true);
        let options = Options {
            mappings: given.mappings.iter().cloned().chain(mappings).collect(),
            url: given.url.as_ref().or(remembered.url.as_ref()).map(|url| redact_url(url)),
            dates: given.dates.or_else(|| remembered.dates.as_ref()?.parse().ok()),
            private_repository: given.private_repository || remembered.private_repository,
            output: given.output.clone(),
        };
        Ok(Reading { options, all_public: self.all_public || remembered.all_public })
    }
}

impl Reading {
    /// The same, for work that publishes nothing.
    pub fn unpublished(self) -> Self {
        Self { options: Options { private_repository: true, ..self.options }, all_public: true }
    }

    /// Adds the privacy rules with which an export's reports were imported.
    pub(crate) fn adopt_rules(&mut self, export: &Export) {
        for name in export.reports.iter().flat_map(|it| it.privacy_fields.iter().flatten()) {
            if !self.has_rule(name) {
                self.options.mappings.extend(format!("private={name}").parse());
            }
        }
    }

    /// Whether it has the privacy rule with this name.
    pub(crate) fn has_rule(&self, name: &str) -> bool {
        self.options.mappings.iter().any(|it| it.is_privacy_rule(name))
    }

    /// Has the settings remember it. No address in them keeps a secret.
    pub(crate) fn store_in(&self, settings: &mut Settings) {
        settings.form.new_report = settings.form.new_report.as_deref().map(redact_url);
        settings.exports = ExportSettings {
            map: self.options.mappings.iter().map(Mapping::to_string).collect(),
            url: self.options.url.clone(),
            dates: self.options.dates.map(|order| order.to_string()),
            private_repository: self.options.private_repository,
            all_public: self.all_public,
        };
    }
}
