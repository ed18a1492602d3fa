use std::path::Path;

use super::page::{Page, root};

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let headings = page.prose.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn every_relative_link_leads_to_a_file_and_every_anchor_to_a_heading() {
    let mut broken = Vec::new();
    for page in Page::all() {
        let targets = page.prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let here = Path::new(&page.name);
            let path = if file.is_empty() { here.to_owned() } else { here.parent().unwrap().join(file) };
            let has_anchor = || anchors(&Page::read(path.to_str().unwrap())).iter().any(|it| it == anchor);
            if !root().join(&path).exists() || !anchor.is_empty() && !has_anchor() {
                broken.push(format!("{}: {target}", page.name));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_every_page() {
    let readme = Page::read("README.md").prose;
    for page in Page::all().iter().filter(|page| page.name != "README.md") {
        assert!(readme.contains(&format!("]({})", page.name)), "{}", page.name);
    }
}
