import { Task, api, byId, element, example, percent, setBlob, setFile, showWarnings, spoken } from "./page.js";

const form = byId("screen-form");
const task = new Task("screen");

/** Summarise these files. A new screenshot drops the old hierarchy, which described another screen. */
export function summarizeFiles(screenshot, hierarchy) {
  const pairs = screenshot && !hierarchy && !byId("screenshot").files.length;
  if (screenshot) setFile(byId("screenshot"), screenshot);
  if (!pairs) setFile(byId("hierarchy"), hierarchy);
  form.requestSubmit();
}

async function summarize(signal) {
  const [screenshot] = byId("screenshot").files;
  if (!screenshot && !byId("hierarchy").files.length) throw new Error("Choose a screenshot, a hierarchy or both.");
  task.say("Summarising…");
  const response = await api("v1/summaries", { method: "POST", body: new FormData(form), signal });
  const answer = await response.json();
  await showPicture(screenshot, answer);
  signal.throwIfAborted();
  show(answer);
  task.say(`Summary: ${answer.summary}. Confidence ${percent(answer.confidence)}.${spoken(answer.warnings)}`);
}

async function showPicture(file, answer) {
  const picture = byId("picture");
  setBlob(picture, "src", file);
  const shown = Boolean(file) && (await picture.decode().then(() => true, () => false));
  byId("picture-frame").hidden = !shown;
  picture.alt = `Your screenshot: ${answer.summary}`;
  const boxes = answer.elements.flatMap(({ box }, index) => {
    if (!shown || !box) return [];
    const [left, top, right, bottom] = box.map((edge, side) => edge / (side % 2 ? picture.naturalHeight : picture.naturalWidth));
    const node = element("div", { className: "box" }, element("span", {}, String(index + 1)));
    const sides = Object.entries({ left, top, width: right - left, height: bottom - top });
    for (const [side, share] of sides) node.style[side] = `${share * 100}%`;
    return [node];
  });
  byId("boxes").replaceChildren(...boxes);
}

function show(answer) {
  const quiet = (text) => element("span", { className: "quiet" }, text);
  const isolated = (text) => element("bdi", {}, text);
  const orNone = (items) => (items.length ? items : [element("li", {}, "None")]);
  const terms = (pairs) => pairs.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, isolated(value))]);

  byId("summary").textContent = answer.summary;
  const inputs = answer.source.modalities.join(", ").replaceAll("_", " ") || "nothing";
  byId("screen-facts").replaceChildren(...terms([
    ["Confidence", percent(answer.confidence)],
    ["Title", answer.title ?? "None found"],
    ["Read from", answer.source.format ? `${inputs} (${answer.source.format})` : inputs],
    ["Model", `${answer.model.version} on ${answer.model.provider}`],
  ]));
  showWarnings(byId("screen-warnings"), answer.warnings);
  byId("alternatives").replaceChildren(...orNone(answer.alternatives.map(
    ({ summary, confidence }) => element("li", {}, isolated(summary), " ", quiet(percent(confidence))),
  )));
  byId("elements").replaceChildren(...orNone(answer.elements.map(
    ({ label, role }) => element("li", {}, isolated(label), " ", quiet(`(${role.replaceAll("_", " ")})`)),
  )));
  byId("timings").replaceChildren(...terms(Object.entries(answer.timings_ms).map(([stage, ms]) => [stage, `${ms.toFixed(1)} ms`])));
  task.result.hidden = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  task.run(summarize);
});
form.addEventListener("reset", () => task.stop());
byId("screen-example").addEventListener("click", () => task.run(async () => {
  summarizeFiles(...(await Promise.all([example("screen.png"), example("screen.xml")])));
}));
