//! dejabug's own export: JSON Lines, a report a line. It is read as any other, apart from its notes.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, BufWriter, Write};

use dejabug_report::{Report, id_hash};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::node::{Name, Node};
use crate::{Export, Options, Pull, Rule, Withholding, is_in_future};

/// What a file says of itself, in fields of its first line.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Only a pull leaves this.
    pub pulled: Option<Pulled>,
    /// The private reports that were left out, so that an update can remove them.
    pub withheld: BTreeMap<u64, Withholding>,
    /// Whether its export said that there are more reports.
    pub is_partial: bool,
}

/// What a pull notes. The next pull goes on from it, and an update knows by it that a report which
/// the file lacks is gone from that address.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pulled {
    /// The tracker's address.
    pub from: String,
    /// The tracker's time when the pull began.
    pub at: Timestamp,
    /// How many reports the file has.
    pub reports: usize,
}

impl Notes {
    /// The notes among a record's fields.
    pub(crate) fn read(record: &Node) -> Self {
        let texts = |name| record.all(Name::of(name)).map(|it| it.text.trim());
        let time = |node: &Node, name| node.text_of(&[name])?.parse().ok().filter(|&it| !is_in_future(it));
        let pulled = record.all(Name::of("pulled")).find_map(|it| {
            let reports = it.text_of(&["reports"])?.parse().ok()?;
            let at = time(it, "at").unwrap_or_else(Timestamp::now);
            Some(Pulled { from: it.text_of(&["from"]).unwrap_or_default().to_owned(), at, reports })
        });
        let as_of = time(record, "withheld_at");
        let rule = |name: &str| match name.parse() {
            Ok(Rule::Mapped(_)) | Err(_) => Rule::Marked,
            Ok(rule) => rule,
        };
        let withheld = texts("withheld").zip(texts("withheld_by").chain(std::iter::repeat("tracker")));
        let withholding = |(id, rules): (&str, &str)| {
            Some((
                u64::from_str_radix(id, 16).ok()?,
                Withholding { rules: rules.split(' ').map(rule).collect(), as_of },
            ))
        };
        Self {
            pulled,
            withheld: withheld.filter_map(withholding).collect(),
            is_partial: record.text_of(&["partial_export"]) == Some("true"),
        }
    }

    fn fields(self) -> Map<String, Value> {
        let rules = |it: &Withholding| Vec::from_iter(it.rules.iter().map(<&str>::from)).join(" ");
        let times: Option<Vec<Timestamp>> = self.withheld.values().map(|it| it.as_of).collect();
        let fields = [
            ("pulled", serde_json::json!(self.pulled)),
            ("withheld", self.withheld.keys().map(|id| format!("{id:x}")).collect()),
            ("withheld_by", self.withheld.values().map(rules).collect()),
            ("withheld_at", serde_json::json!(times.and_then(|it| it.into_iter().max()))),
            ("partial_export", self.is_partial.then_some(true).into()),
        ];
        let has_value =
            |(_, value): &(_, Value)| !value.is_null() && value.as_array().is_none_or(|it| !it.is_empty());
        fields.into_iter().filter(has_value).map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

/// Writes reports to a stream. Without any, the notes have a line of their own.
pub fn write(out: impl Write, reports: &[Report], notes: Notes) -> io::Result<()> {
    write_pulled(out, reports, notes, None, &HashMap::new())
}

/// The same with what only a pull knows: the tracker's form, and each report's revision by its id.
pub(crate) fn write_pulled(
    out: impl Write,
    reports: &[Report],
    notes: Notes,
    new_report: Option<&str>,
    revisions: &HashMap<String, u64>,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        report: Option<&'a Report>,
        #[serde(skip_serializing_if = "Option::is_none")]
        revision: Option<String>,
        #[serde(flatten)]
        notes: Map<String, Value>,
    }
    let (mut out, mut notes) = (BufWriter::with_capacity(1 << 16, out), notes.fields());
    notes.extend(new_report.map(|it| ("new_report".to_owned(), it.into())));
    let is_only_notes = reports.is_empty() && !notes.is_empty();
    for report in reports.iter().map(Some).chain(is_only_notes.then_some(None)) {
        let revision = report.and_then(|it| revisions.get(&it.id)).map(|it| format!("{it:x}"));
        serde_json::to_writer(&mut out, &Line { report, revision, notes: std::mem::take(&mut notes) })?;
        out.write_all(b"\n")?;
    }
    out.flush()
}

/// The lines of a pulled file that are whole reports, with their revisions.
pub(crate) fn pulled_lines(bytes: &[u8]) -> impl Iterator<Item = (Report, Option<u64>)> {
    #[derive(Deserialize)]
    struct Line<'a> {
        #[serde(flatten)]
        report: Report,
        revision: Option<&'a str>,
    }
    let lines = bytes.split(|&byte| byte == b'\n').filter_map(|it| serde_json::from_slice::<Line>(it).ok());
    let revision = |text| u64::from_str_radix(text, 16).ok();
    lines.filter(|it| !it.report.id.is_empty()).map(move |it| (it.report, it.revision.and_then(revision)))
}

/// What the first line of a pulled file says of its tracker.
#[derive(Deserialize)]
pub struct Heading {
    /// The pull.
    pub pulled: Pulled,
    /// The address of the tracker's form.
    pub new_report: Option<String>,
}

impl Heading {
    /// None for any other file.
    pub fn read(file: impl io::Read) -> Option<Self> {
        serde_json::Deserializer::from_reader(io::BufReader::new(file)).into_iter().next()?.ok()
    }
}

/// What `import` writes of an export that was read with these options. All that was known of its privacy
/// goes with it.
pub fn imported(export: Export, options: &Options) -> (Vec<Report>, Notes) {
    let Export { mut reports, withheld, pulls, is_partial, .. } = export;
    for report in &mut reports {
        let fields = report.privacy_fields.get_or_insert_default();
        for rule in options.privacy_rules() {
            if !fields.iter().any(|it| rule.is_privacy_rule(it)) {
                fields.push(rule.name.clone());
            }
        }
        if report.passes_mapped_rules {
            report.private = Some(false);
        }
    }
    let is_all = |pull: &Pull| reports.iter().all(|it| pull.ids.contains(&id_hash(&it.id)));
    let pull = pulls.into_iter().max_by_key(|it| it.at).filter(is_all);
    let pulled = pull.map(|Pull { from, at, .. }| Pulled { from, at, reports: reports.len() });
    (reports, Notes { pulled, withheld, is_partial })
}

/// Whether a file with this first line was written by `import`, which leaves none of these fields out.
pub fn is_imported(first_line: &[u8]) -> bool {
    const FIELDS: [&str; 8] = ["id", "title", "body", "created", "status", "duplicate_of", "labels", "url"];
    serde_json::from_slice::<Map<String, Value>>(first_line).is_ok_and(|line| {
        let is_only_notes = line.contains_key("withheld") && !line.contains_key("title");
        (is_only_notes || FIELDS.iter().all(|&name| line.contains_key(name)))
            && (line.contains_key("privacy_fields") || !line.contains_key("pulled"))
    })
}
