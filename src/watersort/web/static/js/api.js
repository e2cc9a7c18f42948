// The server's routes. A failure is an Error whose message is written for the player.

/** The server's limits, the colours that it can name, and the forms in which it can give a plan. */
export const setup = {};

/** The colour of text on each "#rrggbb" that the server has mentioned. */
export const inks = {};

const NO_ANSWER = "The server does not answer. Check that “watersort serve” is still running.";
// More than a busy server needs for any search. An upload has longer, at the least rate that the server takes.
const DEADLINE_MS = 60_000;
const MIN_BYTES_A_MS = 20;

/** A connection that dies, as when a phone leaves the Wi-Fi, would otherwise give no error for minutes. */
function inTime(answer, uploadBytes = 0) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, DEADLINE_MS + uploadBytes / MIN_BYTES_A_MS, new Error(NO_ANSWER));
    answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export async function request(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error(NO_ANSWER);
  }
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function answerIn(response) {
  const answer = await response.json();
  Object.assign(inks, answer.inks);
  return answer;
}

function post(route, body, signal) {
  const headers = { "content-type": "application/json" };
  return request(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body), signal });
}

export async function loadSetup() {
  Object.assign(setup, await answerIn(await request("api/setup")));
}

/** A route's answer. Bad input is an answer too, with the status "error". */
export const ask = (route, body, signal) => inTime(post(route, body, signal).then(answerIn));

/** Like `ask`, for a route whose body is a file. It has no deadline, since a review may take minutes. */
export const send = async (route, file, signal) =>
  answerIn(await request(`api/${route}`, { method: "POST", body: file, signal }));

export async function read(file, signal, { topFirst = false, number = 0 } = {}) {
  if (file.size > setup.max_upload_bytes) {
    const [size, limit] = [file.size, setup.max_upload_bytes].map((bytes) => Math.ceil(bytes / 1e6));
    return { status: "error", message: `the file is too large: ${size} MB; the limit is ${limit} MB` };
  }
  try {
    const query = new URLSearchParams({ name: file.name, top_first: topFirst, level: number });
    return await inTime(send(`read?${query}`, file, signal), file.size);
  } catch (error) {
    // `fetch` fails in the same way for an unreadable file as for a server that is down, so test the file.
    if (await file.arrayBuffer().catch(() => null)) throw error;
    return { status: "error", message: "this is a folder, or a file that cannot be opened" };
  }
}

/** Save a route's answer as a file named `stem`, with the suffix that the server gives it. */
export async function download(route, body, stem) {
  const response = await post(route, body);
  const suffix = response.headers.get("content-disposition")?.match(/(\..*)"/)[1];
  if (!suffix) throw new Error((await response.json()).message);
  const link = Object.assign(document.createElement("a"), { download: stem + suffix });
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
