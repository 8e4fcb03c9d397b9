import { findDates, showsDayFirst } from '../../../html/dates/find.ts';
import { holds } from '../../../html/outline.ts';
import { oneLine } from '../../../html/text.ts';
import { canonicalOf } from './canonical.ts';
import type { ArticleEvidence } from './evidence.ts';
import { isElsewhere, type Neighbour } from './surroundings.ts';
import { APPOINTMENT, CREDIT_LINE, NOTICE_DATE } from './wording.ts';

/** How much a date counts, by where it was found. The weights of dates that name the same day add up. */
const WEIGHTS = {
  published: 6,
  otherMeta: 3,
  url: 4,
  timeTag: 2.5,
  script: 2,
  /** At most, for "3 hours ago": any whole date that is meant for machines is more exact. */
  relative: 1.6,
  modified: 1,
  picture: 0.9,
  nearHeadline: 4,
  /** A date under the headline with at least this weight is the page's own word, which no address overrules. */
  ownWord: 3.5,
  nearEnd: 2.5,
  labelled: 1.5,
  withClock: 0.5,
  anywhere: 1.1,
  /** For each line further down the list of likely places. */
  distance: -0.06,
};
/** What the weight of a date is multiplied by. */
const DOUBT = { incomplete: 0.5, update: 0.4, inSentence: 0.2, announced: 0.2, otherMonth: 0.4 };
const MAX_LINE_LENGTH = 200;
const BYLINE_SIZE = 150;
const DATELINE_LENGTH = 30;
const MAX_LINES_SEARCHED = 60;
const FIRST_YEAR = '1990';
const DAY_MS = 86_400_000;
/** No time zone is further from UTC. */
const MAX_OFFSET_MS = 14 * 3_600_000;
/** A text that is dated anew after this long was issued again. Sooner, it was only corrected. */
const REISSUE_MS = 14 * DAY_MS;

const PUBLISHED_TAGS =
  'article:published_time PubDate datePublished og:published_time og:article:published_time publishdate publish_date published_time ' +
  'publication_date article:published published_at citation_publication_date citation_date dc.date.issued dcterms.issued parsely-pub-date sailthru.date firstpublishedtime';
const OTHER_TAGS =
  'date dc.date dcterms.date dcterms.created dc.date.created dateCreated og:release_date created publishtime';
const MODIFIED_TAGS = 'article:modified_time dateModified og:updated_time last-modified lastmod';
const PUBLISHED_LABEL =
  /发布|发表|發[布佈表]|时间|日期|[来來]源|publish|posted|veröffentlicht|erstellt|publi[éc]|datum|date\b/i;
const UPDATE_LABEL =
  /(?:更新|修[改订訂]|updated?|modified|edited|aktualisiert|\bakt\.|geändert|\bstand\b|mise? à jour|modifié|actualizad|atualizad|aggiorna|bijgewerkt|gewijzigd|[ou]p+dater|päivitetty|aktuali[sz]|güncelle|diperbarui|cập nhật|обновлен|оновлен|تحديث|수정|注册|登录|今天是|成文|registriert|registered|joined|dabei seit)[^\d]{0,16}$/i;
const IN_SCRIPT =
  /(?:date_?published|publi(?:sh|shed|cation)[-_]?(?:date|time|at|on)|pub[-_]?(?:date|time))\\?["']?\s{0,3}[:=]\s{0,3}\\?(?:["']|(?=\d{10}))([^"'\\]{8,40})/i;
/** Pictures, comments and accounts are created too, so these names count only where nothing else gives a date. */
const CREATED_IN_SCRIPT = /(?:[cC]reated?_?(?:[tT]ime|[dD]ate|[aA]t)|\bct)["']?\s?[:=]\s?["']?(\d[^"'\\]{7,39})/;
const IN_URL =
  /(?<![\d])((?:19|20)\d\d)(?:[-/_]?(0[1-9]|1[0-2])[-/_]?(0[1-9]|[12]\d|3[01])|[-/](1[0-2]|0?[1-9])[-/]([12]\d|3[01]|0?[1-9]))(?![\da-z])/i;

/** With an offset of its own, a time is not in UTC, and so its day is the publisher's. */
const IN_LOCAL_TIME = /T.*[+-](?!00:00)\d\d:\d\d$/;
/** Midnight stands for a day whose time is not known. */
const IN_UTC = /T(?!00:00).*(?:Z|\+00:00)$/;
const YEAR = /(19|20)\d\d|\d\.\d\d?\.\d\d/;
const IN_PICTURE_URL = /[/_-](20\d\d)[-/]?(0[1-9]|1[0-2])[-/]?(0[1-9]|[12]\d|3[01])/;

