// Asks the server what the form would do, as it is filled in.
const note = document.getElementById("workload");
const form = note.closest("form");
let edits = 0;
let isAsking = false;

// One question at a time, since each may take a while in a large study.
async function describe() {
  if (isAsking) return;
  isAsking = true;
  const asked = edits;
  const query = new URLSearchParams(new FormData(form));
  query.delete("csrfmiddlewaretoken");
  const reply = await fetch(`?dry_run&${query}`).then((response) => response.json()).catch(() => ({}));
  isAsking = false;
  if (asked !== edits) return describe();
  note.hidden = !reply.message;
  note.classList.toggle("warning", Boolean(reply.refused));
  note.textContent = reply.message ?? "";
}

form.addEventListener("input", () => {
  edits += 1;
  note.textContent = "Working out what this will do…";
  describe();
});
describe();
