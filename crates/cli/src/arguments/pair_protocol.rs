use std::path::PathBuf;

use clap::{Args, value_parser};
use dejabug_papers::{Model, Protocol};

use super::choice::one_of;

#[derive(Args)]
#[command(next_help_heading = "The papers' protocols")]
pub struct PairProtocol {
    /// Tell pairs of duplicates from random pairs, in place of the replay
    #[arg(long, conflicts_with_all = ["html", "ablation"])]
    pub pairs: bool,
    /// Poddar et al.'s model, an ablation of it, or their baseline
    #[arg(long, requires = "pairs", conflicts_with_all = ["pair_model", "from"], value_name = "NAME", value_parser = one_of::<Model>(), default_value = "dual-attention")]
    pub model: Model,
    /// The share of the pairs that are duplicates
    #[arg(long, requires = "pairs", value_name = "P", default_value_t = Protocol::default().duplicate_share, value_parser = share)]
    pub duplicate_share: f64,
    /// The most pairs to draw from a tracker
    #[arg(long, requires = "pairs", value_name = "N", default_value_t = Protocol::default().most_pairs)]
    pub most_pairs: usize,
    /// Passes over the training pairs
    #[arg(long, requires = "pairs", value_name = "N", default_value_t = Protocol::default().passes as u8, value_parser = value_parser!(u8).range(1..))]
    pub epochs: u8,
    /// The runs to average, or the folds to test on [default: 5, or all folds]
    #[arg(long, requires = "pairs", value_name = "N", value_parser = value_parser!(u8).range(1..))]
    pub runs: Option<u8>,
    /// Split into so many stratified folds, not 80/10/10 at random
    #[arg(long, requires = "pairs", value_name = "K", value_parser = value_parser!(u8).range(2..))]
    pub folds: Option<u8>,
    /// Split 80/10/10 by time, so that training never sees a tested report
    #[arg(long, requires = "pairs", conflicts_with = "folds")]
    pub by_time: bool,
    /// Another tracker to train on first. It may be repeated
    #[arg(long, requires = "pairs", value_name = "EXPORT")]
    pub first: Vec<PathBuf>,
    /// Test without training on this tracker, after --first or --from
    #[arg(long, requires = "pairs")]
    pub unseen: bool,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.01..=0.99).contains(it)).ok_or("write a number from 0.01 to 0.99")
}
