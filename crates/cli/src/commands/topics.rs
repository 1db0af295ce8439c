use std::io::{Write, stdout};
use std::path::Path;

use anyhow::Result;

use crate::terminal::printable;

pub fn topics(bundle: &Path) -> Result<()> {
    let mut out = stdout().lock();
    let topics = dejabug_store::read(bundle)?.detector()?.topics();
    writeln!(out, "Topic  Reports  Words")?;
    for (number, topic) in topics.iter().enumerate() {
        writeln!(out, "{number:>5}  {:>7}  {}", topic.size, printable(&topic.words.join(", ")))?;
    }
    Ok(())
}
