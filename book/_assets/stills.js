// For the PDF: uses each live figure as a reader would, until it shows something worth printing.
// print.css then hides its controls. BOARD_LABELS and STILL_NOTE come from printed.html.

const OPENING = ["E5", "C6", "G4", "E3", "E7", "C3", "G7", "C4", "G6", "D7"];
const MOVES_TO_PLAY = 5;

let deadline, failure;

// A script that is missing, such as a network's, is an error at its element.
addEventListener("error", ({ target }) => (failure ??= target.src && `${target.src} is missing.`), true);

async function until(isDone) {
  do {
    if (failure) throw new Error(failure);
    if (Date.now() > deadline) throw new Error("It was not drawn in time.");
    await new Promise((resume) => setTimeout(resume, 50));
  } while (!isDone());
}

const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));

function change(element, event = "change") {
  element.dispatchEvent(new Event(event, { bubbles: true }));
}

const answered = (figure) => until(() => !figure.querySelector("[data-thinking]"));

// A board whose model needs a notebook stays empty, and says so.
async function playAnOpening(figure) {
  if (JSON.parse(figure.dataset.live).needs_kernel) return;
  const policy = [...figure.querySelectorAll("option")].find(
    ({ text }) => text === BOARD_LABELS["Policy alone"],
  );
  policy.selected = true; // it is quick, and always gives the same game
  change(policy.parentElement);
  const points = OPENING.map((vertex) => figure.querySelector(`[data-vertex=${vertex}]`));
  for (let move = 0; move < MOVES_TO_PLAY; move++) {
    click(points.find((point) => !point.querySelector(".vn-stone")));
    await answered(figure);
  }
}

// Every other live board has something to show once its network has answered.
async function useLiveBoard(figure, kind) {
  await answered(figure);
  if (kind === "play") await playAnOpening(figure);
}

// A scene that opens on a frame of its choice stays there, and any other goes to its end. But frames
// that only mark one position in different ways lead nowhere, so the first of those is kept.
// A graph alone shows learning, which is seen best before its lines have met.
function chooseFrame(figure) {
  const slider = figure.querySelector(".vn-controls input");
  const story = () =>
    [...figure.querySelectorAll(".vn-stone, .vn-graph, .vn-tree")].map((each) => each.outerHTML).join();
  function goTo(frame) {
    slider.value = frame;
    change(slider, "input");
  }
  if (slider.value !== "0") return;
  if (!figure.querySelector(".vn-board")) return goTo(Math.round(slider.max / 3));
  const beginning = story();
  goTo(slider.max);
  if (story() === beginning) goTo(0);
}

function addLine(figure, kind, text) {
  figure.append(Object.assign(document.createElement("div"), { className: kind, textContent: text }));
}

async function makeStill(figure) {
  const kind = figure.querySelector(".vn-live")?.dataset.kind;
  if (!figure.querySelector(".vn-viewer")) throw new Error("Its script did not run.");
  await (kind ? useLiveBoard : chooseFrame)(figure, kind);

  for (const line of figure.querySelectorAll(".vn-caption")) {
    line.textContent = line.textContent.replace(` · ${BOARD_LABELS["Click an empty point."]}`, "");
  }
  const said = figure.querySelector(".vn-note")?.textContent;
  for (const turningPoint of figure.querySelectorAll(".vn-turning-points button")) {
    turningPoint.hidden = said.includes(turningPoint.textContent);
  }
  if (kind !== "play" && kind !== "review") {
    const chosen = [...figure.querySelectorAll("select")].map((menu) => menu.selectedOptions[0].text);
    if (chosen.length) addLine(figure, "still-choice", chosen.join(" · "));
  }
  addLine(figure, "still-note", STILL_NOTE);
}

async function makeStills(patience) {
  deadline = Date.now() + patience;
  for (const figure of document.querySelectorAll("div[id^=vn-], [data-live]")) {
    figure.classList.add("still");
    await makeStill(figure).catch(({ message }) => {
      throw new Error(`${figure.closest("article > section").id}: ${message}`);
    });
  }
  document.body.hidden = false;
  document.body.getBoundingClientRect(); // lays it out, which asks for the fonts
  await document.fonts.ready;
  fitTables();
}
