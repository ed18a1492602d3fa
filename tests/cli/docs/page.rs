//! A Markdown page, as its prose and its fenced blocks.

use std::fs;
use std::path::Path;

/// Blocks in these languages hold no commands.
const PASSIVE: [&str; 7] = ["", "text", "toml", "json", "rust", "rust,no_run", "python"];

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Page {
    /// Its path from the root.
    pub name: String,
    pub prose: String,
    /// Each with its language.
    blocks: Vec<(String, String)>,
}

impl Page {
    /// The README, and the pages under `docs/`.
    pub fn all() -> Vec<Self> {
        let (mut pages, mut folders) = (vec![Self::read("README.md")], vec!["docs".to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(root().join(&folder)).unwrap() {
                let name = format!("{folder}/{}", entry.unwrap().file_name().display());
                if root().join(&name).is_dir() {
                    folders.push(name);
                } else if name.ends_with(".md") {
                    pages.push(Self::read(&name));
                }
            }
        }
        pages
    }

    pub fn read(name: &str) -> Self {
        let mut page = Self { name: name.to_owned(), prose: String::new(), blocks: Vec::new() };
        let mut is_fenced = false;
        for line in fs::read_to_string(root().join(name)).unwrap().lines() {
            if let Some(language) = line.trim().strip_prefix("```") {
                is_fenced = !is_fenced;
                page.blocks.extend(is_fenced.then(|| (language.to_owned(), String::new())));
            } else {
                let text = if is_fenced { &mut page.blocks.last_mut().unwrap().1 } else { &mut page.prose };
                text.extend([line, "\n"]);
            }
        }
        page
    }

    pub fn blocks_in(&self, language: &str) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(move |block| block.0 == language).map(|block| block.1.as_str())
    }

    /// What a reader types, block by block: all of an `sh` block, and elsewhere the lines after a `$`.
    pub fn scripts(&self) -> Vec<String> {
        let script = |(language, text): &(String, String)| {
            if language == "sh" {
                return text.clone();
            }
            let prompted: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("$ ")).collect();
            let has_command = text.lines().any(|line| {
                ["tetris-sim ", "cargo ", "scripts/"].iter().any(|start| line.starts_with(start))
                    && !line.starts_with("tetris-sim record ")
                    && !line.starts_with("tetris-sim = ")
            });
            let is_passive = PASSIVE.contains(&language.as_str()) && !has_command;
            assert!(is_passive || !prompted.is_empty(), "{}: mark this block as sh:\n{text}", self.name);
            prompted.join("\n")
        };
        self.blocks.iter().map(script).filter(|script| !script.is_empty()).collect()
    }
}
