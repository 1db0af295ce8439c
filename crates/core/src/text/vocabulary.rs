use std::sync::Arc;

use dejabug_report::prefix;
use rustc_hash::FxHashSet;
use serde_json::Value;
use tokenizers::{EncodeOptions, Override, Tokenizer};

use super::Text;
use crate::{Error, Result};

/// Tokens of a title that the network reads. Nineteen titles in twenty have fewer.
pub const TITLE_TOKENS: usize = 32;
/// Tokens of a body that the network reads.
const BODY_TOKENS: usize = 128;
/// A token is seldom longer, so text past this many characters a token is not even tokenized.
const CHARACTERS_A_TOKEN: usize = 8;

/// The network's tokenizer.
#[derive(Clone)]
pub struct Vocabulary {
    json: Arc<str>,
    tokenizer: Arc<Tokenizer>,
}

/// A text as rows of the embedding table.
#[derive(Clone, Debug, Default)]
pub struct Tokens {
    /// The start of the title.
    pub title: Vec<u32>,
    /// The start of the body.
    pub body: Vec<u32>,
}

impl Vocabulary {
    /// Reads a `tokenizer.json` in the canonical form of the `tokenizers` crate.
    pub fn from_json(json: String) -> Result<Self> {
        let tokenizer = tokenizers::from_json(&json).map_err(Error::Tokenizer)?;
        Ok(Self { tokenizer: tokenizer.into(), json: json.into() })
    }

    /// The same, with these tokens renamed to what no text spells. All others keep their numbers.
    pub(crate) fn without(&self, tokens: &FxHashSet<u32>) -> Result<Self> {
        let mut json: Value =
            serde_json::from_str(&self.json).map_err(|cause| Error::Tokenizer(cause.into()))?;
        let renamed = |number: u64| tokens.contains(&(number as u32)).then(|| format!("[gone {number}]"));
        match &mut json["model"]["vocab"] {
            // A Unigram model lists its tokens, each with a score.
            Value::Array(pieces) => (0..).zip(pieces).for_each(|(number, piece)| {
                renamed(number).into_iter().for_each(|name| piece[0] = name.into());
            }),
            Value::Object(numbers) => {
                let entry = |(token, number): (String, Value)| {
                    (number.as_u64().and_then(renamed).unwrap_or(token), number)
                };
                *numbers = std::mem::take(numbers).into_iter().map(entry).collect();
            }
            _ => {}
        }
        Self::from_json(json.to_string())
    }

    /// What it was read from.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// How many tokens there are.
    pub fn size(&self) -> usize {
        self.tokenizer.get_vocab_size(true)
    }

    /// Every token, with its number.
    pub fn entries(&self) -> impl Iterator<Item = (String, u32)> {
        self.tokenizer.get_vocab(true)
    }

    /// The tokens that a BERT model expects before and after a text, if this tokenizer is for one.
    pub fn frame(&self) -> Option<[u32; 2]> {
        let mut options = EncodeOptions::default();
        options.padding = Override::Off;
        self.tokenizer.encode("", &options).wait().ok()?.first()?.ids().try_into().ok()
    }

    /// Tokenizes both fields.
    pub fn tokens(&self, text: &Text) -> Result<Tokens> {
        Ok(Tokens { title: self.title(&text.title)?, body: self.first(BODY_TOKENS, &text.body)? })
    }

    /// Tokenizes a title.
    pub fn title(&self, title: &str) -> Result<Vec<u32>> {
        self.first(TITLE_TOKENS, title)
    }

    /// The first `count` tokens of `text`.
    pub fn first(&self, count: usize, text: &str) -> Result<Vec<u32>> {
        let mut options = EncodeOptions::default();
        (options.add_special_tokens, options.encode_special_tokens) = (false, true);
        (options.padding, options.truncation) = (Override::Off, Override::Off);
        let encodings = self.tokenizer.encode(prefix(text, count * CHARACTERS_A_TOKEN), &options).wait();
        let encodings = encodings.map_err(Error::Tokenizer)?;
        Ok(encodings.iter().flat_map(|encoding| encoding.ids()).take(count).copied().collect())
    }
}
