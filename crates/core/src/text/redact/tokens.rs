//! Secrets that are known by their own look: private keys, marked tokens and random runs.

use std::ops::Range;
use std::sync::LazyLock;

use super::randomness::Pairs;
use super::scan::{after, before, is_among, leading, span, trailing};

/// How issuers start their tokens. Most long ones would also be found by their look, but less surely.
const MARKS: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- gldt- glft- glrt- glcbt- glptt- glsoat- \
    glffct- glimt- gloas- glagent- GR1348941 glsa_ glc_ xox xapp- AKIA ASIA ABIA ACCA AIza GOCSPX- ya29. \
    LTAI sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_ sk- npm_ pypi- rubygems_ hf_ ATATT \
    api_org_ A3- SG. eyJ hvs. hvb. dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- \
    dckr_pat_ lin_api_ sntrys_ sntryu_ pscale_ sm_aat_ sm_pat_ sm_sat_ sha256~ AGE-SECRET-KEY- NRAK- PMAK- \
    FLWSECK";
/// Characters that follow such a mark, at least.
const SHORTEST_MARKED: usize = 16;
/// Letters and digits in a row that make a token of what follows a mark, however they look.
const UNBROKEN: usize = 20;
/// Characters from which an unmarked run can be told from a name by its look.
const SHORTEST_UNMARKED: usize = 24;
/// The same for base32 in one case, which few names are. A one-time password's seed is this long.
const SHORTEST_BASE32: usize = 16;
/// Odd pairs in a random run, at least. Ids made of numbers and a few letters have fewer.
const FEWEST_ODD: usize = 8;
/// Letters and digits in a row that a random run has somewhere, and `slf4j/slf4j-jdk14` has not.
const SHORTEST_RANDOM_PIECE: usize = 10;
/// Letters from which a piece of a run can be told to be a word.
const SHORTEST_WORD: usize = 4;
/// The share of a class name in capitalised words. Random letters have about half.
const CAPITALISED_SHARE: f32 = 0.85;

/// What comes before a hash that is public, and that reports of one bug may share.
const DIGESTS: &str = "commit commits commit-hash rev revision blob tree sha sha1 sha256 md5 checksum";

/// Private keys in PEM form. One whose end was cut off takes the rest of the text.
pub fn key_blocks(text: &str) -> Vec<Range<usize>> {
    const KIND: &str = "PRIVATE KEY";
    let is_label = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == ' ';
    let (mut blocks, mut open) = (Vec::new(), None);
    for (at, _) in text.contains(KIND).then(|| text.match_indices(KIND)).into_iter().flatten() {
        let label = trailing(before(text, at), is_label);
        if let (None, Some(begin)) = (open, label.rfind("BEGIN ")) {
            open = Some(text[..at - label.len() + begin].trim_end_matches('-').len());
        } else if let (Some(start), true) = (open, label.contains("END ")) {
            let rest = &text[at + KIND.len()..];
            let rest = rest.strip_prefix(" BLOCK").unwrap_or(rest);
            let end = text.len() - rest.len();
            blocks.push(start..end + leading(after(text, end), |c| c == '-').len());
            open = None;
        }
    }
    blocks.extend(open.map(|start| start..text.len()));
    blocks
}

/// Runs that carry an issuer's mark, or look random.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    for run in runs(text) {
        tokens.extend(marked_end(run).map(|token| span(text, token)));
        let random = random_parts(run).into_iter().map(|part| span(text, part));
        tokens.extend(random.filter(|part| !is_digest(text, part.clone())));
    }
    tokens
}

/// Only the tokens that carry an issuer's mark.
pub fn marked(text: &str) -> impl Iterator<Item = Range<usize>> {
    runs(text).filter_map(marked_end).map(move |token| span(text, token))
}

/// The stretches that are long enough for a token, and have only its characters.
fn runs(text: &str) -> impl Iterator<Item = &str> {
    let is_token =
        |it: &u8| it.is_ascii_alphanumeric() || matches!(it, b'_' | b'-' | b'+' | b'/' | b'.' | b'~');
    let runs = text.as_bytes().split(move |it| !is_token(it)).filter(|run| run.len() >= SHORTEST_BASE32);
    runs.filter_map(|run| Some(str::from_utf8(run).ok()?.trim_end_matches('.')))
}

fn pieces(run: &str) -> impl Iterator<Item = &str> {
    let pieces = run.as_bytes().split(|it| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    pieces.filter_map(|piece| str::from_utf8(piece).ok())
}

/// The end of a run from its first mark. Words after a mark are a name, such as `hf_hub_download_file`.
fn marked_end(run: &str) -> Option<&str> {
    static SORTED: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let mut marks: Vec<_> = MARKS.split(' ').collect();
        marks.sort_unstable();
        marks
    });
    pieces(run).map(|piece| &run[span(run, piece).start..]).find(|end| {
        // No mark starts another, so only the nearest in order can start the text.
        let nearest = SORTED[..SORTED.partition_point(|mark| mark <= end)].last();
        nearest.and_then(|mark| end.strip_prefix(mark)).is_some_and(|rest| {
            let rest = leading(after(rest, 0), |c| c != '/');
            let pairs = Pairs::of(rest);
            rest.len() >= SHORTEST_MARKED
                && (pieces(rest).all(|it| !is_word(it, false))
                    || (!pairs.look_written() && pairs.odd >= FEWEST_ODD / 2)
                    || pieces(rest).next().is_some_and(|it| it.len() >= UNBROKEN || it.len() == rest.len()))
        })
    })
}

