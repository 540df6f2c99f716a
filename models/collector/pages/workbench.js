// The workbench's layout and panes.
setLook({
  size: `${whole(11, 16)}px`, pad: `${whole(1, 5)}px`, hand: pick(["default", "default", "pointer"]),
  fade: pick(["0s", "0s", "0.15s"]), shadow: pick(["none", "2px 3px 6px #0006"]),
  focus: pick(["0", "revert", "revert"]),
});

function item(name, style = "", ...content) {
  const node = make(".hot", style, ...content), refreshes = chance(0.4);
  const choose = () => chooseAmongSiblings(node);
  return tipped(draggable(target(node, "item", name, {
    [selectsOnPress ? "onmousedown" : "onclick"]: choose,
    onmouseup: (event) => { if (refreshes && !event.button && side.contains(node)) later(refresh); },
    ondblclick: () => setTimeout(() => later(pick([refresh, refresh, openDialog])), 30),
  })), `${words(2, 4)}/${name}`);
}
const selectsOnPress = chance(0.7);

function branch(depth) {
  const name = title(), children = make("");
  if (depth > 1 || chance(0.55)) return item(name, `padding-left:${12 + depth * 14}px`, `${glyph()} ${name}`);
  const toggle = () => children.replaceChildren(...times(children.firstChild ? 0 : whole(2, 7), () => branch(depth + 1)));
  const head = make(".hot", `padding-left:${4 + depth * 14}px`, `▸ ${name}`);
  return make("", "", target(head, "button", name, { onclick: () => later(toggle) }), children);
}

