// The server's routes. A failure is an Error whose message is written for the player.

async function request(route, options) {
  let response;
  try {
    response = await fetch(`api/${route}`, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Check that “watersort serve” is still running.");
  }
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function post(route, body, signal) {
  const headers = { "content-type": "application/json" };
  return request(route, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/** The server's limits, and the colours that it can name. */
export const setup = {};

export async function loadSetup() {
  Object.assign(setup, await (await request("setup")).json());
}

/** A route's answer. Bad input is an answer too, with the status "error". */
export const ask = async (route, body, signal) => (await post(route, body, signal)).json();

export async function read(file, signal) {
  if (file.size > setup.max_upload_bytes) {
    const [size, limit] = [file.size, setup.max_upload_bytes].map((bytes) => Math.ceil(bytes / 1e6));
    return { status: "error", message: `the file is too large: ${size} MB; the limit is ${limit} MB` };
  }
  try {
    return await (await request("read", { method: "POST", body: file, signal })).json();
  } catch (error) {
    // To `fetch`, a file that cannot be opened is just like a server that is down.
    if (await file.arrayBuffer().catch(() => null)) throw error;
    return { status: "error", message: "this is a folder, or a file that cannot be opened" };
  }
}

export async function download(route, body, fileName) {
  const response = await post(route, body);
  if (response.headers.get("content-type") === "application/json")
    throw new Error((await response.json()).message);
  const link = Object.assign(document.createElement("a"), { download: fileName });
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
