//! The one path from a draft to a result.

mod overview;
mod past;
mod pruning;
mod update;

use std::sync::OnceLock;

use dejabug_report::{CheckResult, Draft, Listing, Match, id_hash};
use rustc_hash::FxHashMap;

use crate::bundle::{self, File, Manifest};
use crate::encoder::Query;
use crate::index::{Entry, Index};
use crate::ledger::{Ledger, Target};
use crate::rank::{self, Candidate, Ranking, Reranker, Shortlist};
use crate::repeats::repeats;
use crate::{Device, Error, Groups, Model, Result, topics};
pub use overview::TopicSummary;
pub use past::Past;
pub use update::{Applied, Change};

/// The share of strange words from which a title gets no topic...
const MOSTLY_STRANGE: f32 = 0.6;
/// ...where a word is strange if at most one report in so many has it.
const STRANGE_ONE_IN: usize = 2000;

/// Checks drafts against a tracker's reports, and takes changes to them.
pub struct Detector {
    model: Model,
    index: Index,
    ledger: Ledger,
    /// The links that equal titles imply.
    repeats: Vec<(usize, Target)>,
    /// By those and the ledger's.
    groups: Groups,
    /// The names of the segments that have yet to arrive, oldest first.
    missing: Vec<String>,
    /// By hashed id. A check needs none, so a page never builds them.
    positions: OnceLock<FxHashMap<u64, usize>>,
}

impl Detector {
    /// From the entries of all the ledger's reports, oldest first.
    pub fn new(model: Model, ledger: Ledger, entries: Vec<Entry>) -> Result<Self> {
        if entries.len() != ledger.states.len() {
            return Err(Manifest::mismatch());
        }
        let mut detector = Self::awaiting(model, ledger, Vec::new());
        detector.index.prepend(entries);
        detector.regroup(false);
        Ok(detector)
    }

    /// Opens a bundle from the files that its manifest names under those words, to run on the CPU. It
    /// answers as soon as [`Self::add_segment`] has brought the newest segment.
    pub fn open(manifest: &Manifest, model: &[u8], words: &[u8], ledger: &[u8]) -> Result<Self> {
        let file = |name: &String, bytes: &[u8]| File { name: name.clone(), bytes: bytes.to_vec() };
        let model = bundle::model::open(&file(&manifest.model, model), &file(&manifest.words, words))?;
        let missing = manifest.segments.iter().rev().cloned().collect();
        Ok(Self::awaiting(model, manifest.read_ledger(ledger)?, missing))
    }

    fn awaiting(model: Model, ledger: Ledger, missing: Vec<String>) -> Self {
        Self {
            index: Index::after(ledger.states.len()),
            repeats: Vec::new(),
            groups: Groups::new(&ledger),
            positions: OnceLock::new(),
            model,
            ledger,
            missing,
        }
    }

    /// Adds the next of the manifest's segments.
    pub fn add_segment(&mut self, bytes: &[u8]) -> Result<()> {
        let entries = bundle::segment::open(self.missing.last().ok_or(Error::NoSegmentMissing)?, bytes)?;
        let (room, is_oldest) = (self.index.positions().start, self.missing.len() == 1);
        if entries.len() > room || is_oldest != (entries.len() == room) {
            return Err(Manifest::mismatch());
        }
        self.index.prepend(entries);
        self.regroup(false);
        self.positions.take();
        self.missing.pop();
        Ok(())
    }

    /// Brings the groups up to date with the index, and with a ledger that `has_changed` them.
    fn regroup(&mut self, has_changed: bool) {
        let repeats = repeats(&self.index, &self.ledger);
        if has_changed || repeats != self.repeats {
            (self.groups, self.repeats) = (Groups::with(&self.ledger, &repeats), repeats);
        }
    }

    /// Moves the network to another device.
    pub fn to_device(mut self, device: &Device) -> Self {
        self.model.encoder = self.model.encoder.to_device(device);
        self
    }

    /// Ranks with another ranker from now on.
    pub fn set_ranker(&mut self, ranker: rank::Ranker) {
        self.model.ranker = ranker;
    }

    /// What training learnt.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The reports that it holds.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// Their states and links.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The duplicate groups that the links make, with the reports of a burst that nobody has linked yet.
    pub fn groups(&self) -> &Groups {
        &self.groups
    }

