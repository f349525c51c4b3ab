"use strict";
// Shows what the replay found. All drawing comes ready-made and escaped; all other text goes in as text.
const $ = (id) => document.getElementById(id);

function element(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

function fill(id, lines = []) {
  $(id).replaceChildren(...lines.map((line) => element("li", line)));
}

class Viewer {
  constructor(steps) {
    Object.assign(this, { steps, position: new Position(steps), address: new Address(), groups: new Map() });
    this.stepOf = new Map(steps.map((step, index) => [step.entry, index]));
    this.findings = [...$("findings").children];
    // Of another page that extends this one, such as an audit's. The filters leave them be.
    this.added = [...document.querySelectorAll(".added-findings > [data-entry]")].filter((finding) =>
      this.stepOf.has(Number(finding.dataset.entry)),
    );
    const onTrust = [...$("on-trust").children];
    const trusted = new Set(onTrust.map((item) => this.stepOf.get(Number(item.dataset.entry))));
    this.trusted = [...trusted].sort((one, other) => one - other);
    this.findingsOf = new Map();
    for (const finding of [...this.added, ...this.findings, ...onTrust]) {
      const entry = Number(finding.dataset.entry);
      if (!this.findingsOf.has(entry)) this.findingsOf.set(entry, []);
      this.findingsOf.get(entry).push(finding);
    }
    this.phases = steps.flatMap((step, index) => (step.when === steps[index - 1]?.when ? [] : [index]));
    for (const layer of ["stacks", "markers-under", "markers-over"]) $(layer).replaceChildren();
    $("slider").max = steps.length - 1;
    document.body.classList.remove("still");
    this.camera = new Camera($("map"));
    this.stackList = new StackList($("map"), this.camera);
    this.filters = new Filters(this.findings, this.address.filters(), () => {
      this.markStops();
      this.address.write(this.steps[this.index].entry, this.filters.chosen);
    });
    this.markStops();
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
    for (const id of Object.keys(this.targets())) {
      $(id).onclick = () => this.press(id);
    }
    $("slider").oninput = () => this.show($("slider").valueAsNumber);
    $("forces").ontoggle = () => this.listUnits();
    for (const list of document.querySelectorAll("#findings, #on-trust, .added-findings")) {
      list.onclick = (event) => this.onFinding(event);
    }
    this.keepKeyFromShrinking();
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("keydown", (event) => this.onKey(event));
  }

  // So that the map does not jump from step to step.
  keepKeyFromShrinking() {
    const key = document.querySelector(".key");
    const hold = () => key.style.setProperty("--tallest", `${key.offsetHeight}px`);
    new ResizeObserver(() => requestAnimationFrame(hold)).observe(key);
    addEventListener("resize", () => key.style.removeProperty("--tallest"));
  }

  onFinding(event) {
    const index = this.stepOf.get(Number(event.target.closest(".finding")?.dataset.entry));
    const isForElsewhere = event.target.closest("a:not([href^='#'])") || event.ctrlKey || event.metaKey;
    if (index === undefined || isForElsewhere || String(getSelection())) return;
    event.preventDefault();
    this.show(index, true);
    $("map").scrollIntoView({ block: "nearest" });
  }

  onKey(event) {
    if (Camera.isKeyTaken(event)) return;
    const by = event.shiftKey ? "-phase" : "";
    const action = {
      arrowleft: () => this.press(`previous${by}`),
      arrowright: () => this.press(`next${by}`),
      p: () => this.press("previous-finding"),
      n: () => this.press("next-finding"),
      t: () => this.press(event.shiftKey ? "previous-trust" : "next-trust"),
      home: () => this.show(0),
      end: () => this.show(this.steps.length - 1),
    }[event.key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  // An address that names no entry is left as it is, so that its reader can see what he was sent.
  followAddress() {
    const entry = this.address.entry();
    if (this.stepOf.has(entry)) return this.show(this.stepOf.get(entry), true);
    const last = this.steps.reduce((most, step) => Math.max(most, step.entry), 0);
    const asked = location.hash.length > 40 ? `${location.hash.slice(0, 40)}…` : location.hash;
    const range = last ? `The last entry is #${last}.` : "There are no entries yet.";
    const place = entry === undefined || !last ? "start" : "end";
    $("no-entry").textContent =
      `There is no entry ${asked} on this page. ${range} This is the position at the ${place}.`;
    this.show(place === "start" ? 0 : this.steps.length - 1, true, true);
  }

  markStops() {
    const severities = new Map();
    for (const { dataset } of [...this.added, ...this.filters.shown]) {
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
    this.markButtons();
  }

  markButtons() {
    for (const [id, index] of Object.entries(this.targets()))
      $(id).setAttribute("aria-disabled", index === undefined);
  }

  show(index, closely = false, isInPlaceOfNone = false) {
    const step = this.steps[index];
    $("no-entry").hidden = !isInPlaceOfNone;
    this.draw(step, this.position.goTo(index));
    this.tell(step);
    this.markButtons();
    $("slider").value = index;
    $("slider").setAttribute("aria-valuetext", `entry ${step.entry}, ${step.when}`);
    if (step.focus) this.camera[closely ? "closeIn" : "keepInView"](step.focus);
    if (closely) document.querySelector("aside").scrollTop = 0;
    this.address.write(isInPlaceOfNone ? undefined : step.entry, this.filters.chosen);
    document.dispatchEvent(new CustomEvent("step", { detail: { index, step, entry: step.entry } }));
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
    const kinds = new Set([...values.get("key"), ...(step.key ?? [])]);
    for (const item of document.querySelectorAll(".key [data-kind]"))
      item.hidden = !kinds.has(item.dataset.kind);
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
    const all = (kind) =>
      [...this.position.values].flatMap(([key, value]) => (value && key.startsWith(kind) ? [value] : []));
    const rows = all("unit ").map((cells) => {
      const row = document.createElement("tr");
      row.append(...cells.map((cell) => element("td", cell)));
      return row;
    });
    $("units").replaceChildren(...rows);
    fill(
      "holds",
      all("marker ").flatMap(([, , words]) => (words ? [words] : [])),
    );
  }
}

async function startViewer() {
  if (!window.DecompressionStream) return new Promise(() => {}); // the page stays as it is without scripts
  const bytes = Uint8Array.from(atob($("steps").textContent), (char) => char.charCodeAt(0));
  const packed = new Response(bytes).body;
  return new Viewer(await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json());
}

// For other scripts, which also get a "step" event on the document after each entry is shown.
const viewerReady = startViewer();
