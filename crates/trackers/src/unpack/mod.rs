//! Takes the texts out of compressed files, archives and spreadsheets, in memory and within a limit.

mod meter;
mod workbook;

use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::Error;
use crate::limits::{LARGEST_FILE, PACKED_LAYERS};
use crate::syntax::Source;
use meter::Meter;

/// The files that are taken from a folder or an archive...
const EXTENSIONS: [&str; 14] = [
    "json", "jsonl", "ndjson", "csv", "tsv", "xml", "xlsx", "xlsm", "ods", "zip", "tar", "tgz", "tbz2", "txz",
];
/// ...also with one of these after that.
const COMPRESSIONS: [&str; 3] = ["gz", "bz2", "xz"];
/// Where backups keep what reporters attached, and the project's own files, which may look like anything.
const FOREIGN_FOLDERS: [&str; 5] = ["attachments", "uploads", "repository", "wiki", "__MACOSX"];
/// The bytes that tell a file's kind. A tar's mark comes last.
const HEAD: u64 = 262;

/// How a file came to be read.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The user named it, so it must be an export.
    Named,
    /// It is one of a folder's files, an archive's or a workbook's, and may be anything.
    Found,
}

/// Takes each text, or why a file is none.
pub type Visit<'v> = &'v mut dyn FnMut(Result<Source, Error>, Origin) -> Result<(), Error>;

/// Whether to look into a file or a folder with this name.
pub fn is_searched(name: &str) -> bool {
    !name.starts_with('.') && !FOREIGN_FOLDERS.contains(&name)
}

pub fn may_be_export(path: &Path) -> bool {
    let ends_in = |path: &Path, known: &[&str]| {
        path.extension().is_some_and(|it| known.iter().any(|known| it.eq_ignore_ascii_case(known)))
    };
    ends_in(path, &EXTENSIONS)
        || (ends_in(path, &COMPRESSIONS) && ends_in(&path.with_extension(""), &EXTENSIONS))
}

/// Hands on each text in a file, which may be the file itself.
pub fn each_source(file: &str, bytes: Vec<u8>, origin: Origin, visit: Visit) -> Result<(), Error> {
    Unpacker { meter: &Meter::for_packed(bytes.len()), visit }
        .whole(&Layer { file: file.into(), origin, depth: 0 }, bytes)
}

enum Kind {
    Gzip,
    Bzip2,
    Xz,
    Tar,
    Zip,
    Text,
}

impl Kind {
    fn of(head: &[u8]) -> Self {
        match head {
            [0x1F, 0x8B, ..] => Self::Gzip,
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Self::Bzip2,
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Self::Xz,
            [b'P', b'K', 3 | 5, 4 | 6, ..] => Self::Zip,
            _ if head.get(257..262) == Some(b"ustar") && head[..257].contains(&0) => Self::Tar,
            _ => Self::Text,
        }
    }
}

/// A file within so many others.
struct Layer {
    file: String,
    origin: Origin,
    depth: usize,
}

impl Layer {
    fn error(&self, cause: impl ToString) -> Error {
        Error::Packed { file: self.file.clone(), cause: cause.to_string() }
    }

    /// None unless the file at this path in an archive is to be read.
    fn member(&self, path: &str) -> Option<Self> {
        let path = path.trim_start_matches("./");
        (path.split(['/', '\\']).all(is_searched) && may_be_export(Path::new(path))).then(|| Self {
            file: format!("{}/{path}", self.file),
            origin: Origin::Found,
            depth: self.depth + 1,
        })
    }
}

struct Unpacker<'u> {
    meter: &'u Meter,
    visit: Visit<'u>,
}

