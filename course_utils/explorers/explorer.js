// What ipywidgets has no option for: alt texts, names and values for the sliders' handles, and a
// notice when the kernel does not answer. The explorer works without it.
function start(root, { sliders, alts }) {
  if (!root || root.dataset.started) return;
  root.dataset.started = "yes";
  const all = (selector) => [...root.querySelectorAll(selector)];
  const set = (element, attributes) => {
    for (const [name, value] of Object.entries(attributes))
      if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  };
  let timer = null;

  function refresh() {
    all(".explorer-panels img").forEach((image, i) => set(image, { alt: alts[i] }));
    all(".explorer-readout").forEach((readout) => set(readout, { role: "status" }));
    const position = all(".explorer-control").map((control, i) => {
      const { label, texts } = sliders[i];
      const box = control.querySelector("input");
      if (box) set(box, { "aria-label": `${label}, as text` });
      // The first is the handle of ipywidgets 8, and the second that of 7, which has no value.
      const handle = control.querySelector(".noUi-handle, .ui-slider-handle");
      if (!handle) return null;
      const share = parseFloat(handle.style.left) / 100;
      const index = Math.round(handle.getAttribute("aria-valuenow") ?? share * (texts.length - 1));
      set(handle, { role: "slider", "aria-label": label, "aria-valuetext": texts[index] });
      return index;
    });

    if (root.querySelector("[data-position]")?.dataset.position === position.join()) answered();
    else timer ??= setTimeout(() => set(root, { "data-stalled": "" }), 1500);
  }

  function answered() {
    clearTimeout(timer);
    timer = null;
    root.removeAttribute("data-stalled");
  }

  new MutationObserver((changes) => {
    // During a long drag the frames lag behind the handle, but they keep coming.
    if (changes.some((change) => change.target.closest(".explorer-readout"))) answered();
    refresh();
  }).observe(root, { subtree: true, childList: true, attributeFilter: ["aria-valuetext", "style"] });
  refresh();
}
