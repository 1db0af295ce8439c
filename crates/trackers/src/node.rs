//! The tree that a record of any syntax becomes, and the paths that lead into it.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// A field's name as a hash that is blind to case, spaces and punctuation, so that `Created At`,
/// `created_at` and `createdAt` are one name. It is also blind to how an accent is encoded, and to a
/// letter's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u64);

impl Name {
    pub fn of(name: &str) -> Self {
        if name.is_ascii() { Self::of_letters(name.chars()) } else { Self::of_letters(name.nfkc()) }
    }

    fn of_letters(name: impl Iterator<Item = char>) -> Self {
        // FNV-1a, which takes a character at a time.
        let mix = |hash: u64, c: char| (hash ^ u64::from(c)).wrapping_mul(0x0100_0000_01b3);
        let letters = name.filter(|&c| c.is_alphanumeric() || c == '#');
        Self(letters.fold(0xcbf2_9ce4_8422_2325, |hash, c| {
            if c.is_ascii() { mix(hash, c.to_ascii_lowercase()) } else { c.to_lowercase().fold(hash, mix) }
        }))
    }
}

/// A value, or named values. A JSON array, a repeated element and a repeated column are all a name
/// that occurs several times.
#[derive(Clone, Debug, Default)]
pub struct Node<'a> {
    pub text: Cow<'a, str>,
    pub children: Vec<(Name, Node<'a>)>,
}

impl<'a> Node<'a> {
    pub fn leaf(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), children: Vec::new() }
    }

    pub fn all(&self, name: Name) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.0 == name).map(|child| &child.1)
    }

    /// The trimmed text of the first of these children that has any.
    pub fn text_of(&self, names: &[&str]) -> Option<&str> {
        names
            .iter()
            .flat_map(|name| self.all(Name::of(name)))
            .map(|it| it.text.trim())
            .find(|it| !it.is_empty())
    }

    /// Makes the children of the child called `name` its own.
    pub fn hoist(&mut self, name: Name) {
        if let Some(at) = self.children.iter().position(|child| child.0 == name) {
            let inner = std::mem::take(&mut self.children[at].1.children);
            self.children.extend(inner);
        }
    }
}

/// Names joined by dots. A step such as `links[type/name~duplicat]` takes only the children in which
/// the path in brackets leads to a text that contains the last word, or with `=` is that word. Without
/// brackets, as in `type=issue`, the child's own text is tested.
#[derive(Debug, Default)]
pub struct Path(Vec<(Name, Option<Test>)>);

#[derive(Debug)]
struct Test {
    path: Path,
    /// In lower case.
    word: String,
    is_whole: bool,
}

impl Path {
    pub fn parse(path: &str) -> Self {
        let step = |step: &str| {
            let Some((tested, word)) = step.trim_end_matches(']').split_once(['~', '=']) else {
                return (Name::of(step), None);
            };
            let (name, path) = match tested.split_once('[') {
                Some((name, inner)) => (name, Self::parse(&inner.replace('/', "."))),
                None => (tested, Self::default()),
            };
            (Name::of(name), Some(Test { path, word: word.to_owned(), is_whole: step.contains('=') }))
        };
        Self(path.split('.').map(step).collect())
    }

    /// The path to a child, whatever dots or brackets its name has.
    pub fn child(name: &str) -> Self {
        Self(vec![(Name::of(name), None)])
    }

    pub fn start(&self) -> Name {
        self.0[0].0
    }

    /// Adds the nodes that it leads to.
    pub fn follow<'n, 'a>(&self, from: &'n Node<'a>, found: &mut Vec<&'n Node<'a>>) {
        self.any(0, from, &mut |node| {
            found.push(node);
            false
        });
    }

    pub fn is_in(&self, node: &Node) -> bool {
        self.any(0, node, &mut |_| true)
    }

    /// Whether it leads from this step on to a node that `accepts` takes.
    fn any<'n, 'a>(
        &self,
        step: usize,
        from: &'n Node<'a>,
        accepts: &mut dyn FnMut(&'n Node<'a>) -> bool,
    ) -> bool {
        let Some((name, test)) = self.0.get(step) else { return accepts(from) };
        for (own, child) in &from.children {
            if own == name
                && test.as_ref().is_none_or(|it| it.holds_for(child))
                && self.any(step + 1, child, accepts)
            {
                return true;
            }
        }
        false
    }
}

impl Test {
    fn holds_for(&self, node: &Node) -> bool {
        self.path.any(0, node, &mut |it| match self.is_whole {
            true => it.text.trim().eq_ignore_ascii_case(&self.word),
            false => it.text.to_lowercase().contains(&self.word),
        })
    }
}
