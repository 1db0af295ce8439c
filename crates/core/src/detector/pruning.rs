//! Besides titles, a bundle can be read in its topics' names and its tokenizer. A word leaves those
//! with the last report that had it.

use rustc_hash::FxHashSet;

use super::Detector;
use crate::Result;
use crate::index::Entry;
use crate::text::{Term, content_words, letter_runs, stem};

impl Detector {
    /// Drops the words that only the `outdated` entries had. A topic may be named by a label too, and
    /// `label` gives the test of whether a report has that one.
    pub fn prune<F: Fn(&Entry) -> bool>(
        &mut self,
        outdated: &[Entry],
        label: impl Fn(&str) -> F,
    ) -> Result<()> {
        let mut topics = std::mem::take(&mut self.model.topics);
        for (topic, number) in topics.iter_mut().zip(0..) {
            let members = || self.index.entries().filter(|entry| entry.topic == Some(number));
            topic.words.retain(|word| self.is_in_titles(word, number) || members().any(label(word)));
        }
        self.model.topics = topics;

        let orphans = self.orphaned_tokens(outdated)?;
        if !orphans.is_empty() {
            self.model.encoder.vocabulary = self.model.encoder.vocabulary.without(&orphans)?;
        }
        Ok(())
    }

    /// Whether a title of the topic has the word, in this spelling.
    pub fn is_in_titles(&self, word: &str, topic: u8) -> bool {
        let mut entries = self.index.positions_with(Term::word(word)).map(|at| self.index.entry(at));
        entries.any(|it| it.topic == Some(topic) && content_words(&it.title).iter().any(|it| it == word))
    }

    /// The tokens that are a word of an outdated entry, and of no report that is left.
    fn orphaned_tokens(&self, outdated: &[Entry]) -> Result<FxHashSet<u32>> {
        let terms = outdated
            .iter()
            .flat_map(|entry| entry.terms.words().chain(entry.comment_terms.words()))
            .map(|it| it.term());
        let lost: FxHashSet<Term> = terms.filter(|&term| self.index.frequency(term) == 0).collect();
        if lost.is_empty() {
            return Ok(FxHashSet::default());
        }
        // A tokenizer ends a word at a digit and not at a capital, so its words need not be terms.
        let spellings = outdated.iter().flat_map(|entry| letter_runs(&entry.title));
        let spellings: FxHashSet<String> = spellings.flat_map(|it| [stem(&it).into_owned(), it]).collect();
        let is_orphan = |word: &str| {
            let terms = [Term::word(word), Term::stem(word)];
            word.chars().count() > 1
                && !content_words(word).is_empty()
                && terms.iter().all(|&term| self.index.frequency(term) == 0)
                && (spellings.contains(word) || terms.iter().any(|term| lost.contains(term)))
        };
        let vocabulary = &self.model.encoder.vocabulary;
        let mut orphans: FxHashSet<u32> = (vocabulary.entries())
            .filter(|(token, _)| is_orphan(token.trim_start_matches('▁')))
            .map(|(_, number)| number)
            .collect();

        // It may still spell the start of another word.
        for entry in self.index.entries() {
            if orphans.is_empty() {
                break;
            }
            vocabulary.title(&entry.title)?.iter().for_each(|token| _ = orphans.remove(token));
        }
        Ok(orphans)
    }
}
