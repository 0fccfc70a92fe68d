// Runs the explorers of a page from their recorded frames.
//
// Each panel has a backdrop, and for each position a patch with the pixels that differ from it.
// Data comes as scripts and pictures, since a page that is opened from disk may not use fetch().
"use strict";

const PARALLEL_LOADS = 4;
const pictures = new Map();

function picture(url) {
  if (!pictures.has(url)) {
    const image = new Image();
    const loaded = new Promise((resolve, reject) => {
      image.onload = () => resolve(image);
      image.onerror = () => { pictures.delete(url); reject(new Error(`Cannot load ${url}`)); };
    });
    image.src = url;
    pictures.set(url, { image, loaded });
  }
  return pictures.get(url);
}

class Explorer {
  constructor(root, data) {
    this.root = root;
    this.data = data;
    this.sliders = [...root.querySelectorAll("input[type=range]")];
    this.canvases = [...root.querySelectorAll("canvas")];
    this.drawn = [];
    for (const slider of this.sliders) {
      slider.addEventListener("input", () => this.show());
      slider.addEventListener("focus", () => this.preload());
    }
    root.addEventListener("input", () => this.preload());
    root.addEventListener("pointerenter", () => this.preload());
    root.querySelector(".enlarge").addEventListener("click", () => this.enlarge());
    root.addEventListener("keydown", event => event.key === "Escape" && this.fill(false));
    root.addEventListener("fullscreenchange", () => this.fill(document.fullscreenElement === root));
    new ResizeObserver(() => this.fit()).observe(root.querySelector(".panels"));
    this.show();
  }

  get position() {
    return this.sliders.map(slider => slider.valueAsNumber);
  }

  // Frames are in the order of an odometer: the last slider turns fastest.
  frame(position) {
    const index = position.reduce((sum, at, k) => sum * this.data.texts[k].length + at, 0);
    return this.data.frames[index];
  }

  load(name) {
    return picture(`${this.root.dataset.folder}/${name}`);
  }

  show() {
    const position = this.position;
    this.sliders.forEach((slider, k) => {
      const text = this.data.texts[k][position[k]];
      slider.setAttribute("aria-valuetext", text);
      slider.nextElementSibling.textContent = text;
    });
    const frame = this.frame(position);
    const needed = [...this.data.backdrops, ...frame.patches.map(patch => patch[0])].map(name => this.load(name));
    if (needed.every(({ image }) => image.complete && image.naturalWidth)) return this.draw(frame);
    this.root.dataset.state = "loading";
    Promise.all(needed.map(({ loaded }) => loaded)).then(
      () => frame === this.frame(this.position) && this.draw(frame),
      () => { if (frame === this.frame(this.position)) this.root.dataset.state = "failed"; },
    );
  }

  draw(frame) {
    frame.patches.forEach(([name, left, top], k) => {
      if (this.drawn[k] === name) return;
      const context = this.canvases[k].getContext("2d");
      context.drawImage(this.load(this.data.backdrops[k]).image, 0, 0);
      context.drawImage(this.load(name).image, left, top);
      this.drawn[k] = name;
    });
    this.root.querySelectorAll(".numbers dd").forEach((dd, k) => { dd.textContent = frame.numbers[k]; });
    this.root.dataset.state = "ready";
  }

  // Once a reader shows interest, fetch all frames: first those that one slider alone can reach.
  preload() {
    if (this.preloading || navigator.connection?.saveData) return;
    this.preloading = true;
    let waiting = this.data.texts.reduce(
      (all, texts) => all.flatMap(position => texts.map((_, at) => [...position, at])), [[]]);
    let centre;
    const next = async () => {
      while (waiting.length) {
        const here = this.position;
        if (centre !== (centre = String(here))) {
          const far = position => position.reduce((sum, at, k) => sum + (at === here[k] ? 0 : 1e4 + Math.abs(at - here[k])), 0);
          waiting = waiting.sort((a, b) => far(b) - far(a));
        }
        await Promise.allSettled(this.frame(waiting.pop()).patches.map(([name]) => this.load(name).loaded));
      }
    };
    Promise.all(Array.from({ length: PARALLEL_LOADS }, next)).then(() => { this.root.dataset.loaded = "all"; });
  }

  // Where a page may not take the screen, as on an iPhone, the explorer still fills the window.
  enlarge() {
    const wanted = !this.root.classList.contains("filling");
    this.fill(wanted);
    if (wanted) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  fill(filling) {
    const holder = this.root.parentElement;
    if (filling === this.root.classList.contains("filling")) return;
    holder.style.height = filling ? `${holder.offsetHeight}px` : "";  // So the page keeps its place.
    this.root.classList.toggle("filling", filling);
    const button = this.root.querySelector(".enlarge");
    button.textContent = filling ? "Close" : "Full screen";
    (filling ? this.sliders[0] : button).focus({ preventScroll: true });
  }

  // On a full screen, use the number of columns that makes the panels largest.
  fit() {
    const panels = this.root.querySelector(".panels");
    const { width, height } = panels.getBoundingClientRect();
    const count = this.canvases.length;
    const shape = this.canvases[0].width / this.canvases[0].height;
    const widths = this.canvases.map((_, k) => Math.min(width / (k + 1), shape * height / Math.ceil(count / (k + 1))));
    panels.style.setProperty("--largest", `${Math.floor(Math.max(...widths))}px`);
  }
}

// Each explorer's frames.js calls this. An explorer starts when it comes near the screen.
function explorerFrames(data) {
  const folder = document.currentScript.getAttribute("src").replace(/\/[^/]*$/, "");
  for (const root of document.querySelectorAll(".explorer")) {
    if (root.dataset.folder !== folder) continue;
    const watch = new IntersectionObserver(entries => {
      if (!entries.some(entry => entry.isIntersecting)) return;
      watch.disconnect();
      new Explorer(root, data);
    }, { rootMargin: "1500px" });
    watch.observe(root);
  }
}
