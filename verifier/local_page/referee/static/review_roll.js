// Says what a roll of the VASSAL logs was for: by one of the importer's readings, by pointing, or in words.
import { make } from "./elements.js";
import { saveChoice, savedIn, takeBack } from "./review_choices.js";
import { button, diceShown, field, hint, latestOnly, row } from "./review_panel.js";

const READINGS_AT_FIRST = 4;

// The units that made the roll, and the hexes or units that they aimed at.
class Pointing {
  offered = new Map(); // the units of the stacks that have been pointed at, by id
  units = [];
  aims = [];
  isAiming = false; // the next tap is for the aim, whoever is in its hex

  constructor(panel, kinds, onChange) {
    Object.assign(this, { panel, kinds, kind: kinds[0], onChange, parts: make("div") });
    const options = kinds.map(({ type, words }) => make("option", { value: type }, words));
    const select = make(
      "select",
      { id: "roll-kind", onchange: () => this.setKind(kinds[select.selectedIndex]) },
      options,
    );
    this.kindShown = [make("label", { htmlFor: "roll-kind" }, "For"), select];
    this.show();
  }

  setKind(kind) {
    if (kind.aim !== this.kind.aim) this.aims = [];
    Object.assign(this, { kind, isAiming: false });
    this.changed();
  }

  onTap(hex, tapped) {
    const there = this.panel.unitsIn(hex);
    const unit = there.find(({ id }) => id === tapped) ?? (there.length === 1 ? there[0] : undefined);
    const side = this.offered.get(this.units[0])?.side;
    const isOwn = (unit ? [unit] : there).some((each) => !side || each.side === side);
    if (this.kind.aim && (this.isAiming || (side && !isOwn)))
      this.aimAt(this.kind.aim === "hex" ? hex : unit?.id);
    else this.pick(there, unit);
    this.changed();
  }

  aimAt(aim) {
    if (aim === undefined) return;
    this.aims = toggled(this.kind.hasManyAims ? this.aims : this.aims.filter((each) => each === aim), aim);
    this.isAiming = false;
  }

  // A counter in a stack is hard to hit, so the whole stack is then offered as buttons.
  pick(there, unit) {
    const inUse = new Set(this.units.map((id) => this.offered.get(id).hex));
    const kept = [...this.offered.values()].filter(({ hex }) => inUse.has(hex));
    this.offered = new Map([...kept, ...there].map((each) => [each.id, each]));
    if (unit) this.units = toggled(this.units, unit.id);
  }

  clear() {
    Object.assign(this, { offered: new Map(), units: [], aims: [], isAiming: false });
    this.show();
  }

  changed() {
    this.show();
    this.onChange();
  }

  mark() {
    const [hexes, others] = this.kind.aim === "hex" ? [this.aims, []] : [[], this.aims];
    this.panel.mark({ hexes, units: [...this.units, ...others] });
  }

  show() {
    const focused = this.parts.contains(document.activeElement) && document.activeElement.value;
    const units = [...this.offered.values()].map(({ id, label }) => {
      const onclick = () => {
        this.units = toggled(this.units, id);
        this.changed();
      };
      return button([id, " ", make("small", {}, label)], onclick, {
        value: id,
        ariaPressed: String(this.units.includes(id)),
      });
    });
    this.parts.replaceChildren(
      make("b", {}, "Who"),
      units.length ? row(units) : hint("Click the units on the map."),
      ...(this.kind.aim ? this.aimShown() : []),
    );
    [...this.parts.querySelectorAll("button")].find(({ value }) => focused && value === focused)?.focus();
  }

  aimShown() {
    const what = this.kind.aim === "hex" ? "hex" : "other unit";
    const onclick = () => {
      this.isAiming = !this.isAiming;
      this.show();
    };
    const words = this.isAiming ? `Now click the ${what}` : this.aims.join(", ") || `Point at the ${what}`;
    const choose = button(words, onclick, {
      value: " aim",
      ariaPressed: String(this.isAiming || this.aims.length > 0),
    });
    return [
      make("b", {}, this.kind.aim === "hex" ? "Where" : "Whom"),
      row(choose, this.kind.isAimOptional && hint("if any")),
    ];
  }
}

const toggled = (list, item) =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

function readingButtons(readings, choose) {
  const buttons = readings.map((words, index) =>
    button(words, () => choose(words), { className: "reading", hidden: index >= READINGS_AT_FIRST }),
  );
  const showAll = () => {
    for (const each of buttons) each.hidden = false;
    more.remove();
    buttons[READINGS_AT_FIRST].focus();
  };
  const more = button(`${readings.length - READINGS_AT_FIRST} more…`, showAll, { className: "quiet" });
  return [make("h3", {}, "What it may have been"), row(buttons, readings.length > READINGS_AT_FIRST && more)];
}

