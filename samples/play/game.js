// A game's own win check, which tries five cells from each stone. It is right where an overline wins.
const DIRECTIONS = [[0, 1], [1, 0], [1, 1], [1, -1]];

/**
 * @param {string[]} board The rows.
 * @returns {string | undefined} "X", "O" or nothing.
 */
exports.winner = (board) => {
  for (const [row, cells] of board.entries()) {
    for (const [column, stone] of [...cells].entries()) {
      const isLine = ([down, right]) => [1, 2, 3, 4].every((k) => board[row + k * down]?.[column + k * right] === stone);
      if (stone !== "." && DIRECTIONS.some(isLine)) return stone;
    }
  }
};
