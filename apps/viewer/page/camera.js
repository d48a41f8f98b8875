// The camera: a preset, which the engine places, until the user moves it into an orbit of their own.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const mix = (a, s, b, t) => a.map((value, i) => value * s + b[i] * t);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const steepest = Math.PI / 2 - 1e-3; // Straight down, --eye and --target could not tell which way is up.
const usualSlope = Math.tan(Math.PI / 12);

// Places on the picture are [right, up] from its middle, in halves of its height.
export class Camera {
  preset = {}; // Flags, as {view: "top"}; or null.
  placed = {ortho: false}; // Where the engine put the preset, once that is known.
  heldFrom = null; // The flags of the automatic framing that the orbit holds, until the user moves it.
  scene = null;
  #orbit = null; // Its slope is the tangent of half the field of view.

  get ortho() { return (this.preset ? this.placed : this.#orbit).ortho; }

  get flags() {
    if (this.preset?.camera >= 0) return this.preset; // One of the file's, which has its own projection.
    if (this.preset && Object.keys(this.preset).length === 0) return {};
    // A scene file's `ortho` holds unless it is denied.
    const projection = this.ortho || this.scene.options.ortho.start === "true" ? {ortho: this.ortho} : {};
    if (this.preset) return {...this.preset, ...projection};

    const {target, distance, slope} = this.#orbit;
    const digits = clamp(Math.ceil(5 - Math.log10(distance * Math.min(slope, 0.1))), 0, 30);
    const text = point => point.map(value => Number(value.toFixed(digits))).join();
    const fov = Number((Math.atan(slope) * 360 / Math.PI).toPrecision(6));
    return {eye: text(mix(target, 1, this.#axes().back, distance)), target: text(target), fov, ...projection};
  }

  choose(preset, ortho = this.ortho) {
    this.preset = {...preset};
    this.placed = {ortho};
    this.heldFrom = null;
  }

  // Carries on from where the preset put it. Returns false if that is not known yet.
  release() {
    this.heldFrom = null;
    if (!this.preset) return true;
    if (!this.placed.target) return false;
    const [x, up, z] = this.scene.axes;
    const {back, right} = this.placed;
    const elevation = Math.asin(clamp(dot(back, up), -1, 1));
    const azimuth = Math.abs(elevation) < steepest ? Math.atan2(dot(back, x), dot(back, z))
                                                   : Math.atan2(-dot(right, z), dot(right, x));
    this.#orbit = {...this.placed, azimuth, elevation: clamp(elevation, -steepest, steepest)};
    this.preset = null;
    return true;
  }

  // Automatic framing would follow the model as it moves or is edited.
  holdFraming() {
    if (!this.preset || !this.placed.framed) return;
    const flags = this.flags;
    this.release();
    this.heldFrom = flags;
  }

  // Replaces the framing that is held.
  reframe(placed) {
    const {heldFrom} = this;
    this.choose(heldFrom);
    this.placed = placed;
    this.release();
    this.heldFrom = heldFrom;
  }

  orbit([right, up]) {
    const orbit = this.#orbit;
    orbit.azimuth -= right * Math.PI / 2;
    orbit.elevation = clamp(orbit.elevation - up * Math.PI / 2, -steepest, steepest);
  }

  pan([right, up]) {
    const orbit = this.#orbit, axes = this.#axes();
    orbit.target = mix(orbit.target, 1, mix(axes.right, right, axes.up, up), -orbit.distance * orbit.slope);
  }

  // What is at `place` stays there.
  zoom(factor, place = [0, 0]) {
    const orbit = this.#orbit, size = this.scene.diameter || 1;
    const [key, low, high] = orbit.ortho ? ["slope", 1e-4, 50] : ["distance", 1e-5 * size, 1e4 * size];
    const next = clamp(orbit[key] / factor, Math.min(low, orbit[key]), Math.max(high, orbit[key]));
    this.pan(place.map(value => value * (next / orbit[key] - 1)));
    orbit[key] = next;
  }

  // Centres the point that is at `place`, and `depth` along the axis.
  pivot(place, depth) {
    const orbit = this.#orbit;
    orbit.target = mix(orbit.target, 1, this.#axes().back, orbit.distance - depth);
    if (!orbit.ortho) orbit.distance = depth;
    this.pan(place.map(value => -value));
  }

  // A side is framed anew. Otherwise what is at the target keeps its size.
  project(ortho) {
    if (this.preset?.view) return this.choose(this.preset, ortho);
    if (!this.release()) return;
    const orbit = this.#orbit;
    if (!ortho) Object.assign(orbit, {distance: orbit.distance * orbit.slope / usualSlope, slope: usualSlope});
    orbit.ortho = ortho;
  }

  #axes() {
    const [x, y, z] = this.scene.axes, {azimuth, elevation} = this.#orbit;
    const level = mix(x, Math.sin(azimuth), z, Math.cos(azimuth));
    return {
      right: mix(x, Math.cos(azimuth), z, -Math.sin(azimuth)),
      up: mix(level, -Math.sin(elevation), y, Math.cos(elevation)),
      back: mix(level, Math.cos(elevation), y, Math.sin(elevation)),
    };
  }
}
