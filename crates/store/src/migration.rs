//! Turns a bundle of format 1 into one of today's, in memory. Nothing else knows the old format.

use std::collections::BTreeSet;

use dejabug_core::bundle::{File, Manifest, Settings, envelope, model, opinion};
use dejabug_core::encoder::Encoder;
use dejabug_core::filing::Filing;
use dejabug_core::index::Entry;
use dejabug_core::ledger::{Drift, Ledger, State, Target};
use dejabug_core::network::{NetworkConfig, weights};
use dejabug_core::rank::{Ranker, SecondOpinion, Thresholds};
use dejabug_core::text::{Bag, Template, Text, Vocabulary, redact_url};
use dejabug_core::topics::Topic;
use dejabug_core::{Detector, Device, Error, Model};
use dejabug_report::{Status, id_hash};
use dejabug_trackers::is_in_future;
use serde::Deserialize;

use crate::budget::{self, COSTLIEST_BODY};
use crate::bundle::{Fixed, open_segments};
use crate::registry::{Record, Registry, tag_hash};
use crate::{Bundle, Result};

/// That format did not store a body's length, which is about this many bytes for each word that is indexed.
const BYTES_A_WORD: f32 = 8.0;

#[derive(Deserialize)]
struct OldManifest {
    model: String,
    ledger: String,
    segments: Vec<String>,
    #[serde(default)]
    opinion: Vec<String>,
    site: Vec<String>,
    #[serde(flatten)]
    settings: Settings,
}

#[derive(Deserialize)]
struct OldModel<'a> {
    template: BTreeSet<u64>,
    tokenizer: String,
    config: NetworkConfig,
    network: &'a [u8],
    /// With its thresholds. It was fitted on other features, so the default takes its place.
    _ranker: (&'a [u8], [f32; 4]),
    /// Each with its words, its centroid and its reach.
    topics: Vec<(Vec<String>, Vec<f32>, f32)>,
}

#[derive(Deserialize)]
struct OldLedger {
    segments: Vec<String>,
    statuses: Vec<Option<Status>>,
    links: Vec<(usize, Target)>,
    trained_reports: usize,
    trained_links: usize,
    left_out: usize,
    added: usize,
    removed: usize,
}

/// An old manifest in today's form. Its model's file held the words too, and its ledger all else.
pub fn manifest(bytes: &[u8]) -> Result<Manifest> {
    let OldManifest { model, ledger, segments, opinion, site, settings } =
        serde_json::from_slice(bytes).map_err(|cause| Error::damaged(Manifest::NAME, cause))?;
    let (words, registry) = (model.clone(), ledger.clone());
    Ok(Manifest { format: 1, model, words, ledger, registry, segments, opinion, site, settings }
        .validated()?)
}

