// Joins the parts. A view is a set of flags for `halation render`, which they each add to.
import {Camera} from "./camera.js";
import {buildControls, element, labelOf, sectionOf} from "./controls.js";
import {followGestures} from "./gestures.js";
import {counted, setError, setStatus, setWarnings} from "./notices.js";
import {Pictures} from "./pictures.js";
import {ask} from "./requests.js";
import {Timeline} from "./timeline.js";

const layers = ["depth", "distance", "normal", "position", "uv", "albedo", "id", "triangle"];
const diagnosed = "diagnostic,"; // It marks the diagnostic views among the layers, whose names have no commas.
const mostPixels = 2560 * 1440;
const watchMs = 250;

const byId = id => document.getElementById(id);
const canvas = byId("picture"), cameraMenu = byId("camera"), layerMenu = byId("layer");

let scene = null;
let controls = new Map();
const choices = {}; // The options that the user has changed from their starting values.
let meter = {}; // Its `exposure` is the first picture's, and holds until it is replaced by a new meter.

const camera = new Camera();
const timeline = new Timeline(() => {
  camera.holdFraming();
  frameAnimation();
  pictures.change();
});
const pictures = new Pictures(canvas, {query, onShow, onError: message => setError("picture", message)});

const valueOf = name => choices[name] ?? scene.options[name].start;
const givenValue = name => scene.options[name]?.given ? scene.options[name].start : undefined;

function size() {
  const {clientWidth: width, clientHeight: height} = canvas;
  const density = Math.min(devicePixelRatio, Math.sqrt(mostPixels / (width * height)));
  return [width, height].map(side => Math.max(Math.round(side * density), 1)).join("x");
}

function query() {
  const applies = ([name]) => valueOf("renderer") === "path" || sectionOf(name, scene.options[name]) !== "Path tracing";
  const flags = {...Object.fromEntries(Object.entries(choices).filter(applies)), ...camera.flags, ...timeline.flags};
  if (valueOf("renderer") === "path" && valueOf("shading") !== "pbr") flags.shading = "pbr"; // It has no other.
  if (valueOf("renderer") === "path" && valueOf("shadows") !== "on") flags.shadows = "on";
  if (!givenValue("size")) flags.size = size();
  if (scene.options.time.start !== "") flags.time ??= "rest"; // Or a scene file's time would hold.
  const [layer, diagnostic] = layerMenu.value.startsWith(diagnosed) ? ["", layerMenu.value.slice(diagnosed.length)]
                                                                    : [layerMenu.value];
  if (layer) flags.layers = layer;
  if (diagnostic) Object.assign(flags, {diagnostic, renderer: "raster"});
  else if (scene.options.diagnostic.start !== "") flags.diagnostic = "off"; // Or a scene file's would hold.
  if ("exposure" in meter) flags.metered = meter.exposure;
  // A layer is drawn by the rasterizer, whose metering would not suit another renderer.
  const context = {meter: layerMenu.value ? {} : meter, preset: camera.preset};
  return {flags, context, renderer: layerMenu.value ? "raster" : valueOf("renderer")};
}

function onShow(picture) {
  const {context} = picture;
  if (picture.metered) context.meter.exposure ??= picture.exposure;
  // An exact picture has the truer framing, but only a draft looks for the pivot of a file's camera.
  const places = !picture.exact || picture.camera.framed;
  if (places && context.preset && context.preset === camera.preset) camera.placed = picture.camera;
  setError("picture", "");
  setWarnings([...scene.warnings, ...picture.warnings]);
  setStatus(picture, canvas);
  showState();
}

let shownState = "";

// Most pictures change none of this, and then it is not painted again.
function showState() {
  const state = JSON.stringify([scene.edition, choices, meter, camera.preset, camera.ortho]);
  if (state === shownState) return;
  shownState = state;
  for (const [name, show] of controls) show(valueOf(name), meter.exposure ?? 0);
  byId("path-tracing").hidden = valueOf("renderer") !== "path";
  byId("shading").disabled = valueOf("renderer") === "path";
  byId("ortho").checked = camera.ortho;
  cameraMenu.value = JSON.stringify(camera.preset);
}

function choose(name, value) {
  const {start} = scene.options[name], {envIntensity, samples} = pictures.shown ?? {};
  const meters = name === "renderer" || name === "env" || (name === "exposure" && value === "auto");
  // Metering may have made the studio a fill light, which stays as the user takes over.
  if (name === "exposure" && !meters && pictures.shown?.metered && envIntensity !== Number(valueOf("env-intensity")))
    choices["env-intensity"] = envIntensity;
  if (meters && name !== "renderer") delete choices["env-intensity"];
  if (meters) meter = {};

  choices[name] = value;
  if (value === start || (value === "auto" && start === "")) delete choices[name];
  showState();
  const keepsSamples = name === "spp" ? Number(value) >= samples : ["exposure", "tonemap", "denoise"].includes(name);
  if (keepsSamples && !meters) pictures.redevelop();
  else pictures.change();
}

