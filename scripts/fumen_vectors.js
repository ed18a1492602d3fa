#!/usr/bin/env node
// Prints random fumens, and the field of each page as the npm package tetris-fumen decodes it.
//
//   npm install --prefix ~/fumen tetris-fumen@1.1.3
//   NODE_PATH=~/fumen/node_modules scripts/fumen_vectors.js > tests/data/fumens.txt
//
// An argument sets the number of fumens. Each line has a fumen, and then one word per page: its rows as
// hexadecimal numbers, from the floor up and with commas between them. Bit 0 is the left column.

const { decoder, encoder, Field } = require("tetris-fumen");

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const COMMENTS = ["", "T-spin here", "100% & more?", "\u958b\u5e55", "x".repeat(90)];

let state = 1;
const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
const choose = (items) => items[below(items.length)];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

// A gap of up to four cells, so that pieces often clear lines.
function randomRow() {
  const gap = 1 + below(4);
  const start = below(11 - gap);
  return times(10, (x) => (x >= start && x < start + gap ? "_" : choose("IOTSZJLX"))).join("");
}

// A piece that clears a line if one of a few tries does.
function randomPiece(field) {
  let piece;
  for (let tries = 0; tries < 60; tries++) {
    const rotation = choose(["spawn", "right", "reverse", "left"]);
    const tried = { type: choose("IOTSZJL"), rotation, x: below(10), y: below(12) };
    if (!field.canFill(tried)) continue;
    piece = tried;
    const after = field.copy();
    after.fill(piece);
    if (rows(after).includes(1023)) break;
  }
  return piece;
}

function version115() {
  const pages = [];
  const newField = () => Field.create(times(below(7), randomRow).join(""), choose([randomRow(), "_".repeat(10)]));
  // Over 64 pages without an edit need a second count of unchanged fields.
  const isLong = below(40) === 0;
  for (let count = isLong ? 70 : 1 + below(6); pages.length < count; ) {
    const page = { comment: below(4) === 0 ? choose(COMMENTS) : undefined };
    if (pages.length === 0 || (!isLong && below(5) === 0)) page.field = newField();
    page.flags = { lock: below(6) > 0, rise: below(4) === 0, mirror: below(4) === 0 };
    pages.push(page);
    if (below(isLong ? 10 : 1) === 0) page.operation = randomPiece(decoder.decode(encoder.encode(pages)).pop().field);
  }
  return encoder.encode(pages);
}

// The package reads this version but does not write it. It has 22 rows, of which the last is below the floor.
function version110() {
  const number = (value, length) => times(length, (i) => DIGITS[Math.floor(value / 64 ** i) % 64]).join("");
  const run = (colour, length) => number((8 + colour) * 220 + length - 1, 2);
  const cells = [...times(3, randomRow).join("")].map((cell) => run("_ILOZTJSX".indexOf(cell), 1));
  // Each piece floats in four rows of its own.
  const action = (page) => {
    const pivot = (2 + 4 * page) * 10 + 2 + below(6);
    return number(1 + below(7) + 8 * below(4) + 32 * (pivot + 220 * below(4)), 3);
  };
  return `v110@${run(0, 190)}${cells.join("")}${action(3)}${run(0, 220)}${number(2, 1)}${action(1)}${action(0)}AAA`;
}

function rows(field) {
  const found = times(23, (y) => times(10, (x) => (field.at(x, y) === "_" ? 0 : 1 << x)).reduce((a, b) => a | b));
  while (found.length > 1 && found.at(-1) === 0) found.pop();
  return found;
}

for (let index = 0; index < Number(process.argv[2] ?? 100); index++) {
  const fumen = index % 10 === 9 ? version110() : version115();
  const pages = decoder.decode(fumen).map((page) => rows(page.field).map((row) => row.toString(16)).join(","));
  console.log(fumen, ...pages);
}
