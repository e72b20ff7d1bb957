//! The options of `test`.

use serde_json::json;

use crate::support::*;

/// A row that the bug `no-rows` misses, with cells that shrinking can clear.
const ROW_WIN: &str = "4 3\nO  X\n XXX\nO O \n    \n";

#[test]
fn the_report_is_the_same_for_any_number_of_threads() {
    let folder = Folder::new();
    let runs = [("scaleable", "left-edge"), ("complete --batch 50 --keep-going", "at-least-one")];
    for (args, bug) in runs {
        // The repeat command keeps the option, so it is all that differs.
        let report = |threads| {
            folder.test_bug(&format!("{args} --json {threads}"), bug).exits(1).stdout.replace(threads, "")
        };
        assert_eq!(report("-j1"), report("--threads 5"));
    }
}

#[test]
fn json_counts_the_games_up_to_the_first_failure() {
    for bug in ["swapped", "crashes-on-both"] {
        let report = Folder::new().test_bug("complete --json --seed 7", bug).exits(1).json();
        let failure = &report["failures"][0];
        assert_eq!(
            (&report["games"], &report["wrong"], &report["seed"]),
            (&failure["game"], &json!(1), &json!(7))
        );
        assert_eq!((&failure["file"], failure["stderr"] == ""), (&json!(null), bug == "swapped"));
    }
}

#[test]
fn keep_going_grades_every_game() {
    let folder = Folder::new();
    let ran = folder.test_bug("complete --games 0 --keep-going", "at-least-one");
    ran.exits(1).prints("252 of 512 games right (49.2%), 260 wrong").prints("--rules at-least-one");
    let ran = folder.test_bug("complete --games 0 --keep-going", "crashes-on-count-of-0");
    ran.exits(1).prints("Crash for a count of 0").prints("512 of 512 games right, but a count of 0 fails");
}

#[test]
fn only_the_first_failure_is_shrunk() {
    let folder = Folder::with_answer([ROW_WIN, SCALEABLE, ROW_WIN].concat(), "");
    let report = folder.test_bug("scaleable --input in --keep-going --json", "no-rows").exits(1).json();
    assert_eq!((each(&report, "game"), each(&report, "line")), (json!([1, 3]), json!([1, 10])));
    let inputs = each(&report, "input");
    assert!(inputs[0].as_str().unwrap().starts_with("3 3\n") && inputs[1] == ROW_WIN, "{inputs}");
}

#[test]
fn a_crash_fails_its_whole_batch() {
    let folder = Folder::with_answer(COMPLETE, "");
    let args = "complete --input in --input in --batch 2 --keep-going";
    let ran = folder.test_bug(args, "crashes-on-both").exits(1).prints("2 of 6 games right");
    ran.prints("Crash for game 2: the solver ended with exit")
        .prints("two winners")
        .prints("a batch of 2 games");
}

#[test]
fn a_batch_reveals_state_that_is_left_over() {
    let folder = Folder::with_answer([ROW_WIN, SCALEABLE, "3 3\nX\nO\nX\n"].concat(), "");
    folder.test_bug("scaleable --input in", "keeps-winner").exits(0);
    folder.test_bug("scaleable --input in --batch 3", "keeps-winner").exits(1).prints("shrunk to 2 games");
}

#[test]
fn a_folder_stands_for_its_in_files_in_order() {
    let folder = Folder::new();
    for name in ["set/10.in", "set/9.in", "set/9.ans", "last", "other/notes"] {
        folder.write(name, ROW_WIN);
    }
    let report = folder.test_bug("scaleable --input set --input last --keep-going --json", "no-rows").json();
    let in_set = |name| std::path::Path::new("set").join(name);
    assert_eq!(each(&report, "file"), json!([in_set("9.in"), in_set("10.in"), "last"]));
    folder.test_bug("scaleable --input other", "").exits(2).complains("no .in files");
}

#[test]
fn inputs_are_read_in_any_form_and_must_suit_the_puzzle() {
    let folder = Folder::with_answer(gzip("x,x,x,o,o,b,b,b,b\n"), "3 3\nX?\n");
    folder.test_bug("scaleable --input in", "").exits(0).prints("1 of 1 game");
    folder.test_bug("complete --input in", "").exits(2).complains("the test is for Complete");
    folder.test_bug("scaleable --input out", "").exits(2).complains("out:2:2");
    folder.test_bug("scaleable --input absent", "").exits(2).complains("cannot read absent");
}

#[test]
fn bad_options_are_refused() {
    let folder = Folder::with_answer(SCALEABLE, "");
    let options =
        ["--batch 0", "--timeout 0", "--timeout soon", "--size 3 --win-length 4", "--input in --games 5"];
    for option in options {
        folder.test_bug(&format!("scaleable {option}"), "").exits(2);
    }
    folder.test_bug("complete --size 4", "").exits(2);
}

#[test]
fn a_solver_that_cannot_start_is_no_failed_test() {
    let folder = Folder::new();
    folder.test("complete", &["./absent"]).exits(2).complains("cannot run the solver ./absent");
    folder.test("complete", &["python3 solver.py"]).exits(2).complains("no shell is used");
}

