//! Which names call their value a secret, and which words after one are only the rest of a sentence.

use std::ops::Range;

use super::scan::{after, before, is_among, leading, trailing};

/// How surely a name stands for a secret.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Kind {
    /// `key`, `session` or `password_file`: only if its value looks generated.
    Doubtful,
    /// `token` or `pass`, which parsers and compilers have too.
    Ambiguous,
    /// `password`, `DB_PASS` or `apiKey`.
    Certain,
}

/// Also at the end of a longer word, as in `PGPASSWORD`.
const CERTAIN: [&str; 17] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "passwort",
    "pwd",
    "secret",
    "apikey",
    "secretkey",
    "privatekey",
    "authtoken",
    "accesstoken",
    "apitoken",
    "storepass",
    "keypass",
    "requirepass",
    "dbpass",
];
const AMBIGUOUS: &str = "token pass pw psw psk credential credentials creds jsessionid phpsessid";
const DOUBTFUL: &str = "key keys accesskey auth authorization bearer basic cookie session sessionid sid sig \
    signature salt jwt access api passwords secrets tokens";
/// Most keys are a keyboard's or a map's, and most tokens a parser's. These are not.
const OF_KEYS: &str = "api access secret private auth app account license licence master encryption signing \
    client shared subscription refresh bearer oauth session bot csrf security personal";
/// What a password may be called the `pass` of, when no capitals show that it is a setting.
const OF_PASSES: &str = "db database user admin root smtp mail ftp ssh sudo become proxy redis mysql key \
    store keystore auth login new old";
/// Words after a name that leave it the name of the secret itself.
const VARIANTS: &str = "base value val string str text hash confirm confirmation again old new prod \
    production dev staging test live b64 base64 key";
/// Words after a name that make it a setting about the secret.
const PROPERTIES: &str = "file path dir url uri name type kind length len size count min max enabled enable \
    disabled required timeout ttl expiry lifetime policy mode provider class header field prompt algorithm id";

/// "Password" in other languages.
const TRANSLATIONS: [&str; 17] = [
    "密码",
    "密碼",
    "口令",
    "密钥",
    "パスワード",
    "비밀번호",
    "пароль",
    "Пароль",
    "كلمة المرور",
    "पासवर्ड",
    "contraseña",
    "Contraseña",
    "hasło",
    "Hasło",
    "şifre",
    "Şifre",
    "mật khẩu",
];
const LATIN_TRANSLATIONS: &str = "senha wachtwoord kennwort passe";

/// Words that start a clause, as in `Reset password: the link has expired`, or name a type in code.
const PROSE: &str = "a an the this that these those it its i we you they my our your there no not none all \
    any some only also still always never now too very is are was were be been has have had do does did \
    don't doesn't didn't isn't can can't cannot could should would will won't must may and or but if when \
    while what why how where which after before with without for from to of in on at by as via than then \
    add allow ask change check fix make remove show hide support use need needs please see get set \
    error exception failure fails failed wrong bad invalid incorrect unable empty blank missing required \
    expired ignored denied changed stored saved shown sent lost broken crash crashes unexpected expected \
    field dialog prompt button link page form email e-mail option flag parameter argument value user users \
    string str option<string> bytes char int";

/// Every name in `text` that may stand for a secret.
pub fn find(text: &str) -> Vec<(Range<usize>, Kind)> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    let (mut names, mut done) = (Vec::new(), 0);
    for (at, &letters) in text.as_bytes().array_windows().enumerate() {
        if is_cue(letters) && at >= done && text.is_char_boundary(at) {
            let start = at - trailing(before(text, at), is_name).len();
            done = at + leading(after(text, at), is_name).trim_end_matches(['.', '-']).len();
            names.extend(kind(&text[start..done]).map(|kind| (start..done, kind)));
        }
    }
    if !text.is_ascii() {
        let translated =
            TRANSLATIONS.iter().filter(|it| text.contains(*it)).flat_map(|it| text.match_indices(it));
        names.extend(translated.map(|(at, name)| (at..at + name.len(), Kind::Certain)));
        names.sort_by_key(|(name, _)| name.start);
    }
    names
}

/// Three letters of every name above.
fn is_cue(letters: [u8; 3]) -> bool {
    matches!(
        &letters.map(|it| it | 0x20),
        b"pas"
            | b"psw"
            | b"psk"
            | b"sec"
            | b"tok"
            | b"key"
            | b"cre"
            | b"aut"
            | b"bea"
            | b"bas"
            | b"coo"
            | b"ses"
            | b"sid"
            | b"sig"
            | b"sal"
            | b"jwt"
            | b"acc"
            | b"api"
            | b"nha"
            | b"woo"
            | b"nnw"
            | [b'p', b'w', _]
    )
}

/// What `name` says of its value, by the last of its words that says anything.
pub fn kind(name: &str) -> Option<Kind> {
    let words = words(name);
    let is_setting = words.len() > 1 && !name.contains(|c: char| c.is_ascii_lowercase());
    let (at, kind) = (0..words.len()).rev().find_map(|at| {
        let (word, previous) = (words[at], at.checked_sub(1).map_or("", |at| words[at]));
        let ends_with = |end: &&str| {
            word.get(word.len().saturating_sub(end.len())..).is_some_and(|it| it.eq_ignore_ascii_case(end))
        };
        let kind = if CERTAIN.iter().any(ends_with)
            || is_among(word, LATIN_TRANSLATIONS)
            || (is_among(word, "key token") && qualifies(previous))
        {
            Kind::Certain
        } else if is_among(word, AMBIGUOUS) {
            if is_setting || is_among(previous, OF_PASSES) { Kind::Certain } else { Kind::Ambiguous }
        } else if word.ends_with("PASS") && !is_among(word, "bypass compass") {
            Kind::Ambiguous
        } else if is_among(word, DOUBTFUL) {
            if is_setting && is_among(word, "key auth salt") { Kind::Ambiguous } else { Kind::Doubtful }
        } else {
            return None;
        };
        Some((at, kind))
    })?;
    let keeps_meaning =
        |word: &&str| if is_setting { !is_among(word, PROPERTIES) } else { is_among(word, VARIANTS) };
    Some(if words[at + 1..].iter().all(keeps_meaning) { kind } else { Kind::Doubtful })
}

/// Whether `word` is one that stands before `key` or `token` in the name of a secret.
pub fn qualifies(word: &str) -> bool {
    is_among(word, OF_KEYS)
}

pub fn is_prose(word: &str) -> bool {
    is_among(word, PROSE)
}

/// The words of `snake_case`, `camelCase` and `DBPassword`, without digits.
fn words(name: &str) -> Vec<&str> {
    let (bytes, mut words, mut start) = (name.as_bytes(), Vec::new(), None);
    for (at, byte) in bytes.iter().enumerate() {
        let is_hump = |_: &mut usize| {
            byte.is_ascii_uppercase()
                && (bytes[at - 1].is_ascii_lowercase()
                    || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
        };
        words.extend(
            start.take_if(|it| !byte.is_ascii_alphabetic() || is_hump(it)).map(|start| &name[start..at]),
        );
        if byte.is_ascii_alphabetic() {
            start.get_or_insert(at);
        }
    }
    words.extend(start.map(|start| &name[start..]));
    words
}

#[cfg(test)]
#[test]
fn every_name_has_a_cue() {
    let listed = [AMBIGUOUS, DOUBTFUL, LATIN_TRANSLATIONS].into_iter().flat_map(|it| it.split(' '));
    for name in listed.chain(CERTAIN).chain(TRANSLATIONS) {
        assert!(!find(&format!("{name}=")).is_empty(), "{name}");
    }
}
