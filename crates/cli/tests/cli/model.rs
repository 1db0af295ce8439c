//! Random runs of exports, against a plain model of what a bundle should then know.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;

use dejabug_core::ledger::Target;
use dejabug_core::text::{Bag, Text};
use dejabug_report::{Status, id_hash};
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::*;

/// The reports that come and change. The bundle starts with twenty others.
const IDS: usize = 6;
const TICKS: usize = 24;

/// A report as it was from one tick until its next change.
#[derive(Clone, Debug, PartialEq)]
struct Version {
    id: usize,
    tick: usize,
    is_private: bool,
    status: Status,
    duplicate_of: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Every field of some reports.
    Full,
    /// Their ids, titles and times.
    Thin,
    /// All that was public.
    Pull,
}

/// An export of the tracker as it stood at any tick, and so often an old one.
#[derive(Clone, Debug)]
struct Export {
    kind: Kind,
    tick: usize,
    has: [bool; IDS],
}

#[derive(Clone, Debug)]
enum Step {
    Update(Export),
    /// The first try dies at a file of over so many bytes.
    Killed(Export, usize),
    Together(Export, Export),
}

/// What is known of a report.
#[derive(Clone, Debug, Default, PartialEq)]
struct Known {
    /// The tick at which it was last known to be so.
    as_of: usize,
    /// The tick at which it was last shown to be public.
    public_at: usize,
    is_withheld: bool,
    /// The tick of its title, and the version whose other fields were seen.
    shown: Option<(usize, Option<Version>)>,
}

#[derive(Clone, Default)]
struct Model {
    reports: [Known; IDS],
    /// The tick of the newest pull, which had all that was public.
    pulled: usize,
}

/// A report's title, its terms, its status and its links.
type Facts = (String, Bag, Option<Status>, Vec<u64>);

impl Model {
    fn learn(&mut self, history: &[Version], export: &Export) {
        if export.kind == Kind::Pull {
            self.pulled = self.pulled.max(export.tick);
        }
        for (id, known) in self.reports.iter_mut().enumerate() {
            let version = export.version(history, id);
            let as_of = if export.kind == Kind::Pull { export.tick } else { version.map_or(0, |it| it.tick) };
            let withheld = Known { as_of, is_withheld: true, ..Known::default() };
            let is_shown = known.shown.is_some();
            *known = match (export.kind, version) {
                (Kind::Full, Some(it)) if it.is_private && !is_shown => {
                    Known { as_of: as_of.max(known.as_of), ..withheld }
                }
                (Kind::Full, Some(it)) if it.is_private && as_of >= known.public_at => withheld,
                _ if as_of < known.as_of || (!is_shown && as_of < self.pulled) => continue,
                (Kind::Pull, None) if is_shown => withheld,
                (_, None) => continue,
                (Kind::Thin, _) if known.is_withheld => continue,
                (Kind::Thin, Some(it)) => {
                    let shown = Some((it.tick, known.shown.take().and_then(|it| it.1)));
                    Known { as_of, shown, ..*known }
                }
                (_, Some(it)) => Known {
                    as_of,
                    public_at: as_of,
                    is_withheld: false,
                    shown: Some((it.tick, Some(it.clone()))),
                },
            };
        }
    }

    fn facts(&self) -> BTreeMap<String, Facts> {
        let facts = |(id, known): (usize, &Known)| {
            let (tick, full) = known.shown.clone()?;
            let text =
                Text { title: title(id, tick), body: full.as_ref().map(Version::body).unwrap_or_default() };
            let links = full.iter().filter_map(|it| Some(id_hash(&it.duplicate_of?.to_string()))).collect();
            Some((id.to_string(), (text.title.clone(), Bag::of(&text), full.map(|it| it.status), links)))
        };
        self.reports.iter().enumerate().filter_map(facts).collect()
    }
}

fn facts(bundle: &Path) -> BTreeMap<String, Facts> {
    let detector = dejabug_store::read(bundle).unwrap().detector().unwrap();
    let (index, ledger) = (detector.index(), detector.ledger());
    let hashed = |target| match target {
        Target::Present(at) => id_hash(&index.entry(at).id),
        Target::Absent(id) => id,
    };
    let (others, ours): (Vec<usize>, Vec<usize>) =
        index.positions().partition(|&at| index.entry(at).id.starts_with('x'));
    assert_eq!(others.len(), 20);
    let facts = |at: usize| {
        let (entry, links) = (index.entry(at).clone(), ledger.links_of(at).map(hashed).collect());
        (entry.id, (entry.title, entry.terms, ledger.states[at].status, links))
    };
    ours.into_iter().map(facts).collect()
}

fn title(id: usize, tick: usize) -> String {
    format!("Gauge {id} spins at {tick}")
}

