// What floats over the picture: errors, warnings, the frame time and the path tracer's progress.
import {element} from "./controls.js";

const [error, warnings, status, progress] =
    ["error", "warnings", "status", "progress"].map(id => document.getElementById(id));

const errors = {connection: "", file: "", picture: ""}; // The first of these shows.
let shownWarnings = "";
let draftTimes = [];

const duration = ms => ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
export const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

export function setError(kind, message) {
  if (errors[kind] === message) return;
  errors[kind] = message;
  error.textContent = Object.values(errors).find(Boolean) ?? "";
  error.hidden = !error.textContent;
}

export function setWarnings(lines) {
  if (shownWarnings === lines.join("\n")) return;
  shownWarnings = lines.join("\n");
  warnings.hidden = lines.length === 0;
  warnings.firstChild.textContent = counted(lines.length, "warning");
  warnings.lastChild.replaceChildren(...lines.map(line => element("li", {}, line)));
}

export function setStatus({exact, finished, ms, samples, wantedSamples}, canvas) {
  const now = performance.now();
  draftTimes = exact ? [] : [...draftTimes.filter(time => time > now - 1000), now];
  const parts = [`${canvas.width} × ${canvas.height}`, duration(ms)];
  if (draftTimes.length > 2) parts.push(`${Math.round(1000 * (draftTimes.length - 1) / (now - draftTimes[0]))} fps`);
  if (exact && samples > 0) parts.push(`${finished ? "" : `${samples} of `}${counted(wantedSamples, "sample")}`);
  status.textContent = parts.join("  ·  ");
  progress.hidden = !exact || finished;
  progress.value = samples / wantedSamples;
}
