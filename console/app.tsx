import { useEffect, useRef, useState } from 'preact/hooks';
import { Account } from './accounts/account.tsx';
import { SignIn, SignInAgain } from './accounts/sign-in.tsx';
import { Users } from './accounts/users.tsx';
import { api, sessionEvents } from './api/client.ts';
import type { User } from './api/types.ts';
import { useLoad } from './api/use-load.ts';
import { setKinds } from './kinds.ts';
import { chooseLanguage, type Language, language, t } from './language.ts';
import { ProjectScreen } from './project.tsx';
import { ProjectList } from './projects/list.tsx';
import { NewProject } from './projects/new.tsx';
import { type Address, go, href, useAddress } from './router.ts';
import { RuleLibrary } from './rules/library.tsx';
import { Button } from './ui/button.tsx';
import { Loaded, NotFound } from './ui/states.tsx';
import { Toasts } from './ui/toasts.tsx';
import { mayDiscard } from './ui/unsaved.ts';

interface ScreenProps {
  address: Address;
  user: User;
  refresh(): unknown;
}

function Screen({ address: { path, query }, user, refresh }: ScreenProps) {
  const [section = 'projects', name, ...rest] = path;
  if (section === 'projects' && name) return <ProjectScreen key={name} name={name} address={{ path: rest, query }} />;
  if (section === 'projects') return <ProjectList me={user} />;
  if (section === 'new') return <NewProject />;
  if (section === 'rules') return <RuleLibrary />;
  if (section === 'account') return <Account user={user} refresh={refresh} />;
  if (section === 'users' && user.role === 'admin') return <Users me={user} refresh={refresh} />;
  return <NotFound />;
}

/** Screens read the kinds of dataset as they render, so those are loaded first. */
function SignedIn(props: ScreenProps) {
  const loaded = useLoad('kinds', async () => {
    const answer = await api('GET /kinds');
    setKinds(answer);
    return answer;
  });
  return <Loaded from={loaded}>{() => <Screen {...props} />}</Loaded>;
}

function Navigation({ user, section = 'projects' }: { user: User; section?: string }) {
  const sections = ['projects', 'rules', ...(user.role === 'admin' ? (['users'] as const) : []), 'account'] as const;
  return (
    <nav aria-label={t.nav.main}>
      {sections.map((name) => (
        <a
          key={name}
          href={href([name])}
          aria-current={name === (section === 'new' ? 'projects' : section) ? 'page' : undefined}
        >
          {t.nav[name]}
        </a>
      ))}
    </nav>
  );
}

export function App() {
  const address = useAddress();
  const session = useLoad('session', () => api('GET /session'));
  const [hasEnded, setEnded] = useState(false);
  const [, setLanguage] = useState(language);
  const main = useRef<HTMLElement>(null);
  const user = session.value?.user;

  const applyLanguage = (chosen: Language): void => {
    chooseLanguage(chosen);
    setLanguage(chosen);
  };
  const switchLanguage = async (): Promise<void> => {
    applyLanguage(language === 'en' ? 'zh' : 'en');
    if (user) await api('PATCH /me', { body: { language } });
  };
  const signOut = async (): Promise<void> => {
    if (!mayDiscard()) return;
    await api('DELETE /session');
    await session.reload();
    go([]);
  };
  const resume = async (): Promise<void> => {
    await session.reload();
    setEnded(false);
  };
  useEffect(() => sessionEvents.addEventListener('ended', () => setEnded(true)), []);
  useEffect(() => user?.language && applyLanguage(user.language), [user?.username]);
  useEffect(() => {
    if (!user) return;
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [address.path.join('/'), user?.username]);

  return (
    <>
      <button type="button" class="button unseen" onClick={() => main.current?.focus()}>
        {t.nav.skip}
      </button>
      <header class="bar">
        <div>
          <a class="brand" href={href([])}>
            <img src="icon.svg" alt="" width="30" height="30" />
            Nuthatch
          </a>
          {user && <Navigation user={user} section={address.path[0]} />}
          <div class="actions">
            <Button tone="quiet" onClick={switchLanguage}>
              <span lang={language === 'en' ? 'zh-CN' : 'en'}>{t.nav.otherLanguage}</span>
            </Button>
            {user && (
              <Button tone="quiet" onClick={signOut}>
                {t.nav.signOut}
              </Button>
            )}
          </div>
        </div>
      </header>
      <main ref={main} class="stack" tabIndex={-1}>
        <Loaded from={session}>
          {({ hasUsers }) =>
            user ? (
              <SignedIn key={user.username} address={address} user={user} refresh={session.reload} />
            ) : (
              <SignIn hasUsers={hasUsers} onSignedIn={resume} />
            )
          }
        </Loaded>
      </main>
      {user && hasEnded && <SignInAgain username={user.username} onSignedIn={resume} onClose={resume} />}
      <Toasts />
    </>
  );
}
