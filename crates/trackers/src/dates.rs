//! Dates as trackers and spreadsheets write them. One without a zone is taken as UTC.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::fmt::strtime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use crate::language;

/// Which of a date's first two numbers is the day.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString, strum::VariantNames)]
pub enum DateOrder {
    /// 31/01/2024
    #[strum(serialize = "dmy")]
    DayFirst,
    /// 01/31/2024
    #[strum(serialize = "mdy")]
    MonthFirst,
}

/// A date, which may read two ways.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Date {
    Certain(Timestamp),
    /// Two numbers and a year. A reading is `None` where it gives no date.
    Numeric {
        day_first: Option<Timestamp>,
        month_first: Option<Timestamp>,
    },
}

impl Date {
    /// The order of day and month, if it allows only one.
    pub fn order(self) -> Option<DateOrder> {
        match self {
            Self::Numeric { month_first: None, .. } => Some(DateOrder::DayFirst),
            Self::Numeric { day_first: None, .. } => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    /// None if it is no date in that order, or the order matters and is not known.
    pub fn read_as(self, order: Option<DateOrder>) -> Option<Timestamp> {
        match (self, order) {
            (Self::Certain(instant), _) => Some(instant),
            (Self::Numeric { day_first, .. }, Some(DateOrder::DayFirst)) => day_first,
            (Self::Numeric { month_first, .. }, Some(DateOrder::MonthFirst)) => month_first,
            (Self::Numeric { day_first, month_first }, None) => {
                day_first.filter(|_| day_first == month_first)
            }
        }
    }
}

/// The zones that trackers name by letters, with their hours.
const ZONES: [(&str, i8); 15] = [
    ("Z", 0),
    ("UTC", 0),
    ("GMT", 0),
    ("EST", -5),
    ("EDT", -4),
    ("CST", -6),
    ("CDT", -5),
    ("MST", -7),
    ("MDT", -6),
    ("PST", -8),
    ("PDT", -7),
    ("BST", 1),
    ("CET", 1),
    ("CEST", 2),
    ("JST", 9),
];

static SPELLED: LazyLock<Regex> = LazyLock::new(|| {
    let weekday = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?";
    let day = r"([0-9]+|[a-z]+)([-/. ]+)([0-9]+|[a-z]+)[-/., ']+([0-9]+)";
    let time = r"[t, ]+([0-9]+):([0-9]+)(?::([0-9]+)(?:[.,][0-9]+)?)? *([ap]m)?";
    let zone = r" *([a-z]+)? *(?:([+-][0-9]{2}):?([0-9]{2})?)?(?: \(.*\))?";
    Regex::new(&format!(r"(?i)^{weekday}{day}(?:{time}{zone})?$")).expect("the pattern is valid")
});

/// Whether a time is ahead of this machine's clock in any zone. Such a date would pass for the newest for
/// years, so it counts as none.
pub fn is_in_future(time: Timestamp) -> bool {
    time.duration_since(Timestamp::now()) > SignedDuration::from_hours(48)
}

pub fn parse(text: &str) -> Option<Date> {
    let iso = || text.parse().or_else(|_| TimeZone::UTC.to_timestamp(text.parse::<DateTime>()?)).ok();
    iso()
        .or_else(|| counted(text))
        .map(Date::Certain)
        .or_else(|| spelled(&text.replace(char::is_whitespace, " ")))
        .or_else(|| spelled(&in_english(text)?))
}

/// A date with its month in English, its half of the day at the end, and no other word.
fn in_english(text: &str) -> Option<String> {
    /// In bytes. The text may be a whole comment.
    const LONGEST: usize = 80;
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)[ap]\.\s?m\.|[\p{L}\p{M}]+|[0-9][0-9:]*").expect("the pattern is valid")
    });
    let (mut pieces, mut half) = (Vec::new(), None);
    for piece in PIECE.find_iter(Some(text).filter(|it| it.len() <= LONGEST)?).map(|it| it.as_str()) {
        match language::meanings(piece).find(|it| ["am", "pm", "filler"].contains(it)) {
            Some("filler") => {}
            None if piece.starts_with(char::is_numeric) => pieces.push(piece),
            None => pieces.push(language::month(piece)?),
            word => half = word,
        }
    }
    // Where a month is a number with a sign after it, as in 07/2月/26, the sign tells it from the day.
    let [first, second, third, time @ ..] = &pieces[..] else { return None };
    let is_marked = |sign| text.contains(&format!("{second}{sign}"));
    let date = if text.contains(['年', '년']) {
        format!("{third}.{second}.{first}")
    } else if text.contains(['/', '-']) && !['月', '월'].into_iter().any(is_marked) {
        format!("{first}/{second}/{third}")
    } else {
        format!("{first}.{second}.{third}")
    };
    Some([&*date].into_iter().chain(time.iter().copied()).chain(half).collect::<Vec<_>>().join(" "))
}

