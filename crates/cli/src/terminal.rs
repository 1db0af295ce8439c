/// Text from reports and files, made safe to print: nothing in it moves the cursor, changes a
/// colour or turns the line around.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, " ")
}
