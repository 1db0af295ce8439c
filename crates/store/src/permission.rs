//! Whether an export may be published at all.

use dejabug_report::Part;
use dejabug_trackers::{Export, Mapping};

use crate::{Error, Reading, Result};

/// Fails unless each report is known to be public, or the maintainer has vouched for it.
pub fn ensure(export: &Export, reading: &Reading) -> Result<()> {
    if !reading.options.private_repository && export.reports.iter().any(|it| it.private_repository) {
        return Err(Error::PrivateRepository);
    }
    if !reading.all_public && export.reports.iter().any(|it| !it.knows(Part::Private)) {
        return Err(Error::PrivacyUnknown);
    }
    let imported = export
        .reports
        .iter()
        .filter(|it| !it.passes_mapped_rules)
        .filter_map(|it| it.privacy_fields.as_ref());
    for fields in imported {
        let mut rules = reading.options.privacy_rules();
        let skipped = rules.find(|rule| !fields.iter().any(|it| rule.is_privacy_rule(it)));
        if let Some(name) = skipped.and_then(Mapping::privacy_rule) {
            return Err(Error::ImportedWithout(name.to_owned()));
        }
    }
    Ok(())
}
