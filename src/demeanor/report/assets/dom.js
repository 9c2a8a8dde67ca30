// What every page's script shares. Users' text only ever becomes text nodes.
const $ = (id) => document.getElementById(id);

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
