// Makes a tab for each section[data-tab].
import { byId, make } from "./elements.js";

export class Tabs {
  constructor(onChange) {
    Object.assign(this, { onChange, current: null, buttons: new Map() });
    const rows = [...document.querySelectorAll("[data-tab-row]")]
      .filter((row) => row.querySelector("[data-tab]"))
      .reverse();
    for (const row of rows) {
      const label = rows.length > 1 && make("span", { "aria-hidden": "true" }, row.dataset.tabRow);
      const buttons = [...row.querySelectorAll("[data-tab]")].map((panel) => this.buttonFor(panel));
      byId("tab-rows").append(
        make(
          "div",
          { className: "tab-row", role: "tablist", "aria-label": row.dataset.tabRow },
          label,
          buttons,
        ),
      );
    }
  }

  buttonFor(panel) {
    const button = make(
      "button",
      { role: "tab", "aria-controls": panel.id, onclick: () => this.open(panel.id) },
      panel.dataset.tab,
    );
    Object.assign(panel, { hidden: true, role: "tabpanel", ariaLabel: panel.dataset.tab });
    this.buttons.set(panel.id, button);
    return button;
  }

  // The one that the address names, so that a reload comes back to it.
  openFirst() {
    const named = location.hash.slice(1).replace("tab-", "");
    this.open(this.buttons.has(named) ? named : this.buttons.keys().next().value);
  }

  open(id) {
    if (id === this.current) return;
    const old = this.current;
    this.current = id;
    for (const [each, button] of this.buttons) {
      button.setAttribute("aria-selected", each === id);
      byId(each).hidden = each !== id;
    }
    if (old) history.replaceState(null, "", `#tab-${id}`);
    this.onChange(old, id);
  }
}
