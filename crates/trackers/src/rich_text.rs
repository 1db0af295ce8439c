//! The text of a body that an export has as HTML, or as a tree in Jira Cloud's document format.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::node::{Name, Node};

pub fn html_text(html: &str) -> Cow<'_, str> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?isx) <!--.*?--> | <style.*?</style> | <script.*?</script>
            | (?<line> <br\ ?/?> | </(?:p|div|li|tr|pre|h[1-6]|blockquote)> ) \n?
            | (?<cell> </t[dh]> )
            | </?[a-z][^<>]*>";
        Regex::new(pattern).expect("the pattern is valid")
    });
    htmlize::unescape(TAG.replace_all(html, |tag: &Captures| match (tag.name("line"), tag.name("cell")) {
        (Some(_), _) => "\n",
        (_, Some(_)) => " ",
        _ => "",
    }))
}

/// Mentions of people have none.
pub fn document_text(node: &Node, text: &mut String) {
    node.all(Name::of("text")).for_each(|it| text.push_str(&it.text));
    node.all(Name::of("content")).for_each(|child| document_text(child, text));
    match node.text_of(&["type"]) {
        Some("paragraph" | "heading" | "codeBlock" | "hardBreak") => text.push('\n'),
        Some("inlineCard") => text.extend(node.all(Name::of("attrs")).filter_map(|it| it.text_of(&["url"]))),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn tags_go_and_code_stays() {
        let text = super::html_text("<p>Run&nbsp;<b>it</b></p><pre>at List&lt;T&gt;.add</pre>");
        assert_eq!(text, "Run\u{A0}it\nat List<T>.add\n");
    }
}
