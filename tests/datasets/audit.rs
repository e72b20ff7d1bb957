//! `audit`, `judge --analyse`, and what `show` says of play.

use serde_json::{Value, json};
use xojudge::{SliceOptions, Turns, analyse, analyse_slice};

use crate::common::{Dice, Folder, xojudge};

const PLANTED: &str = include_str!("../../samples/table/planted.csv");

fn audit(options: &str, table: &str) -> Value {
    xojudge(&format!("audit --json {options}"), table).json()
}

fn every_board() -> impl Iterator<Item = String> {
    (0..3_usize.pow(9))
        .map(|number| (0..9).map(|cell| ['.', 'X', 'O'][number / 3_usize.pow(cell) % 3]).collect())
}

#[test]
fn the_planted_faults_are_found_with_their_reasons() {
    let report = audit("--label result --move move", PLANTED);
    let found: Vec<_> = report["failures"]
        .as_array()
        .unwrap()
        .iter()
        .map(|failure| json!([failure["line"], failure["kind"], failure["message"]]))
        .collect();
    let expected = json!([
        [4, "worse-move", "O plays 1 and loses; 4 draws"],
        [6, "illegal-move", "X plays 4, which O already holds"],
        [8, "label", "The verdict is o-wins, but the label is `x-wins`"],
        [10, "unreachable", "X has 3 marks and O has 1, so they did not take turns"],
    ]);
    assert_eq!(Value::from(found), expected);
    assert_eq!(
        (&report["games"], &report["wrong"], &report["distinct"]),
        (&json!(10), &json!(4), &json!(10))
    );
    let allowed = audit("--label result --move move --allow label,worse-move", PLANTED);
    assert_eq!((&allowed["wrong"], &allowed["moves"]["worse"]), (&json!(2), &json!(1)));
}

#[test]
fn all_boards_give_the_known_figures() {
    let table: String = every_board().map(|board| board + "\n").collect();
    assert_eq!(audit("--first x", &table)["wrong"], 19_683 - 5478);
    assert_eq!(audit("", &table)["wrong"], 19_683 - 8533);
    let labelled = xojudge("--output-format csv --analyse --first x --keep-going", &table).stdout;
    let valued = |value| labelled.lines().filter(|record| record.split(',').nth(9) == Some(value)).count();
    assert_eq!(["x-wins", "o-wins", "draw"].map(valued), [2936, 1474, 1068]);
}

#[test]
fn moves_are_classed() {
    let moves = |options: &str, rows: &str| audit(&format!("--move 2 {options}"), rows)["moves"].clone();
    for (row, class) in [
        ("X........,4.0", "best"),
        ("X........,\"3\"", "worse"),
        ("X........,0", "taken"),
        ("X........,9", "off-board"),
        ("X........,", "off-board"),
        ("XXXOO....,-1", "none"),
        ("XXXOO....,NA", "none"),
        ("XXXOO....,5", "game-over"),
    ] {
        assert_eq!(moves("", &format!("{row}\n").repeat(40))[class], 40, "{row}");
    }
    assert_eq!(moves("", "X........,4\nX........,4.5\n")["off-board"], 1);
    assert_eq!(moves("--win-length 4", "X...............,15\n")["legal"], 1);
    assert!(moves("", "XX.......,4\n").as_object().unwrap().values().all(|count| count == 0));
}

#[test]
fn a_pattern_is_named_only_if_it_explains_every_move() {
    for (rows, pattern) in [
        ("X........,5\nXX..O....,3\n", "--first-cell 1"),
        ("XX.OO....,5\n", "--to-move o"),
        ("X........,0\nX...O....,4\n", "after their move"),
    ] {
        let report = audit("--move 2", rows);
        assert!(report["pattern"].as_str().is_some_and(|named| named.contains(pattern)), "{report}");
        assert_eq!(audit("--move 2", &format!("{rows}X........,7\n")).get("pattern"), None);
    }
}

