// The settings page. Every change is saved at once.

import { call, get, post, studio, t } from "./api.js";
import { byId, el, fill } from "./dom.js";

let settings = studio.settings;
const { presets, people } = await get("settings/choices");

const commaList = (text) => [...new Set(text.split(/[,，]/).map((part) => part.trim()).filter(Boolean))];

async function apply(request) {
  try {
    settings = await request;
    fill(byId("result"), el("span.good", {}, t("settings.saved")));
  } catch (error) {
    fill(byId("result"), el("span.bad", {}, error.message));
  }
  show();
}

const change = (body) => apply(call("PATCH", "settings", { body }));
const setAttributes = (more) => change({ attributes: { ...settings.attributes, ...more } });

function attributeRow([name, attribute]) {
  const { [name]: _, ...others } = settings.attributes;
  const set = (changes) => setAttributes({ [name]: { ...attribute, ...changes } });
  return el("tr", {},
    el("td", {}, name),
    el("td", {}, el("input", {
      value: attribute.values.join(", "), size: 40, "aria-label": name,
      onchange: ({ target }) => set({ values: commaList(target.value) }),
    })),
    el("td", {}, el("label", {},
      el("input", {
        type: "checkbox", checked: attribute.multiple,
        onchange: ({ target }) => set({ multiple: target.checked }),
      }), " ", t("settings.multiple"))),
    el("td", {}, el("button", { onclick: () => change({ attributes: others }) }, t("settings.remove"))));
}

function show() {
  byId("labels").textContent = settings.labels.join(", ");
  fill(byId("attributes"), Object.entries(settings.attributes).map(attributeRow));
  byId("tags").value = settings.tags.join(", ");
  byId("double-share").value = Math.round(settings.double_share * 100);
  byId("sam").value = settings.sam;
}

function onSubmit(id, handle) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    handle(Object.fromEntries(new FormData(event.target)));
    event.target.reset();
  };
}

onSubmit("new-label", ({ label }) => apply(post("labels", { label: label.trim() })));
onSubmit("new-attribute", ({ name, values }) =>
  setAttributes({ [name.trim()]: { values: commaList(values) } }));
byId("tags").onchange = ({ target }) => change({ tags: commaList(target.value) });
byId("double-share").onchange = ({ target }) => change({ double_share: target.value / 100 });
byId("sam").onchange = ({ target }) => change({ sam: target.value.trim() });
fill(byId("presets"), Object.entries(presets).map(([name, attributes]) =>
  el("button", { onclick: () => setAttributes({ ...attributes, ...settings.attributes }) },
    t("settings.add_preset", { name }))));
fill(byId("people"), people.map(({ name, role }) => el("li", {}, `${name} (${role})`)));
show();
