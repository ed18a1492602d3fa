//! The layers of `docs/internals/architecture.md`, read off the source.

use std::path::{Path, PathBuf};

/// Lowest first. A module may use only those that come before it.
const LAYERS: [&str; 25] = [
    "input",
    "error",
    "cancel",
    "text",
    "output",
    "engine",
    "stats",
    "eval",
    "rules_file",
    "results",
    "bot",
    "batch",
    "bots",
    "tbp",
    "run",
    "estimate",
    "env",
    "versus",
    "tune",
    "compare",
    "replay",
    "analyze",
    "report",
    "tui",
    "cli",
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match std::fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => {
            Vec::from_iter(Some(path).filter(|path| path.extension() == Some("rs".as_ref()) && path.exists()))
        }
    }
}

/// Each file of a module, with its code: no comments, and no tests, which may use anything.
fn code_of(module: &str) -> Vec<(PathBuf, String)> {
    let folder = if module == "bots" { root().join("bots") } else { root().join("src").join(module) };
    let files = [files_under(folder.with_extension("rs")), files_under(folder)].concat();
    let is_product =
        |file: &PathBuf| !file.ends_with("tests.rs") && !file.starts_with(root().join("bots/template"));
    let code = |file: PathBuf| {
        let text = std::fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        (file, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"))
    };
    let code: Vec<_> = files.into_iter().filter(is_product).map(code).collect();
    assert!(!code.is_empty(), "{module} has no files");
    code
}

/// The word after each `crate::`. It is empty before a brace.
fn used_by(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::")
        .skip(1)
        .map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
}

#[test]
fn every_module_has_a_layer() {
    let lib = std::fs::read_to_string(root().join("src/lib.rs")).unwrap();
    let lines: Vec<&str> = lib.lines().collect();
    for pair in lines.windows(2).filter(|pair| !pair[0].contains("test") && !pair[0].contains("fuzzing")) {
        if let Some(module) =
            pair[1].trim_start_matches("pub ").strip_prefix("mod ").and_then(|rest| rest.strip_suffix(';'))
        {
            assert!(
                LAYERS.contains(&module),
                "give {module} a place in LAYERS and in docs/internals/architecture.md"
            );
        }
    }
}

#[test]
fn imports_point_one_way() {
    for (layer, module) in LAYERS.into_iter().enumerate().filter(|&(_, module)| module != "bots") {
        for (file, code) in code_of(module) {
            for used in used_by(&code) {
                // The crate's root re-exports from every layer, so a path must name the module.
                assert!(LAYERS[..=layer].contains(&used), "{} uses crate::{used}", file.display());
            }
        }
    }
}

#[test]
fn the_built_in_bots_use_only_what_the_crate_exports() {
    for (file, code) in code_of("bots").into_iter().filter(|(file, _)| !file.ends_with("bots/mod.rs")) {
        assert!(used_by(&code).all(|used| !LAYERS.contains(&used)), "{}", file.display());
    }
}

#[test]
fn the_runner_knows_no_concrete_bot() {
    for (file, code) in ["run", "estimate", "versus"].into_iter().flat_map(code_of) {
        let is_a_test = file.ends_with("calibration.rs");
        assert!(
            is_a_test || !code.contains("builtin(") && !code.contains("crate::bots"),
            "{}",
            file.display()
        );
    }
}

#[test]
fn the_engine_and_the_statistics_touch_no_file_terminal_or_clock() {
    for (file, code) in ["engine", "stats"].into_iter().flat_map(code_of) {
        for word in ["std::fs", "std::io", "std::path", "input::file", "println!", "Instant", "SystemTime"] {
            assert!(!code.contains(word), "{} has {word}", file.display());
        }
    }
}