#[test]
fn labels_are_held_only_to_meanings_that_are_given() {
    let table = "board,label\nXXXOO....,win\nOOOXX.X..,loss\nXOXXOOOXX,loss\nXXXOO....,win\nXXXOO....,loss\n";
    xojudge("audit --label label", table)
        .succeeds()
        .prints("--means loss=o-wins,draw\n    --means win=x-wins\n");
    assert_eq!(
        audit("--label label --means win=x-wins --means loss=o-wins,draw", table)["failures"][0]["line"],
        6
    );
    assert_eq!(audit("--label 10 --means x=x-wins", "x,x,x,o,o,b,b,b,b,x\n")["passed"], true);
    assert_eq!(
        audit("--label a.b", "{\"a\":{\"b\":\"\\u00e9\"},\"c\":\"XXXOO....\"}\n")["labels"][0]["label"],
        "é"
    );
    let many: String = (0..1001).map(|label| format!("XXXOO....,{label}\n")).collect();
    xojudge("audit --label 2", many).exits(2).complains("more than 1,000");
    xojudge("audit --label class", table).exits(2).complains("`board`, `label`");
    xojudge("audit", "1 101010110\n").exits(2).complains("Complete");
    xojudge("audit --move 2", "3 3\nX\n\n\n").exits(2).complains("Scaleable");
}

#[test]
fn labels_stay_text_in_every_report() {
    let label = "::error::\u{1b}[2J<a>##[x]\n::stop";
    let folder = Folder::new().with("in.csv", format!("XXXOO....,\"{label}\"\n"));
    let options = "audit --label 2 --means a=draw in.csv";
    assert_eq!(folder.run(&format!("{options} --json")).json()["labels"][0]["label"], label);
    let text = folder.run(&format!("{options} --annotate github --junit out.xml")).exits(1).stdout;
    let commands = text.lines().filter(|line| line.trim_start().starts_with("::")).count();
    assert!(commands == 1 && !text.contains('\u{1b}') && !text.contains("##["), "{text}");
    assert!(folder.read("out.xml").contains("&lt;a&gt;"));
}

#[test]
fn threads_kernels_and_cuts_change_no_report() {
    let mut dice = Dice::new(1);
    let row = |board: String| {
        let board = if dice.one_in(300) { "XO?" } else { &board };
        format!("{},{board},{}\n", dice.pick(&["draw", "not-over", "\"x-wins\"", "\"a\nb\""]), dice.below(10))
    };
    let table: String = every_board().chain(every_board()).map(row).collect();
    let folder = Folder::new().with("in.csv", table);
    let report = |way| {
        folder.run(&format!("audit --json --label 1 --move 3 --max-shown 9k in.csv {way}")).exits(1).stdout
    };
    let first = report("-j 1 --kernel scalar");
    for way in ["-j 2", "-j 16", "-j 64 --no-mmap"] {
        assert!(report(way) == first, "{way}");
    }
}

#[test]
fn analyse_adds_the_same_facts_to_each_format() {
    let run = |format, input| xojudge(&format!("--analyze --output-format {format}"), input).succeeds();
    run("append", "a\nXX.......\nXO.......\n").prints_exactly(
        "a,verdict,reachable,to_move,value,best\nXX.......,not-over,false,,,\nXO.......,not-over,true,x,x-wins,3 4 6\n",
    );
    run("append", "7 XO.......\n").prints_exactly("7 XO....... not-over true x x-wins \"3 4 6\"\n");
    run("csv", "3 3\nXO\n\n\n")
        .prints("verdict,reachable,to_move,value,best\n")
        .prints(",true,x,x-wins,3 4 6\n");
    assert_eq!(run("jsonl --first-cell 1", "XO.......\n").json()["best"], json!([4, 5, 7]));
    assert_eq!(run("append", "{\"a\":\"XXXOO....\"}\n").json()["best"], Value::Null);
    xojudge("--analyse", "XO.......\n").exits(2).complains("--output-format");
}

#[test]
fn show_marks_the_best_moves_and_draws_a_board_that_both_won() {
    xojudge("show 1", "X........\n").succeeds().prints("│   │ * │   │").prints("the best move (*) is cell 4");
    xojudge("show 1", "XX.......\n").succeeds().prints("unreachable.\nX has 2 marks and O has 0");
    xojudge("show 1", "XXXOOO...\n").exits(2).prints("│[O]│[O]│[O]│").complains("both players");
}

#[test]
fn a_slice_is_analysed_as_each_of_its_boards_is() {
    let mut dice = Dice::new(2);
    let larger = (0..3000).map(|_| (0..16).map(|_| dice.pick(&['X', 'O', '.'])).collect());
    for (side, boards) in [(3, every_board().collect::<Vec<String>>()), (4, larger.collect())] {
        let cells: Vec<_> = boards.concat().bytes().map(|cell| cell as i8).collect();
        let mut options = SliceOptions::default();
        options.symbols = b"XO.".map(|cell| cell as i8);
        let each = boards.iter().map(|board| analyse(&board.parse().unwrap(), 3, Turns::default()).unwrap());
        assert!(each.eq(analyse_slice(&cells, side, 3, Turns::default(), &options).unwrap()));
    }
}
