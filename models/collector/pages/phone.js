setLook({ size: `${whole(14, 18)}px`, pad: `${whole(11, 18)}px` });
const ripples = chance(0.4), slides = chance(0.6), hasKeyboard = chance(0.8), fade = pick([1, 130, 250, 400]);
const later = (effect) => setTimeout(effect, between(20, 160));
addEventListener("contextmenu", (event) => event.preventDefault());

function touchable(node, kind, name, tap, hold) {
  let timer, held;
  onDrag(node, () => { clearTimeout(timer); node.classList.remove("down"); }, (event, moved) => {
    clearTimeout(timer);
    setTimeout(() => node.classList.remove("down"), 80);
    if (!moved && !held && event.type === "pointerup") later(() => tap(node));
  }, ({ clientX, clientY }) => {
    held = false;
    if (hold) timer = setTimeout(() => { held = true; hold(node); }, 500);
    if (!ripples) return node.classList.add("down");
    const { left, top } = node.getBoundingClientRect();
    const ripple = make("", `position:absolute;left:${clientX - left - 20}px;top:${clientY - top - 20}px;width:40px;height:40px;border-radius:50%;background:#8885;pointer-events:none`);
    node.append(ripple);
    ripple.animate({ scale: [0.6, 7] }, 380).onfinish = () => ripple.remove();
  });
  return target(node, kind, name);
}
const button = (name, tap, kind = "button") => touchable(make(".hot", "", name), kind, /\w/.test(name) ? name : "", tap);

function overlay(classes, style, names, heading = "") {
  const veil = make("", `position:fixed;inset:0;background:rgb(0 0 0/${classes === ".dialog" ? 0.4 : 0})`);
  const close = () => {
    veil.animate({ opacity: [1, 0] }, fade).onfinish = () => veil.remove();
    pick([navigate, snackbar, () => {}, () => {}])();
  };
  const box = make(classes, style, heading, ...names.map((name) => button(name, close, "menu_item")));
  keyboard.hide();
  veil.append(box);
  document.body.append(veil);
  veil.animate({ opacity: [0, 1] }, fade);
  return box;
}
const menu = (node) => overlay(".popup", `right:8px;top:${Math.min(node.getBoundingClientRect().top, innerHeight - 320)}px`, times(whole(2, 5), () => title(3)));
const ask = () => overlay(".dialog", "left:10%;right:10%;top:35%;text-align:center", ["OK", "Cancel"], make("p", "", title(5)));
const listed = (mark) => times(whole(3, 6), () => mark + title());
const choose = () => overlay(".dialog", `left:7%;right:7%;top:${whole(15, 25)}%`, [...listed("○  "), "Cancel"], make("h3", "margin:18px 16px 8px", title()));
const slideIn = (box, from) => box.animate({ translate: [from, "0"] }, { duration: 250, easing: "ease-out" });
const sheet = () => slideIn(overlay(".dialog", "left:0;right:0;bottom:0", listed("")), "0 100%");
const drawer = () => slideIn(overlay(".dialog", "left:0;top:0;bottom:0;width:75%;padding-top:90px", listed("")), "-100%");

function snackbar() {
  const bar = make("", "position:fixed;left:10px;right:10px;bottom:70px;z-index:8;padding:14px;border-radius:6px;pointer-events:none;background:var(--ink);color:var(--paper)", title(4));
  document.body.append(bar);
  bar.animate({ opacity: [0, 1] }, 150);
  setTimeout(() => (bar.animate({ opacity: [1, 0] }, 150).onfinish = () => bar.remove()), between(1500, 3500));
}

function toggle() {
  const knob = make("", "width:22px;height:22px;border-radius:50%;background:white;transition:.12s");
  return touchable(make("", "width:46px;padding:2px;border-radius:14px;background:gray", knob), "button", "", (node) => {
    const on = !knob.style.translate;
    knob.style.translate = on ? "20px" : "";
    node.style.background = on ? "var(--accent)" : "gray";
  });
}

