// Calls to the service, with every failure put into words that a student can act on.

export const LAST_SESSION = "ayumi.session";

const OFFLINE = "通信できませんでした。電波の状態を確かめて、もう一度送ってください。";
const TROUBLE = "いまは受け付けられませんでした。少し待ってから、もう一度送ってください。";
const MESSAGES = { model: "AIから返事を受け取れませんでした。書いた内容は残っています。少し待ってから、もう一度送ってください。" };

export async function call(method, path, body, headers = {}) {
  const response = await fetch(path, {
    method,
    // A tab that one student left open must not write to the session of the next.
    headers: { "Content-Type": "application/json", "X-Student": document.body.dataset.student, ...headers },
    body: body && JSON.stringify(body),
  }).catch(() => { throw new Error(OFFLINE); });
  if (response.ok) return response;
  const { error = {} } = await response.json().catch(() => ({}));
  const forStudents = response.status < 500 && /[ぁ-ん]/.test(error.message);
  throw Object.assign(new Error(MESSAGES[error.kind] ?? (forStudents ? error.message : TROUBLE)), { kind: error.kind });
}

export function count(text) {
  return [...(Intl.Segmenter ? new Intl.Segmenter("ja").segment(text) : text)].length;
}
