// A lane for each channel of each person, drawn on one canvas for the part that is in view.
function drawTimeline() {
  const GUTTER = 68, AXIS = 20, NAME = 26, GAP = 3;
  const canvas = $("chart"), scroller = $("scroller"), pen = canvas.getContext("2d");
  const duration = source.duration;
  let position = 0;

  function faceRuns(faces) {
    const runs = [];
    faces.time.forEach((start, at) => {
      const last = runs.at(-1), emotion = faces.emotion[at], uncertain = faces.uncertain[at];
      const joins = last && start - last.end < Math.max(data.step, 1);
      if (joins) last.end = start;
      if (joins && last.emotion === emotion && last.uncertain === uncertain) last.end = start + data.step;
      else runs.push({ start, end: start + data.step, emotion, uncertain });
    });
    return runs;
  }

  const lanes = [];
  let height = AXIS;
  for (const { id, label } of people) {
    const own = segments.filter((segment) => segment.person === id);
    const blocks = (channel) => own.filter((s) => s[channel]).map((s) => ({ start: s.start, end: s.end, ...s[channel] }));
    const cues = data.cues.filter((cue) => cue[2] === id).map(([start, end, , emotion]) => ({ start, end, emotion }));
    for (const lane of [
      { title: label, height: NAME, blocks: [] },
      { name: "fused", height: 28, blocks: blocks("fused") },
      { name: "face", height: 19, blocks: id in data.faces ? faceRuns(data.faces[id]) : [] },
      { name: "voice", height: 19, blocks: blocks("voice") },
      { name: "words", height: 19, blocks: blocks("words") },
      { name: "cues", height: 19, blocks: cues },
      { name: "valence", height: 34, blocks: blocks("fused") },
    ]) {
      if (!lane.title && !lane.blocks.length) continue;
      lanes.push({ ...lane, top: height });
      height += lane.height + GAP;
    }
  }
  const { time: seconds, ...signals } = data.sensors;
  for (const [signal, values] of Object.entries(signals)) {
    const known = values.filter((value) => value !== null).sort((a, b) => a - b);
    if (!known.length) continue;
    const [low, high] = signal === "stress" ? [0, 1] : [known[0], known.at(-1)];
    const blocks = seconds.flatMap((start, at) => (values[at] === null ? [] : [{ start, end: start + 1, value: values[at], level: (values[at] - low) / (high - low || 1) }]));
    lanes.push({ title: `${signal.replace("_", " ")}, ${low} to ${high}`, height: NAME, top: height, blocks: [] });
    lanes.push({ name: "body", height: 34, top: height + NAME + GAP, blocks });
    height += NAME + 34 + 2 * GAP;
  }
  height += 14;

  const scale = () => $("length").offsetWidth / duration;
  const place = (time) => GUTTER + time * scale() - scroller.scrollLeft;
  const timeAt = (event) => (event.clientX - scroller.getBoundingClientRect().left + scroller.scrollLeft) / scale();
  const dark = new Set(["sadness", "anger", "fear", "disgust", "contempt"]);

  const tile = element("canvas", { width: 6, height: 6 }), tilePen = tile.getContext("2d");
  tilePen.fillStyle = "#ffffff90";
  tilePen.fillRect(0, 0, 6, 6);
  tilePen.fillStyle = "#fff";
  for (let at = 0; at < 6; at++) tilePen.fillRect(at, 5 - at, 1.4, 1);
  const hatch = pen.createPattern(tile, "repeat");

  function drawBlock(lane, block, left, right) {
    const width = Math.max(right - left - (right - left > 6), 0.6);
    if (lane.name === "body") {
      pen.fillStyle = "#28527a";
      pen.fillRect(left, lane.top + (lane.height - 2) * (1 - block.level), Math.max(right - left, 1), 2);
      return;
    }
    if (lane.name === "valence") {
      pen.fillStyle = block.valence < 0 ? "#28527a" : "#d9a400";
      pen.fillRect(left, lane.top + lane.height / 2, width, (-block.valence * lane.height) / 2);
      return;
    }
    pen.fillStyle = colours[block.emotion] ?? "#c9d8e8";
    pen.fillRect(left, lane.top, width, lane.height);
    if (block.uncertain) {
      pen.fillStyle = hatch;
      pen.fillRect(left, lane.top, width, lane.height);
    }
    const text = block.emotion + (block.uncertain ? "?" : "");
    if (width > 20 && width > pen.measureText(text).width + 8) {
      pen.fillStyle = dark.has(block.emotion) && !block.uncertain ? "#fff" : "#1c232b";
      pen.fillText(text, left + 4, lane.top + lane.height / 2);
    }
  }

  function draw() {
    const width = $("lanes").clientWidth, perSecond = scale(), offset = GUTTER - scroller.scrollLeft;
    canvas.style.height = `${height}px`;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = "middle";
    pen.font = "12px system-ui, sans-serif";
    pen.fillStyle = "#5a6673";
    const every = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600].find((s) => s * perSecond > 64) ?? 14400;
    for (let time = Math.ceil(scroller.scrollLeft / perSecond / every) * every; place(time) < width - 30; time += every) {
      pen.fillRect(place(time), 2, 1, 12);
      pen.fillText(clock(time), place(time) + 4, 8);
    }
    for (const lane of lanes) {
      pen.font = `${lane.title ? "600 14px" : "12px"} system-ui, sans-serif`;
      pen.fillStyle = lane.title ? "#1c232b" : "#5a6673";
      pen.fillText(lane.title ?? lane.name, 0, lane.top + lane.height / 2 + (lane.title ? 4 : 0));
      if (lane.title) continue;
      pen.fillStyle = "#f5f6f8";
      pen.fillRect(GUTTER, lane.top, width, lane.height);
      pen.fillStyle = "#c5ccd4";
      if (lane.name === "valence") pen.fillRect(GUTTER, lane.top + lane.height / 2, width, 1);
      for (const block of lane.blocks) {
        const left = Math.max(GUTTER, offset + block.start * perSecond), right = Math.min(width, offset + block.end * perSecond);
        if (right > left) drawBlock(lane, block, left, right);
      }
    }
    movePlayhead();
  }

  function movePlayhead() {
    const x = place(position);
    $("playhead").hidden = x < GUTTER || x > $("lanes").clientWidth;
    $("playhead").style.left = `${x}px`;
  }

  on("position", (time) => {
    position = time;
    if (place(time) < GUTTER || place(time) > $("lanes").clientWidth) scroller.scrollLeft = time * scale() - 40;
    $("lanes").ariaValueNow = time.toFixed(1);
    $("lanes").ariaValueText = clock(time);
    movePlayhead();
  });
  scroller.onscroll = draw;
  $("length").onclick = (event) => send("seek", timeAt(event));
  $("length").onmousemove = (event) => {
    const time = timeAt(event), lane = lanes.findLast((l) => l.top <= event.offsetY);
    const block = lane?.blocks.find((b) => b.start <= time && time < b.end);
    const value = block && (lane.name === "valence" ? block.valence : block.value ?? describe(block));
    scroller.title = clock(time) + (block ? ` · ${lane.name}: ${value}` : "");
  };
  $("lanes").onkeydown = (event) => {
    const to = { ArrowLeft: position - 2, ArrowRight: position + 2, PageUp: position - 30, PageDown: position + 30, Home: 0, End: duration }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    send("seek", Math.min(Math.max(to, 0), duration));
  };
  $("zooming").hidden = duration < 20;
  $("zoom").oninput = () => {
    const middle = $("playhead").hidden ? (scroller.scrollLeft + scroller.clientWidth / 2) / scale() : position;
    $("length").style.width = `${100 * (duration / 10) ** $("zoom").value}%`;
    scroller.scrollLeft = middle * scale() - scroller.clientWidth / 2;
    draw();
  };
  new ResizeObserver(draw).observe($("lanes"));

  const shown = new Set(lanes.flatMap((lane) => lane.blocks.map((block) => block.emotion)));
  $("legend").append(...Object.keys(colours).filter((emotion) => shown.has(emotion)).map((emotion) => chip(emotion)));
  $("legend").append(element("span", { className: "chip hatched" }, element("i"), "uncertain"));
}

if ($("chart")) drawTimeline();
