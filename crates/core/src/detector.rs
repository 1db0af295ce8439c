use crate::bundle::{Ledger, Manifest};
use crate::index::{Entry, Index};
use crate::model::Query;
use crate::rank::{self, ATTENDED, MATCHES};
use crate::{CheckResult, Device, Draft, Error, Match, Model, Report, Result, topics};

/// Checks drafts against a bundle. It answers as soon as it has the newest segment.
pub struct Detector {
    model: Model,
    ledger: Ledger,
    index: Index,
    /// The segments still to come, oldest first.
    missing: Vec<String>,
}

impl Detector {
    /// Opens a bundle from the bytes of the model and the ledger that its manifest names, to run
    /// on the CPU. The segments follow through [`Self::add_segment`].
    pub fn open(manifest: &Manifest, model: &[u8], ledger: &[u8]) -> Result<Self> {
        let ledger = manifest.read_ledger(ledger)?;
        Ok(Self {
            model: manifest.read_model(model)?,
            index: Index::after(ledger.statuses.len()),
            ledger,
            missing: manifest.segments.iter().rev().cloned().collect(),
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
        let name = self.missing.last().ok_or(Error::NoSegmentMissing)?;
        let is_oldest = self.missing.len() == 1;
        self.index.prepend(crate::bundle::read_segment(
            name,
            bytes,
            self.index.positions().start,
            is_oldest,
        )?);
        self.missing.pop();
        Ok(())
    }

    /// Adds a report, in memory, as the newest. Its links are not followed.
    pub async fn add(&mut self, report: &Report) -> Result<()> {
        self.index.push(Entry::new(report, &self.model.reader.query(&report.into()).await?));
        self.ledger.statuses.push(report.status);
        Ok(())
    }

    /// Finds the reports that a draft may duplicate, and its topic.
    pub async fn check(&self, draft: &Draft) -> Result<CheckResult> {
        let Model { reader, ranker, topics } = &self.model;
        let complete = self.missing.is_empty();
        let query = reader.query(draft).await?;
        if query.terms.is_empty() {
            return Ok(CheckResult { complete, ..CheckResult::default() });
        }

        let screened = ranker.screen(rank::shortlist(&self.index, &self.ledger.groups, &query));
        let (closest, mut scores): (Vec<usize>, Vec<f32>) =
            screened.into_iter().map(|(candidate, score)| (candidate.closest, score)).unzip();
        let titles: Vec<&str> =
            closest.iter().take(ATTENDED).map(|&at| &*self.index.entry(at).title).collect();
        ranker.refine(&mut scores, &reader.attend(&query.text.title, &titles).await?);

        let mut probabilities = rank::probabilities(&scores);
        let copy = closest.iter().position(|&at| is_copy(&query, self.index.entry(at)));
        if let Some(copy) = copy {
            rank::favour_copy(&mut probabilities, copy);
        }
        let mut ranked: Vec<(usize, f32)> = closest.into_iter().zip(probabilities).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(MATCHES);

        let probabilities: Vec<f32> = ranked.iter().map(|&(_, probability)| probability).collect();
        let topic =
            topics::nearest(topics.iter().map(|it| &it.centroid[..]), &query.topic_vector).map(|it| it.0);
        Ok(CheckResult {
            matches: ranked
                .into_iter()
                .map(|(closest, probability)| self.lead(closest, probability))
                .collect(),
            shown: ranker.thresholds.shown(&probabilities),
            warn: copy.is_some() || ranker.thresholds.warns(&probabilities),
            topic,
            topic_name: topic.map(|number| topics[number].name()),
            complete,
        })
    }

    /// The match that stands for a group: its original, or the closest report until the original's
    /// segment has arrived.
    fn lead(&self, closest: usize, probability: f32) -> Match {
        let members = self.ledger.groups.members(&closest);
        let position = if self.index.positions().contains(&members[0]) { members[0] } else { closest };
        let entry = self.index.entry(position);
        Match {
            id: entry.id.clone(),
            title: entry.title.clone(),
            url: entry.url.clone(),
            status: self.ledger.statuses[position],
            created: entry.created,
            reports: members.len(),
            probability,
        }
    }
}

/// Whether the draft repeats a report word for word.
fn is_copy(query: &Query, entry: &Entry) -> bool {
    query.terms == entry.terms && query.text.title.to_lowercase() == entry.title.to_lowercase()
}
