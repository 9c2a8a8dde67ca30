// The result, unpacked, and what the other scripts share. Users' text only ever becomes text nodes.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { source, colours, people } = data;
const labels = new Map(people.map((person) => [person.id, person.label]));

const unpack = (r) => r && { emotion: r[0], confidence: r[1], uncertain: r[2], valence: r[3], arousal: r[4] };
const segments = data.segments.map(([start, end, person, text, translation, overlap, irony, ...readings]) => {
  const [fused, face, voice, words] = readings.map(unpack);
  return { start, end, person, text, translation, overlap, irony, fused, face, voice, words };
});
const spoken = segments.filter((segment) => segment.text || segment.voice);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function chip(emotion, ...more) {
  const swatch = element("i");
  if (emotion in colours) swatch.style.background = colours[emotion];
  return element("span", { className: "chip" }, swatch, emotion, ...more);
}

function clock(seconds) {
  const text = new Date(seconds * 1000).toISOString().slice(11, 19);
  return seconds >= 3600 ? text.replace(/^0/, "") : text.slice(3).replace(/^0/, "");
}

const describe = (r) => `${r.emotion}${r.confidence ? ` ${Math.round(r.confidence * 100)}%` : ""}${r.uncertain ? ", uncertain" : ""}`;

// The position in the recording. `seek` is the user's wish; `position` is where it has come to.
const events = new EventTarget();
const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
const send = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
