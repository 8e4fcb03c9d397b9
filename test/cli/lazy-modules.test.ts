import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { COMMAND_BUNDLE } from '../../scripts/bundle-command.ts';
import { STACK, synthesize } from '../deployed/assembly.ts';
import { emulatedStack } from '../deployed/stack.ts';
import { DECODING } from '../support/audio.ts';
import { pdfOfLines } from '../support/documents.ts';
import { loadRecorder, UNDECLARED_GBK } from '../support/lazy-modules.ts';
import { lacks } from '../support/machine.ts';
import { page, serve, silence, typed } from '../support/site.ts';
import { workspace } from '../support/workspace.ts';

test.skipIf(lacks('chromium'))('every module that the built command loads lazily does its work', async () => {
  using space = workspace();
  const loads = loadRecorder(space.path);
  const said = async (...args) => {
    const { stdout, stderr } = await space.run(args, loads.environment);
    return stdout + stderr;
  };
  await using site = await serve({
    '/': `${page('Dawn chorus', '/old', '/mislabelled', '/dawn.wav')}<b>2026</b>`,
    '/old': UNDECLARED_GBK,
    '/mislabelled': typed('text/html; charset=utf-8', UNDECLARED_GBK),
    '/app': `<title>App</title><div id="app"></div><script>app.textContent = 'The answer is ' + 6 * 7</script>`,
    '/dawn.wav': typed('audio/wav', silence(80)),
    ...DECODING.routes(),
  });
  const project = { seeds: [site.url], politeness: { delayMs: 0 } };
  space.write('pages.json', { ...project, name: 'pages', rules: { year: { css: 'b' } }, plugins: ['own.mjs'] });
  space.write(
    'own.mjs',
    "export default { name: 'own', record: (record, { $ }) => ({ ...record, bold: $('b').length }) };",
  );
  space.write('sounds.json', { ...project, name: 'sounds', kind: 'audio' });
  space.write('tones.json', { ...project, ...DECODING.settings, seeds: [`${site.url}tones`] });
  space.write('saved.html', '<title>Saved</title><b>1999</b><p>བཀྲ་ཤིས་བདེ་ལེགས་ཕུན་སུམ་ཚོགས།');

  expect(await said('crawl', 'pages.json')).toContain('It holds');
  expect(await said('export', 'pages')).toContain('我们的中国');
  expect(await said('export', 'pages')).toMatch(/"year":"2027".*"bold":1/);
  expect(await said('crawl', 'sounds.json')).toContain('It holds 1 record');
  expect(await said('export', 'sounds')).toContain('"duration":1,');
  expect(await said('crawl', `${site.url}app`, '--name', 'app', '--delay', '0')).toContain('It holds 1 record');
  expect(await said('export', 'app')).toContain('The answer is 42');
  expect(await said('status')).toContain('pages (page): doubtful (garbled); finished');
  expect(await said('templates', 'pages')).toContain('No site has been learned');
  expect(await said('crawl', 'tones.json')).toMatch(/Complete.*It holds 6 records/s);
  expect(await said('prune', 'tones')).toContain('nothing to prune');
  expect(await said('release', 'tones', '--tag', 'v1')).toContain('6 records');
  expect(await said('backup', 'tones', '--out', 'backup')).toContain('tones');
  expect(await said('delete', 'tones')).toContain('Deleted tones');
  expect(await said('rank', 'pages')).toContain('PageRank:');
  expect(await said('review', 'pages')).toContain('garbled');
  expect(await said('pull', 'pages')).toContain('Copied');
  expect(await said('learn', 'pages', site.url, '--field', 'when=2026')).toContain('Bound for');
  expect(await said('rules', 'list')).toContain('when');
  expect(await said('extract', 'saved.html')).toContain('"title": "Saved"');
  expect(await said('extract', 'saved.html', '--project', 'pages')).toContain('"year": "1999"');
  expect(await said('extract', space.write('saved.pdf', pdfOfLines('生猪价格')))).toContain('"body": "生猪价格"');
  expect(await said('convert', 'saved.html')).toContain('བཀྲ་ཤིས');
  expect(await said('tables', 'list')).toMatch(/sambhota/i);
  const inChinese = await space.run(['export', 'absent'], { ...loads.environment, LC_ALL: 'zh_CN.UTF-8' });
  expect(inChinese.stderr).toContain('项目');
  expect(await said('user', 'list', '--json')).toContain('[]');

  await synthesize(join(space.path, 'cdk.out'), { console: false });
  await using _ = await emulatedStack(join(space.path, 'cdk.out'));
  expect(await said('status', '--stack', STACK)).toContain('There are no projects');
  expect(await said('smoke-test', '--stack', STACK, '--timeout', '1')).toMatch(/smoke/i);
  expect(await said('doctor')).toContain('credentials');
  const server = space.start(['serve', '--port', '0', '--stack', STACK], loads.environment);
  await vi.waitUntil(() => server.output.stdout || server.child.exitCode !== null, { timeout: 120_000 });
  server.child.kill();
  expect((await server.ended).stdout).toContain('The console is at');

  // Only a stack's own functions publish to its topic, and call Amazon Translate.
  expect((await loads.unreached(COMMAND_BUNDLE)).sort()).toEqual([
    'shared/platform/aws/clients.ts',
    'shared/platform/aws/topic.ts',
  ]);
});
