// Asking the studio's server.

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.isTaken = status === 409; // something is already there, and the user must say what to do
    this.isLost = status === 0 || status === 403;
  }
}

async function post(address, body, signal) {
  let response, answer;
  try {
    response = await fetch(address, { method: "POST", body, signal });
    if (response.status !== 403) answer = await response.json();
  } catch (error) {
    if (signal?.aborted) throw error;
  }
  document.body.classList.toggle("lost", answer === undefined);
  if (answer === undefined) throw new Refusal("The studio is not answering.", 0);
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

export function ask(name, question = {}, signal) {
  return post(`api/${name}`, JSON.stringify(question), signal);
}

/** An `ask` that hangs up on its last question, which ends the server's work on that and resolves it to null. */
export function latestAsk() {
  let last;
  return (name, question) => {
    last?.abort();
    const { signal } = (last = new AbortController());
    return ask(name, question, signal).catch((error) => (signal.aborted ? null : Promise.reject(error)));
  };
}

export function upload(file, ifTaken) {
  return post(`api/upload?${new URLSearchParams({ name: file.name, ...(ifTaken && { if_taken: ifTaken }) })}`, file);
}
