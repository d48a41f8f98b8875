// Keeps the canvas up to date: quick drafts while the view changes, then exact pictures until one is finished.
import {ask} from "./requests.js";

const restMs = 120; // A view that has not changed for this long is at rest.
const draftsAtOnce = 2; // One is drawn while the one before it is encoded, sent and shown.

// How rough a renderer's drafts are. Slow ones first lose their antialiasing, and then shrink.
class Roughness {
  jagged = false;

  constructor(renderer) {
    // The rasterizer's time depends less on the size.
    const budget = renderer === "raster" ? {scale: 1, leastScale: 0.5, ms: 70} : {scale: 0.25, leastScale: 0.1, ms: 45};
    Object.assign(this, budget);
  }

  // From the time of a draft at this scale. The margins keep it from going back and forth.
  learn(scale, ms) {
    if (ms > 14 || (ms < 4 && scale === 1)) this.jagged = ms > 14;
    const next = Math.min(Math.max(scale * (this.ms / ms) ** 0.25, this.leastScale), 1);
    if (next === 1 || Math.abs(next / scale - 1) > 0.08) this.scale = next;
  }
}

export class Pictures {
  shown = null; // The facts of the picture on the canvas, with its `blob`.
  #canvas; #query; #onShow; #onError;
  #view = 0; // Counts changes.
  #draftedView = 0;
  #drafts = 0;
  #requests = 0;
  #shownRequest = 0;
  #samples = 0;
  #roughness = {}; // By renderer.
  #timer = null;
  #waiting = [];

  // `query` gives the view as it is now, and the name of its renderer.
  constructor(canvas, {query, onShow, onError}) {
    this.#canvas = canvas, this.#query = query, this.#onShow = onShow, this.#onError = onError;
  }

  change() {
    this.#begin();
    this.#samples = 0;
    this.#draft();
  }

  // For a change that the path tracer's samples outlive, as of the tone curve.
  redevelop() {
    if (this.#samples < 16) return this.change();
    this.#begin();
    this.#draftedView = this.#view;
    this.#refine({urgent: 1});
  }

  // Resolves to a picture of the present view: any, or one that is no draft.
  current({exact}) {
    return new Promise(resolve => {
      this.#waiting.push({exact, resolve});
      this.#serveWaiting();
    });
  }

  #begin() {
    this.#view++;
    this.#canvas.dataset.state = "moving";
    clearTimeout(this.#timer);
  }

  async #draft() {
    if (this.#drafts >= draftsAtOnce || this.#draftedView === this.#view) return;
    this.#draftedView = this.#view;
    const {renderer} = this.#query();
    const roughness = this.#roughness[renderer] ??= new Roughness(renderer), {scale, jagged} = roughness;
    const backdrop = getComputedStyle(this.#canvas).getPropertyValue("--stage").trim();
    this.#drafts++;
    const reply = await this.#fetch({draft: scale.toFixed(3), jagged, backdrop, urgent: 1});
    this.#drafts--;
    if (reply) roughness.learn(scale, reply.facts.renderMs);
    this.#draft();
    this.#refineAtRest();
    if (reply) this.#show(reply);
  }

  #refineAtRest() {
    clearTimeout(this.#timer);
    if (this.#drafts === 0) this.#timer = setTimeout(() => this.#refine(), restMs);
  }

  async #refine(extra = {}) {
    const view = this.#view;
    const reply = await this.#fetch({samples: this.#samples, ...extra});
    if (view !== this.#view) return;
    if (reply === null) return this.#refineAtRest(); // Another tab came between.
    if (!reply) return;
    this.#samples = reply.facts.samples;
    if (!reply.facts.finished) this.#refine();
    this.#show(reply);
  }

  // Gives null if the request was dropped as stale, and undefined if it failed.
  async #fetch(extra) {
    const request = ++this.#requests, view = this.#view, {flags, context} = this.#query();
    try {
      const reply = await ask("picture", {...flags, ...extra});
      return reply && {...reply, request, view, context, exact: !extra.draft};
    } catch (error) {
      if (view === this.#view) this.#onError(error.message);
    }
  }

  async #show({facts, image, request, ...origin}) {
    const blob = new Blob([image], {type: origin.exact ? "image/png" : "image/jpeg"});
    const bitmap = await createImageBitmap(blob);
    if (request < this.#shownRequest) return bitmap.close();
    this.#shownRequest = request;
    const canvas = this.#canvas;
    if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
    if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
    canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
    if (origin.view === this.#view && origin.exact) canvas.dataset.state = facts.finished ? "finished" : "refining";
    this.shown = {...facts, ...origin, blob};
    this.#onShow(this.shown);
    this.#serveWaiting();
  }

  #serveWaiting() {
    if (this.shown?.view !== this.#view) return;
    for (const wait of this.#waiting.splice(0)) {
      if (wait.exact && !this.shown.exact) this.#waiting.push(wait);
      else wait.resolve(this.shown);
    }
  }
}
