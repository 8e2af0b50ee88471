// Takes over the plain form: the next item shows at once, and the answer follows through the outbox.
(() => {
  const byId = (id) => document.getElementById(id);
  const form = byId("judge");
  const inputs = (name) => [...form.querySelectorAll(`[name=${name}]`)];
  const chosen = (name) => inputs(name).filter(({ checked }) => checked).map(({ value }) => value);
  const [comment] = inputs("comment");
  const [guideline] = inputs("guideline");
  const queue = new ItemQueue(form.dataset.items, Number(form.dataset.total), fetched);
  const BLANK = { support: "", refute: "no", refuting: [], comment: "" };
  let browsing = false; // Looking back at earlier items.
  let shown = BLANK; // The answer that this screen began with.
  let replaces = ""; // That answer's submission.

  // Time on the item, not counting time in another tab.
  let spent = 0;
  let since = performance.now();
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) spent += performance.now() - since;
    else queue.fetchMore();
    since = performance.now();
  });
  const elapsed = () => spent + performance.now() - since;

  function read() {
    const [refute] = chosen("refute");
    const refuting = refute === "yes" ? chosen("refuting") : [];
    return { support: chosen("support")[0] ?? "", refute, refuting, comment: comment.value.replaceAll("\0", "").trim() };
  }

  function fill(answer) {
    for (const name of ["support", "refute", "refuting"]) {
      for (const input of inputs(name)) input.checked = [answer[name]].flat().includes(input.value);
    }
    comment.value = answer.comment;
  }

  // What is chosen but not yet submitted outlives a reload, and a look at another item.
  function draft(method, value) {
    try {
      return sessionStorage[method](`draft:${queue.current.token}`, JSON.stringify(value));
    } catch {} // Storage is switched off.
  }

  const differs = (answer, old) => Object.keys(answer).some((name) => `${answer[name]}` !== `${old[name]}`);
  const isEdited = () => Boolean(read().support) && differs(read(), shown);

  function showPlace() {
    const { current: item, total } = queue;
    const answered = item && queue.answerTo(item);
    const changed = Boolean(answered) && isEdited();
    const finished = !item && queue.ending && !queue.stopped;
    byId("number").textContent = item ? `Item ${item.number} of ${total}` : finished ? `${total} of ${total}` : "";
    byId("bar").max = total;
    // Looking back, or returning to a skipped item, undoes no progress.
    byId("bar").value = finished ? total : Math.max(byId("bar").value, item ? item.number - 1 : 0);
    byId("revisit").textContent = changed ? "Changed" : answered ? "Answered" : "Skipped earlier";
    byId("revisit").hidden = !answered && !item?.skipped;
    byId("skip-word").textContent = answered ? "Next" : "Skip";
    outbox.showChanging(changed);
  }

  // The page comes with a box for each of three sources, or of its first item's.
  function offerRanks(count) {
    const boxes = [...inputs("refuting")];
    for (let rank = boxes.length + 1; boxes.length && rank <= count; rank++) {
      const label = Object.assign(document.createElement("label"), { className: "refutes" });
      const box = { type: "checkbox", name: "refuting", value: rank };
      label.append(Object.assign(document.createElement("input"), box), ` ${rank}`);
      boxes[0].closest(".choice").append(label);
    }
    inputs("refuting").forEach((box, at) => (box.parentElement.hidden = at >= count));
  }

  function show() {
    const item = queue.current;
    form.hidden = !item;
    byId("ending").hidden = Boolean(item || !queue.ending);
    byId("waiting").hidden = Boolean(item || queue.ending);
    byId("error").hidden = true;
    if (item) {
      byId("item").innerHTML = item.html;
      inputs("item")[0].value = item.token;
      offerRanks(item.evals);
      shown = queue.answerTo(item) ?? BLANK;
      replaces = shown.submission ?? "";
      fill(JSON.parse(draft("getItem") ?? "null") ?? shown);
    } else {
      byId("item").replaceChildren();
      byId("ending").innerHTML = queue.ending ?? "";
    }
    showPlace();
    byId(item ? "item" : "ending").focus({ preventScroll: true });
    scrollTo(0, 0);
    [spent, since] = [0, performance.now()];
  }

  function goOn() {
    browsing = false;
    queue.advance();
    show();
    // A batch may have been assigned meanwhile.
    if (!queue.current) queue.fetchMore();
  }

  function follow(newest) {
    if (`${newest}` === guideline.value) return;
    guideline.value = newest;
    guide.renew();
    outbox.notify("The guidelines have changed. Please read them again.", undefined, "notice");
  }

  function fetched({ guideline: newest, lostItems }) {
    follow(newest);
    if (lostItems) {
      byId("bar").value = 0;
      outbox.notify("The coordinator has moved some of your items to someone else.", undefined, "notice");
    }
    if (queue.stopped) {
      Object.assign(queue, { current: null, ahead: [], skipped: [] });
    } else if (!queue.current && queue.ahead.length + queue.skipped.length) {
      browsing = false;
      queue.advance();
    } else if (queue.current) {
      return showPlace();
    }
    show();
  }

  function complain(text) {
    Object.assign(byId("error"), { textContent: text, hidden: false });
  }

  function save() {
    const { token } = queue.current;
    const answer = read();
    const old = queue.answerTo(queue.current);
    if (!old || differs(answer, old)) {
      const submission = crypto.getRandomValues(new Uint32Array(4)).join("-");
      const seconds = elapsed() / 1000;
      const entry = { item: token, ...answer, submission, replaces, guideline: guideline.value, seconds };
      queue.answers.set(token, entry);
      outbox.add(entry);
    }
    draft("removeItem");
  }

  // Leaving an answered item in either direction saves a change, so that what it shows is what counts.
  function saveChange() {
    if (queue.current && queue.answerTo(queue.current) && isEdited()) save();
  }

  function submit() {
    if (!read().support) return complain("Choose an answer to the first question.");
    const old = queue.answerTo(queue.current);
    save();
    queue.leave({ keepPlace: browsing && old });
    goOn();
  }

  function skip() {
    const item = queue.current;
    saveChange();
    if (!queue.answerTo(item)) {
      item.skipped = true;
      outbox.add({ item: item.token, skip: 1 });
      browsing = false;
      queue.skip();
      show();
      if (queue.current === item) complain("This is the last item left. Answer it now, or come back later.");
    } else if (browsing && queue.after()) {
      queue.current = queue.after();
      show();
    } else {
      goOn();
    }
  }

  async function back() {
    const from = queue.current;
    const earlier = await queue.before(browsing).catch(() => null);
    if (queue.current !== from) return;
    if (!earlier) return complain(earlier === null ? "Earlier items cannot be fetched just now." : "This is the first item.");
    saveChange();
    if (from && !browsing) queue.ahead.unshift(from);
    browsing = true;
    queue.current = earlier;
    show();
  }

  form.noValidate = true;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (queue.current) (event.submitter?.id === "skip" ? skip : submit)();
  });
  form.addEventListener("input", () => {
    byId("error").hidden = true;
    draft("setItem", read());
    showPlace();
  });
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-back]")) return;
    event.preventDefault();
    back();
  });

  outbox.on("elsewhere", (entry) => {
    if (entry.skip) return;
    queue.answers.set(entry.item, entry);
    showPlace();
  });
  outbox.on("receipt", ({ entry, receipt }) => {
    const known = queue.answers.get(entry.item);
    if (receipt.late || receipt.refused) {
      // This tab's copy is not the answer that counts, so Back must fetch the item again.
      queue.trail = queue.trail.filter((item) => item.token !== entry.item || item === queue.current);
      if (known?.submission === entry.submission) queue.answers.delete(entry.item);
      return queue.renew();
    }
    // The server already had this very answer, under another submission.
    if (known && known.submission === entry.submission) known.submission = receipt.submission;
    if (replaces === entry.submission) replaces = receipt.submission;
    if (receipt.study !== form.dataset.study) return;
    if (receipt.state !== "open") queue.renew();
    follow(receipt.guideline);
  });

  // Start from the item that the server drew, unless it was answered without the server knowing yet.
  const first = { ...JSON.parse(byId("first-item").textContent), html: byId("item").innerHTML };
  const typed = read();
  for (const entry of [...outbox.confirmedWhileLoading(), ...outbox.waiting()]) {
    if (!entry.skip) queue.answers.set(entry.item, entry);
  }
  queue.current = first;
  if (location.search) history.replaceState(history.state, "", location.pathname);
  if (queue.answerTo(first)) {
    queue.leave({ keepPlace: false });
    browsing = true;
  }
  if (queue.answerTo(first) && !first.answer) {
    goOn();
  } else {
    show();
    if (typed.support && !first.answer) fill(typed);
    queue.fetchMore();
  }
})();
