#!/usr/bin/env node
// Prints tests/data/tetrio-attacks.txt: random clears, and the attacks that the engine of halp1/triangle sends for them.
//
//     node scripts/attack_vectors.js ENGINE > tests/data/tetrio-attacks.txt
//
// ENGINE is that project's src/engine as a module that Node.js can load.

const path = require("path");

if (process.argv.length !== 3) {
  console.error("usage: attack_vectors.js ENGINE");
  process.exit(2);
}
const { Engine } = require(path.resolve(process.argv[2]));

const GAMES = 60;
const LOCKS_PER_GAME = 120;
const SPINS = ["none", "mini", "normal"];

let state = 1;
function below(count) {
  state = (state * 48271) % 2147483647;
  return state % count;
}

/** An engine with the settings of TETR.IO's league in season 2. */
function newEngine() {
  const fixed = (value) => ({ value, increase: 0, marginTime: 0 });
  return new Engine({
    queue: { type: "7-bag", seed: 1, minLength: 10 },
    board: { width: 10, height: 20, buffer: 20 },
    kickTable: "SRS+",
    options: { spinBonuses: "all-mini+", comboTable: "multiplier", garbageTargetBonus: "none", clutch: true },
    gravity: fixed(0),
    garbage: {
      cap: { ...fixed(8), absolute: 0, max: 40 },
      messiness: { change: 1, within: 0, nosame: false, timeout: 0, center: false },
      garbage: { speed: 20, holeSize: 1 },
      multiplier: { value: 1, increase: 0.008, marginTime: 10800 },
      seed: 1,
      boardWidth: 10,
      rounding: "down",
      openerPhase: 14,
      specialBonus: true,
    },
    handling: { arr: 0, das: 6, dcd: 0, sdf: 41, irs: "off", ihs: "off" },
    pc: { garbage: 5, b2b: 1 },
    b2b: { chaining: false, charging: { at: 4, base: 3 } },
    misc: { movement: { lockResets: 15, lockTime: 30 }, allowed: { spin180: true, hardDrop: true, hold: true } },
  });
}

/** Locks an upright I in the left column, on a board where that makes this clear. Returns the attacks. */
function lock(engine, { lines, spin, perfect, garbage }) {
  const rows = engine.board.state;
  rows.forEach((row) => row.fill(null));
  const cell = (y) => ({ mino: garbage && y === 0 ? "gb" : "o", connections: 0 });
  for (let y = 0; y < lines; y++) rows[y] = rows[y].map((_, x) => (x > 0 ? cell(y) : null));
  if (!perfect) rows[4][9] = cell(4);

  engine.initiatePiece("i");
  engine.falling.rotation = 1;
  engine.falling.location = [0 - engine.falling.blocks[0][0], 3];
  // A perfect clear of fewer than four lines needs a piece that lies within them.
  if (perfect) engine.falling.states = engine.falling.states.with(1, engine.falling.blocks.map(([x, y]) => [x, Math.max(y, 4 - lines)]));
  engine.lastSpin = SPINS[spin];
  const result = engine.hardDrop();
  if (result.lines !== lines || result.spin !== SPINS[spin] || engine.board.perfectClear !== perfect) {
    throw new Error(`another clear was made: ${JSON.stringify([result, lines, spin, perfect])}`);
  }
  return result.rawGarbage;
}

console.log("# Written by scripts/attack_vectors.js, with halp1/triangle. An empty line starts a new game.");
console.log("# frame, lines, spin (none, mini, full), perfect clear, clears garbage: the attacks that are sent");
for (let game = 0; game < GAMES; game++) {
  const engine = newEngine();
  const [idlePercent, easyPercent] = [[5, 25, 55][game % 3], [5, 20, 50, 90][game % 4]];
  console.log();
  for (let count = 0, frame = 0; count < LOCKS_PER_GAME; count++) {
    for (let wait = 1 + below(300); wait > 0; wait--, frame++) engine.dynamic.garbageMultiplier.tick();
    const isEasy = below(100) < easyPercent;
    const spin = isEasy ? 0 : below(3);
    const lines = below(100) < idlePercent ? 0 : !isEasy && spin === 0 ? 4 : 1 + below(spin === 1 ? 4 : 3);
    const [perfect, garbage] = [lines > 0 && below(20) === 0, lines > 0 && below(4) === 0];
    const attacks = lock(engine, { lines, spin, perfect, garbage });
    console.log(`${frame} ${lines} ${spin} ${+perfect} ${+garbage}: ${attacks.join(" ")}`.trim());
  }
}
