// Shows each stroke until the map has it. It is a canvas, since any change to an SVG beside a full map costs
// a frame.
const INK = "#123f9e";
const REACH = 130; // how far from the pointer a stroke can change

function pixelsRound(points, matrix) {
  const bound = (pick, margin) => {
    const [x, y] = ["x", "y"].map(
      (axis) => points.reduce((most, point) => pick(most, point[axis]), points[0][axis]) + margin,
    );
    const pixel = matrix.transformPoint({ x, y });
    return [Math.round(pixel.x), Math.round(pixel.y)];
  };
  const [[left, top], [right, bottom]] = [bound(Math.min, -REACH), bound(Math.max, REACH)];
  return [left, top, right - left, bottom - top];
}

export class StrokeSheet {
  #shapes = new Set();
  #due = null; // the points round which it must be drawn anew; among them undefined, for everywhere

  constructor(canvas, map) {
    Object.assign(this, { canvas, map });
    map.addEventListener("look", () => {
      if (this.#shapes.size) this.#update();
    });
  }

  // `data()` gives the data of a path, in the map's units. With a `width` it is a line, and otherwise it is
  // filled.
  add({ colour, width, data }) {
    const shape = { colour, width, data };
    this.#shapes.add(shape);
    this.#update();
    const remove = () => {
      this.#shapes.delete(shape);
      this.#update();
    };
    return { update: (near) => this.#update(near), remove };
  }

  #update(near) {
    if (!this.#due) requestAnimationFrame(() => this.#draw());
    (this.#due ??= []).push(near);
  }

  #draw() {
    const [canvas, points] = [this.canvas, this.#due];
    this.#due = null;
    const box = canvas.getBoundingClientRect();
    const [across, down] = [box.width, box.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    const context = canvas.getContext("2d");
    const { a, b, c, d, e, f } = this.map.getScreenCTM();
    const matrix = new DOMMatrix()
      .scale(devicePixelRatio)
      .multiply(new DOMMatrix([a, b, c, d, e - box.x, f - box.y]));
    const part = points.includes(undefined) ? [0, 0, across, down] : pixelsRound(points, matrix);
    context.save();
    context.beginPath();
    context.rect(...part);
    context.clip();
    context.clearRect(...part);
    context.setTransform(matrix);
    Object.assign(context, { lineCap: "round", lineJoin: "round", globalAlpha: 0.85 });
    for (const { colour, width, data } of this.#shapes) {
      const path = new Path2D(data());
      context.fillStyle = colour || "#19b5d1";
      if (!width) context.fill(path);
      Object.assign(context, { strokeStyle: INK, lineWidth: width ? width + 3 : 1.5 }).stroke(path);
      if (width) Object.assign(context, { strokeStyle: context.fillStyle, lineWidth: width }).stroke(path);
    }
    context.restore();
  }
}
