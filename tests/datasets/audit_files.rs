//! `audit --passed` and `--failed`.

use crate::common::{Folder, Run, xojudge};

/// What the two files hold after an audit of these inputs.
#[track_caller]
fn sorted(options: &str, inputs: &[&str]) -> [String; 2] {
    let folder = Folder::new();
    let names = (0..).zip(inputs).map(|(number, input)| {
        folder.write(&format!("in{number}"), input);
        format!(" in{number}")
    });
    let run = folder.run(&format!("audit --passed good --failed bad {options}{}", String::from_iter(names)));
    assert!(run.status < Some(2), "{}", run.stderr);
    ["good", "bad"].map(|name| folder.read(name))
}

#[test]
fn passed_rows_keep_their_bytes_and_failed_ones_gain_a_column() {
    let table = "# run 1\r\nid;board;note\r\n1;XO.......;\"a\nb\"\r\n\r\n2;XX.......\r\n# half\r\n3;X........;b\r\nid;board;note\r\n4;X?.......;c";
    let good = "# run 1\r\nid;board;note\r\n1;XO.......;\"a\nb\"\r\n\r\n# half\r\n3;X........;b\r\nid;board;note\r\n";
    let bad = "# run 1\r\nid;board;note;finding\r\n2;XX.......;;unreachable\r\n4;X?.......;c;invalid\n";
    assert_eq!(sorted("", &[table]), [good, bad]);
    assert_eq!(
        sorted("--allow invalid,unreachable", &[table]),
        [&format!("{table}\n"), "# run 1\r\nid;board;note;finding\r\n"]
    );
}

#[test]
fn files_that_share_a_header_make_one_table() {
    let files = ["n,board\n1,XX.......\n2,X........", "n,board\n3,XO.......\n4,OO.......\n"];
    assert_eq!(
        sorted("", &files),
        [
            "n,board\n2,X........\n3,XO.......\n",
            "n,board,finding\n1,XX.......,unreachable\n4,OO.......,unreachable\n"
        ]
    );
    let folder = Folder::new().with("a", files[0]).with("b", "board\nX........\n");
    folder.run("audit --passed good a b").exits(1).complains("not one table");
    xojudge("audit --failed bad", "board,finding\nX........,a\n")
        .exits(0)
        .complains("already have a field `finding`");
}

#[test]
fn markdown_and_arff_declare_the_new_column() {
    let [_, bad] = sorted("", &["| board |\n|---|\n| XX....... |\n| X........ |\n"]);
    assert_eq!(bad, "| board | finding |\n|---| ------- |\n| XX....... | unreachable |\n");
    let [good, bad] = sorted("", &["@relation r\n@attribute board string\n@data\nXX.......\n"]);
    assert_eq!(good, "@relation r\n@attribute board string\n@data\n");
    assert!(
        bad.contains("\n@attribute finding {invalid,unreachable,")
            && bad.ends_with("@data\nXX.......,unreachable\n")
    );
}

#[test]
fn json_becomes_json_lines() {
    let lines =
        "{\"b\": \"X........\"}\r\n  {\"b\": \"XX.......\"}\r\n\r\n{oops\r\n {\"b\": \"XO.......\"} \r\n";
    let bad =
        "{\"b\": \"XX.......\",\"finding\":\"unreachable\"}\n{\"text\":\"{oops\",\"finding\":\"invalid\"}\n";
    assert_eq!(sorted("", &[lines]), ["{\"b\": \"X........\"}\r\n\r\n {\"b\": \"XO.......\"} \r\n", bad]);
    let array = "[\n \"X........\",\n \"XX.......\"\n]";
    assert_eq!(
        sorted("", &[array]),
        ["\"X........\"\n", "{\"board\":\"XX.......\",\"finding\":\"unreachable\"}\n"]
    );
}

#[test]
fn indented_json_lines_stay_whole_across_blocks() {
    let lines = format!("  {{\"board\":\"X........\",\"note\":\"{}\"}}\n", "a".repeat(400)).repeat(1000);
    assert!(sorted("-j 64", &[&lines]) == [lines.as_str(), ""]);
}

#[test]
fn grids_and_lines_of_moves_are_copied_as_they_are() {
    let grids = "X..\n...\n...\n\nXX.\n...\n...\n\n# last\nXO.\n...\n...";
    let good = "X..\n...\n...\n\n\n# last\nXO.\n...\n...\n";
    assert_eq!(sorted("", &[grids, grids]), [format!("{good}\n{good}"), "XX.\n...\n...\n\n".repeat(2)]);
    assert_eq!(
        sorted("--input-format moves", &["4 0 8\n# a\n4 4\n0 1 2\n"]),
        ["4 0 8\n# a\n0 1 2\n", "4 4\n"]
    );
    xojudge("audit --passed good", "3 3\nX\n\n\n").exits(2).complains("Scaleable");
}

#[test]
fn the_report_makes_way_for_rows_on_standard_output() {
    xojudge("audit --passed -", "X........\nXX.......\n")
        .exits(1)
        .prints_exactly("X........\n")
        .complains("Failed: 1 wrong");
    let folder = Folder::new().with("in", "X........\n".repeat(200_000));
    let mut child = folder.command("audit --passed - in").spawn().unwrap();
    drop(child.stdout.take());
    Run::wait_for(child).exits(2).complains("cannot write <stdout>");
}

#[test]
fn no_two_outputs_share_a_file() {
    let folder = Folder::new().with("in", "X........\n").with("old", "old");
    for options in [
        "--passed a --failed ./a",
        "--passed old --junit old",
        "--passed - --failed -",
        "--failed - --junit -",
    ] {
        folder.run(&format!("audit in {options}")).exits(2).complains("the same file");
    }
    folder.run("audit in --failed in").exits(2).complains("also an input");
    let report = std::fs::File::options().append(true).open(folder.path("old")).unwrap();
    Run::of(folder.command("audit in --passed old").stdout(report)).exits(2).complains("the same file");
    assert_eq!((folder.names(), folder.read("old")), (vec!["in".into(), "old".into()], "old".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn whatever_ends_a_run_leaves_the_old_files() {
    use std::io::Write;

    use rustix::process::{Pid, Signal, kill_process};

    let table = "X........\nXX.......\nXX.......\n".repeat(50_000);
    let folder = Folder::new().with("in", &table).with("good", "old").with("bad", "old");
    let assert_untouched = |after: &str| {
        assert_eq!(
            (folder.read("good") + &folder.read("bad"), folder.names().len()),
            ("oldold".into(), 3),
            "{after}"
        );
    };
    for script in [
        "$XOJUDGE audit --passed good --failed bad in missing",
        "$XOJUDGE audit --passed good --failed /dev/full in",
        "$XOJUDGE audit --passed good --failed bad --junit /dev/full in",
        "$XOJUDGE audit --passed good --failed bad in > /dev/full",
        "$XOJUDGE audit --passed - --failed bad in > /dev/null 2> /dev/full",
        "ulimit -f 2000; $XOJUDGE audit --passed good --failed bad in",
    ] {
        folder.shell(script).exits(2);
        assert_untouched(script);
    }
    let mut child = folder.command("audit --passed good --failed bad").spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(table.as_bytes()).unwrap();
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    assert_untouched("a signal");
}
