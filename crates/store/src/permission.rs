//! Whether an export may be published at all.

use dejabug_report::Part;
use dejabug_trackers::Export;

use crate::{Error, Reading, Result};

/// Fails unless each report is known to be public, or the maintainer has vouched for it.
pub fn ensure(export: &Export, reading: &Reading) -> Result<()> {
    if !reading.options.private_repository && export.reports.iter().any(|it| it.private_repository) {
        return Err(Error::PrivateRepository);
    }
    if !reading.all_public && export.reports.iter().any(|it| !it.knows(Part::Private)) {
        return Err(Error::PrivacyUnknown);
    }
    Ok(())
}
