use super::Detector;
use crate::index::Index;

/// A detector as it was before each of its reports was filed, for a walk from the oldest to the newest.
/// It has today's links and comments.
pub struct Past<'a> {
    present: &'a Detector,
    then: Detector,
}

impl<'a> Past<'a> {
    /// Starts before the first report.
    pub fn of(present: &'a Detector) -> Self {
        let mut then = Detector::awaiting(present.model.clone(), present.ledger.clone(), Vec::new());
        then.index = Index::default();
        Self { present, then }
    }

    /// The detector with only the reports before `position`, which may not be less than last time.
    pub fn before(&mut self, position: usize) -> &Detector {
        for at in self.then.index.positions().end..position {
            self.then.index.push(self.present.index.entry(at).clone());
        }
        self.then.positions.take();
        self.then.regroup(false);
        &self.then
    }
}
