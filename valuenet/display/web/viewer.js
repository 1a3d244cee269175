// Draws a scene: a clickable board, a graph and a search tree, frame by frame.
// `scenes.py` describes the data. All of its text is set as text, and never as markup.

const SVG = "http://www.w3.org/2000/svg";
const COLUMNS = "ABCDEFGHJKLMNOPQRST";
const INK = "#1f2328", BLUE = "#0b62b0", ORANGE = "#c4540a";
const LINE_COLOURS = ["#2f81d6", "#d9661a", "#22995c", "#848d97"];

function add(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent.namespaceURI === SVG;
  const element = inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// A board's unit is the distance between two lines.
function drawBoard(parent, scene, frame, onPoint) {
  const size = scene.size, last = size - 1, margin = size > 13 ? 1.2 : 1;
  const viewBox = `${-margin} -0.6 ${last + margin + 0.6} ${last + margin + 0.6}`;
  const svg = add(parent, "svg", { class: "vn-board", viewBox, role: "img", "aria-label": scene.labels.board });
  svg.style.maxWidth = `${Math.min(10 + 1.7 * size, 36)}rem`;
  add(svg, "rect", { x: -0.6, y: -0.6, width: last + 1.2, height: last + 1.2, rx: 0.1, fill: "#e8c580" });
  const edge = { "font-size": Math.min(0.18 + size / 60, 0.46), fill: "currentColor" };
  for (let n = 0; n < size; n++) {
    add(svg, "path", { d: `M0 ${n}H${last}M${n} 0V${last}`, stroke: "#5c4520", "stroke-width": 0.03 });
    add(svg, "text", { ...edge, x: n, y: last + 0.3 + margin / 2 }, COLUMNS[n]);
    add(svg, "text", { ...edge, x: -0.3 - margin / 2, y: n }, size - n);
  }
  [...frame.stones].forEach((stone, index) => {
    const [x, y] = [index % size, Math.floor(index / size)];
    const point = add(svg, "g", { "data-vertex": COLUMNS[x] + (size - y), transform: `translate(${x} ${y})` });
    drawPoint(point, frame, index, stone);
    point.addEventListener("click", () => onPoint(index));
  });
}

function drawPoint(point, frame, index, stone) {
  const square = (half, attributes) =>
    add(point, "rect", { x: -half, y: -half, width: 2 * half, height: 2 * half, ...attributes });
  const [heat, mark] = [frame.heat?.[index], frame.marks?.[index]];
  const contrast = stone === "X" ? "white" : INK;
  square(0.5, { fill: "transparent" });
  if (heat != null) {
    square(0.48, { fill: "white" });
    square(0.48, { fill: heat > 50 ? BLUE : ORANGE, opacity: Math.abs(heat - 50) / 50 });
    add(point, "text", { "font-size": 0.4, fill: Math.abs(heat - 50) > 32 ? "white" : INK }, heat);
  }
  if (stone !== ".") {
    const opacity = frame.dead?.includes(index) ? 0.35 : 1;
    add(point, "circle", { class: "vn-stone", r: 0.46, fill: stone === "X" ? INK : "white", stroke: INK, "stroke-width": 0.03, opacity });
  }
  const owner = frame.owners ? Number(frame.owners[index]) - 4 : 0; // -4 is White's, +4 Black's
  if (owner && stone !== (owner > 0 ? "X" : "O")) {
    square(0.04 + 0.05 * Math.abs(owner), { class: "vn-owner", fill: owner > 0 ? INK : "white" });
  }
  if (frame.ones?.includes(index)) square(0.24, { fill: BLUE, stroke: "white", "stroke-width": 0.04 });
  if (mark != null) {
    if (stone === ".") add(point, "circle", { r: 0.44, fill: BLUE });
    add(point, "text", { "font-size": mark.length > 1 ? 0.42 : 0.55, fill: stone === "." ? "white" : contrast }, mark);
  } else if (index === frame.last) {
    add(point, "circle", { r: 0.22, fill: "none", stroke: contrast, "stroke-width": 0.06 });
  }
}

function drawGraphs(parent, scene, frame, current, onFrame) {
  const box = add(parent, "div", { class: "vn-graph" });
  drawGraph(box, scene.graph, frame, current, onFrame, scene.lower_graph ? 120 : 170);
  if (scene.lower_graph) drawGraph(box, scene.lower_graph, {}, current, onFrame, 100);
  add(box, "div", { class: "vn-legend" }, scene.graph.x_label);
}

function drawGraph(box, graph, frame, current, onFrame, bottom) {
  const [left, right, top] = [48, 350, 10];
  const lines = [...graph.lines, ...(frame.lines ?? [])];
  const count = Math.max(graph.count, 2), [low, high] = [graph.ticks[0][0], graph.ticks.at(-1)[0]];
  const xOf = (n) => left + ((right - left) * n) / (count - 1);
  const yOf = (value) => bottom - ((bottom - top) * (value - low)) / (high - low);

  const legend = add(box, "div", { class: "vn-legend" });
  const svg = add(box, "svg", { viewBox: `0 0 366 ${bottom + 24}`, role: "img", "aria-label": graph.y_label });
  for (const [value, text] of graph.ticks) {
    add(svg, "path", { d: `M${left} ${yOf(value)}H${right}`, stroke: "currentColor", opacity: 0.2 });
    add(svg, "text", { x: 22, y: yOf(value), fill: "currentColor", "font-size": 12 }, text);
  }
  for (const [n, text] of graph.x_ticks) add(svg, "text", { x: xOf(n), y: bottom + 14, fill: "currentColor", "font-size": 12 }, text);
  lines.forEach((line, number) => {
    const colour = LINE_COLOURS[number % LINE_COLOURS.length];
    add(legend, "span", {}, line.name).style.borderColor = colour;
    const points = line.y.map((value, n) => `${xOf(n).toFixed(1)} ${yOf(value).toFixed(1)}`);
    const d = line.dots ? points.map((point) => `M${point}h0`).join("") : `M${points.join("L")}`;
    if (points.length) add(svg, "path", { d, fill: "none", stroke: colour, "stroke-width": line.dots ? 4 : 2, "stroke-linecap": "round", "stroke-linejoin": "round" });
  });
  for (const n of graph.highlights ?? []) add(svg, "circle", { cx: xOf(n), cy: yOf(lines[0].y[n]), r: 4.5, fill: LINE_COLOURS[1] });
  if (!graph.follows_frames) return;
  add(svg, "path", { d: `M${xOf(current)} ${top}V${bottom}`, stroke: "currentColor", "stroke-width": 1.5 });
  svg.addEventListener("click", (event) => {
    const x = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse()).x;
    onFrame(Math.round(((x - left) / (right - left)) * (count - 1)));
  });
}

