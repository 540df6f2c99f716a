import { Task, api, byId, element, example, percent, setBlob, setFile, showWarnings, spoken } from "./page.js";

const RECONNECT_MS = 1000;
const MOST_RECONNECTS = 60;
const MARK_LINGERS_S = 1;
const DOWNLOADS = { vtt: "vtt", markdown: "md" };

const form = byId("recording-form");
const player = byId("player");
const task = new Task("recording");
let narration = null;

export function narrateFile(file) {
  setFile(byId("video"), file);
  form.requestSubmit();
}

async function narrate(signal) {
  const [file] = byId("video").files;
  if (!file) throw new Error("Choose a recording.");
  player.pause();
  showBusy(true);
  task.say("Uploading…");
  let path;
  // The page keeps all that it needs, so the service keeps nothing, however this ends.
  const erase = () => path && api(path, { method: "DELETE", keepalive: true }).catch(() => {});
  addEventListener("pagehide", erase);
  try {
    const created = await api("v1/narrations", { method: "POST", body: file, signal });
    path = `v1/narrations/${(await created.json()).id}`;
    const job = await follow(path, signal);
    if (!job.result) throw new Error(job.error?.detail ?? "The job was cancelled.");
    for (const [format, extension] of Object.entries(DOWNLOADS)) {
      const link = byId(`download-${format}`);
      setBlob(link, "href", await (await api(`${path}?format=${format}`, { signal })).blob());
      link.download = `${file.name.replace(/\.[^.]*$/, "")}.${extension}`;
    }
    show(file, job.result);
  } finally {
    if (!signal.aborted) showBusy(false);
    removeEventListener("pagehide", erase);
    erase();
  }
}

function showBusy(busy) {
  // Hiding the focused button would drop a keyboard user at the top of the page.
  if (!busy && document.activeElement === byId("cancel")) byId("narrate").focus();
  byId("cancel").hidden = byId("progress").hidden = !busy;
  byId("progress").removeAttribute("value");
}

/** Follow a job to its end. EventSource cannot send an API key, so this reads the events itself. */
async function follow(path, signal) {
  for (let failures = 0; ; failures++) {
    try {
      const response = await api(`${path}/events`, { signal });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
        const events = (rest + chunk.value).split("\n\n");
        rest = events.pop();
        for (const job of events.map((event) => JSON.parse(event.slice("data:".length)))) {
          if (job.status !== "queued" && job.status !== "running") return job;
          failures = 0;
          showProgress(job);
        }
      }
    } catch (error) {
      const passing = error instanceof TypeError || ["unavailable", "overloaded"].includes(error.code);
      if (!passing || failures >= MOST_RECONNECTS) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

function showProgress(job) {
  byId("progress").value = job.progress;
  // In quarters, because each change is read aloud.
  const quarters = Math.floor(job.progress * 4) / 4;
  task.say(job.status === "queued" ? "Waiting for a worker…" : `Narrating…${quarters ? ` ${percent(quarters)}` : ""}`);
}

function clock(seconds) {
  const tenths = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function show(file, result) {
  narration = result;
  showPlayable(true);
  setBlob(player, "src", file);
  showWarnings(byId("recording-warnings"), result.warnings);
  byId("steps").replaceChildren(...result.actions.map((action) => {
    const time = element("span", { className: "quiet" }, clock(action.start_s));
    const button = element("button", { type: "button" }, time, " ", element("bdi", {}, action.narration));
    button.addEventListener("click", () => {
      player.pause();
      player.currentTime = action.start_s;
      markStep(action);
    });
    return element("li", {}, button);
  }));
  markStep(null);
  task.result.hidden = false;
  const count = result.actions.length;
  const found = count ? `${count} ${count === 1 ? "step" : "steps"}` : "no actions";
  task.say(`Found ${found} in ${result.duration_s.toFixed(1)} seconds of video.${spoken(result.warnings)}`);
}

function showPlayable(playable) {
  byId("player-frame").hidden = !playable;
  byId("unplayable").hidden = playable;
}

function markStep(current) {
  byId("steps").querySelectorAll("button").forEach((button, index) => {
    button.ariaCurrent = narration.actions[index] === current ? "step" : null;
  });
  const points = current ? [[current.x, current.y], [current.x2, current.y2]].filter(([x]) => x !== null) : [];
  byId("marks").replaceChildren(...points.map(([x, y]) => {
    const mark = element("div", { className: "point" });
    mark.style.left = `${(x / narration.width) * 100}%`;
    mark.style.top = `${(y / narration.height) * 100}%`;
    return mark;
  }));
}

player.addEventListener("timeupdate", () => {
  const now = player.currentTime + 0.001; // A seek can land a rounding error early.
  const action = narration.actions.findLast(({ start_s }) => start_s <= now);
  markStep(action && now <= action.end_s + MARK_LINGERS_S ? action : null);
});
player.addEventListener("error", () => showPlayable(false));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  task.run(narrate);
});
byId("cancel").addEventListener("click", () => {
  task.stop();
  showBusy(false);
  task.say("Cancelled.");
});
byId("recording-example").addEventListener("click", () => task.run(async () => narrateFile(await example("recording.mp4"))));
