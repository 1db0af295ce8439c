//! The words of trackers in their users' languages. `language.txt` holds them, and says what each
//! meaning is.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::node::Name;

/// The fewest letters to which a month is shortened.
const SHORTEST_MONTH: usize = 3;

struct Line {
    language: &'static str,
    meaning: &'static str,
    words: Vec<&'static str>,
}

static LINES: LazyLock<Vec<Line>> = LazyLock::new(|| {
    let (mut language, mut lines) = ("", Vec::new());
    for line in include_str!("language.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#')) {
        match line.split_once(" = ") {
            Some((meaning, words)) => {
                lines.push(Line { language, meaning, words: words.split(", ").collect() })
            }
            None => language = line,
        }
    }
    lines
});

fn lines_with(word: &str) -> impl Iterator<Item = &'static Line> + use<> {
    static INDEX: LazyLock<HashMap<Name, Vec<&Line>>> = LazyLock::new(|| {
        let mut index: HashMap<_, Vec<_>> = HashMap::new();
        for line in LINES.iter() {
            line.words.iter().for_each(|word| index.entry(Name::of(word)).or_default().push(line));
        }
        index
    });
    INDEX.get(&Name::of(word)).into_iter().flatten().copied()
}

fn lines_for(meaning: &str) -> impl Iterator<Item = &'static Line> {
    LINES.iter().filter(move |line| line.meaning == meaning)
}

/// What a word means, in any language.
pub fn meanings(word: &str) -> impl Iterator<Item = &'static str> + use<> {
    lines_with(word).map(|line| line.meaning)
}

pub fn means(word: &str, meaning: &str) -> bool {
    meanings(word).any(|it| it == meaning)
}

/// The English names of a table's column.
pub fn column(header: &str) -> Vec<Name> {
    let mut names: Vec<_> =
        meanings(header).filter_map(|it| it.strip_prefix("column ")).map(Name::of).collect();
    names.extend(link_column(header).map(Name::of));
    names.dedup();
    names
}

/// Jira heads a link's column with its direction, and its type in brackets.
fn link_column(header: &str) -> Option<&'static str> {
    let (direction, kind) = header.rsplit_once(['(', '（'])?;
    let direction = direction.to_lowercase();
    let has = |meaning| lines_for(meaning).flat_map(|it| &it.words).any(|word| direction.contains(word));
    (means(kind, "duplicate") && !has("custom"))
        .then(|| if has("inward") { "inward_issue_link_duplicate" } else { "outward_issue_link_duplicate" })
}

/// Whether a column's name is of a language that writes the day before the month.
pub fn puts_day_first(header: &str) -> bool {
    lines_with(header).any(|line| lines_for("dates").any(|it| it.language == line.language))
}

/// The English name of a month, or of the only month that begins so.
pub fn month(word: &str) -> Option<&'static str> {
    static MONTHS: LazyLock<HashMap<Name, Option<&str>>> = LazyLock::new(|| {
        let english = &lines_for("months").next().expect("the table begins with English").words;
        let numbered = lines_for("months").flat_map(|line| line.words.iter().zip(english));
        let spellings: Vec<_> =
            numbered.flat_map(|(names, &month)| names.split('/').map(move |name| (name, month))).collect();
        let mut months = HashMap::new();
        for &(name, month) in &spellings {
            for (end, _) in name.char_indices().skip(SHORTEST_MONTH) {
                let known = months.entry(Name::of(&name[..end])).or_insert(Some(month));
                *known = known.filter(|&it| it == month);
            }
        }
        months.extend(spellings.into_iter().map(|(name, month)| (Name::of(name), Some(month))));
        months
    });
    *MONTHS.get(&Name::of(word))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_is_a_heading_or_has_a_known_meaning() {
        const KNOWN: &str = "open,closed,rejected,fixed,duplicate,no,duplicate of,duplicated by,inward,custom,months,am,pm,filler,dates";
        for Line { language, meaning, words } in LINES.iter() {
            assert!(language.starts_with('[') && language.ends_with(']'), "{language}");
            assert!(meaning.starts_with("column ") || KNOWN.split(',').any(|it| it == *meaning), "{meaning}");
            assert!(*meaning != "months" || words.len() == 12, "{language}");
        }
    }

    #[test]
    fn no_word_has_opposite_meanings() {
        for (meaning, opposites) in [
            ("open", &["closed", "rejected", "fixed", "duplicate"][..]),
            ("duplicate of", &["duplicated by"]),
            ("am", &["pm"]),
        ] {
            for word in lines_for(meaning).flat_map(|it| &it.words) {
                assert!(!opposites.iter().any(|opposite| means(word, opposite)), "{word}");
            }
        }
    }

    #[test]
    fn a_shortened_month_counts_unless_two_begin_so() {
        let months = ["févr.", "juil", "červen", "jui", "ma"].map(month);
        assert_eq!(months, [Some("February"), Some("July"), Some("June"), None, None]);
    }
}
