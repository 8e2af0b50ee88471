// Loaded before the page is drawn, so that a chosen theme never flashes.
(() => {
  const root = document.documentElement;
  try {
    if (localStorage.theme) root.dataset.theme = localStorage.theme;
  } catch {} // Storage is switched off.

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
