//! Groups, `grade`, stray text in an output, and what a solver is run with.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::*;

fn with_scripts(scripts: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, text) in scripts {
        folder.write(name, text);
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    folder
}

fn class() -> Folder {
    with_scripts(&[
        ("right", "#!/bin/sh\nexec \"$XOJUDGE\"\n"),
        ("=slash", "#!/bin/sh\n\"$XOJUDGE\" | tr / X\n"),
        ("hang", "#!/bin/sh\necho >> runs; exec sleep 60\n"),
    ])
}

#[test]
fn a_class_gets_a_row_each_in_every_form() {
    let (folder, options) = (class(), "grade scaleable --size 3 --games 0");
    let csv = folder
        .run(&format!("{options} --csv --junit out.xml --save kept right =slash absent"))
        .exits(1)
        .stdout;
    let rows: Vec<Vec<_>> = csv.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!(rows[1][..4], ["right", "passed", "6", "6"]);
    assert_eq!([&rows[2][..3], &rows[2][6..]].concat(), ["./=slash", "wrong-answer", "5", "anti-diagonal"]);
    assert_eq!(rows[3][..5], ["absent", "cannot-start", "0", "6", "0"]);
    assert_eq!(folder.read("out.xml").matches("<testsuite ").count(), 3);
    folder.run("test scaleable --input kept -- ./=slash").exits(1);
    folder.run(&format!("{options} right")).succeeds().prints("✓ right   passed");

    let report = folder.run(&format!("{options} --json =slash -j 1 -- sh {{}}")).exits(1).json();
    let again = folder
        .shell(&report["command"].as_str().unwrap().replacen(" test ", " test --json ", 1))
        .exits(1)
        .json();
    assert_eq!((&again["groups"], &again["failures"]), (&report["groups"], &report["failures"]));
    assert_holds(report["command"].as_str().unwrap(), "-j 1");
    folder.run("grade scaleable right -- sh").exits(2).complains("no `{}`");
}

#[test]
fn a_group_is_given_up_at_its_third_timeout() {
    let folder = class();
    folder.run("grade scaleable -j 1 --timeout 0.05 --csv ./hang").exits(1).prints("./hang,timeout,0,6,0,");
    assert!(folder.read("runs").len() <= 6 * 3 + 1);
}

#[test]
fn a_flood_is_given_up_like_a_timeout() {
    let folder = with_scripts(&[("flood", "#!/bin/sh\necho >> runs; exec yes\n")]);
    folder.run("grade scaleable -j 1 --csv ./flood").exits(1).prints("./flood,output-limit,0,6,0,");
    assert!(folder.read("runs").len() <= 6 * 3);
}

#[test]
fn the_table_leads_with_the_result_and_its_cause() {
    let folder =
        with_scripts(&[("lower", "#!/bin/sh\n\"$XOJUDGE\" | tr W w\n"), ("crash", "#!/bin/sh\nexit 3\n")]);
    let table = "\
solver  result  cause         games right  details
✗ lower   failed  wrong-answer     0 of 512  in every group; only letter case differs
✗ crash   failed  crash            0 of 512  in every group; the solver ended with exit status 3; a failed run costs all its games (--batch)
";
    folder.run("grade complete --games 0 lower crash").exits(1).prints(table);
}

#[test]
fn each_submission_gets_the_report_that_test_prints() {
    let slash = "\"$XOJUDGE\" | tr / X\n";
    let folder = Folder::new().with("a/b/s", slash).with("a_b/s", "exec \"$XOJUDGE\"\n").with(".c/s", slash);
    let args =
        "grade scaleable --size 3 --games 0 --color always --feedback=notes a/b/s ./a_b/s .c/s -- sh {}";
    folder.run(args).exits(1).complains("./a_b/s is a_b_s~2.txt");
    assert_holds(&folder.read("notes/a_b_s~2.txt"), "Passed");
    for name in ["notes/a_b_s.txt", "notes/c_s.txt"] {
        let report = folder.read(name);
        folder.shell(report.split_once("Repeat: ").unwrap().1).exits(1).prints_exactly(&report);
    }
    folder.run("grade complete --feedback new --junit new/all.xml absent").exits(1);
    assert_holds(&folder.read("new/absent.txt"), "Cannot start: cannot run the solver absent");
}

#[test]
fn a_command_that_cannot_start_is_the_users_mistake() {
    let folder = Folder::new().with("a", "").with("b", "");
    folder
        .run("grade complete a b -- no-such-python {}")
        .exits(2)
        .complains("no-such-python")
        .prints_exactly("");
    folder.run("grade complete a b -- ./{}").exits(1).prints("cannot-start");
    folder
        .run("grade complete a b -- env no-such-python {}")
        .exits(1)
        .complains("the command may be at fault");
    assert_eq!(folder.run("grade complete a b -- sh -c 'echo {}; exit 1'").exits(1).stderr, "");
}

