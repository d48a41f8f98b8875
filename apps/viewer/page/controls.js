// A control for each render option that the viewer offers, chosen by the option's syntax.

const labels = {
  "env": "Environment", "env-rotation": "Rotation", "tonemap": "Tone curve", "spp": "Samples", "ground": "Ground shadow",
  "aces": "ACES", "oidn": "Open Image Denoise", "builtin": "Built in", "uv": "UV", "id": "Object", "iso": "Isometric",
  "pbr": "Physical", "uv-checker": "UV checker",
};
const sliders = {"exposure": {min: -12, max: 12, step: 0.25}, "env-rotation": {min: -180, max: 180, step: 1}};

export const labelOf = word => labels[word] ?? word[0].toUpperCase() + word.slice(1).replaceAll("-", " ");

// Text goes in as text, never as markup.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Each maker returns the control's `node`, and a function that makes it `show` a value.

function tabs(name, words, choose) {
  const buttons = words.map(word => element("button", {value: word, onclick: () => choose(word)}, labelOf(word)));
  return {
    node: element("div", {className: "tabs", id: name, role: "group", ariaLabel: labelOf(name)}, ...buttons),
    show: value => buttons.forEach(button => button.ariaPressed = button.value === value),
  };
}

function menu(name, words, start, choose) {
  const select = element("select", {id: name, onchange: () => choose(select.value)},
                         ...words.map(word => new Option(labelOf(word), word)));
  if (!words.includes(start)) select.append(new Option(start.split("/").pop(), start)); // A file, or a colour.
  return {node: element("label", {}, labelOf(name), select), show: value => select.value = value};
}

function toggle(name, choose) {
  const box = element("input", {id: name, type: "checkbox", onchange: () => choose(String(box.checked))});
  return {node: element("label", {}, labelOf(name), box), show: value => box.checked = value === "true"};
}

function number(name, start, choose) {
  const field = element("input", {id: name, type: "number", step: "any", onchange: () => choose(field.value || start)});
  return {
    node: element("label", {}, labelOf(name), field),
    show(value) {
      if (document.activeElement !== field) field.value = value;
    },
  };
}

function slider(name, hasAuto, choose) {
  const range = element("input", {id: name, type: "range", ariaLabel: labelOf(name), ...sliders[name],
                                  oninput: () => choose(range.value)});
  const auto = element("button", {hidden: !hasAuto, onclick: () => choose("auto")}, "Auto");
  const output = element("output");
  return {
    node: element("div", {className: "row"}, labelOf(name), auto, output, range),
    show(value, metered) {
      auto.ariaPressed = !value || value === "auto";
      const amount = Number(auto.ariaPressed === "true" ? metered : value);
      range.min = Math.min(range.min, Math.floor(amount)), range.max = Math.max(range.max, Math.ceil(amount));
      range.value = output.value = amount;
    },
  };
}

function controlFor(name, {syntax, start}, choose) {
  const words = syntax.split("|").filter(word => /^[a-z]/.test(word));
  if (name === "renderer") return tabs(name, words, choose);
  if (name in sliders) return slider(name, words.includes("auto"), choose);
  if (syntax === "") return toggle(name, choose);
  return words.length > 0 ? menu(name, words, start, choose) : number(name, start, choose);
}

export function sectionOf(name, {group}) {
  if (name === "renderer") return "Picture";
  if (group.endsWith("tracing")) return "Path tracing";
  return group === "Light" ? group : "other";
}

// Returns a map from each option's name to its `show`.
export function buildControls(scene, choose) {
  for (const section of document.querySelectorAll("[data-group]")) section.replaceChildren();
  return new Map(scene.offered.map(name => {
    const option = scene.options[name];
    const {node, show} = controlFor(name, option, value => choose(name, value));
    node.title = option.help;
    document.querySelector(`[data-group="${sectionOf(name, option)}"]`).append(node);
    return [name, show];
  }));
}
