/** The marks around a part of a file that its reader has no use for. */
export type Span = readonly [open: string, close: string];

/** One look at the disk, and what it showed. */
export type Input = readonly [
  look: "kind" | "list" | "readLink" | "readText" | "exactText",
  path: string,
  seen: unknown,
  skipped?: Span,
];

interface Trail {
  readonly inputs: Input[];
  repeatable: boolean;
}

const trails = new Set<Trail>();

/** Every look at the disk passes through here, so that a computation can tell what its result rests on. */
export function seen<T>(look: Input[0], path: string, result: T, skipped?: Span): T {
  for (const { inputs } of trails) inputs.push([look, path, result, skipped]);
  return result;
}

/** Says that something happened which a second look could not confirm: Git ran, state changed, or a read failed. */
export function unrepeatable(): void {
  for (const trail of trails) trail.repeatable = false;
}

/** Runs `compute`, and gives all that it read if that is all that it did. */
export async function traced<T>(
  compute: () => Promise<T>,
): Promise<{ value: T; inputs: readonly Input[] | undefined }> {
  const trail: Trail = { inputs: [], repeatable: true };
  trails.add(trail);
  try {
    const value = await compute();
    return { value, inputs: trail.repeatable ? trail.inputs : undefined };
  } finally {
    trails.delete(trail);
  }
}
