//! The student's tokenizer: the part of the teacher's that the tracker needs, or one made from the
//! tracker's own words.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use dejabug_core::Error;
use dejabug_core::text::{Text, Vocabulary, letter_runs, stem};
use rayon::prelude::*;
use serde_json::{Value, json};
use unicode_script::{Script, UnicodeScript};

use crate::Result;

/// Tokens in a student's vocabulary. Their embeddings are most of the model's download.
pub(crate) const SIZE: usize = 6144;
/// A bundle is public, so a word of the bodies becomes a token only if this many reports have it.
const FEWEST_BODIES: usize = 5;

/// Keeps the teacher's tokens that the most reports use, and fills up with its commonest in the
/// tracker's scripts, for the words of reports to come.
/// Also returns the teacher's number for each token kept.
pub fn prune(teacher: &Vocabulary, texts: &[Text], size: usize) -> Result<(Vocabulary, Vec<u32>)> {
    let tokens: Vec<_> = texts.par_iter().map(|text| teacher.tokens(text)).collect::<Result<_, _>>()?;
    let mut uses = vec![0; teacher.size()];
    for tokens in &tokens {
        for (field, weight) in [(&tokens.title, 3), (&tokens.body, 1)] {
            BTreeSet::from_iter(field).into_iter().for_each(|&token| uses[token as usize] += weight);
        }
    }

    let scripts = scripts(texts);
    let mut json: Value =
        serde_json::from_str(teacher.json()).map_err(|cause| Error::Tokenizer(cause.into()))?;
    let model = &mut json["model"];
    let mut entries: Vec<(String, u32)> = teacher.entries().collect();
    let is_unknown = |token: &str, id: u32| model["unk_token"] == token || model["unk_id"] == id;
    entries.sort_by_cached_key(|(token, id)| {
        let piece = token.trim_start_matches(['#', '▁']);
        // With every ASCII character kept, a word that loses its token can still be spelled.
        let essential = is_unknown(token, *id) || piece.len() <= 1;
        let is_word = piece.chars().all(|c| c.is_alphabetic() && scripts.contains(&c.script()));
        // Tokenizers number their tokens from the commonest down.
        (!essential, Reverse(uses[*id as usize]), !is_word, *id)
    });
    entries.truncate(size);
    entries.sort_by_key(|&(_, id)| id);

    if let Some(pieces) = model["vocab"].as_array() {
        // A Unigram model lists its tokens, each with a score.
        let kept: Value = entries.iter().filter_map(|&(_, id)| pieces.get(id as usize).cloned()).collect();
        model["unk_id"] = json!(entries.iter().position(|&(_, id)| model["unk_id"] == id));
        model["vocab"] = kept;
    } else {
        model["vocab"] = numbered(entries.iter().map(|(token, _)| token.clone()));
    }
    json["added_tokens"] = json!([]);
    for unused in ["post_processor", "decoder", "padding", "truncation", "role_to_token"] {
        json[unused] = Value::Null;
    }
    Ok((Vocabulary::from_json(json.to_string())?, entries.into_iter().map(|(_, id)| id).collect()))
}

/// The scripts of which the average title has a letter or more.
fn scripts(texts: &[Text]) -> Vec<Script> {
    let mut letters = HashMap::<Script, usize>::new();
    texts
        .iter()
        .flat_map(|text| text.title.chars())
        .for_each(|c| *letters.entry(c.script()).or_default() += 1);
    letters.into_iter().filter(|&(_, count)| count >= texts.len()).map(|(script, _)| script).collect()
}

/// A WordPiece vocabulary of the tracker's characters, stems and endings.
pub fn from_words(texts: &[Text]) -> Result<Vocabulary> {
    let mut uses = BTreeMap::<String, usize>::new();
    for text in texts {
        for (field, weight) in [(&text.title, FEWEST_BODIES), (&text.body, 1)] {
            pieces(field).into_iter().for_each(|piece| *uses.entry(piece).or_default() += weight);
        }
    }
    let mut common: Vec<(String, usize)> =
        uses.into_iter().filter(|&(_, uses)| uses >= FEWEST_BODIES).collect();
    common.sort_by_key(|&(_, uses)| Reverse(uses));
    let ascii =
        ('!'..='~').filter(|c| !c.is_ascii_uppercase()).flat_map(|c| [format!("{c}"), format!("##{c}")]);
    let common = common.into_iter().map(|(piece, _)| piece).take(SIZE);
    let tokens: BTreeSet<String> = ascii.chain(["[UNK]".to_owned()]).chain(common).collect();

    Ok(parse(&word_piece(tokens, false).to_string())?)
}

/// The `tokenizer.json` that goes with a BERT's `vocab.txt`.
pub(crate) fn of_bert(list: &str) -> String {
    let mut json = word_piece(list.lines().map(str::to_owned), true);
    // Only a cased model has a capital outside the brackets of its special tokens.
    if list.lines().any(|token| token == "The") {
        (json["normalizer"]["lowercase"], json["normalizer"]["strip_accents"]) = (json!(false), json!(false));
    }
    let [opening, closing] = ["[CLS]", "[SEP]"].map(|token| json!([token, json["model"]["vocab"][token]]));
    json["post_processor"] = json!({ "type": "BertProcessing", "cls": opening, "sep": closing });
    json.to_string()
}

/// Reads any `tokenizer.json`.
pub(crate) fn parse(json: &str) -> Result<Vocabulary, Error> {
    Vocabulary::from_json(tokenizers::canonicalize_str(json).map_err(|cause| Error::Tokenizer(cause.into()))?)
}

fn word_piece(tokens: impl IntoIterator<Item = String>, strip_accents: bool) -> Value {
    json!({
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": true,
            "handle_chinese_chars": true,
            "strip_accents": strip_accents,
            "lowercase": true,
        },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": numbered(tokens),
        },
    })
}

/// The stems, endings and letters beyond ASCII that spell a text's words.
fn pieces(text: &str) -> BTreeSet<String> {
    let mut pieces = BTreeSet::new();
    for word in letter_runs(text) {
        let stem = stem(&word).into_owned();
        match word.strip_prefix(&stem) {
            Some("") | None => pieces.extend([word.clone()]),
            Some(ending) => pieces.extend([format!("##{ending}"), stem]),
        }
        pieces
            .extend(word.chars().filter(|c| !c.is_ascii()).flat_map(|c| [format!("{c}"), format!("##{c}")]));
    }
    pieces
}

fn numbered(tokens: impl IntoIterator<Item = String>) -> Value {
    tokens.into_iter().zip(0u32..).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(title: &str, body: &str) -> Text {
        Text { title: title.into(), body: body.into() }
    }

    #[test]
    fn forms_of_a_word_share_their_first_token() {
        let vocabulary = from_words(&[text("Crashes", ""), text("crashing", "")]).unwrap();
        let [a, b] = ["crashes", "Crashing"].map(|word| vocabulary.title(word).unwrap());
        assert!(a.len() == 2 && b.len() == 2 && a[0] == b[0] && a[1] != b[1], "{a:?} {b:?}");
    }

    #[test]
    fn a_word_of_one_body_stays_out_of_the_bundle() {
        let vocabulary = from_words(&[text("printer", "zanzibar zanzibar")]).unwrap();
        assert!(vocabulary.json().contains("printer") && !vocabulary.json().contains("zanzibar"));
    }
}
