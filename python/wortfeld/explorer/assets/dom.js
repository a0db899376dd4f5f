// What all pages are built with. Words only ever become text nodes, never markup.

const DATA_ELEMENT = document.getElementById("data");
const DATA = JSON.parse(DATA_ELEMENT.textContent);
const SVG_TAGS = new Set(["svg", "circle", "line", "polygon", "polyline", "text", "title"]);

function el(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

/** Replaces a node's children. Lists are flattened, and what is false or missing is left out. */
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) node.append(child);
  }
  return node;
}

const button = (label, onclick, attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);
const formatCount = (count) => count.toLocaleString("en");
const byFalling = (value) => (a, b) => value(b) - value(a);

/** A heading with its content, or nothing where there is none. */
function section(title, content) {
  if (!content || content.length === 0) return null;
  return el("section", {}, el("h3", {}, title), content);
}

/** The first `step` items, and a button that brings more. */
function gradually(items, step, render, from = 0) {
  const shown = items.slice(from, from + step).map(render);
  if (from + step >= items.length) return shown;
  const more = button(`${formatCount(items.length - from - step)} more`, () => {
    const next = gradually(items, step, render, from + step);
    more.replaceWith(...next);
    (next[0].querySelector("a, summary") ?? next[0]).focus();
  });
  return [...shown, more];
}

/**
 * A sentence in its parts, or as the package writes it: `before [match] after (source)`.
 * If it has brackets of its own, it is shown as it is.
 */
function example(sentence) {
  if (typeof sentence === "string") {
    const [, left = sentence, match, right, source] = /^([^[]*)\[([^[\]]+)\]([^[]*) \(((?:[^()]|\([^()]*\))+)\)$/s.exec(sentence) ?? [];
    return example({ left, match, right, source });
  }
  const { left, match, right, source } = sentence;
  return el("p", { class: "example" }, left, match && el("mark", {}, match), right, " ", el("small", {}, source));
}

const isNoName = (name = "") => /^[-–]?$/.test(name);
const faint = (...content) => el("p", { class: "faint" }, content);
const joined = (parts, joint) => parts.filter(Boolean).flatMap((part, at) => (at ? [joint, part] : [part]));
const breakable = (name) => name.split(/(?<=\/)/).map((part) => [part, el("wbr")]);
const counted = (count, thing) => `${formatCount(count)} ${thing}${count === 1 ? "" : "s"}`;

function download(content, name) {
  el("a", { href: URL.createObjectURL(new Blob([content])), download: name }).click();
}

/** For searching: no case and no accents. */
function folded(text) {
  return text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ß", "ss");
}

let statusTimer;
function announce(message, milliseconds = 4000) {
  const status = document.getElementById("status");
  status.textContent = message;
  clearTimeout(statusTimer);
  statusTimer = setTimeout(() => (status.textContent = ""), milliseconds);
}

/** For a handler: what goes wrong is told to the user. */
const reporting = (work) => async (event) => {
  try {
    await work(event);
  } catch (error) {
    announce(error.message, 12000);
  }
};

const isTyping = (event) => event.target.matches("input:not([type=checkbox]), select");

function focusOnSlash(input) {
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || isTyping(event)) return;
    event.preventDefault();
    input.focus();
  });
}
