// Works out where a picture lies under the map. A point is { centre, pixel }: a hex's centre on the map and
// on the picture.
import { apart } from "./editor_grid.js";

const MOST_STRETCH = 1.25;

const difference = (one, other) => [one[0] - other[0], one[1] - other[1]];

export function through(matrix, [x, y]) {
  const point = matrix.transformPoint({ x, y });
  return [point.x, point.y];
}

// From pixels to the map, by three hexes: it may be stretched, turned or mirrored. Null if they lie in a
// line.
export function byThree(points) {
  const [pixels, centres] = ["pixel", "centre"].map((key) => {
    const [first, second, third] = points.map((point) => point[key]);
    return new DOMMatrix([...difference(second, first), ...difference(third, first), ...first]);
  });
  const isSpread = ({ a, b, c, d }) => Math.abs(a * d - b * c) > 1e-3 * (a * a + b * b + c * c + d * d);
  return isSpread(pixels) && isSpread(centres) ? centres.multiply(pixels.inverse()) : null;
}

// By two, it is only scaled and turned.
export function byTwo([first, second], isMirrored) {
  const aside = (key, sense) => {
    const [right, down] = difference(second[key], first[key]);
    return [first[key][0] - sense * down, first[key][1] + sense * right];
  };
  return byThree([first, second, { centre: aside("centre", 1), pixel: aside("pixel", isMirrored ? -1 : 1) }]);
}

// Where hexes lie in rows, and are numbered from the top left, the map is the picture's mirror image. Two
// hexes fit either way, so this asks which way puts more of the map on the picture, and lies squarer to it.
export function looksMirrored(points, [width, height], centres) {
  const merit = (isMirrored) => {
    const matrix = byTwo(points, isMirrored);
    const back = matrix.inverse();
    const covered = centres
      .map((centre) => through(back, centre))
      .filter(([x, y]) => x >= 0 && y >= 0 && x <= width && y <= height);
    return covered.length / centres.length - Math.abs(Math.sin(2 * Math.atan2(matrix.b, matrix.a)));
  };
  return merit(true) > merit(false) + 0.05;
}

// No scanner does this, so a hex has been given the wrong name.
export function isDistorted(matrix) {
  const lengths = [0, 30, 60, 90, 120, 150].map((degrees) =>
    apart(through(matrix.rotate(degrees), [1, 0]), through(matrix, [0, 0])),
  );
  return Math.max(...lengths) > MOST_STRETCH * Math.min(...lengths);
}
