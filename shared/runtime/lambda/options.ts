import { z } from 'zod';
import { UsageError } from '../../errors.ts';
import { say } from '../../messages/running.ts';
import { LONGEST_BATCHING_SECONDS } from '../../platform/aws/settings.ts';
import { QUEUE_NAMES } from '../../platform/ports.ts';
import { hostPatternOf } from '../../projects/host-patterns.ts';
import { mistakesOf } from '../../projects/mistakes.ts';

/** The list travels in the functions' environment, which holds 4 KB in all. */
const MAX_ALLOW_PRIVATE_BYTES = 1500;
/** One for the tick, and one for a start event that arrives beside it. */
export const TICK_CONCURRENCY = 2;
/** The console's function: each request takes one for as long as it lasts. */
export const CONSOLE_CONCURRENCY = 10;
/** What the heaviest page or document that the limits allow needs. */
const ROOMY_MB = 1024;
/** About twice what ten lanes of ordinary pages take. */
const CRAMPED_MB = 480;
/** The periods that CloudWatch Logs offers. */
const RETENTION_DAYS = [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 3653] as const;

/** AWS allows 50 on a resource, and the CDK adds some of its own. */
const MAX_TAGS = 40;
/** The characters that every service of the stack takes in a tag. */
const TAG_TEXT = '[\\p{L}\\p{N} _.:/=+@-]';
const TAG_KEY = new RegExp(`^(?!aws(-cdk)?:)${TAG_TEXT}{1,128}$`, 'iu');
const TAG_VALUE = new RegExp(`^${TAG_TEXT}{0,256}$`, 'u');

/** In a CDK app, a text may also be a token, which stands for a value that only the deploy will know. */
const textLike = (pattern: RegExp, mistake: string) =>
  z.string().refine((text) => pattern.test(text) || /\$\{Token\[/.test(text), mistake);

const tagsSchema = z
  .record(z.string(), textLike(TAG_VALUE, 'must be up to 256 letters, digits, spaces and _ . : / = + @ -'))
  .superRefine((tags, context) => {
    const message = 'is not a key for a tag: up to 128 letters, digits, spaces and _ . : / = + @ -, and no prefix aws:';
    for (const key of Object.keys(tags))
      if (!TAG_KEY.test(key)) context.addIssue({ code: 'custom', path: [key], message });
  })
  .refine((tags) => Object.keys(tags).length <= MAX_TAGS, `has more than ${MAX_TAGS} tags`);

const memorySize = z.int().min(256).max(10_240);
/** An SQS event source takes no maximum concurrency outside these bounds. */
const queueConcurrency = z.int().min(2).max(1000);

/** The construct's plain settings. `nuthatch doctor` reads them too, from cdk.json. */
export const optionsSchema = z.strictObject({
  concurrency: z
    .strictObject({
      crawl: queueConcurrency.default(10),
      translate: queueConcurrency.default(2),
      download: queueConcurrency.default(5),
      render: z.int().min(1).max(1000).default(2),
    })
    .prefault({}),
  reserveConcurrency: z.boolean().default(true),
  batchingSeconds: z.int().min(0).max(LONGEST_BATCHING_SECONDS).default(5),
  memoryMb: z
    .strictObject({
      crawl: memorySize.optional(),
      translate: memorySize.default(512),
      download: memorySize.default(ROOMY_MB),
      render: memorySize.min(1024).default(2048),
    })
    .prefault({}),
  allowPrivate: z
    .array(z.string().refine(hostPatternOf, 'is not a host. Write it like example.org or *.example.org'))
    .refine(
      (hosts) => Buffer.byteLength(JSON.stringify(hosts)) <= MAX_ALLOW_PRIVATE_BYTES,
      `is over ${MAX_ALLOW_PRIVATE_BYTES} bytes. Name several hosts at once, like *.example.org`,
    )
    .default([]),
  fixedAddress: z.array(z.enum(QUEUE_NAMES)).default([]),
  alarmEmail: z.email('is not an e-mail address').optional(),
  console: z.boolean().default(true),
  render: z.boolean().default(true),
  dashboard: z.boolean().default(false),
  logRetentionDays: z
    .number()
    .refine((days) => RETENTION_DAYS.some((offered) => offered === days), `must be one of ${RETENTION_DAYS.join(', ')}`)
    .default(30),
  keepData: z.boolean().default(true),
  existingTable: textLike(/^[\w.-]{3,255}$/, "is not a table's name. Give the name alone, not the ARN").optional(),
  existingBucket: textLike(
    /^[a-z\d][a-z\d.-]{1,61}[a-z\d]$/,
    "is not a bucket's name. Give the name alone, without s3:// or a folder",
  ).optional(),
  tags: tagsSchema.default({}),
});

export type Options = z.output<typeof optionsSchema>;

export const isAttached = ({ existingTable, existingBucket }: Options): boolean =>
  existingTable !== undefined || existingBucket !== undefined;

/** The table and the bucket hold one dataset, so deleting the stack's own half would ruin an attached one. */
export const keepsData = (options: Options): boolean => options.keepData || isAttached(options);

/**
 * The crawl function mostly waits, so it is small wherever the download function can take over the hosts that need
 * more memory. For that, sites must see both come from the same address.
 */
export function crawlMemoryOf({ memoryMb, fixedAddress }: Options): { memoryMb: number; isCramped: boolean } {
  const canPassOn =
    memoryMb.download >= ROOMY_MB && fixedAddress.includes('crawl') === fixedAddress.includes('download');
  const size = memoryMb.crawl ?? (canPassOn ? CRAMPED_MB : ROOMY_MB);
  return { memoryMb: size, isCramped: canPassOn && size < ROOMY_MB };
}

/** How many functions may be at work at once. */
export const totalConcurrency = ({ concurrency, console, render }: Options): number =>
  QUEUE_NAMES.reduce(
    (sum, name) => sum + concurrency[name],
    TICK_CONCURRENCY + (console ? CONSOLE_CONCURRENCY : 0) + (render ? concurrency.render : 0),
  );

/** The `nuthatch` entry of cdk.json's context. */
export const appOptionsSchema = optionsSchema.extend({
  stackName: z
    .string()
    .regex(/^[A-Za-z][A-Za-z0-9-]{0,127}$/, 'must be letters, digits and hyphens, starting with a letter')
    .default('Nuthatch'),
  projects: z.string().default('projects'),
});

/** `place` starts the path of each key in a message. */
export function checkedOptions<T extends z.ZodObject>(schema: T, typed: unknown, place: string): z.output<T> {
  const parsed = schema.safeParse(typed, { reportInput: true });
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return mistakesOf(schema, issue);
    const valid = issue.path.length > 0 ? [...QUEUE_NAMES, 'render'] : Object.keys(schema.shape);
    const message = say('option-unknown', { valid: valid.join(', ') });
    return issue.keys.map((key) => ({ path: [...issue.path, key], message }));
  });
  throw new UsageError(mistakes.map(({ path, message }) => `${[place, ...path].join('.')} ${message}`).join('\n'));
}