/// From the files that [`manifest`] names.
pub fn bundle(old: Bundle) -> Result<Bundle> {
    let stored: OldLedger = envelope::open(&old.ledger.name, &old.ledger.bytes)?;
    let OldLedger { statuses, links, trained_reports, trained_links, added, .. } = stored;
    let states = statuses.into_iter().map(|status| State { status, ..State::default() }).collect();
    let drift = Drift { trained_reports, trained_links, added, ..Drift::default() };
    let ledger = Ledger { states, links, drift, ..Ledger::default() };
    if !ledger.is_sound() || !stored.segments.iter().eq(old.segments.iter().map(|file| &file.name)) {
        return Err(Manifest::mismatch().into());
    }
    let mut entries: Vec<Entry> =
        open_segments(&old.segments.iter().map(segment).collect::<Result<Vec<_>>>()?)?
            .into_iter()
            .flatten()
            .collect();
    let outdated: Vec<Entry> = entries.iter_mut().filter_map(mend).collect();
    let mut detector = Detector::new(open_model(&old.model)?, ledger, entries)?;

    // A name's first word was a label if no title has it, unless its titles have been removed since.
    let label = |(topic, number): (&Topic, u8)| {
        topic
            .words
            .first()
            .filter(|word| stored.removed == 0 && !detector.is_in_titles(word, number))
            .map(|it| tag_hash(it))
    };
    let labels: Vec<Option<u32>> = detector.model().topics.iter().zip(0..).map(label).collect();
    let record = |entry: &Entry| Record {
        labels: Vec::from_iter(entry.topic.and_then(|topic| *labels.get(usize::from(topic))?)),
        body_length: (BYTES_A_WORD * entry.terms.lengths()[1]).min(COSTLIEST_BODY as f32) as u16,
        ..Record::default()
    };
    let records = detector.index().entries().map(|entry| (id_hash(&entry.id), record(entry))).collect();
    let registry = Registry { records, ..Registry::default() };
    let forgotten = if stored.removed > 0 { own_words(&detector) } else { Vec::new() };
    registry.prune(&mut detector, &[forgotten, outdated].concat())?;

    // The budget was not stored. An index that had filled it, or has outgrown the default, keeps its size.
    let mut settings = old.settings;
    let spent = registry.spent(&detector);
    settings.budget =
        (stored.left_out > 0 || spent > budget::of(&settings)).then(|| spent.try_into().unwrap_or(u32::MAX));

    let fixed =
        Fixed { model: model::seal_weights(detector.model())?, opinion: second_opinion(&old.opinion)? };
    Ok(Bundle::new(&detector, &registry, Bundle::segments_of(&detector), fixed, settings))
}

/// Entries that stand for the reports which were removed while their words stayed: they have every word
/// of a tokenizer that is the tracker's own. One that is cut from a teacher's has a fixed size.
fn own_words(detector: &Detector) -> Vec<Entry> {
    const TEACHERS_TOKENS: usize = 6144;
    let (vocabulary, any) = (&detector.model().encoder.vocabulary, detector.index().entries().next());
    let Some(any) = any.filter(|_| vocabulary.size() != TEACHERS_TOKENS) else { return Vec::new() };
    let entry = |(token, _): (String, u32)| {
        let mut entry = any.clone();
        (entry.terms, entry.title) = (Bag::of_title(&token), token);
        entry
    };
    vocabulary.entries().map(entry).collect()
}

/// A segment with one more column, of the comments' terms: four bytes that count none.
fn segment(File { name, bytes }: &File) -> Result<File> {
    Ok(envelope::wrap("segment", &[&envelope::unwrap(name, bytes)?[..], &[4, 0, 0, 0, 0]].concat()))
}

/// A second opinion ended in four thresholds, which meant something else than today's three.
fn second_opinion(files: &[File]) -> Result<Vec<File>> {
    let Some(old) = opinion::open(files)? else { return Ok(Vec::new()) };
    Ok(opinion::seal(&SecondOpinion { thresholds: Thresholds::default(), ..old })?)
}

fn open_model(File { name, bytes }: &File) -> Result<Model> {
    let content = envelope::unwrap(name, bytes)?;
    let old: OldModel = envelope::parse(name, &content)?;
    let network = weights::load(old.config.init(&Device::flex()), old.network)?;
    Ok(Model {
        encoder: Encoder::new(
            Template { lines: old.template, ..Template::default() },
            Vocabulary::from_json(old.tokenizer)?,
            old.config,
            network,
        ),
        ranker: Ranker::default_weights()?,
        filing: Filing::Field,
        topics: old
            .topics
            .into_iter()
            .map(|(words, centroid, reach)| Topic { words, centroid, reach })
            .collect(),
    })
}

/// Takes out the secrets and the dates in the future that the old format let in. If there were any, it
/// returns the entry as it was.
fn mend(entry: &mut Entry) -> Option<Entry> {
    let title = Text::title(&entry.title);
    let url = entry.url.as_deref().map(redact_url);
    let created = entry.created.filter(|&time| !is_in_future(time));
    let old =
        ((&title, &url, created) != (&entry.title, &entry.url, entry.created)).then(|| entry.clone())?;
    (entry.terms, entry.title, entry.url, entry.created) =
        (entry.terms.retitled(&title), title, url, created);
    Some(old)
}