/** The day that an address names, as in /2024/05/17/ or t20240517_1.html. */
export function dayInUrl(url: string): string | undefined {
  const [, year, ...rest] = IN_URL.exec(url.slice(url.indexOf('/', 'https://'.length)).split('?', 1)[0] ?? '') ?? [];
  return year && [year, ...rest.flatMap((part) => part?.padStart(2, '0') ?? [])].join('-');
}

interface DateCandidate {
  iso: string;
  weight: number;
}

type DateReader = (text: string) => ReturnType<typeof findDates>;

/** Machines also write a date without separators, or as seconds or milliseconds since 1970. */
const spelledOut = (value: string): string =>
  value
    .replace(/^(1\d{9})(?:\d{3})?(?!\d).*/, (_, seconds) => new Date(seconds * 1000).toISOString())
    .replace(/^(\d{4})(\d\d)(\d\d)(?:\d{4}|\d{6})?(?!\d)/, '$1-$2-$3');

/** Chinese puts the year first even when it has two digits, and a stylesheet may set it apart from 05/17. */
const withWholeYear = (text: string): string =>
  text
    .replace(/(?<=(?:时间|日期|[发發][布表]于?)\s?[:：]?\s?)(?=[0-3]\d([-/.])[01]\d\1[0-3]\d(?!\d))/, '20')
    .replace(/^(20\d\d)\s?([01]\d)\s?\/\s?([0-3]\d)\s?(?=\d\d:\d\d|$)/, '$1/$2/$3 ');

/** The first whole date among some values, as a candidate with this weight. */
function firstAmong(values: (string | undefined)[], weight: number, read: DateReader): DateCandidate[] {
  for (const value of values) {
    const [date] = value ? read(spelledOut(value)) : [];
    if (date?.basis === 'full') return [{ iso: date.iso, weight }];
  }
  return [];
}

/** The dates in tags whose very purpose is to say when the article was published. */
function statedDates({ declared }: ArticleEvidence, read: DateReader): DateCandidate[] {
  const dates = [declared.linked('datePublished'), declared.meta(PUBLISHED_TAGS)].flatMap((values) =>
    firstAmong(values, WEIGHTS.published, read),
  );
  // Some templates fill one of them with the time of the last change.
  const [modified] = modifiedDates({ declared }, read);
  const earlier = dates.filter(({ iso }) => modified && Date.parse(modified.iso) - Date.parse(iso) > DAY_MS);
  return earlier.length > 0 && dates.some(({ iso }) => iso === modified?.iso) ? earlier : dates;
}

const modifiedDates = ({ declared }: Pick<ArticleEvidence, 'declared'>, read: DateReader): DateCandidate[] =>
  firstAmong([...declared.linked('dateModified'), ...declared.meta(MODIFIED_TAGS)], WEIGHTS.modified, read);

/** The machine-readable values of the dates printed near the article's ends, the likeliest first. */
function timeTags({ outline, text, neighbours }: ArticleEvidence): string[] {
  const isNear = new Set(neighbours.map(({ index }) => index));
  const stamps = outline.boxes.flatMap((box) => {
    if (!isNear.has(box.from) && !isNear.has(box.from - 1)) return [];
    const { datetime, itemprop, content, title } = box.attribs;
    const value =
      datetime ??
      (itemprop === 'datePublished' ? content : undefined) ??
      box.attribs['data-timestamp'] ??
      box.attribs['data-date'] ??
      box.attribs['data-time'] ??
      (box.name === 'abbr' || box.name === 'time' || box.sign === 'byline' ? title : undefined);
    if (!value) return [];
    const place = neighbours.findIndex(
      ({ index }) => holds(box, index) || (box.from === box.to && box.from === index + 1),
    );
    return place < 0 || isElsewhere(box, text) ? [] : { value, place };
  });
  return stamps.sort((a, b) => a.place - b.place).map(({ value }) => value);
}

function hintedDates(evidence: ArticleEvidence, read: DateReader): DateCandidate[] {
  const { page, declared } = evidence;
  const others = [
    ...declared.meta(OTHER_TAGS),
    ...declared.linked('dateCreated'),
    ...declared.metaLike(/publi\w*(time|date)|(time|date)publi|pubdate/),
  ];
  const pictures = declared.meta('og:image').map((href) => IN_PICTURE_URL.exec(href)?.slice(1).join('-'));
  return [
    ...firstAmong(others, WEIGHTS.otherMeta, read),
    ...firstAmong(timeTags(evidence), WEIGHTS.timeTag, read),
    ...firstAmong([IN_SCRIPT.exec(page.source)?.[1]], WEIGHTS.script, read),
    ...firstAmong(pictures, WEIGHTS.picture, read),
    ...modifiedDates(evidence, read),
  ];
}

