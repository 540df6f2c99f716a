// What pages do with nobody's help. `habits` names those of this take, and `period` is the mean wait in milliseconds.
({ habits, period }) => addEventListener("DOMContentLoaded", () => {
  const between = (low, high) => low + Math.random() * (high - low);
  const pick = (list) => list[Math.floor(between(0, list.length))];
  const name = () => pick(["Build", "Backup", "Import", "Report", "Sync", "Review"]) + ` ${Math.floor(between(2, 900))}`;
  const sometimes = (effect) => setTimeout(() => (effect(), sometimes(effect)), period * between(0.3, 1.7));

  function float(style, words = "", lasting = 0) {
    const node = document.documentElement.appendChild(document.createElement("div"));
    node.style.cssText = `position:fixed;z-index:9999;pointer-events:none;font:14px sans-serif;${style}`;
    node.textContent = words;
    if (lasting) setTimeout(() => node.remove(), lasting);
    return node;
  }

  const effects = {
    title() {
      document.title = `(${Math.floor(between(1, 30))}) ${document.title.replace(/^\(\d+\) /, "")}`;
    },
    toast() {
      const corner = `${pick(["left", "right"])}:20px;${pick(["top:70px", "bottom:20px"])}`;
      const look = `${corner};padding:14px 22px;border-radius:6px;color:#fff;background:${pick(["#333", "#1769c2"])}`;
      const motion = pick([{ opacity: [0, 1] }, { translate: ["0 60px", "0 0"] }, { translate: ["90px", "0"] }]);
      float(look, `${name()} is in the queue`, between(2000, 5000)).animate(motion, pick([0, 200, 400]));
    },
    spinner() {
      const size = between(14, 40), place = `left:${between(5, 90)}%;top:${between(5, 90)}%`;
      const look = `${place};width:${size}px;height:${size}px;border:3px solid #8884;border-top-color:#27c;border-radius:50%`;
      float(look, "", between(1000, 4000)).animate({ rotate: ["0turn", "1turn"] }, { duration: 900, iterations: Infinity });
    },
    figures() {
      const cells = [...document.querySelectorAll("td, dd, p")].filter((cell) => !cell.children.length);
      if (cells.length) pick(cells).textContent = name();
    },
    feed() {
      const row = pick([...document.querySelectorAll("tbody tr, .g-entry, p")]);
      row?.parentNode.prepend(row.cloneNode(true));
    },
    refresh: () => location.reload(),
  };
  for (const habit of habits) sometimes(effects[habit]);
})
