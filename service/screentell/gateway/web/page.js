// What both halves of the page share. Text from a screen only ever enters the page as a text node.

export const byId = (id) => document.getElementById(id);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const spoken = (warnings) => warnings.map((warning) => ` ${warning.message}`).join("");

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function showWarnings(list, warnings) {
  list.replaceChildren(...warnings.map((warning) => element("li", {}, warning.message)));
}

/** Point a property of a node at a blob, and free the blob that it held before. */
export function setBlob(node, property, blob) {
  URL.revokeObjectURL(node[property]);
  if (blob) node[property] = URL.createObjectURL(blob);
  else node.removeAttribute(property);
}

export function setFile(input, file) {
  const transfer = new DataTransfer();
  if (file) transfer.items.add(file);
  input.files = transfer.files;
}

export async function example(name) {
  const response = await api(`examples/${name}`);
  const blob = await response.blob();
  return new File([blob], name, { type: blob.type });
}

export class ApiError extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

export async function api(path, options = {}) {
  const key = byId("api-key").value.trim();
  let response;
  try {
    response = await fetch(path, { ...options, headers: key ? { Authorization: `Bearer ${key}` } : {} });
  } catch (error) {
    throw error.name === "AbortError" ? error : new ApiError("The service cannot be reached.", "unavailable");
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `The server answered HTTP ${response.status}.` }));
  if (problem.code === "unauthenticated") {
    byId("api-key").focus();
    throw new ApiError("This service needs a valid API key. Enter it, then try again.", problem.code);
  }
  throw new ApiError(problem.detail, problem.code);
}

/** One half's current piece of work. Starting another stops it, so a late answer never replaces a newer one. */
export class Task {
  #controller = new AbortController();

  constructor(name) {
    this.status = byId(`${name}-status`);
    this.error = byId(`${name}-error`);
    this.result = byId(`${name}-result`);
  }

  stop() {
    this.#controller.abort();
    this.status.textContent = this.error.textContent = "";
    this.result.hidden = true;
  }

  /** Setting the same text again would have a screen reader repeat it. */
  say(text) {
    if (this.status.textContent !== text) this.status.textContent = text;
  }

  async run(work) {
    this.stop();
    const { signal } = (this.#controller = new AbortController());
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.status.textContent = "";
      this.error.textContent = error.message;
    }
  }
}
