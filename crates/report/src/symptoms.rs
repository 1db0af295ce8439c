//! The lines of a long body that say what went wrong: its errors, and the top frames of their stacks.

use crate::prefix;

/// Characters of a body that are searched for them. A longer paste is seldom read by anyone.
pub const SEARCHED_CHARACTERS: usize = 200_000;

const MOST_LINES: usize = 8;
const FRAMES_AN_ERROR: usize = 3;
/// Characters from which a line is a dump, and not a message.
const LONGEST_LINE: usize = 400;

/// Without their first letters, so that `Error` and `error` are found in one search.
const ERRORS: [&str; 13] = [
    "rror",
    "RROR",
    "xception",
    "FATAL",
    "atal:",
    "panic",
    "ssertion",
    "aused by",
    "egmentation fault",
    "SIGSEGV",
    "SIGABRT",
    "FAILED",
    "raceback",
];

/// The first distinct error lines of a text, each followed by its top frames.
pub fn symptoms(text: &str) -> Vec<&str> {
    let (mut found, mut frames_wanted) = (Vec::<&str>::new(), 0);
    for line in prefix(text, SEARCHED_CHARACTERS).lines().map(str::trim) {
        if found.len() == MOST_LINES {
            break;
        }
        let is_frame = is_frame(line);
        let is_wanted = if is_frame { frames_wanted > 0 } else { ERRORS.iter().any(|it| line.contains(it)) };
        if is_wanted && prefix(line, LONGEST_LINE) == line && !found.iter().any(|old| are_alike(old, line)) {
            found.push(line);
            frames_wanted = if is_frame { frames_wanted - 1 } else { FRAMES_AN_ERROR };
        }
    }
    found
}

/// As Java, JavaScript, .NET, Python, Rust and gdb print them.
fn is_frame(line: &str) -> bool {
    let after_number = line.trim_start_matches('#').trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = line.len() - after_number.len() <= 4
        && after_number.starts_with(if line.starts_with('#') { " " } else { ": " })
        && line.contains(|c: char| c.is_ascii_digit());
    line.starts_with("at ") || line.starts_with("File \"") || is_numbered
}

/// A log repeats a message with other times and counts.
fn are_alike(a: &str, b: &str) -> bool {
    let letters = |line| str::chars(line).filter(|c| !c.is_ascii_digit());
    letters(a).eq(letters(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_error_is_found_once_with_its_top_frames() {
        let log = "10:01 INFO up\n  at home\n10:02 ERROR disk full\n10:03 ERROR disk full\n\
                   java.io.IOException: no space\n\tat a.A()\n\tat a.B()\n\tat a.C()\n\tat a.D()\nbye";
        assert_eq!(
            symptoms(log),
            ["10:02 ERROR disk full", "java.io.IOException: no space", "at a.A()", "at a.B()", "at a.C()"]
        );
    }
}
