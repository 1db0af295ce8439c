use dejabug_core::Detector;
use dejabug_core::index::Entry;

/// The reports that a bundle has. A bundle that is yet to be trained, or is damaged, has none.
#[derive(Clone, Copy)]
pub struct Holdings<'a>(pub Option<&'a Detector>);

impl<'a> Holdings<'a> {
    /// Oldest first.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = &'a Entry> {
        self.0.into_iter().flat_map(|detector| detector.index().entries())
    }

    pub fn entry(self, id: &str) -> Option<&'a Entry> {
        Some(self.0?.index().entry(self.0?.position(id)?))
    }
}
