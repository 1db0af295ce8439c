//! Tells generated strings from names by their neighbouring characters, whatever the alphabet.

/// For each letter from a to z, those that commonly follow it in English and in code.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aceijlorsuy",
    "acehiklmorstu",
    "adeilorstu",
    "abcdefgiklmnopqrstvwxy",
    "aefilorstu",
    "aehilnorsu",
    "aeiort",
    "abcdefglmnoprstvxz",
    "aeou",
    "eilsw",
    "adefilnopstuy",
    "abdeimopstu",
    "acdefgiklnopstuvy",
    "abcdfgiklmnoprstuvw",
    "adeiloprstuy",
    "u",
    "acdefgiklmnoprstuvy",
    "aceghiklmopstuy",
    "acdefhilmnoprstuwy",
    "abcdefgilmnprst",
    "aeio",
    "aehinors",
    "ceipt",
    "einpst",
    "ei",
];

/// The share of odd pairs from which a run is random. Hex, base32 and base64 have two in three or more.
const RANDOM_SHARE: f32 = 0.45;
/// The share of odd pairs that a word or a name stays under.
const WORD_SHARE: f32 = 0.3;

/// Counts of neighbouring letters and digits. Two digits say nothing, and are left out.
#[derive(Default)]
pub struct Pairs {
    /// Those that a word would not have.
    pub odd: usize,
    all: usize,
}

impl Pairs {
    pub fn of(run: &str) -> Self {
        let mut pairs = Self::default();
        for is_odd in run.as_bytes().array_windows().filter_map(|&[a, b]| is_odd(a, b)) {
            pairs.odd += usize::from(is_odd);
            pairs.all += 1;
        }
        pairs
    }

    pub fn look_random(&self) -> bool {
        self.odd > 0 && self.odd as f32 >= RANDOM_SHARE * self.all as f32
    }

    pub fn look_written(&self) -> bool {
        (self.odd as f32) < WORD_SHARE * self.all as f32
    }
}

fn is_odd(a: u8, b: u8) -> Option<bool> {
    match (a, b) {
        (b'a'..=b'z', b'A'..=b'Z') => Some(true),
        (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z' | b'A'..=b'Z') => {
            Some(FOLLOWER_BITS[letter(a)] & (1 << letter(b)) == 0)
        }
        (b'0'..=b'9', b'0'..=b'9') => None,
        _ => (a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()).then_some(true),
    }
}

const FOLLOWER_BITS: [u32; 26] = {
    let (mut bits, mut at) = ([0; 26], 0);
    while at < bits.len() {
        let mut followers = FOLLOWERS[at].as_bytes();
        while let [next, rest @ ..] = followers {
            bits[at] |= 1 << letter(*next);
            followers = rest;
        }
        at += 1;
    }
    bits
};

const fn letter(byte: u8) -> usize {
    (byte.to_ascii_lowercase() - b'a') as usize
}
