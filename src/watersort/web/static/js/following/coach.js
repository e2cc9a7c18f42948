// The live coach: the player shares the game's window, and the page keeps showing the next pour.

import { inks, request, send } from "../api.js";
import { announce, button, html, icon, sentence, show, toggle, verdict } from "../dom.js";
import { pourLine } from "../player/controls.js";
import { spoilChoice } from "../spoil.js";
import { Stage } from "../stage.js";
import { changeSettings, getItem, settings } from "../store.js";
import { randomName, rulesChoice, shortly } from "./pours.js";
import { Share, askToShare, canShare } from "./sharing.js";

// How long the board must be unrecognised before a warning, since a pour's animation can hide it briefly.
const LOST_MS = 1200;
// While a frame goes unanswered the game is not watched, so after this long the advice is withdrawn.
const STALLED_MS = 3000;
const RETRY_MS = 1000;
// The localStorage key of the chosen rules and the learnt level, which both outlast the sharing.
const KEPT = "coach";

export class Coach {
  static title = "Live coach";

  #share;
  #asking = false;
  #trouble;
  #answer = {};
  #advice;
  #stage;
  #unseenSince = Infinity;
  #revealed;
  #drawn;
  #kept = { rules: "" };
  #name = randomName();
  #resumed = false;
  #hasLeft = false;
  #outcome = html("section", { class: "card stack outcome" });
  #board = html("section", { class: "board" });
  #controls = html("section", { class: "card stack controls" });
  #settings = html("div", { class: "stack" });
  #preview = html("div", { class: "preview" });

