use std::sync::{Arc, OnceLock};

use super::Detector;
use crate::Groups;
use crate::index::Index;

/// A detector as it was before each of its reports was filed, for a walk from the oldest to the newest.
pub struct Past<'a> {
    present: &'a Detector,
    then: Detector,
}

impl<'a> Past<'a> {
    /// Starts before the first report.
    pub fn of(present: &'a Detector) -> Self {
        let then = Detector {
            model: present.model.clone(),
            index: Index::default(),
            ledger: present.ledger.clone(),
            groups: present.groups.clone(),
            missing: Vec::new(),
            positions: OnceLock::new(),
        };
        Self { present, then }
    }

    /// The detector with only the reports before `position`, which may not be less than last time.
    /// It knows the `groups` that were known then, or else today's.
    pub fn before(&mut self, position: usize, groups: Option<&Arc<Groups>>) -> &Detector {
        for at in self.then.index.positions().end..position {
            self.then.index.push(self.present.index.entry(at).clone());
        }
        self.then.positions.take();
        self.then.groups = groups.unwrap_or(&self.present.groups).clone();
        &self.then
    }
}
