// Mouse, wheel, touch and keys, as moves of the camera.

const arrows = {ArrowLeft: [-0.1, 0], ArrowRight: [0.1, 0], ArrowUp: [0, 0.1], ArrowDown: [0, -0.1]};
const zoomKeys = {"+": 1.2, "=": 1.2, "-": 1 / 1.2};

const difference = (a, b) => [a[0] - b[0], a[1] - b[1]];

// `move` is given a function that moves the camera. Places are as in camera.js.
export function followGestures(canvas, {move, pivotAt, shortcuts}) {
  const pointers = new Map();

  function placeOf(event) {
    const box = canvas.getBoundingClientRect();
    const half = Math.min(box.height, box.width * canvas.height / canvas.width) / 2;
    return [(event.clientX - box.x - box.width / 2) / half, (box.y + box.height / 2 - event.clientY) / half];
  }

  function drag(event, before, now) {
    const step = difference(now, before);
    if (pointers.size === 1) {
      const pans = event.shiftKey || event.ctrlKey || event.buttons > 1;
      return move(camera => pans ? camera.pan(step) : camera.orbit(step));
    }
    // Turning aside, what is under each finger stays there.
    const other = [...pointers.values()].find(place => place !== now);
    const spread = Math.hypot(...difference(now, other)) / Math.hypot(...difference(before, other));
    move(camera => {
      if (spread > 0 && spread < Infinity) camera.zoom(spread, now.map((value, i) => (value + other[i]) / 2));
      camera.pan(step.map(value => value / 2));
    });
  }

  canvas.onpointerdown = event => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
  };
  canvas.onpointermove = event => {
    const before = pointers.get(event.pointerId), now = placeOf(event);
    if (!before || Math.hypot(...difference(now, before)) === 0) return;
    pointers.set(event.pointerId, now);
    drag(event, before, now);
  };
  canvas.onpointerup = canvas.onpointercancel = event => pointers.delete(event.pointerId);
  canvas.oncontextmenu = event => event.preventDefault();
  canvas.ondblclick = event => pivotAt(placeOf(event));
  canvas.onwheel = event => {
    event.preventDefault();
    // A pinch on a trackpad comes as a wheel with Ctrl, in small steps.
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const amount = Math.min(Math.max(pixels / (event.ctrlKey ? 100 : 700), -0.4), 0.4);
    move(camera => camera.zoom(Math.exp(-amount), placeOf(event)));
  };

  document.onkeydown = event => {
    const {key, target} = event;
    const isForControl = target.matches("input, select") || (key === " " && target.matches("button, summary"));
    if (isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in arrows) move(camera => event.shiftKey ? camera.pan(arrows[key]) : camera.orbit(arrows[key]));
    else if (key in zoomKeys) move(camera => camera.zoom(zoomKeys[key]));
    else if (key in shortcuts) shortcuts[key]();
    else return;
    event.preventDefault();
  };
}
