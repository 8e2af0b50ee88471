// The items that this tab holds: those ahead, those skipped, and those already seen.
class ItemQueue {
  static LOW = 12; // Fetch more when fewer than this are ahead.
  static MAX_HELD = 150; // As many tokens as fit an address.

  ahead = [];
  skipped = [];
  trail = [];
  answers = new Map(); // By token: the newest answer that this browser knows.
  current = null;
  ending = null; // The closing words, once the server has no more to give.
  stopped = false;
  #fetching = false;
  #generation = 0;
  #retry;

  constructor(address, total, onFetch) {
    Object.assign(this, { address, total, onFetch });
  }

  answerTo(item) {
    return this.answers.get(item.token) ?? item.answer;
  }

  // Move to the first item that still needs an answer, or to none.
  advance() {
    const open = (item) => !this.answerTo(item);
    this.ahead = this.ahead.filter(open);
    this.skipped = this.skipped.filter(open);
    this.current = this.ahead.shift() ?? this.skipped.shift() ?? null;
    if (!this.ending && this.ahead.length < ItemQueue.LOW) this.fetchMore();
  }

  // Note the current item as seen, so that Back returns to it.
  leave({ keepPlace }) {
    if (keepPlace && this.trail.includes(this.current)) return;
    this.trail = [...this.trail.filter((item) => item !== this.current), this.current];
  }

  skip() {
    this.leave({ keepPlace: false });
    this.skipped = [...this.skipped.filter((item) => item !== this.current), this.current];
    this.advance();
  }

  // The item before or after the current one among those seen. `browsing` is true once Back was used.
  async before(browsing) {
    const place = browsing ? this.trail.indexOf(this.current) : this.trail.length;
    const seen = this.trail.slice(0, place).findLast((item) => item !== this.current);
    if (seen) return seen;
    const { items } = await outbox.ask(`${this.address}?before=${this.current?.token ?? "end"}`);
    if (items.length) this.trail.unshift(items[0]);
    return items[0];
  }

  after() {
    return this.trail[this.trail.indexOf(this.current) + 1];
  }

  // The study or this person's share has changed, so what is held may be out of date.
  renew() {
    this.#generation++;
    this.ahead = [];
    this.skipped = [];
    this.fetchMore();
  }

  async fetchMore() {
    if (this.#fetching) return;
    this.#fetching = true;
    clearTimeout(this.#retry);
    const generation = this.#generation;
    const held = () => [this.current, ...this.ahead, ...this.skipped].filter(Boolean).map(({ token }) => token);
    const unsent = outbox.waiting().filter(({ skip }) => !skip).map(({ item }) => item);
    const besides = [...unsent, ...held()].slice(0, ItemQueue.MAX_HELD);
    const reply = await outbox.ask(`${this.address}?held=${besides.join("+")}`).catch(() => null);
    this.#fetching = false;
    if (generation !== this.#generation) return this.fetchMore();
    const have = new Set(held());
    const fresh = reply?.items.filter((item) => !have.has(item.token) && !this.answerTo(item)) ?? [];
    if (!reply || (!fresh.length && !reply.ending && !this.current)) {
      this.#retry = setTimeout(() => this.fetchMore(), 1500);
      return;
    }
    this.ahead.push(...fresh);
    Object.assign(this, { total: reply.total, ending: reply.ending ?? null, stopped: reply.stopped });
    this.onFetch();
  }
}
