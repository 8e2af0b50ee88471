// Files that a person chooses or drops, as { file, path }. The import and draft pages share this.
const isClutter = (path) => /(^|\/)(\.|__MACOSX\/)/.test(path);
export const withoutClutter = (found) => found.filter(({ path }) => !isClutter(path));

async function walk(entry) {
  if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), path: entry.fullPath.slice(1) }];
  const reader = entry.createReader();
  const found = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    found.push(...(await Promise.all(some.map(walk))).flat());
  }
  return found;
}

// What a drop holds, folders included.
export async function dropped({ items }) {
  const found = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? walk(entry) : [{ file: item.getAsFile(), path: item.getAsFile().name }];
  });
  return (await Promise.all(found)).flat();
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

export const bytesOf = (chosen) => [...chosen.values()].reduce((sum, file) => sum + file.size, 0);
export const spell = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`);
