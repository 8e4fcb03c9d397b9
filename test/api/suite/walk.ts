import { expect, test } from 'vitest';
import { ROUTES } from '../../../shared/api/routes.ts';
import { page, serve, silence, typed } from '../../support/site.ts';
import { clientOf, PASSWORD, userAt } from '../client.ts';

/** Every route, with those that take something away last. */
const LAST = [
  'deleteUser',
  'dismissPage',
  'deleteRecord',
  'unbindRule',
  'deleteRule',
  'deleteProject',
  'changePassword',
  'signOut',
];
/** A release cannot be made during the run that the walk starts, and a deletion withdraws the prepared download. */
const FIRST = ['startRelease', 'downloadExport'];
const placeOf = (name) => (FIRST.includes(name) ? -2 : LAST.indexOf(name));
const NAMES = Object.keys(ROUTES).sort((a, b) => placeOf(a) - placeOf(b));
const OF_A_PROJECT = NAMES.filter((name) => ROUTES[name].path.includes(':project'));
const OWNERS_ONLY = ['editProject', 'deleteProject', 'setSchedule', 'cancelSchedule', 'setMember', 'removeMember'];
const ROLES = { viewer: 'viewer', editor: 'editor', partner: 'owner', leaver: 'owner' };
/** Nobody else may learn anything of the project. */
const MEMBERS = ['viewer', 'editor', 'partner', 'admin'];

