//! Runs the README's examples, and the manual's own commands.
#![cfg(unix)]

mod common;

use std::path::Path;
use std::process::Command;

const WIN_CHECKS: &str = include_str!("../docs/win-checks.md");

/// What a shell command prints, on both outputs, with the binary under test on the path.
fn shell(command: &str) -> String {
    let folder = Path::new(env!("CARGO_BIN_EXE_xojudge")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(env!("CARGO_MANIFEST_DIR"));
    String::from_utf8(shell.env("PATH", path).env("NO_COLOR", "1").output().unwrap().stdout).unwrap()
}

#[test]
fn every_example_prints_what_its_page_shows() {
    let pages = [
        include_str!("../README.md"),
        include_str!("../docs/games.md"),
        include_str!("../docs/audit.md"),
        include_str!("../docs/datasets.md"),
        WIN_CHECKS,
    ];
    let blocks = pages.into_iter().flat_map(|page| page.split("```console").skip(1));
    let examples: Vec<_> =
        blocks.flat_map(|block| block.split("\n```").next().unwrap().split("\n$ ").skip(1)).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap();
        let is_lacking =
            |tool: &&str| command.contains(tool) && shell(&format!("command -v {tool}")).is_empty();
        if let Some(tool) = ["python3", "node", "jq"].into_iter().find(is_lacking) {
            common::say_untested(&format!("`{command}`, for lack of {tool}"));
            continue;
        }
        assert_eq!(shell(command), format!("{shown}\n"), "{command}");
    }
}

#[test]
fn the_manual_shows_the_adapters_that_its_examples_run() {
    for adapter in [include_str!("../samples/play/adapter.py"), include_str!("../samples/play/adapter.js")] {
        assert!(WIN_CHECKS.contains(&format!("\n{adapter}```")), "{adapter}");
    }
}

#[test]
fn every_command_has_examples_completions_and_a_section_in_the_manual() {
    let (manual, completions) = (shell("xojudge man"), shell("xojudge completions bash"));
    for command in [
        "judge",
        "stats",
        "audit",
        "show",
        "positions",
        "gen",
        "check",
        "test",
        "grade",
        "validate",
        "as",
        "completions",
        "man",
    ] {
        assert!(shell(&format!("xojudge {command} --help")).contains("Examples:\n  "), "{command}");
        assert!(manual.contains(&format!("XOJUDGE {}", command.to_uppercase())), "{command}");
        assert!(completions.contains(&format!("xojudge,{command})")), "{command}");
    }
}

#[test]
fn an_option_before_a_command_is_refused_rather_than_dropped() {
    for command in [
        "xojudge -j 2 stats samples/complete/sample.in",
        "xojudge --rules at-least-one gen complete --games 1",
    ] {
        let output = shell(&format!("{command}; echo status $?"));
        assert!(output.contains("must be the first argument") && output.ends_with("status 2\n"), "{output}");
    }
}
