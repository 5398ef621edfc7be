// The bar above the photo, and the line below it that says what to do next.

import { t } from "../../api.js";
import { el, fill } from "../../dom.js";
import { COMMAND_GROUPS } from "../commands.js";
import { settleConflict } from "../conflicts.js";
import { commandButton } from "./buttons.js";

const MESSAGE_MILLISECONDS = 6000;

function lightSlider(editor, name) {
  const slider = el("input", {
    type: "range", min: 0.4, max: 3, step: 0.05, value: 1, "aria-label": t(`annotate.${name}`),
    oninput: () => editor.aids.setLight({ [name]: Number(slider.value) }),
  });
  editor.on("aids", () => { slider.value = editor.aids.light[name]; });
  return el("label.slider", { title: t(`annotate.${name}`) }, t(`annotate.${name}_sign`), slider);
}

function saveStatus(editor) {
  const status = el("button.saved", { id: "save-status", role: "status" });
  const settle = (doc) => editor.attempt(() => settleConflict(editor, doc));
  function show() {
    const unsaved = [...editor.navigation.unsaved];
    const troubled = unsaved.find(({ saver }) => saver.state !== "saving");
    status.className = troubled ? "unsaved" : unsaved.length ? "saving" : "saved";
    status.textContent = t(`annotate.${status.className}`);
    status.title = troubled?.saver.error ?? "";
    status.onclick = troubled?.saver.state === "conflict" ? () => settle(troubled) : null;
    if (troubled) editor.say(`${troubled.entry.name}: ${troubled.saver.error}`, "bad");
  }
  editor.on("saving", (doc) => {
    show();
    if (doc.saver.state === "conflict") settle(doc);
  });
  show();
  return status;
}

export function toolbar(editor) {
  const groups = [Object.keys(COMMAND_GROUPS.tools), ["undo", "redo"], ["fit", "crack_view", "mask"], ["guide", "help"]]
    .map((names) => names.map((name) => commandButton(editor, name)));
  editor.on("photo shapes tool aids", () => groups.flat().forEach((button) => button.refresh()));
  const [tools, history, views, help] = groups.map((buttons) => el("div.group", {}, buttons));
  return el("div.toolbar", {},
    tools, history, views, lightSlider(editor, "brightness"), lightSlider(editor, "contrast"),
    el("span.grow"), help, saveStatus(editor));
}

function samHint({ status, pending }) {
  if (status.state === "downloading") {
    return [t("annotate.sam_downloading", { percent: Math.floor(status.progress * 100) }),
      el("progress", { value: status.progress })];
  }
  if (status.state === "unavailable") return el("span.bad", {}, t("annotate.sam_unavailable", status));
  if (status.state !== "ready") return t("annotate.sam_loading");
  return t(pending ? "annotate.sam_working" : "annotate.hint_sam");
}

export function hintLine(editor) {
  const [hint, controls] = [el("span.grow", { id: "hint" }), el("span.row")];
  const message = el("div.message", { role: "alert", hidden: true });
  const buttons = Object.fromEntries(
    ["narrower", "wider", "finish", "cancel"].map((name) => [name, commandButton(editor, name)]));
  const width = el("span");
  const exclude = el("button", {
    onclick: () => { editor.tool.excluding = !editor.tool.excluding; editor.emit("tool"); },
  }, t("annotate.sam_exclude"));
  editor.on("tool photo", () => {
    const { tool } = editor;
    Object.values(buttons).forEach((button) => button.refresh());
    width.textContent = t("annotate.width", { width: tool.width });
    exclude.ariaPressed = Boolean(tool.excluding);
    fill(hint, tool.name === "sam" ? samHint(tool) : t(`annotate.hint_${tool.name}`));
    fill(controls,
      tool.width && [buttons.narrower, width, buttons.wider],
      tool.isDrawing && [tool.name === "sam" && exclude, buttons.finish, buttons.cancel]);
  });
  let timer;
  editor.on("message", ({ message: text, tone }) => {
    Object.assign(message, { textContent: text, className: `message ${tone}`, hidden: false });
    clearTimeout(timer);
    timer = setTimeout(() => { message.hidden = true; }, MESSAGE_MILLISECONDS);
  });
  return el("div.hint", {}, hint, controls, message);
}