#[test]
fn save_writes_the_shrunk_failure_even_if_none_is_shown() {
    let folder = Folder::with_answer(ROW_WIN, "");
    folder.test_bug("scaleable --input in --save new/saved", "").exits(0);
    assert!(!folder.path("new").exists());
    let ran = folder.test_bug("scaleable --input in --save new/saved --max-shown 0 --json", "no-rows");
    assert_eq!(ran.exits(1).json()["failures"], json!([]));
    assert!(folder.read("new/saved/failure.in").starts_with("3 3\n"));
    folder.run("check --exact new/saved/failure.in new/saved/failure.ans").exits(0);
    folder.run("check new/saved/failure.in new/saved/failure.out").exits(1).prints("≠ The game isn't over");
}

#[test]
fn progress_goes_to_standard_error() {
    let ran = Folder::new().test_bug("complete --progress always --json", "").exits(0);
    assert_eq!(ran.complains("progress: 100%, 1,512 games").json()["passed"], true);
}

#[cfg(unix)]
mod with_a_shell {
    use super::*;
    use crate::common::scaleable_games;

    /// All that a right solver is given, one run after another.
    fn inputs(folder: &Folder, args: &str) -> String {
        folder.write("seen", "");
        folder.test_script(&format!("{args} -j1 --timeout 100"), r#"tee -a seen | "$XOJUDGE""#).exits(0);
        folder.read("seen")
    }

    #[test]
    fn the_random_games_are_those_of_gen_and_all_keep_to_the_sizes() {
        let options = "--games 20 --seed 9 --size 5-6 --win-length 4";
        let seen = inputs(&Folder::new(), &format!("scaleable --batch 1k {options}"));
        assert!(seen.ends_with(&generated(&format!("scaleable {options}")).0));
        let mut headers = seen.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
        assert!(headers.all(|header| ["5 4", "6 4"].contains(&header)));
    }

    #[test]
    fn every_default_game_is_valid() {
        let folder = Folder::new();
        let seen = inputs(&folder, "scaleable --batch 1k");
        let mut names = Vec::new();
        for game in scaleable_games(&seen) {
            let name = names.len().to_string();
            folder.write(&name, game);
            names.push(name);
        }
        assert!(names.len() > 400);
        folder.run(&format!("validate {}", names.join(" "))).exits(0);
    }

    #[test]
    fn a_batch_never_spans_two_files() {
        let seen = inputs(
            &Folder::with_answer(COMPLETE, "0\n"),
            "complete --batch 2 --input in --input out --input in",
        );
        let lines: Vec<_> = seen.lines().collect();
        let (mut at, mut counts) = (0, Vec::new());
        while let Some(count) = lines.get(at).map(|line| line.parse::<usize>().unwrap()) {
            counts.push(count);
            at += 1 + 9 * count;
        }
        assert_eq!(counts, [2, 1, 0, 2, 1]);
    }

    #[test]
    fn output_is_compared_as_by_check_but_never_unpacked() {
        let folder = Folder::with_answer(SCALEABLE, SCALEABLE_ANSWER.replace(" \n", "\r\n"));
        folder.test("scaleable --input in", &["cat", "out"]).exits(0);
        folder.test("scaleable --input in --exact", &["cat", "out"]).exits(1);
        folder.test_script("scaleable --input in", "cat out; echo bye").exits(1).prints("≠ bye");
        folder.write("out", gzip(SCALEABLE_ANSWER));
        folder.test("scaleable --input in", &["cat", "out"]).exits(1);
    }

    #[test]
    fn one_slow_run_is_tried_again() {
        let script = r#"echo run >> runs; if mkdir slow; then sleep 600; fi; exec "$XOJUDGE""#;
        let folder = Folder::with_answer(SCALEABLE, "");
        folder.test_script("scaleable --input in --timeout 4.5", script).exits(0);
        assert_eq!(folder.read("runs"), "run\nrun\n");
    }

    #[test]
    fn the_repeat_command_repeats() {
        let folder = Folder::new();
        folder.write("it's a $file", ROW_WIN);
        let args = r#"scaleable --input "it's a \$file" -j 2 --junit=report --save saved --json"#;
        let script = "# 100% \\ \x1b 'é'\nexec \"$0\" scaleable no-rows";
        let first = folder.test(args, &["sh", "-c", script, &SOLVER, "--json", ""]).exits(1).json();
        let command = first["command"].as_str().unwrap();
        assert!(!command.contains("saved") && !command.contains("report"), "{command}");
        folder.shell(command).exits(1).prints(&format!("Repeat: {command}\n"));
        assert_eq!(folder.shell(&command.replacen(" -- ", " --json -- ", 1)).json(), first);
    }
}

#[cfg(unix)]
#[test]
fn extra_output_counts_as_it_does_in_check() {
    let folder = Folder::with_answer(COMPLETE, "");
    let test =
        |args: &str, script| folder.test_script(&format!("complete --input in {args}"), script).exits(1);
    let (after_right, after_wrong) = (r#""$XOJUDGE"; echo more"#, r#""$XOJUDGE" | sed s/No/no/; echo more"#);
    test("--keep-going", after_right)
        .prints("Extra output after 3 games")
        .prints("3 of 3 games right, but more");
    for (args, script, games) in [
        ("--json", after_right, json!([4])),
        ("--json --keep-going", after_right, json!([4])),
        ("--json --keep-going", after_wrong, json!([3, 4])),
    ] {
        let report = test(args, script).json();
        assert_eq!(
            (&report["games"], &report["wrong"]),
            (&json!(3), &json!(games.as_array().unwrap().len()))
        );
        assert_eq!(each(&report, "game"), games);
    }
}
