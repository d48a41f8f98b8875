// The choice of clip, and the time in it.

const [bar, button, menu, scrubber, clock] =
    ["timeline", "play", "clip", "scrubber", "clock"].map(id => document.getElementById(id));

export class Timeline {
  #clips = [];
  #clip = -1; // The rest pose.
  #seconds = 0;
  #animationFrame = null;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    button.onclick = () => this.toggle();
    menu.onchange = () => {
      if (menu.value < 0) this.pause();
      this.#go(Number(menu.value), 0);
    };
    scrubber.oninput = () => {
      this.pause();
      this.#go(Math.max(this.#clip, 0), scrubber.valueAsNumber);
    };
  }

  get flags() {
    if (this.#clip < 0) return {};
    // A name comes before a number, and stands for the first clip that has it.
    const {name, implied} = this.#clips[this.#clip], time = Number(this.#seconds.toFixed(3));
    if (implied) return {time}; // Bodies need no clip.
    const byName = name && this.#clips.findIndex(clip => clip.name === name) === this.#clip;
    return {animation: byName ? name : this.#clip, time};
  }

  // `animation` and `time` are the texts of those flags, to go on from.
  load(clips, {animation, time}) {
    const named = clips.findIndex(clip => clip.name === animation);
    this.#clips = clips;
    this.#clip = `${animation ?? ""}${time ?? ""}` === "" ? -1 : animation && named >= 0 ? named : Number(animation ?? 0);
    this.#seconds = Number(time ?? 0);
    if (!clips[this.#clip]) this.#clip = -1, this.pause();
    bar.hidden = clips.length === 0;
    menu.replaceChildren(new Option("Rest pose", -1), ...clips.map((clip, i) => new Option(clip.name || `Clip ${i}`, i)));
    this.#show();
  }

  toggle() {
    if (this.#animationFrame !== null || this.#clips.length === 0) return this.pause();
    let before = null;
    const advance = now => {
      const seconds = this.#seconds + (now - (before ?? now)) / 1000;
      before = now;
      this.#animationFrame = requestAnimationFrame(advance);
      this.#go(Math.max(this.#clip, 0), seconds % this.#duration || 0);
    };
    this.#animationFrame = requestAnimationFrame(advance);
    button.ariaPressed = true;
  }

  pause() {
    cancelAnimationFrame(this.#animationFrame);
    this.#animationFrame = null;
    button.ariaPressed = false;
  }

  get #duration() { return this.#clips[Math.max(this.#clip, 0)]?.duration ?? 0; }

  #go(clip, seconds) {
    this.#clip = clip, this.#seconds = seconds;
    this.#show();
    this.#onChange();
  }

  #show() {
    if (menu.value !== String(this.#clip)) menu.value = this.#clip;
    scrubber.max = this.#duration;
    scrubber.value = this.#seconds;
    clock.value = `${this.#seconds.toFixed(2)} / ${this.#duration.toFixed(2)} s`;
  }
}
