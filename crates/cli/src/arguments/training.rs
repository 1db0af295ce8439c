//! The options of every command that trains.

use std::path::{self, PathBuf};

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;
use dejabug_core::classifier::HeadKind;
use dejabug_trainer::{Hardware, Options, PairModel, Teacher};
use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::choice::one_of;

#[derive(Args, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Training {
    /// The sentence encoder to learn from: a name on the Hugging Face hub, a folder, or `none`
    /// [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "NAME|DIR|none")]
    teacher: Option<String>,
    /// Start from this bundle's models: another tracker's, or this one's of last month
    #[arg(long, value_name = "BUNDLE")]
    from: Option<PathBuf>,
    /// A BERT or XLNet encoder to fine-tune as a second opinion [default: that of --from, or none]
    #[arg(long, value_name = "NAME|DIR|none")]
    pair_model: Option<String>,
    /// What decides on top of the pair model [default: mlp]
    #[arg(long, value_parser = one_of::<HeadKind>(), requires = "pair_model")]
    head: Option<HeadKind>,
    /// A folder in which training on pairs keeps its progress. The same command resumes from it
    #[arg(long, value_name = "DIR")]
    checkpoints: Option<PathBuf>,
    /// The same seed and reports give the same bundle [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where to train. `auto` runs pretrained encoders on a discrete GPU if there is one [default: auto]
    #[arg(long, value_parser = PossibleValuesParser::new(Hardware::VARIANTS))]
    device: Option<String>,
}

impl Training {
    /// These, and the `earlier` ones where none is given. Paths become absolute, to hold from any folder.
    pub fn or(self, earlier: Self) -> Self {
        let absolute = |path: PathBuf| path::absolute(&path).unwrap_or(path);
        let model = |name: String| match PathBuf::from(&name) {
            folder if name != "none" && folder.is_dir() => absolute(folder).display().to_string(),
            _ => name,
        };
        Self {
            teacher: self.teacher.map(model).or(earlier.teacher),
            from: self.from.map(absolute).or(earlier.from),
            pair_model: self.pair_model.map(model).or(earlier.pair_model),
            head: self.head.or(earlier.head),
            checkpoints: self.checkpoints.map(absolute).or(earlier.checkpoints),
            seed: self.seed.or(earlier.seed),
            device: self.device.or(earlier.device),
        }
    }

    pub fn options(self) -> Result<Options> {
        Ok(Options {
            teacher: Some(self.teacher.unwrap_or(Teacher::DEFAULT.to_owned())).filter(|name| name != "none"),
            earlier: self.from.map(|it| dejabug_store::read(&it)).transpose()?,
            pair_model: match self.pair_model {
                Some(name) if name == "none" => PairModel::None,
                Some(name) => PairModel::Named(name, self.head.unwrap_or_default()),
                None => PairModel::Inherited,
            },
            checkpoints: self.checkpoints,
            seed: self.seed.unwrap_or_default(),
            hardware: self.device.map(|it| it.parse()).transpose()?.unwrap_or_default(),
            ..Options::default()
        })
    }
}