function printedDates(neighbours: Neighbour[], read: DateReader): DateCandidate[] {
  return neighbours.flatMap(({ line, isAtEnd, isText }, place) => {
    const isSentence = isText && (isAtEnd || line.isProse) && !CREDIT_LINE.test(line.text);
    const isAnnounced =
      isText &&
      line.text.length < MAX_LINE_LENGTH &&
      (APPOINTMENT.test(line.text) || (NOTICE_DATE.test(line.text) && /^\D/.test(line.text)));
    const printed = line.text.length > MAX_LINE_LENGTH ? line.text.slice(0, DATELINE_LENGTH) : withWholeYear(line.text);
    const dates = read(printed);
    // A stylesheet may be all that parts a date from its neighbours.
    const isGlued =
      dates.every(({ iso }) => iso < FIRST_YEAR) &&
      !isSentence &&
      line.nodes.length > 1 &&
      line.text.length < MAX_LINE_LENGTH;
    return (isGlued ? read(oneLine(line.nodes.map(({ data }) => data).join(' '))) : dates)
      .slice(0, 2)
      .flatMap(({ iso, index, basis, text }, order) => {
        if (basis !== 'full' && (isSentence || line.size > text.length * 8 + 20)) return [];
        let weight = (isAtEnd ? WEIGHTS.nearEnd : WEIGHTS.nearHeadline) + (place + order) * WEIGHTS.distance;
        if (PUBLISHED_LABEL.test(line.text)) weight += WEIGHTS.labelled;
        if (iso.includes('T')) weight += WEIGHTS.withClock;
        if (basis !== 'full' || iso.length < 10) weight *= DOUBT.incomplete;
        if (UPDATE_LABEL.test(printed.slice(0, index))) weight *= DOUBT.update;
        if (isAnnounced) weight *= DOUBT.announced;
        const isDateline = index < 2 && !isAtEnd && /^[.)]|^\s?[-–—|]/.test(printed.slice(index + text.length));
        if (isSentence && !isDateline && text.length * 2 < line.text.length) weight *= DOUBT.inSentence;
        return { iso, weight: basis === 'relative' ? Math.min(weight, WEIGHTS.relative) : weight };
      });
  });
}

/** The first whole date on a short line anywhere, one with a label if there is one. */
function strayDate({ outline: { lines }, text }: ArticleEvidence, read: DateReader): DateCandidate[] {
  const found = lines
    .values()
    .filter((line) => line.text.length < MAX_LINE_LENGTH / 2 && YEAR.test(line.text) && !isElsewhere(line.box, text))
    .take(MAX_LINES_SEARCHED)
    .flatMap((line) =>
      read(line.text)
        .filter(({ basis, iso }) => basis === 'full' && iso.length >= 10)
        .map(({ iso }) => ({ iso, line })),
    )
    .toArray();
  const date =
    found.find(({ line }) => line.box.sign === 'byline' && line.box.from < text.to) ??
    found.find(({ line }) => PUBLISHED_LABEL.test(line.text)) ??
    found.find(({ line }) => line.linked === 0 && !line.isProse);
  return date ? [{ iso: date.iso, weight: WEIGHTS.anywhere }] : [];
}

/** One candidate for each day, with the most precise time found for it, sorted by combined weight. */
function daysOf(candidates: DateCandidate[], url?: URL): DateCandidate[] {
  const month = /\/((?:19|20)\d\d)[-/]?(0[1-9]|1[0-2])\//
    .exec(url?.pathname ?? '')
    ?.slice(1)
    .join('-');
  const days = [...Map.groupBy(candidates, ({ iso }) => iso.slice(0, 10))].map(([day, group]) => {
    const [best, ...others] = group.sort((a, b) => b.weight - a.weight) as [DateCandidate, ...DateCandidate[]];
    const weight = best.weight + others.slice(0, 3).reduce((sum, other) => sum + other.weight / 2, 0);
    return {
      iso: (group.find(({ iso }) => iso.includes('T')) ?? best).iso,
      weight: month && !day.startsWith(month) ? weight * DOUBT.otherMonth : weight,
    };
  });
  return days.sort((a, b) => b.weight - a.weight);
}

/** Tags often give the moment in another time zone, or that of an upload on the eve of the printed day. */
const areAdjacent = (one: string, other: string): boolean =>
  Math.abs(Date.parse(one.slice(0, 10)) - Date.parse(other.slice(0, 10))) === DAY_MS && other.length >= 10;

