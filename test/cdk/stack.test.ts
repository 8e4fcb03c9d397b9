import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { App, Stack } from 'aws-cdk-lib';
import { Annotations, Match } from 'aws-cdk-lib/assertions';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, describe, expect, test } from 'vitest';
import { Nuthatch } from '../../cdk/index.ts';
import { appOptionsSchema, crawlMemoryOf, optionsSchema } from '../../shared/runtime/lambda/options.ts';
import { arnOf, functionsIn, ROOT, resourcesOf, STACK, synthesize, templateIn } from '../deployed/assembly.ts';
import { allows } from '../deployed/iam.ts';
import { workspace } from '../support/workspace.ts';
import { identitiesIn } from './identities.ts';

const space = workspace();
afterAll(() => space[Symbol.dispose]());

function synthesized(name, props, { region = undefined, context = {}, more = (_, __) => {} } = {}) {
  const outdir = join(space.path, name);
  const app = new App({ outdir, context });
  const stack = new Stack(app, STACK, { env: { region } });
  more(stack, new Nuthatch(stack, 'Crawler', props));
  const violations = new AwsSolutionsChecks(app).validateScope(app).violations.map(({ ruleName }) => ruleName);
  app.synth();
  const template = templateIn(outdir);
  return { outdir, stack, template, violations, all: (type) => resourcesOf(template, type) };
}

const actionsOf = ({ statements }) => statements.flatMap(({ Action }) => Action).sort();
const { stackName: _, ...fromCdkJson } = appOptionsSchema.parse(
  JSON.parse(readFileSync(join(ROOT, 'cdk.json'))).context.nuthatch,
);
const plain = synthesized('plain', { ...fromCdkJson, projects: undefined }, { region: 'us-east-1' });

space.write('projects/news.yaml', 'name: news\nseeds: [https://news.example/]\nexports: [parquet]\n');
const everything = synthesized(
  'everything',
  {
    projects: join(space.path, 'projects'),
    concurrency: { crawl: 40 },
    reserveConcurrency: false,
    memoryMb: { download: 2048 },
    allowPrivate: Array.from({ length: 65 }, (_, n) => `host-${n}.example.org`),
    fixedAddress: ['translate'],
    alarmEmail: 'operations@example.org',
    render: false,
    dashboard: true,
    logRetentionDays: 7,
    keepData: false,
    batchingSeconds: 0,
    tags: { 'cost-centre': '鸟类 42' },
  },
  {
    region: 'cn-north-1',
    // A team's own app has whichever flags `cdk init` gave it.
    context: JSON.parse(readFileSync(join(ROOT, 'node_modules/aws-cdk-lib/recommended-feature-flags.json'))),
    more(stack, crawler) {
      crawler.startOn(new Rule(stack, 'Typo', { schedule: Schedule.expression('rate(1 day)') }), 'nwes');
      new Queue(stack, 'Careless', { enforceSSL: true });
    },
  },
);