/// A spreadsheet's days since 1900, or seconds, milliseconds or microseconds since 1970.
fn counted(text: &str) -> Option<Timestamp> {
    let number: f64 = text.parse().ok()?;
    let seconds = match number {
        2e4..8e4 => (number - 25_569.0) * 86_400.0,
        1e8..1e10 => number,
        1e11..1e13 => number / 1e3,
        1e14..1e16 => number / 1e6,
        _ => return None,
    };
    Timestamp::from_second(seconds.round() as i64).ok()
}

fn spelled(text: &str) -> Option<Date> {
    let parts = SPELLED.captures(text)?;
    let part = |at| parts.get(at).map(|it| it.as_str());
    let number = |at| part(at).map_or(Some(0), |it| it.parse::<i8>().ok());
    let (first, separator, second, third) = (part(1)?, part(2)?, part(3)?, part(4)?);

    let hour = match part(8) {
        Some(half) => number(5)? % 12 + if half.eq_ignore_ascii_case("pm") { 12 } else { 0 },
        None => number(5)?,
    };
    let named =
        part(9).map_or(Some(0), |name| Some(ZONES.iter().find(|it| name.eq_ignore_ascii_case(it.0))?.1))?;
    let minutes =
        i32::from(number(11)?) * if part(10).is_some_and(|it| it.starts_with('-')) { -1 } else { 1 };
    let offset =
        Offset::from_seconds((i32::from(named) + i32::from(number(10)?)) * 3600 + minutes * 60).ok()?;

    let instant = |day: &str, month: &str, year: &str| {
        let month_format = if month.starts_with(char::is_numeric) { "%m" } else { "%b" };
        let format = format!("%d {month_format} {}", if year.len() == 2 { "%y" } else { "%Y" });
        let date = strtime::parse(format, format!("{day} {} {year}", month.get(..3).unwrap_or(month)))
            .ok()?
            .to_date()
            .ok()?;
        offset
            .to_timestamp(date.to_datetime(jiff::civil::Time::new(hour, number(6)?, number(7)?, 0).ok()?))
            .ok()
    };
    let is_word = |part: &str| part.starts_with(char::is_alphabetic);
    if is_word(first) {
        instant(second, first, third).map(Date::Certain)
    } else if first.len() == 4 {
        instant(third, second, first).map(Date::Certain)
    } else if is_word(second) || separator.starts_with('.') {
        instant(first, second, third).map(Date::Certain)
    } else {
        let (day_first, month_first) = (instant(first, second, third), instant(second, first, third));
        day_first.or(month_first).map(|_| Date::Numeric { day_first, month_first })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_the_same_instant() {
        let expected = Date::Certain("2021-02-18T20:20:00Z".parse().unwrap());
        for text in [
            "2021-02-18T21:20:00.000+0100",
            "2021-02-18 20:20",
            "2021-02-18 13:20:00 -0700",
            "2021-02-18 12:20 PST",
            "2021/02/18 16:50:00 -0330",
            "18/Feb/21 20:20",
            "18/Feb/21 8:20 PM",
            "18 Feb '21 20:20",
            "18-FEB-2021 20:20",
            "18.02.2021 20:20",
            "February 18, 2021, 8:20:00\u{202F}pm",
            "Thu, 18 Feb 2021 22:20:00 +0200",
            "Thu Feb 18 2021 21:20:00 GMT+0100 (Central European Time)",
            "18/févr./21 8:20 PM",
            "18/фев/21 20:20",
            "18/二月/21 8:20 下午",
            "18/2月/21 8:20 午後",
            "2021年2月18日 20:20",
            "2021. 2. 18. 오후 8:20",
            "18 de febrero de 2021, 8:20 p. m.",
            "18. Februar 2021 um 20:20 Uhr",
            "1613679600",
            "1613679600000",
            "44245.8472222",
        ] {
            assert_eq!(parse(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_is_no_date_is_refused() {
        for text in ["yesterday", "31/31/2021", "18/Fob/21", "2021-02-18 25:00", "7", "2021-02-18 10:00 XYZ"]
        {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
