// Turns the points of a drag into the hexsides that were meant.
import { apart, between, nearestTo } from "./editor_grid.js";

// A hex whose centre the pointer never came nearer to than this was only cut across at a corner.
const CLIPPED = 20;
const CLICK = 22; // a drag that stays this near its start is a click
const CLOSED = 100; // a drag that ends this near its start is a loop

// The hexes inside a drag that ends where it began. It may run off the map, to take in an edge.
export function enclosedBy(trail, hexes) {
  if (apart(trail[0], trail.at(-1)) > CLOSED) return [];
  const loop = new Path2D(`M${trail.join(" ")}Z`);
  const context = document.createElement("canvas").getContext("2d");
  return [...hexes.grid.centres]
    .filter(([, centre]) => context.isPointInPath(loop, ...centre))
    .map(([name]) => name);
}

// From corner to corner, always by the corner that is nearest the pointer. Those regions are triangles that
// meet at the centres of hexes, so the line has no gaps. A step that is taken back is dropped, so it has no
// spurs either: the hand may stray by up to half a hex.
export class AlongStroke {
  corners = [];

  constructor(hexes, point) {
    Object.assign(this, { hexes, first: point, reach: 0 });
    this.add(point);
  }

  add(point) {
    this.reach = Math.max(this.reach, apart(point, this.first));
    const name = this.hexes.atOrOmitted(...point);
    if (!name) return;
    const ring = this.hexes.grid.corners(name);
    const corner = nearestTo(point, ring);
    const last = this.corners.at(-1);
    const from = last ? ring.findIndex((each) => apart(each, last) < 1) : -1;
    if (from < 0) return this.stepTo(corner); // the start, or the way back from off the map
    // Over the very centre, it can be more than one corner away.
    const ahead = (ring.indexOf(corner) - from + 6) % 6;
    const [turn, count] = ahead <= 3 ? [1, ahead] : [5, 6 - ahead];
    for (let step = 1; step <= count; step++) this.stepTo(ring[(from + turn * step) % 6]);
  }

  stepTo(corner) {
    if (this.corners.length > 1 && apart(this.corners.at(-2), corner) < 1) this.corners.pop();
    else this.corners.push(corner);
  }

  get hexsides() {
    if (this.reach < CLICK) return [this.hexes.hexsideNear(this.first)].filter(Boolean);
    return this.corners
      .slice(1)
      .map((corner, index) => this.sideBetween(this.corners[index], corner))
      .filter(Boolean);
  }

  sideBetween(one, other) {
    const [x, y] = between(one, other);
    const [right, down] = [(other[1] - one[1]) / 2, (one[0] - other[0]) / 2];
    const side = [this.hexes.at(x + right, y + down), this.hexes.at(x - right, y - down)];
    const ends = side.every(Boolean) && this.hexes.endsOf(side);
    return ends && ends.every((end) => Math.min(apart(end, one), apart(end, other)) < 1) ? side : null;
  }

  get lines() {
    return this.hexsides.map((side) => this.hexes.endsOf(side));
  }
}

// From hex to hex.
export class AcrossStroke {
  visits = []; // { name, nearest }

  constructor(hexes, point) {
    Object.assign(this, { hexes, first: point, reach: 0 });
    this.add(point);
  }

  add(point) {
    this.reach = Math.max(this.reach, apart(point, this.first));
    const { hexes, visits } = this;
    const name = hexes.at(...point);
    if (!name) return;
    if (name !== visits.at(-1)?.name) {
      while (
        visits.length > 1 &&
        visits.at(-1).nearest > CLIPPED &&
        hexes.endsOf([visits.at(-2).name, name])
      ) {
        visits.pop();
      }
      if (name === visits.at(-2)?.name) visits.pop();
      else visits.push({ name, nearest: Infinity });
    }
    visits.at(-1).nearest = Math.min(visits.at(-1).nearest, apart(point, hexes.centre(name)));
  }

  get hexsides() {
    if (this.reach < CLICK) return [this.hexes.hexsideNear(this.first)].filter(Boolean);
    const pairs = this.visits.slice(1).map(({ name }, index) => [this.visits[index].name, name]);
    return pairs.filter((pair) => this.hexes.endsOf(pair));
  }

  get lines() {
    return this.hexsides.map((side) => side.map((name) => this.hexes.centre(name)));
  }
}
