// Links the summary's sentences to their passages.
(() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const chosen = () => document.querySelector(".statement.chosen");
  const passageOf = (link) => document.getElementById(link.hash.slice(1));
  const still = matchMedia("(prefers-reduced-motion: reduce)");

  function choose(statement) {
    if (statement === chosen()) return;
    chosen()?.querySelector(".words").setAttribute("aria-expanded", "false");
    for (const old of all(".chosen, .lit")) old.classList.remove("chosen", "lit");
    statement.classList.add("chosen");
    statement.querySelector(".words").setAttribute("aria-expanded", "true");
    for (const passage of all(".reference.shown", statement).map(passageOf).filter(Boolean)) {
      const source = passage.closest(".document");
      const dot = document.querySelector(`[data-document="${source.id}"]`);
      for (const part of [passage, source, dot]) part?.classList.add("lit");
      dot?.parentNode.append(dot); // In front of its neighbours.
    }
    for (const passage of all(".reference.whole", statement).map(passageOf)) {
      passage?.closest(".text").classList.add("lit");
    }
    history.replaceState(history.state, "", statement.dataset.hash);
  }

  function point(link) {
    for (const old of all(".pane [aria-current]")) old.removeAttribute("aria-current");
    const passage = link && passageOf(link);
    if (!passage) return null;
    for (const part of [passage, ...all(`a[href="${link.hash}"]`, chosen())]) part.setAttribute("aria-current", "true");
    return passage;
  }

  // Only the pane moves: scrollIntoView would also move a small screen away from the summary.
  function scrollTo(part, { jump = false, share = 0.3 } = {}) {
    if (!part) return;
    const pane = part.closest(".pane");
    const distance = part.getBoundingClientRect().top - pane.getBoundingClientRect().top - share * pane.clientHeight;
    const far = Math.abs(distance) > 4 * pane.clientHeight;
    pane.scrollTo({ top: pane.scrollTop + distance, behavior: jump || far || still.matches ? "instant" : "smooth" });
  }

  function show(statement, link = statement.querySelector(".reference"), options = {}) {
    choose(statement);
    scrollTo(point(link), options);
    statement.scrollIntoView({ block: "nearest" });
  }

  // A passage that several sentences cite leads to each in turn.
  function showCiter(passage) {
    const links = all(`.reference.cited[href="#${passage.id}"]`);
    const link = links[(links.findIndex((a) => a.hasAttribute("aria-current")) + 1) % links.length];
    if (!link) return;
    choose(link.closest(".statement"));
    point(link);
    chosen().scrollIntoView({ block: "nearest" });
  }

  async function fetchPart(url, place) {
    place.querySelector(".notice")?.remove();
    const response = await fetch(url, { redirect: "error" }).catch(() => null);
    if (response?.ok) return document.createRange().createContextualFragment(await response.text());
    const notice = Object.assign(document.createElement("span"), { className: "notice error", role: "alert" });
    notice.textContent = "That could not be loaded. Try again, or reload the page.";
    place.append(notice);
    return null;
  }

  async function openGap(link) {
    const gap = link.closest(".gap");
    const part = await fetchPart(link.href, gap);
    if (!part || !gap.isConnected) return;
    const pane = gap.closest(".pane");
    const backwards = link.dataset.more === "above";
    const entry = backwards ? part.lastElementChild : part.firstElementChild;
    const below = pane.scrollHeight - pane.scrollTop;
    gap.replaceWith(part);
    if (backwards) pane.scrollTop = pane.scrollHeight - below;
    entry?.setAttribute("tabindex", "-1");
    entry?.focus({ preventScroll: true });
  }

  document.addEventListener("click", (event) => {
    const near = (selector) => event.target.closest(selector);
    for (const menu of all(".menu[open]")) if (menu !== near(".menu") || near("a")) menu.open = false;
    if (near("[data-more]")) {
      event.preventDefault();
      openGap(near("[data-more]"));
    } else if (near(".statement a")) {
      event.preventDefault();
      show(near(".statement"), near("a"));
    } else if (near(".statement") && !near(".evidence")) {
      show(near(".statement"));
    } else if (near("[data-footnote]") && getSelection().isCollapsed) {
      showCiter(near("[data-footnote]"));
    } else if (near("[data-document]")) {
      scrollTo(document.getElementById(near("[data-document]").dataset.document), { share: 0 });
    }
  });

  document.addEventListener("submit", async (event) => {
    const form = event.target.closest(".browse");
    if (!form) return;
    event.preventDefault();
    const found = form.nextElementSibling;
    const part = await fetchPart(`${form.action}?${new URLSearchParams(new FormData(form))}`, found);
    if (part) found.replaceChildren(part);
    scrollTo(form, { share: 0.02 });
  });

  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const menu = document.querySelector(".menu[open]");
    if (key === "Escape" && menu) {
      menu.open = false;
      return menu.firstElementChild.focus();
    }
    // Elsewhere the arrows keep their usual work, such as scrolling the sources.
    const here = target === document.body || target.closest(".summary");
    if (!here || !chosen() || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (key === "ArrowDown" || key === "ArrowUp") {
      const next = key === "ArrowDown" ? chosen().nextElementSibling : chosen().previousElementSibling;
      if (!next) return;
      show(next);
      next.querySelector(".words").focus({ preventScroll: true });
    } else if (key === "ArrowRight" || key === "ArrowLeft") {
      const links = all(".reference.shown, details[open] .reference", chosen());
      const at = links.findIndex((link) => link.hasAttribute("aria-current"));
      const forwards = (key === "ArrowRight") === chosen().querySelector(".reading").matches(":dir(ltr)");
      show(chosen(), links.at((at + (forwards ? 1 : -1)) % links.length));
    } else if ((key === "Enter" || key === " ") && target.matches(".words")) {
      show(target.closest(".statement"));
    } else {
      return;
    }
    event.preventDefault();
  });

  function start() {
    const statements = all(".statement");
    const first = statements.find(({ dataset }) => dataset.hash === location.hash) ?? statements[0];
    if (first) show(first, undefined, { jump: true });
  }
  addEventListener("hashchange", start);
  start();
})();
