// Editing a sentence in place. What is typed stays in the browser until the server has it.
import { ask, kept } from "./server.js";

const main = document.getElementById("draft");
const sheet = document.getElementById("sheet");
const stored = `${main.dataset.id}:edit:`;
// Each tab keeps its own, so that two which edit one sentence do not overwrite each other's.
const tab = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
const editors = new Map();
const sentenceOf = (id) => document.getElementById(`s${id}`);
const isRow = (text) => /^\| .* \|$/.test(text);

// The page sets these: `refresh` fetches its changes, and `closed` hears of an editor that has gone.
export const page = { refresh: async () => {}, closed: () => {} };

class Editor {
  // `base` is the text that the edit started from. `sent` stays true until the server has answered.
  constructor(state) {
    this.state = state;
    this.key = `${stored}${state.id}:${tab}`;
    this.form = document.getElementById("editor").content.firstElementChild.cloneNode(true);
    this.notice = this.form.querySelector(".notice");
    this.host = this.form;
    if (state.row) {
      this.host = Object.assign(document.createElement("tr"), { className: "editing-row" });
      Object.assign(this.host.insertCell(), { colSpan: 100 }).append(this.form);
    }
    const values = state.row ? (state.text || state.base).slice(1, -1).split("|").map((cell) => cell.trim()) : [state.text];
    this.boxes = values.map((value, at) => {
      const box = Object.assign(document.createElement("textarea"), { value, rows: 1, dir: "auto" });
      box.setAttribute("aria-label", state.row ? `Cell ${at + 1}` : "The sentence");
      return box;
    });
    this.form.querySelector(".boxes").append(...this.boxes);
    this.listen();
    editors.set(state.id, this);
    this.place();
  }

  listen() {
    this.form.addEventListener("input", () => {
      this.keep({ text: this.typed(), sent: false });
      this.fit();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.save(this.typed());
    });
    this.form.addEventListener("click", ({ target }) => {
      if (target.matches("[data-cancel]")) this.close();
      if (target.matches("[data-remove]")) this.save("");
    });
    this.form.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Escape") this.close();
      if (event.key !== "Enter" || !this.boxes.includes(event.target)) return;
      event.preventDefault();
      // Enter must not replace someone else's words before they have been seen.
      if (!this.theirs) this.save(this.typed());
    });
  }

  typed() {
    const values = this.boxes.map(({ value }) => value);
    return this.state.row ? `| ${values.map((value) => value.replaceAll("|", "¦").trim()).join(" | ")} |` : values[0];
  }

  get isChanged() {
    return this.state.text !== this.state.base;
  }

  keep(change = {}) {
    Object.assign(this.state, change);
    if (this.isChanged) this.isKept = kept.set(this.key, this.state);
    else kept.drop(this.key);
  }

  place() {
    const sentence = sentenceOf(this.state.id);
    const shown = !this.isQuiet;
    sentence?.classList.toggle("editing", shown);
    this.host.hidden = !shown;
    if (!this.host.isConnected) sentence ? sentence.after(this.host) : sheet.prepend(this.host);
    this.fit();
  }

  fit() {
    for (const box of this.boxes) {
      box.style.height = "auto";
      box.style.height = `${box.scrollHeight + 2}px`;
    }
  }

  focus() {
    const [box] = this.boxes;
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
  }

  say(...parts) {
    this.isQuiet = false;
    if (this.notice.textContent !== parts.map((part) => part.textContent ?? part).join("")) this.notice.replaceChildren(...parts);
    this.notice.hidden = !parts.length;
    this.place();
  }

  // Called whenever the page has caught up with the server.
  compare() {
    const { id, revision, base, text, sent } = this.state;
    const now = sentenceOf(id)?.dataset;
    this.place();
    if (sent || this.isSending || Number(now?.revision) <= revision) return;
    if (now?.text === base) return this.keep({ revision: Number(now.revision) });
    if ((now?.text ?? "") === text.trim()) return this.close();
    this.theirs = now ? { revision: Number(now.revision), base: now.text } : { base: "" };
    const quotation = Object.assign(document.createElement("q"), { textContent: now?.text ?? "", dir: "auto" });
    if (now) this.say("This sentence was changed in another tab while you were editing. It now reads ", quotation);
    else this.say("This sentence was removed in another tab while you were editing.");
    this.form.querySelector(".primary").textContent = "Replace it with mine";
    this.form.querySelector("[data-cancel]").textContent = "Keep that, and drop mine";
  }

  async save(text) {
    if (this.isSending) return;
    if (this.theirs) {
      const { theirs } = this;
      try {
        // A removed sentence is not on the page, so only the server knows its revision.
        if (!theirs.base) theirs.revision = (({ text, revision }) => (text ? this.state.revision : revision))(await ask(this.url));
      } catch (trouble) {
        return this.say(trouble.message);
      }
      this.keep(theirs);
      this.theirs = null;
    }
    this.keep({ text, sent: true });
    return this.isChanged ? this.send() : this.close();
  }

  get url() {
    return `${main.dataset.api}sentences/${this.state.id}/`;
  }

  async send() {
    const { revision, text } = this.state;
    this.busy(true);
    try {
      const entry = await ask(this.url, "PATCH", { revision, text });
      kept.drop(this.key);
      await page.refresh();
      this.close(entry);
    } catch (trouble) {
      this.keep({ sent: trouble.isPassing });
      if (trouble.status === 409) await page.refresh();
      this.busy(false);
      if (trouble.isPassing) this.say(`Not saved yet. ${trouble.message} Your words are kept here, and are sent as soon as they can be.`);
      else this.say(trouble.message);
      if (trouble.status !== 409) return;
      this.compare();
      // Only a decision had come between, so the edit overwrites nothing.
      if (editors.get(this.state.id) === this && !this.theirs && this.state.revision !== revision) this.save(text);
    }
  }

  busy(isSending) {
    this.isSending = isSending;
    for (const box of this.boxes) box.readOnly = isSending;
  }

  close(saved) {
    if (editors.get(this.state.id) !== this) return;
    const hadFocus = this.host.contains(document.activeElement) || document.activeElement === document.body;
    kept.drop(this.key);
    editors.delete(this.state.id);
    this.host.remove();
    sentenceOf(this.state.id)?.classList.remove("editing");
    page.closed({ ...this.state, saved, hadFocus, isFix: this.isFix });
  }
}

