// A draft's page. The server draws every part. This asks for what has changed, and sends what people do.
import { redraw } from "./blocks.js";
import { complain, connection, dialog, openDialog, reopenDialog, showDialog, tell, toast, warn } from "./dialogs.js";
import * as editing from "./editor.js";
import { gather } from "../chosen.js";
import { attach } from "./files.js";
import { ask, forget, upload } from "./server.js";

const [main, sheet, panel] = ["draft", "sheet", "panel"].map((id) => document.getElementById(id));
const { page, api, version } = main.dataset;
const mayEdit = "mayEdit" in main.dataset;
let clock = Number(main.dataset.clock);
let chosen = null; // The id of the chosen sentence's element.
let tab = "review";

const current = () => chosen && document.getElementById(chosen);
const sentences = () => [...sheet.querySelectorAll(".sentence")];
const panelUrl = (name, query = "") => `${page}panels/${name}/?version=${version}&${query}`;

// Choosing a sentence

function choose(sentence, { focus = true } = {}) {
  current()?.removeAttribute("aria-current");
  chosen = sentence?.id ?? null;
  tab = "review";
  history.replaceState(history.state, "", chosen ? `#${chosen}` : location.pathname);
  editing.closeUnchanged();
  sentence?.setAttribute("aria-current", "true");
  if (sentence && focus) {
    sentence.focus({ preventScroll: true });
    const [at, view] = [sentence, sheet.parentElement].map((element) => element.getBoundingClientRect());
    if (at.top < view.top + 24 || at.bottom > view.bottom - 24) sentence.scrollIntoView({ block: "center" });
  }
  return drawPanel();
}

function step(by, onlyOpen) {
  const all = sentences();
  const at = all.indexOf(current());
  const [before, after] = [all.slice(0, Math.max(at, 0)), all.slice(at + 1)];
  const round = by > 0 ? [...after, ...before] : [...after, ...before].reverse();
  const { top } = sheet.parentElement.getBoundingClientRect();
  const beside = () => (at < 0 ? all.find((sentence) => sentence.getBoundingClientRect().top >= top) : all[at + by]);
  const next = onlyOpen ? round.find(({ dataset }) => dataset.state === "open") : beside();
  if (next) choose(next);
  else if (onlyOpen && current()?.dataset.state !== "open") choose(null);
}

// The panel beside the text

let drawn = { url: panelUrl("overview"), html: "", at: 0 };
let requests = 0;

function drawPanel() {
  for (const button of main.querySelectorAll("[data-tab]")) button.ariaCurrent = button.dataset.tab === tab ? "true" : null;
  const url = tab !== "review" ? panelUrl(tab) : chosen ? panelUrl("sentence", `sentence=${chosen.slice(1)}`) : panelUrl("overview");
  const request = ++requests;
  // Until it is drawn, its buttons are about another sentence.
  panel.inert = url !== drawn.url && !panel.contains(document.activeElement);
  return ask(url).then((html) => {
    if (request !== requests) return;
    panel.inert = false;
    if (html !== drawn.html) fillPanel(html, url === drawn.url);
    drawn = { url, html, at: performance.now(), clock };
  }, (trouble) => {
    if (request !== requests) return;
    drawn.clock = -1;
    if (url === drawn.url) return;
    panel.inert = false;
    panel.replaceChildren(Object.assign(document.createElement("p"), { className: "empty", textContent: trouble.message }));
    drawn = { url, clock: -1, at: 0 };
  });
}

function fillPanel(html, isSame) {
  const focused = panel.contains(document.activeElement) && document.activeElement !== panel && document.activeElement;
  const wasOpen = isSame && panel.querySelector("details")?.open;
  panel.innerHTML = html;
  if (wasOpen) panel.querySelector("details")?.toggleAttribute("open", true);
  if (!isSame) panel.scrollTop = 0;
  if (focused) (document.getElementById(focused.id) ?? current() ?? panel).focus({ preventScroll: true });
}

// Following the server

let refreshing = Promise.resolve();
let timer;