function told(roll) {
  const how = `${roll.player} rolled this${roll.button ? ` with “${roll.button}”` : ""}.`;
  const read = roll.readAs
    ? ["It was read as ", make("b", {}, roll.readAs), "."]
    : ["It was read as nothing."];
  return [
    make("div", { className: "rolled" }, diceShown(roll.dice), make("p", {}, how, " ", read)),
    roll.talk.length > 0 && hint("Said about then: ", roll.talk.map((line) => `“${line}”`).join(" ")),
  ];
}

// Gives part of a tool. `reopening` is the tool that is shown once the choice is saved.
export async function rollForm(panel, index, reopening) {
  const roll = await panel.ask("review-roll", { roll: index });
  const save = (words) =>
    saveChoice(
      panel,
      "review-settle-roll",
      { roll: index, words },
      words ?? "a slip of the mouse",
      reopening,
    );
  const slip = button("It was a slip of the mouse", () => save(null));
  const settled =
    roll.isSettled &&
    make(
      "div",
      { className: "aside-note" },
      make(
        "p",
        {},
        "You have said that it was ",
        make("b", {}, roll.settledAs ?? "a slip of the mouse"),
        ".",
      ),
      button("Take that back", () => takeBack(panel, ["steps", roll.log, String(roll.step)], reopening)),
    );
  if (!roll.canBeNamed) {
    const why = hint("No order can have this roll as its own, so the only choice is to pass it over.");
    return { entry: roll.after, body: [...told(roll), settled, why, row(slip), savedIn(panel)] };
  }

  const words = make("input", {
    id: "roll-words",
    autocomplete: "off",
    spellcheck: false,
    maxLength: 400,
    oninput: showWords,
  });
  const saving = make("button", { className: "primary", disabled: true }, "Save");
  const askWords = latestOnly((query) =>
    query ? panel.ask("review-words", query) : Promise.resolve({ words: "" }),
  );
  const pointing = new Pointing(panel, roll.kinds, onPointing);
  const readings = readingButtons(roll.readings, chooseReading);

  function showWords() {
    saving.disabled = !words.value.trim();
    for (const each of readings[1].querySelectorAll(".reading"))
      each.ariaPressed = String(each.textContent === words.value);
  }

  function chooseReading(chosen) {
    askWords(null); // an answer that is on its way is dropped
    pointing.clear();
    words.value = chosen;
    showWords();
    markReading();
    saving.focus();
  }

  // Until he points, the map shows the reading that he has chosen, or else the one that was played.
  function markReading() {
    const named = roll.named[words.value || roll.readAs];
    if (pointing.offered.size || !named) return pointing.mark();
    panel.mark(named);
    panel.keepInView([...named.hexes, ...named.units.map((unit) => panel.hexOf(unit))]);
  }

  async function onPointing() {
    const { kind, units, aims } = pointing;
    pointing.mark();
    saving.disabled = true;
    const named = [...units.map((id) => ["unit", id]), ...aims.map((aim) => ["aim", aim])];
    const answer = await askWords(units.length && [["roll", index], ["kind", kind.type], ...named]);
    if (!answer) return;
    words.value = answer.words;
    showWords();
  }

  const onsubmit = (event) => {
    event.preventDefault();
    save(words.value.trim());
  };
  const backToRoll = button("Back to the moment of the roll", () => panel.showEntry(roll.after), {
    className: "quiet",
  });
  const moment = hint("It shows the moment before the roll.");
  return {
    entry: roll.after,
    body: [
      ...told(roll),
      settled,
      roll.readings.length > 0 && readings,
      make("h3", {}, roll.readings.length ? "Or point on the map" : "Point on the map"),
      moment,
      backToRoll,
      make("div", { className: "pointed-at" }, pointing.kindShown, pointing.parts),
      make(
        "form",
        { onsubmit, className: "saving" },
        field("The words that will be saved", words),
        row(saving, slip),
      ),
      savedIn(panel),
    ],
    onTap: (hex, unit) => pointing.onTap(hex, unit),
    onStep() {
      backToRoll.hidden = panel.viewer.index === panel.viewer.stepOf.get(roll.after);
      moment.hidden = !backToRoll.hidden;
      panel.hideEvidence(backToRoll.hidden); // it is of the entry before, and would be taken for the roll's
      if (backToRoll.hidden) markReading();
      else pointing.mark();
    },
    title: `The roll in ${roll.where}`,
  };
}

// By itself. `back` is the item on trust that led here, if one did.
export async function openRoll(panel, { roll, back }) {
  const form = await rollForm(panel, roll, back ?? { name: "choices" });
  const turns = back ? [button("‹ Back", () => panel.reopen(back))] : [];
  panel.showEntry(form.entry);
  panel.open({ ...form, name: "roll", turns, reopening: () => back });
}
