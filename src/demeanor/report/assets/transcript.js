// What was said, a page at a time. A click on a line seeks to it.
function showTranscript() {
  const PAGE = 1500;
  const rows = new Map();
  let found = spoken, current = [];

  function row(segment) {
    const { fused } = segment;
    const state = segment.state !== fused?.emotion && !fused?.uncertain ? ` · ${segment.state}` : "";
    const line = element(
      source.duration ? "button" : "div",
      { onclick: () => send("seek", segment.start) },
      element("time", {}, source.duration > 0 && clock(segment.start)),
      element("b", { dir: "auto" }, labels.get(segment.person)),
      element("span", { className: "said", dir: "auto" }, segment.text ?? "(no words made out)", element("small", {}, segment.remarks)),
      fused
        ? chip(fused.emotion, element("small", {}, fused.uncertain ? "uncertain" : `${Math.round(fused.confidence * 100)}%${state}`))
        : element("span", { className: "none" }, "not read"),
    );
    line.title = ["face", "voice", "words"].filter((c) => segment[c]).map((c) => `${c}: ${describe(segment[c])}`).join("\n");
    rows.set(segment, line);
    return element("li", {}, line);
  }

  function showMore() {
    $("lines").append(...found.slice(rows.size, rows.size + PAGE).map(row));
    $("more").hidden = rows.size >= found.length;
  }

  $("more").onclick = showMore;
  $("search").oninput = () => {
    const wanted = $("search").value.trim().toLowerCase();
    found = spoken.filter((s) => s.fused?.emotion === wanted || (s.text ?? "").toLowerCase().includes(wanted));
    rows.clear();
    $("lines").replaceChildren();
    showMore();
  };
  on("position", (time) => {
    for (const segment of current) rows.get(segment)?.classList.remove("now");
    current = spoken.filter((segment) => segment.start <= time + 0.01 && time + 0.01 < segment.end);
    for (const segment of current) rows.get(segment)?.classList.add("now");
    if ($("caption")) $("caption").textContent = current.map((s) => `${labels.get(s.person)}: ${s.text ?? "…"}`).join(" ");
  });
  $("lines").classList.toggle("untimed", !source.duration);
  $("transcript").hidden = false;
  showMore();
}

if (spoken.length) showTranscript();
