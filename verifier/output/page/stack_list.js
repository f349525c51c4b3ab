"use strict";
// Lists the units of the stack that is tapped, from the data on its counters. It needs only camera.js and base.css.
class StackList {
  // Clear this while a tap on the map means something else. The U key still works.
  isEnabled = true;

  static element(name, className, ...children) {
    const made = Object.assign(document.createElement(name), { className });
    made.append(...children);
    return made;
  }

  constructor(map, camera) {
    Object.assign(this, { map, camera, hex: null });
    const { element } = StackList;
    const button = (sign, title, onclick) =>
      Object.assign(element("button", "", sign), { type: "button", title, ariaLabel: title, onclick });
    this.heading = element("h2", "");
    this.rows = element("ul", "");
    const buttons = [
      button("‹", "Previous stack (Shift and U)", () => this.turn(-1)),
      button("›", "Next stack (U)", () => this.turn(1)),
      button("✕", "Close (Esc)", () => this.close()),
    ];
    this.panel = element("section", "stack-list", element("div", "", this.heading, ...buttons), this.rows);
    Object.assign(this.panel, { hidden: true, ariaLabel: "Units in this hex", ariaLive: "polite" });
    map.after(this.panel);
    this.outline = this.shape("use", { href: "#hex", class: "listed" });
    this.redrawn = new MutationObserver(() => this.refresh());
    map.addEventListener("tap", (event) => this.onTap(event.detail.point));
    addEventListener("keydown", (event) => this.onKey(event));
  }

  shape(name, attributes) {
    const made = document.createElementNS(this.map.namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    return made;
  }

  // By column, and then down it.
  stacks() {
    const all = [...this.map.querySelectorAll(".stack")].map((group) => {
      const [x, y] = group.dataset.at.split(" ").map(Number);
      return { group, x, y, name: group.dataset.hex, terrain: group.dataset.terrain };
    });
    return all.sort(StackList.inOrder);
  }

  static inOrder(one, other) {
    return one.x - other.x || one.y - other.y;
  }

  nearest([x, y], reach = Infinity) {
    const away = (stack) => Math.hypot(stack.x - x, stack.y - y);
    return this.stacks()
      .sort((one, other) => away(one) - away(other))
      .find((stack) => away(stack) <= reach);
  }

  // The whole hex counts, and on a small map whatever a fingertip covers.
  onTap(point) {
    if (!this.isEnabled) return;
    const stack = this.nearest(point, Math.max(36, 16 / this.camera.scale));
    if (stack) this.open(stack);
    else this.close();
  }

  onKey(event) {
    if (Camera.isKeyTaken(event)) return;
    if (event.key.toLowerCase() === "u") this.turn(event.shiftKey ? -1 : 1);
    else if (event.key === "Escape" && this.hex) this.close();
    else return;
    event.preventDefault();
  }

  // To the next stack or the one before. The first is the one nearest the middle of the view.
  turn(way) {
    const all = way > 0 ? this.stacks() : this.stacks().reverse();
    const stack = this.hex
      ? (all.find((each) => way * StackList.inOrder(each, this.hex) > 0) ?? all[0])
      : this.nearest([this.camera.x, this.camera.y]);
    if (!stack) return;
    this.camera.keepInView([stack.x - 40, stack.y - 40, 80, 80]);
    this.open(stack);
  }

  open(stack) {
    this.hex = stack;
    this.panel.hidden = false;
    this.panel.classList.toggle("on-the-right", stack.x < this.camera.x);
    this.outline.setAttribute("transform", `translate(${stack.x} ${stack.y}) scale(1.13)`);
    this.redrawn.observe(this.map, { childList: true, subtree: true });
    this.refresh();
    this.rows.scrollTop = 0;
  }

  close() {
    this.hex = null;
    this.panel.hidden = true;
    this.redrawn.disconnect();
    this.outline.remove();
  }

  // The list stays with its hex while the map is redrawn.
  refresh() {
    const { element } = StackList;
    const { name, terrain } = this.hex;
    const stack = this.stacks().find((each) => StackList.inOrder(each, this.hex) === 0);
    const counters = [...(stack?.group.querySelectorAll(".counter") ?? [])];
    const carrierOf = (counter) => counters.find((each) => each.dataset.unit === counter.dataset.carrier);
    const rows = counters
      .filter((counter) => !carrierOf(counter))
      .flatMap((counter) => [
        this.row(counter, ""),
        ...counters.filter((each) => carrierOf(each) === counter).map((each) => this.row(each, "carried")),
      ]);
    this.heading.replaceChildren(name, " ", element("small", "", terrain ?? ""));
    this.rows.replaceChildren(...(rows.length ? rows : [element("li", "", "No unit is here now.")]));
    const lowest = this.map.querySelector(".stack"); // under the counters, it hides nothing
    if (lowest) lowest.before(this.outline);
    else this.map.append(this.outline);
    this.redrawn.takeRecords(); // of the outline
  }

  row(counter, className) {
    const { element } = StackList;
    const { unit, side, label, state, weapons } = counter.dataset;
    const picture = this.shape("svg", { class: "swatch", viewBox: "-28 -28 56 56", "aria-hidden": true });
    picture.append(this.shape("g", { class: counter.getAttribute("class") }));
    picture.firstChild.append(...counter.cloneNode(true).children);
    const words = element("div", "", element("p", "", element("b", "", unit), ` ${side} ${label}`));
    if (state) words.append(element("p", "state", state));
    if (weapons) words.append(element("p", "", weapons));
    return element("li", className, picture, words);
  }
}
