// The result, unpacked.
const data = JSON.parse($("data").textContent);
const { source, colours, people } = data;
const labels = new Map(people.map((person) => [person.id, person.label]));

const unpack = (r) => r && { emotion: r[0], confidence: r[1], uncertain: r[2], valence: r[3], arousal: r[4] };
const segments = data.segments.map(([start, end, person, text, remarks, state, ...readings]) => {
  const [fused, face, voice, words] = readings.map(unpack);
  return { start, end, person, text, remarks, state, fused, face, voice, words };
});
const spoken = segments.filter((segment) => segment.text || segment.voice);

// The position in the recording. `seek` is the user's wish; `position` is where it has come to.
const events = new EventTarget();
const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
const send = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
