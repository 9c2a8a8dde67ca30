// Sends the camera and microphone over the WebSocket, and draws the events that come back.
const WIDTH = 640, TRAIL = 20;
const canvas = element("canvas"), faces = new Map();
let stop = null;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function drawFaces() {
  for (const [person, { at }] of faces) if (performance.now() - at > 700) faces.delete(person);
  const shown = [...faces.values()], percent = (value, whole) => `${(100 * value) / whole}%`;
  $("boxes").replaceChildren(...shown.map(({ face }) => {
    const box = element("div", {}, element("span", {}, `${face.person} ${face.emotion}${face.uncertain ? "?" : ""}`));
    Object.assign(box.style, { left: percent(face.x, canvas.width), top: percent(face.y, canvas.height),
      width: percent(face.width, canvas.width), height: percent(face.height, canvas.height), borderColor: colours[face.emotion] });
    return box;
  }));
  $("readings").replaceChildren(...shown.map(({ face }) => element("span", {}, element("b", {}, `${face.person} `), describe(face))));
  $("trails").replaceChildren(...shown.flatMap(({ face, trail }) => {
    const [x, y] = trail.at(-1);
    return [shape("polyline", { points: trail.join(" "), fill: "none", stroke: "#5a667380" }),
      shape("circle", { cx: x, cy: y, r: 5, fill: colours[face.emotion], stroke: "#1c232b" }), shape("text", { x, y: y - 8 }, face.person)];
  }));
}

const handlers = {
  face(face) {
    const trail = [...(faces.get(face.person)?.trail ?? []).slice(-TRAIL), [100 * face.valence, -100 * face.arousal]];
    faces.set(face.person, { face, trail, at: performance.now() });
    drawFaces();
  },
  arousal: ({ arousal }) => $("tone").setAttribute("transform", `translate(0 ${-100 * arousal})`),
  speech_start: () => ($("status").textContent = "Speech"),
  speech_end: () => ($("status").textContent = "Listening"),
  segment({ person, text, fused }) {
    $("said").prepend(element("li", {}, element("span", { dir: "auto" }, element("b", {}, `${person} `), text ?? "…"),
      fused && chip(fused.emotion, element("small", {}, fused.uncertain ? " uncertain" : ` ${Math.round(100 * fused.confidence)}%`))));
    $("said").children[200]?.remove();
  },
  error: ({ detail }) => ($("problem").textContent = detail),
};

function sendFrame(socket, started) {
  const view = $("view"), time = (performance.now() - started) / 1000;
  if (!view.videoWidth || socket.bufferedAmount > 200_000) return;
  canvas.width = Math.min(WIDTH, view.videoWidth);
  canvas.height = (view.videoHeight * canvas.width) / view.videoWidth;
  canvas.getContext("2d").drawImage(view, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((picture) => socket.readyState === WebSocket.OPEN && socket.send(new Blob(["F", Float64Array.of(time), picture])), "image/jpeg", 0.85);
}

async function start() {
  if (!navigator.mediaDevices) throw new Error("Browsers allow the camera only on localhost or over HTTPS.");
  const audio = $("microphone").checked && { noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ video: $("camera").checked, audio });
  const sound = new AudioContext();
  await sound.audioWorklet.addModule("/microphone.js");
  $("view").srcObject = stream;
  $("view").play();
  $("status").textContent = "Loading the models";
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/live?rate=${sound.sampleRate}`);
  let timer;
  handlers.ready = () => {
    const started = performance.now();
    $("status").textContent = "Listening";
    timer = setInterval(() => (sendFrame(socket, started), drawFaces()), 66);
    if (!audio) return;
    const node = new AudioWorkletNode(sound, "microphone", { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" });
    node.port.onmessage = ({ data }) => socket.readyState === WebSocket.OPEN && socket.send(new Blob(["S", data]));
    sound.createMediaStreamSource(stream).connect(node);
  };
  const end = () => {
    if (stop !== end) return;
    stop = null;
    clearInterval(timer);
    stream.getTracks().forEach((track) => track.stop());
    sound.close();
    socket.readyState === WebSocket.OPEN ? socket.send("end") : socket.close();
    $("toggle").textContent = "Start";
    $("status").textContent = "Stopped";
  };
  socket.onmessage = ({ data }) => {
    const event = JSON.parse(data);
    if (stop === end || event.type === "segment") handlers[event.type](event);
  };
  socket.onclose = stop = end;
  $("toggle").textContent = "Stop";
}

$("toggle").onclick = async () => {
  if (stop) return stop();
  $("problem").textContent = "";
  $("toggle").disabled = true;
  await start().catch((error) => ($("problem").textContent = error.message));
  $("toggle").disabled = false;
};
