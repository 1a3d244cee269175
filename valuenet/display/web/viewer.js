/* Generated from the project's web/ folder by `npm run build`. Do not edit. */

// engine/lists.js
var range = (count) => [...Array(count).keys()];

// engine/grid.js
var COLUMNS = "ABCDEFGHJKLMNOPQRST";
function toVertex(move, size) {
  return move === size * size ? "pass" : COLUMNS[move % size] + (size - Math.floor(move / size));
}
function starsInOrder(size) {
  const low = size >= 13 ? 3 : 2;
  const [middle, high] = [(size - 1) / 2, size - 1 - low];
  const rows = [high, low, low, high, middle, middle, high, low, middle];
  const columns = [low, high, low, high, low, high, middle, middle, middle];
  return rows.map((row, n) => row * size + columns[n]);
}
function starPoints(size) {
  const stars = starsInOrder(size);
  const centre = size % 2 && size >= 5 ? stars.slice(8) : [];
  return [...size >= 8 ? stars.slice(0, size % 2 && size >= 15 ? 8 : 4) : [], ...centre];
}

// view/dom.js
var SVG = "http://www.w3.org/2000/svg";
var [INK, BLUE, ORANGE] = ["#1f2328", "#0b62b0", "#c4540a"];
var LINE_COLOURS = ["#2f81d6", "#d9661a", "#22995c", "#848d97"];
function add(parent, tag, attributes = {}, text = "") {
  return parent.appendChild(filled(document.createElement(tag), attributes, text));
}
function draw(parent, tag, attributes = {}, text = "") {
  return parent.appendChild(filled(document.createElementNS(SVG, tag), attributes, text));
}
function filled(element, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = `${text}`;
  return element;
}
function button(parent, text, onPress, attributes = {}) {
  const made = add(parent, "button", { type: "button", ...attributes }, text);
  made.addEventListener("click", () => made.getAttribute("aria-disabled") === "true" || onPress());
  return made;
}
function say(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}

// view/numerals.js
var magnitude = (value, language, decimals) => new Intl.NumberFormat(language, {
  numberingSystem: "latn",
  useGrouping: false,
  minimumFractionDigits: decimals ?? 0,
  maximumFractionDigits: decimals ?? 6
}).format(Math.abs(value));

