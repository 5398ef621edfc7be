// All the photos on the page: as a strip to choose from, and as a table.

import { t } from "../api.js";
import { el } from "../dom.js";
import { button, cells, table, tableButtons } from "./widgets.js";

const SHOWN = ["crack_count", "crack_length", "coating_share"];

export const thumbnail = (shot, pressed, action) =>
  button([
    shot.thumbnail ? el("img", { src: shot.thumbnail, alt: "", loading: "lazy" }) : el("i", {}, shot.error ? "!" : "…"),
    el("span", {}, shot.name),
  ], action, { className: "thumbnail", title: shot.name, "aria-pressed": pressed, "data-grade": shot.grade });

export const strip = (album, open) => album.shots.map((shot) =>
  el("div", {}, thumbnail(shot, shot === album.current, () => open(shot)),
    button("×", () => album.remove(shot), { className: "remove", "aria-label": t("demo.remove", { name: shot.name }) })));

export function overviewPanel(album, open) {
  const done = album.shots.filter((shot) => shot.grade !== "waiting");
  const linesOf = (shot) => shot.found?.summary.sections.flatMap((section) => section.lines) ?? [];
  const columns = new Map(done.flatMap(linesOf)
    .filter(({ key }) => SHOWN.includes(key) || Object.hasOwn(album.classes, key))
    .map(({ key, label }) => [key, label]));
  const rows = done.map((shot) => el("tr", {}, cells([
    button(shot.name, () => open(shot), { className: "link" }),
    el("span.badge", { "data-grade": shot.grade }, shot.error ?? t(`demo.status_${shot.grade}`)),
    ...[...columns.keys()].map((key) => linesOf(shot).find((line) => line.key === key)?.value ?? "–"),
  ])));
  const waiting = done.length < album.shots.length;
  return el("section.card", { id: "overview" },
    waiting ? el("progress", { max: album.shots.length, value: done.length }) : el("div.row", {}, tableButtons(done, album.classes)),
    table([t("demo.photo"), t("demo.status"), ...columns.values()], rows));
}
