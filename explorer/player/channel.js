// Requests to the server. One is in flight at a time, and changes made meanwhile merge into the next.
// A long run is asked for more often at first, and less often when it, or the server, is slow.
const [FIRST_POLL_MS, POLL_MS, SLOWEST_POLL_MS] = [60, 250, 1000];
const OVERTAKE_MS = 1200;

export class Channel {
  id = 0;
  answered = -1;
  link = "";
  online = true;
  flying = { changes: [], opening: true };
  waiting = null;
  whenSettled = [];
  exports = new Map();
  sentAt = 0;

  constructor() {
    addEventListener("popstate", () => this.open(location.search.slice(1)));
  }

  get idle() {
    return !this.waiting && (!this.flying || this.flying.poll);
  }

  /** Changes that the server has not confirmed, oldest first. */
  get unconfirmed() {
    return [...(this.flying?.changes ?? []), ...(this.waiting?.changes ?? [])];
  }

  /** Whether the page on screen is about to be replaced because of something that the visitor did. */
  get pending() {
    return [this.flying, this.waiting].some((asked) => asked?.changes.length || asked?.stop || asked?.opening);
  }

  /** Resolves when the page shows everything that the visitor has done. */
  async settled() {
    while (this.pending) await new Promise((resolve) => this.whenSettled.push(resolve));
  }

  change(changes) {
    this.ask({ changes: merge(this.waiting?.changes ?? [], Object.entries(changes)), more: 0 });
  }

  visit(link) {
    this.stage.writeAddress();
    history.pushState(null, "", `?${link}`);
    this.open(link);
  }

  open(link) {
    Object.assign(this, { link, flying: null, waiting: null });
    this.ask({ opening: true });
  }

  /** The server writes the stop into the link, so it holds for as long as the link does. */
  stop(run) {
    this.ask({ stop: run.stop_at, resume: false, more: run.more });
  }

  resume(more) {
    this.ask({ stop: null, resume: true, more });
  }

  /** Resolves to {text} or {error}, or to neither if it is asked for again meanwhile. */
  export(kind, argument = "") {
    return new Promise((resolve) => {
      this.exports.get(kind)?.resolve({});
      this.exports.set(kind, { argument, resolve, after: this.id });
      this.ask({});
    });
  }

  ask(request) {
    this.waiting = { changes: [], ...this.waiting, poll: false, ...request };
    clearTimeout(this.timer);
    // A reply that is slow, or was lost with the connection, must not hold up what comes after it.
    const delay = this.flying ? this.sentAt + OVERTAKE_MS - performance.now() : 0;
    if (delay > 0) this.timer = setTimeout(() => this.send(), delay);
    else this.send();
    this.stage.showBusy(!this.idle);
  }

  /** Nothing is sent while the connection is down, and the page asks afresh when it is back. */
  setOnline(online) {
    if (online === this.online) return;
    this.stage.root.dataset.online = this.online = online;
    this.sentAt = -Infinity;
    if (online) this.ask({});
  }

  send() {
    clearTimeout(this.timer);
    if (!this.online) return;
    this.flying = { ...this.flying, ...this.waiting, changes: merge([], this.unconfirmed) };
    this.waiting = null;
    this.sentAt = performance.now();
    const { poll, ...request } = this.flying;
    const exports = [...this.exports].map(([kind, { argument }]) => [kind, argument]);
    this.post({ opening: false, ...request, id: ++this.id, link: this.link, exports });
  }

  receive(reply) {
    if (reply.id !== this.id) {
      // A new session knows nothing of this page until it is told.
      if (reply.id === 0) this.send();
      return;
    }
    const { opening, poll } = this.flying ?? {};
    const fresh = reply.id !== this.answered;
    Object.assign(this, { answered: reply.id, flying: null, link: reply.link });
    clearTimeout(this.timer);
    const took = fresh && reply.id ? performance.now() - this.sentAt : 0;
    if (this.waiting) this.send();
    else if (reply.run?.unfinished) {
      const longest = reply.run.done > this.done ? Math.max(POLL_MS, 3 * took) : SLOWEST_POLL_MS;
      this.pause = poll ? Math.min(this.pause * 1.6, longest) : FIRST_POLL_MS;
      this.done = reply.run.done;
      this.timer = setTimeout(() => this.ask({ poll: true }), this.pause);
    }
    this.stage.show(reply, Boolean(opening));
    // What this reply made is out of date if the visitor has changed something since.
    for (const [kind, { resolve, after }] of this.pending ? [] : this.exports) {
      const made = reply.error ? { error: reply.error } : fresh && reply.id > after && reply.exports[kind];
      if (made && this.exports.delete(kind)) resolve(made);
    }
    for (const resolve of this.whenSettled.splice(0)) resolve();
    this.stage.showBusy(!this.idle);
  }
}

export const canStop = (run) => Object.keys(run?.stop_at ?? {}).length > 0;

/** Later changes win, and move to the end, because one setting can reset another. */
function merge(earlier, later) {
  const merged = new Map(earlier);
  for (const [name, value] of later) {
    merged.delete(name);
    merged.set(name, ArrayBuffer.isView(value) ? [...value] : value);
  }
  return [...merged];
}
