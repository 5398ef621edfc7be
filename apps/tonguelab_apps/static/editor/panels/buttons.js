import { t } from "../../api.js";
import { el } from "../../dom.js";
import { COMMANDS, canRun, run } from "../commands.js";

// A button for a command, as things stand now.
export function commandButton(editor, name, text = t(`annotate.button_${name}`)) {
  const command = COMMANDS[name];
  const button = el("button", {
    title: `${t(`annotate.do_${name}`)} (${command.keys[0]})`,
    "data-command": name,
    onclick: ({ detail }) => {
      if (detail > 1 && command.leaves) return; // the second click would act on a photo not yet seen
      if (detail) editor.stage.element.focus(); // after a pointer's click, Enter belongs to the tool again
      run(editor, command);
    },
  }, text);
  button.refresh = () => {
    button.disabled = !canRun(editor, command);
    if (command.pressed && editor.doc) button.ariaPressed = command.pressed(editor);
  };
  button.refresh();
  return button;
}
