/** The words by which forum software names the parts of a page, and labels them for readers. */

/** Matches whole words of a box's names, which are in lower case and parted by hyphens and spaces. */
const named = (words: string): RegExp => new RegExp(`(?<![a-z])(?:${words})(?![a-z])`);

const POST_BODY =
  'post-?(?:body|text|content|message|entry)|(?:message|msg|comment|reply|answer|question)-?(?:body|text|content)|' +
  'bb-?(?:wrapper|code(?!-))|cooked|t-f|t-msgfont|commtext';
const ANY_BODY = '(?:topic|thread|entry|user|article)-?(?:body|text|content)|markdown|prose|rich-?text';
const NOT_ITS_EDGE = '(?!-(?:head|foot|top|bottom|meta|info|title|action|author|date))';

export const NAMES = {
  /** The text of a post, and any text that somebody wrote. */
  postBody: named(`(?:${POST_BODY})${NOT_ITS_EDGE}`),
  body: named(`(?:${POST_BODY}|${ANY_BODY})${NOT_ITS_EDGE}`),
  vagueBody: named('body|text|txt|content|message|msg'),
  post: named('post|posts|postbit|message|comment|reply|answer|question|floor'),
  replies: named('replies|comments|answers|responses|posts|(?:reply|comment|post)-?(?:list|stream)'),
  loading: named('(?:ajax|pre)?-?loader|loading|spinner|加载中'),
  signature: named('signature|signatures|sig|sign|signatur|usersig|postsig'),
  /** What software adds around a post's text. */
  trimming: named(
    'last-?edit(?:ed)?|edit(?:ed)?-?(?:by|note|reason|info|message)|edited|revision-?log|pstatus|notice|reactions?|reactions-bar|likes?|thanks|share|sharing|' +
      'buttons|actions?|controls|toolbar|votes?|voting|rating|tags|ads?|advert\\w*|(?:expand|shrink)-?link|attach-nopermission|aimg-tip|sr-only|visually-?hidden|screen-reader',
  ),
  attachments: named('attach\\w*|pattl|tattl|ignore-js-op'),
  quote: named('quote|quoted|quotebox|quotecontent|quoteheader|quotetitle|blockquote|citation|zitat'),
  author: named(
    'author|authi|user-?name|nick(?:name)?|poster|creator|display-?name|member-?name|screen-?name|pseudo|byline|who',
  ),
  vagueAuthor: named('user|name|member|profile|by|owner|uname'),
  notAuthor: named(
    'mention|avatar|rank|badge\\w*|reputation|user-?title|group|role|status|location|edit\\w*|like\\w*|reaction\\w*|reply-?to|parent',
  ),
  date: named('date|time|timestamp|posted|created|published|age|ago|postdate|datetime|authorposton'),
  otherDate: named('join\\w*|regist\\w*|since|edit\\w*|modified|updated|last\\w*|seen|extras|stats'),
  aside: named(
    'sidebar|side-?bar|related|similar|recommend\\w*|suggested(?!-answer)|notices|trending|popular|widget|navbar|navigation|mainmenu|dropdown|jumpbox|modal|popup|cookie\\w*|' +
      'site-?(?:footer|header)|page-?footer|footer',
  ),
  crumbs: named('bread-?crumbs?|crumbs?|navbits?|navlinks|linktree|navigate-section|trail|pt'),
  pager: named('pag(?:er|ers|ing|ination|inator|es|enav|elinks?|elist)|page-?(?:nav|numbers?|links?|list)|pgs?'),
  rating: named('rat(?:e|ing)s?|stars?|vot(?:e|es|ing)'),
  row: named('row|item|node|threadbit|forumbit'),
  /** A figure in a row that counts neither posts nor views. */
  otherCount: named('voices?|votes?|likes?|participants?'),
  board: named('category|(?:forum|board|node|category)-?(?:name|label)'),
  subBoard: named('sub-?(?:forum|board|node|categor)\\w*|child-?(?:forum|board)s?'),
  pinned: named('stick\\w*|pinned|pin|announce\\w*|global'),
  latest: named('last-?post\\w*|last-?(?:topic|thread|reply|subject)|latest\\w*|recent\\w*|node-extra'),
};

