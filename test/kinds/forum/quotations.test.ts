import { expect, test } from 'vitest';
import { quotationsAfter } from '../../../shared/kinds/forum/edits/quotations.ts';

const BODY = 'Ann wrote:\nThe owls are back.\n电话13800138000\nThe owls are mine.';
const QUOTE = { author: 'Ann', text: 'The owls are back.\n电话13800138000' };

test.each([
  ['outside it', BODY.replace('mine', 'yours'), [QUOTE]],
  ['a line cut short', BODY.replace('13800138000', ''), [{ ...QUOTE, text: 'The owls are back.\n电话' }]],
  [
    'a line replaced',
    BODY.replace('电话13800138000', '[removed]'),
    [{ ...QUOTE, text: 'The owls are back.\n[removed]' }],
  ],
  ['a line deleted', BODY.replace('电话13800138000\n', ''), [{ ...QUOTE, text: 'The owls are back.' }]],
  ['its author taken out', BODY.replace('Ann wrote:\n', ''), [{ text: QUOTE.text }]],
  ['its author corrected', BODY.replace('Ann', 'Anne'), [{ ...QUOTE, author: 'Anne' }]],
  ['its heading written anew', BODY.replace('Ann wrote', 'Quote from: Bob'), [{ ...QUOTE, author: 'Bob' }]],
  ['all of it deleted', 'The owls are mine.', []],
])('a quotation after an edit: %s', (_, edited, quotes) => {
  expect(quotationsAfter([QUOTE], BODY, edited)).toEqual(quotes);
});

test('a quotation within a line follows too', () => {
  expect(
    quotationsAfter([{ text: 'ring 555 0100' }], 'You said ring 555 0100, so I did.', 'You said ring me, so I did.'),
  ).toEqual([{ text: 'ring me' }]);
});
