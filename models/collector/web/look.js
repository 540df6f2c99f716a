// Once the page has loaded: what can be acted on and the messages on show, in pixels of the display.
async () => {
  while (document.readyState !== "complete" || window.busy) await new Promise((done) => setTimeout(done, 60));
  const KINDS = {
    secret: "input[type=password]",
    toggle: "input[type=checkbox], input[type=radio], [data-role=checkbox], [data-role=switch], [data-role=radio]",
    slider: "input[type=range]",
    submit: "form :is([type=submit], button:not([type])), [data-action]",
    field: "input:is([type=text], [type=number], [type=search], [type=email], :not([type])), textarea, [data-role=field]",
    select: "select",
    menu_item: ".dropdown-menu a, .dropdown-item, [data-role=menu_item]",
    button: "button, .btn, summary, [data-role=button], [data-role=icon]",
    link: "a[href], [data-role=tab]",
    words: "p, td, dd, h1, h2, h3",
  };
  const MESSAGES = {
    error: `[data-message=error], .alert-danger, .alert-error, .alert-warning, .message-error,
      .invalid-feedback:not(:has(li)), :is(.invalid-feedback, .input-errors) li`,
    success: "[data-message=success], .alert-success",
  };
  const scale = devicePixelRatio, chrome = screen.height - innerHeight;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const text = (node) => (node?.innerText ?? "").replace("×", "").trim().split(/\s+/).join(" ");

  function boxOf(node) {
    const { left, top, right, bottom } = node.getClientRects()[0] ?? {};
    const shows = (share) => node.contains(document.elementFromPoint((left + right) / 2, top + (bottom - top) * share));
    if (!(right - left > 5) || !shows(0.15) || !shows(0.85)) return null;
    return [left, top + chrome, right - left, bottom - top].map((length) => Math.round(length * scale));
  }

  function nameOf(node, kind) {
    if (kind === "words") return "";
    if (node.matches("input[type=submit]")) return node.value;
    if (!["field", "secret", "toggle", "select", "slider"].includes(kind)) return text(node);
    const label = node.labels?.[0] ?? node.closest("tr, .form-group")?.querySelector("label");
    return node.dataset.label ?? (text(label) || node.placeholder || "");
  }

  const [dialog] = all(".modal.show, .modal.in, .g-scrim"), elements = [];
  for (const node of all(Object.values(KINDS).join(), dialog).slice(0, 200)) {
    const kind = Object.keys(KINDS).find((name) => node.matches(KINDS[name]));
    const leaves = node.matches("a[href^=http], a[href^=mailto], [target=_blank]") && node.origin !== location.origin;
    const downloads = /export|download|logout|\/lang\/|\/drop|\.(json|csv|db)\b/.test(node.getAttribute("href") ?? "");
    if (leaves || downloads || node.matches(":disabled, [disabled], [readonly], .disabled, .disabled *")) continue;
    const box = (kind !== "words" || (text(node).length > 3 && !node.children.length)) && boxOf(node);
    if (box) elements.push({ kind, name: nameOf(node, kind), box, in_dialog: !!dialog });
  }
  const scrolls = all("html, .g-main").some((one) => one.scrollHeight > one.clientHeight + 40);
  const page = [innerWidth * 0.25, chrome + 60, innerWidth * 0.7, innerHeight - 80].map((length) => Math.round(length * scale));
  if (scrolls && !dialog) elements.push({ kind: "view", name: "", box: page });

  const messages = Object.entries(MESSAGES).flatMap(([kind, selector]) =>
    all(selector).filter((node) => text(node) && boxOf(node)).map((node) => ({ kind, text: text(node) })));
  // Without the browser's own checks, bad input reaches the app, which draws its errors.
  for (const form of document.forms) form.noValidate = true;
  window.confirm = () => true;
  return { elements, messages, scale };
}
