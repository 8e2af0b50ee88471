// The form that starts a draft. It is sent by script, so that a refusal leaves the chosen files in place.
import { gather } from "../chosen.js";
import { attach, describe } from "./files.js";
import { ask, forget, refill, upload } from "./server.js";

const form = document.getElementById("start");
// `form.dataset` is the field of that name, so the button carries the address and the limits.
const { text, dataset, topic, go } = form.elements;
const trouble = form.querySelector("[data-trouble]");
const chosen = { file: new Map(), sources: new Map() };

function show() {
  for (const zone of form.querySelectorAll("[data-zone]")) {
    const files = chosen[zone.dataset.zone];
    zone.querySelector(".chosen").textContent = describe(files);
    zone.querySelector("[data-clear]").hidden = !files.size;
    zone.classList.toggle("filled", files.size > 0);
  }
  const lacksDraft = !chosen.file.size && !text.value.trim() && (chosen.sources.size || dataset?.value);
  go.textContent = lacksDraft ? "Start from a summary" : "Check the draft";
}

function complain(message) {
  trouble.textContent = message;
  trouble.hidden = !message;
}

form.addEventListener("files", ({ target, detail }) => {
  const isDraft = target.dataset.zone === "file";
  complain(isDraft && detail.length > 1 ? "A draft is one file. Drop the others under “Its sources”." : "");
  if (!isDraft) gather(detail, chosen.sources);
  else if (detail.length === 1) chosen.file = gather(detail);
  show();
});
form.addEventListener("input", show);
form.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-clear]")) return;
  const zone = target.closest("[data-zone]");
  chosen[zone.dataset.zone].clear();
  zone.querySelector("input").focus();
  show();
});

async function offerTopics() {
  const option = dataset.selectedOptions[0];
  topic.hidden = true;
  topic.replaceChildren();
  if (!option.value) return;
  try {
    const { results, count } = await ask(`${option.dataset.topics}?page_size=1000`);
    if (!option.selected) return;
    topic.replaceChildren(new Option(`All ${count.toLocaleString("en")} topics`, ""), ...results.map((each) => new Option(each.title || each.name, each.id)));
    topic.hidden = count < 2;
  } catch (error) {
    complain(error.message);
  }
}
dataset?.addEventListener("change", offerTopics);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (go.disabled) return;
  const data = new FormData(form);
  for (const name of ["file", "sources", "csrfmiddlewaretoken"]) data.delete(name);
  for (const file of chosen.file.values()) data.append("file", file);
  go.disabled = true;
  complain("");
  try {
    const draft = await upload(go.dataset.api, attach(data, chosen.sources, go.dataset), (percent) => {
      go.textContent = percent < 100 ? `Uploading… ${percent}%` : "Reading…";
    });
    forget(form);
    location.assign(draft.url);
  } catch (error) {
    complain(error.status === 401 ? `${error.message} Log in again in another tab, then send this once more.` : error.message);
    go.disabled = false;
    show();
  }
});

addEventListener("pageshow", () => {
  go.disabled = false;
  refill(form);
  if (dataset) offerTopics();
  show();
});
