// What the app adds to a report: naming and merging people, and correcting moments.
for (const form of document.querySelectorAll(".naming, .merging")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    const tools = form.parentElement, merging = form.matches(".merging");
    if (merging && !confirm("Merge these two people? This cannot be undone.")) return;
    call("POST", `${api}/${merging ? "merge" : "name"}`, { person: tools.dataset.person, ...Object.fromEntries(new FormData(form)) })
      .then(() => location.reload(), (error) => (tools.querySelector(".problem").textContent = error.message));
  };
}

function offerMoments() {
  const skipped = new Set();
  let corrected = [], moment;

  function show() {
    moment = doubts.find((d) => !skipped.has(d) && !corrected.some((c) => c.start === d[0] && c.person === d[2]));
    $("answers").hidden = $("replay").hidden = !moment;
    if (moment) {
      const [start, end, person] = moment, { text, fused } = segments.find((s) => s.start === start && s.person === person);
      Object.assign($("replay").dataset, { start, end });
      $("replay").replaceChildren(element("b", {}, `▶ ${clock(start)}`), `${labels.get(person)}${text ? `: ${text}` : ""} `, element("small", {}, `read as ${describe(fused)}`));
    }
    $("profiles").replaceChildren(...[...Map.groupBy(corrected, (c) => c.person)].map(([person, own]) =>
      element("a", { href: `${api}/profile/${person}`, download: `${person}-profile.json` }, `Profile of ${labels.get(person)}, from ${own.length} moment(s)`)));
  }

  const update = (asked) => asked.then((all) => ((corrected = all), show()), (error) => ($("profiles").textContent = error.message));
  $("answers").onclick = ({ target }) => {
    if (!target.matches("button")) return;
    const [start, end, person] = moment;
    if (target.value) update(call("POST", `${api}/corrections`, { start, end, person, label: target.value }));
    else skipped.add(moment), show();
  };
  update(call("GET", `${api}/corrections`));
}

if ($("doubt")) offerMoments();
