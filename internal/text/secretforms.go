package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file is the one place that knows what a secret looks like.

// A secretForm is one way in which a secret is written.
type secretForm struct {
	kind    string
	cue     string                // most texts lack it, and are spared the pattern
	pattern func() *regexp.Regexp // its group is the secret
	isReal  func(candidate) bool  // and no stand-in or look-alike
}

// A candidate is what a form's pattern has found, and the text on either side.
type candidate struct{ before, value, after string }

// tokens returns a form for each of the starts, parted by spaces. All of a token is secret, its start included.
func tokens(kind, starts, rest string) (forms []secretForm) {
	for start := range strings.FieldsSeq(starts) {
		isReal := func(c candidate) bool { return beginsAWord(c) && !isPlainWords(c.value[len(start):]) }
		forms = append(forms, secretForm{kind, start, LazyRegexp("(" + regexp.QuoteMeta(start) + rest + ")"), isReal})
	}
	return forms
}

// parameters returns the forms of a name=value in an address.
func parameters(names string, isReal func(candidate) bool) (forms []secretForm) {
	for _, separator := range []string{"?", "&", ";", "#"} {
		pattern := regexp.QuoteMeta(separator) + `(?i:` + names + `)=` + parameterValue
		forms = append(forms, secretForm{urlPassword, separator, LazyRegexp(pattern), isReal})
	}
	return forms
}

const (
	privateKey  = "a private key"
	forgeToken  = "a GitHub or GitLab token"
	apiKey      = "an API key"
	urlPassword = "a URL with a password"

	keyBody        = `(?s:.*?-----END[A-Z0-9 ]*-*|[A-Z ]*-*(?:(?:\s|\\[nr])*[A-Za-z0-9+/=]{16,})*)`
	parameterValue = "([^\\s\"'`<>&;]*[^\\s\"'`<>&;.,)])"
	urlUser        = `(?:\{[^}\s]*\}|[^\s/:"<>\[{])*`
	connectionKey  = `(?i:server|data source|host|user id|uid|user|database|dbname)=`
)

// Keywords and triggers are stored in lower case, so a secret that survives that is listed both ways.
var secretForms = sync.OnceValue(func() []secretForm {
	return slices.Concat(
		tokens(privateKey, "-----BEGIN -----begin", `(?i: [A-Z0-9 ]*PRIVATE KEY)`+keyBody),
		tokens(privateKey, "AGE-SECRET-KEY-1 age-secret-key-1", `\w{20,}`),
		tokens("an AWS access key", "AKIA ASIA akia asia", `[A-Za-z0-9]{16}\b`),
		tokens(forgeToken, "ghp_ gho_ ghu_ ghs_ ghr_", `[A-Za-z0-9]{30,}`),
		tokens(forgeToken, "github_pat_", `\w{30,}`),
		tokens(forgeToken, "glpat- glrt- gldt- glptt-", `[\w-]{20,}(?:\.\w+)*`),
		tokens("a Slack token", "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", `\d[\w-]{9,}`),
		tokens("a Slack token", "hooks.slack.com/services/", `T\w+/B\w+/\w+`),
		tokens(apiKey, "sk-", `(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})`),
		tokens(apiKey, "sk_live_ rk_live_ whsec_", `\w{16,}`),
		tokens(apiKey, "AIza aiza", `[\w-]{35,}`),
		tokens(apiKey, "npm_ hf_ shpat_ dop_v1_", `[A-Za-z0-9]{30,}`),
		tokens(apiKey, "pypi-Ag ya29. hvs.", `[\w-]{40,}`),
		tokens(apiKey, "GOCSPX- dckr_pat_", `[\w-]{24,}`),
		tokens(apiKey, "SG.", `[\w-]{22}\.[\w-]{40,}`),
		tokens("a signed web token", "eyJ", `[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}`),
		parameters(`\w*password|passwd|pwd`, isPasswordValue),
		parameters(`(?:client_)?secret|(?:access|refresh|id|auth|private|api)?[_-]?token|(?:api|account)[_-]?key|sig`, isTokenValue),
		[]secretForm{
			{"a bearer token", "Bearer ", LazyRegexp(`Bearer ([\w.~+/-]{20,}=*)`), isTokenValue},
			{urlPassword, "://", LazyRegexp(`://` + urlUser + `:([^\s/"<>]+|[^\s@"<>]+)@`), isURLPassword},
			{"a URL with a token", "://", LazyRegexp(`://([\w-]{32,})(?::[^\s/@]*)?@`), isTokenValue},
			{urlPassword, "@", LazyRegexp(`:([^\s:"'/]+)@(?:tcp\(|[\w.-]+:\d+/)`), isPassword},
			{urlPassword, "jdbc:oracle:", LazyRegexp(`jdbc:oracle:\w+:\w+/([^\s"']+)@`), isPassword},
			{urlPassword, "assword=", LazyRegexp(connectionKey + `[^;,\s]+[; ] ?[Pp]assword=` + parameterValue), isPasswordValue},
			{urlPassword, "assword=", LazyRegexp(`assword=` + parameterValue + `; ?` + connectionKey), isPasswordValue},
		})
})

// assigned is the start of a line of code that gives a value to a name, in any language and in escaped JSON.
const assigned = `[\\"'\]]*(?:\s*:\s*\w+)?\s*(?::=|=>|[:=])\s*`

// guesses are the forms that are hidden in a quoted line, and never refused.
var guesses = []secretForm{
	{pattern: LazyRegexp(`(?i:password|passwd|pwd)` + assigned + `[a-z\\]?(?:"([^"]{3,}[^"\\])\\?"|'([^']{4,})')`), isReal: isPassword},
	{pattern: LazyRegexp(`(?i:password|passwd|pwd)` + assigned + `([^\s"'(),;]{8,})(?:;|\s+#|\s*$)`), isReal: isBarePassword},
	{pattern: LazyRegexp(`(?i:secret|token|(?:api|access|secret|private)[_-]?key(?:_base)?)` + assigned + `[a-z\\]?["']([^"'\s\\]{6,})\\?["']`), isReal: isPassword},
	{pattern: LazyRegexp(`(?i:secret|token|(?:api|access|secret|private)[_-]?key(?:_base)?)` + assigned + `([^\s"'(),;]{16,})`), isReal: isTokenValue},
	{pattern: LazyRegexp(`^\s*(MII[A-Za-z0-9+/]{61}|[A-Za-z0-9+/]{64})\s*$`), isReal: isKeyLine},
}

// credentials matches those of a repository's address. Over HTTP the user's name goes too, since it is often a token.
var credentials = LazyRegexp(`(?i)(https?://)[^\s/]*@|(https?://)[^\s/:@]*:\d*[^\s\d/@][^\s@]*@|(://[^\s/:@]*):[^\s/]*(@)`)

// WithoutCredentials returns s with every repository's address in a form that may be stored, and that git still takes.
func WithoutCredentials(s string) string { return credentials().ReplaceAllString(s, "$1$2$3$4") }
