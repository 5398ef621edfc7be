// Edits that the studio has not confirmed yet, kept in the browser in case the tab is closed.

import { studio } from "../api.js";

const prefix = `tonguelab draft ${JSON.stringify([studio.key, studio.project, studio.person.name])} `;
const keyOf = (entry) => `${prefix}${entry.id} ${entry.sha256}`;

export function keepDraft(entry, draft) {
  try {
    localStorage.setItem(keyOf(entry), JSON.stringify(draft));
  } catch {
    dropDraft(entry); // storage is full; the page still says "not saved" and warns before it closes
  }
}

export const dropDraft = (entry) => localStorage.removeItem(keyOf(entry));
export const draftOf = (entry) => JSON.parse(localStorage.getItem(keyOf(entry)));

export const photosWithDrafts = () => Object.keys(localStorage)
  .filter((key) => key.startsWith(prefix))
  .map((key) => parseInt(key.slice(prefix.length), 10));
