// The train page: start a run, follow it, and choose the models that give the pre-labels.

import { get, pause, post, studio, t } from "./api.js";
import { clock, curveCharts } from "./curves.js";
import { byId, el, fill, option } from "./dom.js";

const FEW_PHOTOS = 20;
const POLL_MILLISECONDS = { active: 1000, idle: 5000 };

let overview = { labels: [], runs: [] };
let shown = null; // the run in the card
let starting = false;
let refreshes = 0;

const score = (value) => value.toFixed(3);
const runPath = (name) => `runs/${encodeURIComponent(name)}`;
const dashboardAddress = (run) => `/dashboard/?${new URLSearchParams({ run: run.name })}`;
const activeRun = () => overview.runs.find((run) => run.active);

// Redraws only what has changed, so that polling never closes a menu or takes the focus.
const drawn = new Map();
function draw(id, data, children) {
  const key = JSON.stringify(data);
  if (drawn.get(id) !== key) fill(byId(id), children());
  drawn.set(id, key);
}

// Retraining stays one click: the form begins as the label's last finished run was made.
let presetFor = null;
function presetOptions(label) {
  presetFor = label;
  const last = overview.runs.find((run) => run.request.label === label && run.status.state === "done");
  if (last) byId("model").value = last.request.model;
  byId("whole-photo").checked = Boolean(last?.request.whole_photo);
  byId("more").open ||= byId("whole-photo").checked;
}

function showForm() {
  const { labels, models, runs } = overview;
  const names = labels.map((label) => label.name);
  const wanted = byId("label").value || runs[0]?.request.label || labels.find((label) => label.ready)?.name;
  draw("label", names, () => names.map((name) => option(name, name, name === wanted)));
  draw("model", models, () => models.map((name) => option(name, studio.text[`train.model_${name}`])));
  const label = byId("label").value;
  if (label !== presetFor) presetOptions(label);
  const count = labels.find(({ name }) => name === label)?.ready;
  draw("ready", [label, count], () => count
    ? [t("train.ready", { label, count }), count < FEW_PHOTOS && el("span.faint", {}, ` ${t("train.few_ready")}`)]
    : [el("span.warn", {}, t("train.none_ready", { label })), " ", el("a", { href: "/annotate/" }, t("train.go_label"))]);
  for (const id of ["train", "retrain"]) byId(id).disabled = starting || !count || Boolean(activeRun());
}

function comparisonOf({ name, results: { comparison } }) {
  const { current, photos, promoted } = comparison;
  const decision = !current ? "first_model" : !photos ? "not_compared" : promoted ? "promoted" : "kept";
  const bar = (title, value) => value !== null && el("tr", {},
    el("td", {}, title), el("td", {}, el("progress", { value, "aria-label": title })), el("td", {}, score(value)));
  return el("div", { id: "comparison", "data-promoted": promoted },
    photos > 0 && el("table", {},
      el("tr", {}, el("th", { colSpan: 3 }, t("train.compared", { count: photos }))),
      bar(t("train.before", { run: current }), comparison.current_iou),
      bar(t("train.new", { run: name }), comparison.new_iou)),
    el(promoted ? "p.good" : "p.warn", {}, t(`train.${decision}`, { run: current })));
}

function outcomeOf(run) {
  const { status, results, request } = run;
  if (status.state === "failed") return el("p.bad", {}, t("train.failed", status));
  if (status.state === "cancelled") return el("p", {}, t("train.cancelled"));
  return status.state === "done" && [
    results.test && [
      el("p", { id: "headline" },
        t("train.headline", { label: request.label, iou: score(results.test.iou), count: results.counts.test })),
      el("p.faint", {}, t("train.iou_help")),
    ],
    results.comparison && comparisonOf(run),
    results.notes.length > 0 && el("ul.problems.faint", {}, results.notes.map((note) => el("li", {}, note))),
    el("p.row", {},
      el("a.button", { id: "see-dashboard", href: dashboardAddress(run) }, t("train.see_dashboard")),
      el("a.button", { id: "try-demo", href: `/demo/?${new URLSearchParams({ model: run.name })}` }, t("train.try_demo"))),
  ];
}