fn time(tick: usize) -> Timestamp {
    Timestamp::constant(1_750_000_000 + 3600 * tick as i64, 0)
}

impl Version {
    fn body(&self) -> String {
        format!("Seen {} times", 100 + self.tick)
    }
}

impl Export {
    fn version<'a>(&self, history: &'a [Version], id: usize) -> Option<&'a Version> {
        let version = history.iter().rfind(|it| it.id == id && it.tick <= self.tick)?;
        if self.kind == Kind::Pull { !version.is_private } else { self.has[id] }.then_some(version)
    }

    fn write(&self, history: &[Version], scratch: &Scratch, name: &str) -> PathBuf {
        let line = |it: &Version| {
            let mut line = json!({"id": it.id, "title": title(it.id, it.tick), "updated": time(it.tick)});
            if self.kind != Kind::Thin {
                (line["body"], line["status"]) = (it.body().into(), json!(it.status));
                (line["duplicate_of"], line["private"]) = (json!(it.duplicate_of), it.is_private.into());
            }
            line
        };
        let mut lines: Vec<Value> =
            others().chain((0..IDS).filter_map(|id| self.version(history, id)).map(line)).collect();
        if self.kind == Kind::Pull {
            lines[0]["pulled"] = json!({"from": GITHUB, "at": time(self.tick), "reports": lines.len()});
        }
        scratch.lines(name, lines)
    }
}

fn others() -> impl Iterator<Item = Value> {
    (0..20).map(|at| json!({"id": format!("x{at}"), "title": format!("Button {at} is dead")}))
}

static START: LazyLock<PathBuf> = LazyLock::new(|| {
    let (scratch, bundle) = (Scratch::new(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("model"));
    let _ = std::fs::remove_dir_all(&bundle);
    succeed(&mut train(&scratch.lines("start.json", others()), &bundle));
    bundle
});

fn any_history() -> impl Strategy<Value = Vec<Version>> {
    let statuses = select(&[Status::Open, Status::Fixed, Status::Closed][..]);
    let change = (0..IDS, prop::bool::weighted(0.35), statuses, prop::option::of(1..IDS));
    prop::collection::vec(change, TICKS).prop_map(|changes| {
        let version = |((id, is_private, status, offset), tick): ((usize, _, _, Option<usize>), _)| Version {
            duplicate_of: offset.map(|offset| (id + offset) % IDS),
            id,
            tick,
            is_private,
            status,
        };
        changes.into_iter().zip(1..).map(version).collect()
    })
}

fn any_export(kinds: &'static [Kind]) -> impl Strategy<Value = Export> {
    (select(kinds), 1..=TICKS, prop::array::uniform(prop::bool::weighted(0.7)))
        .prop_map(|(kind, tick, has)| Export { kind, tick, has })
}

fn any_step() -> impl Strategy<Value = Step> {
    let any = || any_export(&[Kind::Full, Kind::Thin, Kind::Pull]);
    // Either of two updates may get the lock first, and only with full exports does that make no difference.
    let full = || any_export(&[Kind::Full]);
    prop_oneof![
        3 => any().prop_map(Step::Update),
        1 => (any(), 0..3000usize).prop_map(|(export, bytes)| Step::Killed(export, bytes)),
        1 => (full(), full()).prop_map(|(first, second)| Step::Together(first, second)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_bundle_always_equals_a_plain_model_of_its_tracker(
        history in any_history(),
        steps in prop::collection::vec(any_step(), 4..10),
    ) {
        let (scratch, mut model) = (Scratch::new(), Model::default());
        let bundle = scratch.copy(&START);
        for step in steps {
            let command = |export: &Export, name| {
                let mut command = dejabug("update", &bundle);
                command.arg(export.write(&history, &scratch, name)).stderr(Stdio::null());
                command
            };
            let exports = match step {
                Step::Update(export) => vec![export],
                Step::Together(first, second) => vec![first, second],
                Step::Killed(export, bytes) => {
                    let mut after = model.clone();
                    after.learn(&history, &export);
                    is_killed_past(bytes, &command(&export, "killed.json"));
                    prop_assert!([model.facts(), after.facts()].contains(&facts(&bundle)));
                    vec![export]
                }
            };
            let running = exports.iter().zip(["a.json", "b.json"]).map(|(it, name)| command(it, name).spawn().unwrap());
            for mut update in running.collect::<Vec<_>>() {
                prop_assert!(update.wait()?.success());
            }
            exports.iter().for_each(|export| model.learn(&history, export));
            prop_assert_eq!(facts(&bundle), model.facts());
            prop_assert_eq!(strays(&bundle), [""; 0]);
        }
    }
}
