// Opens the guidelines beside the item. They are fetched when first wanted.
const guide = (() => {
  const panel = document.getElementById("guide");
  const text = document.getElementById("guide-text");
  let loaded = false;

  async function load() {
    try {
      const reply = await fetch(document.getElementById("guide-link").href);
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      text.replaceChildren(document.adoptNode(page.getElementById("guideline")));
      loaded = true;
    } catch {
      text.textContent = "The guidelines could not be fetched. Check your connection and login, then open them again.";
    }
  }

  async function open(hash = "") {
    panel.hidden = false;
    text.focus({ preventScroll: true });
    if (!loaded) await load();
    const sought = hash && document.getElementById(hash.slice(1));
    if (!sought) return;
    text.querySelector(".sought")?.classList.remove("sought");
    sought.classList.add("sought");
    text.scrollTop += sought.getBoundingClientRect().top - text.getBoundingClientRect().top - 16;
  }

  function close() {
    panel.hidden = true;
    document.activeElement.blur();
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-guide], #guide a[href^='#']");
    if (event.target.closest("#guide button")) close();
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (link.id === "guide-link" && !panel.hidden) close();
    else open(link.hash);
  });

  return {
    // The coordinator has saved a new version.
    renew() {
      loaded = false;
      if (!panel.hidden) load();
    },
  };
})();
