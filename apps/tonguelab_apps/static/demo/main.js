// Puts the demo together inside the page that Gradio serves.

import { call, get, t } from "../api.js";
import { el, fill, option } from "../dom.js";
import { comparePanel } from "./compare.js";
import { overviewPanel, strip } from "./overview.js";
import { resultPanel } from "./result.js";
import { Album } from "./shots.js";
import { sources } from "./sources.js";
import { attempt, choices, notice } from "./widgets.js";

export async function start(host) {
  // A shadow root keeps Gradio's styles out.
  const root = host.attachShadow({ mode: "open" });
  const styles = ["/static/studio.css", "/static/demo/demo.css"].map((href) =>
    new Promise((onload) => root.append(el("link", { rel: "stylesheet", href, onload }))));
  const [{ navigation, models }] = await Promise.all([get("demo/page"), ...styles]);

  const album = new Album();
  const page = el("div.demo.empty");
  const intro = el("div.intro", {},
    el("h1", {}, t("demo.title")), el("p.lead", {}, t("demo.lead")),
    sources(album, page), modelChoice(album, models),
    el("ul.tips", {}, ["light", "pose", "scale"].map((tip) => el("li", {}, t(`demo.tip_${tip}`)))));
  album.addEventListener("change", () => page.classList.toggle("empty", !album.shots.length));
  addEventListener("pagehide", () => album.shots.forEach((shot) => shot.release()));
  root.append(fill(page, el("header", { innerHTML: navigation }),
    el("main", {}, el("p.research", {}, el("b", {}, t("common.research_only")), " ", t("demo.privacy")), intro, workspace(album)),
    notice));
}

function modelChoice(album, models) {
  const wanted = new URLSearchParams(location.search).get("model");
  const use = () => {
    album.useModel(select.value);
    return call("POST", "demo/warm-up", { query: { model: select.value } });
  };
  const select = el("select", { id: "model", onchange: attempt(use) },
    models.map(([value, text]) => option(value, text, value === wanted)));
  attempt(use)();
  if (wanted && select.value !== wanted) fill(notice, t("demo.unknown_run", { name: wanted }));
  return el("label.row.model", {}, t("demo.model"), select);
}

function workspace(album) {
  const [photos, body] = [el("div.strip"), el("div")];
  const panels = {
    photo: () => resultPanel(album.current),
    all: () => overviewPanel(album, open),
    compare: () => comparePanel(album),
  };
  let tab = "photo";
  const draw = () => fill(body, album.current && panels[tab]());
  const tabs = choices(Object.keys(panels).map((name) => ({
    id: `tab-${name}`, text: t(`demo.tab_${name}`),
    action: () => {
      tab = name;
      draw();
    },
  })));
  tabs.classList.add("tabs");

  function open(shot) {
    album.show(shot);
    if (tab !== "photo") tabs.firstChild.click();
  }

  album.addEventListener("change", () => {
    fill(photos, strip(album, open));
    if (tab !== "photo") draw();
  });
  album.addEventListener("current", () => tab === "photo" && draw());
  return el("div.workspace", {}, el("div.browse", {}, photos, tabs), body);
}
