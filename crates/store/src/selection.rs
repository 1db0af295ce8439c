//! Chooses the reports that a new bundle is trained on, by all that an earlier one knows of privacy.

use std::collections::HashMap;

use dejabug_core::Detector;
use dejabug_core::bundle::{File, Settings, model};
use dejabug_core::filing::Filing;
use dejabug_core::index::Entry;
use dejabug_report::{Report, id_hash};
use dejabug_trackers::Export;

use crate::admission::{Admission, Admitted, admit};
use crate::budget::{self, Claim};
use crate::bundle::Fixed;
use crate::holdings::Holdings;
use crate::identity::{self, Identity};
use crate::registry::Registry;
use crate::{Bundle, Earlier, Given, Omitted, Result, permission};

/// The reports to train on, and what the bundle will remember beside them.
pub struct Selection {
    /// Oldest first.
    pub reports: Vec<Report>,
    /// How many of the export's are not among them.
    pub omitted: Omitted,
    settings: Settings,
    registry: Registry,
    /// The entries of this tracker's bundle that training starts from.
    inherited: Vec<Entry>,
}

impl Selection {
    /// From an export whose reports come oldest first, which was read by [`Earlier::reading`].
    pub fn new(mut export: Export, given: &Given, mut settings: Settings, earlier: Earlier) -> Result<Self> {
        let mut reading = earlier.reading(given)?;
        let Earlier { settings: before, mut registry, detector } = earlier;
        let mut holdings = Holdings(detector.as_ref());
        let identity = identity::of(&export, &reading, holdings, &registry);
        // A maintainer vouches for one tracker.
        if !matches!(identity, Identity::Same) {
            (reading.all_public, reading.options.private_repository) =
                (given.all_public, given.options.private_repository);
        }
        // What was withheld stays so even then, since a slip of the hand looks the same.
        if let Identity::Another(_) = &identity {
            (registry, holdings) =
                (Registry { withheld: registry.withheld, ..Registry::default() }, Holdings(None));
        }
        permission::ensure(&export, &reading)?;
        reading.adopt_rules(&export);
        registry.keep_mapped_rules(|name| reading.has_rule(name));
        reading.store_in(&mut settings);
        settings.budget = settings.budget.or(before.budget);
        if settings.component_labels.is_empty() && matches!(identity, Identity::Same) {
            settings.component_labels = before.component_labels;
        }

        let Admission { reports, mut omitted, .. } = admit(&export, false, holdings, &mut registry);
        let claims: Vec<Claim> = reports.iter().map(|it| it.report.into()).collect();
        let granted = reports.iter().zip(budget::grant(budget::of(&settings), &claims));
        let granted: Vec<&Admitted> =
            granted.filter_map(|(it, is_granted)| is_granted.then_some(it)).collect();
        omitted.over_budget = reports.len() - granted.len();

        let mut records = std::mem::take(&mut registry.records);
        for it in &granted {
            registry.records.extend(records.remove_entry(&it.id).filter(|_| it.is_outdated));
            it.register(&mut registry, None);
        }
        // An old export must not bring back a title that has since been mended.
        let mut titles: HashMap<u64, String> = granted
            .iter()
            .filter(|it| it.is_outdated)
            .filter_map(|it| Some((it.id, holdings.entry(&it.report.id)?.title.clone())))
            .collect();
        export.reports.retain_mut(|report| {
            let id = id_hash(&report.id);
            titles.remove(&id).into_iter().for_each(|title| report.title = title);
            registry.records.contains_key(&id)
        });
        Ok(Self { reports: export.reports, omitted, settings, registry, inherited: Vec::new() })
    }

    /// Of public reports that come oldest first, for a first bundle with the default settings.
    pub fn of(reports: Vec<Report>) -> Result<Self> {
        Self::new(reports.into(), &Given::default(), Settings::default(), Earlier::default())
    }

    /// Where the reports have their component.
    pub fn filing(&self) -> Filing {
        Filing::of(&self.reports, &self.settings.component_labels)
    }

    /// Notes that training starts from this bundle. If it is the same tracker's, the new tokenizer will
    /// not keep the words of reports that have gone since.
    pub fn start_from(&mut self, bundle: &Bundle) -> Result<()> {
        let start = bundle.detector()?;
        let is_held =
            |it: &Report| Holdings(Some(&start)).entry(&it.id).is_some_and(|entry| entry.title == it.title);
        if self.reports.iter().any(is_held) {
            self.inherited = start.index().entries().cloned().collect();
        }
        Ok(())
    }

    /// Packs the detector that was trained on the reports, with the files of its second opinion.
    pub fn seal(&self, mut detector: Detector, opinion: Vec<File>) -> Result<Bundle> {
        self.registry.prune(&mut detector, &self.inherited)?;
        let fixed = Fixed { model: model::seal_weights(detector.model())?, opinion };
        Ok(Bundle::new(
            &detector,
            &self.registry,
            Bundle::segments_of(&detector),
            fixed,
            self.settings.clone(),
        ))
    }
}
