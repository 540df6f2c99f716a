// Makes a gallery page respond: links load pages, and buttons open dialogs and menus or bring up messages.
function start(content, habits) {
  const root = document.documentElement, $ = (selector) => document.querySelector(selector);
  const pick = (list) => list[Math.floor(Math.random() * list.length)];
  const chance = (odds) => Math.random() < odds;
  const somewhere = () => `/${pick(["view", "item", "section"])}-${Math.floor(Math.random() * 9000)}`;

  // The gallery stills carets and transitions for its screenshots.
  const sheet = [...document.styleSheets].findLast((one) => one.cssRules.length);
  sheet.deleteRule([...sheet.cssRules].findIndex((rule) => rule.style?.caretColor === "transparent"));
  $("#theme").textContent = `.g-main {overflow-y: auto} .g-item:hover, .g-nav:hover {background: #8883}
    .g-icon, .g-item {cursor: pointer} @keyframes turn {to {rotate: 1turn}}`;
  for (const [name, value] of Object.entries(habits.properties)) root.style.setProperty(name, value);
  document.body.style.fontFamily = `"${habits.properties["--font"]}"`;
  const surface = [document.body, root].map((one) => getComputedStyle(one).backgroundColor);
  root.style.setProperty("--surface", surface.find((color) => color !== "rgba(0, 0, 0, 0)") ?? "Canvas");

  function add(html, parent = document.body, where = "beforeend") {
    parent.insertAdjacentHTML(where, html);
    const node = where === "beforeend" ? parent.lastElementChild : parent.firstElementChild;
    node.animate({ opacity: [0, 1] }, habits.fade);
    return node;
  }

  function draw() {
    document.title = content.title;
    document.body.innerHTML = content.body;
    for (const link of document.querySelectorAll("a")) link.href = somewhere();
  }

  function tell(kind, asToast) {
    if (!asToast) return add(`<div class="said">${pick(content.banners[kind])}</div>`, $(".g-page"), "afterbegin");
    const toast = add(`<div class="g-toast said" style="${habits.toastPlace}">${pick(content.toasts[kind])}</div>`);
    setTimeout(() => toast.remove(), 3000 + Math.random() * 3000);
  }

  // The request is a real one, so it takes as long as the network does.
  async function request(path) {
    const spinner = `<div style="width:36px;height:36px;border:4px solid #8884;border-top-color:var(--accent);
      border-radius:50%;animation:turn .9s linear infinite;position:fixed;left:50%;top:45%"></div>`;
    const sign = add({
      spinner,
      bar: `<div style="position:fixed;left:0;top:0;height:3px;z-index:99;background:var(--accent)"></div>`,
      blank: `<div style="position:fixed;inset:54px 0 0;background:var(--surface)">${spinner}</div>`,
      veil: `<div style="position:fixed;inset:0;z-index:99;background:#8886">${spinner}</div>`,
      none: "<div></div>",
    }[habits.waiting]);
    if (habits.waiting === "bar") sign.animate({ width: ["0", "95%"] }, { duration: 4000, easing: "ease-out" });
    window.busy = true;
    const answer = await (await fetch(`${path}.json`)).json();
    sign.remove();
    window.busy = false;
    return answer;
  }

  async function go(path, saved) {
    if (!habits.singlePage) return location.assign(saved ? `${path}?saved` : path);
    content = await request(path);
    history.pushState(null, "", path);
    draw();
    if (saved) tell("success", chance(0.5));
  }

  async function submit() {
    for (const old of document.querySelectorAll(".said")) old.remove();
    const fields = [...document.querySelectorAll("[data-role=field]")].filter((one) => content.notes[one.dataset.label]);
    const outcome = pick(["invalid", "invalid", "error", "success", "onward", "onward"]);
    if (outcome === "onward") return go(somewhere(), true);
    await request(location.pathname);
    if (outcome !== "invalid" || !fields.length) return tell(outcome === "success" ? "success" : "error", chance(0.5));
    const field = fields.find((one) => !one.value) ?? pick(fields);
    field.setAttribute("aria-invalid", "true");
    add(`<div class="said g-note">${content.notes[field.dataset.label]}</div>`, field.closest(".g-field") ?? field.parentNode);
  }

  addEventListener("click", (event) => {
    const control = event.target.closest("[data-role]"), role = control?.dataset.role;
    const wasOpen = $(".g-menu");
    wasOpen?.remove();
    if (window.busy || event.target.closest("a")) event.preventDefault();
    if (window.busy) return;
    if (["checkbox", "radio", "switch"].includes(role)) {
      // Some libraries' labels are not tied to their inputs.
      const label = control.closest("label");
      if (label && !label.control) label.previousElementSibling?.click();
    } else if (control?.closest(".g-scrim") && ["button", "icon"].includes(role)) {
      $(".g-scrim").remove();
      if ("action" in control.dataset) submit();
    } else if (["link", "tab"].includes(role)) {
      go(control.getAttribute("href") ?? somewhere());
    } else if (role === "icon" && !wasOpen && chance(0.7)) {
      const { right, bottom } = control.getBoundingClientRect();
      const place = `top:${Math.min(bottom + 6, innerHeight - 220)}px;right:${Math.min(innerWidth - right, innerWidth - 220)}px`;
      add(`<div role="menu" class="g-menu" style="${place}">${content.menu}</div>`);
    } else if (role === "button" && "action" in control.dataset) {
      submit();
    } else if (["button", "icon", "menu_item"].includes(role)) {
      if (chance(0.4)) go(somewhere());
      else add(`<div class="g-scrim" style="background:#0007">${content.dialog}</div>`);
    }
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") $(".g-scrim, .g-menu")?.remove();
    if (event.key === "Enter" && event.target.matches("input, sl-input") && !$(".g-scrim") && !window.busy) submit();
  });
  addEventListener("popstate", async () => {
    content = await request(location.pathname);
    draw();
  });
  draw();
  if (location.search) tell("success", chance(0.4));
}
