// Two visits side by side.

import { post, t } from "../api.js";
import { el, fill } from "../dom.js";
import { thumbnail } from "./overview.js";
import { Viewer } from "./viewer.js";
import { attempt, cells, table } from "./widgets.js";

const VISITS = ["before", "after"];
const visitOf = new WeakMap(); // by file, so that it outlasts a change of model

export function comparePanel(album) {
  const shots = album.analysed;
  if (shots.length < 2) return el("p.card.faint", {}, t("demo.compare_needs_two"));
  const chosen = (visit) => shots.filter((shot) => visitOf.get(shot.file) === visit);
  for (const visit of VISITS) {
    const free = shots.find((shot) => !visitOf.get(shot.file));
    if (free && !chosen(visit).length) visitOf.set(free.file, visit);
  }
  const panel = el("section", { id: "comparison" });

  const side = (visit) => el("div", { id: `visit-${visit}` }, el("h2", {}, t(`demo.visit_${visit}`)),
    el("div.strip", {}, shots.map((shot) => {
      const isIn = visitOf.get(shot.file) === visit;
      return thumbnail(shot, isIn, () => {
        visitOf.set(shot.file, isIn ? null : visit);
        return draw();
      });
    })),
    chosen(visit).slice(0, 1).map((shot) => new Viewer(shot).element));

  async function draw() {
    const verdicts = el("div");
    fill(panel, el("p.faint", {}, t("demo.compare_help")), el("div.pair", {}, VISITS.map(side)), verdicts);
    const [before, after] = VISITS.map((visit) => chosen(visit).map((shot) => shot.record));
    if (!before.length || !after.length) return;
    const changes = await post("demo/comparison", { before, after, classes: album.classes });
    const rows = changes.map(({ key, label, before, after, band, verdict }) =>
      el("tr", { "data-measure": key },
        cells([label, el("span.badge", { "data-verdict": verdict }, t(`report.${verdict}`)), before, after, band])));
    fill(verdicts, el("div.card", {},
      table(["", ...["verdict", "visit_before", "visit_after", "band"].map((key) => t(`demo.${key}`))], rows),
      el("p.faint.small", {}, t("demo.compare_note"))));
  }

  attempt(draw)();
  return panel;
}
