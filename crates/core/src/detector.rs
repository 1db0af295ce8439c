use crate::bundle::{self, Manifest};
use crate::index::{Entry, Index};
use crate::{CheckResult, Device, Draft, Error, Groups, Match, Model, Report, Result, Status, topics};

/// The share of unknown words from which a title gets no topic.
const MOSTLY_UNKNOWN: f32 = 0.6;

/// Checks drafts against a bundle. It answers as soon as it has the newest segment.
pub struct Detector {
    model: Model,
    manifest: Manifest,
    statuses: Vec<Option<Status>>,
    groups: Groups,
    index: Index,
    /// How many of the segments have arrived.
    arrived: usize,
}

impl Detector {
    /// Opens a bundle from the bytes of the model and the ledger that its manifest names, to run
    /// on the CPU. The segments follow through [`Self::add_segment`].
    pub fn open(manifest: &Manifest, model: &[u8], ledger: &[u8]) -> Result<Self> {
        let ledger = manifest.read_ledger(ledger)?;
        Ok(Self {
            model: bundle::model::open(&manifest.model, model)?,
            manifest: manifest.clone(),
            index: Index::after(ledger.statuses.len()),
            groups: Groups::new(&ledger),
            statuses: ledger.statuses,
            arrived: 0,
        })
    }

    /// Moves the network to another device.
    pub fn to_device(mut self, device: &Device) -> Self {
        self.model.reader = self.model.reader.to_device(device);
        self
    }

    /// What training learnt.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Adds the next of the manifest's segments.
    pub fn add_segment(&mut self, bytes: &[u8]) -> Result<()> {
        let name = self.manifest.segments.get(self.arrived).ok_or(Error::NoSegmentMissing)?;
        let entries = bundle::segment::open(name, bytes)?;
        let (room, is_oldest) =
            (self.index.positions().start, self.arrived + 1 == self.manifest.segments.len());
        if entries.len() > room || is_oldest != (entries.len() == room) {
            return Err(self.manifest.mismatch());
        }
        self.index.prepend(entries);
        self.arrived += 1;
        Ok(())
    }

    /// Adds a report, in memory, as the newest. Its links are not followed.
    pub async fn add(&mut self, report: &Report) -> Result<()> {
        self.index.push(Entry::new(report, &self.model.reader.query(&report.into()).await?));
        self.statuses.push(report.status);
        Ok(())
    }

    /// Finds the reports that a draft may duplicate, and its topic.
    pub async fn check(&self, draft: &Draft) -> Result<CheckResult> {
        let Model { reader, ranker, topics } = &self.model;
        let query = reader.query(&self.index.respell(draft.clone())).await?;
        let verdict = ranker.rank(reader, &self.index, &self.groups, &query, None).await?;
        // The vector of words that the tracker has never seen is near some centroid only by chance.
        let is_understood =
            !query.terms.is_empty() && self.index.unknown_share(&query.terms) < MOSTLY_UNKNOWN;
        let topic = topics::fitting(topics, &query.topic_vector).filter(|_| is_understood);
        let mut words = verdict.words.into_iter();
        Ok(CheckResult {
            matches: verdict
                .matches
                .into_iter()
                .map(|(closest, probability)| {
                    self.lead(closest, probability, words.next().unwrap_or_default())
                })
                .collect(),
            shown: verdict.shown,
            warn: verdict.warn,
            topic,
            topic_name: topic.map(|number| topics[number].name()),
            complete: self.arrived == self.manifest.segments.len(),
        })
    }

    /// The match that stands for a group: its original, or the closest report until the original's
    /// segment has arrived.
    fn lead(&self, closest: usize, probability: f32, words: Vec<String>) -> Match {
        let members = self.groups.members(&closest);
        let position = if self.index.positions().contains(&members[0]) { members[0] } else { closest };
        let entry = self.index.entry(position);
        Match {
            id: entry.id.clone(),
            title: entry.title.clone(),
            url: entry.url.clone(),
            status: self.statuses[position],
            created: entry.created,
            reports: members.len(),
            probability,
            words,
        }
    }
}
