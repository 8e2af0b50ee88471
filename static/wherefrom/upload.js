// A form sends file names without their folders, so each file's path goes along in a field of its own.
// The listeners are on the document because the form comes back after a refused import.
(() => {
  const isClutter = (path) => /(^|\/)(\.|__MACOSX\/)/.test(path);

  function choose(form, found) {
    const chosen = found.filter(({ path }) => !isClutter(path));
    const tops = new Set(chosen.map(({ path }) => path.split("/")[0]));
    const [top = ""] = tops;
    // The one folder that was chosen is the dataset. Its subfolders are the topics.
    const isFolder = tops.size === 1 && chosen[0].path.includes("/");
    const transfer = new DataTransfer();
    form.querySelectorAll("[name=paths]").forEach((field) => field.remove());
    for (const { file, path } of chosen) {
      transfer.items.add(file);
      const value = isFolder ? path.slice(top.length + 1) : path;
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "paths", value }));
    }
    form.elements.files.files = transfer.files;

    const { name } = form.elements;
    if (tops.size === 1 && (!name.value || name.value === name.dataset.suggested)) {
      name.value = name.dataset.suggested = (isFolder ? top : top.replace(/\.\w+$/, "")).replace(/[:\\]/g, "-").slice(0, 100);
    }
    describe(form, chosen, isFolder ? top : "");
  }

  function describe(form, chosen, folder) {
    const bytes = chosen.reduce((sum, { file }) => sum + file.size, 0);
    const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
    const count = `${chosen.length.toLocaleString("en")} file${chosen.length === 1 ? "" : "s"}`;
    let problem = "";
    if (chosen.length > form.dataset.mostFiles) problem = `${count} are too many for one upload. Put them in a zip file.`;
    else if (bytes > form.dataset.mostBytes) problem = `${size} is too much for one upload. Send it in parts.`;
    const what = folder ? `${folder}: ${count}` : chosen.length === 1 ? chosen[0].path : count;
    const status = form.querySelector("[data-chosen]");
    status.textContent = problem || `${what}, ${size}`;
    status.className = problem ? "notice error" : "notice";
    form.querySelector("button").disabled = Boolean(problem);
  }

  async function walk(entry) {
    if (entry.isFile) return [{ file: await new Promise((...ends) => entry.file(...ends)), path: entry.fullPath.slice(1) }];
    const reader = entry.createReader();
    const found = [];
    for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
      found.push(...(await Promise.all(some.map(walk))).flat());
    }
    return found;
  }

  const uploadForm = () => document.getElementById("upload-form");
  document.addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    choose(target.form, [...target.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, async (event) => {
      if (!uploadForm() || !event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      uploadForm().classList.toggle("receiving", type === "dragover");
      if (type !== "drop") return;
      const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
      choose(uploadForm(), (await Promise.all(entries.map(walk))).flat());
    });
  }
  document.addEventListener("submit", ({ target }) => {
    if (target === uploadForm()) target.querySelector("button").textContent = "Uploading…";
  });
})();