/** Whether a stated moment falls on a printed day in some time zone. */
function mayFallOn(stated: string, printed: string): boolean {
  if (!areAdjacent(stated, printed) || IN_LOCAL_TIME.test(stated)) return false;
  if (!IN_UTC.test(stated)) return true;
  const span = printed.includes('T') ? 0 : DAY_MS;
  const offset = Date.parse(stated) - Date.parse(`${printed.slice(0, 16)}${printed.includes('T') ? 'Z' : ''}`);
  return offset > -MAX_OFFSET_MS && offset < span + MAX_OFFSET_MS;
}

/** When the article was first published: the day with the most evidence, as precisely as any candidate gives it. */
export function publishedOf(evidence: ArticleEvidence, now: Date): string | undefined {
  const { page, neighbours, declared } = evidence;
  const language = page.named('html')[0]?.attribs.lang ?? '';
  const shown = showsDayFirst(neighbours.map(({ line }) => line.text.slice(0, MAX_LINE_LENGTH)).join(' '));
  const dayFirst = shown ?? (/^(en(-us)?|zh.*|ja.*|)$/i.test(language) ? undefined : true);
  const read: DateReader = (text) => findDates(text, { now, dayFirst });
  const addresses = [page.url.href, canonicalOf(page)?.href, ...declared.meta('og:url')].flatMap(
    (href) => (href && page.resolve(href)?.href) || [],
  );
  const inUrl = addresses.map(dayInUrl).find(Boolean);
  const latest = new Date(now.getTime() + 2 * DAY_MS).toISOString();
  const isPossible = ({ iso }: DateCandidate): boolean => iso >= FIRST_YEAR && iso < latest;
  const stated = statedDates(evidence, read).filter(isPossible);
  // Against a stated date, only a byline has a chance. Higher up, sites print today's date.
  const top = (evidence.headline.line ?? evidence.text.from) - 1;
  const printed =
    stated.length > 0
      ? neighbours.filter(
          ({ line, index, isAtEnd, isText }) =>
            index >= top && !isAtEnd && !isText && line.size < BYLINE_SIZE && YEAR.test(line.text),
        )
      : neighbours;
  const inByline = printedDates(printed, read);
  const visible = [...inByline, ...(inUrl ? [{ iso: inUrl, weight: WEIGHTS.url }] : [])];
  const candidates = [...stated, ...(stated.length > 0 ? [] : hintedDates(evidence, read)), ...visible].filter(
    isPossible,
  );
  if (candidates.every(({ weight }) => weight < WEIGHTS.timeTag))
    candidates.push(...strayDate(evidence, read).filter(isPossible));
  if (candidates.length === 0)
    candidates.push(...firstAmong([CREATED_IN_SCRIPT.exec(page.source)?.[1]], WEIGHTS.script, read).filter(isPossible));

  // An address may tell of the day on which an older page was moved there.
  const marked = inUrl && stated.length === 0 ? firstAmong(timeTags(evidence), WEIGHTS.timeTag, read) : [];
  const own = [
    ...stated,
    ...inByline.filter(({ weight }) => weight >= WEIGHTS.ownWord),
    ...marked.filter(({ iso }) => iso < (inUrl ?? '')),
  ].filter(isPossible);
  const agrees = ({ iso }: DateCandidate): boolean =>
    inUrl !== undefined && (iso.startsWith(inUrl) || (IN_UTC.test(iso) && mayFallOn(iso, inUrl)));
  const isMoved = own.length > 0 && !own.some(agrees);
  const [best, ...others] = isMoved
    ? daysOf(candidates.filter((candidate) => inByline.includes(candidate) || !visible.includes(candidate)))
    : daysOf(candidates, own.length > 0 ? undefined : page.url);
  if (!best || visible.some(({ iso }) => iso.slice(0, 10) === best.iso.slice(0, 10))) return best?.iso;
  // An unlabelled day in the byline is the one that the publisher stands by, if the tags bear it out.
  const [modified] = modifiedDates(evidence, read);
  const isBorneOut = ({ iso }: DateCandidate): boolean =>
    mayFallOn(best.iso, iso) ||
    (iso === modified?.iso.slice(0, 10) && Date.parse(iso) - Date.parse(best.iso) > REISSUE_MS);
  const rivals = stated.length > 0 ? others.filter(({ weight }) => weight >= WEIGHTS.timeTag) : [];
  return (rivals.find(isBorneOut) ?? best).iso;
}
