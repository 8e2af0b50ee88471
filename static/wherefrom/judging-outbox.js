// Keeps each answer in the browser until the server confirms it, and sends it only under its owner's login.
const outbox = (() => {
  const status = document.getElementById("saved");
  const { owner, outbox: address, login } = status.dataset;
  // One key an entry, so that two tabs never overwrite each other's.
  const prefix = `outbox:${owner}:`;
  const unstored = new Map(); // Entries that storage would not take.
  const events = new EventTarget();
  // Any tab may send any entry, so every tab hears each receipt.
  const otherTabs = new BroadcastChannel(prefix);
  const shownNotices = new Map();
  const lateItems = new Map();
  let changing = false; // The screen shows a change to an answer that is not submitted yet.
  let csrf = status.dataset.csrf;
  // Any login changes the cookies. Until the server has said whose they are, nothing is sent.
  let knownCookies = document.cookie;
  let trouble = "";
  let sending = false;
  let everSent = false;
  let failures = 0;
  let lastTime = 0;
  let retry;

  function entries() {
    const all = [...unstored];
    try {
      for (const key of Object.keys(localStorage)) {
        const value = key.startsWith(prefix) && localStorage.getItem(key);
        if (value) all.push([key, JSON.parse(value)]);
      }
    } catch {} // Storage is switched off.
    return all.sort(([a], [b]) => (a < b ? -1 : 1));
  }

  function add(entry) {
    lastTime = Math.max(Date.now(), lastTime + 1);
    const key = `${prefix}${lastTime}:${entry.item}`;
    try {
      localStorage.setItem(key, JSON.stringify(entry));
    } catch {
      unstored.set(key, entry);
    }
    flush();
    report();
  }

  // A receipt can come while the next page is loading, after the server has drawn that page without the answer.
  function justConfirmed(since) {
    try {
      return JSON.parse(sessionStorage[prefix] ?? "[]").filter(({ confirmedAt }) => confirmedAt >= since);
    } catch {
      return []; // Storage is switched off.
    }
  }

  function remember(entry) {
    try {
      sessionStorage[prefix] = JSON.stringify([...justConfirmed(Date.now() - 30000), { ...entry, confirmedAt: Date.now() }]);
    } catch {} // Storage is switched off.
  }

  // Another tab's receipt is missed by a page that is still loading, so its time is left for all to see.
  const lastReceipt = {
    note() {
      try {
        localStorage.lastReceipt = Date.now();
      } catch {} // Storage is switched off.
    },
    cameWhileLoading() {
      try {
        return localStorage.lastReceipt >= performance.timeOrigin;
      } catch {
        return false; // Storage is switched off.
      }
    },
  };

  // The server's JSON. On any failure, `trouble` says why and this throws.
  async function ask(url, options = {}) {
    let why = "connection";
    try {
      const reply = await fetch(url, { redirect: "manual", signal: AbortSignal.timeout(15000), ...options });
      if (reply.type === "opaqueredirect") why = "login";
      const data = await reply.json();
      if (data.owner !== owner) throw (why = data.owner ? "stranger" : why);
      trouble = "";
      return data;
    } catch (error) {
      trouble = why;
      knownCookies = null;
      throw error;
    } finally {
      report();
    }
  }

  async function send(entry) {
    while (document.cookie !== knownCookies) {
      const cookies = document.cookie;
      ({ csrf } = await ask(address));
      knownCookies = cookies;
    }
    const { refuting = [], ...fields } = entry;
    const body = new URLSearchParams({ ...fields, owner });
    for (const rank of refuting) body.append("refuting", rank);
    return ask(address, { method: "POST", headers: { "X-CSRFToken": csrf }, body });
  }

  // One notice for each reason, which counts the answers and names their items.
  function announceLate({ submission }, { late: reason, summary }) {
    if (!shownNotices.get(reason)?.isConnected) lateItems.set(reason, new Map());
    const items = [...lateItems.get(reason).set(submission, `“${summary}”`).values()];
    const count = items.length === 1 ? "An answer was kept but does" : `${items.length} answers were kept but do`;
    notify(`${count} not count: ${reason}. ${items.slice(0, 5).join(", ")}${items.length > 5 ? " and others" : ""}`, reason);
  }

  function announce({ entry, receipt }) {
    if (receipt.late) announceLate(entry, receipt);
    if (receipt.refused && !entry.skip) {
      notify(`An answer could not be saved. ${receipt.refused} It was: ${entry.support}, refute ${entry.refute}. ${entry.comment}`, entry.submission);
    }
    events.dispatchEvent(new CustomEvent("receipt", { detail: { entry, receipt } }));
  }

  async function flush() {
    if (sending) return;
    sending = true;
    clearTimeout(retry);
    try {
      for (let next; (next = entries()[0]); failures = 0) {
        const [key, entry] = next;
        const receipt = await send(entry);
        lastReceipt.note();
        if (!unstored.delete(key)) localStorage.removeItem(key);
        everSent = true;
        if (receipt.submission && !receipt.late) remember({ ...entry, submission: receipt.submission });
        otherTabs.postMessage({ entry, receipt });
        announce({ entry, receipt });
      }
    } catch {
      retry = setTimeout(flush, Math.min(500 * 2 ** failures++, 4000));
    }
    sending = false;
    report();
  }

  function element(tag, properties) {
    return Object.assign(document.createElement(tag), properties);
  }

  // A notice replaces an earlier one on the same subject.
  function notify(text, subject = text, className = "notice warning") {
    const notice = element("p", { className, textContent: text });
    notice.append(element("button", { className: "link", textContent: "Dismiss", onclick: () => notice.remove() }));
    shownNotices.get(subject)?.remove();
    shownNotices.set(subject, notice);
    document.getElementById("notices").append(notice);
  }

  const ADVICE = {
    login: "Your login has expired. Your answers are kept in this browser, and are saved when you log in.",
    stranger: "Someone else is logged in here now. Your answers are kept in this browser, and are saved when you log in.",
  };
  const advice = element("p", { className: "notice warning" });

  function report() {
    const count = entries().filter(([, entry]) => !entry.skip).length;
    const stuck = `${count} unsaved, kept in this ${unstored.size ? "tab" : "browser"}`;
    const idle = changing ? ["changing", "Change not saved"] : ["", everSent ? "All saved" : ""];
    const [kind, text] = !count ? idle : trouble || failures ? ["stuck", stuck] : ["sending", "Saving…"];
    status.className = kind;
    if (status.textContent !== text) status.textContent = text;
    if (!ADVICE[trouble]) return advice.remove();
    if (advice.isConnected && advice.firstChild.data === ADVICE[trouble]) return;
    const href = `${login}?next=${encodeURIComponent(location.pathname)}`;
    advice.replaceChildren(ADVICE[trouble], element("a", { href, textContent: "Log in", target: unstored.size ? "_blank" : "" }));
    document.getElementById("notices").prepend(advice);
  }

  otherTabs.onmessage = ({ data }) => announce(data);
  addEventListener("online", flush);
  document.addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
  addEventListener("beforeclear", (event) => unstored.size && event.preventDefault());
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(prefix)) return;
    everSent = true;
    if (newValue) events.dispatchEvent(new CustomEvent("elsewhere", { detail: JSON.parse(newValue) }));
    // The other tab sends it. If that tab is closed first, this one does.
    if (!sending) {
      clearTimeout(retry);
      retry = setTimeout(flush, 4000);
    }
    report();
  });
  for (const drawn of document.querySelectorAll("#notices p")) {
    drawn.remove();
    notify(drawn.textContent, drawn.textContent, drawn.className);
  }
  // After every script has run, so that the page hears of each receipt.
  document.addEventListener("DOMContentLoaded", () => (flush(), report()));

  return {
    add,
    ask,
    notify,
    showChanging: (now) => ((changing = now), report()),
    confirmedWhileLoading: () => justConfirmed(performance.timeOrigin),
    missedReceipt: lastReceipt.cameWhileLoading,
    waiting: () => entries().map(([, entry]) => entry),
    on: (name, listener) => events.addEventListener(name, ({ detail }) => listener(detail)),
  };
})();
