"use strict";
// Shows what the replay found. All drawing comes ready-made and escaped; all other text goes in as text.
const $ = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function element(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

function fill(id, lines = []) {
  $(id).replaceChildren(...lines.map((line) => element("li", line)));
}

class Camera {
  constructor(map) {
    const { x, y, width, height } = map.viewBox.baseVal;
    Object.assign(this, { map, whole: [x, y, width, height], fingers: new Map() });
    this.showAll();
    map.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    map.addEventListener("pointerdown", (event) => {
      this.fingers.set(event.pointerId, event);
      map.setPointerCapture(event.pointerId);
    });
    map.addEventListener("pointermove", (event) => this.onDrag(event));
    for (const name of ["pointerup", "pointercancel"]) {
      map.addEventListener(name, (event) => this.fingers.delete(event.pointerId));
    }
    new ResizeObserver(() => (this.isWhole ? this.showAll() : this.look(this.x, this.y, this.scale))).observe(map);
  }

  // In pixels of the screen to one of the map.
  scaleFor(width, height) {
    return Math.min(this.map.clientWidth / width, this.map.clientHeight / height) || 1;
  }

  look(x, y, scale) {
    const [left, top, width, height] = this.whole;
    const least = this.scaleFor(width, height);
    this.scale = clamp(scale, least, Math.max(least, 5));
    this.isWhole = this.scale === least;
    const across = (this.map.clientWidth || width) / this.scale;
    const down = (this.map.clientHeight || height) / this.scale;
    const within = (at, start, length, seen) =>
      seen >= length ? start + length / 2 : clamp(at, start + seen / 2, start + length - seen / 2);
    this.x = within(x, left, width, across);
    this.y = within(y, top, height, down);
    this.seen = [this.x - across / 2, this.y - down / 2, across, down];
    this.map.setAttribute("viewBox", (this.isWhole ? this.whole : this.seen).join(" "));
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
    this.zoom(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -120, 120) / 400), event.clientX, event.clientY);
  }

  onDrag(event) {
    const before = this.fingers.get(event.pointerId);
    if (!before) return;
    this.fingers.set(event.pointerId, event);
    const other = [...this.fingers.values()].find((finger) => finger !== event);
    if (other) {
      const apart = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
      this.zoom(apart(event) / apart(before), other.clientX, other.clientY);
    } else {
      this.pan(before.clientX - event.clientX, before.clientY - event.clientY);
    }
  }
}

// How things stand at one step. It remembers what each step overwrote, so that it can go back.
class Position {
  constructor(steps) {
    Object.assign(this, { steps, index: -1, values: new Map(), overwritten: [] });
  }

  goTo(index) {
    const changed = new Set();
    const put = (pairs) => {
      for (const [key, value] of pairs) {
        this.values.set(key, value);
        changed.add(key);
      }
    };
    while (this.index < index) {
      const pairs = Object.entries(this.steps[++this.index].set ?? {});
      this.overwritten[this.index] ??= pairs.map(([key]) => [key, this.values.get(key)]);
      put(pairs);
    }
    while (this.index > index) put(this.overwritten[this.index--]);
    return changed;
  }
}

// Browsers refuse a flood of changes to the address, so in a long run of steps only the last is written.
class Address {
  spent = 0;

  write(entry) {
    clearTimeout(this.timer);
    const write = () => history.replaceState(null, "", `#${entry}`);
    if (this.spent < 70) {
      this.spent++;
      setTimeout(() => this.spent--, 10000);
      write();
    } else {
      this.timer = setTimeout(write, 350);
    }
  }

  read() {
    const digits = /^#\D*(\d+)$/.exec(location.hash);
    return digits ? Number(digits[1]) : 0;
  }
}

