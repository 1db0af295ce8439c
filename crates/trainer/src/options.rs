use std::path::PathBuf;

use dejabug_core::classifier::HeadKind;
use dejabug_store::Bundle;

use crate::{Hardware, Progress, Result, Teacher};

/// How to train.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The pretrained encoder to distil: a folder, or a name on the model hub.
    pub teacher: Option<String>,
    /// A bundle whose models are the start: another tracker's, or this one's of last month.
    pub earlier: Option<Bundle>,
    /// The second opinion.
    pub pair_model: PairModel,
    /// The folder in which long runs keep what they have done.
    pub checkpoints: Option<PathBuf>,
    /// With the same reports on the same machine, the same seed gives the same bundle.
    pub seed: u64,
    /// Where to train.
    pub hardware: Hardware,
    /// How many topics to look for. By default it follows the number of reports.
    pub topics: Option<usize>,
}

impl Options {
    /// The teacher, if one is named.
    pub fn load_teacher(&self, progress: &dyn Progress) -> Result<Option<Teacher>> {
        self.teacher.as_ref().map(|name| Teacher::load(name, self.hardware, progress)).transpose()
    }
}

/// Where a pair classifier comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum PairModel {
    /// The earlier bundle's, if there is one and it has one.
    #[default]
    Inherited,
    /// A pretrained encoder, named as a teacher is, under a new head.
    Named(String, HeadKind),
    /// There is to be none.
    None,
}
