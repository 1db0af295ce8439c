use dejabug_core::text::Text;
use whatlang::Lang;

/// Titles that the language is told from, from the newest. Bodies have too much code in them.
const TITLES: usize = 400;

/// The language of a tracker's titles, if it is clearly not English.
pub fn other_than_english(texts: &[Text]) -> Option<&'static str> {
    let titles: Vec<&str> = texts.iter().rev().take(TITLES).map(|text| text.title.as_str()).collect();
    let guess = whatlang::detect(&titles.join(". "))?;
    (guess.is_reliable() && guess.lang() != Lang::Eng).then(|| guess.lang().eng_name())
}
