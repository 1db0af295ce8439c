use crate::bundle::{self, Bundle, Manifest};
use crate::index::{Entry, Index};
use crate::rank::Adviser;
use crate::{
    CheckResult, Device, Draft, Error, Groups, Listing, Match, Model, Report, Result, Status, topics,
};

/// The share of strange words from which a title gets no topic...
const MOSTLY_STRANGE: f32 = 0.6;
/// ...where a word is strange if at most one report in so many has it.
const STRANGE_ONE_IN: usize = 2000;

/// Checks drafts against a bundle. It answers as soon as it has the newest segment.
pub struct Detector {
    model: Model,
    manifest: Manifest,
    statuses: Vec<Option<Status>>,
    pub(crate) groups: Groups,
    pub(crate) index: Index,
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

    /// Opens a whole bundle.
    pub fn of(bundle: &Bundle) -> Result<Self> {
        let mut detector = Self::open(&bundle.manifest(), &bundle.model.bytes, &bundle.ledger.bytes)?;
        bundle.segments.iter().try_for_each(|segment| detector.add_segment(&segment.bytes))?;
        Ok(detector)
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
        self.check_with(&(), draft).await
    }

    /// [`Self::check`], with a second opinion if the adviser has one.
    pub async fn check_with(&self, adviser: &impl Adviser, draft: &Draft) -> Result<CheckResult> {
        let Model { reader, ranker, topics } = &self.model;
        let query = reader.query(&self.index.respell(draft.clone())).await?;
        let verdict = ranker.rank((reader, adviser), &self.index, &self.groups, &query, None).await?;
        // The vector of words that the tracker has hardly seen is near some centroid only by chance.
        let strange = self.index.rare_share(&query.terms, self.index.positions().len() / STRANGE_ONE_IN);
        let is_understood = !query.terms.is_empty() && strange < MOSTLY_STRANGE;
        let matched = verdict.matches.iter().map(|&(at, _)| self.index.entry(at).whole_vector());
        let topic = topics::fitting(topics, &query.topic_vector, matched).filter(|_| is_understood);
        let mut words = verdict.words.into_iter();
        Ok(CheckResult {
            matches: verdict
                .matches
                .into_iter()
                .map(|(closest, probability)| Match {
                    report: self.lead(closest),
                    probability,
                    words: words.next().unwrap_or_default(),
                })
                .collect(),
            shown: verdict.shown,
            warn: verdict.warn,
            topic,
            topic_name: topic.map(|number| topics[number].name()),
            complete: self.arrived == self.manifest.segments.len(),
            second_opinion: verdict.is_advised,
        })
    }

    /// The report that stands for a group: its original, or the closest report until the original's
    /// segment has arrived.
    fn lead(&self, closest: usize) -> Listing {
        let original = self.groups.original(closest);
        self.listing(if self.index.positions().contains(&original) { original } else { closest })
    }

    pub(crate) fn listing(&self, position: usize) -> Listing {
        let Entry { id, title, url, created, .. } = self.index.entry(position);
        Listing {
            id: id.clone(),
            title: title.clone(),
            url: url.clone(),
            status: self.statuses[position],
            created: *created,
            reports: self.groups.members(&position).len(),
        }
    }
}
