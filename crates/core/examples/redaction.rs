//! Measures the redaction, for the figures in `docs/secrets.md`.
//!
//! `redaction secrets` counts the generated secrets that stay. `redaction count` reads reports as JSON
//! Lines from standard input and counts what goes, and `redaction list` prints each removal.

use std::error::Error;
use std::io::stdin;

use dejabug_core::text::redact;

/// Secrets of each kind.
const TRIES: usize = 1000;
/// Characters of a generated part that count as a leak if they stay in a row.
const LEAK: usize = 12;
/// Characters of a body that a check reads.
const BODY: usize = 4300;

/// Shapes of tokens. `{a36}` is 36 characters of the alphabet `a`.
const MARKED: &str = "ghp_{a36} github_pat_{a22}_{a59} glpat-{u20} gldt-{u20} glrt-{u20} glptt-{h40} \
    GR1348941{u20} AKIA{B16} ASIA{B16} ABSK{b120} AIza{u35} LTAI{a20} xoxb-{d12}-{d12}-{a24} \
    xapp-1-{U11}-{d13}-{h64} hooks.slack.com/services/T{U10}/B{U10}/{a24} sk_live_{a24} sk-proj-{u156} \
    sk-ant-api03-{u93}AA npm_{a36} pypi-{u150} rubygems_{h48} hf_{w34} ATATT3{u186} SG.{u22}.{u43} \
    eyJ{u33}.eyJ{u60}.{u43} hvs.{u95} s.{a24} dop_v1_{h64} shpat_{h32} sq0atp-{u22} dapi{h32} dp.pt.{a43} \
    lin_api_{a40} sntryu_{h64} pscale_pw_{u43} PMAK-{h24}-{h34} pul-{h40} SK{h32} key-{h32} {h32}-us12 \
    {d10}:A{u34} {a3}8Q~{u34} AGE-SECRET-KEY-1{U58} A3-{U6}-{U11}-{U5}-{U5}-{U5} sha256~{u43} \
    glsa_{a32}_{h8} NRAK-{U27} API-{U26} ntn_{d11}{a35} {a14}.atlasv1.{u67}";
const UNMARKED: &str = "{B16} {B26} {B32} {B52} {s32} {h24} {h32} {h40} {h64} {l24} {l32} {U32} {w32} \
    {a24} {a32} {u43} {b40} {b86} {h8}-{h4}-{h4}-{h4}-{h12}";
const SHORT: &str = "{l14} {l16} {a20} {h16}";
/// Where a secret is given by name. It takes the place of `$`.
const KEY_FORMS: &str =
    "SERVICE_API_KEY=$|service_token: $|\"client_secret\": \"$\"|serviceKey = '$'|Bearer $";
const PASSWORD_FORMS: &str = "password=$|Password: $|**Password:** $|password：$|DB_PASS=$|SECRET_KEY_BASE=$|\
    redis://:$@host|curl -u admin:$|mysql -p$|--password $|<password>$</password>|\
    {\\\"password\\\":\\\"$\\\"}|<add key=\"Password\" value=\"$\"/>";

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("secrets") => secrets(),
        Some("count") => reports(false)?,
        Some("list") => reports(true)?,
        _ => return Err("say `secrets`, `count` or `list`".into()),
    }
    Ok(())
}

fn secrets() {
    let mut random = Random(1);
    for (group, shapes, forms) in [
        ("issuers' tokens", MARKED, "$"),
        ("random keys", UNMARKED, "$"),
        ("short keys with a name", SHORT, KEY_FORMS),
        ("short keys alone", SHORT, "$"),
        ("passwords with a name", "{z8} {a10}", PASSWORD_FORMS),
    ] {
        let (mut kinds, mut all) = (0, 0);
        for (shape, form) in shapes.split(' ').flat_map(|shape| forms.split('|').map(move |it| (shape, it))) {
            let stayed = (0..TRIES).filter(|_| stays(shape, form, &mut random)).count();
            if stayed > 0 {
                println!("  {}: {stayed} of {TRIES} stay", form.replace('$', shape));
            }
            (kinds, all) = (kinds + 1, all + stayed);
        }
        let removed = 100.0 - 100.0 * all as f64 / (kinds * TRIES) as f64;
        println!("{group}: {kinds} kinds, {removed:.2}% removed");
    }
}

/// Whether a new secret of this shape can still be read in the middle of a title.
fn stays(shape: &str, form: &str, random: &mut Random) -> bool {
    let (mut secret, mut generated) = (String::new(), Vec::new());
    for (at, part) in shape.split(['{', '}']).enumerate() {
        if at % 2 == 0 {
            secret += part;
        } else {
            let drawn = random.string(&part[..1], part[1..].parse().expect("a shape gives a length"));
            secret += &drawn;
            generated.push(drawn);
        }
    }
    let public = redact(&format!("Sync with {} fails after the update", form.replace('$', &secret)));
    let leaks = |part: &String| (LEAK..=part.len()).any(|end| public.contains(&part[end - LEAK..end]));
    public.contains(&secret) || generated.iter().any(leaks)
}

/// A linear congruential generator, so that every run draws the same secrets.
struct Random(u64);

impl Random {
    fn string(&mut self, alphabet: &str, length: usize) -> String {
        let ranges = match alphabet {
            "a" => "azAZ09",
            "b" => "azAZ09++//",
            "u" => "azAZ09--__",
            "B" => "AZ27",
            "s" => "az27",
            "U" => "AZ09",
            "l" => "az09",
            "h" => "af09",
            "w" => "azAZ",
            "z" => "az",
            _ => "09",
        };
        let letters: Vec<u8> = ranges.as_bytes().chunks(2).flat_map(|it| it[0]..=it[1]).collect();
        let draw = |_| {
            self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            char::from(letters[(self.0 >> 33) as usize % letters.len()])
        };
        (0..length).map(draw).collect()
    }
}

fn reports(lists: bool) -> Result<(), Box<dyn Error>> {
    let mut counts = [("title", 0, 0, 0), ("body", 0, 0, 0)];
    for line in stdin().lines() {
        let report: serde_json::Value = serde_json::from_str(&line?)?;
        for (field, texts, changed, removals) in &mut counts {
            // Without the text's own ellipses, each one in the result is a removal.
            let text = report[*field].as_str().unwrap_or_default();
            let text: String = text.chars().take(BODY).filter(|&c| c != '…').collect();
            let public = redact(&text);
            *texts += usize::from(!text.is_empty());
            *changed += usize::from(public != text);
            *removals += public.matches('…').count();
            if lists {
                list(field, &text, &public);
            }
        }
    }
    for (field, texts, changed, removals) in counts {
        eprintln!("{field}: {removals} removals in {changed} of {texts}");
    }
    Ok(())
}

/// Prints what stood in the place of each `…`, with the text before and after it.
fn list(field: &str, text: &str, public: &str) {
    const CONTEXT: usize = 40;
    let mut kept = public.split('…');
    let mut start = kept.next().unwrap_or_default().len();
    for next in kept {
        let from = text.ceil_char_boundary(start + 1);
        let end = text[from..].find(next).filter(|_| !next.is_empty()).map_or(text.len(), |at| from + at);
        let left = &text[text.floor_char_boundary(start.saturating_sub(CONTEXT))..start];
        let right = &next[..next.floor_char_boundary(CONTEXT)];
        println!("{}", serde_json::json!([field, left, text[start..end], right]));
        start = text.len().min(end + next.len());
    }
}