    /// Where the report with this id is in the index.
    pub fn position(&self, id: &str) -> Option<usize> {
        self.position_of_hash(id_hash(id))
    }

    /// [`Self::position`], by the id's hash.
    pub fn position_of_hash(&self, id: u64) -> Option<usize> {
        let all = || self.index.positions().map(|at| (id_hash(&self.index.entry(at).id), at)).collect();
        self.positions.get_or_init(all).get(&id).copied()
    }

    /// Finds the reports that a draft may duplicate, and its topic.
    pub async fn check(&self, draft: &Draft) -> Result<CheckResult> {
        self.check_with(&(), draft).await
    }

    /// [`Self::check`], with a second opinion if the reranker has one.
    pub async fn check_with(&self, reranker: &impl Reranker, draft: &Draft) -> Result<CheckResult> {
        let Model { encoder, ranker, topics, .. } = &self.model;
        let query = self.query(draft).await?;
        let Shortlist { candidates, components } = self.shortlist(&query);
        let components = ranker.rank_components(&components);
        let topic = self.topic(&query, &candidates);

        let screened = ranker.screen(candidates).attend(encoder, &query.text.title, &self.index).await?;
        let (mut scores, titles) = (ranker.refined(&screened), screened.titles(&self.index));
        let reranked = reranker.rerank(&query.text.title, &titles, &mut scores).await?;
        let shift = self.ledger.prevalence().ln();
        scores.iter_mut().for_each(|score| *score += shift);
        let Ranking { matches, shown, warn } =
            screened.conclude(&scores, reranked.unwrap_or(ranker.thresholds));

        let matched = |(place, (closest, probability))| {
            let evidence = if place < shown { screened.evidence(closest) } else { &[] };
            let words = encoder.matched_words(&self.index.entry(closest).title, evidence)?;
            Ok(Match { report: self.original(closest), probability, words })
        };
        Ok(CheckResult {
            matches: matches.into_iter().enumerate().map(matched).collect::<Result<_>>()?,
            shown,
            warn,
            topic,
            topic_name: topic.map(|number| topics[number].name(number)),
            component: components
                .first()
                .filter(|it| it.probability >= ranker.thresholds.component)
                .map(|it| it.name.clone()),
            components,
            complete: self.missing.is_empty(),
            second_opinion: reranked.is_some(),
        })
    }

    /// The first step of a check: mends the draft's spelling, and encodes it.
    pub async fn query(&self, draft: &Draft) -> Result<Query> {
        self.model.encoder.query(&self.index.respell(draft.clone())).await
    }

    /// The second step: the duplicate groups and the components that are worth ranking. Training learns
    /// from these.
    pub fn shortlist(&self, query: &Query) -> Shortlist {
        Shortlist::new(&self.index, &self.ledger, &self.groups, query)
    }

    /// The topic that the draft will be filed under, unless its text is foreign to the tracker. The
    /// vector of words that the tracker has hardly seen is near some centroid only by chance.
    fn topic(&self, query: &Query, candidates: &[Candidate]) -> Option<usize> {
        let (number, is_near) = topics::assign(&self.model.topics, query)?;
        let strange = self.index.rare_share(&query.terms, self.index.positions().len() / STRANGE_ONE_IN);
        let is_filed =
            || candidates.iter().any(|it| self.index.entry(it.closest).terms == *query.own_terms());
        ((is_near && strange < MOSTLY_STRANGE) || is_filed()).then_some(number.into())
    }

    /// The report that stands for the group of the one at `position`: its original, or that report
    /// itself until the original's segment has arrived.
    pub fn original(&self, position: usize) -> Listing {
        let original = self.groups.original(position);
        self.listing(if self.index.positions().contains(&original) { original } else { position })
    }

    fn listing(&self, position: usize) -> Listing {
        let Entry { id, title, url, created, .. } = self.index.entry(position);
        Listing {
            id: id.clone(),
            title: title.clone(),
            url: url.clone(),
            status: self.ledger.states[position].status,
            fixed_in: self.ledger.fixed_in(position).map(str::to_owned),
            created: *created,
            reports: self.groups.members(&position).len(),
        }
    }
}
