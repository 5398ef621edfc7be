// Segment Anything: clicks and a box give an editable shape.

import { get, pause, post, t } from "../../api.js";
import { drawBox, drawDots } from "../drawing.js";
import { ClickTool } from "./tool.js";

const VIEW_SETTLES_MILLISECONDS = 300;
const REMEMBERED = "tonguelab uses SAM";

export class SamTool extends ClickTool {
  status = { state: "idle" };
  excluding = false; // for pen and touch, which have no second button
  pending = 0;
  #dragged = null;
  #loading = null;
  #viewTimer = null;
  #upcoming = null;

  constructor(editor, name) {
    super(editor, name);
    editor.on("photo", () => this.#prepare());
    editor.on("upcoming", (entry) => {
      this.#upcoming = entry;
      this.#prepareUpcoming();
    });
    editor.on("view", () => {
      clearTimeout(this.#viewTimer);
      if (editor.tool === this) this.#viewTimer = setTimeout(() => this.#prepare(), VIEW_SETTLES_MILLISECONDS);
    });
    if (localStorage.getItem(REMEMBERED)) this.#load();
  }

  begin() {
    localStorage.setItem(REMEMBERED, "yes");
    this.#load();
  }

  click(point, { secondary, shift }) {
    const include = !(secondary || shift || this.excluding);
    if (!include && !this.drawing) return this.editor.say(t("annotate.sam_include_first"));
    this.startDrawing().points.push({ point: this.onPhoto(point), include });
    this.rebuild();
  }

  drag(start) {
    const cancel = () => { this.#dragged = null; };
    return {
      move: (point) => { this.#dragged = [this.onPhoto(start), this.onPhoto(point)]; },
      end: () => {
        if (this.drawing?.points.some(({ box }) => box)) this.finish(); // a second box is a second thing
        this.startDrawing().points.push({ box: this.#dragged });
        cancel();
        this.rebuild();
      },
      cancel,
    };
  }

  finish() {
    this.excluding = false;
    super.finish();
  }

  async rebuild() {
    const { drawing, editor } = this;
    const clicks = drawing.points.filter(({ point }) => point);
    const corners = drawing.points.find(({ box }) => box)?.box;
    const extreme = (pick) => [0, 1].map((axis) => pick(corners[0][axis], corners[1][axis]));
    const prompt = {
      label: drawing.label,
      points: clicks.map(({ point }) => point),
      positive: clicks.map(({ include }) => include),
      box: corners ? [...extreme(Math.min), ...extreme(Math.max)] : null,
      view: editor.stage.view,
    };
    this.pending++;
    editor.emit("tool");
    if (this.status.state !== "ready") await this.#load();
    await editor.attempt(() => drawing.doc.inTurn(async () => {
      // While SAM loaded, the user may have cancelled, or finished the photo without this shape.
      if (!drawing.points.length || drawing.doc !== editor.doc) return;
      drawing.become(await post(`${drawing.doc.path}/sam`, prompt));
      if (!drawing.shapes.length) editor.say(t("annotate.sam_nothing"));
    }));
    this.pending--;
    editor.emit("tool");
  }

  draw(context, style) {
    for (const { point, include, box } of this.drawing?.points ?? []) {
      if (box) drawBox(context, box, style.pixel);
      else drawDots(context, [point], { ...style, radius: 5, fill: include ? "#22c55e" : "#ef4444" });
    }
    if (this.#dragged) drawBox(context, this.#dragged, style.pixel);
  }

  #load() {
    return (this.#loading ??= this.editor.attempt(async () => {
      for (this.status = await post("sam"); ; this.status = await get("sam")) {
        this.editor.emit("tool");
        if (["ready", "unavailable"].includes(this.status.state)) break;
        await pause(250);
      }
      this.#prepare();
      this.#prepareUpcoming();
    }).finally(() => { this.#loading = null; }));
  }

  #prepare() {
    const { doc, stage } = this.editor;
    if (doc && this.status.state === "ready") {
      post(`${doc.path}/sam/prepare`, { view: stage.view, urgent: true }).catch(() => {});
    }
  }

  #prepareUpcoming() {
    const entry = this.#upcoming;
    if (entry && this.status.state === "ready") post(`photos/${entry.id}/sam/prepare`).catch(() => {});
  }
}
