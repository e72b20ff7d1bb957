const { winner } = require("./game.js");

for (const cells of require("fs").readFileSync(0, "utf8").trim().split("\n")) {
  const won = winner(cells.match(/.{15}/g));
  console.log(won ? `${won.toLowerCase()}-wins` : cells.includes(".") ? "not-over" : "draw");
}
