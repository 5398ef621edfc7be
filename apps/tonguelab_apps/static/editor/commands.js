// Every command with its keys. The buttons, the keyboard and the help all read this table.

import { isAtLeast, studio } from "../api.js";
import { showGuide, showHelp } from "./panels/help.js";
import { showHistory } from "./panels/history.js";
import { approve, finishPhoto, nextToReview } from "./reviewing.js";
import * as shaping from "./shaping.js";

const tool = (name, key) => ({
  keys: [key], run: (editor) => editor.useTool(name), pressed: (editor) => editor.tool.name === name,
});

const flag = (name, key) => ({
  keys: [key],
  run: ({ doc }) => doc.edit({ [name]: !doc.annotation[name] }),
  pressed: ({ doc }) => doc.annotation[name],
});

const light = (name, step, key) => ({
  keys: [key], repeats: true, run: ({ aids }) => aids.setLight({ [name]: aids.light[name] + step }),
});

const nudge = (key, dx, dy) => ({
  keys: [`Shift+${key}`], repeats: true, unlisted: dx !== -1,
  run: (editor) => editor.selectedShapes.length && shaping.nudge(editor, dx, dy),
});

const whileDrawingOr = (otherwise) => (editor) =>
  (editor.tool.isDrawing ? editor.tool.takeBackPoint() : otherwise(editor));

const reviews = isAtLeast("reviewer");

export const COMMAND_GROUPS = {
  tools: {
    select: tool("select", "V"),
    trace: tool("trace", "T"),
    line: tool("line", "L"),
    polygon: tool("polygon", "P"),
    sam: tool("sam", "S"),
    brush: tool("brush", "B"),
    eraser: tool("eraser", "E"),
    ignore: tool("ignore", "I"),
  },
  editing: {
    finish: { keys: ["Enter"], run: ({ tool }) => tool.finish() },
    cancel: { keys: ["Escape"], run: (editor) => { editor.tool.cancel(); editor.select([]); } },
    remove: { keys: ["Delete", "Backspace"], run: whileDrawingOr(shaping.remove) },
    undo: {
      keys: ["Ctrl+Z"], repeats: true, enabled: ({ doc, tool }) => doc.canUndo || tool.isDrawing,
      run: whileDrawingOr(({ doc }) => doc.inTurn(() => doc.undo())),
    },
    redo: {
      keys: ["Ctrl+Shift+Z", "Ctrl+Y"], repeats: true, enabled: ({ doc }) => doc.canRedo,
      run: ({ doc, tool }) => { tool.finish(); doc.redo(); },
    },
    narrower: { keys: ["["], repeats: true, run: (editor) => editor.changeWidth(-1) },
    wider: { keys: ["]"], repeats: true, run: (editor) => editor.changeWidth(1) },
    snap: { keys: ["G"], run: shaping.snap },
    split: { keys: ["X"], run: shaping.split },
    join: { keys: ["J"], run: shaping.join },
    editable: { keys: ["K"], run: shaping.makeEditable },
    select_all: {
      keys: ["Ctrl+A"],
      run: (editor) => {
        editor.useTool("select");
        editor.select(editor.doc.shapes.filter(({ label }) => label === editor.label));
      },
    },
    next_shape: { keys: ["."], run: (editor) => shaping.selectNeighbour(editor, 1) },
    previous_shape: { keys: [","], run: (editor) => shaping.selectNeighbour(editor, -1) },
    nudge: nudge("ArrowLeft", -1, 0),
    nudge_right: nudge("ArrowRight", 1, 0),
    nudge_up: nudge("ArrowUp", 0, -1),
    nudge_down: nudge("ArrowDown", 0, 1),
    accept: { keys: ["A"], run: (editor) => shaping.decide(editor, { accept: true }) },
    reject: { keys: ["R"], run: (editor) => shaping.decide(editor, { accept: false }) },
  },
  viewing: {
    fit: { keys: ["F"], run: ({ stage }) => stage.fit() },
    zoom_in: { keys: ["+", "="], repeats: true, run: ({ stage, cursor }) => stage.zoom(1.25, cursor) },
    zoom_out: { keys: ["-"], repeats: true, run: ({ stage, cursor }) => stage.zoom(0.8, cursor) },
    pan: {
      keys: ["Space"],
      run: (editor) => { editor.panning = true; },
      release: (editor) => { editor.panning = false; },
    },
    peek: { keys: ["H"], run: ({ aids }) => aids.peek(true), release: ({ aids }) => aids.peek(false) },
    crack_view: { keys: ["C"], run: ({ aids }) => aids.toggleCrackView(), pressed: ({ aids }) => aids.view === "cracks" },
    mask: { keys: ["M"], run: ({ aids }) => aids.toggleMask(), pressed: ({ aids }) => aids.showsMask },
    brighter: light("brightness", 0.1, "W"),
    darker: light("brightness", -0.1, "Shift+W"),
    more_contrast: light("contrast", 0.1, "Q"),
    less_contrast: light("contrast", -0.1, "Shift+Q"),
    reset_light: { keys: ["0"], run: ({ aids }) => aids.setLight({ brightness: 1, contrast: 1 }) },
  },
  photos: {
    done: { keys: ["D"], run: finishPhoto, leaves: true },
    next: { keys: ["N"], run: ({ navigation }) => navigation.next() },
    back: { keys: ["Shift+N"], run: ({ navigation }) => navigation.back() },
    following: { keys: ["ArrowRight", "ArrowDown"], run: ({ navigation }) => navigation.neighbour({ backwards: false }) },
    preceding: { keys: ["ArrowLeft", "ArrowUp"], run: ({ navigation }) => navigation.neighbour({ backwards: true }) },
    accept_answers: {
      keys: ["Y"],
      run: ({ doc }) => doc.edit({
        attributes: {
          ...Object.fromEntries(doc.suggestions.map(([name, value]) => [name, [value]])),
          ...doc.annotation.attributes,
        },
      }),
    },
    unsure: flag("unsure", "U"),
    unusable: flag("unusable", "Shift+U"),
    history: { keys: ["Shift+H"], run: showHistory },
    ...(reviews && {
      next_to_review: { keys: ["Shift+V"], run: nextToReview },
      approve: { keys: ["Shift+A"], run: approve, leaves: true },
      pin: tool("pin", "Shift+R"),
    }),
    guide: { keys: ["Shift+G"], run: showGuide, anytime: true },
    help: { keys: ["?"], run: (editor) => showHelp(editor, COMMAND_GROUPS), anytime: true },
  },
};

