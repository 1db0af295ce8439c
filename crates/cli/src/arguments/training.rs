//! The options of every command that trains.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use dejabug_core::classifier::HeadKind;
use dejabug_trainer::{Hardware, Options, PairModel, Teacher};

use super::choice::one_of;

#[derive(Args)]
pub struct Training {
    /// The sentence encoder to learn from: a name on the Hugging Face hub, a folder, or `none`
    #[arg(long, value_name = "NAME|DIR|none", default_value = Teacher::DEFAULT)]
    teacher: String,
    /// Start from this bundle's models: another tracker's, or this one's of last month
    #[arg(long, value_name = "BUNDLE")]
    from: Option<PathBuf>,
    /// A BERT or XLNet encoder to fine-tune as a second opinion [default: that of --from, or none]
    #[arg(long, value_name = "NAME|DIR|none")]
    pair_model: Option<String>,
    /// What decides on top of the pair model
    #[arg(long, value_parser = one_of::<HeadKind>(), default_value = "mlp", requires = "pair_model")]
    head: HeadKind,
    /// A folder in which training on pairs keeps its progress. The same command resumes from it
    #[arg(long, value_name = "DIR")]
    checkpoints: Option<PathBuf>,
    /// The same seed and reports give the same bundle
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Where to train. `auto` runs pretrained encoders on a discrete GPU if there is one
    #[arg(long, value_parser = one_of::<Hardware>(), default_value = "auto")]
    device: Hardware,
}

impl Training {
    pub fn options(self) -> Result<Options> {
        Ok(Options {
            teacher: Some(self.teacher).filter(|name| name != "none"),
            earlier: self.from.map(|it| dejabug_store::read(&it)).transpose()?,
            pair_model: match self.pair_model {
                Some(name) if name == "none" => PairModel::None,
                Some(name) => PairModel::Named(name, self.head),
                None => PairModel::Inherited,
            },
            checkpoints: self.checkpoints,
            seed: self.seed,
            hardware: self.device,
            ..Options::default()
        })
    }
}
