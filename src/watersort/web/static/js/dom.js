// Building the page. Strings only ever become text nodes and attribute values, never markup.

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

/** The icons are drawn in index.html. */
export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("use", { href: `#i-${name}` }));

export const button = (attributes, ...children) =>
  html("button", { type: "button", ...attributes }, children);

export const iconButton = (name, label, attributes) =>
  button({ class: "square", "aria-label": label, title: label, ...attributes }, icon(name));

export const retryButton = (onclick) => button({ id: "retry", class: "primary", onclick }, "Try again");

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

/** A list for a dialog. Each item is an id, what to do when it is chosen, a label and any further content. */
export function menu(items) {
  const row = ([id, onchoose, label, more]) => {
    const onclick = () => {
      closeDialog();
      onchoose();
    };
    return html("li", {}, button({ id, onclick }, html("span", {}, label), more));
  };
  return html("ol", { class: "menu" }, items.map(row));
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

/** Say that these named things were removed, and offer to `restore` them. `noun` is what one is called. */
export function notifyRemoved(gone, noun, restore) {
  const what = gone.length > 1 ? plural(gone.length, noun) : `“${gone[0].name}”`;
  notify(`Removed ${what}.`, "Undo", () => restore(...gone));
}

/** Tell a screen reader what just changed. */
export function announce(text) {
  document.getElementById("spoken").textContent = text;
}

/** Whether a key press is Ctrl+Z, or Cmd+Z on a Mac. */
export const isUndoKey = ({ key, ctrlKey, metaKey }) => (ctrlKey || metaKey) && key.toLowerCase() === "z";

/** The numbers from 1 to `last`. */
export const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Add the capital and the full stop that the server's messages lack. */
export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
