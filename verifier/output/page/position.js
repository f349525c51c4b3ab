"use strict";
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
