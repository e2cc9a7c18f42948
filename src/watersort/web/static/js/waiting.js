// A level that has no plan to show: it is being read or solved, or its file was no good.

import { announce, button, html, icon, sentence, show, verdict } from "./dom.js";
import { chooseFiles } from "./files.js";
import { busyWith, forget, openFiles, troubleWith } from "./levels.js";
import { summary } from "./outcome.js";
import { screenshot } from "./screenshot.js";

export class Waiting {
  constructor(view, level) {
    Object.assign(this, { view, level });
    this.update();
  }

  update() {
    const { level } = this;
    announce(summary(level).title);
    show(
      this.view,
      html("section", { class: "card stack alone" }, level.error ? failed(level) : waiting(level)),
    );
  }
}

function failed(level) {
  const replace = (files) => {
    openFiles(files);
    forget(level);
  };
  const onclick = () => chooseFiles(replace, { multiple: true });
  return [
    verdict("bad", "warning", "This file cannot be used", sentence(level.error)),
    button({ id: "another", class: "primary", onclick }, icon("picture"), "Choose another"),
  ];
}

function waiting(level) {
  const trouble = troubleWith(level);
  if (trouble) {
    const again = button(
      { id: "retry", class: "primary", onclick: trouble.retry },
      icon("restart"),
      "Try again",
    );
    return [verdict("bad", "warning", "No answer", trouble.message), again];
  }
  const picture = level.reading?.picture && screenshot(level.reading);
  return [verdict("plain", null, busyWith(level) ?? "Waiting…"), picture];
}
