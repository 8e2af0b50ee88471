// Files that are chosen or dropped, folders included. An element with data-zone hears "files".
import { bytesOf, dropped, spell, withoutClutter } from "../chosen.js";

function deliver(zone, found) {
  zone.dispatchEvent(new CustomEvent("files", { bubbles: true, detail: withoutClutter(found) }));
}

document.addEventListener("change", ({ target }) => {
  const zone = target.type === "file" && target.closest("[data-zone]");
  if (!zone) return;
  deliver(zone, [...target.files].map((file) => ({ file, path: file.name })));
  target.value = "";
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    // Also beside a zone, where the browser would leave the page to show the file.
    event.preventDefault();
    const zone = event.target.closest?.("[data-zone]");
    for (const each of document.querySelectorAll("[data-zone]")) each.classList.toggle("receiving", each === zone && type === "dragover");
    if (type === "drop" && zone) deliver(zone, await dropped(event.dataTransfer));
  });
}

export function describe(chosen) {
  const names = [...new Set([...chosen.keys()].map((path) => path.split("/")[0]))];
  const count = `${chosen.size.toLocaleString("en")} files`;
  const what = names.length > 2 ? count : names.join(", ") + (chosen.size > names.length ? `: ${count}` : "");
  return chosen.size ? `${what} (${spell(bytesOf(chosen))})` : "";
}

// Refuses before the upload what the server would refuse after it.
export function attach(form, chosen, { mostFiles, mostBytes }) {
  if (chosen.size + form.has("file") > mostFiles) throw new Error(`${chosen.size.toLocaleString("en")} files are too many for one upload. Zip them, or add them in parts.`);
  if (bytesOf(chosen) > mostBytes) throw new Error(`${spell(bytesOf(chosen))} is too much for one upload. Add the sources in parts.`);
  for (const [path, file] of chosen) {
    form.append("sources", file);
    form.append("paths", path);
  }
  return form;
}
