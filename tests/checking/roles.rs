//! `as` keeps to the arguments, statuses and messages of each host.

use std::fs;

use crate::support::*;

const HOST_ARGUMENTS: [&str; 4] =
    ["", "--testset tests --group 1", "case_sensitive", "--constraints_file limits"];

fn contest() -> Folder {
    let folder = Folder::with_answer(SCALEABLE, SCALEABLE_ANSWER);
    folder.write("wrong", "<é&\n");
    folder.write("packed", gzip(SCALEABLE_ANSWER));
    fs::create_dir(folder.path("feedback")).unwrap();
    folder
}

#[test]
fn the_testlib_checker_has_a_status_and_a_prefix_for_each_outcome() {
    let outcomes = [
        ("in out", 0, "ok "),
        ("in out absent", 0, "ok "),
        ("--testset tests in out wrong", 0, "ok "),
        ("in wrong wrong", 1, "wrong answer "),
        ("in packed", 1, "wrong answer "),
        ("in absent", 2, "wrong output format "),
        ("wrong out", 3, "FAIL "),
        ("wrong absent", 3, "FAIL "),
        ("absent out", 3, "FAIL "),
        ("in", 3, "FAIL "),
        ("in out absent in", 3, "FAIL "),
        ("in out out absent/report", 3, "FAIL "),
        ("in out --rules at-least-one", 3, "FAIL "),
    ];
    let folder = contest();
    for (args, status, prefix) in outcomes {
        let ran = folder.run(&format!("as testlib-checker {args}")).exits(status);
        assert!(ran.stderr.starts_with(prefix) && ran.stdout.is_empty(), "{args}: {ran:?}");
    }
    assert!(folder.run("as --rules none testlib-checker in out").exits(3).stderr.starts_with("FAIL "));
}

#[test]
fn the_testlib_checker_writes_its_report_as_text_or_xml() {
    let folder = contest();
    let ran = folder.run("as testlib-checker in wrong out report").exits(1).complains("found `<é&`");
    assert_eq!(ran.stderr, format!("wrong answer {}", folder.read("report")));
    folder.run("as testlib-checker in wrong out report -appes").exits(1);
    assert_holds(&folder.read("report"), r#"<result outcome = "wrong-answer">"#);
    assert_holds(&folder.read("report"), "`&#60;&#233;&#38;`</result>");
    folder.run("as testlib-checker in out out report -appes").exits(0);
    assert_holds(&folder.read("report"), r#"outcome = "accepted""#);
}

#[test]
fn the_kattis_output_validator_explains_itself_in_the_feedback_folder() {
    let folder = contest();
    let run = |args: &str, output: &[u8]| folder.feed(&format!("as kattis-output-validator {args}"), output);
    run("in absent feedback/", SCALEABLE_ANSWER.as_bytes()).exits(42);
    run("in out feedback", b"junk\n").exits(43);
    assert_holds(&folder.read("feedback/judgemessage.txt"), "≠ junk");
    run("in out feedback", &gzip(SCALEABLE_ANSWER)).exits(43);
    for args in ["wrong out feedback", "in out", "in out absent"] {
        run(args, SCALEABLE_ANSWER.as_bytes()).exits(2);
    }
}

#[test]
fn the_input_validators_are_as_strict_as_validate() {
    let folder = Folder::new();
    for (role, valid, invalid) in [("testlib-validator", 0, 3), ("kattis-input-validator", 42, 43)] {
        for extra in HOST_ARGUMENTS {
            folder.feed(&format!("as {role} {extra}"), SCALEABLE).exits(valid);
        }
        folder.feed(&format!("as {role}"), SCALEABLE.trim_end()).exits(invalid).complains("<stdin>:4:4");
        folder.feed(&format!("as {role}"), "").exits(invalid);
        folder.feed(&format!("as --input-format complete {role}"), SCALEABLE).exits(invalid);
    }
}

#[test]
fn what_a_host_adds_is_never_taken_for_a_file() {
    let folder = contest();
    let files = || fs::read_dir(folder.path("")).unwrap().count();
    let before = files();
    for extra in HOST_ARGUMENTS {
        folder.run(&format!("as testlib-checker in out out {extra}")).exits(0);
        folder
            .feed(&format!("as kattis-output-validator in out feedback {extra}"), SCALEABLE_ANSWER)
            .exits(42);
    }
    assert_eq!(files(), before);
}

#[test]
fn the_rules_go_before_the_role() {
    let folder = Folder::with_answer("1\n111111111\n", "X Wins\n");
    folder.run("as testlib-checker in out").exits(1);
    folder.run("as --rules at-least-one testlib-checker in out").exits(0);
    folder.run("as referee in out").exits(2).complains("expected a role (testlib-checker, ");
}

#[test]
fn a_mistyped_testlib_role_is_the_jurys_failure_and_a_verdict_is_said_once() {
    let folder = Folder::with_answer(COMPLETE, "O Wins\n");
    folder.run("as testlib-cheker in out").exits(3).complains("FAIL expected a role");
    let message = folder.run("as testlib-checker in out").exits(1).stderr;
    assert_eq!(message.to_lowercase().matches("wrong answer").count(), 1, "{message}");
}
