//! Known boards, written with random habits and then damaged. The damaged line is named by its number.

use xojudge::OutputFormat;
use xojudge::testing::Kernel;

use super::habits::{Habits, assert_pinned, games, judge};
use crate::common::Dice;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Damage {
    GluedToNext,
    Cut,
    FieldLost,
    FieldGained,
    OtherLayoutOnTop,
}

#[test]
fn a_damaged_line_is_named_and_all_others_give_their_boards() {
    use Damage::{Cut, FieldGained, FieldLost, GluedToNext, OtherLayoutOnTop};
    let (mut files, mut damaged) = (0, 0);
    for mut dice in Dice::cases(2000) {
        let habits = Habits::random(&mut dice).on_single_lines();
        let mut boards = habits.boards(dice.pick(&[20, 40]), &mut dice);
        boards.retain(|board| board.contains('X') && board.contains('O'));
        let (sound, mut options) = (habits.write(&boards, &mut dice), habits.options());
        options.output_format = OutputFormat::Csv;
        files += 1;
        if boards.len() < 8 || habits.is_ambiguous(&boards) {
            continue;
        }
        let first = usize::from(habits.has_header() && !habits.is_json());
        let mut lines: Vec<_> = sound
            .lines()
            .map(String::from)
            .zip(vec![None; first].into_iter().chain(boards.iter().map(Some)))
            .collect();
        let (mut at, separator) = (
            if dice.one_in(3) { first } else { dice.within(first..=lines.len() - 2) },
            habits.separator().unwrap_or(","),
        );
        let (damage, line) =
            (dice.pick(&[GluedToNext, Cut, FieldLost, FieldGained, OtherLayoutOnTop]), lines[at].0.clone());
        let cuts: Vec<_> = line.match_indices(separator).map(|(cut, _)| cut).collect();
        let cut = cuts.get(dice.below(cuts.len().max(1))).copied();
        lines[at].0 = match (damage, cut) {
            (GluedToNext, _) => line + &lines.remove(at + 1).0,
            (Cut, _) => line[..dice.within(line.len() * 2 / 3..=line.len() - 1)].to_owned(),
            (FieldLost, Some(cut)) if line.len() > cut + 1 => {
                let start = line[..cut].rfind(separator).map_or(habits.is_json().into(), |start| start + 1);
                line[..start].to_owned() + &line[cut + 1..]
            }
            (FieldGained, Some(cut)) => format!("{}{separator}7{}", &line[..cut], &line[cut..]),
            (OtherLayoutOnTop, _) if !habits.is_json() => {
                let symbols = options.symbols.clone().unwrap_or(["X", "O", "."].map(String::from));
                let cells: Vec<_> =
                    boards[0].chars().map(|cell| &*symbols["XO.".find(cell).unwrap()]).collect();
                at = 0;
                lines.insert(0, (String::new(), None));
                format!(
                    "old{0}{1}",
                    if separator == ";" { "," } else { ";" },
                    cells.join(if separator == ";" { "," } else { ";" })
                )
            }
            _ => continue,
        };
        let text: String = lines.iter().flat_map(|(line, _)| [line, "\n"]).collect();
        let (output, result) = judge(&text, &options, *Kernel::available().last().unwrap(), None);
        let context = || {
            format!("{damage:?} on line {}: {:?}\n{result:?}\n{habits:?}\n{text:.900}", at + 1, lines[at].0)
        };
        let Ok(summary) = &result else {
            assert!(
                result.as_ref().is_err_and(|error| error.contains(&format!("line: {},", at + 1))),
                "{}",
                context()
            );
            continue;
        };
        assert_pinned(&text, &output, summary);

        let found = games(&output);
        let board_on =
            |index: usize| found.iter().find(|&&(line, _)| line == index as u64 + 1).map(|&(_, board)| board);
        for (index, (_, board)) in
            lines.iter().enumerate().filter(|&(index, line)| index != at && line.1.is_some())
        {
            assert_eq!(board_on(index), board.map(String::as_str), "line {}: {}", index + 1, context());
        }
        // Damage outside the board, such as a label that is cut short, can leave a sound row. And where
        // empty cells are blank or numbers, so can a last cell that is cut off.
        let is_named =
            summary.faults.iter().chain(&summary.warnings).any(|fault| fault.line() == at as u64 + 1);
        let is_unharmed = board_on(at) == lines[at].1.map(String::as_str)
            && ![GluedToNext, OtherLayoutOnTop].contains(&damage);
        let is_sound_too =
            damage == Cut && lines[at].0.matches(separator).count() == cuts.len() && board_on(at).is_some();
        // With no header, a first line that has lost all of its board cannot be told from a title.
        let is_title = at == 0 && damage == FieldLost && lines[at].0.len() < sound.find('\n').unwrap() - 8;
        assert!(is_named || is_unharmed || is_sound_too || is_title, "{}", context());
        damaged += usize::from(is_named);
    }
    assert!(2 * damaged > files, "only {damaged} of {files} files had a line to name");
}
