// A phone's on-screen keyboard, with a row of suggestions. It comes up for a field, and types into it.
const keyboard = (() => {
  const dark = chance(0.35), height = whole(36, 48), suggests = chance(0.8);
  // Some recorders leave out what the keys do, since that would give passwords away.
  const feedback = pick(["preview", "preview", "shade", "none"]);
  const [board, face, ink] = dark ? ["#222", "#555", "#eee"] : [pick(["#d2d5db", "#e8eaed"]), pick(["#fff", "#fff", "none"]), "#111"];
  const suggestions = make("", `display:${suggests ? "flex" : "none"};justify-content:space-around;align-items:center;height:${height - 6}px;font-size:15px`);
  const keys = {};
  let field = null;

  function refresh() {
    const word = field.type === "password" ? null : field.value.split(" ").pop();
    const offers = word === null ? [] : word ? [`“${word}”`, ...times(2, () => word + pick(WORDS).slice(-whole(2, 4)))] : times(3, () => title(1));
    suggestions.replaceChildren(...offers.map((offer) => make("span", "", offer)));
    panel.style.textTransform = field.value || field.type === "password" ? "" : "uppercase";
    suggestions.style.textTransform = "none";
  }

  function strike(name) {
    if (name === "BackSpace") field.value = field.value.slice(0, -1);
    else field.value += field.value || field.type === "password" ? name : name.toUpperCase();
    field.dispatchEvent(new Event("input"));
    refresh();
  }

  function key(name, text = name, width = 10) {
    const node = make("", `position:relative;width:calc(${width}% - 5px);margin:4px 2.5px;height:${height - 8}px;border-radius:5px;display:grid;place-items:center;font-size:${text.length > 1 ? 13 : 20}px;background:${face}`, text);
    const preview = make("", `position:absolute;left:-8px;right:-8px;bottom:80%;height:${height + 8}px;border-radius:8px;display:grid;place-items:center;font-size:30px;box-shadow:0 1px 3px #0006;background:${dark ? "#666" : "#fff"}`, text);
    node.onpointerdown = (event) => {
      event.preventDefault();  // the field keeps the focus
      if (feedback === "preview" && width === 10) node.append(preview);
      else if (feedback !== "none") node.style.background = "#999";
    };
    node.onpointerup = () => {
      setTimeout(() => { preview.remove(); node.style.background = face; }, 40);
      strike(name);
    };
    return (keys[name] = node);
  }

  const row = (...nodes) => make("", "display:flex;justify-content:center", ...nodes);
  const letters = (names) => [...names].map((name) => key(name));
  const panel = make("", `position:fixed;left:0;right:0;bottom:0;z-index:9;padding-bottom:${pick([4, 30])}px;translate:0 100%;transition:translate .22s ease-out;touch-action:none;color:${ink};background:${board}`,
    suggestions, row(...letters("qwertyuiop")), row(...letters("asdfghjkl")),
    row(key("", "⇧", 14), ...letters("zxcvbnm"), key("BackSpace", "⌫", 14)), row(key("", "123", 22), key(" ", "", 54), key("", "return", 22)));
  document.body.append(panel);

  return {
    show(input) {
      field = input;
      refresh();
      panel.style.translate = "0";
      input.closest(".screen").style.bottom = `${panel.offsetHeight}px`;
    },
    hide() {
      field?.blur();
      field = null;
      panel.style.translate = "0 100%";
      for (const screen of document.querySelectorAll(".screen")) screen.style.bottom = "";
    },
    // Where the collector's finger must go, if the keyboard is up.
    place(name) {
      const { x, y, width, height } = (field && keys[name]?.getBoundingClientRect()) || {};
      return width ? [x + width / 2, y + height / 2] : null;
    },
  };
})();