function showJob() {
  byId("job").hidden = !shown;
  if (!shown) return;
  const { name, status, active } = shown;
  byId("job").dataset.state = status.state;
  byId("job-name").textContent = name;
  fill(byId("job-state"), t(`modelling.${status.state}`),
    status.seconds_left !== null && `, ${t("train.time_left", { time: clock(status.seconds_left) })}`);
  byId("cancel").hidden = byId("job-progress").hidden = !active;
  if (status.progress) byId("job-progress").value = status.progress;
  else byId("job-progress").removeAttribute("value");
  draw("curves", shown, () => curveCharts(shown));
  draw("outcome", [name, status.state], () => outcomeOf(shown));
}

function showPrelabels() {
  const finished = overview.runs.filter((run) => run.status.state === "done");
  const labels = overview.prelabels;
  draw("prelabels", [labels, finished], () => labels.map(({ name: label, current, chosen, problem, starter }) => {
    const runs = finished.filter((run) => run.request.label === label);
    return el("tr", { "data-label": label },
      el("td", {}, label),
      el("td.current", {}, current ?? el(problem ? "span.bad" : "span.faint", {}, problem ?? t("train.no_model"))),
      el("td", {}, runs.length > 0 && el("select", {
        "aria-label": t("train.choose_for", { label }),
        onchange: ({ target }) => act(() => post("current-model", { label, run: target.value })),
      }, option("", t("train.automatic")),
      starter && option(starter, t("train.starter"), starter === chosen),
      runs.map(({ name }) => option(name, name, name === chosen)))));
  }));
}

function showRuns() {
  const { runs } = overview;
  byId("history").hidden = !runs.length;
  draw("runs", runs.map((run) => [run.name, run.status.state]), () => runs.map((run) => {
    const { name, status: { state }, results: { test, counts, attributes } } = run;
    const open = () => refresh(name).then(() => byId("job").scrollIntoView({ block: "nearest" }));
    return el("tr", { "data-run": name },
      el("td", {}, el("button.link", { onclick: open }, name)),
      el("td", {}, run.request.label),
      el("td", {}, new Date(run.created_at * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
      el(state === "failed" ? "td.bad" : "td", {}, t(`modelling.${state}`)),
      el("td", {}, test
        ? [score(test.iou), el("span.faint", {}, ` ${t("train.test_photos", { count: counts.test })}`)]
        : state === "done" && !Object.keys(attributes).length && el("span.faint", {}, t("train.not_scored"))),
      el("td", {}, el("a", { href: dashboardAddress(run) }, t("train.dashboard"))));
  }));
}

// The card keeps its run, unless `name` asks for another or a new one has begun to train.
let picked = null;
async function refresh(name = picked) {
  picked = name;
  const turn = ++refreshes;
  try {
    const fresh = await get("training");
    const begun = fresh.runs.find((run) => run.active && !overview.runs.some((old) => old.name === run.name));
    const listed = begun ?? fresh.runs.find((run) => run.name === name) ?? fresh.runs[0];
    const run = listed && await get(runPath(listed.name));
    if (turn !== refreshes) return; // a later answer has overtaken this one
    // Finished between the two answers: the lists must not lag behind the card.
    if (listed?.active && !run.active) return await refresh(run.name);
    [overview, shown, picked] = [fresh, run, run?.name];
    byId("connection").textContent = "";
    for (const show of [showForm, showJob, showPrelabels, showRuns]) show();
  } catch (error) {
    byId("connection").textContent = error.message;
  }
}

async function act(action) {
  fill(byId("train-error"));
  try {
    await action();
  } catch (error) {
    fill(byId("train-error"), el("p", {}, error.message));
    byId("train-error").scrollIntoView({ block: "nearest" });
    drawn.delete("prelabels"); // a refused choice must not stay selected
  }
  await refresh();
}

byId("label").onchange = showForm;
byId("train-form").onsubmit = async (event) => {
  event.preventDefault();
  starting = true;
  showForm();
  await act(async () => {
    const run = await post("runs", {
      label: byId("label").value,
      model: byId("model").value,
      minutes: byId("minutes").valueAsNumber,
      whole_photo: byId("whole-photo").checked,
      from_scratch: byId("from-scratch").checked,
      promote: event.submitter.id === "retrain",
    });
    picked = run.name;
  });
  starting = false;
  showForm();
};
byId("cancel").onclick = () => {
  const { name } = shown;
  if (confirm(t("train.confirm_cancel", { run: name }))) act(() => post(`${runPath(name)}/cancel`));
};

for (let waited = Infinity; ; waited += POLL_MILLISECONDS.active) {
  if (!document.hidden && (activeRun() || waited >= POLL_MILLISECONDS.idle)) {
    await refresh();
    waited = 0;
  }
  await pause(POLL_MILLISECONDS.active);
}
