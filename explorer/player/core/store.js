// The settings as the user last left them, which may be ahead of the server.

/** @import { Setting } from "../types.js" */
/** @import { Channel } from "./channel.js" */

export class Store {
  /** @type {Record<string, Setting>} */
  specs = {};

  /**
   * `onRepeat` is called when a setting is given the value that it already has.
   * @param {Channel | null} channel
   * @param {(name: string) => void} onRepeat
   */
  constructor(channel, onRepeat) {
    this.channel = channel;
    this.onRepeat = onRepeat;
  }

  /** @param {string} name */
  get(name) {
    return this.channel?.unconfirmed.findLast(([changed]) => changed === name)?.[1] ?? this.specs[name].value;
  }

  /** @param {string} name @param {unknown} value */
  set(name, value) {
    if (JSON.stringify(value) !== JSON.stringify(this.get(name))) this.change({ [name]: value });
    else this.onRepeat(name);
  }

  /** @param {Record<string, unknown>} changes */
  change(changes) {
    this.channel?.change(changes);
  }

  /** @param {string} name @param {number} value */
  clamped(name, value) {
    return Math.min(this.specs[name].high, Math.max(this.specs[name].low, value));
  }

  /**
   * Writes one item of a list, or records it among a list's edits.
   * @param {string} name
   * @param {number} index
   * @param {number[]} item
   */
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
