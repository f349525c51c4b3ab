"use strict";
// Narrows the list of findings. `chosen` is the one record: the selects, the list and the words are all set from it.
class Filters {
  constructor(findings, chosen, onChange) {
    Object.assign(this, { findings, selects: [...document.querySelectorAll("#filters select")] });
    const choose = (values) => {
      this.apply(values);
      onChange();
    };
    for (const select of this.selects)
      select.onchange = () => choose({ ...this.chosen, [select.id]: select.value });
    $("unfilter").onclick = () => choose({});
    // A browser that brings a page back may set its fields, and tells nobody.
    for (const name of ["pageshow", "popstate"])
      addEventListener(name, () => setTimeout(() => this.apply(this.chosen)));
    this.apply(chosen ?? {});
  }

  apply(values) {
    for (const select of this.selects) {
      select.value = values[select.id] ?? "";
      if (select.selectedIndex < 0) select.value = ""; // the page has been written anew, with other findings
    }
    const pairs = this.selects.filter(({ value }) => value).map(({ id, value }) => [id, value]);
    this.chosen = Object.fromEntries(pairs);
    for (const finding of this.findings)
      finding.hidden = pairs.some(([id, value]) => finding.dataset[id] !== value);
    this.shown = this.findings.filter((finding) => !finding.hidden);
    const total = this.findings.length;
    $("shown").textContent = pairs.length ? `${this.shown.length} of ${total}` : total;
    $("filtered").hidden = !pairs.length;
    const words = pairs.map(([id, value]) => `${id} ${value}`).join(" and ");
    $("filter-words").textContent = `${this.shown.length ? "Only those with" : "None has"} ${words}.`;
  }
}
