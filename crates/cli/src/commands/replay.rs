use std::io::{BufWriter, Write, stdout};
use std::path::Path;

use anyhow::Result;
use dejabug_report::{CheckResult, Draft};
use dejabug_store::{Given, Writer};
use dejabug_trackers::Event;
use jiff::Timestamp;
use pollster::block_on;
use serde::Serialize;

#[derive(Serialize)]
struct Line {
    id: String,
    #[serde(flatten)]
    result: CheckResult,
}

pub fn replay(bundle: &Path, events: &Path, title_only: bool) -> Result<()> {
    let bundle = dejabug_store::read(bundle)?;
    let reading = Given::default().over(&bundle.settings.exports)?.unpublished();
    let events = dejabug_trackers::read_events(events, &reading.options)?;
    let (mut writer, opinion) = (Writer::open(&bundle, reading)?, bundle.second_opinion()?);

    let mut out = BufWriter::new(stdout().lock());
    for event in events {
        match event {
            Event::Check(id, draft) => {
                let draft = Draft { created: draft.created.or(Some(Timestamp::now())), ..draft };
                let draft = if title_only { draft.title_only() } else { draft };
                let result = block_on(writer.detector().check_with(&opinion, &draft))?;
                writeln!(out, "{}", serde_json::to_string(&Line { id, result })?)?;
            }
            Event::Update(export) => _ = writer.merge(&export, false)?,
        }
    }
    Ok(out.flush()?)
}
