// The server cannot know which answers wait in this browser, so it is told, and draws the counts again.
(() => {
  let running = false;
  let again = false;

  async function redraw() {
    again = true;
    if (running) return;
    running = true;
    while (again) {
      again = false;
      const unsaved = new Set(outbox.waiting().filter(({ skip }) => !skip).map(({ item }) => item));
      try {
        const reply = await fetch(location.href, { headers: { "Wherefrom-Unsaved": [...unsaved].join(" ") } });
        const counts = new DOMParser().parseFromString(await reply.text(), "text/html").getElementById("counts");
        if (counts?.dataset.owner === document.getElementById("counts").dataset.owner) document.getElementById("counts").replaceWith(counts);
      } catch {} // The server is away. The next receipt asks again.
    }
    running = false;
  }

  outbox.on("receipt", redraw);
  outbox.on("elsewhere", redraw);
  if (outbox.waiting().length || outbox.missedReceipt()) redraw();
})();