export const LABELS = {
  otherDate:
    /(join|regist|since|dabei|seit|inscri|edit|modifi|bearbeit|geändert|updated|last (seen|active|visit|login|online)|注册|註冊|加入|最后登录|编辑|編輯|登録)[^\d]{0,24}$/i,
  editDate: /(\b(edited|modified|updated|revised|modifié|bearbeitet|geändert)|编辑|編輯)[^\d]{0,24}$/i,
  /** What a page says to guests under its posts. */
  toGuests:
    /^(?:you (?:must|need to|have to)|please) (?:be )?(?:log|sign)(?:ged|ed)?[ -]?(?:in|up)\b.{0,80}\b(?:reply|post|comment|join|answer)|^您?需要登录后才/i,
  postDate: /(post|wrote|said|asked|answered|replied|commented|verfasst|publié|发表|發表|发布|投稿)[^\d]{0,12}$/i,
  by: /(?:^|[\s(])(?:(?:by|von|par)[\s:]|from:|author:|作者[:：]?|发信人[:：]|投稿者[:：]?|名前[:：])\s*([^\s,|·»()][^,|·»()]{0,39}?)(?=\s+(?:on|at|am|le|in)\s|\s*[,|·»(]|\s+[-–—]\s|\s+\d|\s*$)/i,
  action:
    /^\W*(reply|quote|edit|delete|report|share|print|like|permalink|rss|link|source|top|log ?in|sign ?(in|up)|register|profile|(view|show) .*|send .*|pm|e-?mail|www|website|follow|ignore|offline|online|antworten|zitieren|melden|répondre|citer|anmelden|registrieren|connexion|responder|citar|entrar|iniciar sesión|rispondi|cita|accedi|inloggen|citeer|odpowiedz|cytuj|zaloguj(?: się)?|ответить|цитата|цитировать|вход|войти|регистрация|回复|回覆|引用|举报|编辑|只看该作者|发消息|加好友|收藏|登录|注册|楼主|沙发|板凳|地板)\W*$/i,
  answer:
    /^\W*(reply|quote|antworten|zitieren|répondre|citer|responder|citar|rispondi|cita|citeer|odpowiedz|cytuj|ответить|цитата|цитировать|回复|回覆|引用|楼主|#1|1[楼樓#])\W*$/i,
  pinned:
    /^\W*(sticky|pinned|announcements?|global announcement|wichtig|angepinnt|épinglé|post-it|annonces?)\s*($|[:\])】]|topic|thread)|^\W*(全局|分类|本版)?(置顶|置頂|固顶|固頂|公告)|📌/i,
  replies:
    /repl(?:y|ies)|answers?|comments?|responses?|antworten|réponses?|respuestas|respostas|risposte|reacties|odpowiedzi|ответ(?:ы|ов|а)?|回复|回覆|回應|回帖|评论|返信/i,
  posts: /posts?|messages?|beiträge|mensajes|mensagens|messaggi|berichten|posty|сообщени[йяе]|帖子|帖数/i,
  views:
    /views?|reads?|hits|aufrufe|zugriffe|vues?|affichages|visitas|vistas|visite|weergaves|odsłony|просмотр(?:ы|ов|а)?|查看|浏览|瀏覽|点击|阅读|人气|閲覧/i,
  threads:
    /topics?|threads?|discussions|themen|sujets|temas|tópicos|argomenti|onderwerpen|tematy|темы|主题|主題|トピック/i,
  forum: /forum|foro\b|communit|discuss|message ?board|\bboards?\b|\bbbs\b|论坛|論壇|社区|討論|讨论|版块|掲示板/i,
};
