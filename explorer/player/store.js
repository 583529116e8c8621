// The settings as the user last left them, which may be ahead of the server.
export class Store {
  /** @type {Record<string, import("./types.js").Setting>} */
  specs = {};

  /** `onRepeat(name)` is called when a setting is given the value that it already has. */
  constructor(channel, onRepeat) {
    this.channel = channel;
    this.onRepeat = onRepeat;
  }

  get(name) {
    return this.channel?.unconfirmed.findLast(([changed]) => changed === name)?.[1] ?? this.specs[name].value;
  }

  set(name, value) {
    if (JSON.stringify(value) !== JSON.stringify(this.get(name))) this.change({ [name]: value });
    else this.onRepeat(name);
  }

  change(changes) {
    this.channel?.change(changes);
  }

  within(name, value) {
    return Math.min(this.specs[name].high, Math.max(this.specs[name].low, value));
  }

  /** Writes one item of a list, or records it among a list's edits. */
  setItem(name, index, item) {
    const value = [...this.get(name)];
    if (this.specs[name].kind === "edits") {
      this.set(name, [...value.filter(([edited]) => edited !== index), [index, ...item]]);
    } else {
      value.splice(index * item.length, item.length, ...item);
      this.set(name, value);
    }
  }
}

export const snap = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));
