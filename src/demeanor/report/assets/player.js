// The recording or picture, with each face marked.
const media = $("media"), screen = source.kind === "sound" ? null : media ?? $("picture");

function rowAt(times, time) {
  let low = -1, high = times.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time + 0.01) low = middle;
    else high = middle;
  }
  return low >= 0 && time - times[low] <= 1.5 * data.step ? low : -1;
}

function markFaces(time) {
  const scale = Math.min(screen.clientWidth / source.width, screen.clientHeight / source.height);
  $("boxes").style.left = `${(screen.clientWidth - source.width * scale) / 2}px`;
  $("boxes").style.top = `${(screen.clientHeight - source.height * scale) / 2}px`;
  $("boxes").replaceChildren(...Object.entries(data.faces).flatMap(([person, faces]) => {
    const at = rowAt(faces.time, time);
    if (at < 0) return [];
    const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => faces[name][at] * scale);
    const reading = width > 44 ? ` ${faces.emotion[at]}${faces.uncertain[at] ? "?" : ""}` : "";
    const box = element("div", {}, element("span", {}, labels.get(person) + reading));
    Object.assign(box.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px`, borderColor: colours[faces.emotion[at]] });
    return [box];
  }));
}

if (screen) {
  on("position", markFaces);
  new ResizeObserver(() => markFaces(media?.currentTime ?? 0)).observe(screen);
}

on("seek", (time) => send("position", time));
for (const link of document.querySelectorAll("[data-time]")) {
  link.onclick = (event) => {
    event.preventDefault();
    send("seek", Number(link.dataset.time));
    (media ?? $("lanes")).scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
}
if (media) {
  let stopAt = Infinity;
  const follow = () => {
    if (media.currentTime >= stopAt) media.pause();
    send("position", media.currentTime);
    if (!media.paused) requestAnimationFrame(follow);
  };
  media.onplay = media.onseeked = follow;
  media.onpause = () => (stopAt = Infinity);
  on("seek", (time) => {
    stopAt = Infinity;
    media.currentTime = time;
  });
  for (const button of document.querySelectorAll(".sample")) {
    button.onclick = () => {
      send("seek", Number(button.dataset.start));
      stopAt = Number(button.dataset.end);
      media.play();
    };
  }

  const play = (address) => {
    const time = media.currentTime;
    media.src = address;
    media.currentTime = time;
  };
  const embedded = async () => URL.createObjectURL(await (await fetch(`data:video/mp4;base64,${$("preview").textContent}`)).blob());
  const preview = $("preview").dataset.address ?? (await embedded());
  $("preview").remove();
  play(preview);
  $("original").onchange = ({ target }) => {
    if (!target.files.length) return;
    media.onerror = () => {
      media.onerror = null;
      play(preview);
      alert("This browser cannot play that file, so the small copy plays again.");
    };
    play(URL.createObjectURL(target.files[0]));
  };
}
send("position", 0);
