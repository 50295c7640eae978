interface Sink {
  writeSync(bytes: Uint8Array): number;
}

/** `writeSync` may take only part of its buffer. */
export function writeAll(sink: Sink, data: string | Uint8Array): void {
  const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
  for (let done = 0; done < bytes.length;) done += sink.writeSync(bytes.subarray(done));
}

/** Writes to stdout or stderr. A reader that has gone, as with `| head`, is no error. */
export function emit(stream: Sink, data: string | Uint8Array): void {
  try {
    writeAll(stream, data);
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