function row(style) {
  const name = title(3), icon = make("span", `color:${colour()};margin-right:14px`, glyph());
  const text = make("", "", icon, name, style === "detailed" ? make("", "opacity:.6;font-size:.8em", words(2, 5)) : "");
  const node = make(".hot.row", "", text);
  if (style === "settings") node.append(toggle());
  else if (style === "sortable") {
    const grip = target(make("", "touch-action:none;width:26px;height:30px", "☰"), "handle", name);
    node.append(onDrag(grip, (dx, dy) => Object.assign(node.style, { translate: `0 ${dy}px`, zIndex: 2, boxShadow: "0 2px 6px #0008" }), (event) => {
      node.style.cssText = "";
      document.elementFromPoint(40, event.clientY)?.closest(".row")?.after(node);
    }));
  } else touchable(node, "item", name, () => pick([navigate, navigate, ask, choose, choose, sheet])(), menu);
  return node;
}

function slider() {
  const knob = target(make("", "width:26px;height:24px;margin:-10px 45%;border-radius:50%;background:var(--accent);position:absolute;touch-action:none"), "handle");
  let from = 0, at = 0;
  onDrag(knob, (dx) => (knob.style.translate = `${(at = Math.max(-140, Math.min(140, from + dx)))}px`), () => (from = at));
  return make("", "margin:28px 20px;height:4px;background:var(--line);position:relative", knob);
}

function input() {
  const kind = chance(0.3) ? "secret" : "field", name = title();
  const onfocus = () => {
    node.value = "";
    if (hasKeyboard) keyboard.show(node);
  };
  const node = target(make("input"), kind, name, { placeholder: name, spellcheck: false, onfocus });
  node.type = kind === "secret" ? "password" : "text";
  return node;
}

function chat() {
  const bubble = (text) => make("", `margin:6px 12px;padding:8px 12px;border-radius:14px;max-width:70%;background:var(--panel);align-self:${pick(["start", "end"])}`, text);
  const said = make(".list", "display:flex;flex-direction:column", ...times(whole(0, 5), () => bubble(title(7)))), field = input();
  const send = button(pick(["➤", "Send"]), () => {
    said.append(bubble(field.value || title(3)));
    field.value = "";
  });
  return make(".list", "display:flex;flex-direction:column", said, make("", "display:flex;align-items:center", field, send));
}

// The rows come a while after their screen.
function loaded(list) {
  const spinner = make("", "width:34px;height:34px;margin:50% auto;border:4px solid #8884;border-top-color:var(--accent);border-radius:50%");
  const waiting = make(".list", "", spinner);
  spinner.animate({ rotate: ["0turn", "1turn"] }, { duration: 900, iterations: Infinity });
  setTimeout(() => waiting.replaceWith(list), between(400, 1500));
  return waiting;
}

function content() {
  const style = pick(["plain", "detailed", "detailed", "settings", "sortable", "sortable", "form", "form", "chat", "pager"]);
  if (style === "chat") return chat();
  if (style === "form") return make(".list", "", ...times(whole(2, 3), input), slider(), slider(), button(title(), ask));
  if (style !== "pager") {
    const list = target(make(".list", "", ...times(pick([5, 50, 50]), () => row(style))), "view");
    return chance(0.2) ? loaded(list) : list;
  }
  const card = () => make("", "flex:none;width:100%;padding:24px;scroll-snap-align:start", make("h2", "", title()), make("", `height:35%;background:${colour()}`), make("p", "", words(15, 40)));
  return target(make(".list", "display:flex;overflow:auto hidden;scroll-snap-type:x mandatory", ...times(8, card)), "pager");
}

function navigate(sideways = slides) {
  keyboard.hide();
  const old = [...document.querySelectorAll(".screen")];
  const top = make(".bar", "", chance(0.25) ? button("☰", drawer) : button(pick(["←", "Back", "Done"]), () => navigate()), make("b", "", title()), button(pick(["⋮", "Edit"]), menu));
  const tabs = make(".bar", "", ...times(3, () => button(title(1), () => navigate(false))));
  const screen = make(".screen", "", make(".bar", "font-size:12px;padding:3px 12px", make("span", "", "9:41"), "▲ ■"), top, content(), chance(0.7) ? tabs : "");
  document.body.append(screen);
  const motion = sideways ? { translate: [pick(["100%", "100%", "-100%", "0 100%"]), "0"] } : { opacity: [0, 1] };
  screen.animate(motion, { duration: sideways ? 280 : pick([1, 160]), easing: "ease-out" }).onfinish = () => old.forEach((node) => node.remove());
}
navigate(false);