class Viewer {
  constructor(steps) {
    Object.assign(this, { steps, position: new Position(steps), address: new Address(), groups: new Map() });
    this.stepOf = new Map(steps.map((step, index) => [step.entry, index]));
    this.findings = [...$("findings").children];
    const onTrust = [...$("on-trust").children];
    const trusted = new Set(onTrust.map((item) => this.stepOf.get(Number(item.dataset.entry))));
    this.trusted = [...trusted].sort((one, other) => one - other);
    this.findingsOf = new Map();
    for (const finding of [...this.findings, ...onTrust]) {
      const entry = Number(finding.dataset.entry);
      if (!this.findingsOf.has(entry)) this.findingsOf.set(entry, []);
      this.findingsOf.get(entry).push(finding);
    }
    this.phases = steps.flatMap((step, index) => (step.when === steps[index - 1]?.when ? [] : [index]));
    for (const layer of ["stacks", "markers-under", "markers-over"]) $(layer).replaceChildren();
    $("slider").max = steps.length - 1;
    document.body.classList.remove("still");
    this.camera = new Camera($("map"));
    this.filter();
    this.listen();
    this.followAddress();
  }

  get index() {
    return this.position.index;
  }

  // Where each button leads; undefined if nowhere.
  targets() {
    const before = (stops) => stops.findLast((stop) => stop < this.index);
    const after = (stops) => stops.find((stop) => stop > this.index);
    return {
      "previous-trust": before(this.trusted),
      "previous-finding": before(this.stops),
      "previous-phase": before(this.phases),
      previous: this.index > 0 ? this.index - 1 : undefined,
      next: this.index < this.steps.length - 1 ? this.index + 1 : undefined,
      "next-phase": after([...this.phases, this.steps.length - 1]),
      "next-finding": after(this.stops),
      "next-trust": after(this.trusted),
    };
  }

  press(button) {
    const index = this.targets()[button];
    if (index !== undefined) this.show(index, /finding|trust/.test(button));
  }

