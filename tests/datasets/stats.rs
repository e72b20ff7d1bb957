//! `xojudge stats`.

use serde_json::{Value, json};

use crate::common::{Folder, generate, gzip, split_styles, xojudge};

const MIXED: &str = "4 3\nXXX\n\n\n\n3 3\nOOO\n\n\n3 3\nX\n\n\n3 3\n\nO\n\n";

/// The counts in the order of the keys.
fn verdicts(counts: [u64; 7]) -> Value {
    let names = ["x-wins", "o-wins", "both-win", "no-one-wins", "draw", "not-over", "invalid"];
    names.into_iter().zip(counts).collect()
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

#[test]
fn the_table_has_counts_shares_bars_and_sizes() {
    let table = "\
verdict      games   share
x-wins           1   25.0%  ████████████████████
o-wins           1   25.0%  ████████████████████
not-over         2   50.0%  ████████████████████████████████████████
total            4

   n     g  games  x-wins  o-wins  not-over
   3     3      3       0       1         2
   4     3      1       1       0         0
";
    xojudge("stats", MIXED).succeeds().prints_exactly(table);
    let coloured = xojudge("stats --color always", MIXED).succeeds().stdout;
    let (styles, plain) = split_styles(&coloured);
    assert_eq!((styles.is_empty(), plain.as_str()), (false, table));
}

#[test]
fn a_rare_verdict_is_not_rounded_away_and_one_size_has_no_breakdown() {
    let table = "\
verdict       games   share
x-wins        9,999  >99.9%  ████████████████████████████████████████
draw              1   <0.1%  ▏
total        10,000
";
    let games = "XXXOO....\n".repeat(9999) + "XOXXOOOXX\n";
    xojudge("stats", games).succeeds().prints_exactly(table);
}

#[test]
fn json_adds_up_files_of_every_format() {
    let folder = Folder::new()
        .with("scaleable", MIXED)
        .with("complete", generate("complete --all"))
        .with("table", "id,board\n1,XOXXOOOXX\n2,XXXOOO...\n");
    let run = folder.run("stats --json --keep-going scaleable complete table").exits(1).complains("table:3:");
    let sizes = json!([
        {"n": 3, "g": 3, "games": 516, "verdicts": verdicts([74, 75, 72, 292, 1, 2, 0])},
        {"n": 4, "g": 3, "games": 1, "verdicts": verdicts([1, 0, 0, 0, 0, 0, 0])},
    ]);
    let totals = verdicts([75, 75, 72, 292, 1, 2, 1]);
    assert_eq!(parse(&run.stdout), json!({"games": 518, "verdicts": totals, "sizes": sizes}));
    folder.run("stats scaleable table").exits(2).complains("table:3:").prints_exactly("");
    let other_rule = folder.run("stats --json --rules at-least-one complete").succeeds().stdout;
    assert_eq!(parse(&other_rule)["verdicts"], verdicts([198, 198, 84, 32, 0, 0, 0]));
}

#[test]
fn no_games_give_zeros() {
    let expected = json!({"games": 0, "verdicts": verdicts([0; 7]), "sizes": []});
    assert_eq!(parse(&xojudge("stats --json", "0\n").succeeds().stdout), expected);
}

#[test]
fn counts_agree_with_judge_however_the_games_are_split_and_packed() {
    let slice = |part: usize| generate(&format!("scaleable --games 10k --skip {part}0k"));
    let folder = Folder::new()
        .with("whole", generate("scaleable --games 40k"))
        .with("a.gz", gzip(slice(0)))
        .with("b.gz", gzip(slice(1)))
        .with("c", slice(2))
        .with("d.gz", gzip(slice(3)));
    let (whole, judged) =
        (folder.run("stats --json whole").succeeds().stdout, folder.run("judge whole").succeeds().stdout);
    let [x, o, draw, open] =
        ["is X.", "is O.", "draw", "yet"].map(|words| judged.matches(words).count() as u64);
    assert_eq!(parse(&whole)["verdicts"], verdicts([x, o, 0, 0, draw, open, 0]));
    for threads in [1, 3] {
        assert_eq!(
            folder.run(&format!("stats --json -j {threads} a.gz b.gz c d.gz")).succeeds().stdout,
            whole
        );
    }
}

#[test]
fn files_that_are_read_side_by_side_report_in_order() {
    let folder = Folder::new()
        .with("long.gz", gzip(&("XXXOO....\n".repeat(300_000) + "XXXOOO...\n")))
        .with("short.gz", gzip("XXXOOO...\n".repeat(30)));
    let stopped = folder.run("stats -j 2 long.gz short.gz").exits(2).complains("long.gz:300001:");
    assert!(!stopped.stderr.contains("short.gz"));
    let gone_on =
        folder.run("stats -j 2 --keep-going long.gz short.gz").exits(1).complains("31 invalid games");
    assert!(gone_on.stderr.starts_with("error: long.gz:300001:"));
    assert_eq!(gone_on.stderr.matches("short.gz:").count(), 19);
}
