// Files that are chosen or dropped, folders included. An element with data-zone hears "files".
const isClutter = (path) => /(^|\/)(\.|__MACOSX\/)/.test(path);

async function walk(entry) {
  if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), path: entry.fullPath.slice(1) }];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    found.push(...(await Promise.all(some.map(walk))).flat());
  }
  return found;
}

function deliver(zone, found) {
  zone.dispatchEvent(new CustomEvent("files", { bubbles: true, detail: found.filter(({ path }) => !isClutter(path)) }));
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
    if (type !== "drop" || !zone) return;
    const found = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? walk(entry) : [{ file: item.getAsFile(), path: item.getAsFile().name }];
    });
    deliver(zone, (await Promise.all(found)).flat());
  });
}

// Files by path. The same file again changes nothing, and another of the same name becomes "report (2).pdf".
export function gather(found, chosen = new Map()) {
  for (const { file, path } of found) {
    const isTaken = (other) => other && (other.size !== file.size || other.lastModified !== file.lastModified);
    let free = path;
    for (let copy = 2; isTaken(chosen.get(free)); copy++) free = path.replace(/(\.[^./]+(\.gz)?)?$/, ` (${copy})$&`);
    chosen.set(free, file);
  }
  return chosen;
}

const bytesOf = (chosen) => [...chosen.values()].reduce((sum, file) => sum + file.size, 0);
const spell = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);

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