export function walkTests(apiHost) {
  test('every route, as a stranger, another user, a member in each role, one just removed, and an administrator', async () => {
    await using site = await serve({
      '/': `${page('Private title')}<h1>Private heading</h1><audio src="/a.wav"></audio><a href="/shut">Shut</a>`,
      '/shut': (_, response) => response.writeHead(403).end(),
      '/a.wav': typed('audio/wav', silence(20)),
    });
    const owner = await userAt(apiHost, 'owner');
    const other = await userAt(apiHost, 'other');
    const admin = await userAt(apiHost, 'chief', 'admin');
    await userAt(apiHost, 'spare');
    const [viewer, editor, partner, leaver] = await Promise.all(
      ['viewer', 'editor', 'partner', 'leaver'].map((username) => userAt(apiHost, username)),
    );

    /** Crawls a project with a member in each role, and gives the function that walks it. `author` has a rule. */
    async function walkOf(project, author) {
      const settings = { name: project, kind: 'audio', seeds: [site.url], politeness: { delayMs: 0 } };
      await owner.crawl(settings);
      await owner.download(project, 'csv');
      for (const [username, role] of Object.entries(ROLES)) await owner.setMember({ project, username }, { role });
      const rule = `${project}-rule`;
      await author.addRule({}, { name: rule, rule: { css: 'h1' }, field: 'place' });
      const [row] = (await owner.listRecords({ project })).items;
      const ids = {
        records: row.record.id,
        pages: (await owner.listPages({ project })).items[0].id,
        runs: (await owner.getProgress({ project })).run,
      };
      const bodies = {
        setMember: { role: 'viewer' },
        signIn: { username: 'spare', password: PASSWORD },
        changePassword: { current: PASSWORD, password: PASSWORD },
        addToken: { name: 'walk' },
        addUser: { username: 'added', password: PASSWORD },
        addProject: { settings: { seeds: [site.url] } },
        tryPage: { settings: { seeds: [`${site.url}a.wav`], politeness: { delayMs: 0 } } },
        editProject: { settings },
        setSchedule: { every: '1d', start: '2099-01-01' },
        startRun: { action: 'download' },
        editRecord: { version: row.version, fields: { title: 'Edited' } },
        uploadPicture: 'GIF89a, and no more of it',
        deleteRecords: { ids: ['0'] },
        bindRule: { name: rule },
        learnRules: { fields: { place: 'Private heading' } },
        adoptRules: { rules: [] },
        startRelease: { tag: 'v1' },
      };

      return async function statusesOf(client, who, names = NAMES) {
        const statuses = {};
        for (const name of names) {
          const { path, body } = ROUTES[name];
          const group = /(\w+)\/:id/.exec(path)?.[1];
          const id =
            group === 'tokens'
              ? ((await client.ask('listTokens')).json.items?.at(-1).id ?? '0')
              : (ids[group] ?? ids.pages);
          const format = name === 'startExport' ? 'jsonl' : 'csv';
          const all = {
            project,
            id,
            format,
            code: 'pages-failing',
            rule,
            field: 'place',
            username: 'spare',
          };
          const params = Object.fromEntries(Object.entries(all).filter(([key]) => path.includes(`:${key}`)));
          if (name === 'diffReleases') params.from = 'current';
          const sent =
            name === 'addRule' ? { name: `rule-of-${who}`, rule: { css: 'p' } } : (bodies[name] ?? (body && {}));
          const { status, text } = await client.ask(name, params, sent);
          if (!MEMBERS.includes(who)) expect(text, name).not.toMatch(/private(?!-address| network)/i);
          statuses[name] = status;
        }
        return statuses;
      };
    }
    const success = ({ status, response }) => status ?? (response ? 200 : 204);
    const expected = (statusOf, names = NAMES) =>
      Object.fromEntries(names.map((name) => [name, statusOf(ROUTES[name], name)]));
    const isGone = (project) => async () => (await owner.ask('getProject', { project })).status === 404;

    const project = 'private-project';
    const statusesOf = await walkOf(project, owner);
    expect(await leaver.listRecords({ project })).toMatchObject({ items: [{}] });
    await owner.removeMember({ project, username: 'leaver' });
    const views = ['getProject', 'listRecords', 'listBindings', 'listExports', 'listMembers', 'listReleases'];
    const ownersView = (names) => Promise.all(names.map((name) => owner[name]({ project })));
    const before = await ownersView(views);

    expect(await statusesOf(clientOf(apiHost), 'stranger')).toEqual(
      expected(({ access }) => (access === 'public' ? 200 : 401)),
    );
    const changing = NAMES.filter((name) => ROUTES[name].method !== 'GET' && name !== 'signIn');
    expect(await statusesOf(clientOf(apiHost, { cookie: admin.headers.cookie }), 'forger', changing)).toEqual(
      expected(() => 403, changing),
    );
    const asOutsider = (route) =>
      route.access === 'admin' ? 403 : /:project|:rule/.test(route.path) ? 404 : success(route);
    expect(await statusesOf(other.byToken, 'other')).toEqual(expected(asOutsider));
    const listing = [...OF_A_PROJECT, 'listProjects', 'listRules'];
    expect(await statusesOf(leaver, 'leaver', listing)).toEqual(expected(asOutsider, listing));
    expect(await ownersView(views)).toEqual(before);

    const asViewer = (route, name) => (route.method === 'GET' || name === 'startExport' ? success(route) : 403);
    expect(await statusesOf(viewer, 'viewer', OF_A_PROJECT)).toEqual(expected(asViewer, OF_A_PROJECT));
    const kept = views.filter((name) => name !== 'listExports');
    expect(await ownersView(kept)).toEqual(before.filter((_, at) => kept.includes(views[at])));

    expect(await (await walkOf('edited', editor))(editor, 'editor', OF_A_PROJECT)).toEqual(
      expected((route, name) => (OWNERS_ONLY.includes(name) ? 403 : success(route)), OF_A_PROJECT),
    );
    await owner.deleteProject({ project: 'edited' });
    expect(await (await walkOf('shared', partner))(partner, 'partner', OF_A_PROJECT)).toEqual(
      expected(success, OF_A_PROJECT),
    );
    expect(await statusesOf(admin.byToken, 'admin')).toEqual(expected(success));
    for (const name of [project, 'edited', 'shared']) await apiHost.until(isGone(name));
  });

  test('the kinds are listed in the order of the form, with their defaults filled in', async () => {
    const { items } = await (await userAt(apiHost, 'chooser')).listKinds();
    expect([items[0].name, items.at(-1).name]).toEqual(['article', 'page']);
    expect(items.at(-1)).toMatchObject({
      label: { en: 'Pages', zh: '网页' },
      records: { page: { preview: 'document', titleFields: ['title'], hasChildren: false } },
      form: [],
    });
  });

  test('the OpenAPI document describes every route', async () => {
    const { openapi, paths } = await (await fetch(`${apiHost.url}api/openapi.json`)).json();
    const operations = Object.values(paths).flatMap(Object.values);
    expect([openapi, operations.map(({ operationId }) => operationId).sort()]).toEqual(['3.1.0', NAMES.toSorted()]);
    expect(paths['/api/projects/{project}/records/{id}'].patch).toMatchObject({
      parameters: [{ name: 'project' }, { name: 'id' }],
      requestBody: { content: { 'application/json': { schema: { required: ['version'] } } } },
    });
  });

  test('the pages are served under a policy that allows no other host', async () => {
    const response = await fetch(apiHost.url);
    const policy = response.headers.get('content-security-policy');
    expect(await response.text()).toContain('app.js');
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'$/);
    expect([...new Set(policy.match(/\*|https?:[^\s;]*/g))]).toEqual(apiHost.stack ? [apiHost.stack.gateway.url] : []);
    const script = await fetch(`${apiHost.url}app.js`);
    expect(script.headers.get('content-type')).toMatch(/^text\/javascript/);
    const again = await fetch(script.url, { headers: { 'if-none-match': script.headers.get('etag') } });
    expect([again.status, (await fetch(`${apiHost.url}format.json`)).status]).toEqual([304, 404]);
  });
}