// Each node has a place (x, y) in the unit square, a parent's number, and a few lines of text.
function drawTree(parent, nodes, label) {
  const svg = add(parent, "svg", { class: "vn-tree", viewBox: "0 0 360 340", role: "img", "aria-label": label });
  const place = (node) => [30 + 300 * node.x, 26 + 288 * node.y];
  for (const node of nodes.slice(1)) {
    const stroke = node.lit ? LINE_COLOURS[1] : LINE_COLOURS[3];
    add(svg, "path", { d: `M${place(nodes[node.parent])}L${place(node)}`, stroke, "stroke-width": node.lit ? 4 : 1.5 });
  }
  for (const node of nodes) {
    const group = add(svg, "g", { transform: `translate(${place(node)})` });
    const outline = { stroke: node.lit ? LINE_COLOURS[1] : LINE_COLOURS[3], "stroke-width": node.lit ? 3 : 1 };
    add(group, "rect", { x: -27, y: -22, width: 54, height: 44, rx: 8, fill: node.black ? INK : "white", ...outline });
    node.text.forEach((text, row) => {
      const y = 13 * (row - (node.text.length - 1) / 2);
      add(group, "text", { y, "font-size": 11, fill: node.black ? "white" : INK }, text);
    });
  }
}

// Shows `scene` in `element`. `onPoint` hears of each click on the board. Returns its controls.
export function mount(element, scene, onPoint = () => {}) {
  element.replaceChildren();
  const { frames, labels } = scene, steps = scene.steps ?? frames.length;
  const root = add(element, "div", { class: "vn-viewer", dir: scene.direction, lang: scene.language, tabindex: 0 });
  const panels = add(root, "div", { class: "vn-panels" });
  const controls = add(root, "div", { class: "vn-controls", dir: "ltr" });
  const caption = add(root, "div", { class: "vn-caption", "aria-live": "polite" });
  const note = add(root, "div", { class: "vn-note", dir: "auto" });
  let current, timer;

  function show(number) {
    current = Math.max(0, Math.min(number, frames.length - 1));
    const frame = frames[current];
    panels.replaceChildren();
    if (frame.stones) drawBoard(panels, scene, frame, click);
    if (scene.graph) drawGraphs(panels, scene, frame, current, goTo);
    if (frame.tree) drawTree(panels, frame.tree, labels.tree);
    caption.textContent = frame.caption ?? "";
    note.textContent = frame.note ?? "";
    root.dataset.frame = slider.value = current;
  }

  function click(index) {
    const frame = frames[current], link = frame.links?.[index] ?? frame.back;
    if (link != null) goTo(link);
    else if (scene.stones_link && frame.stones[index] !== ".") {
      goTo(Math.max(0, frames.findLastIndex((earlier, n) => n <= current && earlier.last === index)));
    } else note.textContent = frame.notes?.[index] ?? scene.notes?.[index] ?? frame.note ?? "";
    onPoint(index);
  }

  function goTo(number) {
    pause();
    show(number);
  }

  function pause() {
    timer = clearInterval(timer);
    play.textContent = labels.play;
  }

  function start() {
    if (current >= steps - 1) show(0);
    play.textContent = labels.pause;
    timer = setInterval(() => (current < steps - 1 && root.isConnected ? show(current + 1) : pause()), scene.milliseconds);
  }

  const step = (by) => goTo(Math.min(current + by, steps - 1));
  const play = add(controls, "button", { type: "button", class: "vn-play" }, labels.play);
  const previous = add(controls, "button", { type: "button", class: "vn-previous", "aria-label": labels.previous }, "‹");
  const slider = add(controls, "input", { type: "range", min: 0, max: steps - 1, "aria-label": labels.frame });
  const next = add(controls, "button", { type: "button", class: "vn-next", "aria-label": labels.next }, "›");
  if (steps < 2) controls.style.display = "none";
  play.addEventListener("click", () => (timer ? pause() : start()));
  previous.addEventListener("click", () => step(-1));
  next.addEventListener("click", () => step(1));
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  root.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.target === slider) return;
    event.preventDefault();
    event.stopPropagation(); // the site turns the page on these keys
    step(by);
  });
  show(scene.start ?? 0);
  return { goTo, pause };
}

// anywidget's entry. The kernel hears of clicks, and may answer with a new scene.
export default {
  render({ model, el }) {
    let viewer;
    const draw = () => {
      viewer?.pause();
      viewer = mount(el, model.get("scene"), (point) => model.send({ point }));
    };
    model.on("change:scene", draw);
    draw();
    return () => {
      viewer.pause();
      model.off("change:scene", draw);
    };
  },
};