#[test]
fn annotations_keep_within_the_limit_of_github() {
    let names: Vec<_> = (0..13).map(|number| format!("absent{number}")).collect();
    let grade = |count: usize| {
        Folder::new().run(&format!("grade complete --annotate github {}", names[..count].join(" "))).exits(1)
    };
    assert_eq!(
        grade(13).prints("::notice title=3 more failures left out").stdout.matches("::error").count(),
        10
    );
    assert!(!grade(10).stdout.contains("::notice"));
}

#[test]
fn no_output_replaces_an_input() {
    let script = "#!/bin/sh\necho >> runs; exec \"$XOJUDGE\" --input-format scaleable\n";
    let folder =
        with_scripts(&[("s", script), ("bin/tool", script), ("d/s.txt", script), ("d/failure.out", script)]);
    let folder = folder
        .with("t/0001.in", SCALEABLE)
        .with("t/0001.ans", SCALEABLE_ANSWER)
        .with("f/failure.in", SCALEABLE);
    std::os::unix::fs::symlink("s", folder.path("link")).unwrap();
    for command in [
        "test scaleable --junit s -- ./s",
        "test scaleable --junit link -- sh s",
        "test scaleable --junit s -- sh -c 'true;./s|cat'",
        "test scaleable --junit s -- env A=s true",
        "test scaleable --junit bin/tool -- tool",
        "test scaleable --junit t/0001.ans --input t -- ./s",
        "test scaleable --save f --input f -- ./s",
        "test scaleable --save new/../f --input f -- ./s",
        "grade scaleable --junit bin/tool s",
        "test scaleable --save d -- d/failure.out",
        "test scaleable -- sh s >> s",
        "grade scaleable --junit s ./s",
        "grade scaleable --junit bin/tool bin -- {}/tool",
        "grade scaleable --junit bin/tool bin -- sh -c 'cd {} && sh tool'",
        "grade scaleable --save t --input t s",
        "grade scaleable --feedback d s d/s.txt",
        "grade scaleable --csv s -- sh {} >> s",
        "check t/0001.in t/0001.ans >> t/0001.ans",
        "stats t/0001.in >> t/0001.in",
        "audit t/0001.in >> t/0001.in",
        "show 1 t/0001.in >> t/0001.in",
        "validate t >> t/0001.in",
        "as kattis-output-validator t/0001.in j/judgemessage.txt j < t/0001.ans",
    ] {
        folder.write("j/judgemessage.txt", SCALEABLE_ANSWER);
        folder.shell(&format!("PATH=bin:$PATH \"$XOJUDGE\" {command}")).exits(2).complains("also an input");
    }
    folder.run("test scaleable --save s -- ./s").exits(2).complains("needs a folder");
    folder.run("test scaleable --save t --junit t/failure.in -- ./s").exits(2).complains("the same file");
    assert!(!folder.path("runs").exists());
    assert_eq!([folder.read("s"), folder.read("t/0001.in")], [script, SCALEABLE]);
    folder.write("old.xml", "anything");
    for report in ["new", "new", "old.xml", "/dev/stdout"] {
        folder
            .shell(&format!("\"$XOJUDGE\" test scaleable --input t --junit {report} -- ./s >> log"))
            .succeeds();
    }
}

#[test]
fn check_counts_the_groups_of_every_format() {
    let groups = |games: &str| {
        let answers = xojudge("judge", games).stdout;
        let report = Folder::with_answer(games, answers).run("check --json in out").succeeds().json();
        let pairs = report["groups"]
            .as_array()
            .unwrap()
            .iter()
            .map(|group| (group["name"].as_str().unwrap().to_owned(), group["right"].clone()));
        Value::Object(pairs.collect())
    };
    let found = groups(&generate("complete --all"));
    assert_eq!(found.as_object().unwrap().values().map(|games| games.as_u64().unwrap()).sum::<u64>(), 512);
    assert_eq!((&found["both-win"], &found["no-one-wins"]), (&json!(72), &json!(32)));
    let scaleable = generate("scaleable --size 3 --all");
    let table: String = scaleable_games(&scaleable)
        .iter()
        .map(|game| game[4..].replace('\n', "").replace(' ', ".") + "\n")
        .collect();
    assert_eq!((groups(&scaleable), &groups(&table)["draw"]), (groups(&table), &json!(32)));
}

