// Makes elements. Text is always set as text, and never as markup.

const SVG = "http://www.w3.org/2000/svg";

export const [INK, BLUE, ORANGE] = ["#1f2328", "#0b62b0", "#c4540a"];
export const LINE_COLOURS = ["#2f81d6", "#d9661a", "#22995c", "#848d97"];

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Attributes} attributes
 */
export function add(parent, tag, attributes = {}, text = "") {
  return parent.appendChild(filled(document.createElement(tag), attributes, text));
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {string | number} text
 */
export function draw(parent, tag, attributes = {}, text = "") {
  return parent.appendChild(filled(document.createElementNS(SVG, tag), attributes, text));
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {string | number} text
 */
function filled(element, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.textContent = `${text}`;
  return element;
}

/**
 * @param {Element} parent
 * @param {string} text
 * @param {() => void} onPress
 * @param {Attributes} attributes
 */
export function button(parent, text, onPress, attributes = {}) {
  const made = add(parent, "button", { type: "button", ...attributes }, text);
  made.addEventListener("click", () => made.getAttribute("aria-disabled") === "true" || onPress());
  return made;
}

/**
 * A button that is off keeps the keyboard's focus, which a `disabled` one would lose.
 * @param {HTMLElement} control
 * @param {unknown} isOn
 */
export function enable(control, isOn) {
  control.setAttribute("aria-disabled", `${!isOn}`);
}

/**
 * @param {Element} parent
 * @param {string} label
 * @param {() => void} onChange
 */
export function checkbox(parent, label, onChange) {
  const box = add(add(parent, "label", {}, label), "input", { type: "checkbox" });
  box.addEventListener("change", onChange);
  return box;
}

/**
 * A menu with its label. Its `selectedIndex` is the choice.
 * @param {Element} parent
 * @param {string} label
 * @param {string[]} options
 * @param {() => void} onChange
 */
export function menu(parent, label, options, onChange) {
  const select = add(add(parent, "label", {}, label), "select");
  for (const option of options) add(select, "option", {}, option);
  select.addEventListener("change", onChange);
  return select;
}

/**
 * Change a live region only if its text is new, or a screen reader would say it again.
 * @param {Element} element
 */
export function say(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
}
