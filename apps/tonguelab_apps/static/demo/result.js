// One photo's result: the picture beside what was found, and what can be done with it.

import { studio, t } from "../api.js";
import { el, fill } from "../dom.js";
import { stage } from "./stage.js";
import { Viewer } from "./viewer.js";
import { button, cells, dialog, download, table, tableButtons } from "./widgets.js";

export function resultPanel(shot) {
  if (shot.error) return el("p.card.bad", { role: "alert" }, t("demo.failed", { name: shot.name, cause: shot.error }));
  if (!shot.found) return el("p.card.faint", { role: "status" }, t("demo.analysing"), el("progress"));
  const viewer = new Viewer(shot);
  const findings = el("div");
  const describe = () => fill(findings, sections(shot.found.summary), crackTable(shot.found.summary, viewer));
  describe();
  return el("section.result", { id: "result", "data-status": shot.record.status },
    photoCheck(shot), stage(shot, viewer, describe), el("div.findings", {}, findings, actions(shot)));
}

function photoCheck(shot) {
  const { advice, withheld } = shot.found.summary;
  return el("div.check", { id: "photo-check", "data-grade": shot.grade },
    el("b", {}, shot.name),
    advice.length ? advice.map((line) => el("p", {}, line)) : el("p", {}, t("report.photo_good")),
    withheld.map((line) => el("p", {}, el("strong", {}, line))));
}

const sections = (summary) => summary.sections.map(({ title, lines, note }) =>
  el("div.card", {}, el("h2", {}, title),
    el("dl", {}, lines.map(({ key, label, value, detail, swatch }) =>
      el("div", {}, el("dt", {}, label), el("dd", { id: key.replaceAll("_", "-") },
        swatch && el("i.swatch", { style: `background: ${swatch}` }), value),
        detail && el("dd.detail", {}, detail)))),
    note && el("p.faint.small", {}, note)));

function crackTable({ cracks: [headings, ...rows] }, viewer) {
  return headings && el("details.card", { id: "cracks", open: rows.length <= 6 },
    el("summary", {}, t("demo.each_crack")),
    table(headings, rows.map((row, index) =>
      el("tr", { onpointerenter: () => viewer.pointAt(viewer.drawing.centres[index]) }, cells(row)))));
}

function actions(shot) {
  const stem = shot.name.replace(/\.[^.]*$/, "");
  const dispute = el("p");
  const showDispute = () => fill(dispute, shot.queued
    ? [el("span.good", {}, t("demo.wrong_sent")), " ", el("a", { href: `/annotate/?photo=${shot.queued}`, target: "_blank" }, t("demo.wrong_open"))]
    : button(t("demo.wrong"), confirm));

  function confirm() {
    const send = button(t("demo.wrong_send"), async () => {
      box.close();
      shot.queued = (await shot.ask("dispute")).photo;
      showDispute();
    }, { className: "primary" });
    const box = dialog(dispute.closest(".demo"), el("p", {}, t("demo.wrong_confirm")),
      studio.project === "sample" && el("p.warn", {}, t("demo.wrong_confirm_sample")),
      el("div.row", {}, send, button(t("common.cancel"), () => box.close())));
  }

  showDispute();
  return el("div.actions", {},
    el("div.row", {},
      button(t("demo.pdf"), async () => download(await shot.ask("report"), `${stem}.pdf`), { className: "primary" }),
      tableButtons([shot], shot.found.classes, `${stem}-`)),
    dispute);
}
