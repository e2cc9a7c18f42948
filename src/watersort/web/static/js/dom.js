// Building the page. Strings only ever become text nodes and attribute values, never markup.

const ICONS = {
  add: "M12 5v14M5 12h14",
  arrow: "M4 12h16m-6-6 6 6-6 6",
  back: "m15 5-7 7 7 7",
  check: "m5 13 4 4L19 7",
  close: "M6 6l12 12M18 6 6 18",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  edit: "M4 20h4L19 9l-4-4L4 16zM13 7l4 4",
  eye: "M2 12s3.5-7 10-7 10 7 10 7-3.5 7-10 7S2 12 2 12zm10-2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  film: "M3 6h13v12H3zm13 4 5-3v10l-5-3",
  lock: "M6 11h12v9H6zm3 0V8a3 3 0 0 1 6 0v3",
  next: "m9 5 7 7-7 7",
  pause: "M9 5v14M15 5v14",
  picture: "M4 5h16v14H4zm0 11 5-5 4 4 3-2 4 3M15 9h.01",
  play: "M8 5v14l11-7z",
  question: "M8.5 9a3.5 3.5 0 1 1 5.3 3c-1.2.7-1.8 1.3-1.8 2.5M12 19h.01",
  restart: "M5 13a7.5 7.5 0 1 0 2-6L4 10m0-6v6h6",
  screen: "M3 5h18v11H3zm5 15h8m-4-4v4",
  subtract: "M5 12h14",
  text: "M5 6h14M5 12h14M5 18h8",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  warning: "M12 5v9m0 5h.01",
  zoom: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15 15l5 5",
};

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** An element. Attributes named `on...` are listeners, and those named `--...` are CSS variables. */
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

export const button = (attributes, ...children) =>
  html("button", { type: "button", ...attributes }, children);

export const iconButton = (name, label, attributes) =>
  button({ class: "square", "aria-label": label, title: label, ...attributes }, icon(name));

/** Replace what is in `parent`. The keyboard's focus stays on the element of the same id. */
export function show(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.id;
  parent.replaceChildren(...present(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Radio buttons that look like one control. `options` maps each value to its label. */
export function choice(name, legend, options, chosen, onchoose) {
  const option = ([value, label]) => {
    const attributes = { type: "radio", id: `${name}-${value}`, name, checked: value === String(chosen) };
    return html("label", {}, html("input", { ...attributes, onchange: () => onchoose(value) }), label);
  };
  const control = html("div", {}, Object.entries(options).map(option));
  return html("fieldset", { class: "choice" }, html("legend", {}, legend), control);
}

export function toggle(id, label, checked, ontoggle) {
  const onchange = (event) => ontoggle(event.target.checked);
  return html(
    "label",
    { class: "toggle" },
    label,
    html("input", { type: "checkbox", id, checked, onchange }),
  );
}

/** A headline with its icon and explanation. `tone` is good, warn, bad or plain. */
export function verdict(tone, iconName, title, ...details) {
  const mark = html(
    "span",
    { class: "mark" },
    iconName ? icon(iconName) : html("span", { class: "spinner" }),
  );
  const text = present(details).map((detail) => html("p", {}, detail));
  return html("div", { class: `verdict ${tone}` }, mark, html("div", {}, html("h2", {}, title), text));
}

/** A drop-down list. `options` holds pairs of a value and its label. */
export function select(id, label, options, chosen, onchoose) {
  const onchange = (event) => onchoose(options[event.target.selectedIndex][0]);
  const items = options.map(([value, text]) => html("option", { selected: value === chosen }, text));
  return html("label", { class: "field" }, label, html("select", { id, onchange }, items));
}

const dialog = document.getElementById("dialog");

export const closeDialog = () => dialog.close();

export function openDialog(title, ...content) {
  const close = iconButton("close", "Close", { id: "close", onclick: closeDialog });
  show(dialog, html("header", {}, html("h2", { id: "dialog-title" }, title), close), content);
  if (!dialog.open) dialog.showModal();
}

const NOTICE_MS = 10_000;
let noticeTimer;

/** A passing message, perhaps with an `action` and its `label`. With no text, the last one goes away. */
export function notify(text = "", label = "", action = null) {
  const onclick = () => {
    notify();
    action();
  };
  show(
    document.getElementById("notice"),
    text && html("span", {}, text),
    action && button({ id: "notice-action", onclick }, label),
    text && iconButton("close", "Dismiss", { id: "dismiss", onclick: () => notify() }),
  );
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(notify, NOTICE_MS);
}

/** Tell a screen reader what just changed. */
export function announce(text) {
  document.getElementById("spoken").textContent = text;
}

/** Whether a key press is Ctrl+Z, or its like on a Mac. */
export const isUndoKey = ({ key, ctrlKey, metaKey }) => (ctrlKey || metaKey) && key.toLowerCase() === "z";

/** The numbers from 1 to `last`. */
export const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The library's messages are phrases for a terminal. */
export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
