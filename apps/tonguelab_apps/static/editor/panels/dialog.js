import { t } from "../../api.js";
import { el } from "../../dom.js";

// Resolves to the chosen one of `answers`, which holds [answer, text], or to "" when dismissed.
export function ask(editor, { title, body, answers = [], wide = false }) {
  const dialog = el(wide ? "dialog.wide" : "dialog", { "aria-label": title },
    el("form", { method: "dialog" },
      el("h2", {}, title),
      body,
      el("div.row.answers", {},
        answers.map(([value, text], index) => el(index ? "button" : "button.primary", { value }, text)),
        el("button", { value: "", formNoValidate: true }, t(answers.length ? "common.cancel" : "common.close")))));
  editor.root.append(dialog);
  dialog.showModal();
  dialog.scrollTop = 0;
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    editor.stage.element.focus();
    resolve(dialog.returnValue);
  }));
}