impl Unpacker<'_> {
    fn whole(&mut self, layer: &Layer, bytes: Vec<u8>) -> Result<(), Error> {
        match Kind::of(&bytes) {
            Kind::Gzip | Kind::Bzip2 | Kind::Xz | Kind::Tar => self.stream(layer, &mut &*bytes),
            Kind::Zip => self.zip(layer, &bytes),
            Kind::Text => match Source::new(&layer.file, bytes) {
                Ok(source) if source.is_workbook() => (self.visit)(workbook::xml(&source), layer.origin),
                source => (self.visit)(source, layer.origin),
            },
        }
    }

    /// An archive may hold a whole repository, so only what is wanted is kept.
    fn stream(&mut self, layer: &Layer, stream: &mut dyn Read) -> Result<(), Error> {
        if layer.depth > PACKED_LAYERS {
            return Err(layer.error(format_args!("it is packed more than {PACKED_LAYERS} times over")));
        }
        let mut bytes = Vec::new();
        stream.take(HEAD).read_to_end(&mut bytes).map_err(|cause| layer.error(cause))?;
        let unpacked: Box<dyn Read> = match Kind::of(&bytes) {
            Kind::Gzip => Box::new(flate2::read::MultiGzDecoder::new(Cursor::new(bytes).chain(stream))),
            Kind::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(Cursor::new(bytes).chain(stream))),
            Kind::Xz => Box::new(lzma_rust2::XzReader::new(Cursor::new(bytes).chain(stream), true)),
            Kind::Tar => return self.tar(layer, Cursor::new(bytes).chain(stream)),
            Kind::Zip | Kind::Text => {
                stream.take(LARGEST_FILE).read_to_end(&mut bytes).map_err(|cause| layer.error(cause))?;
                if bytes.len() as u64 > LARGEST_FILE {
                    return Err(Error::TooLarge { file: layer.file.clone() });
                }
                return self.whole(layer, bytes);
            }
        };
        let inner = Layer { file: layer.file.clone(), depth: layer.depth + 1, ..*layer };
        self.stream(&inner, &mut self.meter.counting(unpacked))
    }

    fn tar(&mut self, layer: &Layer, stream: impl Read) -> Result<(), Error> {
        let mut archive = tar::Archive::new(stream);
        for entry in archive.entries().map_err(|cause| layer.error(cause))? {
            let mut entry = entry.map_err(|cause| layer.error(cause))?;
            let member = layer.member(&String::from_utf8_lossy(&entry.path_bytes()));
            if let Some(member) = member.filter(|_| entry.header().entry_type().is_file()) {
                self.stream(&member, &mut entry)?;
            }
        }
        // The checksum of the compression around it comes after its end.
        io::copy(&mut archive.into_inner(), &mut io::sink()).map(drop).map_err(|cause| layer.error(cause))
    }

    fn zip(&mut self, layer: &Layer, bytes: &[u8]) -> Result<(), Error> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| layer.error(cause))?;
        let has = |name| archive.index_for_name(name).is_some();
        let (is_xlsx, is_ods) = (has("xl/workbook.xml"), has("content.xml") && has("mimetype"));
        if is_xlsx || is_ods {
            // The library unpacks it again, and knows no limit.
            for at in 0..archive.len() {
                let part = archive.by_index(at).map_err(|cause| layer.error(cause))?;
                io::copy(&mut self.meter.counting(part), &mut io::sink())
                    .map_err(|cause| layer.error(cause))?;
            }
            let read = if is_xlsx { workbook::xlsx } else { workbook::ods };
            return self.sheets(layer, read(bytes, self.meter));
        }
        let names = archive.file_names().enumerate();
        let mut members: Vec<_> =
            names.filter_map(|(at, name)| Some((layer.member(&name.ok()?)?, at))).collect();
        members.sort_by(|a, b| a.0.file.cmp(&b.0.file));
        for (member, at) in members {
            let entry = archive.by_index(at).map_err(|cause| member.error(cause))?;
            self.stream(&member, &mut self.meter.counting(entry))?;
        }
        Ok(())
    }

    fn sheets(&mut self, layer: &Layer, sheets: workbook::Sheets) -> Result<(), Error> {
        let sheets = sheets.map_err(|cause| layer.error(cause))?;
        let origin = if sheets.len() == 1 { layer.origin } else { Origin::Found };
        sheets.into_iter().try_for_each(|(name, table)| {
            (self.visit)(Source::sheet(&format!("{}, sheet {name:?}", layer.file), table), origin)
        })
    }
}
