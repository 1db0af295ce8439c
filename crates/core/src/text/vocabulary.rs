use tokenizers::{EncodeOptions, Override, Tokenizer};

use super::{Text, prefix};
use crate::{Error, Result};

/// Tokens of a title that the network reads. Nineteen titles in twenty have fewer.
pub const TITLE_TOKENS: usize = 32;
/// Tokens of a body that the network reads.
const BODY_TOKENS: usize = 128;
/// A token is seldom longer, so text past this many characters a token is not even tokenized.
const CHARACTERS_A_TOKEN: usize = 8;

/// The network's tokenizer.
pub struct Vocabulary {
    json: String,
    tokenizer: Tokenizer,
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
        Ok(Self { tokenizer: tokenizers::from_json(&json).map_err(Error::Tokenizer)?, json })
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
