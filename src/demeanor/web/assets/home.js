// Uploads, and the list of jobs. A row is rebuilt only when its state changes, so that focus stays.
const rows = new Map();
const complain = (error) => ($("problem").textContent = error.message);
let uploading = 0;

function button(label, name, action) {
  const onclick = () => action().then(refresh, complain);
  return element("button", { className: "button", ariaLabel: `${label} ${name}`, onclick }, label);
}

function row(job) {
  const address = `/api/jobs/${job.id}`, active = ["queued", "running"].includes(job.state);
  const remove = async () => confirm(`Delete ${job.name} and all its results?`) && call("DELETE", address);
  return element("li", {},
    element("div", { dir: "auto" },
      job.state === "done" ? element("a", { href: `/results/${job.id}` }, job.name) : job.name,
      element("small", {}, new Date(job.created * 1000).toLocaleString())),
    element("div", {}, element("span", { className: job.error ? "problem" : "" }),
      job.state === "running" && element("progress", { ariaLabel: "Progress" })),
    element("div", { className: "row" },
      job.state === "done" && element("a", { className: "button main", href: `/results/${job.id}`, ariaLabel: `Open ${job.name}` }, "Open"),
      active && button("Cancel", job.name, () => call("POST", `${address}/cancel`)),
      !active && job.state !== "done" && button("Try again", job.name, () => call("POST", `${address}/retry`)),
      button("Delete", job.name, remove)));
}

async function refresh() {
  const jobs = await call("GET", "/api/jobs"), ids = new Set(jobs.map((job) => job.id));
  for (const [id, { made }] of rows) if (!ids.has(id)) made.remove(), rows.delete(id);
  let ahead = 0;
  for (const job of jobs) {
    const old = rows.get(job.id);
    if (old?.state !== job.state) {
      rows.set(job.id, { state: job.state, made: row(job) });
      old ? old.made.replaceWith(rows.get(job.id).made) : $("jobs").prepend(rows.get(job.id).made);
    }
    const { made } = rows.get(job.id), left = job.seconds_left === null ? "" : `, ${clock(job.seconds_left)} left`;
    const texts = { queued: `Waiting, ${ahead} ahead`, running: `Analyzing${left}`, done: "Done", cancelled: "Cancelled" };
    made.querySelector("span").textContent = job.error ?? texts[job.state];
    if (job.state === "running" && job.progress) made.querySelector("progress").value = job.progress;
    ahead += ["queued", "running"].includes(job.state);
  }
  $("queue").hidden = !$("jobs").children.length;
}

function upload(file) {
  if (file.size > $("drop").dataset.limit) return complain(new Error(`${file.name} is larger than the limit.`));
  const options = [...new FormData($("options"))].filter(([, value]) => value);
  const request = new XMLHttpRequest(), bar = element("progress", { value: 0, ariaLabel: "Upload" });
  const made = element("li", {}, element("div", {}, file.name), element("div", {}, "Uploading", bar),
    element("div", { className: "row" }, button("Cancel", file.name, async () => request.abort())));
  $("jobs").prepend(made);
  $("queue").hidden = false;
  uploading++;
  request.open("POST", `/api/jobs?${new URLSearchParams([["name", file.name], ...options])}`);
  request.responseType = "json";
  request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
  request.onload = request.onerror = () => request.status === 202 || complain(new Error(`${file.name}: ${request.response?.detail ?? "could not be uploaded"}`));
  request.onloadend = () => (uploading--, made.remove(), refresh());
  request.send(file);
}

function take(files) {
  $("problem").textContent = "";
  [...files].forEach(upload);
}

$("files").onchange = ({ target }) => (take(target.files), (target.value = ""));
document.ondragover = (event) => (event.preventDefault(), $("drop").classList.add("over"));
document.ondragleave = () => $("drop").classList.remove("over");
document.ondrop = (event) => (event.preventDefault(), $("drop").classList.remove("over"), take(event.dataTransfer.files));
onbeforeunload = (event) => void (uploading && event.preventDefault());

const LOST = "The server does not answer. Start it again with: demeanor serve";
for (;;) {
  await refresh().then(() => $("problem").textContent === LOST && $("problem").replaceChildren(), () => complain(new Error(LOST)));
  await new Promise((resolve) => setTimeout(resolve, 800));
}
