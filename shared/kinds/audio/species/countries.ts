import { remembering } from '../../../remembering.ts';

const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
/** Codes that name no country of today, or that repeat one under an older name. */
const NOT_COUNTRIES = /^(AN|BU|CS|DD|DY|EU|EZ|FX|HV|NH|QO|RH|SU|TP|UK|UN|VD|XA|XB|YD|YU|ZR|ZZ)$/;

/** Names in wide use that the runtime's own list lacks. */
// biome-ignore format: a table
const OTHER_NAMES: Record<string, string[]> = {
  US: ['USA', 'United States of America'], GB: ['Great Britain'], CN: ["People's Republic of China", 'PRC', '中华人民共和国'],
  TR: ['Turkey'], CZ: ['Czech Republic'], CI: ['Ivory Coast'], RU: ['Russian Federation'], MM: ['Burma'],
  CD: ['Democratic Republic of the Congo', 'Congo (Democratic Republic)'], CG: ['Republic of the Congo'], CV: ['Cabo Verde'],
  MK: ['Macedonia'], TL: ['East Timor'], SZ: ['Swaziland'],
};

const plain = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\bsaint\b/, 'st')
    .replace(/\band\b|^the |[^\p{L}]/gu, '');

const namesIn = (locale: string, style: 'long' | 'short'): Intl.DisplayNames =>
  new Intl.DisplayNames(locale, { type: 'region', style, fallback: 'none' });

function findCode(typed: string): string | undefined {
  const namers = [namesIn('en', 'long'), namesIn('en', 'short'), namesIn('zh', 'long'), namesIn('zh', 'short')];
  const wanted = plain(typed);
  return LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).find((code) => {
    const names = NOT_COUNTRIES.test(code) ? [] : namers.flatMap((namer) => namer.of(code) ?? []);
    const bare = names.map((name) => name.replace(/ \(.*/, ''));
    return (
      names.length > 0 && [code, ...names, ...bare, ...(OTHER_NAMES[code] ?? [])].some((name) => plain(name) === wanted)
    );
  });
}

/** The ISO 3166 code of a country given by its code, or by its name in English or Chinese. */
export const countryCodeOf = remembering(findCode);

export const countryNameOf = (code: string): string =>
  (namesIn('en', /^(HK|MO|PS)$/.test(code) ? 'short' : 'long').of(code) ?? code).replace(/ \(.*/, '');
