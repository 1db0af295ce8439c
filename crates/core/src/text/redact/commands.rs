//! Passwords on a command line, behind a flag too short to name them.

use std::ops::Range;

use super::names::is_prose;
use super::scan::{after, before, is_among, is_blank, leading, span};
use super::values::{is_placeholder, quoted};

/// Flags that take `user:password`, as those of curl and HTTPie do.
const LOGIN_FLAGS: &str = "--user --proxy-user --auth --basic-auth";
/// Programs whose `--user` and `-u` take something else, such as `user:group`.
const WITHOUT_LOGIN: &str = "docker podman nerdctl git";

/// How a flag takes its password.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-ppassword`. After a space comes something else.
    Joined,
    /// `-p password`, or joined.
    Apart,
    /// `-u user:password`, with this character between them.
    Login(char),
}

/// Flags that mean something else to other programs.
const FLAGS: [(&str, &str, Form); 9] = [
    ("-p", "mysql mysqldump mysqladmin mariadb mariadb-dump 7z 7za unrar", Form::Joined),
    ("-p", "sshpass login mongo mongosh mongodump mongorestore beeline cqlsh", Form::Apart),
    ("-P", "sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub", Form::Apart),
    ("-a", "redis-cli valkey-cli", Form::Apart),
    ("-w", "ldapsearch ldapadd ldapmodify ldapwhoami", Form::Apart),
    ("-a", "http https xh", Form::Login(':')),
    ("-U", "curl", Form::Login(':')),
    ("-U", "smbclient rpcclient", Form::Login('%')),
    ("-u", "curl", Form::Login(':')),
];

pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts_word =
        |at: usize| text[..at].chars().next_back().is_none_or(|c| c.is_whitespace() || c == '`');
    let flags = text.match_indices('-').filter(move |&(at, _)| starts_word(at));
    flags.filter_map(|(at, _)| password(before(text, at), after(text, at))).map(|it| span(text, it))
}

fn password<'a>(left: &str, right: &'a str) -> Option<&'a str> {
    let flag = if right.starts_with("--") {
        leading(right, |c| c.is_ascii_lowercase() || c == '-')
    } else {
        right.get(..2)?
    };
    let runs = |programs: &str| {
        // A backslash carries a command over to the next line.
        let mut ends = left.rmatch_indices('\n').map(|(at, _)| at);
        let line = &left[ends.find(|&at| !left[..at].trim_end().ends_with('\\')).unwrap_or(0)..];
        line.split(|c: char| !c.is_ascii_alphanumeric() && !"-_:".contains(c))
            .any(|it| is_among(it, programs))
    };
    let form = match FLAGS.iter().find(|(it, programs, _)| *it == flag && runs(programs)) {
        Some(&(_, _, form)) => form,
        None if (flag == "-u" || is_among(flag, LOGIN_FLAGS)) && (runs("curl") || !runs(WITHOUT_LOGIN)) => {
            Form::Login(':')
        }
        None => return None,
    };
    let rest = &right[flag.len()..];
    let rest = if form == Form::Joined { rest } else { rest.trim_start_matches(|c| is_blank(c) || c == '=') };
    let argument = quoted(rest).unwrap_or_else(|| leading(rest, |c| !c.is_whitespace() && c != '`'));
    let password = match form {
        Form::Login(between) => {
            let (user, password) = argument.split_once(between)?;
            // A key may stand in for the user, with no password. `-u jdbc:hive2://` is an address.
            let secret = if password.is_empty() { user } else { password };
            (!argument.contains("://") && !password.starts_with(':')).then_some(secret)?
        }
        _ => Some(argument).filter(|it| !it.starts_with('-') && !is_prose(it))?,
    };
    (!is_placeholder(password)).then_some(password)
}
