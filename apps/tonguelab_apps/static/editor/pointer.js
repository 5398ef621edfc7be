// Mouse, pen and touch. A press is a click for the tool, a drag for the tool, or else a pan.

import { distance } from "./geometry.js";

const SLIP = { mouse: 4, pen: 7, touch: 10 }; // screen pixels that a click may wander
const REACH = { mouse: 7, pen: 9, touch: 16 }; // and how near counts as on something

const onScreen = (event) => [event.clientX, event.clientY];

export function listenToPointer(editor) {
  const { stage } = editor;
  const fingers = new Map();
  let press = null;

  function track(event) {
    editor.cursor = stage.toPhoto(event);
    editor.pointerType = event.pointerType;
    editor.reach = (REACH[event.pointerType] ?? REACH.mouse) / stage.scale;
    return editor.cursor;
  }

  function abandonPress() {
    press?.drag?.cancel();
    press = null;
    stage.redraw("shapes", "tool");
  }

  editor.on("photo", abandonPress); // or a drag would end on another photo than it began

  function pinch(event) {
    const other = [...fingers].find(([id]) => id !== event.pointerId)[1];
    const [from, to] = [fingers.get(event.pointerId), onScreen(event)];
    const middle = { clientX: (from[0] + other[0]) / 2, clientY: (from[1] + other[1]) / 2 };
    stage.zoom(distance(to, other) / (distance(from, other) || 1), stage.toPhoto(middle));
    stage.pan((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
  }

  function hover(event) {
    if (!press && event.pointerType !== "touch") editor.tool.hover(track(event));
  }

  const handlers = {
    pointerrawupdate: hover, // where the browser has it, up to a frame sooner than `pointermove`

    pointerdown(event) {
      if (event.pointerType === "touch") {
        if (press?.type === "pen") return; // the palm of the hand that draws
        fingers.set(event.pointerId, onScreen(event));
        if (fingers.size > 1) return abandonPress();
      }
      if (press) abandonPress();
      stage.element.setPointerCapture(event.pointerId);
      stage.element.focus();
      press = {
        id: event.pointerId, type: event.pointerType, start: track(event), last: onScreen(event),
        pans: event.button === 1 || editor.panning, moved: false, button: event.button,
      };
    },

    pointermove(event) {
      if (fingers.has(event.pointerId)) {
        if (fingers.size === 2) pinch(event);
        fingers.set(event.pointerId, onScreen(event));
      }
      if (press?.id !== event.pointerId) return hover(event);
      const point = track(event);
      if (!press.moved) {
        if (distance(press.last, onScreen(event)) < (SLIP[press.type] ?? SLIP.mouse)) return;
        press.moved = true;
        press.drag = !press.pans && press.button === 0 ? editor.tool.drag(press.start) : null;
        if (press.drag) stage.redraw("shapes");
      }
      if (press.drag) press.drag.move(point);
      else stage.pan(event.clientX - press.last[0], event.clientY - press.last[1]);
      press.last = onScreen(event);
      stage.redraw("tool");
    },

    pointerup(event) {
      fingers.delete(event.pointerId);
      if (press?.id !== event.pointerId) return;
      const { drag, moved, pans, start, button } = press;
      press = null;
      if (drag) drag.end();
      else if (!moved && !pans) {
        editor.tool.click(start, { secondary: button === 2, shift: event.shiftKey, alt: event.altKey });
      }
      if (drag) stage.redraw("shapes", "tool");
    },

    pointercancel(event) {
      fingers.delete(event.pointerId);
      if (press?.id === event.pointerId) abandonPress();
    },

    pointerleave() {
      editor.cursor = null;
      stage.redraw("tool");
    },

    dblclick: (event) => editor.tool.doubleClick(stage.toPhoto(event)),
    contextmenu: (event) => event.preventDefault(),

    wheel(event) {
      event.preventDefault();
      const turned = (event.deltaY || event.deltaX) * (event.deltaMode ? 30 : 1); // Shift swaps the axes
      if (event.shiftKey || event.altKey) editor.changeWidth(turned < 0 ? 1 : -1);
      else stage.zoom(Math.exp(-turned * (event.ctrlKey ? 0.01 : 0.002)), track(event));
    },
  };

  for (const [type, handle] of Object.entries(handlers)) {
    stage.element.addEventListener(type, (event) => editor.doc && handle(event), { passive: false });
  }
}
