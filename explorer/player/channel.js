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
  stopped = false;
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

  change(changes) {
    this.stopped = false;
    this.ask({ changes: merge(this.waiting?.changes ?? [], Object.entries(changes)), more: 0 });
  }

  visit(link) {
    this.stage.writeAddress();
    history.pushState(null, "", `?${link}`);
    this.open(link);
  }

  open(link) {
    Object.assign(this, { link, stopped: false, flying: null, waiting: null });
    this.ask({ opening: true });
  }

  stop(stopped, more) {
    this.stopped = stopped;
    this.ask({ more });
  }

  /** Resolves to {text} or {error}. */
  export(kind, argument = "") {
    return new Promise((resolve) => {
      this.exports.set(kind, { argument, resolve });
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
    this.post({ opening: false, ...request, id: ++this.id, link: this.link, stopped: this.stopped, exports });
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
    else if (reply.run?.unfinished && !this.stopped) {
      const longest = reply.run.done > this.done ? Math.max(POLL_MS, 3 * took) : SLOWEST_POLL_MS;
      this.pause = poll ? Math.min(this.pause * 1.6, longest) : FIRST_POLL_MS;
      this.done = reply.run.done;
      this.timer = setTimeout(() => this.ask({ poll: true }), this.pause);
    }
    this.stage.show(reply, Boolean(opening));
    for (const [kind, { resolve }] of this.exports) {
      const made = reply.error ? { error: reply.error } : fresh && reply.exports[kind];
      if (made && this.exports.delete(kind)) resolve(made);
    }
    this.stage.showBusy(!this.idle);
  }
}

/** Later changes win, and move to the end, because one setting can reset another. */
function merge(earlier, later) {
  const merged = new Map(earlier);
  for (const [name, value] of later) {
    merged.delete(name);
    merged.set(name, ArrayBuffer.isView(value) ? [...value] : value);
  }
  return [...merged];
}
