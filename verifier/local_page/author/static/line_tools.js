// The tools that draw and erase on hexsides.
import { editor } from "./editor.js";
import { distanceToLine } from "./editor_grid.js";
import { AcrossStroke, AlongStroke } from "./strokes.js";

const ERASER_REACH = 11;

const named = (sides) => sides.map((side) => side.join("-"));
const asPath = (lines) => lines.map((line) => `M${line.join(" ")}`).join("");
const isSame = (one, other) => one.every((name) => other.includes(name));

function lineOf(use, side) {
  return use === "across" ? side.map((name) => editor.hexes.centre(name)) : editor.hexes.endsOf(side);
}

function cursorFor(use) {
  return ({ x, y }) => {
    const side = editor.hexes.hexsideNear([x, y]);
    return side && lineOf(use, side);
  };
}

const preview = (colour, width, lines) => editor.strokes.add({ colour, width, data: () => asPath(lines()) });

export function lineTool({ use, kind, words, colour }) {
  let stroke, shown;
  return {
    hint:
      use === "across"
        ? `Drag from hex to hex to draw a ${words}.`
        : `Drag along the hexsides to draw a ${words}, or click on one. Drag back to shorten it.`,
    isStroke: true,
    cursor: cursorFor(use),
    start({ x, y }) {
      const own = (stroke = new (use === "across" ? AcrossStroke : AlongStroke)(editor.hexes, [x, y]));
      shown = preview(colour, 7, () => own.lines);
    },
    move({ x, y }) {
      stroke.add([x, y]);
      shown.update({ x, y });
    },
    end: () => editor.edit("draw-line", { kind, hexsides: named(stroke.hexsides) }).finally(shown.remove),
    cancel: () => shown.remove(),
  };
}

export function spanTool({ kind, words }) {
  return {
    hint: `Click on a hexside to put a ${words} there, and again to take it away.`,
    cursor: cursorFor("along"),
    tap({ x, y }) {
      const side = editor.hexes.hexsideNear([x, y]);
      if (!side) return;
      const isThere = editor.view.lines[kind]?.some((each) => isSame(each, side));
      if (isThere) editor.edit("erase-lines", { lines: { [kind]: named([side]) } });
      else editor.edit("draw-line", { kind, hexsides: named([side]) });
    },
  };
}

// The middle part of a line: at its ends it meets others, which were not meant.
function middleOf([[x0, y0], [x1, y1]]) {
  return [0.4, 0.6].map((share) => [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share]);
}

export function eraser() {
  let byHex, taken, shown, first;
  const index = () => {
    const found = new Map();
    for (const [kind, sides] of Object.entries(editor.view.lines)) {
      const use = editor.view.palette.find((item) => item.kind === kind)?.use;
      for (const side of sides) {
        const item = { kind, side, use };
        for (const name of side) found.set(name, [...(found.get(name) ?? []), item]);
      }
    }
    return found;
  };
  const near = ({ x, y, hex }, part, reach) => {
    const measured = (byHex.get(hex) ?? []).map((item) => [
      distanceToLine([x, y], part(lineOf(item.use, item.side))),
      item,
    ]);
    return measured.filter(([distance]) => distance <= reach).sort(([one], [other]) => one - other);
  };
  return {
    hint: "Click on a line, or drag along it, to erase it.",
    isStroke: true,
    cursor: cursorFor("along"),
    start(spot) {
      const own = new Set();
      [byHex, taken, first] = [index(), own, spot];
      shown = preview("#fff", 12, () => [...own].map(({ use, side }) => lineOf(use, side)));
    },
    move(spot) {
      if (Math.hypot(spot.x - first.x, spot.y - first.y) < 5) return; // it may yet be a click
      for (const [, item] of near(spot, middleOf, ERASER_REACH)) taken.add(item);
      shown.update(spot);
    },
    end() {
      const items = taken.size
        ? [...taken]
        : near(first, (line) => line, 2 * ERASER_REACH)
            .slice(0, 1)
            .map(([, item]) => item);
      const lines = {};
      for (const { kind, side } of items) (lines[kind] ??= []).push(side.join("-"));
      editor.edit("erase-lines", { lines }).finally(shown.remove);
    },
    cancel: () => shown.remove(),
  };
}
