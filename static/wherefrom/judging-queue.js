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
    const besides = [...new Set([...unsent, ...held()])].slice(0, ItemQueue.MAX_HELD);
    const enough = this.ahead.length >= ItemQueue.LOW ? "&enough" : "";
    const reply = await outbox.ask(`${this.address}?held=${besides.join("+")}${enough}`).catch(() => null);
    this.#fetching = false;
    if (generation !== this.#generation) return this.fetchMore();
    const have = new Set(held());
    const fresh = reply?.items.filter((item) => !have.has(item.token) && !this.answerTo(item)) ?? [];
    if (!reply || (!fresh.length && !reply.ending && !this.current && !this.ahead.length)) {
      this.#retry = setTimeout(() => this.fetchMore(), 1500);
      return;
    }
    const lostItems = this.#renumber(besides, reply);
    this.ahead.push(...fresh);
    Object.assign(this, { total: reply.total, ending: reply.ending ?? null, stopped: reply.stopped });
    this.onFetch({ guideline: reply.guideline, lostItems });
    if (!this.ending && enough && this.ahead.length < ItemQueue.LOW) this.fetchMore();
  }

  // Work that is moved to someone else leaves the tab, and the rest closes up. Says whether any has left.
  #renumber(asked, { numbers, total }) {
    const isGone = ({ token }) => asked.includes(token) && !(token in numbers);
    const held = [this.current, ...this.ahead, ...this.skipped].filter(Boolean);
    for (const item of held) item.number = numbers[item.token] ?? item.number;
    this.ahead = this.ahead.filter((item) => !isGone(item));
    this.skipped = this.skipped.filter((item) => !isGone(item));
    if (this.current && isGone(this.current)) this.current = null;
    if (!held.some(isGone) && total >= this.total) return false;
    this.trail = []; // Back fetches them again, with their new numbers.
    return true;
  }
}
