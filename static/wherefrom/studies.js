// Says what the assignment form would mean for each person, as it is filled in.
const note = document.getElementById("workload");
const form = note.closest("form");

function describe() {
  const ticked = (name) => [...form.querySelectorAll(`[name=${name}]:checked`)];
  const groups = new Set(ticked("groups").map((box) => box.value));
  const people = [...form.querySelectorAll("[name=people]")].filter((box) => box.checked || groups.has(box.dataset.group)).length;
  const overlap = Number(form.elements.overlap.value);
  const items = Math.min(Number(form.elements.items.value) || Infinity, Number(note.dataset.items));
  const number = (value) => value.toLocaleString("en");
  note.hidden = !people || overlap < 1;
  note.classList.toggle("warning", overlap > people);
  note.textContent = overlap > people
    ? `Choose at least ${overlap} people, or fewer people for each item.`
    : `${number(items)} items × ${overlap} = ${number(items * overlap)} judgments: up to ${number(Math.ceil(items * overlap / people))} for each person.`;
}

form.addEventListener("input", describe);
describe();
