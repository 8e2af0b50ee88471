// Loaded before the page is drawn, so that a chosen theme never flashes.
(() => {
  const root = document.documentElement;
  try {
    if (localStorage.theme) root.dataset.theme = localStorage.theme;
  } catch {} // Storage is switched off.

  // A page that was drawn for one person clears when they log out or someone else logs in, in any tab.
  const { person, home } = document.currentScript.dataset;
  // Some proxies hide every cookie from scripts. Behind them, no page could ever stay.
  const hidesCookie = !document.cookie;
  // Back reloads a page for whoever is logged in now, but may put back what its first reader had typed.
  const isInherited = performance.getEntriesByType("navigation")[0]?.type === "back_forward" && (history.state?.person ?? person) !== person;
  let cleared = false;
  let leftAt = -Infinity;

  function clear() {
    cleared = true;
    document.title = "Wherefrom";
    for (const part of document.body.children) part.style.setProperty("display", "none", "important");
    const notice = Object.assign(document.createElement("p"), { className: "notice", textContent: "This tab's login has ended. " });
    notice.append(Object.assign(document.createElement("a"), { href: home, textContent: "Go to the start" }));
    document.body.append(notice);
  }

  function checkLogin(event) {
    const isTheirs = hidesCookie || document.cookie.split("; ").includes(`wherefrom_person=${person}`);
    if (isTheirs && !isInherited && !cleared) return;
    if (event?.cancelable) event.stopImmediatePropagation();
    if (!cleared) {
      event?.preventDefault();
      clear();
    }
    // A tab that is on its way elsewhere is left to arrive. One that alone holds unsent answers stays.
    if (performance.now() - leftAt < 10000 || !dispatchEvent(new Event("beforeclear", { cancelable: true }))) return;
    leftAt = performance.now();
    location.replace(home);
  }

  function warnOfUnsent(event) {
    if (!event.target.matches("[data-logout]")) return;
    let count = 0;
    try {
      count = Object.entries(localStorage).filter(([key, entry]) => key.startsWith(`outbox:${person}:`) && !JSON.parse(entry).skip).length;
    } catch {} // Storage is switched off.
    const unsent = count === 1 ? "1 answer is not saved yet. It stays" : `${count} answers are not saved yet. They stay`;
    if (count && !confirm(`${unsent} in this browser until you log in here again. Log out?`)) event.preventDefault();
  }

  const tabs = new BroadcastChannel("login");
  tabs.postMessage("A page has loaded.");
  if (person) {
    history.replaceState({ person }, "");
    document.addEventListener("DOMContentLoaded", () => {
      for (const type of ["pageshow", "visibilitychange", "keydown", "click", "submit"]) addEventListener(type, checkLogin, true);
      tabs.onmessage = checkLogin;
      setInterval(checkLogin, 1000);
      checkLogin();
    });
    addEventListener("beforeunload", () => void (leftAt = performance.now()));
    addEventListener("pageshow", () => (leftAt = -Infinity), true);
    document.addEventListener("submit", warnOfUnsent);
  }

  // The second half of a double click would land on the next item, or the next page.
  addEventListener("click", (event) => {
    if (event.detail < 2 || !event.target.closest(".btn")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  document.addEventListener("click", async ({ target }) => {
    if (target.closest("[data-theme-switch]")) {
      const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
      localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
    }
    const copier = target.closest("[data-copy]");
    if (copier) {
      // Browsers offer the clipboard only over https or on this machine.
      if (!navigator.clipboard) return void prompt("Copy this:", copier.dataset.copy);
      await navigator.clipboard.writeText(copier.dataset.copy);
      copier.textContent = "Copied";
    }
  });

  // An element with an id and data-live (seconds, default 1.5) follows the server's copy of the page.
  const withoutTokens = (element) => element.outerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
  async function follow() {
    const live = [...document.querySelectorAll("[id][data-live]")];
    if (!live.length) return;
    await new Promise((resume) => setTimeout(resume, 1000 * Math.min(...live.map((e) => e.dataset.live || 1.5))));
    try {
      if (!document.hidden) {
        const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
        for (const old of live) {
          const next = fresh.getElementById(old.id);
          if (next && old.isConnected && withoutTokens(next) !== withoutTokens(old)) old.replaceWith(next);
        }
      }
    } catch {} // The server is away. Ask again.
    follow();
  }
  document.addEventListener("DOMContentLoaded", follow);
})();
