import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const GROWTH_PERCENT = { usual: 50, sparing: 15 };

/** Half of a new thread's young generation, in MB. A parse that outgrows it is copied, and then needs a full collection. */
const SEMI_SPACE_MB = { usual: 4, forLargePages: 16 };

const FLAGS = [
  // A parse lives for one page. Guessing otherwise puts all later ones in the old generation.
  '--no-allocation-site-pretenuring',
  // The young generation would grow to 128 MB.
  '--semi-space-growth-factor=1',
  // Since it cannot grow, that of the reader thread starts at its full size.
  `--min-semi-space-size=${SEMI_SPACE_MB.usual}`,
  // The old generation would grow to four times what is alive.
  `--heap-growing-percent=${GROWTH_PERCENT.usual}`,
  // Optimising undici's HTTP parser takes 30 MB, and gains less time than it costs.
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
];

let isTuned = false;
let collect: NodeJS.GCFunction | undefined;

/** Fits V8 to a crawl. It is for the command and the functions only: a library leaves its host's runtime alone. */
export function tuneRuntime(): void {
  isTuned = true;
  for (const flag of FLAGS) setFlagsFromString(flag);
  // One small buffer that lives long keeps its whole pool.
  Buffer.poolSize = 8192;
}

/** Threads that start before the result is disposed of get a young generation that holds the parse of a large page. */
export function roomForLargePages(): Disposable | undefined {
  if (!isTuned) return undefined;
  setFlagsFromString(`--min-semi-space-size=${SEMI_SPACE_MB.forLargePages}`);
  return { [Symbol.dispose]: () => setFlagsFromString(`--min-semi-space-size=${SEMI_SPACE_MB.usual}`) };
}

/** Gives back to the system what earlier work left. V8 would keep it for later use. It takes about 30 ms. */
export function freeMemory(): void {
  if (!isTuned) return;
  if (!collect) setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc') as NodeJS.GCFunction;
  collect({ type: 'major', flavor: 'last-resort' });
}

/** For work that takes much memory: frees what it can, and has V8 collect more often until the result is disposed of. */
export function spareMemory(): Disposable | undefined {
  if (!isTuned) return undefined;
  setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT.sparing}`);
  freeMemory();
  return { [Symbol.dispose]: () => setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT.usual}`) };
}
