// Pages that come with status 200, and only say that the wanted page cannot be had.
import type { Failure } from '../errors.ts';
import { say } from '../messages/crawling.ts';
import { mainTextOf } from './main-text/main-text.ts';
import { outlineOf, sizeOf } from './outline.ts';
import type { Page } from './page.ts';

/** A challenge page is small, and shows what it is within this many bytes. */
export const CHALLENGE_BYTES = 64 * 1024;
/** The markup of Anubis, Cloudflare, AWS WAF, DataDome, Alibaba Cloud and Jiasule. A page that only names one is none. */
export const CHALLENGE =
  /<[^<>]{0,200}(id=["']?anubis_challenge|\/\.within\.website\/x\/cmd\/anubis\/|captcha-delivery\.com\/)|<script[^<]{0,4000}(_cf_chl_opt|gokuProps|acw_sc__v2|__jsl_clearance)/;

/** Sizes, as `sizeOf` gives them: of all text outside links, of the main text, and of a main text that has no headline. */
const SIZES = { page: 1500, text: 700, bareText: 300 };
const MAX_HEADLINE_LENGTH = 100;

const SORRY = String.raw`(?:(?:sorry|oops|whoops|error|http|很?抱歉|对不起|對不起|错误|出错了|哎呀)[\s\p{P}]*)*`;
/** A headline that says this and no more. "Maintenance on Sunday" and 系统维护通知 are articles. */
const headline = (...phrases: string[]): RegExp =>
  new RegExp(String.raw`^${SORRY}(?:(?:${phrases.join('|')})[\s\p{P}]*)+$`, 'iu');
const sentence = (...phrases: string[]): RegExp => new RegExp(phrases.join('|'), 'iu');

const SORTS = {
  'soft-404': {
    says: say('is-not-found-page'),
    headline: headline(
      '(?:404|410)(?: error| page|错误|页面)?|not found|nothing found',
      '(?:the |this |that )?(?:page|file|article|content|document) (?:is |was )?(?:not found|does(?: not|n.t) exist|(?:can.?(?:no)?t|could(?: not|n.t)) be found|no longer exists)',
      '(?:[您你](?:要|所)?(?:访问|查找|请求|找)的|该|此)?(?:页面|网页|頁面|網頁|文章|内容|信息)(?:不存在|未找到|没有?找到|找不到|不见了|走丢了?|丢失了?|已?被?删除)(?:或者?已经?被?删除)?',
      '(?:找不到|未找到|没有找到|无法找到)(?:该|此)?(?:页面|网页|頁面|網頁|文件|页)',
      'seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|страница не найдена|ページが見つかりません(?:でした)?',
    ),
    sentence: sentence(
      '(?:page|article|topic|thread) (?:that )?you(?:.re| are| were| have)? (?:looking for|requested).{0,30}(?:not|n.t|no longer|removed)',
      '(?:requested|specified) (?:url|page|topic|thread).{0,80}(?:not found|does not exist|not be found)',
      '(?:访问|查找|请求|指定)的.{0,60}(?:不存在|已被?删除)',
    ),
  },
  'error-page': {
    says: say('is-error-page'),
    headline: headline(
      '(?:40[03]|429|5\\d\\d)?\\s*(?:internal server error|server error|bad gateway|gateway time-?out|service (?:temporarily )?unavailable|too many requests|forbidden|access denied)',
      '(?:database|runtime|application|fatal|general|sql) error|an error (?:has )?occurred|something went wrong|error establishing a database connection',
      '(?:(?:this |the |our )?(?:web ?)?site (?:is )?|we(?:.re| are) )?(?:currently |temporarily )?(?:(?:down for|under|undergoing) (?:scheduled )?maintenance|temporarily unavailable)|maintenance mode|we.ll be (?:right back|back soon|back shortly)',
      '(?:系统|网站|站点|服务器|论坛|系統|網站)?(?:正在(?:升级|维护|升级维护|維護)中?|(?:升级|维护|升级维护|維護)中)|(?:系统|服务器)(?:繁忙|错误|异常|内部错误)|数据库(?:连接)?(?:错误|失败)',
      '(?:网站|站点|论坛)(?:已|暂时)?(?:关闭|暂停访问|无法访问)|(?:禁止|拒绝)访问|访问(?:被拒绝|受限)|(?:访问|请求)过于频繁|请稍[后候](?:再试|访问)',
    ),
    sentence: sentence(
      '(?:site|service|server|we)(?: is| are|.re) (?:currently |temporarily )*(?:down for|under|undergoing|unavailable|offline).{0,80}(?:later|soon|shortly)',
      'briefly unavailable for scheduled maintenance',
      '(?:正在.{0,4}(?:维护|升级)|维护中|系统繁忙|过于频繁).{0,60}稍[后候]',
    ),
  },
  'bot-challenge': {
    says: say('is-robot-check'),
    headline: headline(
      'just a moment|attention required|checking your browser|are you (?:a )?(?:robot|human)|(?:human|bot) (?:verification|check)',
      'making sure you.re not a bot|(?:please )?verify (?:that )?you(?:.re| are) (?:a )?human|请?(?:完成)?(?:安全|人机|滑动|访问)验证',
    ),
    sentence: sentence(
      'checking (?:your browser|if the site connection)|verify(?:ing)? (?:that )?you(?:.re| are) (?:a human|human|not a robot)',
      '请.{0,8}(?:完成.{0,6}验证|拖动.{0,4}滑块)',
    ),
  },
};

export const isErrorPage = (reason: string | undefined): boolean => Object.hasOwn(SORTS, reason ?? '');

function failureOf(reason: keyof typeof SORTS, words: string): Failure {
  const what = SORTS[reason].says;
  const message = words
    ? say('false-200-quoted', { what, words: words.slice(0, MAX_HEADLINE_LENGTH) })
    : say('false-200', { what });
  return { reason, message };
}

const REASONS = Object.keys(SORTS) as (keyof typeof SORTS)[];

function sortAmong(texts: string[], part: 'headline' | 'sentence'): Failure | undefined {
  for (const text of texts) {
    const reason = REASONS.find((each) => SORTS[each][part].test(text));
    if (reason) return failureOf(reason, text);
  }
  return undefined;
}

/** Why a page is not the one that was asked for, if it says so and little else. */
export function errorPageOf(page: Page): Failure | undefined {
  const { lines } = outlineOf(page);
  const isSmall = lines.reduce((sum, { size, linked }) => sum + size - linked, 0) <= SIZES.page;
  if (isSmall && CHALLENGE.test(page.source.slice(0, CHALLENGE_BYTES))) return failureOf('bot-challenge', '');
  const isShort = (text: string): boolean => text.length <= MAX_HEADLINE_LENGTH;
  // A number alone in a title may count pages or name a room.
  const parts = page.title.split(/\s+[-–—:·»]\s+|\s*[|_｜]\s*|(?<=\p{sc=Han})-|-(?=\p{sc=Han})/u);
  const titles = parts.filter((part) => isShort(part) && (parts.length === 1 || !/^\d+$/.test(part)));
  const byTitle = sortAmong(titles, 'headline');
  if (!byTitle && !isSmall) return undefined;

  const { text } = mainTextOf(page);
  const size = sizeOf(text);
  if (size > SIZES.text) return undefined;
  const heading = lines.find(({ box, linked }) => box.heading && linked === 0)?.text;
  const said = text.split('\n').slice(0, 3);
  return (
    byTitle ??
    sortAmong(heading && isShort(heading) ? [heading] : [], 'headline') ??
    (size <= SIZES.bareText
      ? (sortAmong(said.length === 1 && !heading ? said.filter(isShort) : [], 'headline') ??
        sortAmong(said, 'sentence'))
      : undefined)
  );
}

/** Whether a page holds little but a form to sign in. */
export const asksToSignIn = (page: Page): boolean =>
  page.named('input').some(({ attribs }) => attribs.type?.toLowerCase() === 'password') &&
  sizeOf(mainTextOf(page).text) <= SIZES.bareText;
