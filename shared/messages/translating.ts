// Why a translation failed.
import { type Catalog, speakerOf } from './wording.ts';

export const TRANSLATING = {
  'amazon-throttled': ['there were too many requests', '请求过多'],
  'amazon-text-refused': ['it does not take this text', '它不接受这段文字'],
  'language-unsupported': ['the language is not supported', '不支持该语言'],
  'amazon-language-unknown': [
    'it cannot tell the language. Set translate.from',
    '它无法判断语言，请设置 translate.from',
  ],
  'amazon-denied': [
    'allow translate:TranslateText and comprehend:DetectDominantLanguage',
    '请授予 translate:TranslateText 和 comprehend:DetectDominantLanguage 权限',
  ],
  'amazon-credentials': ['check the AWS credentials', '请检查 AWS 凭证'],
  'amazon-silent': ['it did not answer', '它没有响应'],
  'amazon-no-region': ['Amazon Translate needs a region. Set AWS_REGION.', '亚马逊翻译需要区域，请设置 AWS_REGION。'],
  'baidu-timeout': ['the request timed out', '请求超时'],
  'baidu-internal': ['it had an internal fault', '系统内部错误'],
  'baidu-throttled': [
    'there were too many requests. Check that translate.tier is the tier of the account',
    '请求过多，请检查 translate.tier 是否与账户的版本一致',
  ],
  'baidu-long-texts': ['long texts came too often', '长文本请求过于频繁'],
  'baidu-field-missing': ['a field was missing', '缺少必填参数'],
  'baidu-content-refused': ['it refuses this content', '它拒绝翻译这段内容'],
  'baidu-app-unknown': ['the app id is unknown. Check BAIDU_APP_ID', 'APP ID 无效，请检查 BAIDU_APP_ID'],
  'baidu-signature': ['the signature is wrong. Check BAIDU_SECRET', '签名错误，请检查 BAIDU_SECRET'],
  'baidu-switched-off': [
    'the service is switched off. Turn it on in the Baidu console',
    '服务已关闭，请在百度翻译的管理控制台开启',
  ],
  'baidu-unverified': [
    'the account has not passed verification. Complete it in the Baidu console',
    '账户未通过认证，请在百度翻译的管理控制台完成认证',
  ],
  'baidu-no-balance': ['the account has no balance. Top it up', '账户余额不足，请充值'],
  'baidu-ip-unlisted': [
    "this IP address is not on the account's allow-list. Add it, or empty the list",
    '此 IP 地址不在账户的允许列表中，请添加它或清空列表',
  ],
  'baidu-ip-banned': [
    'this IP address is banned until tomorrow. Use one app id from one fixed address',
    '此 IP 地址今天已被封禁，请只在一个固定地址上使用一个 APP ID',
  ],
  'baidu-foreign-answer': ["The answer is not one of Baidu's.", '收到的不是百度翻译的响应。'],
  'baidu-undocumented': ['an undocumented error', '文档中未说明的错误'],
  'baidu-failed': ['Baidu answered {code}: {cause}.', '百度翻译返回 {code}：{cause}。'],
  'baidu-no-key': [
    'Baidu needs a key. Set BAIDU_APP_ID and BAIDU_SECRET.',
    '百度翻译需要密钥，请设置 BAIDU_APP_ID 和 BAIDU_SECRET。',
  ],
  'translation-stopped': [
    'Translation stopped. {cause} Then run `nuthatch translate {project}`.',
    '翻译已停止。{cause}然后重新翻译项目 {project}。',
  ],
  'kept-failing': ['{cause} It kept failing.', '{cause}多次尝试均告失败。'],
  'characters-spent': [
    'The budget of {limit} characters is spent; translate.maxCharacters sets it.',
    '{limit} 个字符的翻译额度已用完，该额度由 translate.maxCharacters 设置。',
  ],
  'translation-empty': ['The provider returned nothing.', '翻译服务没有返回任何内容。'],
  'amazon-failed': ['Amazon Translate failed with {name}: {cause}.', '亚马逊翻译返回 {name}：{cause}。'],
  'amazon-cannot-detect': [
    'Amazon Translate cannot detect a language in {region}. Set translate.from.',
    '亚马逊翻译在 {region} 不能检测语言，请设置 translate.from。',
  ],
} as const satisfies Catalog;

export const say = speakerOf(TRANSLATING);
