// Where the hexes of a drawn map lie. Their centres come from `hex_centres`; the size is that of geometry.py.
const COLUMN = 56.25;
const HALF_HEIGHT = 32.25;
const RADIUS = (2 * COLUMN) / 3;
const CORNERS = [
  [1, -1],
  [2, 0],
  [1, 1],
  [-1, 1],
  [-2, 0],
  [-1, -1],
].map(([x, y]) => [(x * RADIUS) / 2, y * HALF_HEIGHT]);

const cellOf = ([x, y]) => [Math.round(x / COLUMN), Math.round(y / HALF_HEIGHT)];

export class HexGrid {
  constructor(centres) {
    this.centres = new Map(Object.entries(centres));
    this.names = new Map([...this.centres].map(([name, centre]) => [String(cellOf(centre)), name]));
  }

  // The name of the hex under a point of the map; undefined off the map.
  at(point) {
    const [column, height] = cellOf(point);
    let nearest;
    let least = RADIUS;
    for (const across of [-1, 0, 1]) {
      for (const down of [-1, 0, 1]) {
        const name = this.names.get(String([column + across, height + down]));
        const centre = this.centres.get(name);
        const apart = centre ? Math.hypot(centre[0] - point[0], centre[1] - point[1]) : Infinity;
        if (apart <= least) [nearest, least] = [name, apart];
      }
    }
    return nearest;
  }

  centre(name) {
    return this.centres.get(name);
  }

  corners(name, scale = 1) {
    const [x, y] = this.centre(name);
    return CORNERS.map(([right, down]) => [x + right * scale, y + down * scale]);
  }

  // As the data of a path.
  outline(name, scale = 1) {
    return `M${this.corners(name, scale).join(" ")}z`;
  }
}