#[test]
fn stray_text_costs_one_game_wherever_it_stands() {
    let (games, answers) = generated("scaleable --games 12 --size 3-5");
    let lines: Vec<_> = answers.split_inclusive('\n').collect();
    for at in 0..=lines.len() {
        let inserted = ["Enter n: ", "debug 1\n", "5 3\n", "a\nb\n", "\nstart\n"].map(|text| (text, at));
        let replaced = lines
            .get(at)
            .filter(|line| line.starts_with("The"))
            .map(|_| [("X wins\n", at + 1), ("", at + 1)]);
        for (text, resume) in inserted.into_iter().chain(replaced.into_iter().flatten()) {
            let output = lines[..at].concat() + text + &lines[resume..].concat();
            let report = Folder::with_answer(&games, &output).run("check --json in out").exits(1).json();
            let counts =
                [&report["wrong"], &report["right"], &report["failures"].as_array().unwrap().len().into()];
            assert_eq!(json!(counts), json!([1, 11, 1]), "{output}");
        }
    }
}

#[test]
fn a_verdict_alone_is_named_or_accepted() {
    let games = generate("scaleable --games 30");
    let verdicts = xojudge("--output-format verdict", &games).stdout;
    let folder = Folder::with_answer(games, &verdicts).with("noisy", format!("starting\n{verdicts}"));
    folder.run("check in out").exits(1).prints("--verdict-only");
    folder.run("check --verdict-only in out").succeeds();
    assert_eq!(folder.run("check --verdict-only --json in noisy").json()["wrong"], 1);
    folder.test_script("scaleable --size 3 --games 3 --verdict-only", "\"$XOJUDGE\" | tail -1").succeeds();
    let late = Folder::with_answer(COMPLETE, format!("How many?\n{COMPLETE_ANSWER}"));
    late.run("check in out").exits(1).prints("one line too many at the top");
}

#[test]
fn long_outputs_with_crlf_or_stripped_rows_are_compared_alike() {
    let (games, answers) = generated("scaleable --games 30k --size 3-40");
    let stripped: String = answers.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    for output in [answers.replace('\n', "\r\n"), stripped.replace('\n', "\r\n"), stripped] {
        let at = output.rfind("winner is X").unwrap();
        let folder = Folder::with_answer(&games, &output)
            .with("wrong", output[..at].to_owned() + "W" + &output[at + 1..]);
        folder.run("check in out").succeeds();
        assert_eq!(folder.run("check --json in wrong").json()["wrong"], 1);
    }
}

#[test]
fn standard_input_is_a_regular_file() {
    Folder::new().test_script("complete", "test -f /dev/stdin && exec \"$XOJUDGE\"").succeeds();
}

#[test]
fn folders_are_searched_and_doubts_are_told_once() {
    let two_paths = "4 3\nXXXX\n\n\n\n";
    let folder =
        Folder::new().with("t/b/1.in", two_paths).with("t/b/2.in", two_paths).with("t/b/._1.in", "\0");
    let folder =
        folder.with("t/a/1.in", SCALEABLE).with("t/a/1.ans", "no\n").with("t/a/more/1.in", SCALEABLE);
    let run = folder.test("scaleable --input t", &[XOJUDGE]).exits(0).prints("3 of 3");
    let run = run
        .complains("t/a/more are left out")
        .complains("t/a/1.ans:1:1:")
        .complains("t/b/1.in:1:1: this game breaks");
    assert_eq!(run.stderr.matches("warning:").count(), 3);
}

#[test]
fn a_solver_that_cannot_start_gets_the_likely_cause() {
    let folder =
        with_scripts(&[("crlf", "#!/usr/bin/env sh\r\n"), ("lost", "#!/usr/bin/env no-such-shell\n")])
            .with("plain", "");
    for (solver, cause) in [("./crlf", "CRLF"), ("./lost", "`no-such-shell`"), ("./plain", "chmod +x")] {
        folder.test("complete", &[solver]).exits(2).complains(cause);
    }
    folder.run("test scaleable python3 solver.py").exits(2).complains("put `--` before");
}

#[test]
fn a_sparse_large_failure_shrinks_through_its_inner_rows() {
    let mut rows = vec![" ".repeat(12); 12];
    (1..4).for_each(|row| rows[row].replace_range(9..10, "X"));
    rows[10].replace_range(9..10, "X");
    let folder = Folder::with_answer(format!("12 3\n{}\n", rows.join("\n")), "");
    let report = folder.test_bug("scaleable --json --input in", "one-run-per-column").exits(1).json();
    assert!(report["failures"][0]["input"].as_str().unwrap().starts_with("5 3\n"), "{report}");
}

#[test]
fn a_failure_that_does_not_recur_is_said_to() {
    let once = "if test -e seen; then exec \"$XOJUDGE\"; fi; touch seen";
    Folder::new().test_script("scaleable -j 1", once).exits(1).prints("did not fail again");
}