// view/board.js
var [WOOD, LINE] = ["#e8c580", "#5c4520"];
function addBoard(panel, size, labels, language, onPoint) {
  panel.replaceChildren();
  panel.className = "vn-board-panel";
  panel.style.setProperty("--widest", `${Math.min(10 + 1.7 * size, 32)}rem`);
  const box = add(panel, "div", {
    class: "vn-board",
    role: "application",
    tabindex: 0,
    "aria-label": `${labels.board}. ${labels.keys}`
  });
  const svg = drawGrid(box, size);
  const spoken = add(box, "span", { class: "vn-unseen", "aria-live": "polite" });
  const points = range(size * size).map((point) => {
    const attributes = { "data-vertex": toVertex(point, size), transform: placeOf(point, size) };
    const group = draw(svg, "g", attributes);
    draw(group, "rect", { ...square(0.5), fill: "transparent" });
    group.addEventListener("click", () => pick(point));
    return { contents: draw(group, "g", { "pointer-events": "none" }), shown: "", words: "" };
  });
  const ring = draw(svg, "rect", { ...square(0.5), class: "vn-cursor", rx: 0.15 });
  let cursor = Math.floor(size / 2) * (size + 1);
  function moveCursor(point) {
    ring.setAttribute("transform", placeOf(cursor = point, size));
    box.dataset.cursor = toVertex(cursor, size);
  }
  function pick(point) {
    moveCursor(point);
    onPoint(point);
  }
  const announce = () => say(spoken, `${toVertex(cursor, size)}: ${points[cursor].words}`);
  box.addEventListener("focus", announce);
  box.addEventListener("keydown", (event) => {
    const next = stepOf(event.key, cursor, size);
    if (next === void 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Enter" || event.key === " ") return pick(cursor);
    moveCursor(next);
    announce();
  });
  moveCursor(cursor);
  return (drawing) => points.forEach((each, point) => {
    const look = lookOf(drawing, point);
    const shown = JSON.stringify(look);
    if (shown === each.shown) return;
    each.shown = shown;
    each.contents.replaceChildren();
    drawPoint(each.contents, look);
    each.words = inWords(look, labels, language);
  });
}
function stepOf(key, point, size) {
  const column = point % size;
  return {
    ArrowLeft: column > 0 ? point - 1 : point,
    ArrowRight: column < size - 1 ? point + 1 : point,
    ArrowUp: point >= size ? point - size : point,
    ArrowDown: point + size < size * size ? point + size : point,
    Enter: point,
    " ": point
  }[key];
}
var placeOf = (point, size) => `translate(${point % size} ${Math.floor(point / size)})`;
var square = (half) => ({ x: -half, y: -half, width: 2 * half, height: 2 * half });
function drawGrid(parent, size) {
  const [last, margin] = [size - 1, size > 13 ? 1.2 : 1];
  const viewBox = `${-margin} -0.6 ${last + margin + 0.6} ${last + margin + 0.6}`;
  const svg = draw(parent, "svg", { viewBox, "aria-hidden": "true" });
  draw(svg, "rect", {
    x: -0.6,
    y: -0.6,
    width: last + 1.2,
    height: last + 1.2,
    rx: 0.1,
    fill: WOOD
  });
  const edge = { "font-size": Math.min(0.18 + size / 60, 0.46), fill: "currentColor" };
  for (const n of range(size)) {
    draw(svg, "path", { d: `M0 ${n}H${last}M${n} 0V${last}`, stroke: LINE, "stroke-width": 0.03 });
    draw(svg, "text", { ...edge, x: n, y: last + 0.3 + margin / 2 }, COLUMNS[n]);
    draw(svg, "text", { ...edge, x: -0.3 - margin / 2, y: n }, size - n);
  }
  for (const star of starPoints(size)) {
    draw(svg, "circle", { class: "vn-star", r: 0.1, fill: LINE, transform: placeOf(star, size) });
  }
  return svg;
}
function lookOf(drawing, point) {
  return {
    stone: drawing.stones[point],
    isLast: drawing.last === point,
    isDead: drawing.dead?.includes(point),
    isFork: drawing.forks?.includes(point),
    mark: drawing.marks?.[point],
    heat: drawing.heat?.[point],
    owner: Number(drawing.owners?.[point] ?? 4) - 4,
    // -4 is White's, +4 Black's
    shade: drawing.ones?.includes(point) ? 1 : drawing.shades?.[point] ?? 0
  };
}
function inWords({ stone, isDead, isFork, mark, heat, owner, shade }, labels, language) {
  const rounded = Number(shade.toFixed(2));
  const words = [
    { X: labels.black, O: labels.white }[stone] ?? labels.empty,
    isDead && labels.dead,
    isFork && labels.fork,
    Math.abs(owner) > 1 && (owner > 0 ? labels.blacks : labels.whites),
    heat != null && `${heat}%`,
    rounded && magnitude(rounded, language),
    mark
  ];
  return words.filter(Boolean).join(", ");
}
function drawPoint(point, { stone, isLast, isDead, isFork, mark, heat, owner, shade }) {
  const contrast = stone === "X" ? "white" : INK;
  if (heat != null) {
    const opacity = Math.abs(heat - 50) / 50;
    draw(point, "rect", { ...square(0.48), fill: "white" });
    draw(point, "rect", { ...square(0.48), fill: heat > 50 ? BLUE : ORANGE, opacity });
    draw(point, "text", { "font-size": 0.4, fill: opacity > 0.64 ? "white" : INK }, heat);
  }
  if (stone !== ".") {
    const paint = { fill: stone === "X" ? INK : "white", stroke: INK, "stroke-width": 0.03 };
    draw(point, "circle", { class: "vn-stone", r: 0.46, opacity: isDead ? 0.35 : 1, ...paint });
  }
  if (owner && stone !== (owner > 0 ? "X" : "O")) {
    const fill = owner > 0 ? INK : "white";
    draw(point, "rect", { ...square(0.04 + 0.05 * Math.abs(owner)), class: "vn-owner", fill });
  }
  if (shade) {
    const paint = { fill: BLUE, stroke: "white", "stroke-width": 0.04 };
    draw(point, "rect", { ...square(0.28 * Math.sqrt(shade)), class: "vn-blue", ...paint });
  }
  if (mark != null) {
    if (stone === ".") draw(point, "circle", { class: "vn-mark", r: 0.44, fill: BLUE });
    const fill = stone === "." ? "white" : contrast;
    draw(point, "text", { "font-size": mark.length > 1 ? 0.42 : 0.55, fill }, mark);
  } else if (isLast) {
    draw(point, "circle", { r: 0.22, fill: "none", stroke: contrast, "stroke-width": 0.06 });
  }
  if (isFork) {
    const paint = { fill: "none", stroke: ORANGE, "stroke-width": 0.14 };
    draw(point, "circle", { class: "vn-fork", r: 0.42, ...paint });
  }
}

// view/graph.js
var [LEFT, RIGHT, TOP] = [48, 350, 10];
function drawGraph(parent, graph, bottom, cursor) {
  const [low, high] = [graph.ticks[0][0], graph.ticks[graph.ticks.length - 1][0]];
  const xOf = (n) => LEFT + (RIGHT - LEFT) * n / Math.max(graph.count - 1, 1);
  const yOf = (value) => bottom - (bottom - TOP) * (value - low) / (high - low);
  const names = graph.lines.map(({ name }) => name).join(", ");
  const legend = add(parent, "div", { class: "vn-legend" });
  const viewBox = `0 0 366 ${bottom + 24}`;
  const svg = draw(parent, "svg", { viewBox, role: "img", "aria-label": names });
  const writing = { fill: "currentColor", "font-size": 12 };
  for (const [value, text] of graph.ticks) {
    draw(svg, "path", {
      d: `M${LEFT} ${yOf(value)}H${RIGHT}`,
      stroke: "currentColor",
      opacity: 0.2
    });
    draw(svg, "text", { x: 22, y: yOf(value), ...writing }, text);
  }
  for (const [n, text] of graph.x_ticks) {
    draw(svg, "text", { x: xOf(n), y: bottom + 14, ...writing }, text);
  }
  graph.lines.forEach((line, number) => {
    const stroke = LINE_COLOURS[number % LINE_COLOURS.length];
    add(legend, "span", {}, line.name).style.borderColor = stroke;
    const points = line.y.map(
      (value, n) => `${xOf((line.first ?? 0) + n).toFixed(1)} ${yOf(value).toFixed(1)}`
    );
    const asDots = line.dots || points.length < 2;
    const d = asDots ? points.map((point) => `M${point}h0`).join("") : `M${points.join("L")}`;
    draw(svg, "path", { class: "vn-line", d, stroke, "stroke-width": asDots ? 4 : 2 });
  });
  for (const n of graph.highlights ?? []) {
    draw(svg, "circle", {
      cx: xOf(n),
      cy: yOf(graph.lines[0].y[n]),
      r: 4.5,
      fill: LINE_COLOURS[1]
    });
  }
  if (cursor !== void 0) {
    const d = `M${xOf(cursor)} ${TOP}V${bottom}`;
    draw(svg, "path", { d, stroke: "currentColor", "stroke-width": 1.5 });
  }
}
function placeUnder(event, parent, graph) {
  const { left, width } = parent.getBoundingClientRect();
  const x = 366 * (event.clientX - left) / width;
  return Math.round((x - LEFT) / (RIGHT - LEFT) * (graph.count - 1));
}

// view/tree.js
var TEXT_WIDTH = 50;
function drawTree(parent, nodes, label) {
  const svg = draw(parent, "svg", { viewBox: "0 0 360 340", role: "img", "aria-label": label });
  const place = (node) => [30 + 300 * node.x, 26 + 288 * node.y];
  const colourOf = (node) => LINE_COLOURS[node.lit ? 1 : 3];
  for (const node of nodes.slice(1)) {
    const d = `M${place(nodes[node.parent])}L${place(node)}`;
    const width = node.width ?? (node.lit ? 4 : 1.5);
    draw(svg, "path", { d, stroke: colourOf(node), "stroke-width": width });
  }
  for (const node of [...nodes].sort((a, b) => a.text.length - b.text.length)) {
    const group = draw(svg, "g", { class: "vn-node", transform: `translate(${place(node)})` });
    const paint = { fill: node.black ? INK : "white", stroke: colourOf(node) };
    if (!node.text.length) {
      draw(group, "circle", { r: 3.5, ...paint });
      continue;
    }
    const box = { x: -27, y: -22, width: 54, height: 44, rx: 8, "stroke-width": node.lit ? 3 : 1 };
    draw(group, "rect", { ...box, ...paint });
    node.text.forEach((text, row) => {
      const y = 13 * (row - (node.text.length - 1) / 2);
      const line = draw(
        group,
        "text",
        { y, "font-size": 11, fill: node.black ? "white" : INK },
        text
      );
      if (line.getComputedTextLength() > TEXT_WIDTH) {
        line.setAttribute("textLength", `${TEXT_WIDTH}`);
        line.setAttribute("lengthAdjust", "spacingAndGlyphs");
      }
    });
  }
}

// view/viewer.js
var FRAME_KEYS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 };
function mount(element, scene, onPoint, onPlace) {
  element.replaceChildren();
  const { labels, direction, language } = scene;
  const root = add(element, "div", {
    class: "vn-viewer",
    dir: direction,
    lang: language,
    tabindex: -1
  });
  const panels = add(root, "div", { class: "vn-panels" });
  const board = add(panels, "div");
  let drawBoard = scene.size ? addBoard(board, scene.size, labels, language, pick) : null;
  const desk = add(panels, "div", { class: "vn-desk" });
  const graphs = add(panels, "div", { class: "vn-graph" });
  const tree = add(panels, "div", { class: "vn-tree" });
  const controls = add(desk, "div", { class: "vn-controls", dir: "ltr" });
  const play = button(controls, labels.play, () => timer ? pause() : start(), {
    class: "vn-play"
  });
  button(controls, "‹", () => step(-1), { class: "vn-previous", "aria-label": labels.previous });
  const slider = add(controls, "input", { type: "range", min: 0, "aria-label": labels.frame });
  button(controls, "›", () => step(1), { class: "vn-next", "aria-label": labels.next });
  const actions = add(desk, "div", { class: "vn-actions" });
  const words = add(desk, "div", { class: "vn-words" });
  const caption = add(words, "div", { class: "vn-caption", "aria-live": "polite" });
  const note = add(words, "div", { class: "vn-note", "aria-live": "polite" });
  let [current, timer] = [0, 0];
  const lastStep = () => (scene.steps ?? scene.frames.length) - 1;
  function show(number) {
    current = Math.max(0, Math.min(number, scene.frames.length - 1));
    const frame = scene.frames[current];
    drawBoard?.(frame);
    showGraphs(frame);
    tree.replaceChildren();
    if (frame.tree) drawTree(tree, frame.tree, labels.tree);
    say(caption, frame.caption);
    say(note, frame.note);
    root.dataset.frame = slider.value = `${current}`;
  }
  function showGraphs(frame) {
    const { graph, lower_graph: lower } = scene;
    graphs.replaceChildren();
    if (!graph) return;
    const cursor = graph.follows_frames ? current : graph.cursor;
    const lines = [...graph.lines, ...frame.lines ?? []];
    drawGraph(graphs, { ...graph, lines }, lower ? 120 : 170, cursor);
    if (lower) drawGraph(graphs, lower, 100, cursor);
    add(graphs, "div", { class: "vn-legend" }, graph.x_label);
  }
  function pick(point) {
    pause();
    if (onPoint) return onPoint(point);
    const frame = scene.frames[current];
    const link = frame.links?.[point] ?? frame.back;
    if (link != null) show(link);
    else if (scene.stones_link && frame.stones[point] !== ".") {
      show(scene.frames.findLastIndex((earlier, n) => n <= current && earlier.last === point));
    } else say(note, frame.notes?.[point] ?? scene.notes?.[point] ?? frame.note);
  }
  function goTo(number) {
    pause();
    show(number);
  }
  const step = (by) => goTo(Math.min(current + by, lastStep()));
  function pause() {
    clearInterval(timer);
    timer = 0;
    play.textContent = labels.play;
    for (const line of [caption, note]) line.setAttribute("aria-live", "polite");
  }
  function start() {
    if (current >= lastStep()) show(0);
    play.textContent = labels.pause;
    for (const line of [caption, note]) line.setAttribute("aria-live", "off");
    const tick = () => current < lastStep() && root.isConnected ? show(current + 1) : pause();
    timer = window.setInterval(tick, scene.milliseconds);
  }
  function update(next) {
    if (next.size !== scene.size) drawBoard = addBoard(board, next.size, labels, language, pick);
    scene = next;
    slider.max = `${lastStep()}`;
    controls.hidden = lastStep() < 1;
    goTo(scene.start ?? 0);
  }
  for (const panel of [board, graphs, tree]) panel.addEventListener("pointerdown", pause);
  graphs.addEventListener("click", (event) => {
    if (!scene.graph) return;
    const place = placeUnder(event, graphs, scene.graph);
    if (scene.graph.follows_frames) goTo(place);
    else onPlace?.(place);
  });
  slider.addEventListener("input", () => goTo(Number(slider.value)));
  root.addEventListener("keydown", (event) => {
    const by = FRAME_KEYS[event.key];
    if (!by || lastStep() < 1 || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    step(by);
  });
  update(scene);
  return { root, panels, board, actions, words, start, pause, update };
}
var viewer_default = {
  /** @param {{ model: WidgetModel, el: HTMLElement }} widget */
  render({ model, el }) {
    let viewer = mount(el, model.get("scene"));
    function redraw() {
      viewer.pause();
      viewer = mount(el, model.get("scene"));
    }
    model.on("change:scene", redraw);
    return () => {
      viewer.pause();
      model.off("change:scene", redraw);
    };
  }
};
export {
  FRAME_KEYS,
  viewer_default as default,
  mount
};
