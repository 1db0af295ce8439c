use std::time::Instant;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

/// Each form has `…` where a password stands. It is tried alone, and in the middle of a title.
#[track_caller]
fn passwords_go(forms: &[&str]) {
    for form in forms {
        for password in ["swordfish", "Tr0ub4dor", "s3&c;r!t", "123456", "pw", "pässwört"] {
            for public in [form.to_string(), format!("Login with {form} fails after the update")] {
                assert_eq!(redact(&public.replace('…', password)), public, "{password}");
            }
        }
    }
}

#[track_caller]
fn stay(texts: &[&str]) {
    for text in texts {
        assert_eq!(redact(text), *text);
    }
}

fn marked(mark: &str) -> String {
    format!("{mark}{}", "x".repeat(20))
}

fn hex() -> String {
    "9f86d081".repeat(4)
}

#[test]
fn addresses_go() {
    assert_eq!(redact("mail <a.b+c@mail.example.org> fails"), "mail <…> fails");
    assert_eq!(redact("from jürgen.o'hara@bücher.example."), "from ….");
    assert_eq!(redact("/reset?user=ann%40example.org"), "/reset?user=…");
    assert_eq!(redact(r#"to "ann lee"@example.org"#), "to …");
}

#[test]
fn addresses_in_any_script_go() {
    for name in
        ["张三", "田中.taro", "田中taro", "홍길동", "محمد", "लक्ष्मी", "น้ำฝน", "தமிழ்", "דוד", "jose\u{301}"]
    {
        for domain in ["@example.org", "＠example.org", "@例子.测试", "@उदाहरण.परीक्षा", "@example.xn--p1ai"]
        {
            assert_eq!(redact(&format!("Mail to {name}{domain} bounces")), "Mail to … bounces");
        }
    }
}

#[test]
fn a_sentence_without_spaces_keeps_its_words_around_an_address() {
    assert_eq!(redact("无法发送邮件给ann@example.org的用户"), "无法发送邮件给…的用户");
}

#[test]
fn credentials_in_urls_go() {
    for login in
        [":swordfish", ":12/34", "me:swordfish", "me:p@ss", "me:a/b#c", "swordfish", "me@example.org:pw"]
    {
        assert_eq!(redact(&format!("at redis://{login}@host:6379/0 now")), "at redis://…host:6379/0 now");
    }
    assert_eq!(redact("dial me:swordfish@tcp(db)/app"), "dial …tcp(db)/app");
    assert_eq!(redact("jdbc:oracle:thin:me/swordfish@db"), "jdbc:oracle:thin:…db");
}

#[test]
fn passwords_on_a_command_line_go() {
    passwords_go(&[
        "curl -u admin:…",
        "curl -s -uadmin:… localhost",
        "curl --user 'admin:…'",
        "curl --proxy-user=admin:…",
        "curl -X POST \\\n  -U admin:…",
        "http -a admin:…",
        "mysql -u root -p…",
        "sshpass -p … ssh",
        "docker login -u me -p …",
        "redis-cli -a …",
        "smbclient -U me%…",
        "run --password …",
        "keytool -storepass …",
        "java -Dpassword=…",
    ]);
}

#[test]
fn passwords_in_xml_go() {
    passwords_go(&[
        "<password>…</password>",
        r#"<wsse:Password Type="text">…</wsse:Password>"#,
        "&lt;password&gt;…&lt;/password&gt;",
        "<dbPass><![CDATA[…]]></dbPass>",
        "<name>db.password</name> <value>…</value>",
        r#"<add key="ClearTextPassword" value="…"/>"#,
        r#"<user password="…"/>"#,
    ]);
}

#[test]
fn passwords_in_json_go_however_it_is_escaped() {
    passwords_go(&[
        r#"{"password":"…"}"#,
        r#"{\"password\":\"…\"}"#,
        r#"{\\\"api_key\\\": \\\"…\\\"}"#,
        "{&quot;password&quot;:&quot;…&quot;}",
        "%7B%22password%22%3A%22…%22%7D",
        "{“password”: “…”}",
        r#"{"name": "DB_PASS", "value": "…"}"#,
    ]);
    assert_eq!(redact(r#"{"api_key": "plain \" words"}"#), r#"{"api_key": "…"}"#);
}

#[test]
fn passwords_behind_emphasis_go() {
    passwords_go(&[
        "**Password:** …",
        "**Password**: …",
        "*Secret key:* …",
        "__Password:__ …",
        "`password`: `…`",
        "<b>Password:</b> …",
        "Password: …",
    ]);
}

#[test]
fn passwords_in_settings_go_whatever_surrounds_the_name() {
    passwords_go(&[
        "DB_PASS=…",
        "DB_PASS: …",
        "SMTP_PW=…",
        "MYSQLPASS=…",
        "PGPASSWORD=…",
        "SECRET_KEY_BASE=…",
        "secret_key_base: …",
        "DB_PASSWORD_REPLICA = …",
        "APP_KEY='…'",
        "dbPass=…",
        "password2=…",
        "user[password]=…&page=2",
        "Server=db;Pwd=…;Port=1",
        "'password' => '…'",
        "{u'password': u'…'}",
        r#"setPassword("…")"#,
        "Authorization: Basic …",
    ]);
    assert_eq!(redact("GET /?Token=abc&page=2"), "GET /?Token=…&page=2");
    assert_eq!(redact("my password is hunter2 now"), "my password is … now");
}

#[test]
fn passwords_behind_full_width_signs_and_translated_names_go() {
    passwords_go(&[
        "password：…",
        "password ： …",
        "password＝…",
        "密码是…吗",
        "密码：…，无法登录",
        "パスワード:…で失敗",
        "Пароль: …",
    ]);
}

#[test]
fn a_long_value_goes_whole() {
    assert_eq!(redact(&format!("password={} next", "word!".repeat(200))), "password=… next");
}

#[test]
fn tokens_and_private_keys_go() {
    let marked = ["ghp_", "glpat-", "AKIA", "sk-", "SG."].map(marked);
    for token in marked.iter().chain(&[hex(), "q7Zr/K2mB+x9TfL4".repeat(2)]) {
        assert_eq!(redact(&format!("with ({token}).")), "with (…).");
    }
    let fence = |word: &str| format!("-----{word} RSA PRIVATE KEY-----");
    assert_eq!(redact(&format!("a\n{}\nshort\n{}\nb", fence("BEGIN"), fence("END"))), "a\n…\nb");
    assert_eq!(redact(&format!("a {} cut off", fence("BEGIN"))), "a …");
}

#[test]
fn a_marked_token_of_numbers_goes() {
    assert_eq!(redact(&format!("{0}b-{1}-{1}", "xox", "12".repeat(6))), "…");
}

#[test]
fn a_path_keeps_its_words_around_a_random_part() {
    assert_eq!(redact(&format!("/cache/{}/index.html", hex())), "/cache/…/index.html");
}

#[test]
fn code_versions_and_prose_stay() {
    stay(&[
        "@Override in lodash@4.17.21: Unexpected token: x=1",
        "Reset password: the link has expired, and the key: F5 does nothing",
        "Forgot password: captcha never loads",
        "Master password: no way to hide it, and the --password option is ignored",
        "Proxy bypass: offer hosts in test::run-pass::reflect, second pass: slow",
        "hf_hub_download_with_retry in org.example.hdfs.server.NameNodeProxyFactory2.getBlockLocations",
        "attempt_1410450250506_0003_m_000000_0 on x86_64-unknown-linux-gnu/stage2/bin (3f2a9c1)",
        "sk-learn-fails-on-python-3-12 and icon@2x.png at http://localhost:8080/@scope/name",
        "docker run -u 1000:1000 -p 80:80, then mkdir -p logs and mysql -p shop",
        "password = getPassword(); token = lexer.next; PASSWORD_FILE=/run/db; PWD=/home",
        "password=${DB_PASSWORD}, token=null, login <user> <password> is the usage",
        "run-pass utf8_idents in org/slf4j/slf4j-jdk14/1.5.6 at _ZN4fold9noop_fold16_e6850c3fde8da7b3_05E",
        r#"TestJdbcNonKrbSASLWithMiniKdc reads SIZE_KEY = "cache.size" twice"#,
        "CSRF token: mismatch after git push -u origin:main",
        "密码：错误的提示不显示",
        &format!("commit-hash: {}", hex()),
    ]);
}

#[test]
fn a_link_loses_its_secrets_and_nothing_else() {
    let (token, hex) = (marked("ghp_"), hex());
    for (url, public) in [
        ("https://me:p@ss@example.org/1", "https://example.org/1"),
        ("https://me:a/b@example.org/1", "https://example.org/1"),
        ("/issues/1?private_token=abc", "/issues/1"),
        ("/show_bug.cgi?api_key=abc&id=12&sig=abc#c3", "/show_bug.cgi?id=12#c3"),
        ("/issues/1?key=swordfish&tab=2", "/issues/1?tab=2"),
        ("/browse/APP-1;jsessionid=ABC?page=2", "/browse/APP-1?page=2"),
        ("/1#access_token=abc&state=2", "/1#state=2"),
        ("/#/issue/1?token=abc", "/#/issue/1"),
        ("/1?next=%2F%3Ftoken%3Dabc&from=ann%40example.org", "/1"),
        ("/new?title={title}&user%5Bpassword%5D=abc", "/new?title={title}"),
        (&format!("/1?x={hex}&id={token}"), "/1"),
        (&format!("https://example.org/{token}/issues/1"), "https://example.org/issues/1"),
    ] {
        assert_eq!(redact_url(url), public);
    }
}

#[test]
fn ordinary_links_and_templates_stay() {
    let uuid = [8, 4, 4, 4, 12].map(|length| hex()[..length].to_owned()).join("-");
    for path in [
        "show_bug.cgi?id=12#c3",
        "browse/APP-1?focusedCommentId=7&page=com.example.tabs%3Acomments",
        "view.php?id=3;a=b&&c=",
        "?key=APP-12",
        "?key={id}&projectKey=APP",
        "@team/sk-learn-fails-on-python-3-12-after-password-reset/",
        "issues/new?issue[title]={title}&issue[description]={body}",
        "issues/{id}?",
        &format!("issue/{uuid}?p={uuid}#{uuid}"),
        &format!("{0}?id={0}&issueId={0}", hex()),
    ] {
        let url = format!("https://example.org:8443/{path}");
        assert_eq!(redact_url(&url), url);
    }
}

#[test]
fn time_grows_with_the_length_and_no_faster() {
    /// Sixteen times the text takes 16 times as long, and would take 256 times if it were quadratic.
    const MOST_SLOWDOWN: u32 = 80;
    for unit in ["key:", "token=\"", "a@", "://a:", " -u", "sk-", "<pwd>", "-", "END PRIVATE KEY", "?a=;"] {
        let time = |bytes: usize| {
            let text = unit.repeat(bytes / unit.len());
            let start = Instant::now();
            std::hint::black_box((redact(&text), redact_url(&text)));
            start.elapsed()
        };
        // A busy machine may spoil one try.
        assert!((0..3).any(|_| time(16_000) < time(1_000) * MOST_SLOWDOWN), "{unit}");
    }
}

/// Cues, signs and any other characters, in any order.
fn cue_soup() -> impl Strategy<Value = String> {
    let cues = "password|DB_PASS|token|key|密码|Bearer |curl| -u |mysql -p|://|//|@|%40|%22|.org|a1|word|<|>|</|\
        =|:|：|\"|'|\\|“|*|…|&|;|?|#|/|.|-| |\n|é|sk-|q7ZrK2mB|BEGIN |END |PRIVATE KEY|value|(|)|{id}";
    let piece = prop_oneof![9 => select(cues.split('|').map(String::from).collect::<Vec<_>>()), 1 => "(?s)."];
    prop::collection::vec(piece, 0..80).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn redacting_twice_changes_nothing(text in cue_soup()) {
        let (public, link) = (redact(&text), redact_url(&text));
        prop_assert_eq!(&redact(&public), &public);
        prop_assert_eq!(&redact_url(&link), &link);
    }

    #[test]
    fn no_text_is_given_up_on(text in cue_soup()) {
        prop_assert!(settle(&text, without_secrets).is_some());
    }

    #[test]
    fn random_base32_keys_go(key in "[A-Z2-7]{32}|[a-z2-7]{52}") {
        prop_assert_eq!(redact(&format!("seed {key} fails")), "seed … fails");
    }
}
