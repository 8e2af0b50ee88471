// Keys for the coding and adjudication queues. Each control names its own key in data-key.
(() => {
  const form = document.querySelector("form[data-keyboard]");
  const controls = new Map([...document.querySelectorAll("[data-key]")].map((control) => [control.dataset.key, control]));

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const key = event.key.toLowerCase();
    const modified = event.ctrlKey || event.metaKey;
    // These two go back and skip. Up and down still move among radio buttons.
    if (target.type === "radio" && ["arrowleft", "arrowright"].includes(key) && !event.altKey) event.preventDefault();
    if (event.repeat || event.isComposing || event.altKey) return;
    if (target.matches("textarea")) {
      if (key === "escape") target.blur();
      if (key === "enter" && modified) form.requestSubmit();
    } else if (key === "enter" && !target.matches("a, button")) {
      event.preventDefault();
      form.requestSubmit();
    } else if (controls.has(key) && !modified) {
      event.preventDefault();
      const control = controls.get(key);
      control.matches("textarea") ? control.focus() : control.click();
    }
  });

  // "Not an error" goes with no other code.
  form.addEventListener("change", ({ target }) => {
    if (target.name !== "codes" || !target.checked) return;
    for (const other of form.elements.codes) {
      if (other !== target && ("alone" in other.dataset || "alone" in target.dataset)) other.checked = false;
    }
  });
})();
