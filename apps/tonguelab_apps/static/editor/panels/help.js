// The list of keys, and the guide to what counts as a crack.

import { t } from "../../api.js";
import { el } from "../../dom.js";
import { ask } from "./dialog.js";

const GESTURES = ["labels", "relabel", "zoom", "width", "insert", "delete_vertex", "several", "touch"];
const GUIDE = ["crack", "crack-labelled", "ignore", "midline-dip", "root-fold", "tooth-marks", "glare"];

const section = (title, rows) => el("section", {},
  el("h3", {}, title),
  el("table", {}, rows.map(([keys, meaning]) =>
    el("tr", {}, el("td", {}, keys.map((key) => el("kbd", {}, key))), el("td", {}, meaning)))));

export function showHelp(editor, groups) {
  const sections = Object.entries(groups).map(([group, commands]) => section(
    t(`annotate.group_${group}`),
    Object.entries(commands).filter(([, command]) => !command.unlisted).map(([name, { keys }]) =>
      [keys.map((key) => key.replace("Arrow", "")), t(`annotate.do_${name}`)])));
  sections.splice(1, 0, section(t("annotate.group_gestures"), GESTURES.map((name) =>
    [[t(`annotate.gesture_${name}_keys`)], t(`annotate.gesture_${name}`)])));
  return ask(editor, { title: t("annotate.do_help"), body: el("div.keys", {}, sections), wide: true });
}

export function showGuide(editor) {
  const figures = GUIDE.map((name) => el("figure", {},
    el("img", { src: `/static/guide/${name}.jpg`, alt: "" }),
    el("figcaption", {}, t(`guide.${name.replace("-", "_")}`))));
  const body = [el("p", {}, t("guide.intro")), el("div.guide", {}, figures)];
  return ask(editor, { title: t("guide.title"), body, wide: true });
}
