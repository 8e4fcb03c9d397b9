import { MemoryQueue } from '../../shared/platform/local/queue.ts';
import { runLocally } from '../../shared/runtime/local/runner.ts';

const WRITES = { table: ['put', 'delete'], queue: ['send'], blobs: ['put', 'join', 'delete', 'deletePrefix'] };

/** The engine with every port call passed through `around(isWrite, call)`. */
export function intercepted(engine, around) {
  const wrap = (name) =>
    new Proxy(engine[name], {
      get(port, key) {
        if (typeof port[key] !== 'function') return port[key];
        if (key === 'list') return port.list.bind(port);
        return (...args) => around(WRITES[name].includes(key), () => port[key](...args));
      },
    });
  return { ...engine, table: wrap('table'), queue: wrap('queue'), blobs: wrap('blobs') };
}

/**
 * Works on a project until write number `at`, or the first for which `at()` holds. That write fails either `before` or
 * `after` it takes effect. With `isFatal` every later call fails too and the queue is lost, as when a process is killed.
 * Resolves to the writes it came to.
 */
export async function attendWithFault(engine, project, { at, when, isFatal }, begin = async (_) => {}) {
  const queue = new MemoryQueue();
  const death = new AbortController();
  let writes = 0;
  const faulty = intercepted({ ...engine, queue }, async (isWrite, call) => {
    if (death.signal.aborted) throw new Error('Dead.');
    if (isWrite) writes++;
    if (!isWrite || !(typeof at === 'function' ? at() : writes === at)) return call();
    if (isFatal) death.abort();
    if (when === 'after') await call();
    throw new Error('Injected.');
  });
  await begin(faulty).catch(() => {});
  await runLocally(faulty, queue, { project, stop: death.signal }).catch(() => {});
  return writes;
}

/** Numbers in [0, 1) that depend on the seed alone. */
export function seededRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
