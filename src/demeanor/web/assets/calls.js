// Calls the API. A refusal becomes an error that holds the server's own line.
async function call(method, address, body) {
  const response = await fetch(address, { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response.status === 204 ? null : response.json();
}
