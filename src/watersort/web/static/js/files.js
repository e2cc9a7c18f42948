// The three ways that files arrive: chosen, dropped and pasted.

import { notify } from "./dom.js";

export function chooseFiles(onfiles, { multiple = false } = {}) {
  const input = document.getElementById("files");
  Object.assign(input, {
    multiple,
    value: "",
    onchange: () => input.files.length && onfiles([...input.files]),
  });
  input.click();
}

export const textFile = (text, name = "Pasted board") => new File([text], name, { type: "text/plain" });

export const stemOf = (name) => name.replace(/\.[a-z0-9]{3,4}$/i, "");

/** Call `onfiles` with whatever is dropped or pasted on the page. Pasted text is a typed board. */
export function receiveFiles(onfiles) {
  const highlight = (on) => document.body.classList.toggle("dragging", on);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(event.dataTransfer.types.includes("Files"));
  });
  addEventListener("dragleave", (event) => event.relatedTarget || highlight(false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    highlight(false);
    if (event.dataTransfer.files.length) onfiles([...event.dataTransfer.files]);
    else notify("That is not a file. Save the picture first, or copy and paste it.");
  });
  addEventListener("paste", ({ clipboardData, target }) => {
    const text = clipboardData.getData("text/plain").trim();
    if (clipboardData.files.length) onfiles([...clipboardData.files]);
    else if (target.closest?.("textarea, input[type=number]")) return;
    // Text with no separator cannot be a board. It is usually a picture's link, copied in place of the picture.
    else if (/[\s,;|]/.test(text)) onfiles([textFile(text)]);
    else notify("The clipboard holds no picture. Copy the screenshot itself, then paste again.");
  });
}
