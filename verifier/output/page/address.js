"use strict";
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
