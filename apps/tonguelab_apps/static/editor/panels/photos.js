// The photo list. It loads more as it is scrolled.

import { get, isAtLeast, studio, t } from "../../api.js";
import { el, fill, option } from "../../dom.js";
import { thumbnailAddress } from "../pictures.js";
import { labelStatus } from "./status.js";

const PAGE = 60;
const FILTERS = [
  "all", "to_do", "done", "unsure", "unusable", "submitted", "returned", "approved",
  ...(isAtLeast("reviewer") ? ["twice"] : []),
];

function describe(entry, label) {
  const count = Object.hasOwn(entry.shape_counts, label) ? entry.shape_counts[label] : 0;
  const [tone, text] = labelStatus({ label, isDone: entry.done.includes(label), count });
  const showsReview = entry.review !== "open" && (studio.team || entry.review !== "submitted");
  const marks = [entry.unusable && "unusable", entry.unsure && "unsure", showsReview && entry.review];
  return [
    el("b", {}, entry.name),
    el(`span.${tone}`, {}, text),
    marks.map((mark) => mark && el(`span.mark.${mark}`, {}, t(`annotate.filter_${mark}`))),
  ];
}

export function photoList(editor) {
  const { filter } = editor.navigation;
  const [list, end] = [el("div.photos"), el("div.end")];
  const rows = new Map();
  let [last, ticket] = [0, 0];

  function row(entry) {
    const button = el("button.photo", {
      title: entry.name,
      onclick: () => { editor.stage.element.focus(); editor.attempt(() => editor.navigation.open(entry)); },
    },
    el("img", { src: thumbnailAddress(entry), loading: "lazy", alt: "" }),
    el("span", {}, describe(entry, editor.label)));
    rows.set(entry.id, button);
    return button;
  }

  async function load({ afresh }) {
    const mine = ++ticket;
    end.remove();
    const entries = await get("photos", { label: editor.label, ...filter, start: afresh ? 0 : last, limit: PAGE });
    if (mine !== ticket) return;
    if (afresh) { rows.clear(); fill(list, !entries.length && el("p.faint", {}, t("annotate.no_match"))); }
    list.append(...entries.map(row), ...(entries.length === PAGE ? [end] : []));
    last = entries.at(-1)?.id ?? last;
    markOpen();
  }

  function markOpen() {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = rows.get(editor.doc?.entry.id);
    button?.setAttribute("aria-current", "true");
    return button;
  }

  const reload = () => editor.attempt(() => load({ afresh: true }));
  const update = ({ entry }) => rows.has(entry.id) && fill(rows.get(entry.id).lastChild, describe(entry, editor.label));
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && editor.attempt(() => load({ afresh: false })),
    { root: list, rootMargin: "400px" }).observe(end);
  editor.on("label", reload);
  editor.on("saving", update);
  editor.on("photo", () => { update(editor.doc); markOpen()?.scrollIntoView({ block: "nearest" }); });
  reload();

  const narrow = (key) => ({ target }) => { filter[key] = target.value; reload(); };
  return el("aside.left", {},
    el("input", { type: "search", placeholder: t("annotate.search"), "aria-label": t("annotate.search"), oninput: narrow("search") }),
    el("select", { "aria-label": t("annotate.filter"), onchange: narrow("only") },
      FILTERS.map((name) => option(name, t(`annotate.filter_${name}`)))),
    list);
}
