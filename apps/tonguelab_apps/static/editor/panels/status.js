// Words for how far a photo is.

import { t } from "../../api.js";

// As [tone, text].
export function labelStatus({ label, isDone, count }) {
  if (isDone) return ["good", count ? t("annotate.status_done", { count }) : doneWithNone(label)];
  return count ? ["warn", t("annotate.status_begun", { count })] : ["faint", t("annotate.status_untouched")];
}

export const doneWithNone = (label) =>
  t(label === "crack" ? "annotate.status_no_cracks" : "annotate.status_none", { label });
