import { randomBytes } from 'node:crypto';
import type { Engine } from '../../shared/engine/engine.ts';
import { startDeleting } from '../../shared/engine/runs.ts';
import { summariesOf } from '../../shared/engine/summary.ts';
import { UsageError } from '../../shared/errors.ts';
import { consoleUrlOf, explained, requireStack, settingsOf } from '../../shared/platform/aws/account.ts';
import type { StackSettings } from '../../shared/platform/aws/settings.ts';
import { projectsOf, saveProject } from '../../shared/projects/registry.ts';
import type { Project } from '../../shared/projects/schema.ts';
import { type Finding, ok, problem, warning } from '../../shared/runtime/lambda/checks.ts';
import { resolveProject } from '../../shared/runtime/project-files.ts';
import { Examination } from '../examination.ts';
import type { CommonOptions, Place } from '../place.ts';
import { findingsOf } from '../smoke-test/results.ts';
import { PLAIN, SCRIPTED, SmokeSite } from '../smoke-test/site.ts';
import { checkConsole } from '../smoke-test/web-console.ts';
import { placeOf } from '../stack.ts';
import { interruption, log } from '../terminal.ts';
import { INTERRUPTED } from '../watch.ts';

/** The test site's addresses last an hour. */
const TIMEOUT_SECONDS = { usual: 600, longest: 3000 };
const CLEAN_UP_MS = 120_000;
const POLL_MS = 500;

interface SmokeTest {
  place: Place;
  settings: StackSettings;
  name: string;
  site: SmokeSite;
  exam: Examination;
}

async function projectFor(engine: Engine, name: string, seeds: string[], timeoutMs: number): Promise<Project> {
  const hasProvider = engine.amazonTranslate || (await engine.secret('BAIDU_APP_ID'))?.trim();
  const terms = { [PLAIN.title]: '一只小鸟在清晨歌唱' };
  const typed = {
    name,
    kind: 'audio',
    seeds,
    scope: { sitemaps: false },
    politeness: { delayMs: 0, retries: 0 },
    exports: ['jsonl'],
    translate: { from: 'en', fields: ['title'], names: 'none', ...(!hasProvider && { provider: 'none', terms }) },
    // Only the stack's own tick starts a schedule. Its end keeps a project that was left behind from running again.
    schedule: { every: '1w', end: new Date(engine.clock.now() + timeoutMs).toISOString() },
  };
  return resolveProject(typed, '.', () => name);
}

/** Returns false if `stop` came first. */
async function runHasStarted(engine: Engine, name: string, stop: AbortSignal): Promise<boolean> {
  while (!(await projectsOf(engine).get(name))?.run) {
    if (stop.aborted) return false;
    await engine.clock.sleep(POLL_MS, stop);
  }
  return true;
}

async function runStages(test: SmokeTest, timeoutMs: number, interrupted: AbortSignal): Promise<void> {
  const { place, settings, name, site, exam } = test;
  const { engine } = place;
  const stop = AbortSignal.any([interrupted, AbortSignal.timeout(timeoutMs)]);
  const late = (check: string, what: string): void => {
    const advice = `Run \`nuthatch doctor --stack ${settings.stack}\`. If the stack is busy, raise --timeout.`;
    if (!interrupted.aborted) exam.note(check, problem(`${what} within ${timeoutMs / 1000} s. ${advice}`));
  };
  const pages = settings.hasRender ? [PLAIN, SCRIPTED] : [PLAIN];
  const seeds: string[] = [];
  for (const page of pages) seeds.push(await site.add(page));
  await saveProject(engine, await projectFor(engine, name, seeds, timeoutMs));

  log(`Saved the project ${name}. The stack should start it within a minute.`);
  if (!(await runHasStarted(engine, name, stop))) return late('tick', 'The tick did not start the run');
  exam.note('tick', ok('It started the run on schedule.'));

  log('The run has started.');
  await place.attend({ project: name, stop });
  const run = (await projectsOf(engine).get(name))?.run;
  const summary = run?.phase === 'finished' ? await summariesOf(engine, name).get(run.id) : undefined;
  if (!summary) return late('run', 'The functions did not finish the run');
  for (const [stage, finding] of Object.entries(await findingsOf(engine, summary, pages))) exam.note(stage, finding);
}

/** Once the project is marked, the stack deletes it even if this command is killed. */
async function cleanUp({ place, settings, name, site }: SmokeTest, waitMs: number): Promise<Finding> {
  const isStored = async (): Promise<boolean> => (await projectsOf(place.engine).get(name)) !== undefined;
  const remove = `\`nuthatch delete ${name} --stack ${settings.stack}\``;
  try {
    try {
      if (await isStored()) await startDeleting(place.engine, name);
    } finally {
      await site.remove();
    }
    log('Cleaning up.');
    await place.attend({ project: name, stop: AbortSignal.timeout(waitMs) });
    if (await isStored()) return warning(`${name} is marked for deletion, which the download function has yet to do.`);
    return ok('The project and its site are gone.');
  } catch (error) {
    return problem(`${explained(error).message} Run ${remove}, and delete ${place.locate(site.folder)}.`);
  }
}

/** Runs a small project through every stage of a stack, and removes it. Exits with 1 if a stage fails. */
export async function smokeTest(options: CommonOptions & { timeout?: number }): Promise<number> {
  const { stack: named, json, timeout = TIMEOUT_SECONDS.usual } = options;
  if (named === undefined) throw new UsageError('`nuthatch smoke-test` tries a deployed stack. Give --stack NAME.');
  if (timeout < 1 || timeout > TIMEOUT_SECONDS.longest)
    throw new UsageError(`--timeout takes 1 to ${TIMEOUT_SECONDS.longest} seconds.`);
  const stack = await requireStack(named);
  const settings = settingsOf(stack);
  using place = await placeOf(settings);
  const name = `smoke-test-${randomBytes(4).toString('hex')}`;
  const exam = new Examination();
  const test = { place, settings, name, site: new SmokeSite(settings, name), exam };
  const interrupted = interruption();
  try {
    await runStages(test, timeout * 1000, interrupted);
    const address = consoleUrlOf(stack);
    if (address) exam.note('console', await checkConsole(address, settings.region, interrupted));
  } catch (error) {
    if (!interrupted.aborted) exam.note('test', problem(explained(error).message));
  }
  exam.note('clean-up', await cleanUp(test, Math.min(CLEAN_UP_MS, timeout * 1000)));
  const code = await exam.report(json);
  return interrupted.aborted ? INTERRUPTED : code;
}
