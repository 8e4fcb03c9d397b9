// Another worker may take an export over, so its plan is saved. The file only saves time: any other export may replace
// it, and a worker that does not find its own plan there makes it again.
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { type Dataset, RecordsChanged } from '../../../contract/exporter.ts';
import { layout } from '../../../projects/layout.ts';
import { STATISTICS } from '../state.ts';
import type { Plan } from './plan.ts';
import { makePlan } from './planning.ts';

const plans = new WeakMap<Dataset, Promise<Plan>>();

const fileOf = ({ project }: Dataset): string => `${layout.internal(project.name)}sentences.plan`;

/** Another version of Node may not read what this one wrote. */
const nameOf = (bytes: Uint8Array): string =>
  createHash('sha256').update(process.versions.v8).update(bytes).digest('hex');

async function makeAndSave(dataset: Dataset): Promise<Plan> {
  const plan = await makePlan(dataset);
  const bytes = serialize(plan);
  await dataset.files.put(fileOf(dataset), bytes);
  const statistics = STATISTICS.of(dataset);
  if (statistics) statistics.sentences = { ...plan.counts, plan: nameOf(bytes), documents: plan.fingerprint };
  return plan;
}

async function load(dataset: Dataset): Promise<Plan> {
  const { plan: name, documents } = STATISTICS.of(dataset)?.sentences ?? {};
  const saved = name && (await dataset.files.get(fileOf(dataset)));
  const bytes = saved && (await buffer(saved));
  if (bytes && nameOf(bytes) === name) return deserialize(bytes);
  const plan = await makeAndSave(dataset);
  if (STATISTICS.of(dataset)?.sentences?.documents !== documents) throw new RecordsChanged();
  return plan;
}

export async function beginPlan(dataset: Dataset): Promise<void> {
  plans.set(dataset, makeAndSave(dataset));
  await plans.get(dataset);
}

export function planOf(dataset: Dataset): Promise<Plan> {
  const plan = plans.get(dataset) ?? load(dataset);
  plans.set(dataset, plan);
  return plan;
}