function drawing() {
  const canvas = target(make("canvas", `flex:1;min-height:0;cursor:${pick(["crosshair", "default", "default"])}`), "canvas");
  const pen = canvas.getContext("2d"), tool = pick(["box", "box", "line", "free", "pan", "move"]);
  const shapes = times(whole(3, 25), () => [between(0, 700), between(0, 500), between(15, 150), between(15, 150), colour()]);
  const series = times(whole(0, 3), () => [between(20, 90), between(30, 150), colour()]);
  const tracker = chance(0.25), strokes = [];
  let view = [0, 0, 1], origin, start;
  const paint = (x) => {
    Object.assign(canvas, { width: canvas.clientWidth, height: canvas.clientHeight });
    if (x) { pen.fillStyle = "gray"; pen.fillRect(x, 0, 1, canvas.height); }
    pen.setTransform(view[2], 0, 0, view[2], view[0], view[1]);
    for (const [left, top, width, height, fill] of shapes) { pen.fillStyle = fill; pen.fillRect(left, top, width, height); }
    const curves = series.map(([period, height, ink]) => [ink, ...times(150, (i) => [i * 8, 250 + height * Math.sin(i * 8 / period)])]);
    for (const [ink, ...points] of [...curves, ...strokes]) {
      Object.assign(pen, { strokeStyle: ink, lineWidth: 2 }).beginPath();
      points.forEach((point) => pen.lineTo(...point));
      pen.stroke();
    }
  };
  const place = ({ clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [(clientX - left - view[0]) / view[2], (clientY - top - view[1]) / view[2]];
  };
  onDrag(canvas, (dx, dy, event) => {
    const [x, y] = place(event), stroke = strokes.at(-1);
    if (tool === "pan") view = [origin[0] + dx, origin[1] + dy, view[2]];
    else if (tool === "move") shapes.at(-1).splice(0, 2, x - 20, y - 20);
    else if (tool === "free") stroke.push([x, y]);
    else stroke.splice(2, 9, ...(tool === "line" ? [[x, y]] : [[x, start[1]], [x, y], [start[0], y], start]));
    paint();
  }, (event, moved) => {
    if (!moved) shapes.push([start[0] - 9, start[1] - 9, between(12, 70), between(12, 70), colour()]);
    paint();
  }, (event) => { origin = view; start = place(event); strokes.push([colour(), start]); });
  canvas.onwheel = (event) => {
    const [x, y] = place(event), zoom = view[2] * (event.deltaY > 0 ? 0.94 : 1.06);
    view = [event.offsetX - x * zoom, event.offsetY - y * zoom, zoom];
    paint();
  };
  if (tracker) canvas.onmousemove = (event) => paint(event.offsetX);
  requestAnimationFrame(() => paint());
  return canvas;
}

function editor() {
  const font = pick(["DejaVu Sans Mono", "Liberation Mono", "var(--font)"]);
  const area = target(make("textarea.pane", `font-family:${font};line-height:${between(1.2, 1.6)}`), "document");
  area.value = times(pick([0, 3, 120, 120, 120]), () => " ".repeat(pick([0, 4, 8])) + words(0, 9)).join("\n");
  area.spellcheck = false;
  if (chance(0.3)) area.oninput = () => (status.textContent = `Col ${area.selectionStart}`);
  return area;
}

const view = (style, children) => target(make(".pane", style, ...children), "view");
const tree = () => view("", times(whole(8, 50), () => branch(0)));
const form = () => make(".pane", "", ...times(whole(4, 12), control));
const table = () => view("", times(70, () => {
  const name = title();
  return item(name, "display:flex", ...[name, words(1, 2), whole(1, 9999)].map((text) => make("span", "width:33%", `${text}`)));
}));
const icons = () => view("display:flex;flex-wrap:wrap;align-content:start;gap:10px", times(whole(12, 80), () => {
  const name = title(1);
  return item(name, "width:90px;text-align:center", make("", `font-size:38px;color:${colour()}`, glyph()), name);
}));
const article = () => view("padding:16px", times(25, () => make("", "", make("h3", "", title(4)), make("p", "", words(15, 60)),
  target(make("u", "color:var(--accent);cursor:pointer", "Read more"), "button", "Read more", { onclick: () => later(refresh) }))));
function searchable() {
  const list = tree(), box = field();
  box.oninput = () => later(() => list.replaceChildren(...times(whole(2, 25), () => branch(2))));
  return make(".pane", "display:flex;flex-direction:column", make(".bar", "", box), list);
}

const column = "display:flex;flex-direction:column;";
const main = make("", `${column}flex:1`), side = make("", `${column}flex:none;width:${whole(170, 300)}px;background:var(--panel)`);
const status = make("span", "flex:1", words(2, 5)), readout = make("span");
function refresh() {
  main.replaceChildren(pick([drawing, drawing, drawing, editor, editor, editor, table, icons, article, form])());
}
function anyEffect() {
  const toast = () => setTimeout((node) => node.remove(), between(1500, 4000), float(make(".tip", "padding:14px", words(3, 6)), innerWidth - 20, innerHeight - 70));
  const reside = () => side.replaceChildren(pick([tree, form, searchable])());
  const twice = () => { main.replaceChildren("Loading…"); setTimeout(refresh, between(200, 900)); };
  pick([refresh, refresh, twice, openDialog, openDialog, toast, reside, () => (status.textContent = words(2, 6))])();
}

function splitter(after) {
  const bar = target(make("", "width:6px;flex:none;background:var(--line);cursor:col-resize"), "handle"), live = chance(0.7);
  let width, shift;
  const resize = () => (side.style.width = `${Math.min(420, Math.max(110, width + (after ? shift : -shift)))}px`);
  return onDrag(bar, (dx) => { shift = dx; live ? resize() : (bar.style.translate = `${dx}px`); },
    (event, moved) => { bar.style.translate = ""; if (moved) resize(); }, () => (width = side.offsetWidth));
}

const menus = ["File", "Edit", "View", ...times(whole(1, 4), () => title(1))].map((name) => {
  const node = make(".hot", "", name);
  return target(node, "menu", name, { [selectsOnPress ? "onmousedown" : "onclick"]: () => menuUnder(node) });
});
const tools = times(whole(5, 14), () => {
  const effect = pick([chooseAmongSiblings, chooseAmongSiblings, menuUnder, () => later(anyEffect)]);
  return tipped(button(chance(0.75) ? glyph() : title(1), effect, pick(["", ".framed"])), title(3));
});
const tabs = times(whole(2, 5), () => draggable(button(title(), (node) => { chooseAmongSiblings(node); later(refresh); })));
const onLeft = chance(0.75), panes = [side, splitter(onLeft), main];
const bars = [make(".bar", "", ...tools, field()), make(".bar", "", ...tabs)];
document.body.append(make(".bar", "", ...menus), ...bars.slice(0, whole(1, 2)),
  make("", "display:flex;flex:1;min-height:0", ...(onLeft ? panes : panes.reverse())), make(".bar", "", status, readout), ...bars.slice(2));
side.append(pick([tree, tree, form, searchable])());
refresh();

// Things that change with no action behind them.
if (chance(0.3)) addEventListener("mousemove", ({ clientX, clientY }) => (readout.textContent = `${clientX}, ${clientY}`));
else if (chance(0.3)) setInterval(() => (readout.textContent = new Date().toLocaleTimeString()), 1000);
else if (chance(0.3)) setInterval(() => (readout.textContent = `${pick([..."◐◓◑◒"])} ${whole(0, 99)}%`), between(150, 400));
if (chance(0.12)) {
  const monitor = make("", "flex:none;height:70px;display:flex;align-items:end;gap:2px");
  side.append(monitor);
  const redraw = () => monitor.replaceChildren(...times(12, () => make("", `flex:1;height:${whole(5, 99)}%;background:var(--accent)`)));
  setInterval(redraw, between(200, 700));
}
