//! The report's forms: for people, JSON, JUnit and annotations.

use serde_json::json;

use crate::support::*;

const TWO_WRONG: &str = "X Wins\nO Wins\nX Wins\n";

#[test]
fn a_failure_shows_its_places_its_board_and_both_answers() {
    let output = format!("{SCALEABLE_ANSWER}| O\n|O\nXOX\nThe winner is O.\n");
    let report = "\
Wrong answer for game 2
  input:  in:5
  output: out:5
  │ board   │ expected         │ actual
  │ X·O     │ |·O              │ |·O
  │ XO·     │ |O·              │ |O
  │ XOX     │ |OX              ≠ XOX
  │ n=3 g=3 │ The winner is X. ≠ The winner is O.

✗ column         1 of 2
0 of 1 group passed

Failed: 1 of 2 games right (50.0%), 1 wrong
Pattern: X and O are swapped in every wrong answer
";
    assert_eq!(Folder::with_answer(SCALEABLE.repeat(2), output).run("check in out").exits(1).stdout, report);
}

#[test]
fn what_cannot_be_seen_is_spelled_out() {
    let outputs = [
        ("", "≠ (nothing)\n"),
        ("| O\n", "≠ (nothing more)\n"),
        ("| O\n\n|OX\nThe winner is X.\n", "≠ (a blank line)\n"),
        ("| O\n|O\n|OX\nThe winner is X.\n", "≠ |O\n"),
        ("| O\n|O \n|OX\nThe winner is X. \n", "≠ The winner is X.·\n"),
        ("| O\n|O \n|OX\nThe winner is X.\r\n", "≠ The winner is X.\\r\n"),
        ("| O\n|O \n|OX\nThe winner is X.", "≠ The winner is X. (no line end)\n"),
    ];
    for (output, shown) in outputs {
        let report = Folder::with_answer(SCALEABLE, output).run("check --exact in out").prints(shown).stdout;
        assert_eq!(report.matches('≠').count(), 1, "{report}");
        assert!(!report.contains(" \n"), "{report}");
    }
}

#[test]
fn extra_output_is_shown_with_no_board() {
    let ran = Folder::with_answer(COMPLETE, format!("{COMPLETE_ANSWER}\nbye\n")).run("check in out");
    let report = "\
Extra output after 3 games
  output: out:5
  expected nothing, found:
  │ bye

✓ x-wins         1 of 1
✓ both-win       1 of 1
✓ no-one-wins    1 of 1
3 of 3 groups passed

Failed: 3 of 3 games right, but more output follows (1 wrong)
";
    assert_eq!(ran.exits(1).stdout, report);
}

#[test]
fn a_large_board_is_shown_around_the_difference_and_with_its_verdict() {
    let rows = |path: &str| format!("{}{:70}{path}\n{}", "\n".repeat(50), "", "\n".repeat(49));
    let folder = Folder::with_answer(format!("100 3\n{}", rows("XXX")), rows("--X") + "The winner is O.\n");
    let ran = folder.run("check in out").prints("lines 44 to 58, from column 60").prints("·--X");
    folder.run("as testlib-checker in out").complains("in line 51, from column 60, expected `·");
    let report = ran.prints("n=100 g=3").prints("≠ The winner is O.").stdout;
    assert!(
        report.lines().count() < 30 && report.lines().all(|line| line.chars().count() <= 100),
        "{report}"
    );
}

#[test]
fn every_shown_failure_has_its_n_and_g() {
    for (games, size) in [("--size 20 --win-length 7", "n=20 g=7"), ("--size 40 --win-length 3", "n=40 g=3")]
    {
        let games = generate(&format!("scaleable --games 1 {games}"));
        let folder = Folder::with_answer(games.clone() + SCALEABLE, "junk\n");
        for option in ["", "--verdict-only"] {
            folder.run(&format!("check --max-shown 1 {option} in out")).exits(1).prints(size);
        }
        folder.run("as testlib-checker in out").complains(size);
        // A run that fails as a whole, and that shrinking does not get to.
        folder.write("in", [SCALEABLE, SCALEABLE, &games, SCALEABLE].concat());
        let ran = folder.test("scaleable --input in --batch 2 --keep-going", &[XOJUDGE, "absent"]).exits(1);
        assert_holds(ran.stdout.split_once("a batch of 2 games").unwrap().1, size);
    }
    let folder = Folder::with_answer(".".repeat(225), "draw\n");
    assert_eq!(folder.run("check --win-length 5 in out").prints("n=15 g=5").stdout.matches('·').count(), 225);
}

#[test]
fn colour_is_only_for_those_who_ask() {
    let folder = Folder::with_answer(COMPLETE, TWO_WRONG);
    assert!(!folder.run("check in out").stdout.contains('\x1b'));
    folder.run("check --color always --junit report in out").prints("\x1b[");
    assert!(!folder.read("report").contains("[0m"));
    assert_eq!(folder.run("check --color always --json in out").json()["wrong"], 2);
}

