// Keeps objects from one view to the next, by key, and forgets those that a view did not use.

export class Pool {
  kept = new Map();
  used = new Map();

  /**
   * @template Item
   * @param {string} key
   * @param {() => Item} make
   * @returns {Item}
   */
  take(key, make) {
    while (this.used.has(key)) key += "+";
    this.used.set(key, this.kept.get(key) ?? make());
    return this.used.get(key);
  }

  dropUnused() {
    for (const [key, item] of this.kept) if (!this.used.has(key)) item.dispose?.();
    this.kept = this.used;
    this.used = new Map();
  }
}
