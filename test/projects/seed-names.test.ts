import { expect, test } from 'vitest';
import { seedNameAt } from '../../shared/projects/seed-names.ts';
import { loadProjectFile } from '../../shared/runtime/project-files.ts';
import { workspace } from '../support/workspace.ts';

function namesIn(list) {
  using space = workspace();
  space.write('sites.csv', list);
  return loadProjectFile(space.write('news.yaml', 'name: news\nseeds: sites.csv')).seedNames;
}

test.each([
  'name,url\nFarm News,https://www.a.example/news/',
  'Sites to follow;\n\nURL;Site name\na.example;" Farm  News "',
  '序号,单位名称,网站名称（必填）,网址\n1,农业局,Farm News,https://a.example/list_{1..3}.html\n2,林业局,#N/A,https://b.example/',
])('the column of names is found in %j', (list) => {
  expect(namesIn(list)).toEqual([['a.example', 'Farm News']]);
});

test.each(['daily,https://a.example/', '栏目名称,网址\n通知公告,https://a.example/'])('%j names no site', (list) => {
  expect(namesIn(list)).toBeUndefined();
});

test('several names on one host each hold for a folder', () => {
  const rows = ['City,/', 'Farming,/farm/index.html', 'Water,/water', 'Roads,/x/list?id=1', 'Parks,/x/list?id=2'];
  const names = new Map(namesIn(`name,url\n${rows.join('\n').replaceAll(',', ',https://gov.example')}`));
  const paths = ['/news/1.html', '/farm/2024/1.html', '/water/1.html', '/x/list/1.html'];
  expect(paths.map((path) => seedNameAt(names, new URL(path, 'https://gov.example')))).toEqual([
    'City',
    'Farming',
    'Water',
    undefined,
  ]);
});

test.each([
  'name,url\n#N/A,https://a.example/\n# Old,https://old.example/\nB,https://b.example/',
  '#REF!\thttps://a.example/\n#N/A\thttps://b.example/',
  'url\nhttps://a.example/\n#N/A\nhttps://b.example/',
])("a spreadsheet's error value is an empty cell, and starts no comment, in %j", (list) => {
  using space = workspace();
  space.write('sites.csv', list);
  const { seedUrls } = loadProjectFile(space.write('news.yaml', 'name: news\nseeds: sites.csv'));
  expect(seedUrls).toEqual(['https://a.example/', 'https://b.example/']);
});
