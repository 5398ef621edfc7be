// Puts the editor together inside the page that Gradio serves.

import { studio, t } from "../api.js";
import { el } from "../dom.js";
import { Aids } from "./aids.js";
import { listenToKeys } from "./commands.js";
import { Editor } from "./editor.js";
import { IGNORE } from "./geometry.js";
import { Navigation } from "./navigation.js";
import { fieldPanel } from "./panels/fields.js";
import { labelPanel } from "./panels/labels.js";
import { photoList } from "./panels/photos.js";
import { reviewPanel } from "./panels/review.js";
import { shapePanel } from "./panels/shapes.js";
import { hintLine, toolbar } from "./panels/toolbar.js";
import { listenToPointer } from "./pointer.js";
import { BrushTool } from "./tools/brush.js";
import { PathTool } from "./tools/path.js";
import { PinTool } from "./tools/pin.js";
import { SamTool } from "./tools/sam.js";
import { SelectTool } from "./tools/select.js";
import { TraceTool } from "./tools/trace.js";

const TOOLS = {
  select: [SelectTool],
  trace: [TraceTool],
  line: [PathTool, { closed: false }],
  polygon: [PathTool, { closed: true }],
  ignore: [PathTool, { closed: true, label: IGNORE }],
  sam: [SamTool],
  brush: [BrushTool, { erases: false }],
  eraser: [BrushTool, { erases: true }],
  pin: [PinTool],
};

const stylesheet = (root, href) =>
  new Promise((onload) => root.append(el("link", { rel: "stylesheet", href, onload })));

export async function start(host) {
  // A shadow root keeps Gradio's styles out.
  const root = host.attachShadow({ mode: "open" });
  await Promise.all(["/static/studio.css", "/static/editor/editor.css"].map((href) => stylesheet(root, href)));

  const editor = new Editor(root);
  editor.aids = new Aids(editor);
  editor.navigation = new Navigation(editor);
  for (const [name, [Kind, options]] of Object.entries(TOOLS)) editor.tools[name] = new Kind(editor, name, options);
  editor.tool = editor.tools.trace;

  const details = el("aside.right", { hidden: true },
    labelPanel(editor), reviewPanel(editor), shapePanel(editor), fieldPanel(editor));
  editor.on("photo", () => { details.hidden = false; });
  editor.on("empty", () => editor.stage.element.append(
    el("p.empty", {}, t("annotate.no_photos"), " ", el("a", { href: "/" }, t("annotate.add_photos")))));
  root.append(el("div.editor", {},
    el("header", { innerHTML: studio.navigation }),
    toolbar(editor), photoList(editor), editor.stage.element, hintLine(editor), details));

  listenToPointer(editor);
  listenToKeys(editor);
  editor.emit("tool");
  host.editor = editor; // for tests and benchmarks
  await editor.attempt(() => editor.navigation.openFirst());
}
