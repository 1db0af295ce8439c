//! One line of a report file.

use dejabug_core::text::prefix;
use dejabug_core::{Report, Status};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::{Map, Value};

const SHAPE: &str = r#"a report file has one JSON object a line, such as {"id": "1", "title": "…"}"#;

/// The error says what is wrong and what would be right.
pub fn parse_line(line: &str) -> Result<Report, String> {
    if line.trim_start().starts_with('[') {
        return Err(format!("this is a JSON array; {SHAPE}"));
    }
    let mut fields = match serde_json::from_str(line) {
        Ok(Value::Object(fields)) => Fields::new(fields),
        Ok(_) => return Err(format!("this is not a JSON object; {SHAPE}")),
        Err(error) if error.is_eof() => {
            return Err(format!("the line ends early, as if the file were cut short; {SHAPE}"));
        }
        Err(error) => return Err(format!("this is not JSON from column {}; {SHAPE}", error.column())),
    };
    let missing = |name: &str| format!("there is no {name:?}; every report needs an \"id\" and a \"title\"");
    Ok(Report {
        id: fields.word("id")?.ok_or_else(|| missing("id"))?,
        title: fields.text("title")?.ok_or_else(|| missing("title"))?,
        body: fields.text("body")?.unwrap_or_default(),
        created: fields.word("created")?.map(|text| timestamp(&text)).transpose()?,
        status: fields.word("status")?.map(|text| status(&text)).transpose()?,
        duplicate_of: fields.words("duplicate_of")?,
        labels: [fields.words("component")?, fields.words("labels")?].concat(),
        url: fields.word("url")?,
    })
}

/// An object's fields by their lower-cased names. A null counts as absent, and a number as its digits.
struct Fields(Map<String, Value>);

impl Fields {
    fn new(fields: Map<String, Value>) -> Self {
        Self(fields.into_iter().map(|(name, value)| (name.to_lowercase(), value)).collect())
    }

    fn text(&mut self, name: &str) -> Result<Option<String>, String> {
        text(name, self.0.remove(name).unwrap_or_default())
    }

    fn word(&mut self, name: &str) -> Result<Option<String>, String> {
        Ok(self.text(name)?.and_then(trimmed))
    }

    fn words(&mut self, name: &str) -> Result<Vec<String>, String> {
        let values = match self.0.remove(name).unwrap_or_default() {
            Value::Array(values) => values,
            value => vec![value],
        };
        values
            .into_iter()
            .filter_map(|value| text(name, value).map(|it| it.and_then(trimmed)).transpose())
            .collect()
    }
}

fn text(name: &str, value: Value) -> Result<Option<String>, String> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text)),
        // Dataframes write a column of ids with gaps as 4.0.
        Value::Number(number) => Ok(Some(number.to_string().trim_end_matches(".0").to_owned())),
        other => Err(format!("{name:?} is {}; it must be a string", prefix(&other.to_string(), 40))),
    }
}

fn trimmed(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// ISO 8601. A time with no offset is UTC, and a date with no time is its midnight.
fn timestamp(text: &str) -> Result<Timestamp, String> {
    text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?)).map_err(|_| {
        format!("\"created\" is {:?}; write it as 2024-03-01 or 2024-03-01T14:30:00Z", prefix(text, 40))
    })
}

fn status(text: &str) -> Result<Status, String> {
    Status::ALL.into_iter().find(|status| text.eq_ignore_ascii_case(status.name())).ok_or_else(|| {
        format!(
            "\"status\" is {:?}; it must be one of {}",
            prefix(text, 40),
            Status::ALL.map(Status::name).join(", ")
        )
    })
}