export const COMMANDS = Object.assign({}, ...Object.values(COMMAND_GROUPS));

export const canRun = (editor, command) =>
  Boolean(command.anytime || (editor.doc && (command.enabled?.(editor) ?? true)));

export const run = (editor, command) => canRun(editor, command) && editor.attempt(() => command.run(editor));

function keyName(event) {
  const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const isSymbol = key.length === 1 && !/[A-Z]/.test(key); // Shift and AltGr are part of typing it
  if (isSymbol && event.getModifierState("AltGraph")) return key;
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}`
    + `${event.shiftKey && !isSymbol ? "Shift+" : ""}${key}`;
}

function chooseLabel(editor, event) {
  const digit = event.code.match(/^Digit([1-9])$/)?.[1];
  const label = studio.settings.labels[digit - 1];
  if (!label || event.ctrlKey || event.metaKey || event.altKey || !editor.doc) return;
  if (event.shiftKey) shaping.relabel(editor, label);
  else editor.useLabel(label);
}

export function listenToKeys(editor) {
  const held = new Map();
  addEventListener("keydown", (event) => {
    const [target] = event.composedPath();
    const name = keyName(event);
    const types = target.matches?.("textarea, select, input:not([type=checkbox], [type=range])");
    const presses = ["Enter", "Space"].includes(name) && target.matches?.("button, a, input, summary");
    if (types || presses || editor.root.querySelector("dialog[open]")) return;
    const command = Object.values(COMMANDS).find(({ keys }) => keys.includes(name));
    if (!command) return chooseLabel(editor, event);
    event.preventDefault();
    if (command.release) held.set(event.code, command);
    if (!event.repeat || command.repeats) run(editor, command);
  });
  const release = (code) => { held.get(code)?.release(editor); held.delete(code); };
  addEventListener("keyup", ({ code }) => release(code));
  addEventListener("blur", () => [...held.keys()].forEach(release));
}