/// The parts of a run between its words that look random, so that a path keeps its folders.
fn random_parts(run: &str) -> Vec<&str> {
    // C++ and Rust start a symbol so, and its words tell one crash from another.
    if run.trim_start_matches('_').strip_prefix("ZN").is_some_and(is_symbol) {
        return Vec::new();
    }
    let (mut parts, mut part) = (Vec::new(), None::<Range<usize>>);
    for piece in pieces(run) {
        let at = span(run, piece);
        if is_word(piece, run[..at.start].ends_with('.')) {
            parts.extend(part.take().map(|part| &run[part]).filter(|part| is_random(part)));
        } else {
            part = Some(part.map_or(at.start, |part| part.start)..at.end);
        }
    }
    parts.extend(part.map(|part| &run[part]).filter(|part| is_random(part)));
    if parts.is_empty() && !run.contains('.') && !pieces(run).any(is_class_name) && is_random(run) {
        parts.push(run);
    }
    parts
}

/// Whether `name` starts as a symbol does after its `_ZN`: with a length, and a word of that length.
fn is_symbol(name: &str) -> bool {
    let digits = leading(name, |c| c.is_ascii_digit());
    let word = digits.parse().ok().and_then(|length| name[digits.len()..].get(..length));
    word.is_some_and(|word| Pairs::of(word).look_written())
}

/// After a dot, even a short piece is a word: a file's type, the end of a host, or a part of a version.
fn is_word(piece: &str, follows_dot: bool) -> bool {
    if piece.len() < SHORTEST_WORD {
        return follows_dot
            && (piece.bytes().all(|it| it.is_ascii_lowercase()) || piece.parse::<u16>().is_ok());
    }
    !is_hex(piece) && (Pairs::of(piece).look_written() || is_class_name(piece))
}

/// Abbreviations make odd pairs, but `JdbcNonKrbSaslWithMiniKdc` is still mostly capitalised words.
fn is_class_name(piece: &str) -> bool {
    piece.len() >= UNBROKEN && piece.bytes().all(|it| it.is_ascii_alphabetic()) && {
        let tails = piece.split(char::is_uppercase).skip(1).filter(|tail| tail.len() > 1);
        tails.map(|tail| 1 + tail.len()).sum::<usize>() as f32 >= CAPITALISED_SHARE * piece.len() as f32
    }
}

fn is_random(part: &str) -> bool {
    if part.len() < SHORTEST_BASE32 || pieces(part).all(|piece| piece.len() < SHORTEST_RANDOM_PIECE) {
        return false;
    }
    let pairs = Pairs::of(part);
    let is_base32 =
        |letters: fn(&u8) -> bool| part.bytes().all(|it| letters(&it) || matches!(it, b'2'..=b'7'));
    let looks_random = pairs.look_random() && pairs.odd >= FEWEST_ODD;
    if part.len() < SHORTEST_UNMARKED {
        return looks_random
            && !is_hex(part)
            && (is_base32(u8::is_ascii_uppercase) || is_base32(u8::is_ascii_lowercase));
    }
    // Names are seldom this long in these alphabets, so less evidence will do.
    let is_encoded = is_base32(u8::is_ascii_uppercase)
        || is_uuid(part)
        || pieces(part).any(|it| it.len() >= SHORTEST_UNMARKED && is_hex(it));
    // Dots join short words and numbers in versions, hosts and files, and long pieces in tokens.
    (is_encoded && pairs.odd > 0 && !pairs.look_written())
        || (looks_random && part.split('.').any(|it| it.len() >= UNBROKEN))
}

fn is_hex(piece: &str) -> bool {
    piece.bytes().all(|it| it.is_ascii_hexdigit())
}

pub fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

fn is_digest(text: &str, part: Range<usize>) -> bool {
    let lead = before(text, part.start).trim_end_matches([' ', ':', '=', '/', '`', '#']);
    is_among(trailing(lead, |c| c.is_ascii_alphanumeric() || c == '-' || c == '_'), DIGESTS)
        && is_hex(leading(&text[part], |c| c != '/'))
}

#[cfg(test)]
#[test]
fn every_mark_is_recognised() {
    for mark in MARKS.split(' ') {
        assert_eq!(marked(&format!("{mark}{}", "test".repeat(5))).count(), 1, "{mark}");
    }
}