function choosePreset(preset) {
  camera.choose(preset);
  meter = {};
  pictures.change();
}

function move(how) {
  if (!camera.release()) return;
  how(camera);
  pictures.change();
}

let framed = {};

// An automatic framing widens to hold all of the animation.
async function frameAnimation() {
  const {heldFrom} = camera, {animation} = timeline.flags;
  if (!heldFrom || animation === undefined || (framed.heldFrom === heldFrom && framed.animation === animation)) return;
  const mine = framed = {heldFrom, animation};
  const reply = await ask("framing", {...heldFrom, animation, ...givenValue("size") ? {} : {size: size()}})
                    .catch(error => setError("picture", error.message));
  if (!reply || framed !== mine || camera.heldFrom !== heldFrom) return;
  camera.reframe(reply.facts);
  pictures.change();
}

async function pivotAt([right, up]) {
  const x = (1 + right * canvas.height / canvas.width) / 2, y = (1 - up) / 2;
  if (Math.min(x, y) < 0 || Math.max(x, y) > 1) return;
  const reply = await ask("depth", {...query().flags, x, y, urgent: 1});
  if (reply) move(() => camera.pivot([right, up], reply.facts));
}

function fillMenus() {
  const entry = (label, preset) => new Option(label, JSON.stringify(preset));
  const group = (label, entries) => entries.length > 0 ? [element("optgroup", {label}, ...entries)] : [];
  cameraMenu.replaceChildren(
      Object.assign(entry("Free", null), {hidden: true}), entry("First view", {}), entry("Frame all", {camera: "auto"}),
      ...group("In the file", scene.cameras.map((name, i) => entry(name || `Camera ${i}`, {camera: i}))),
      ...group("Sides", scene.options.view.syntax.split("|").map(view => entry(labelOf(view), {view}))));

  const {start, syntax} = scene.options.diagnostic;
  const firstLayer = start ? diagnosed + start : givenValue("layers")?.split("\n")[0];
  const layer = layerMenu.length > 0 ? layerMenu.value : firstLayer;
  layerMenu.replaceChildren(new Option("Picture", ""), ...layers.map(name => new Option(labelOf(name), name)),
                            ...group("Attributes", scene.attributes.map(name => new Option(name, name))),
                            ...group("Diagnostics", syntax.split("|").map(name => new Option(labelOf(name), diagnosed + name))));
  layerMenu.value = layer ?? "";
  if (layerMenu.selectedIndex < 0) layerMenu.value = "";
}

function loadScene(next) {
  const moment = scene ? timeline.flags : {animation: next.options.animation?.start, time: next.options.time?.start};
  if (scene) camera.holdFraming();
  camera.scene = scene = next;
  document.title = `${scene.name} – halation`;
  byId("name").textContent = byId("name").title = scene.name;
  byId("counts").textContent = ["triangle", "line", "point"].filter(thing => scene[`${thing}s`] > 0)
                                   .map(thing => counted(scene[`${thing}s`], thing)).join(", ");
  setError("file", scene.error && `${scene.error}. This is the last version that could be read.`);
  controls = buildControls(scene, choose);
  timeline.load(scene.animations, moment);
  fillMenus();
  showState();
  pictures.change();
}

async function watchScene() {
  try {
    const reply = await ask("scene", scene ? {edition: scene.edition} : {});
    if (reply) loadScene(reply.facts);
    setError("connection", "");
  } catch (error) {
    setError("connection", error.message);
  }
  setTimeout(watchScene, watchMs);
}

async function savePicture() {
  timeline.pause();
  const {blob} = await pictures.current({exact: true});
  const name = [scene.name.replace(/\.[^.]*$/, ""), layerMenu.value.replace(diagnosed, ""), "png"].filter(Boolean).join(".");
  const link = element("a", {href: URL.createObjectURL(blob), download: name});
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function copyCommand({target: button}) {
  timeline.pause();
  const {command} = await pictures.current({exact: false});
  await navigator.clipboard.writeText(command).catch(() => prompt("Copy this:", command));
  button.textContent = "Copied";
  setTimeout(() => button.textContent = "Copy command", 1200);
}

await watchScene();
cameraMenu.onchange = () => choosePreset(JSON.parse(cameraMenu.value));
layerMenu.onchange = () => pictures.change();
byId("ortho").onchange = ({target}) => {
  camera.project(target.checked);
  pictures.change();
};
byId("save").onclick = savePicture;
byId("copy").onclick = copyCommand;
followGestures(canvas, {
  move, pivotAt,
  shortcuts: {"f": () => choosePreset({camera: "auto"}), "Home": () => choosePreset({}), " ": () => timeline.toggle()},
});
addEventListener("resize", () => pictures.change());
