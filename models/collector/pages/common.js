// What both pages share: a seeded look, element helpers, and the list of targets that the collector asks for.
let seed = Number(location.hash.slice(1)) || 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
for (let i = 0; i < 5; i++) random();
const between = (low, high) => low + random() * (high - low);
const whole = (low, high) => Math.floor(between(low, high + 1));
const chance = (odds) => random() < odds;
const pick = (list) => list[whole(0, list.length - 1)];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const words = (low, high) => times(whole(low, high), () => pick(WORDS)).join(" ");
const title = (most = 2) => words(1, most).replace(/^./, (letter) => letter.toUpperCase());
const glyph = () => pick([..."✂✎✚✖★☰⚙⌂↶↷▶■◆●▲☁☂✉⚑♻⇧⇩☑♥"]);
const colour = () => `hsl(${whole(0, 359)} ${whole(40, 90)}% ${whole(30, 70)}%)`;

function make(tag, style = "", ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name || "div");
  node.className = classes.join(" ");
  node.style.cssText = style;
  node.append(...children);
  return node;
}

function target(node, kind, name = "", handlers = {}) {
  Object.assign(node.dataset, { kind, name });
  return Object.assign(node, handlers);
}

function setLook(more) {
  const dark = chance(0.45), hue = whole(0, 359), tint = whole(0, 16), accent = pick([210, 210, whole(0, 359)]);
  const base = dark ? whole(6, 22) : whole(94, 100);
  const shade = (step) => `hsl(${hue} ${tint}% ${base + (dark ? step : -step)}%)`;
  const look = {
    paper: shade(0), panel: shade(whole(2, 8)), line: shade(whole(10, 30)), ink: shade(whole(66, 90)),
    accent: `hsl(${accent} 75% 45%)`, radius: `${pick([0, 0, 3, 6])}px`,
    hover: pick([shade(whole(6, 18)), shade(whole(6, 18)), `hsl(${accent} 70% ${dark ? 35 : 85}%)`, "transparent"]),
    pressed: pick([shade(whole(15, 32)), "var(--hover)"]),
    chosen: pick([`hsl(${accent} 70% ${dark ? 32 : 76}%)`, shade(whole(10, 22))]),
    font: pick(["Open Sans", "Roboto", "Noto Sans", "Liberation Sans", "Cantarell", "DejaVu Sans"]), ...more,
  };
  for (const [name, value] of Object.entries(look)) document.documentElement.style.setProperty(`--${name}`, value);
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
}

// Calls move(dx, dy, event) once the pointer has travelled a little, then end(event, moved).
function onDrag(node, move, end = () => {}, begin = () => {}) {
  node.addEventListener("pointerdown", (down) => {
    if (down.button) return;
    let moved = false;
    begin(down);
    const watching = new AbortController(), options = { signal: watching.signal };
    addEventListener("pointermove", (event) => {
      const dx = event.clientX - down.clientX, dy = event.clientY - down.clientY;
      if ((moved ||= Math.hypot(dx, dy) > 4)) move(dx, dy, event);
    }, options);
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, (event) => { watching.abort(); end(event, moved); }, options);
    }
  });
  return node;
}

function targets() {
  const popup = [...document.querySelectorAll(".popup")].pop();
  const dialog = [...document.querySelectorAll(".dialog")].pop();
  const describe = (node, kind) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    const x = Math.max(left, 0), y = Math.max(top, 0);
    const box = [x, y, Math.min(right, innerWidth) - x, Math.min(bottom, innerHeight) - y].map(Math.round);
    const shows = (share) => node.contains(document.elementFromPoint(x + box[2] / 2, y + box[3] * share));
    return shows(0.15) && shows(0.85) ? [{ kind, name: node.dataset.name ?? "", box, in_dialog: !!dialog }] : [];
  };
  const nodes = [...(popup ?? dialog ?? document).querySelectorAll("[data-kind]")].slice(0, 150);
  return [...(popup ? describe(popup, "popup") : []), ...nodes.flatMap((node) => describe(node, node.dataset.kind))];
}
