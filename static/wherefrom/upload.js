// A form sends file names without their folders, so each file's path goes along in a field of its own.
// The listeners are on the document because the form comes back after a preview or a refusal.
import { bytesOf, dropped, gather, spell, withoutClutter } from "./chosen.js";

// Each form's files by path. The browser would let a second choice push out the first.
const choices = new WeakMap();

function choose(form, found) {
  const { files } = form.elements;
  const chosen = (files.multiple && choices.get(form)) || new Map();
  show(form, gather(withoutClutter(found), chosen));
}

function show(form, chosen) {
  choices.set(form, chosen);
  const paths = [...chosen.keys()];
  const tops = new Set(paths.map((path) => path.split("/")[0]));
  const [top = ""] = tops;
  // The one folder that was chosen is the dataset. Its subfolders are the topics.
  const isFolder = tops.size === 1 && paths[0].includes("/");
  const transfer = new DataTransfer();
  form.querySelectorAll("[name=paths]").forEach((field) => field.remove());
  for (const [path, file] of chosen) {
    transfer.items.add(file);
    const value = isFolder ? path.slice(top.length + 1) : path;
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "paths", value }));
  }
  form.elements.files.files = transfer.files;

  const name = form.querySelector("input[name=dataset]");
  if (name && tops.size === 1 && (!name.value || name.value === name.dataset.suggested)) {
    name.value = name.dataset.suggested = (isFolder ? top : top.replace(/\.\w+$/, "")).replace(/[:\\]/g, "-").slice(0, 100);
  }
  describe(form, chosen, [...tops]);
}

function describe(form, chosen, tops) {
  const bytes = bytesOf(chosen);
  const size = spell(bytes);
  const count = `${chosen.size.toLocaleString("en")} file${chosen.size === 1 ? "" : "s"}`;
  let problem = "";
  // `form.dataset` is the field of that name.
  if (chosen.size > form.getAttribute("data-most-files")) problem = `${count} are too many for one upload. Put them in a zip file.`;
  else if (bytes > form.getAttribute("data-most-bytes")) problem = `${size} is too much for one upload. Send it in parts.`;
  const names = tops.slice(0, 5).join(", ") + (tops.length > 5 ? ", …" : "");
  const status = form.querySelector("[data-chosen]");
  status.textContent = problem || (chosen.size ? `${names}: ${count}, ${size}` : "No file is chosen.");
  status.className = problem ? "notice error" : "notice";
  form.querySelector("[data-clear]").hidden = !chosen.size;
  for (const button of form.querySelectorAll("button:not([type])")) button.disabled = Boolean(problem);
}

const uploadForm = () => document.getElementById("upload-form");
document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  choose(target.form, [...target.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
  // Or the same folder could not be chosen again after Clear.
  if (target.webkitdirectory) target.value = "";
});
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-clear]")) show(target.form, new Map());
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, async (event) => {
    if (!uploadForm() || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    uploadForm().classList.toggle("receiving", type === "dragover");
    if (type === "drop") choose(uploadForm(), await dropped(event.dataTransfer));
  });
}
document.addEventListener("submit", ({ target, submitter }) => {
  if (target === uploadForm() && submitter && target.elements.files.files.length) submitter.textContent = "Uploading…";
});
