// A reviewer returns a photo with a comment pinned to the spot that they click.

import { sendBack } from "../reviewing.js";
import { Tool } from "./tool.js";

export class PinTool extends Tool {
  click(point) { this.editor.attempt(() => sendBack(this.editor, point)); }

  cancel() { this.editor.useTool("select"); }
}
