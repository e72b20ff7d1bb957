//! A line-by-line solver of both puzzles, for canonical input on standard input. It is what a
//! careful person would write first, and the benchmark's second baseline.

use std::error::Error;
use std::io::{self, BufRead, BufWriter, Write};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut lines = io::stdin().lock().lines();
    let mut out = BufWriter::new(io::stdout().lock());
    while let Some(first) = lines.next().transpose()? {
        let mut take = |count| {
            lines
                .by_ref()
                .take(count)
                .map(|line| line.map(String::into_bytes))
                .collect::<io::Result<Vec<_>>>()
        };
        match first.split_once(' ') {
            Some((n, g)) => scaleable(take(n.parse()?)?, g.parse()?, &mut out)?,
            None => (0..first.parse::<u64>()?).try_for_each(|_| complete(&take(9)?.concat(), &mut out))?,
        }
    }
    Ok(out.flush()?)
}

fn complete(cells: &[u8], out: &mut impl Write) -> Result<()> {
    let lines = [(0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2)];
    let count = |player| {
        lines.iter().filter(|(first, step)| (0..3).all(|k| cells[first + k * step] == player)).count()
    };
    let verdict = match (count(b'1'), count(b'0')) {
        (1, 0) => "X Wins",
        (0, 1) => "O Wins",
        (1, 1) => "Both Win",
        _ => "No One Wins",
    };
    Ok(writeln!(out, "{verdict}")?)
}

fn scaleable(mut rows: Vec<Vec<u8>>, g: isize, out: &mut impl Write) -> Result<()> {
    let verdict = match mark_path(&mut rows, g) {
        Some(b'X') => "The winner is X.",
        Some(_) => "The winner is O.",
        None if rows.iter().any(|row| row.contains(&b' ')) => "The game isn't over yet!",
        None => "The game ended in a draw!",
    };
    for row in rows {
        out.write_all(&row)?;
        out.write_all(b"\n")?;
    }
    Ok(writeln!(out, "{verdict}")?)
}

/// Marks the first path, and returns its player.
fn mark_path(rows: &mut [Vec<u8>], g: isize) -> Option<u8> {
    let n = rows.len() as isize;
    for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
        let player = rows[row as usize][column as usize];
        for (down, right, mark) in [(0, 1, b'-'), (1, 0, b'|'), (1, 1, b'\\'), (1, -1, b'/')] {
            let cells = (0..g).map(|k| ((row + k * down) as usize, (column + k * right) as usize));
            if player != b' '
                && cells.clone().all(|(r, c)| rows.get(r).and_then(|row| row.get(c)) == Some(&player))
            {
                cells.for_each(|(r, c)| rows[r][c] = mark);
                return Some(player);
            }
        }
    }
    None
}
