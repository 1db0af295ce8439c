//! The outward form of a title, which a bag of words loses.

pub(super) const MEASURES: usize = 9;

pub(super) struct Form {
    title: String,
    /// The length of a leading `[tag]` or `tag:`.
    tag: usize,
}

impl Form {
    pub fn new(title: &str) -> Self {
        let title = title.to_lowercase();
        let end = if title.starts_with('[') {
            title.find(']')
        } else {
            title.find(|c: char| !c.is_alphanumeric()).filter(|&end| title[end..].starts_with(':'))
        };
        Self { tag: end.map_or(0, |end| end + 1), title }
    }

    /// Whether a draft's title and a report's are one, begin alike, and agree in tags and numbers.
    pub fn measures(&self, report: &Self) -> [f32; MEASURES] {
        let tags = [self, report].map(|it| &it.title[..it.tag]);
        let has_tags = tags.map(|tag| !tag.is_empty());
        let has_numbers = [self, report].map(|it| it.runs(char::is_numeric).next().is_some());
        let same_numbers = self.runs(char::is_numeric).eq(report.runs(char::is_numeric));
        [
            self.title == report.title,
            self.runs(char::is_alphanumeric).next() == report.runs(char::is_alphanumeric).next(),
            has_tags == [true; 2] && tags[0] == tags[1],
            has_tags == [true; 2] && tags[0] != tags[1],
            has_tags[0] != has_tags[1],
            has_numbers == [true; 2] && same_numbers,
            has_numbers == [true; 2] && !same_numbers,
            has_numbers[0],
            has_numbers[1],
        ]
        .map(f32::from)
    }

    fn runs(&self, is_part: fn(char) -> bool) -> impl Iterator<Item = &str> {
        self.title.split(move |c| !is_part(c)).filter(|run| !run.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_tasks_of_a_series_share_their_tag_and_differ_in_their_numbers() {
        let measures = Form::new("[Build] Publish 4.2").measures(&Form::new("[build] Publish 4.3"));
        assert_eq!(measures, [0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
        assert_eq!(["ui: x", "ui x: y", "[ui x"].map(|title| Form::new(title).tag), [3, 0, 0]);
    }
}