function editorFor(sentence) {
  const { text, revision } = sentence.dataset;
  const id = Number(sentence.id.slice(1));
  const row = sentence.tagName === "TR" && isRow(text);
  return editors.get(id) ?? new Editor({ id, row, revision: Number(revision), base: text, text, sent: false });
}

export function edit(sentence) {
  editorFor(sentence).focus();
}

// Saves without showing an editor, unless something goes wrong.
export function fix(sentence, text, revision) {
  const id = Number(sentence.id.slice(1));
  if (editors.get(id)?.isChanged) return editors.get(id).focus();
  editors.get(id)?.close();
  if (Number(sentence.dataset.revision) !== revision) return;
  const editor = new Editor({ id, row: sentence.tagName === "TR", revision, base: sentence.dataset.text, text, sent: false });
  editor.isQuiet = editor.isFix = true;
  editor.place();
  editor.save(text);
}

export function closeUnchanged() {
  for (const editor of editors.values()) if (!editor.isChanged && !editor.theirs) editor.close();
}

export const hasUnsaved = () => [...editors.values()].some((editor) => editor.isChanged);

// Wraps a change of the page's text, through which the editors keep their place and their cursor.
export function around(change) {
  const box = document.activeElement.closest?.(".editor") && document.activeElement;
  const range = box && [box.selectionStart, box.selectionEnd];
  change();
  for (const editor of editors.values()) editor.compare();
  if (!box || !box.isConnected || box === document.activeElement) return;
  box.focus({ preventScroll: true });
  box.setSelectionRange?.(...range);
}

export function resend() {
  for (const editor of editors.values()) if (editor.state.sent && !editor.isSending) editor.send();
}

// Takes over what an earlier page left. A tab that is still open stores its own again before it goes.
export function recover() {
  for (const [key, state] of kept.under(stored)) {
    if (editors.has(state.id)) continue;
    const editor = new Editor(state);
    editor.keep();
    kept.drop(key);
    editor.say("This edit had not been saved.");
    editor.compare();
  }
  editors.values().next().value?.focus();
  resend();
}

addEventListener("pagehide", () => editors.forEach((editor) => editor.keep()));
addEventListener("beforeunload", (event) => {
  if ([...editors.values()].some((editor) => editor.isChanged && !editor.isKept)) event.preventDefault();
});
