"use strict";
// Pans and zooms an svg.map: by pointer, wheel, keys, and any [data-zoom] buttons beside it. It needs no other script.
// The svg gets a "tap" event for a click or tap that was no drag or pinch, and a "look" event when the view is set.
class Camera {
  // While this is set, the main button and one finger are left to whoever draws on the map.
  isDrawing = false;

  static clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
  }

  // Whether a key belongs to a field, a dialog or the browser. A control marked data-passes-keys keeps none.
  static isKeyTaken(event) {
    const { target, key } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return true;
    if (document.querySelector("dialog:modal") || target.closest?.("dialog[open]")) return true;
    if (!target.matches?.("input, textarea, select, [contenteditable]")) return false;
    if (target.matches("[data-passes-keys], [type=checkbox], [type=button]")) return false;
    return target.matches("[type=radio], [type=range]") ? key.length > 1 : true;
  }

  constructor(map) {
    const { x, y, width, height } = map.viewBox.baseVal;
    Object.assign(this, { map, whole: [x, y, width, height], fingers: new Map(), press: null });
    this.showAll();
    map.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    map.addEventListener("pointerdown", (event) => this.onPress(event));
    map.addEventListener("pointermove", (event) => this.onDrag(event));
    map.addEventListener("pointerup", (event) => this.onRelease(event));
    map.addEventListener("pointercancel", (event) => this.onRelease(event));
    map.addEventListener("contextmenu", (event) => {
      if (this.isDrawing) event.preventDefault(); // the other button pans
    });
    const zooms = { in: () => this.zoom(1.4), out: () => this.zoom(1 / 1.4), all: () => this.showAll() };
    for (const button of map.parentElement.querySelectorAll("[data-zoom]"))
      button.onclick = zooms[button.dataset.zoom];
    addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => this.refresh()).observe(map);
  }

  // In pixels of the screen to one of the map.
  scaleFor(width, height) {
    return Math.min(this.map.clientWidth / width, this.map.clientHeight / height) || 1;
  }

  look(x, y, scale) {
    const [left, top, width, height] = this.whole;
    const least = this.scaleFor(width, height);
    this.scale = Camera.clamp(scale, least, Math.max(least, 5));
    this.isWhole = this.scale === least;
    const across = (this.map.clientWidth || width) / this.scale;
    const down = (this.map.clientHeight || height) / this.scale;
    const within = (at, start, length, seen) =>
      seen >= length ? start + length / 2 : Camera.clamp(at, start + seen / 2, start + length - seen / 2);
    this.x = within(x, left, width, across);
    this.y = within(y, top, height, down);
    this.seen = [this.x - across / 2, this.y - down / 2, across, down];
    this.map.setAttribute("viewBox", (this.isWhole ? this.whole : this.seen).join(" "));
    this.map.dispatchEvent(new CustomEvent("look"));
  }

  // For a map that has changed its size. A close view stays where it is.
  setBounds(bounds) {
    this.whole = [...bounds];
    this.refresh();
  }

  refresh() {
    if (this.isWhole) this.showAll();
    else this.look(this.x, this.y, this.scale);
  }

  // Where a pointer's event is, in the map's own units.
  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.map.getScreenCTM().inverse());
    return [x, y];
  }

  showAll() {
    this.look(0, 0, 0);
  }

  pan(right, down) {
    this.look(this.x + right / this.scale, this.y + down / this.scale, this.scale);
  }

  // The point under the pointer stays where it is.
  zoom(factor, clientX, clientY) {
    const frame = this.map.getBoundingClientRect();
    const right = clientX === undefined ? 0 : clientX - frame.x - frame.width / 2;
    const down = clientY === undefined ? 0 : clientY - frame.y - frame.height / 2;
    const before = this.scale;
    this.look(this.x, this.y, before * factor);
    this.pan(right * (this.scale / before - 1), down * (this.scale / before - 1));
  }

  closeIn([x, y, width, height]) {
    this.look(x + width / 2, y + height / 2, Math.min(1.7, this.scaleFor(width + 220, height + 170)));
  }

  keepInView([x, y, width, height]) {
    const [left, top, across, down] = this.seen;
    if (x < left || y < top || x + width > left + across || y + height > top + down) {
      this.look(x + width / 2, y + height / 2, Math.min(this.scale, this.scaleFor(width + 40, height + 40)));
    }
  }

  onWheel(event) {
    event.preventDefault();
    this.zoom(
      Math.exp(-Camera.clamp(event.deltaY * (event.deltaMode ? 30 : 1), -120, 120) / 400),
      event.clientX,
      event.clientY,
    );
  }

  onPress(event) {
    const isMain = event.button === 0;
    if (event.button === 2 && !this.isDrawing) return; // the browser's menu would keep the release
    this.fingers.set(event.pointerId, { clientX: event.clientX, clientY: event.clientY, isMain });
    this.press = isMain && this.fingers.size === 1 ? event : null; // which may yet be a tap
    this.map.setPointerCapture(event.pointerId);
  }

  onDrag(event) {
    const finger = this.fingers.get(event.pointerId);
    if (!finger) return;
    const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    if (this.press && apart(this.press, event) < (event.pointerType === "mouse" ? 5 : 12)) return; // hands shake
    this.press = null;
    const other = [...this.fingers.values()].find((each) => each !== finger);
    if (other) {
      this.zoom(apart(event, other) / apart(finger, other), other.clientX, other.clientY);
    } else if (!(this.isDrawing && finger.isMain)) {
      this.pan(finger.clientX - event.clientX, finger.clientY - event.clientY);
    }
    Object.assign(finger, { clientX: event.clientX, clientY: event.clientY });
  }

  onRelease(event) {
    const isTap = event.type === "pointerup" && this.press?.pointerId === event.pointerId;
    this.fingers.delete(event.pointerId);
    this.press = null;
    if (!isTap) return;
    // The event's own target is the svg, which has captured the pointer.
    const element = document.elementFromPoint(event.clientX, event.clientY) ?? this.map;
    const detail = { point: this.pointAt(event), element, shiftKey: event.shiftKey };
    this.map.dispatchEvent(new CustomEvent("tap", { detail }));
  }

  onKey(event) {
    if (Camera.isKeyTaken(event) || !this.map.clientWidth) return;
    const action = {
      "+": () => this.zoom(1.4),
      "=": () => this.zoom(1.4),
      "-": () => this.zoom(1 / 1.4),
      0: () => this.showAll(),
      w: () => this.pan(0, -80),
      a: () => this.pan(-80, 0),
      s: () => this.pan(0, 80),
      d: () => this.pan(80, 0),
    }[event.key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  }
}
