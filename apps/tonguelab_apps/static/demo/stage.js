// The viewer with its controls: layers, opacity, zoom and the scale.

import { t } from "../api.js";
import { el, fill } from "../dom.js";
import { attempt, button, choices } from "./widgets.js";

export function stage(shot, viewer, onScale) {
  viewer.element.id = "viewer";
  attempt(async () => viewer.backdrop.setAttribute("href", await shot.picture("pictures/whole")))();
  viewer.element.append(el("div.row.zoom", {},
    button("+", () => viewer.zoom(1.5), { "aria-label": t("demo.zoom_in") }),
    button("−", () => viewer.zoom(1 / 1.5), { "aria-label": t("demo.zoom_out") }),
    button(t("demo.fit_tongue"), () => viewer.fit(viewer.drawing.box)),
    button(t("demo.fit_photo"), () => viewer.fit(viewer.whole))));
  const opacity = el("input.grow", {
    type: "range", min: 0, max: 1, step: 0.05, value: viewer.layer.getAttribute("opacity"),
    oninput: () => viewer.layer.setAttribute("opacity", opacity.value),
  });
  const [kinds, details] = layerControls(shot, viewer);
  const [scaleButton, scaleForm] = scaleControls(shot, viewer, onScale);
  return el("div.stage", {}, kinds, viewer.element,
    el("div.row", {}, el("label.row.grow", {}, t("demo.opacity"), opacity), scaleButton), scaleForm, details);
}

function layerControls(shot, viewer) {
  const [subjects, about] = [el("div"), el("p.faint.small")];
  let wanted; // a map that arrives after another layer was chosen is not shown

  async function showMap({ kind, number }) {
    wanted = number;
    viewer.showMap(null);
    fill(about, el("progress"), t("demo.drawing_map"));
    let href;
    try {
      href = await shot.picture(`maps/${number}`);
    } finally {
      if (wanted === number) fill(about, t(`demo.about_${kind}`));
    }
    if (wanted === number) viewer.showMap(href);
  }

  const drawn = (kind, draw) => [kind, () => {
    wanted = null;
    fill(subjects);
    fill(about, t(`demo.about_${kind}`));
    draw();
  }];
  const maps = Object.groupBy(shot.found.maps.map((map, number) => ({ ...map, number })), (map) => map.kind);
  const kinds = [
    drawn("masks", () => viewer.showMasks()),
    ...(viewer.drawing.coating ? [drawn("coating", () => viewer.showCoating())] : []),
    ...Object.entries(maps).map(([kind, list]) => [kind, () => {
      fill(subjects, choices(list.map((map) => ({ text: map.title, action: () => showMap(map) }))));
      return showMap(list[0]);
    }]),
  ];
  kinds[0][1]();
  return [
    choices(kinds.map(([kind, action]) => ({ id: `show-${kind}`, text: t(`demo.show_${kind}`), action }))),
    el("div", {}, subjects, about),
  ];
}

function scaleControls(shot, viewer, onScale) {
  let points = [];
  const length = el("input", { id: "scale-length", type: "number", min: 0.1, max: 1000, step: "any", value: 10, required: true });
  const apply = el("button.primary", {}, t("demo.scale_apply"));

  function mark(open, marked) {
    points = marked;
    form.hidden = !open;
    toggle.setAttribute("aria-pressed", open);
    viewer.element.classList.toggle("marking", open);
    viewer.markLine(points);
    apply.disabled = points.length < 2;
  }

  async function use(scale) {
    await shot.setScale(scale);
    mark(false, scale?.points ?? []);
    onScale();
  }

  const toggle = button(t("demo.scale"), () => {
    if (form.hidden) viewer.fit(viewer.whole);
    mark(form.hidden, shot.scale?.points ?? []);
  });
  const form = el("form.row.scale", {
    onsubmit: attempt((event) => {
      event.preventDefault();
      const [[x1, y1], [x2, y2]] = points;
      return use({ points, mmPerPixel: length.valueAsNumber / Math.hypot(x2 - x1, y2 - y1) });
    }),
  }, el("p.small", {}, t("demo.scale_help")), el("label.row", {}, t("demo.scale_length"), length),
  apply, button(t("demo.scale_remove"), () => use(null)));
  viewer.onClick = (point) => {
    const isRepeat = `${points.at(-1)}` === `${point}`;
    if (!form.hidden && !isRepeat) mark(true, points.length === 1 ? [...points, point] : [point]);
  };
  mark(false, shot.scale?.points ?? []);
  return [toggle, form];
}
