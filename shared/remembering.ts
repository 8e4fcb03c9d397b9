/** Longer keys are rare, and would make a memory of any count large. */
const MAX_KEY_LENGTH = 400;

/**
 * The same pure function, which remembers its last few thousand answers. A key must be no slice of a page's source,
 * which it would keep in memory.
 */
export function remembering<T>(workOut: (key: string) => T, most = 4000): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as T;
    const answer = workOut(key);
    if (answers.size >= most) answers.clear();
    if (key.length <= MAX_KEY_LENGTH) answers.set(key, answer);
    return answer;
  };
}
