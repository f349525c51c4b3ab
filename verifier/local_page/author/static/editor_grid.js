// The hexes of the map that is being edited, and the lines between them.
import { HexGrid } from "./hexes.js";

export const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
export const between = (one, other, share = 0.5) => [
  one[0] + (other[0] - one[0]) * share,
  one[1] + (other[1] - one[1]) * share,
];
export const nearestTo = (point, items, placeOf = (item) => item) =>
  items.reduce((best, item) => (apart(placeOf(item), point) < apart(placeOf(best), point) ? item : best));

export function distanceToLine(point, [start, end]) {
  const [right, down] = [end[0] - start[0], end[1] - start[1]];
  const share =
    ((point[0] - start[0]) * right + (point[1] - start[1]) * down) / (right * right + down * down);
  return apart(point, between(start, end, Math.min(Math.max(share, 0), 1)));
}

export class EditorGrid {
  constructor({ centres, omitted } = { centres: {}, omitted: [] }) {
    this.grid = new HexGrid(centres);
    this.omitted = new Set(omitted);
  }

  has(name) {
    return this.grid.centres.has(name) && !this.omitted.has(name);
  }

  centre(name) {
    return this.grid.centre(name);
  }

  at(x, y) {
    const name = this.atOrOmitted(x, y);
    return this.has(name) ? name : null;
  }

  atOrOmitted(x, y) {
    return this.grid.at([x, y]) ?? null;
  }

  outline(names, scale = 1) {
    return [...names].map((name) => (this.centre(name) ? this.grid.outline(name, scale) : "")).join("");
  }

  // The six sides of a hex: the ends of each, and the hex beyond it, if the map has one.
  sidesOf(name) {
    const [centre, corners] = [this.centre(name), this.grid.corners(name)];
    return corners.map((corner, index) => {
      const ends = [corner, corners[(index + 1) % 6]];
      return { ends, beyond: this.at(...between(centre, between(...ends), 2)) };
    });
  }

  // Where the hexside between two hexes begins and ends; undefined if they do not touch.
  endsOf([one, other]) {
    return this.sidesOf(one).find(({ beyond }) => beyond === other)?.ends;
  }

  // As its two hexes; null off the map, and at its edge.
  hexsideNear(point) {
    const name = this.at(...point);
    const side = name && nearestTo(point, this.sidesOf(name), ({ ends }) => between(...ends));
    return side?.beyond ? [name, side.beyond] : null;
  }

  boxRound(names) {
    const corners = names.flatMap((name) => this.grid.corners(name));
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
  }
}
