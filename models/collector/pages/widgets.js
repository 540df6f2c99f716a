// Menus, dialogs, tooltips and form controls for the workbench.
const slow = chance(0.35), menuGap = pick([0, 1, 2, 2, 8]);
const later = (effect) => setTimeout(effect, slow && chance(0.6) ? between(100, 600) : between(0, 50));
const all = (selector) => [...document.querySelectorAll(selector)];
const closePopups = (from = 0) => all(".popup").slice(from).forEach((popup) => popup.remove());

function float(node, x, y) {
  document.body.append(node);
  const { offsetWidth: width, offsetHeight: height } = node;
  node.style.left = `${Math.max(0, x + width > innerWidth ? x - width : x)}px`;
  node.style.top = `${Math.max(0, y + height > innerHeight ? pick([y, innerHeight]) - height : y)}px`;
  return node;
}

let tipTimer;
function hideTips() {
  clearTimeout(tipTimer);
  all(".tip.hint").forEach((tip) => tip.remove());
}
function tipped(node, text) {
  node.onmousemove = ({ clientX, clientY }) => {
    clearTimeout(tipTimer);
    if (all(".tip.hint").length) return;
    tipTimer = setTimeout(() => float(make(".tip.hint", "", text), clientX + 2, clientY + 20), between(450, 900));
  };
  node.onmouseleave = hideTips;
  return node;
}

function openMenu(x, y, choose = anyEffect, depth = 0) {
  closePopups(depth);
  let timer;
  const items = times(whole(3, 11), () => {
    const name = title(3), nested = !depth && choose === anyEffect && chance(0.15);
    const shortcut = nested ? "›" : chance(0.3) ? `Ctrl+${title()[0]}` : "";
    const item = make(".hot", "", name, make("span", "opacity:.6", shortcut));
    return target(item, nested ? "submenu" : "menu_item", name, {
      onmouseenter() {
        clearTimeout(timer);
        const { right, top } = item.getBoundingClientRect();
        const open = () => item.isConnected && (nested ? openMenu(right, top, choose, 1) : closePopups(depth + 1));
        timer = setTimeout(open, 300);
      },
      onmouseleave: () => clearTimeout(timer),
      onclick() { if (!nested) { closePopups(); later(() => choose(name)); } },
    });
  });
  float(make(".popup", "", ...items), x, y);
}

function menuUnder(node, choose) {
  const { left, bottom } = node.getBoundingClientRect();
  openMenu(left, bottom, choose);
}

function button(name, effect, classes = ".framed") {
  const node = make(`.hot${classes}`, "", name);
  return target(node, "button", /\w/.test(name) ? name : "", { onclick: () => effect(node) });
}

function chooseAmongSiblings(node) {
  for (const sibling of node.parentNode.children) sibling.classList.toggle("chosen", sibling === node);
}

function field(kind = "field") {
  const input = target(make("input", "width:150px"), kind, "", { spellcheck: false, onfocus: () => (input.value = "") });
  if (kind === "secret") input.type = "password";
  if (chance(0.5)) input.dataset.name = input.placeholder = title();
  return input;
}

function control() {
  const name = title();
  const row = (...parts) => make("", "display:flex;gap:8px;margin:7px;align-items:center", ...parts);
  const labelled = (node) => row(make("span", "width:100px;flex:none", `${name}:`), node);
  return pick([
    () => labelled(field()),
    () => labelled(field(chance(0.4) ? "secret" : "field")),
    () => labelled(target(Object.assign(make("input"), { type: "range" }), "slider")),
    () => row(target(make("label", "", Object.assign(make("input"), { type: "checkbox" }), name), "button", name)),
    () => labelled(button(title(), (node) => menuUnder(node, (text) => (node.textContent = node.dataset.name = text)))),
    () => row(button(name, () => later(anyEffect))),
    () => row(...times(7, () => target(make("", `width:22px;height:22px;background:${colour()}`), "button", "", {
      onclick() { this.parentNode.style.borderRight = `30px solid ${this.style.background}`; },
    }))),
  ])();
}

function openDialog() {
  if (all(".dialog").length) return;
  const veil = make("", `position:fixed;inset:0;z-index:4;background:rgb(0 0 0/${pick([0, 0, 0.35])})`);
  const close = () => { veil.remove(); dialog.remove(); if (chance(0.4)) later(refresh); };
  const caption = target(make(".bar", "font-weight:bold;padding:7px", title()), "handle");
  const buttons = make(".bar", "justify-content:end;gap:8px;padding:8px", button("OK", close), button("Cancel", close));
  const dialog = make(".dialog", `width:${whole(300, 460)}px`, caption, ...times(whole(1, 6), control), buttons);
  dialog.close = close;
  onDrag(caption, (dx, dy) => (dialog.style.translate = `${dx}px ${dy}px`), () => {
    const { left, top } = dialog.getBoundingClientRect();
    Object.assign(dialog.style, { left: `${Math.max(left, 0)}px`, top: `${Math.max(top, 0)}px`, translate: "" });
  });
  document.body.append(veil);
  float(dialog, innerWidth * between(0.15, 0.4), innerHeight * between(0.1, 0.35));
}

// A ghost follows the pointer; dropping it changes something.
function draggable(node) {
  let ghost;
  return onDrag(node, (dx, dy, { clientX, clientY }) => {
    ghost ??= float(make(".tip", "opacity:.75", node.textContent), 0, 0);
    Object.assign(ghost.style, { left: `${clientX + 6}px`, top: `${clientY + 4}px` });
    document.body.style.setProperty("--hand", (document.body.style.cursor = dragCursor));
  }, (event, moved) => {
    ghost?.remove();
    ghost = undefined;
    document.body.style.cssText = "";
    if (moved) chance(0.5) ? node.remove() : later(refresh);
  });
}
const dragCursor = pick(["default", "grabbing", "copy", "move"]);

addEventListener("pointerdown", (event) => { hideTips(); if (!event.target.closest(".popup")) closePopups(); });
addEventListener("keydown", ({ key }) => {
  hideTips();
  if (key === "Escape") all(".popup").length ? closePopups() : all(".dialog")[0]?.close();
  if (key === "Enter" && document.activeElement.tagName === "INPUT") later(refresh);
});
addEventListener("keydown", (event) => event.ctrlKey && event.key === "f" && (event.preventDefault(), openDialog()));
addEventListener("contextmenu", (event) => {
  event.preventDefault();
  setTimeout(() => openMenu(event.clientX + menuGap, event.clientY + menuGap), between(0, slow ? 350 : 130));
});
