package text

import (
	"regexp"
	"strings"
	"sync"
)

// This file is the one place that knows what a secret looks like.

// A secretForm is one way in which a secret is written: a fixed start, and what follows it.
type secretForm struct {
	kind  string
	start string // most texts lack it, and are spared the pattern
	whole func() *regexp.Regexp

	// standsIn reports whether what was found only shows where a secret would go. It is nil for a token.
	standsIn func(found, after string) bool
}

// token returns a form for each of the starts, parted by spaces. All of a token is secret, its start included.
func token(kind, starts, rest string) (forms []secretForm) {
	for start := range strings.FieldsSeq(starts) {
		forms = append(forms, secretForm{kind: kind, start: start, whole: LazyRegexp("(" + regexp.QuoteMeta(start) + rest + ")")})
	}
	return forms
}

// within returns a form in which only the pattern's one group is secret, unless that is a stand-in.
func within(kind, start, pattern string) []secretForm {
	return []secretForm{{kind, start, LazyRegexp(pattern), isStandIn}}
}

const (
	urlPassword = "a URL with a password"
	apiKey      = "an API key"

	inAddress = "[^\\s\"'`<>]" // a character that does not end an address
	parameter = `(?i:password|passwd|pwd|(?:client_)?secret|(?:access_|private_|auth_)?token|api_?key|accountkey|sig)=` +
		"([^\\s\"'`<>&;]*[^\\s\"'`<>&;.,)])"
)

// Keywords and triggers are stored in lower case, so a secret that survives that is listed both ways.
var secretForms = sync.OnceValue(func() (all []secretForm) {
	for _, forms := range [][]secretForm{
		token("a private key", "-----BEGIN -----begin", `(?i: [A-Z0-9 ]*PRIVATE KEY)(?s:.*?-----END[A-Z0-9 ]*-*|[A-Z ]*-*(?:(?:\s|\\[nr])*[A-Za-z0-9+/=]{16,})*)`),
		token("a private key", "AGE-SECRET-KEY-1 age-secret-key-1", `\w{20,}`),
		token("an AWS access key", "AKIA ASIA akia asia", `[A-Za-z0-9]{16}\b`),
		token("a GitHub or GitLab token", "ghp_ gho_ ghu_ ghs_ ghr_", `[A-Za-z0-9]{30,}`),
		token("a GitHub or GitLab token", "github_pat_", `\w{30,}`),
		token("a GitHub or GitLab token", "glpat- glrt- gldt- glptt-", `[\w-]{20,}(?:\.\w+)*`),
		token("a Slack token", "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", `\d[\w-]{9,}`),
		token("a Slack token", "hooks.slack.com/services/", `T\w+/B\w+/\w+`),
		token(apiKey, "sk-", `(?:(?:ant|proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z0-9]{20,})`),
		token(apiKey, "sk_live_ rk_live_ whsec_", `\w{16,}`),
		token(apiKey, "AIza aiza", `[\w-]{35,}`),
		token(apiKey, "npm_ hf_ shpat_ dop_v1_", `[A-Za-z0-9]{30,}`),
		token(apiKey, "pypi-Ag ya29. hvs.", `[\w-]{40,}`),
		token(apiKey, "GOCSPX- dckr_pat_", `[\w-]{24,}`),
		token(apiKey, "SG.", `[\w-]{22}\.[\w-]{40,}`),
		token("a signed web token", "eyJ", `[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}`),
		within("a bearer token", "Bearer ", `Bearer ([\w.~+/-]{12,}\d[\w.~+/-]{8,}=*)`),
		within(urlPassword, "://", `://[^\s/:"<>\[]*:([^\s/"<>]+|[^\s/@"<>]*[^\s\d/@"<>][^\s/@"<>]*/[^\s@"<>]*)@`),
		within("a URL with a token", "://", `://([A-Za-z0-9_-]{32,})(?::[^\s/@]*)?@`),
		within(urlPassword, "?", `\?`+parameter),
		within(urlPassword, "&", `&(?:amp;)?`+parameter),
		within(urlPassword, ";", `;`+parameter),
		within(urlPassword, "jdbc:oracle:", `jdbc:oracle:\w+:\w+/(`+inAddress+`+)@`),
		within(urlPassword, "@tcp(", `\w:([^\s:"'/]+)@tcp\(`),
	} {
		all = append(all, forms...)
	}
	return all
})

// standIn matches what people write in a secret's place.
var standIn = LazyRegexp(`^(?:` + strings.Join([]string{
	`\$[A-Za-z_]\w*$|\$env:|\$\d$|\$?\$?[{(]|#\{|%\w+%$|%[sv(]|:\w+$|@\w+@$`,                   // a variable
	`['"+\\\[?]|\.[*+.]|\*|…|[xX]+$`,                                                           // code, a pattern or a blank
	`(?i:(?:your|my|the|db|user)?[_-]?(?:pass(?:word|wd)?|pwd?|secret|token|key|redacted))$`,   // a word that names it
	`[A-Z_]*_(?:PASS|PASSWORD|PWD|SECRET|TOKEN|KEY)(?:_HERE)?$|(?i:true|false|null|none|nil)$`, // a setting's name, or no value
	`[A-Za-z_][\w.]*[(\[]|(?:process\.env|os\.environ|env|self|this|settings|config|var)\.`,    // an expression
	`\d+[?#]`, // a port, and an @ further on
}, "|") + `)`)

func isStandIn(found, after string) bool {
	return standIn().MatchString(found) || strings.HasPrefix(after, "@sha256:") // an image's tag and digest
}

// assigned matches a value that a line of code gives to a name such as DB_PASSWORD: in quotes, or alone at the line's end.
var assigned = secretForm{standsIn: isStandIn, whole: LazyRegexp(`(?i)(?:password|passwd|pwd|secret|token|(?:api|access|secret|private)[_-]?key)` +
	`["'\]]*(?:\s*:\s*\w+)?\s*(?::=|=>|[:=])\s*(?:[a-z]?"([^"\s]{6,})"|[a-z]?'([^'\s]{6,})'|([^\s"'(),;]*\d[^\s"'(),;]{3,}|[^\s"'(),;]{5,}\d+)(?:\s|$))`)}

// credentials matches those of a repository's address. Over HTTP the user's name goes too, since it is often a token.
var credentials = LazyRegexp(`(?i)(https?://)[^\s/]*@|(https?://)[^\s/:@]*:\d*[^\s\d/@][^\s@]*@|(://[^\s/:@]*):[^\s/]*(@)`)

// WithoutCredentials returns s with every repository's address in a form that may be stored, and that git still takes.
func WithoutCredentials(s string) string { return credentials().ReplaceAllString(s, "$1$2$3$4") }
