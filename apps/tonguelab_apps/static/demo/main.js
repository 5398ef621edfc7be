// Puts the demo together inside the page that Gradio serves.

import { address, call, get, t } from "../api.js";
import { el, fill, option } from "../dom.js";

export async function start(host) {
  const root = host.attachShadow({ mode: "open" });
  const page = await get("demo/page");
  const wanted = new URLSearchParams(location.search).get("model");
  const model = el("select", { id: "model" }, option("", t("demo.starters")),
    page.runs.map(({ name }) => option(name, name, name === wanted)));
  const output = el("div");
  async function onchange({ target }) {
    const found = await call("POST", "demo/photos", { query: { model: model.value }, body: target.files[0] });
    const picture = (layer) => address(`demo/photos/${found.token}/${layer}`);
    const viewer = el("div", { id: "viewer" }, el("img.photo", { src: picture("overlay") }));
    const heat = () => viewer.append(el("img.map", { src: picture("heatmap") }));
    fill(output, el("section", { id: "result", "data-status": found.status },
      el("button", { id: "show-heatmap", onclick: heat }, "Grad-CAM"), viewer,
      el("b", { id: "crack-count" }, found.row.crack_count)));
  }
  root.append(el("link", { rel: "stylesheet", href: "/static/studio.css" }),
    el("header", { innerHTML: page.navigation }), t("common.research_only"), model,
    el("input", { type: "file", onchange }), output);
}
