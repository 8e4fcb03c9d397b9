import { join } from 'node:path';
import { Annotations, CfnOutput, Duration, Stack, Tags, Token } from 'aws-cdk-lib';
import { Rule, RuleTargetInput, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { IManagedPolicy } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { CONSOLE_OUTPUT, SETTINGS_OUTPUT, type StackSettings } from '../shared/platform/aws/settings.ts';
import { QUEUE_NAMES, type QueueName } from '../shared/platform/ports.ts';
import { BUILT_IN } from '../shared/runtime/built-in.ts';
import {
  checkedOptions,
  crawlMemoryOf,
  keepsData,
  optionsSchema,
  TICK_CONCURRENCY,
  totalConcurrency,
} from '../shared/runtime/lambda/options.ts';
import { writeShipment } from '../shared/runtime/lambda/shipped-projects.ts';
import { withoutPaths } from '../shared/runtime/modules/describe.ts';
import { loadProjectFolder } from '../shared/runtime/project-files.ts';
import { bundle, bundleModules } from './bundle.ts';
import { Catalog } from './catalog.ts';
import { WebConsole } from './console.ts';
import { FixedAddress } from './fixed-address.ts';
import { Monitoring } from './monitoring.ts';
import { permissionsOf } from './permissions.ts';
import { ReaderPolicy } from './reader-policy.ts';
import { RenderFunction } from './render.ts';
import { StackFunction } from './stack-function.ts';
import { Storage } from './storage.ts';
import { TicketQueue } from './ticket-queue.ts';

/** A killed function's hosts stay leased until its timeout, so only files, which need the time, get a long one. */
const WORKERS: Record<QueueName, { id: string; timeout: Duration; description: string }> = {
  crawl: { id: 'Crawl', timeout: Duration.minutes(3), description: 'Nuthatch: fetches and extracts pages' },
  translate: { id: 'Translate', timeout: Duration.minutes(3), description: 'Nuthatch: translates records' },
  download: { id: 'Download', timeout: Duration.minutes(15), description: 'Nuthatch: downloads files, writes exports' },
};
/** The hosts that one invocation serves side by side, within its memory. */
const TICKETS_A_BATCH = 10;
const TICK_MEMORY_MB = 512;

export interface NuthatchProps {
  /** A folder of project files, which take effect on deploy. Without it, projects come from the command line alone. */
  projects?: string;
  /** The most invocations at once, up to 1,000. By default 10 for crawl, 5 for download, and 2 for translate and render. */
  concurrency?: Partial<Record<QueueName | 'render', number>>;
  /** Set to false where the account's Lambda quota allows no reservation. The event sources still keep the limits. */
  reserveConcurrency?: boolean;
  /** How long crawl tickets are gathered for one invocation: 5 by default, up to 20. 0 is quicker for a few hosts. */
  batchingSeconds?: number;
  /** By default 1,024 for download, 512 for translate and 2,048 for render. For crawl it is 480 if download can take over its heavy pages, and otherwise 1,024. */
  memoryMb?: Partial<Record<QueueName | 'render', number>>;
  /** Hosts that may have a private address, such as `wiki.example.org` or `*.example.org`. */
  allowPrivate?: string[];
  /** The functions that reach the internet from one fixed address. Its NAT gateway is billed by the hour and byte. */
  fixedAddress?: QueueName[];
  /** An address to subscribe to the alarms. */
  alarmEmail?: string;
  /** Set to false to leave out the web console and its API. */
  console?: boolean;
  /** Set to false to leave out the function that shows pages in a browser. */
  render?: boolean;
  /** Adds a CloudWatch dashboard. */
  dashboard?: boolean;
  /** 30 by default. */
  logRetentionDays?: number;
  /** Set to false to delete the table, the bucket and the secret with the stack. Attached data is always kept. */
  keepData?: boolean;
  /** The name of a retained or restored table, to use in place of a new one. The stack never changes or deletes it. */
  existingTable?: string;
  /** The same for a bucket. */
  existingBucket?: string;
  /** Tags for the resources that the construct makes. */
  tags?: Record<string, string>;
}

const forEachQueue = <T>(make: (name: QueueName) => T): Record<QueueName, T> =>
  Object.fromEntries(QUEUE_NAMES.map((name) => [name, make(name)])) as Record<QueueName, T>;

/** The crawler: three queues with a function each, a tick, a browser, a table, a bucket, a secret and alarms. */
export class Nuthatch extends Construct {
  /** Holds the results, under `projects/<name>/`. */
  readonly bucket: IBucket;
  /** Lets whoever it is attached to browse and open the results in the S3 console. */
  readonly readerPolicy: IManagedPolicy;
  /** Holds the keys, as one JSON object of names and values. */
  readonly secret: ISecret;
  /** Gets a message when an alarm goes off, and when a run goes wrong. */
  readonly alarmTopic: ITopic;
  readonly #tick: IFunction;
  readonly #projectNames: string[];

  constructor(scope: Construct, id: string, { projects: folder, ...given }: NuthatchProps = {}) {
    super(scope, id);
    const options = checkedOptions(optionsSchema, given, id);
    const projects = folder === undefined ? [] : loadProjectFolder(folder);
    const stack = Stack.of(this);
    for (const project of projects) {
      for (const warning of BUILT_IN.warningsOn(project))
        Annotations.of(this).addWarningV2(
          'nuthatch:project',
          `Project ${project.name}, by its files alone: ${warning}`,
        );
    }

    // An event source is not billed, and not every Region takes tags on one.
    const untagged = { excludeResourceTypes: ['AWS::Lambda::EventSourceMapping'] };
    for (const [key, value] of Object.entries(options.tags)) Tags.of(this).add(key, value, untagged);

    const storage = new Storage(this, 'Storage', options);
    const readerPolicy = new ReaderPolicy(this, 'Readers', storage.bucket);
    // Without a window, an invocation may get a single ticket, and is billed for waiting out one host's delays.
    const batchingOf = (name: QueueName): number => (name === 'crawl' ? options.batchingSeconds : 0);
    const queues = forEachQueue(
      (name) => new TicketQueue(this, `${WORKERS[name].id}Queue`, WORKERS[name].timeout, batchingOf(name)),
    );
    const address = options.fixedAddress.length > 0 ? new FixedAddress(this, 'FixedAddress') : undefined;
    const monitoring = new Monitoring(this, 'Monitoring', options);
    const settings: StackSettings = {
      stack: stack.stackName,
      region: stack.region,
      table: storage.table.tableName,
      bucket: storage.bucket.bucketName,
      secret: storage.secret.secretArn,
      queues: forEachQueue((name) => queues[name].queue.queueUrl),
      deadLetters: forEachQueue((name) => queues[name].deadLetters.queueUrl),
      topic: monitoring.topic.topicArn,
      allowPrivate: options.allowPrivate,
      concurrency: { total: totalConcurrency(options), isReserved: options.reserveConcurrency },
      keepsData: keepsData(options),
      attached: { table: options.existingTable !== undefined, bucket: options.existingBucket !== undefined },
      hasRender: options.render,
    };
    const resources = { storage, queues: QUEUE_NAMES.map((name) => queues[name].queue), topic: monitoring.topic };

    const modules = bundleModules(this, projects);
    const workerCode = bundle(this, 'worker', modules);
    const render = options.render ? new RenderFunction(this, 'Render', options) : undefined;
    const { memoryMb: crawlMb, isCramped } = crawlMemoryOf(options);
    const workers = forEachQueue((name) => {
      const fetchesPages = name === 'crawl' || (name === 'download' && isCramped);
      const browser = fetchesPages ? render?.forCaller : undefined;
      const concurrency = options.concurrency[name];
      const worker = new StackFunction(this, WORKERS[name].id, {
        ...WORKERS[name],
        code: name === 'crawl' ? bundle(this, 'crawl', modules) : workerCode,
        memoryMb: name === 'crawl' ? crawlMb : options.memoryMb[name],
        concurrency,
        permissions: [...permissionsOf(name, resources), ...(browser ? [browser.permission] : [])],
        address: options.fixedAddress.includes(name) ? address : undefined,
        settings: { ...settings, ...(name === 'crawl' && { isCramped }), ...(browser && { render: browser.settings }) },
        options,
      });
      // The source never asks for more than is reserved, so throttling never uses up a ticket's receives.
      const source = { batchSize: TICKETS_A_BATCH, maxConcurrency: concurrency, reportBatchItemFailures: true };
      // An explicit zero, so that the update which gives up the window takes it away.
      const window = name === 'crawl' && { maxBatchingWindow: Duration.seconds(batchingOf(name)) };
      worker.handler.addEventSource(new SqsEventSource(queues[name].queue, { ...source, ...window }));
      return worker;
    });

    const tickCode = bundle(this, 'tick');
    writeShipment(join(tickCode, 'projects'), projects.map(withoutPaths));
    const tick = new StackFunction(this, 'Tick', {
      description: 'Nuthatch: starts due projects, wakes stalled lanes and ends runs',
      code: tickCode,
      timeout: Duration.minutes(2),
      memoryMb: TICK_MEMORY_MB,
      concurrency: TICK_CONCURRENCY,
      permissions: permissionsOf('tick', resources),
      settings,
      options,
    });
    // The tick puts a changed project into effect, so the workers must have its plug-ins by then.
    tick.handler.node.addDependency(workers.crawl.handler, workers.download.handler);
    new Rule(this, 'EachMinute', {
      description: 'Nuthatch: the tick. While this is disabled, no run starts or ends.',
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new LambdaFunction(tick.handler)],
    });
    const functions = { ...workers, tick, ...(render && { render }) };
    monitoring.watch({ queues, functions });

    const output = (name: string, description: string, value: string): CfnOutput =>
      new CfnOutput(this, name, { description, value });
    output('Results', 'Where the results are', storage.bucket.s3UrlForObject('projects/'));
    output('Table', 'The table that holds the records', settings.table);
    output('ReaderPolicy', 'The IAM policy for colleagues who read the results', readerPolicy.managedPolicyArn);
    output('Keys', 'The secret that holds the keys', settings.secret);
    output('TickFunction', 'The function that takes start events', tick.handler.functionName);
    output('Settings', SETTINGS_OUTPUT, stack.toJsonString(settings));
    const queried = projects.filter(({ exports }) => exports?.includes('parquet'));
    if (queried.length > 0)
      output(
        'Database',
        'The Glue database for Athena',
        new Catalog(this, 'Catalog', storage.bucket, queried).databaseName,
      );
    if (address) output('OutboundAddress', 'The fixed outbound address', address.ip);
    if (options.console) {
      const { url } = new WebConsole(this, 'Console', {
        modules,
        settings,
        options,
        permissions: permissionsOf('api', resources),
        // Trying a page must reach a site from where a crawl would.
        address: options.fixedAddress.includes('crawl') ? address : undefined,
      });
      output('ConsoleUrl', CONSOLE_OUTPUT, url);
    }

    this.bucket = storage.bucket;
    this.readerPolicy = readerPolicy;
    this.secret = storage.secret;
    this.alarmTopic = monitoring.topic;
    this.#tick = tick.handler;
    this.#projectNames = projects.map(({ name }) => name);
  }

  /**
   * Starts a project each time a rule fires, unless a run of it is in progress. `project` is a name, or a field of
   * the rule's event, as from `EventField.fromPath('$.detail.project')`.
   */
  startOn(rule: Rule, project: string): void {
    if (!Token.isUnresolved(project) && !this.#projectNames.includes(project)) {
      Annotations.of(rule).addWarningV2(
        'nuthatch:unknown-project',
        `No project file has the name "${project}". The rule will fail unless that project is saved from the command line.`,
      );
    }
    rule.addTarget(new LambdaFunction(this.#tick, { event: RuleTargetInput.fromObject({ start: project }) }));
  }
}
