use crate::harness::Sandbox;

/// The help of the program and of each subcommand, with the subcommand's name.
pub fn pages() -> Vec<(String, String)> {
    let sandbox = Sandbox::new();
    let top = sandbox.ok("--help").stdout;
    let listed =
        top.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = names.filter(|&name| !name.is_empty() && name != "help").chain([""]);
    let pages: Vec<_> =
        names.map(|name| (name.to_owned(), sandbox.ok(&format!("{name} --help")).stdout)).collect();
    assert!(pages.len() > 15, "{top}");
    pages
}

pub fn examples(help: &str) -> Vec<&str> {
    let lines = help.lines().skip_while(|&line| line != "Examples:").skip(1);
    lines.take_while(|line| !line.is_empty()).map(str::trim).collect()
}

/// Each option as its line in the help begins, such as `-q, --quiet` or `--seed <S>`.
pub fn options(help: &str) -> impl Iterator<Item = &str> {
    let lines = help.lines().filter(|line| line.starts_with("      --") || line.starts_with("  -"));
    lines.filter_map(|line| line.trim().split("  ").next())
}

pub fn flag(option: &str) -> &str {
    option.split(' ').find(|word| word.starts_with("--")).unwrap()
}

#[test]
fn every_help_says_what_it_is_in_a_line_and_then_leads_with_examples() {
    for (name, help) in pages() {
        assert_eq!(help.lines().nth(2), Some("Examples:"), "{help}");
        assert!(examples(&help).iter().any(|line| line.contains(&format!("tetris-sim {name}"))), "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 100), "{help}");
    }
}

#[test]
fn a_flag_has_the_same_kind_of_value_and_the_same_short_form_everywhere() {
    // These take more kinds of value in some subcommands than in others.
    let wider = ["--bot <NAME|SPEC>", "--bot <tbp:COMMAND>", "--out <FILE|->"];
    let pages = pages();
    let all: Vec<_> =
        pages.iter().flat_map(|(_, help)| options(help)).filter(|it| !wider.contains(it)).collect();
    for option in &all {
        assert_eq!(all.iter().find(|other| flag(other) == flag(option)), Some(option));
    }
}

#[test]
fn the_manual_page_has_every_subcommand_option_and_example() {
    let page = Sandbox::new().ok("man").stdout.replace("\\-", "-").replace("\\*(Aq", "'");
    assert!(page.contains(".TH TETRIS-SIM 1"));
    let shared = &page[page.find(".SH RULES").unwrap()..];
    for (name, help) in pages().into_iter().filter(|(name, _)| !name.is_empty()) {
        let is_its = |part: &&str| part.split([' ', '"']).nth(2) == Some(&name);
        let part = page.split("\n.SS ").find(is_its).unwrap_or_else(|| panic!("{name} has no section"));
        for flag in options(&help).map(flag).filter(|&flag| flag != "--help") {
            let entry = format!("\\fB{flag}\\fR");
            assert!(
                part.contains(&entry) || part.contains("also takes") && shared.contains(&entry),
                "{name} {flag}"
            );
        }
        assert!(examples(&help).iter().all(|example| part.contains(example)), "{name}");
    }
}