  constructor(view) {
    this.view = view;
    Object.assign(this.#kept, getItem(KEPT));
    this.update();
  }

  leave() {
    this.#hasLeft = true;
    if (this.#share) this.#stop();
  }

  update() {
    if (!this.#share) return show(this.view, this.#invitation());
    this.#drawn = null;
    this.#draw();
    show(this.#settings, this.#options());
  }

  async #start() {
    if (this.#asking) return;
    this.#asking = true;
    const stream = await askToShare().catch(() => null);
    this.#asking = false;
    this.#trouble = stream
      ? null
      : "Nothing was shared. If you were not asked, allow screen recording for this browser.";
    if (stream) {
      const onend = () => this.#end("The sharing has ended.");
      this.#share = new Share(stream, (frame) => this.#see(frame), onend);
      if (this.#hasLeft) return this.#stop();
      const screen = html("div", { class: "screenful" }, this.#outcome, this.#board, this.#controls);
      const options = html("section", { class: "card stack options" }, this.#settings, this.#preview);
      show(this.view, html("div", { class: "player coach" }, screen, options));
    }
    this.update();
  }

  #stop() {
    this.#share.stop();
    this.#share = null;
    this.#forget();
  }

  #end(reason) {
    this.#stop();
    this.#trouble = reason;
    document.title = `${Coach.title} · watersort`;
    this.update();
  }

  #keep(changes) {
    Object.assign(this.#kept, changes);
    try {
      localStorage.setItem(KEPT, JSON.stringify(this.#kept));
    } catch {
      // It is then kept only while this screen is open.
    }
  }

  /** End the session, here and on the server. The next one goes on from the level that is kept. */
  #forget() {
    request(`api/coach/${this.#name}`, { method: "DELETE" }).catch(() => {});
    [this.#name, this.#resumed] = [randomName(), false];
    [this.#answer, this.#advice, this.#stage] = [{}, null, null];
  }

  async #ask(frame) {
    const { rules, level } = this.#kept;
    const query = { has: this.#advice?.id ?? "", whole_pours: settings.wholePours, ...(rules && { rules }) };
    const route = `coach/${this.#name}?${new URLSearchParams(query)}`;
    const resumes = level && !this.#resumed;
    this.#resumed = true;
    if (resumes) await request(`api/${route}`, { method: "PUT", body: JSON.stringify(level) });
    return send(route, frame);
  }

  async #see(frame) {
    const name = this.#name;
    const stalled = setTimeout(() => name === this.#name && this.#take({ thinking: true }), STALLED_MS);
    const answer = await this.#ask(frame).catch(({ message }) => ({ message }));
    clearTimeout(stalled);
    if (name !== this.#name) return;
    const isSeen = answer.state === "still" || answer.pouring;
    this.#unseenSince = isSeen ? Infinity : Math.min(this.#unseenSince, performance.now());
    this.#take(answer);
    if (answer.message) {
      this.#resumed = false; // a restarted server has lost the session
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    return answer.thinking || answer.state === "moving";
  }

  #take(answer) {
    this.#answer = answer;
    if (answer.advice) {
      const { inks: shades, frames, level, action } = answer.advice;
      Object.assign(inks, shades);
      [this.#advice, this.#stage] = [answer.advice, new Stage(frames)];
      if (level || action === "won") this.#keep({ level }); // a doubted board comes with no level
    }
    this.#draw();
  }

  /** What stands in the way of advice, if anything. */
  #obstacle() {
    const { message, state, thinking, refusal, unread_level: unread } = this.#answer;
    const action = this.#advice?.action;
    const why = refusal && sentence(refusal);
    if (message) return { tone: "bad", icon: "warning", title: "No answer", details: sentence(message) };
    if (thinking) return { tone: "plain", title: "Thinking…" };
    const details = [why, "Bring the whole level into view in the shared window."];
    if (!action) return { tone: "plain", title: "Looking for a board…", details };
    const isLong = performance.now() - this.#unseenSince > LOST_MS;
    if (action === "won" && unread && isLong)
      return { tone: "warn", icon: "question", title: "The next level cannot be read", details };
    // Only an arrow is withdrawn when the board is hidden: games cover it with a dialog at a win or a dead end.
    if (action !== "pour" || !(isLong || state === "lost")) return null;
    if (!isLong) return { tone: "plain", title: "One moment" };
    if (unread) return { tone: "warn", icon: "question", title: "The board cannot be read", details };
    return { tone: "warn", title: "Lost sight of the board", details: "The coach goes on when it is back." };
  }

  #draw() {
    const advice = this.#advice;
    const obstacle = this.#obstacle();
    const spoil =
      settings.spoil === "verdict" && advice && this.#revealed === advice.id ? "next" : settings.spoil;
    const drawn = JSON.stringify([obstacle, advice?.id, spoil]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const { tone, icon: mark, title, details } = obstacle ?? advice.words[spoil];
    const move = !obstacle && spoil !== "verdict" && advice.moves[0];
    show(this.#outcome, verdict(tone, mark, title, details));
    const { video } = this.#share;
    show(this.#board, this.#stage?.element ?? video);
    show(this.#preview, this.#stage && [video, html("p", { class: "soft" }, "What the coach sees")]);
    this.#board.classList.toggle("stale", Boolean(obstacle));
    this.#stage?.draw(0, { arrow: Boolean(move), names: settings.names });
    show(this.#controls, !obstacle && this.#instruction(advice, spoil), this.#tools());
    // The tab's title stays in sight when the game covers the page.
    document.title = `${move ? shortly(move) : title} · watersort`;
    announce(move ? `${move.colour}, from tube ${move.from} to tube ${move.to}.` : title);
  }

  #instruction({ id, action, moves, made, finishes, colours, move_word: word }, spoil) {
    if (action === "undo") return html("p", { class: "soft" }, "The board shows the position to go back to.");
    const [move, ...later] = moves;
    if (!move) return null;
    if (spoil === "verdict") {
      const onclick = () => {
        this.#revealed = id;
        this.#draw();
      };
      return button({ id: "give-away", class: "primary", onclick }, icon("eye"), `Show the next ${word}`);
    }
    const whole = spoil === "all";
    const counter = `${word} ${made + 1}${whole && finishes ? ` of ${made + moves.length}` : ""}`;
    return [
      pourLine(counter, move, colours, move.split && "Only part of it fits."),
      whole &&
        html(
          "p",
          { id: "later", class: "soft" },
          later.length > 0 && `Then ${later.map(shortly).join(", ")}`,
        ),
    ];
  }

  #tools() {
    const onclick = () => this.#restart({ level: null });
    const afresh = button({ id: "afresh", onclick }, icon("restart"), "Read afresh");
    const stop = button({ id: "stop", onclick: () => this.#end() }, icon("close"), "Stop sharing");
    return html("div", { class: "tools" }, afresh, stop);
  }

  #restart(changes) {
    this.#keep(changes);
    this.#forget();
    this.update();
  }

  #options() {
    const change = (changes) => {
      changeSettings(changes);
      this.update();
    };
    const setWholePours = (wholePours) => {
      changeSettings({ wholePours });
      this.#restart();
    };
    return [
      spoilChoice(settings.spoil, (spoil) => change({ spoil })),
      html(
        "div",
        {},
        toggle("names", "Name the colours", settings.names, (names) => change({ names })),
        toggle("whole-pours", "Only pours that fit whole", settings.wholePours, setWholePours),
        rulesChoice(this.#kept.rules, (rules) => this.#restart({ rules })),
      ),
    ];
  }

  #invitation() {
    const about =
      "Share the window or tab of a web game, an emulator or a mirrored phone, and keep this page beside it. " +
      "The next pour shows here as you play.";
    const unable =
      "This browser cannot share a window. Open the page on the computer that runs “watersort serve”.";
    const onclick = () => this.#start();
    return html(
      "section",
      { class: "card stack alone" },
      verdict("plain", "screen", "Play, and be shown each pour", about),
      canShare()
        ? button({ id: "share", class: "primary large", onclick }, icon("screen"), "Share the game")
        : html("p", { id: "trouble", class: "trouble" }, unable),
      this.#trouble && html("p", { id: "trouble", class: "trouble", role: "alert" }, this.#trouble),
      html("p", { class: "soft" }, "Frames go only to watersort on this computer, and are not kept."),
    );
  }
}
