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
    for (const id of Object.keys(this.targets())) {
      $(id).onclick = () => this.press(id);
    }
    $("slider").oninput = () => this.show($("slider").valueAsNumber);
    $("forces").ontoggle = () => this.listUnits();
    for (const select of document.querySelectorAll("#filters select")) select.onchange = () => this.filter();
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

  followAddress() {
    this.show(this.stepOf.get(this.address.read()) ?? this.steps.length - 1, true);
  }

  filter() {
    const selects = [...document.querySelectorAll("#filters select")];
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
    for (const item of document.querySelectorAll(".key [data-kind]")) {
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

async function startViewer() {
  if (!window.DecompressionStream) return new Promise(() => {}); // the page stays as it is without scripts
  const bytes = Uint8Array.from(atob($("steps").textContent), (char) => char.charCodeAt(0));
  const packed = new Response(bytes).body;
  return new Viewer(await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).json());
}

// For other scripts, which also get a "step" event on the document after each entry is shown.
const viewerReady = startViewer();