function refresh({ quietly = false } = {}) {
  refreshing = refreshing.then(async () => {
    if (version) return;
    clearTimeout(timer);
    try {
      const reply = await ask(`${page}changes/?since=${clock}`);
      const touched = apply(reply);
      connection.hidden = true;
      editing.resend();
      // While verdicts pour in, a list that is redrawn at every one could not be clicked.
      const isDue = drawn.clock !== clock && (reply.state === "ready" || performance.now() - drawn.at > 2500);
      if (!quietly || touched || isDue) await drawPanel();
    } catch (trouble) {
      if (trouble.status === undefined) throw trouble;
      warn(trouble);
    }
    timer = setTimeout(poll, !connection.hidden ? 2000 : ["reading", "checking"].includes(main.dataset.state) ? 350 : 2500);
  }).catch(reportError);
  return refreshing;
}

function poll() {
  if (!document.hidden || editing.hasUnsaved()) refresh({ quietly: true });
}

const parts = {};

// Returns whether the panel is about something that changed.
function apply(reply) {
  const changedState = main.dataset.state !== reply.state;
  clock = reply.clock;
  main.dataset.state = reply.state;
  document.title = `${reply.title} · Wherefrom`;
  for (const [id, html] of Object.entries(reply.parts)) {
    if (parts[id] !== html) document.getElementById(id).innerHTML = parts[id] = html;
  }
  const hadFocus = document.activeElement.matches(".sentence");
  editing.around(() => {
    if (reply.sheet !== undefined) redraw(sheet, reply.sheet);
    for (const { attributes, ending } of reply.sentences ?? []) {
      const sentence = document.getElementById(attributes.id);
      if (!sentence) continue;
      for (const [name, value] of Object.entries(attributes)) sentence.setAttribute(name, value);
      sentence.querySelector(".mark").outerHTML = ending;
    }
  });
  if (!current()) chosen = null;
  current()?.setAttribute("aria-current", "true");
  if (hadFocus && !document.activeElement.matches(".sentence")) current()?.focus({ preventScroll: true });
  return changedState || reply.sheet !== undefined || reply.sentences.some(({ attributes }) => attributes.id === chosen);
}

// Buttons and forms that change something

let isSending = false;

async function send(element, data) {
  if (isSending) return;
  isSending = true;
  const [method, url] = element.dataset.send.split(" ");
  const { then } = element.dataset;
  try {
    await ask(url, method, method === "DELETE" ? undefined : Object.fromEntries(data));
    forget(element);
    if (then?.startsWith("/")) return location.assign(then);
    if (then === "stay") await reopenDialog();
    else dialog.close();
    if (then === "versions") tab = then;
    await refresh();
  } catch (trouble) {
    if (trouble.status === 409) await Promise.all([refresh(), dialog.open && reopenDialog()]);
    complain(trouble.message);
  } finally {
    isSending = false;
  }
}

let isWarm = false;

// Once someone may edit, a worker loads the models and sources, so that the edit is checked at once.
function warmUp() {
  if (isWarm || !mayEdit || main.dataset.state !== "ready") return;
  isWarm = true;
  ask(`${api}check/`, "POST").catch(() => (isWarm = false));
  setTimeout(() => (isWarm = false), 120000);
}

function edit() {
  if (mayEdit && current()) editing.edit(current());
}

function closeMenu(menu) {
  if (menu.contains(document.activeElement)) menu.firstElementChild.focus();
  menu.open = false;
}

const CLICKS = {
  "[data-close]": () => dialog.close(),
  "[data-keys]": () => showDialog(document.getElementById("keys").innerHTML),
  "[data-next]": () => step(1, true),
  "[data-overview]": () => choose(null),
  "[data-edit]": edit,
  "[data-go]": ({ dataset }) => choose(document.getElementById(`s${dataset.go}`)),
  "[data-fix]": ({ dataset }) => current() && editing.fix(current(), dataset.fix, Number(dataset.revision)),
  "[data-tab]": ({ dataset }) => {
    tab = dataset.tab;
    drawPanel();
  },
  "button[data-send]": (button) => send(button, new URLSearchParams(button.dataset.body)),
  "button[data-dialog]": ({ dataset }) => {
    if (dataset.dialog === "signing" && editing.hasUnsaved()) tell("Save or cancel your edit first.");
    else openDialog(panelUrl(dataset.dialog, dataset.query));
  },
  ".menu a": (link, event) => {
    const lacks = editing.hasUnsaved() ? "An edit is not saved yet, and the file will lack it." : !version && main.dataset.state !== "ready" && "The check is not finished, and unchecked statements get no footnote.";
    if (lacks && !confirm(`${lacks} Download it anyway?`)) event.preventDefault();
  },
  ".dot": ({ dataset }) => {
    const exhibit = document.getElementById(`exhibit-${dataset.source}`);
    if (exhibit) exhibit.scrollIntoView({ block: "nearest" });
    else openDialog(panelUrl("source", `source=${dataset.source}`));
  },
  ".sentence": (sentence, event) => {
    // A link in the draft is followed only on purpose, with Ctrl or Command.
    if (!event.ctrlKey && !event.metaKey) event.preventDefault();
    if (sentence.id !== chosen || tab !== "review") choose(sentence, { focus: false });
  },
};

