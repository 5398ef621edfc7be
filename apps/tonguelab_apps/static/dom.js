// Building elements. Strings always become text nodes, never markup.

export function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  return children.length ? fill(element, ...children) : element;
}

// Replaces the children; `null`, `undefined`, `false` and "" are left out.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const byId = (id) => document.getElementById(id);

export const option = (value, text = value, selected = false) =>
  el("option", { value, selected }, text);