describe.each([
  ['as cdk.json has it', plain],
  ['with every option, in China', everything],
])('the stack, %s,', (_, { all, template, outdir }) => {
  test('replaces nothing that holds data or has an address, in a stack that commit b548557 deployed', () => {
    const deployed = JSON.parse(readFileSync(join(import.meta.dirname, 'identities-b548557.json')));
    const now = identitiesIn(template);
    expect(Object.fromEntries(Object.keys(deployed).map((id) => [id, now[id]]))).toEqual(deployed);
  });

  test('has an on-demand table with point-in-time recovery, and no value with which a deploy could reset the keys', () => {
    expect(all('DynamoDB::Table')).toMatchObject([
      { BillingMode: 'PAY_PER_REQUEST', PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true } },
    ]);
    expect(all('SecretsManager::Secret').map(({ Tags: _, ...secret }) => Object.keys(secret))).toEqual([
      ['id', 'Description'],
    ]);
  });

  test("outputs the readers' policy, which is attached to nobody", () => {
    const [policy] = all('IAM::ManagedPolicy');
    expect(Object.values(template.Outputs).map(({ Value }) => Value)).toContainEqual({ Ref: policy.id });
    expect([policy.Users, policy.Groups, policy.Roles]).toEqual([undefined, undefined, undefined]);
  });

  test('has a private, encrypted, TLS-only bucket that aborts abandoned uploads', () => {
    const [bucket] = all('S3::Bucket');
    expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    expect(JSON.stringify(bucket.BucketEncryption)).toContain('AES256');
    expect(bucket.LifecycleConfiguration.Rules).toEqual([
      { AbortIncompleteMultipartUpload: { DaysAfterInitiation: 1 }, Status: 'Enabled' },
    ]);
    expect(all('S3::BucketPolicy')[0].PolicyDocument.Statement[0]).toMatchObject({
      Effect: 'Deny',
      Condition: { Bool: { 'aws:SecureTransport': 'false' } },
    });
  });

  test('feeds each of three functions from a queue of its own, with dead letters and partial batch responses', () => {
    const sources = all('Lambda::EventSourceMapping');
    expect(new Set(sources.map(({ FunctionName }) => FunctionName.Ref)).size).toBe(3);
    for (const source of sources) {
      const lambda = template.Resources[source.FunctionName.Ref].Properties;
      const queue = template.Resources[source.EventSourceArn['Fn::GetAtt'][0]].Properties;
      const deadLetters = template.Resources[queue.RedrivePolicy.deadLetterTargetArn['Fn::GetAtt'][0]].Properties;
      expect(source.FunctionResponseTypes).toEqual(['ReportBatchItemFailures']);
      expect(lambda).toMatchObject({ Runtime: 'nodejs24.x', Architectures: ['arm64'] });
      expect(lambda.LoggingConfig).toMatchObject({ LogFormat: 'JSON', LogGroup: { Ref: expect.any(String) } });
      expect(queue.VisibilityTimeout).toBe(6 * lambda.Timeout + (source.MaximumBatchingWindowInSeconds ?? 0));
      expect(queue.RedrivePolicy.maxReceiveCount).toBe(5);
      expect(deadLetters.MessageRetentionPeriod).toBe(14 * 86_400);
    }
  });

  test('ticks each minute', () => {
    const [rule] = all('Events::Rule');
    expect(rule).toMatchObject({ ScheduleExpression: 'rate(1 minute)', State: 'ENABLED' });
    // With no input of its own, the target gets the scheduled event.
    expect(rule.Targets).toEqual([{ Id: 'Target0', Arn: { 'Fn::GetAtt': [expect.stringContaining('Tick'), 'Arn'] } }]);
  });

  test('has alarms that reach the topic and say what to do', () => {
    const alarms = all('CloudWatch::Alarm');
    expect(
      alarms
        .map(({ id }) => /Monitoring(\w+?)[\dA-F]{8}$/.exec(id)[1])
        .sort()
        .join(' '),
    ).toBe('DeadLetterscrawl DeadLettersdownload DeadLetterstranslate Errors NoTick StalledRuns');
    for (const { AlarmActions, AlarmDescription } of alarms) {
      expect(AlarmActions).toEqual([{ Ref: all('SNS::Topic')[0].id }]);
      expect(JSON.stringify(AlarmDescription)).toMatch(/`nuthatch |then purge|Check that/);
    }
    expect(JSON.stringify(all('SNS::TopicPolicy'))).toContain('cloudwatch.amazonaws.com');
  });

  test("fits Lambda's 4 KB of environment with the longest names", () => {
    const url = `https://sqs.cn-northwest-1.amazonaws.com.cn/123456789012/${'q'.repeat(80)}`;
    const ids = Object.fromEntries(
      Object.entries(template.Resources).map(([id, { Type }]) => [
        id,
        Type === 'AWS::SQS::Queue' ? url : 'n'.repeat(255),
      ]),
    );
    expect(JSON.stringify(functionsIn(outdir, ids).crawl.environment).length).toBeLessThan(4096);
  });
});

describe('by default', () => {
  const { all, template, outdir } = plain;
  const functions = functionsIn(outdir, {});

  test('cdk-nag finds nothing', () => {
    expect(plain.violations).toEqual([]);
  });

  test('the table and the bucket outlive the stack', () => {
    for (const { id } of [...all('DynamoDB::Table'), ...all('S3::Bucket')])
      expect(template.Resources[id]).toMatchObject({ DeletionPolicy: 'Retain', UpdateReplacePolicy: 'Retain' });
  });

  test('the functions may feed their own queues', () => {
    expect(all('Lambda::Function').map(({ RecursiveLoop }) => RecursiveLoop)).toEqual(Array(6).fill('Allow'));
  });

  test('only crawl tickets wait for a batch to fill', () => {
    const windows = all('Lambda::EventSourceMapping').map((source) => source.MaximumBatchingWindowInSeconds);
    expect(windows).toEqual([5, undefined, undefined]);
  });

  test("each function's reservation equals its event source's maximum", () => {
    const pairs = all('Lambda::EventSourceMapping').map(({ FunctionName, ScalingConfig }) => [
      template.Resources[FunctionName.Ref].Properties.ReservedConcurrentExecutions,
      ScalingConfig.MaximumConcurrency,
    ]);
    expect(pairs).toEqual([10, 2, 5].map((count) => [count, count]));
  });

  test('no role has a wildcard action or a managed policy, and only translation has no resource', () => {
    const statements = Object.values(functions).flatMap((lambda) => lambda.statements);
    expect(actionsOf({ statements }).filter((action) => action.includes('*'))).toEqual([]);
    expect(all('IAM::Role').flatMap(({ ManagedPolicyArns = [] }) => ManagedPolicyArns)).toEqual([]);
    expect(statements.filter(({ Resource }) => Resource === '*')).toMatchObject([
      { Action: ['translate:TranslateText', 'comprehend:DetectDominantLanguage'] },
    ]);
    const having = (action) => Object.keys(functions).filter((name) => actionsOf(functions[name]).includes(action));
    expect(['translate:TranslateText', 'secretsmanager:GetSecretValue', 'sns:Publish'].map(having)).toEqual([
      ['translate'],
      ['crawl', 'translate', 'download'],
      ['download', 'tick'],
    ]);
    const deletesResults = ({ Action, Resource }) =>
      [Action].flat().includes('s3:DeleteObject') &&
      [Resource].flat().some((each) => !/\/(\.internal\/records|releases)\//.test(JSON.stringify(each)));
    expect(Object.keys(functions).filter((name) => functions[name].statements.some(deletesResults))).toEqual([
      'download',
    ]);
  });

  test('the render function knows nothing and may only write its log, and only those that fetch pages may invoke it', () => {
    const { render } = functions;
    const properties = template.Resources[render.id].Properties;
    expect(properties).toMatchObject({ Architectures: ['x86_64'], MemorySize: 2048, ReservedConcurrentExecutions: 2 });
    expect(render.environment).toEqual({});
    expect(render.statements).toEqual([
      {
        Effect: 'Allow',
        Action: ['logs:CreateLogStream', 'logs:PutLogEvents'],
        Resource: properties.LoggingConfig.LogGroup.Ref,
      },
    ]);
    const invoking = ['lambda:InvokeFunction', arnOf['AWS::Lambda::Function'](render.id)];
    expect(Object.keys(functions).filter((name) => allows(functions[name].statements, invoking))).toEqual([
      'crawl',
      'download',
    ]);
    expect(JSON.stringify(all('Lambda::Permission'))).not.toContain(render.id);
  });

  test('the total that doctor checks is what the functions reserve', () => {
    const reserved = Object.values(functions).reduce((sum, { concurrency }) => sum + concurrency, 0);
    expect(JSON.parse(functions.tick.environment.NUTHATCH_SETTINGS).concurrency.total).toBe(reserved);
  });

  test('nothing is billed that the idle cost in the manual leaves out', () => {
    const watched = all('CloudWatch::Alarm').flatMap(
      ({ Metrics }) => Metrics?.filter(({ MetricStat }) => MetricStat) ?? [1],
    );
    expect(watched).toHaveLength(11);
    expect(['SecretsManager::Secret', 'Lambda::EventSourceMapping'].map((type) => all(type).length)).toEqual([1, 3]);
    const services = new Set(Object.values(template.Resources).map(({ Type }) => Type.split('::')[1]));
    expect([...services].sort().join(' ')).toBe(
      'ApiGatewayV2 CloudWatch DynamoDB Events IAM Lambda Logs S3 SNS SQS SecretsManager',
    );
    expect(all('CloudWatch::Dashboard')).toEqual([]);
    expect(all('Logs::LogGroup').map(({ RetentionInDays }) => RetentionInDays)).toEqual(Array(7).fill(30));
  });

  test('no bundle reads a file by a path that only the source tree has', () => {
    const { code } = functions.crawl;
    const text = readdirSync(code)
      .map((file) => readFileSync(join(code, file), 'utf8'))
      // The AAC decoder and pdf.js are handed what they need, and the documents' thread starts from its own bundled file.
      // The tests of the bundles use all three.
      .filter((code) => !/decode-audio\.wasm|PDFWorker|nuthatch-documents/.test(code))
      .join('');
    expect(
      text
        .replaceAll('__createRequire(import.meta.url)', '')
        .match(/.{0,60}import\.meta\.(url|dirname|filename).{0,60}/g),
    ).toBeNull();
  });
});

describe('with every option, in China', () => {
  const { all, template, outdir, stack } = everything;

  test('cdk-nag finds only the queue that this test adds', () => {
    expect(everything.violations).toEqual(['AwsSolutions-SQS3']);
  });

  test('no ARN names the aws partition, and nothing calls Amazon Translate', () => {
    expect(JSON.stringify(template)).not.toMatch(/arn:aws:|translate:TranslateText/);
  });

  test('no function has the setting for loops, which Lambda lacks there', () => {
    expect(JSON.stringify(template)).not.toContain('RecursiveLoop');
  });

  test("the tags are on all that is billed, and not on the app's other resources", () => {
    const billed = ['DynamoDB::Table', 'S3::Bucket', 'SecretsManager::Secret', 'SQS::Queue', 'SNS::Topic']
      .concat(['Lambda::Function', 'Logs::LogGroup', 'CloudWatch::Alarm', 'EC2::NatGateway', 'ApiGatewayV2::Api'])
      .flatMap(all);
    const untagged = billed.filter(({ Tags = [] }) => !/"cost-centre".{1,9}"鸟类 42"/.test(JSON.stringify(Tags)));
    // The CDK's own function, which empties the bucket, is shared by the whole stack.
    expect(untagged.map(({ id }) => id)).toEqual([
      expect.stringMatching(/^Careless/),
      expect.stringMatching(/^CustomS3AutoDeleteObjects/),
    ]);
  });

  test('nothing is reserved, and the event sources keep the limits', () => {
    expect(all('Lambda::Function').filter((lambda) => 'ReservedConcurrentExecutions' in lambda)).toEqual([]);
    expect(all('Lambda::EventSourceMapping').map(({ ScalingConfig }) => ScalingConfig.MaximumConcurrency)).toEqual([
      40, 2, 5,
    ]);
  });

  test('only the function named is behind the one fixed address', () => {
    expect(
      all('Lambda::Function')
        .filter(({ VpcConfig }) => VpcConfig)
        .map(({ id }) => id),
    ).toEqual([expect.stringContaining('Translate')]);
    expect(['EC2::EIP', 'EC2::NatGateway', 'EC2::VPCEndpoint'].map((type) => all(type).length)).toEqual([1, 1, 2]);
    expect(Object.values(template.Outputs).map(({ Value }) => Value)).toContainEqual({ Ref: all('EC2::EIP')[0].id });
  });

  test('the dashboard, the subscription and the other settings are there', () => {
    expect(all('CloudWatch::Dashboard')).toHaveLength(1);
    expect(all('SNS::Subscription')).toMatchObject([{ Protocol: 'email', Endpoint: 'operations@example.org' }]);
    expect(all('Logs::LogGroup')[0].RetentionInDays).toBe(7);
    expect(functionsIn(outdir, {}).download.memoryMb).toBe(2048);
    expect(all('Lambda::EventSourceMapping')[0].MaximumBatchingWindowInSeconds).toBe(0);
    expect(template.Resources[all('S3::Bucket')[0].id].DeletionPolicy).toBe('Delete');
  });

  test('the crawl function is small only where the download function can take over for it', () => {
    const sizeWith = (given) => crawlMemoryOf(optionsSchema.parse(given));
    expect(functionsIn(outdir, {}).crawl.memoryMb).toBe(480);
    expect(sizeWith({ fixedAddress: ['crawl', 'download'] })).toEqual({ memoryMb: 480, isCramped: true });
    for (const given of [{ fixedAddress: ['crawl'] }, { memoryMb: { download: 512 } }, { memoryMb: { crawl: 1024 } }])
      expect(sizeWith(given)).toEqual({ memoryMb: 1024, isCramped: false });
  });

  test('without the render function, nothing may invoke one or is told of one', () => {
    expect(JSON.stringify(template)).not.toMatch(/render(?!\\":false)/i);
    expect(actionsOf(functionsIn(outdir, {}).crawl)).not.toContain('lambda:InvokeFunction');
  });

  test('a project changes the code of the tick alone', () => {
    const [now, before] = [outdir, plain.outdir].map((folder) => functionsIn(folder, {}));
    expect(readFileSync(join(now.tick.code, 'projects/index.json'), 'utf8')).toContain('"news"');
    expect(readFileSync(join(before.tick.code, 'projects/index.json'), 'utf8')).toBe('[]');
    expect(existsSync(join(now.crawl.code, 'projects'))).toBe(false);
  });

  test('a rule for a project that no file names gets a warning', () => {
    Annotations.fromStack(stack).hasWarning('/Nuthatch/Typo', Match.stringLikeRegexp('"nwes"'));
  });
});

test.each([
  [{ concurrency: { crawl: 1 } }, 'Crawler.concurrency.crawl must be at least 2'],
  [
    { concurrency: { fetch: 4 } },
    'Crawler.concurrency.fetch is not a known key. Valid here: crawl, translate, download, render',
  ],
  [{ memoryMb: { render: 512 } }, 'Crawler.memoryMb.render must be at least'],
  [{ reservedConcurrency: false }, 'Valid here: concurrency, reserveConcurrency'],
  [{ reserveConcurrency: 'false' }, 'must be true or false'],
  [{ fixedAddress: true }, 'Crawler.fixedAddress must be a list'],
  [{ logRetentionDays: 10 }, 'must be one of 1, 3, 5, 7, 14'],
  [{ allowPrivate: ['10.0.0.0/8'] }, 'Crawler.allowPrivate.0 is not a host'],
  [{ allowPrivate: Array(200).fill('a.example') }, 'is over 1500 bytes'],
  [{ existingTable: 'arn:aws:dynamodb:us-east-1:1:table/t' }, 'Give the name alone, not the ARN'],
  [{ existingTable: '' }, "Crawler.existingTable is not a table's name"],
  [{ existingBucket: 's3://results/projects/' }, 'Give the name alone, without s3://'],
  [{ tags: { 'aws:team': 'birds' } }, 'is not a key for a tag'],
  [{ tags: { team: 'birds, bats' } }, 'Crawler.tags.team must be up to 256 letters'],
  [{ batchingSeconds: 21 }, 'Crawler.batchingSeconds must be at most 20'],
  [{ projects: 'no-such-folder' }, 'There is no folder of project files'],
])('the props %j are refused', (props, message) => {
  expect(() => new Nuthatch(new Stack(), 'Crawler', props)).toThrow(message);
});

test('the app refuses bad project files by file and line, all at once, without a stack trace', async () => {
  space.write('bad/a.yaml', 'name: a\nseeds: [https://a.example/]\nschedule: { every: often }\n');
  space.write('bad/b.YML', 'name: b\nseeds: [https://b.example/]\n');
  space.write('bad/more/c.json', { name: 'b', seeds: ['https://c.example/'] });
  for (const name of ['_draft.yaml', '.#a.yaml', '_old/d.yaml', 'notes.txt', 'nuthatch-data/format.json'])
    space.write(`bad/${name}`, 'not: [a project');
  const { code, stderr } = await synthesize(join(space.path, 'bad.out'), { projects: join(space.path, 'bad') }).catch(
    (error) => error,
  );
  expect([code, ...stderr.trim().split('\n')]).toEqual([
    2,
    expect.stringMatching(/a\.yaml:3: schedule\.every is not an interval/),
    expect.stringMatching(/c\.json: the name "b" is taken by .*b\.YML/),
  ]);
});

test("the example's own rules send the documented event, and may invoke the tick", async () => {
  const outdir = join(space.path, 'own-rule');
  await promisify(execFile)(process.execPath, ['examples/own-rule/app.ts'], {
    cwd: ROOT,
    env: { ...process.env, CDK_OUTDIR: outdir },
  });
  const template = JSON.parse(readFileSync(join(outdir, 'OwnRule.template.json'), 'utf8'));
  const [, monthEnd, published] = resourcesOf(template, 'Events::Rule');
  expect(monthEnd.Targets).toMatchObject([{ Input: '{"start":"handbook"}' }]);
  expect(published.Targets[0].InputTransformer).toEqual({
    InputPathsMap: { 'detail-project': '$.detail.project' },
    InputTemplate: '{"start":<detail-project>}',
  });
  const allowed = resourcesOf(template, 'Lambda::Permission').map(({ SourceArn }) => SourceArn['Fn::GetAtt']?.[0]);
  expect(allowed).toEqual(expect.arrayContaining([monthEnd.id, published.id]));
});

test('a project that exports Parquet has a Glue table over that folder, and a stack without one has no database', () => {
  const [{ TableInput }] = everything.all('Glue::Table');
  expect([TableInput.Name, plain.all('Glue::Database')]).toEqual(['news', []]);
  expect(JSON.stringify(TableInput.StorageDescriptor.Location)).toContain('/projects/news/exports/parquet/"');
  expect(TableInput.StorageDescriptor.Columns).toEqual(
    expect.arrayContaining([
      { Name: 'firstseenat', Type: 'timestamp' },
      { Name: 'images', Type: 'array<string>' },
    ]),
  );
});