#[test]
fn json_has_the_documented_shape() {
    let check = |output| Folder::with_answer(COMPLETE, output).run("check --json in out").json();
    let groups = |both_win| {
        json!(
            [("x-wins", 1), ("both-win", both_win), ("no-one-wins", 1)]
                .map(|(name, right)| json!({"name": name, "games": 1, "right": right}))
        )
    };
    assert_eq!(
        check(COMPLETE_ANSWER),
        json!({"passed": true, "games": 3, "right": 3, "wrong": 0, "failures": [], "groups": groups(1)})
    );
    let failure = json!({
        "file": "in", "line": 3, "game": 2, "kind": "wrong-answer",
        "input": "1\n1\n1\n0\n1\n0\n0\n1\n1\n0\n", "expected": "Both Win\n", "actual": "O Wins\n",
    });
    let report = json!({"passed": false, "games": 3, "right": 2, "wrong": 1, "failures": [failure], "groups": groups(0)});
    assert_eq!(check("X Wins\nO Wins\nNo One Wins\n"), report);
}

#[test]
fn max_shown_limits_every_form_but_not_the_count() {
    let folder = Folder::with_answer(generated("complete --games 30").0, "");
    for (option, shown) in [("", 10), ("--max-shown 0", 0), ("--max-shown 1", 1), ("--max-shown 1k", 30)] {
        let report = folder.run(&format!("check --json {option} in out")).exits(1).json();
        assert_eq!((report["failures"].as_array().unwrap().len(), &report["wrong"]), (shown, &json!(30)));
        let ran = folder.run(&format!("check --annotate github --junit report {option} in out"));
        let text = ran.exits(1).prints("30 wrong").stdout;
        assert_eq!(text.lines().filter(|line| line.starts_with("No answer")).count(), shown);
        assert_eq!(text.matches("::error ").count(), shown);
        assert_eq!(text.contains("::notice title=20 more failures"), shown == 30);
        assert_eq!(folder.read("report").matches("type=\"wrong-answer\"").count(), shown);
        assert_eq!(folder.read("report").contains("other wrong games"), shown < 30);
    }
}

#[test]
fn junit_has_a_case_for_each_failure_and_group_and_one_for_the_rest() {
    let folder = Folder::with_answer(COMPLETE, TWO_WRONG);
    folder.run("check --junit report in out").exits(1).prints("Failed:");
    let parts = [
        r#"tests="6""#,
        r#"failures="4""#,
        r#"name="group both-win""#,
        r#"name="game 2 of in""#,
        "expected `Both Win`, found `O Wins`",
    ];
    parts.iter().for_each(|part| assert_holds(&folder.read("report"), part));

    folder.feed("check --junit report in -", COMPLETE_ANSWER).exits(0);
    [r#"tests="4""#, r#"failures="0""#].iter().for_each(|part| assert_holds(&folder.read("report"), part));
}

#[test]
fn junit_never_replaces_an_input() {
    let folder = Folder::with_answer(COMPLETE, TWO_WRONG);
    folder.run("check --junit out in out").exits(2).complains("also an input");
    assert_eq!(folder.read("out"), TWO_WRONG);
    folder.run("check --junit absent/report in out").exits(2).complains("cannot write");
}

#[test]
fn annotations_point_at_the_input_if_it_is_a_file() {
    let folder = Folder::with_answer(COMPLETE, TWO_WRONG);
    folder.write("a,b%", COMPLETE);
    folder.run("check --annotate github a,b% out").prints("::error file=a%2Cb%25,line=3,title=Wrong answer");
    folder.feed("check --annotate github - out", COMPLETE).prints("::error title=");
    folder.test_bug("complete --annotate github", "swapped").prints("::error title=");
    folder.run("check --annotate github --json in out").exits(2);
}

#[cfg(unix)]
#[test]
fn text_from_a_solver_or_a_file_name_stays_text() {
    let hostile = b"::error::a\n ::warning::b\r::c\n\x1b[2J\x07\0\xff\xc2\x9b\xe2\x80\xae\n]]></failure><b>&\"%0A##[error]\n";
    let (folder, name) = (Folder::with_answer("", hostile), "::n\n::m\x1b<b>");
    folder.write(name, SCALEABLE);
    let solver = "-- sh -c 'cat out; cat out >&2'";
    for command in
        [format!("check OPTIONS '{name}' out"), format!("test scaleable OPTIONS --input '{name}' {solver}")]
    {
        let run = |options| folder.run(&command.replace("OPTIONS", options)).exits(1);
        let (text, json) = (run("--annotate github --junit report").stdout, run("--json"));
        let xml = folder.read("report");
        for report in [&text, &json.stdout, &xml] {
            assert!(!report.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{report}");
            assert!(!report.contains("##["), "{report}");
        }
        let commands: Vec<_> = text.lines().filter(|line| line.trim_start().starts_with("::")).collect();
        let report = json.json();
        let failures = report["failures"].as_array().unwrap().len();
        assert_eq!(commands.len(), failures, "{text}");
        assert!(commands.iter().all(|line| line.starts_with("::error file=")), "{text}");
        assert!(
            !xml.contains("<b>") && xml.matches("</failure>").count() == xml.matches("<failure ").count(),
            "{xml}"
        );
        assert_eq!(each(&report, "file")[0], name);
    }
}
