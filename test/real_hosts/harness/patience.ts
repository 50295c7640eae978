/** Only a hung host waits this long. */
export const PATIENCE_SECONDS = 120;

const POLL_MS = 100;

/** Asks until the answer is truthy. Gives whether that happened in time. */
export async function eventually(holds) {
  const deadline = Date.now() + PATIENCE_SECONDS * 1000;
  while (!await holds()) {
    if (Date.now() > deadline) return false;
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
  return true;
}