  listen() {
    const { camera } = this;
    for (const id of Object.keys(this.targets())) {
      $(id).onclick = () => this.press(id);
    }
    $("zoom-in").onclick = () => camera.zoom(1.4);
    $("zoom-out").onclick = () => camera.zoom(1 / 1.4);
    $("zoom-fit").onclick = () => camera.showAll();
    $("slider").oninput = () => this.show($("slider").valueAsNumber);
    $("forces").ontoggle = () => this.listUnits();
    for (const select of document.querySelectorAll("select")) select.onchange = () => this.filter();
    $("findings").onclick = $("on-trust").onclick = (event) => {
      const finding = event.target.closest(".finding");
      if (!finding || event.ctrlKey || event.metaKey || String(getSelection())) return;
      event.preventDefault();
      this.show(this.stepOf.get(Number(finding.dataset.entry)), true);
      $("map").scrollIntoView({ block: "nearest" });
    };
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("keydown", (event) => this.onKey(event));
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
    const { camera } = this;
    const by = event.shiftKey ? "-phase" : "";
    const action = {
      arrowleft: () => this.press(`previous${by}`),
      arrowright: () => this.press(`next${by}`),
      p: () => this.press("previous-finding"),
      n: () => this.press("next-finding"),
      t: () => this.press(event.shiftKey ? "previous-trust" : "next-trust"),
      home: () => this.show(0),
      end: () => this.show(this.steps.length - 1),
      "+": () => camera.zoom(1.4),
      "=": () => camera.zoom(1.4),
      "-": () => camera.zoom(1 / 1.4),
      0: () => camera.showAll(),
      w: () => camera.pan(0, -80),
      a: () => camera.pan(-80, 0),
      s: () => camera.pan(0, 80),
      d: () => camera.pan(80, 0),
    }[event.key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  followAddress() {
    this.show(this.stepOf.get(this.address.read()) ?? this.steps.length - 1, true);
  }

  filter() {
    const selects = [...document.querySelectorAll("select")];
    for (const finding of this.findings) {
      finding.hidden = selects.some(({ id, value }) => value && finding.dataset[id] !== value);
    }
    const shown = this.findings.filter((finding) => !finding.hidden);
    const severities = new Map();
    for (const { dataset } of shown) {
      const index = this.stepOf.get(Number(dataset.entry));
      if (severities.get(index) !== "error") severities.set(index, dataset.severity);
    }
    this.stops = [...severities.keys()].sort((one, other) => one - other);
    for (const index of this.trusted) {
      if (severities.get(index) !== "error") severities.set(index, "trust");
    }
    const ticks = [...severities].map(([index, look]) => {
      const tick = element("i", "", look);
      tick.style.left = `${(100 * index) / Math.max(1, this.steps.length - 1)}%`;
      return tick;
    });
    $("ticks").replaceChildren(...ticks);
    const total = this.findings.length;
    $("shown").textContent = shown.length < total ? `${shown.length} of ${total}` : total;
    this.markButtons();
  }

  markButtons() {
    for (const [id, index] of Object.entries(this.targets())) $(id).setAttribute("aria-disabled", index === undefined);
  }

  show(index, closely = false) {
    const step = this.steps[index];
    this.draw(step, this.position.goTo(index));
    this.tell(step);
    this.markButtons();
    $("slider").value = index;
    $("slider").setAttribute("aria-valuetext", `entry ${step.entry}, ${step.when}`);
    if (step.focus) this.camera[closely ? "closeIn" : "keepInView"](step.focus);
    if (closely) document.querySelector("aside").scrollTop = 0;
    this.address.write(step.entry);
  }

  put(layer, key, drawing) {
    const name = `${layer} ${key}`;
    this.groups.get(name)?.remove();
    if (!drawing) return;
    const group = document.createElementNS($("map").namespaceURI, "g");
    group.innerHTML = drawing;
    this.groups.set(name, $(layer).appendChild(group));
  }

  draw(step, changed) {
    const { values } = this.position;
    for (const key of changed) {
      const value = values.get(key);
      if (key.startsWith("stack ")) this.put("stacks", key, value);
      if (key.startsWith("marker ")) {
        this.put("markers-under", key, value?.[0]);
        this.put("markers-over", key, value?.[1]);
      }
    }
    $("evidence-under").innerHTML = step.under ?? "";
    $("evidence-over").innerHTML = step.over ?? "";
    for (const item of document.querySelectorAll("[data-kind]")) {
      item.hidden = ![...values.get("key"), ...(step.key ?? [])].includes(item.dataset.kind);
    }
  }

  tell(step) {
    Object.assign($("number"), { textContent: `#${step.entry}`, hash: step.entry });
    $("when").textContent = step.origin ? `${step.when} · ${step.origin}` : step.when;
    $("words").textContent = step.words;
    $("claims").textContent = step.claims ? `claimed: ${step.claims}` : "";
    const dice = (step.dice ?? []).map((die, index, all) =>
      element("span", die, index === 0 && all.length === 2 ? "die coloured" : "die"),
    );
    $("dice").replaceChildren(...dice, ...(dice.length ? [step.rolled] : []));
    for (const id of ["outcome", "workings", "changes", "unchecked"]) fill(id, step[id]);
    fill("waiting", this.position.values.get("waiting"));
    for (const finding of this.current ?? []) finding.removeAttribute("aria-current");
    this.current = this.findingsOf.get(step.entry) ?? [];
    const copies = this.current.map((finding) => {
      finding.setAttribute("aria-current", "true");
      const copy = element("div", "", finding.className);
      const [heading, ...rest] = finding.cloneNode(true).children;
      copy.append(...[...heading.childNodes].slice(1), ...rest);
      return copy;
    });
    $("found").replaceChildren(...copies);
    this.listUnits();
  }

  listUnits() {
    if (!$("forces").open) return;
    const all = (kind) => [...this.position.values].flatMap(([key, value]) => (value && key.startsWith(kind) ? [value] : []));
    const rows = all("unit ").map((cells) => {
      const row = document.createElement("tr");
      row.append(...cells.map((cell) => element("td", cell)));
      return row;
    });
    $("units").replaceChildren(...rows);
    fill("holds", all("marker ").flatMap(([, , words]) => (words ? [words] : [])));
  }
}

async function start() {
  if (!window.DecompressionStream) return;
  const bytes = Uint8Array.from(atob($("steps").textContent), (char) => char.charCodeAt(0));
  const packed = new Response(bytes).body;
  new Viewer(await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json());
}

start();
