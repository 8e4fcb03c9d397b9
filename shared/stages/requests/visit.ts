import type { Answer, HopPolicy, Outcome } from '../../contract/requests.ts';
import type { Turn } from '../../engine/turn.ts';
import { WorkError } from '../../errors.ts';
import { discardBody } from '../../http/body.ts';
import { dropSecret, holds, withoutSecret } from '../../http/echoes.ts';
import { statusFault } from '../../http/faults.ts';
import { referrerFor } from '../../http/referrer.ts';
import { redirectTarget } from '../../http/responses.ts';
import { isAllowed } from '../../http/robots-txt.ts';
import { MAX_URL_LENGTH } from '../../http/urls.ts';
import { textIn } from '../../json.ts';
import { say } from '../../messages/crawling.ts';
import type { Work } from '../../records/ledger.ts';
import { Robots } from './robots.ts';
import type { Session } from './session.ts';

export const MAX_HOPS = 10;

const unconditional = (headers: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith('if-')));

/** Takes URLs from row to response. Every hop is held to robots.txt, the host's pace and the caller's scope. */
export class Visitor {
  readonly robots: Robots;
  readonly #turn: Turn;
  readonly #session: Session;

  constructor(turn: Turn, session: Session) {
    this.#turn = turn;
    this.#session = session;
    this.robots = new Robots(turn, session);
  }

  async #refusalByRobots(url: URL): Promise<Outcome | undefined> {
    const verdict = await this.robots.of(url);
    if (verdict.status === 'wait') return { status: 'postponed' };
    if (verdict.status === 'unreachable') return { status: 'failed', ...verdict.failure };
    return isAllowed(verdict.robots, url)
      ? undefined
      : { status: 'skipped', reason: 'robots', message: say('robots-forbids', { url: url.href }) };
  }

  /** `page` names the file that is asked for. A link that may prove to be a file brings its page along. */
  async visit(work: Work, policy: HopPolicy, page = textIn(work.ifFile?.pageUrl)): Promise<Answer | Outcome> {
    const chain = [new URL(work.url)];
    let url = new URL(work.at?.url ?? work.url);
    // The host that redirected here may have set a cookie for this one.
    if (work.at) await this.#session.cookies.load();

    for (let hops = work.at?.hops ?? 0; ; hops++) {
      const moved: Outcome = { status: 'moved', work: { ...work, at: { url: url.href, hops } } };
      const hasHopped = hops > (work.at?.hops ?? 0);
      if (url.host !== this.#turn.lane.id.host) {
        await this.#session.cookies.save();
        return moved;
      }
      const { isApi, sendTo = url, secret, headers, body, explain } = (await policy.changes?.(url)) ?? {};
      const step = (isApi ? undefined : await this.#refusalByRobots(url)) ?? (await policy.prepare(url));
      chain.push(url);
      const referer = page && referrerFor(page, chain, work.referrerPolicy);
      const response =
        step.status === 'ready'
          ? await this.#session.request(
              sendTo,
              {
                ...(referer && { referer }),
                ...(body === undefined ? step.headers : unconditional(step.headers)),
                ...headers,
              },
              { ...policy, body, isSecret: secret !== undefined },
            )
          : undefined;
      if (step.status !== 'ready' && step.status !== 'postponed') return step;
      if (!response) {
        this.#turn.end();
        return hasHopped ? moved : { status: 'postponed' };
      }

      const { status } = response;
      const secrets = [...this.#session.secrets, ...(secret ? [secret] : [])];
      if (status < 300 || status === 304 || policy.expected?.includes(status))
        return { status: 'answered', url, response: secrets.reduce(withoutSecret, response), secrets };
      if (status >= 400) {
        const meaning = await Promise.resolve(explain?.(response)).finally(() => discardBody(response));
        if (!meaning || meaning instanceof WorkError) throw meaning ?? statusFault(status);
        return meaning;
      }
      await discardBody(response);
      const target = redirectTarget(response, url);
      const isSentBack = (each: string): boolean => holds(target?.href ?? '', each);
      if (target) for (const each of secrets.filter(isSentBack)) dropSecret(target, each);
      if (!target || secrets.some(isSentBack) || target.href.length > MAX_URL_LENGTH * 4) {
        throw new WorkError('bad-redirect', say('redirect-without-target', { status }));
      }
      if (hops >= MAX_HOPS) throw new WorkError('redirect-loop', say('redirect-loop', { hops: MAX_HOPS }));
      const refusal = policy.refuse(target);
      if (refusal) return refusal;
      url = target;
    }
  }
}
