// The choice of animation, and the time in it.

const [bar, button, menu, scrubber, clock] =
    ["timeline", "play", "animation", "scrubber", "clock"].map(id => document.getElementById(id));

export class Timeline {
  #animations = [];
  #animation = -1; // The rest pose.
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
      this.#go(Math.max(this.#animation, 0), scrubber.valueAsNumber);
    };
  }

  get flags() {
    if (this.#animation < 0) return {};
    // A name comes before a number, and stands for the first animation that has it.
    const {name, implied} = this.#animations[this.#animation], time = Number(this.#seconds.toFixed(3));
    if (implied) return {time}; // Bodies need no animation.
    const byName = name && this.#animations.findIndex(animation => animation.name === name) === this.#animation;
    return {animation: byName ? name : this.#animation, time};
  }

  // `animation` and `time` are the texts of those flags, to go on from.
  load(animations, {animation, time}) {
    const named = animations.findIndex(({name}) => name === animation);
    this.#animations = animations;
    this.#animation = `${animation ?? ""}${time ?? ""}` === "" ? -1 : animation && named >= 0 ? named : Number(animation ?? 0);
    this.#seconds = Number(time ?? 0);
    if (!animations[this.#animation]) this.#animation = -1, this.pause();
    bar.hidden = animations.length === 0;
    menu.replaceChildren(new Option("Rest pose", -1), ...animations.map((animation, i) => new Option(animation.name || `Animation ${i}`, i)));
    this.#show();
  }

  toggle() {
    if (this.#animationFrame !== null || this.#animations.length === 0) return this.pause();
    let before = null;
    const advance = now => {
      const seconds = this.#seconds + (now - (before ?? now)) / 1000;
      before = now;
      this.#animationFrame = requestAnimationFrame(advance);
      this.#go(Math.max(this.#animation, 0), seconds % this.#duration || 0);
    };
    this.#animationFrame = requestAnimationFrame(advance);
    button.ariaPressed = true;
  }

  pause() {
    cancelAnimationFrame(this.#animationFrame);
    this.#animationFrame = null;
    button.ariaPressed = false;
  }

  get #duration() { return this.#animations[Math.max(this.#animation, 0)]?.duration ?? 0; }

  #go(animation, seconds) {
    this.#animation = animation, this.#seconds = seconds;
    this.#show();
    this.#onChange();
  }

  #show() {
    if (menu.value !== String(this.#animation)) menu.value = this.#animation;
    scrubber.max = this.#duration;
    scrubber.value = this.#seconds;
    clock.value = `${this.#seconds.toFixed(2)} / ${this.#duration.toFixed(2)} s`;
  }
}
