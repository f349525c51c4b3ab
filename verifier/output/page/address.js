"use strict";
// The entry is in the address, and the filters are in the history beside it, so that Back and Forward bring both.
// Browsers refuse a flood of changes to those, so in a long run of steps only the last is written.
class Address {
  spent = 0;

  // With no entry, the address stays as it is.
  write(entry, filters) {
    clearTimeout(this.timer);
    const write = () => history.replaceState({ filters }, "", entry === undefined ? undefined : `#${entry}`);
    if (this.spent < 70) {
      this.spent++;
      setTimeout(() => this.spent--, 10000);
      write();
    } else {
      this.timer = setTimeout(write, 350);
    }
  }

  // Undefined if it is no number.
  entry() {
    const digits = /^(?:#(?:entry-?)?(\d+))?$/i.exec(location.hash);
    return digits ? Number(digits[1] ?? 0) : undefined;
  }

  filters() {
    return history.state?.filters;
  }
}
