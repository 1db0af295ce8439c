//! What every data file of a bundle is wrapped in: a magic number, the format version, compression,
//! and a checksum that is part of the file's name.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{FORMAT, File};
use crate::{Error, Result};

const MAGIC: &[u8; 4] = b"DJBG";
/// Files are deflated as they lie, since many hosts compress only the types that they know.
const COMPRESSION_LEVEL: u8 = 6;
/// Far above any real file, and below what would exhaust a page's memory.
const LARGEST_CONTENT: usize = 256 << 20;

/// A file whose name begins with `kind`.
pub fn seal(kind: &str, content: &impl Serialize) -> File {
    wrap(kind, &pack(content))
}

pub(super) fn pack(content: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(content).expect("the bundle's types all have a known length")
}

/// [`seal`] for content that is packed already.
pub fn wrap(kind: &str, content: &[u8]) -> File {
    let deflated = miniz_oxide::deflate::compress_to_vec(content, COMPRESSION_LEVEL);
    let bytes = [&MAGIC[..], &FORMAT.to_le_bytes(), &deflated].concat();
    File { name: format!("{kind}{}", suffix(&bytes)), bytes }
}

/// Verifies and reads the bytes of the file called `name`.
pub fn open<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T> {
    parse(name, &unwrap(name, bytes)?)
}

/// Reads unwrapped content, from which it may borrow.
pub fn parse<'a, T: Deserialize<'a>>(name: &str, content: &'a [u8]) -> Result<T> {
    postcard::from_bytes(content).map_err(|cause| Error::damaged(name, cause))
}

/// Verifies a file, and inflates its content.
pub fn unwrap(name: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let Some((&format, deflated)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) else {
        return Err(Error::damaged(name, "it is not a dejabug file"));
    };
    if !name.ends_with(&suffix(bytes)) {
        return Err(Error::damaged(name, "its checksum does not match"));
    }
    if u32::from_le_bytes(format) > FORMAT {
        return Err(Error::NewerFormat { found: u32::from_le_bytes(format), newest: FORMAT });
    }
    miniz_oxide::inflate::decompress_to_vec_with_limit(deflated, LARGEST_CONTENT)
        .map_err(|cause| Error::damaged(name, cause))
}

fn suffix(bytes: &[u8]) -> String {
    format!("-{:016x}.bin", xxh3_64(bytes))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn content_survives_a_round_trip(content: Vec<(String, u32)>) {
            let file = seal("test", &content);
            prop_assert_eq!(open::<Vec<(String, u32)>>(&file.name, &file.bytes)?, content);
        }

        #[test]
        fn any_flipped_bit_or_cut_is_damage(content: String, at: Index, bit in 0..8) {
            let File { name, mut bytes } = seal("test", &content);
            let at = at.index(bytes.len());
            let is_damaged = |bytes: &[u8]| matches!(open::<String>(&name, bytes), Err(Error::Damaged { .. }));
            prop_assert!(is_damaged(&bytes[..at]));
            bytes[at] ^= 1u8 << bit;
            prop_assert!(is_damaged(&bytes));
        }
    }
}