document.addEventListener("click", (event) => {
  const { target } = event;
  for (const menu of main.querySelectorAll(".menu[open]")) if (target.closest("summary")?.parentElement !== menu) closeMenu(menu);
  for (const [selector, act] of Object.entries(CLICKS)) {
    const element = target.closest(selector);
    // The second half of a double click would land on whatever has taken the button's place.
    if (element) return void ((event.detail < 2 || selector === ".sentence") && act(element, event));
  }
});
sheet.addEventListener("dblclick", ({ target }) => target.closest(".sentence") && edit());
main.addEventListener("focusin", warmUp);

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-send], [data-dialog]")) return;
  event.preventDefault();
  if (form.dataset.send) send(form, new FormData(form));
  else openDialog(panelUrl(form.dataset.dialog, new URLSearchParams(new FormData(form))));
});
dialog.addEventListener("close", () => document.activeElement === document.body && current()?.focus({ preventScroll: true }));

document.addEventListener("keydown", async (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (dialog.open) {
    if (key !== "Enter" || event.shiftKey || !target.matches("textarea")) return;
    event.preventDefault();
    return target.form.requestSubmit();
  }
  if (target.closest(".editor, input:not([type=file]), select, textarea") || !target.isConnected) return;
  const menu = main.querySelector(".menu[open]");
  const inText = !menu && !panel.contains(target);
  const letter = key.toLowerCase();
  if (key === "Escape") menu ? closeMenu(menu) : choose(null);
  else if (letter === "n") step(event.shiftKey ? -1 : 1, true);
  else if (letter === "j" || (key === "ArrowDown" && inText)) step(1);
  else if (letter === "k" || (key === "ArrowUp" && inText)) step(-1);
  else if (letter === "e" || (key === "Enter" && target.matches(".sentence"))) edit();
  else if (key === "?") CLICKS["[data-keys]"]();
  else if (chosen && !event.repeat && /^[acdf]$/.test(letter)) {
    event.preventDefault();
    const about = chosen;
    tab = "review";
    await drawPanel();
    if (about !== chosen || !drawn.url.endsWith(`sentence=${about.slice(1)}`)) return;
    const [button, rival] = panel.querySelectorAll(`[data-key="${letter}"]`);
    // Between two figures, the person chooses.
    return rival ? button.focus() : button?.click();
  } else return;
  event.preventDefault();
});

main.addEventListener("files", async ({ detail }) => {
  try {
    const data = attach(new FormData(), gather(detail), main.dataset);
    await upload(`${api}sources/`, data, (percent) => tell(`Uploading… ${percent}%`));
    toast.hidden = true;
    choose(null);
    refresh();
  } catch (trouble) {
    tell(trouble.message);
  }
});

editing.page.refresh = refresh;
editing.page.closed = ({ id, base, saved, hadFocus, isFix }) => {
  const sentence = document.getElementById(`s${id}`);
  if (hadFocus && sentence?.id === chosen) sentence.focus({ preventScroll: true });
  if (!saved || (saved.text && !isFix)) return;
  tell(saved.text ? "Corrected." : "Removed.", async () => {
    toast.hidden = true;
    await ask(`${api}sentences/${id}/`, "PATCH", { revision: saved.revision, text: base }).catch((trouble) => tell(trouble.message));
    await refresh();
    choose(document.getElementById(`s${id}`));
  });
};

drawn.clock = clock;
const linked = /^#s\d+$/.test(location.hash) && document.getElementById(location.hash.slice(1));
if (linked) choose(linked);
if (mayEdit) editing.recover();
document.addEventListener("visibilitychange", poll);
addEventListener("online", poll);
timer = setTimeout(poll, 350);
