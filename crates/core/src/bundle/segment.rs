//! A stretch of the index as a file. It is stored by column, so that like lies beside like for the
//! compressor, and it leaves out the titles' terms, which are counted again as it is read.

use std::array;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{File, body_terms, envelope};
use crate::index::{Entry, PackedVector};
use crate::network::WIDTH;
use crate::text::Bag;
use crate::{Error, Result};

/// Reports in a full segment, and the most in any. More would share their terms better, and hold a check up as they load.
pub const REPORTS: usize = 4096;
/// The newest segment is all that the first answer waits for. It has up to twice this many reports.
const FIRST_REPORTS: usize = 512;

#[derive(Default, Serialize, Deserialize)]
struct Columns<'a> {
    ids: Vec<String>,
    urls: Vec<Url>,
    /// Since the last report that has a date.
    seconds: Vec<Option<i64>>,
    topics: Vec<Option<u8>>,
    has_body: Vec<bool>,
    titles: Vec<String>,
    title_vectors: &'a [u8],
    /// Each less its title's vector, which leaves smaller numbers.
    whole_vectors: &'a [u8],
    body_terms: &'a [u8],
    comment_terms: &'a [u8],
}

#[derive(Serialize, Deserialize)]
enum Url {
    None,
    BeforeId(String),
    Whole(String),
}

/// Cuts reports that come oldest first, and end with the tracker's newest, into segments.
pub fn cut(entries: &[Entry]) -> Vec<&[Entry]> {
    let first = if entries.len() > 2 * FIRST_REPORTS { FIRST_REPORTS } else { entries.len() };
    let (older, newest) = entries.split_at(entries.len() - first);
    older.chunks(REPORTS).chain(newest.chunks(REPORTS)).collect()
}

/// Packs reports that come oldest first.
pub fn seal(entries: &[Entry]) -> File {
    let mut columns = Columns::default();
    let (mut title_vectors, mut whole_vectors, mut last_second) = (Vec::new(), Vec::new(), 0);
    for entry in entries {
        columns.ids.push(entry.id.clone());
        columns.urls.push(entry.url.as_ref().map_or(Url::None, |url| match url.strip_suffix(&entry.id) {
            Some(start) => Url::BeforeId(start.to_owned()),
            None => Url::Whole(url.clone()),
        }));
        let second = entry.created.map(Timestamp::as_second);
        columns.seconds.push(second.map(|second| second - std::mem::replace(&mut last_second, second)));
        columns.topics.push(entry.topic);
        columns.has_body.push(entry.whole_vector.is_some());
        columns.titles.push(entry.title.clone());
        let title = entry.title_vector.values();
        title_vectors.extend(two_a_byte(title));
        if let Some(whole) = entry.whole_vector.as_ref().map(PackedVector::values) {
            whole_vectors.extend(two_a_byte(array::from_fn(|at| whole[at] - title[at])));
        }
    }
    let encoded = |of: fn(&Entry) -> &Bag| body_terms::encode(&Vec::from_iter(entries.iter().map(of)));
    let columns = Columns {
        title_vectors: &title_vectors,
        whole_vectors: &whole_vectors,
        body_terms: &encoded(|it| &it.terms),
        comment_terms: &encoded(|it| &it.comment_terms),
        ..columns
    };
    envelope::seal("segment", &columns)
}

/// Verifies and reads the bytes of the file called `name`.
pub fn open(name: &str, bytes: &[u8]) -> Result<Vec<Entry>> {
    let content = envelope::unwrap(name, bytes)?;
    entries(envelope::parse(name, &content)?)
        .ok_or_else(|| Error::damaged(name, "its columns do not fit together"))
}

fn entries(columns: Columns) -> Option<Vec<Entry>> {
    let bodies = body_terms::decode(columns.body_terms, columns.titles.len()).ok()?;
    let terms = Bag::of_titles(&columns.titles, bodies);
    let mut comment_terms = body_terms::decode(columns.comment_terms, columns.titles.len()).ok()?.into_iter();
    let (mut ids, mut urls) = (columns.ids.into_iter(), columns.urls.into_iter());
    let mut title_vectors = columns.title_vectors.as_chunks().0.iter().map(one_a_value);
    let mut whole_vectors = columns.whole_vectors.as_chunks().0.iter().map(one_a_value);
    let mut last_second = 0i64;

    let entry = |(at, (title, terms))| {
        let id = ids.next()?;
        let url = match urls.next()? {
            Url::None => None,
            Url::BeforeId(start) => Some([start.as_str(), &id].concat()),
            Url::Whole(url) => Some(url),
        };
        let created = columns.seconds.get::<usize>(at)?.and_then(|seconds| {
            last_second = last_second.saturating_add(seconds);
            Timestamp::from_second(last_second).ok()
        });
        let title_vector = title_vectors.next()?;
        let difference = if *columns.has_body.get(at)? { Some(whole_vectors.next()?) } else { None };
        Some(Entry {
            id,
            title,
            url,
            created,
            terms,
            comment_terms: comment_terms.next()?.into(),
            topic: *columns.topics.get(at)?,
            title_vector: PackedVector::from_values(title_vector),
            whole_vector: difference
                .map(|it| PackedVector::from_values(array::from_fn(|at| title_vector[at] + it[at]))),
        })
    };
    columns.titles.into_iter().zip(terms).enumerate().map(entry).collect()
}

/// Keeps the lowest four bits of each value.
fn two_a_byte(values: [i8; WIDTH]) -> [u8; WIDTH / 2] {
    array::from_fn(|at| (values[2 * at] & 15 | values[2 * at + 1] << 4) as u8)
}

fn one_a_value(bytes: &[u8; WIDTH / 2]) -> [i8; WIDTH] {
    array::from_fn(|at| (bytes[at / 2] >> (4 * (at % 2)) & 15) as i8)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::text::{Term, Text};

    prop_compose! {
        fn any_entry()(
            (id, title, body) in ("[0-9]{1,3}", "(?s).{0,40}", "([a-c]{1,2} |\\PC){0,90}"),
            url in prop::option::of("/[0-9]{1,3}"),
            second in prop::option::of(-9_000_000_000..9_000_000_000i64),
            topic: Option<u8>,
            vectors in prop::collection::vec(-1.0f32..1.0, 2 * WIDTH),
        ) -> Entry {
            Entry {
                created: second.map(|it| Timestamp::constant(it, 0)),
                title_vector: PackedVector::new(&vectors[..WIDTH]),
                whole_vector: (!body.is_empty()).then(|| PackedVector::new(&vectors[WIDTH..])),
                comment_terms: Bag::of_comments(body.split(' ').map(Term::word)),
                terms: Bag::of(&Text { title: title.clone(), body }),
                url: url.map(|url| if topic.is_some() { url + &id } else { url }),
                id, title, topic,
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn entries_survive_a_round_trip(entries in prop::collection::vec(any_entry(), 0..20)) {
            let file = seal(&entries);
            prop_assert_eq!(open(&file.name, &file.bytes)?, entries);
        }
    }
}
