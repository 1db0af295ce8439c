use std::io::{Write, stdout};
use std::path::Path;

use anyhow::Result;
use dejabug_core::Detector;

use crate::folder;
use crate::terminal::printable;

pub fn topics(bundle: &Path) -> Result<()> {
    let mut out = stdout().lock();
    let topics = Detector::of(&folder::read(bundle)?.1)?.topics();
    writeln!(out, "Topic  Reports  Words")?;
    for (number, topic) in topics.iter().enumerate() {
        writeln!(out, "{number:>5}  {:>7}  {}", topic.size, printable(&topic.words.join(", ")))?;
    }
    Ok(())
}
