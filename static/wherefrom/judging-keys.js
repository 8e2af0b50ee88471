// A key presses the visible control that lists it in data-key, so keys and clicks cannot drift apart.
(() => {
  const switchedOn = document.getElementById("keys-on");
  try {
    switchedOn.checked = localStorage.singleKeys !== "off";
    switchedOn.addEventListener("change", () => (localStorage.singleKeys = switchedOn.checked ? "on" : "off"));
  } catch {} // Storage is switched off.

  // Digits go by their place on the keyboard, and so do letters where the layout is not Latin.
  function keyOf({ key = "", code = "" }) {
    if (key !== "?" && /^Digit\d$/.test(code)) return code.at(-1);
    return (/^[ -~]+$/.test(key) ? key : code.replace("Key", "")).toLowerCase();
  }

  function press(key) {
    const controls = [...document.querySelectorAll("[data-key]")].filter(
      (control) => control.dataset.key.split(" ").includes(key) && control.getClientRects().length,
    );
    // Two radio buttons that share a key take turns.
    const control = controls.find(({ checked }) => !checked) ?? controls[0];
    if (control?.matches("input, textarea")) control.focus({ preventScroll: control.matches("input") });
    control?.click();
    return control;
  }

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const key = keyOf(event);
    if (event.isComposing || event.altKey) return;
    if (target.matches("textarea")) {
      if (key === "escape") target.blur();
      if (key === "enter" && (event.ctrlKey || event.metaKey)) press(key);
      return;
    }
    if (event.ctrlKey || event.metaKey || (key.length === 1 && !switchedOn.checked)) return;
    if (document.querySelector("#keys:popover-open") && !["?", "h"].includes(key)) return;
    if (key === "enter" && target.matches("a, button")) return;
    if (key.startsWith("arrow") && target.matches("#guide *")) return;
    // These two go back and skip. Up and down still move among radio buttons.
    if (target.type === "radio" && ["arrowleft", "arrowright"].includes(key)) event.preventDefault();
    // A held key must not answer item after item.
    if (event.repeat ? key === "enter" : press(key)) event.preventDefault();
  });
})();
