import type { TranslateClientConfig } from '@aws-sdk/client-translate';
import type { Turn } from '../../engine/turn.ts';
import { codeOf, type Failure, WorkError } from '../../errors.ts';
import type { HttpClient } from '../../http/client.ts';
import { say } from '../../messages/translating.ts';
import type { TranslateSettings } from '../../projects/translate-settings.ts';
import type { Provider, Reply } from './provider.ts';

const MAX_REQUEST_BYTES = 10_000;
const DELAY_MS = 100;

/** To detect a language, Amazon Translate calls Comprehend in its own Region, and these four have none. */
const UNDETECTING_REGIONS = ['ap-east-1', 'eu-north-1', 'eu-west-3', 'us-west-1'];

const ERRORS: [names: RegExp, status: 'busy' | 'refused' | 'halted', cause: string][] = [
  [/TooManyRequests|Throttl|LimitExceeded(?<!TextSizeLimitExceeded)/, 'busy', say('amazon-throttled')],
  [/TextSizeLimitExceeded|InvalidRequest|Validation/, 'refused', say('amazon-text-refused')],
  [/UnsupportedLanguagePair/, 'refused', say('language-unsupported')],
  [/DetectedLanguageLowConfidence/, 'refused', say('amazon-language-unknown')],
  [/AccessDenied|NotAuthorized/, 'halted', say('amazon-denied')],
  [/Credentials|UnrecognizedClient|Signature|ExpiredToken|Subscription/, 'halted', say('amazon-credentials')],
];

/** Amazon's own message is not passed on, as it may quote the account or the text. */
function replyOf(error: unknown): Reply {
  if (error instanceof WorkError)
    return { status: error.retries > 0 ? 'busy' : 'halted', failure: { reason: error.reason, message: error.message } };
  const name = (codeOf(error) || (error instanceof Error ? error.name : 'Error')).replace(/\W/g, '').slice(0, 60);
  const [, status, cause] = ERRORS.find(([names]) => names.test(name)) ?? [undefined, 'busy', say('amazon-silent')];
  const reason = `amazon-${name.replace(/Exception$/, '').replace(/(?<=[a-z])(?=[A-Z])/g, '-')}`.toLowerCase();
  return { status, failure: { reason, message: say('amazon-failed', { name, cause }) } };
}

/** An endpoint from a project file is held to the same rules on private addresses as any other URL. */
function through(client: HttpClient, endpoint: string, signal: AbortSignal): TranslateClientConfig {
  const handle = async ({ headers, body }: { headers: Record<string, string>; body: string | Uint8Array }) => {
    const text = typeof body === 'string' ? body : new TextDecoder().decode(body);
    const response = await client.send({ url: new URL(endpoint), headers, body: text, signal });
    const named = ['content-type', 'x-amzn-errortype'].map((name) => [name, response.header(name)]);
    const kept = Object.fromEntries(named.filter(([, value]) => value));
    return { response: { statusCode: response.status, headers: kept, body: response.body } };
  };
  return { endpoint, requestHandler: { handle } };
}

/** Text never goes to another Region than the one that the operator chose. */
function obstacleIn(region: string | undefined, { from, endpoint }: TranslateSettings): Failure | undefined {
  if (!region) return { reason: 'missing-key', message: say('amazon-no-region') };
  if (from !== 'auto' || endpoint || !UNDETECTING_REGIONS.includes(region)) return undefined;
  return { reason: 'language-unknown', message: say('amazon-cannot-detect', { region }) };
}

export async function amazon(turn: Turn, client: HttpClient, settings: TranslateSettings): Promise<Provider> {
  const { from, to, endpoint } = settings;
  const { TranslateClient, TranslateTextCommand } = await import('@aws-sdk/client-translate');
  const { connectionConfig } = await import('../../platform/aws/clients.ts');
  const region =
    turn.engine.amazonTranslate?.region ?? (await new TranslateClient().config.region().catch(() => undefined));
  const translator = new TranslateClient({
    region,
    maxAttempts: 1,
    ...(endpoint ? through(client, endpoint, turn.signal) : connectionConfig()),
  });
  return {
    name: 'amazon',
    room: { characters: MAX_REQUEST_BYTES, bytes: MAX_REQUEST_BYTES },
    delayMs: DELAY_MS,
    unusable: obstacleIn(region, settings),
    async translate(lines, onSent) {
      const Text = lines.join('\n').toWellFormed();
      const command = new TranslateTextCommand({ Text, SourceLanguageCode: from, TargetLanguageCode: to });
      const abortSignal = AbortSignal.any([turn.signal, AbortSignal.timeout(turn.project.limits.timeoutMs)]);
      onSent();
      return translator
        .send(command, { abortSignal })
        .then(
          ({ TranslatedText = '' }): Reply => ({ status: 'translated', lines: TranslatedText.match(/.*\S.*/g) ?? [] }),
        )
        .catch(replyOf);
    },
    close: () => translator.destroy(),
  };
}
