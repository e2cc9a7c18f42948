// The screens other than the home screen and a level's, and what leads to them.

import { Coach } from "./following/coach.js";
import { isRecording, openRecording } from "./following/recordings.js";
import { Review } from "./following/review.js";
import { openFiles } from "./levels.js";

/** Views by their URL hash. Each class has a static `title`, and is constructed with the element to fill. */
export const SCREENS = { coach: Coach, review: Review };

/** Links on the home screen: `{ id, icon, label, href }`. */
export const ENTRIES = [
  { id: "coach", icon: "screen", label: "Live coach", href: "#coach" },
  { id: "review", icon: "film", label: "Review a video", href: "#review" },
];

/** Open each recording as a review, and every other file as a level. */
export async function openAny(files) {
  const isVideo = await Promise.all(files.map(isRecording));
  const boards = files.filter((_, index) => !isVideo[index]);
  if (boards.length) openFiles(boards);
  files.forEach((file, index) => isVideo[index] && openRecording(file));
}
