// Making elements. Text only ever goes in as text nodes, so nobody's words become markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") for (const [key, each] of Object.entries(value)) node.style.setProperty(key, each);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A phrase is a list of [text, classes], as gdlecture.pictures writes it. */
export function phrase(spans, make = html) {
  return (spans ?? []).map(([text, classes]) => make(make === svg ? "tspan" : "span", { class: classes || null }, text));
}

export function plainText(spans) {
  return (spans ?? []).map(([text]) => text).join("");
}

/** Which way each arrow key moves a point on the screen, and a slider. */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const SLIDES = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export const CROSS = "M7 7l10 10M17 7L7 17";
const ICONS = {
  play: "M8 5.5v13l11-6.5z",
  pause: "M8.5 5.5v13M15.5 5.5v13",
  back: "M17 7v10l-7.5-5zM7 7v10",
  forward: "M7 7v10l7.5-5zM17 7v10",
};

/** One of the above by name, or any outline on a grid of 24. */
export function icon(shape) {
  const solid = shape in ICONS ? " solid" : "";
  return svg("svg", { class: `icon${solid}`, viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[shape] ?? shape }));
}

export function iconButton(shape, name, onclick, attributes = {}) {
  return html("button", { type: "button", class: "round", title: name, "aria-label": name, onclick, ...attributes }, icon(shape));
}
