package store

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/multidim-go/multidim/internal/gitrepo"
	"github.com/multidim-go/multidim/internal/text"
)

type secretForm struct {
	name string
	form *regexp.Regexp
}

var secretForms = sync.OnceValue(func() []secretForm {
	return []secretForm{
		{"a private key", regexp.MustCompile(`(?i)-----BEGIN [A-Z0-9 ]*PRIVATE KEY|AGE-SECRET-KEY-1\w{20}`)},
		{"an AWS access key", regexp.MustCompile(`(?i)\b(AKIA|ASIA)[A-Z0-9]{16}\b`)},
		{"a GitHub or GitLab token", regexp.MustCompile(`\b(gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30}|glpat-[\w-]{20})`)},
		{"a Slack token", regexp.MustCompile(`\bxox[abeprs]-\d[\w-]{9}|hooks\.slack\.com/services/T\w+/B\w+/\w+`)},
		{"an API key", regexp.MustCompile(`\b(sk-(ant-|proj-)[\w-]{20}|sk-[A-Za-z0-9]{20}|[sr]k_live_\w{16}|(?i:AIza)[\w-]{35}|npm_[A-Za-z0-9]{36}|pypi-Ag[\w-]{40}|hf_[A-Za-z0-9]{30})`)},
		{"a signed web token", regexp.MustCompile(`\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10}`)},
		{"a URL with a password", regexp.MustCompile(`://[^\s/:@"]+:[^\s/@"<${*]*[0-9A-Z!#%^&+][^\s/@"<>{}]*@`)},
	}
})

// Secret names the kind of secret that s holds, or returns "". It never repeats the secret.
func Secret(s string) string {
	for _, secret := range secretForms() {
		if secret.form.MatchString(s) {
			return secret.name
		}
	}
	for _, marker := range strings.FieldsFunc(os.Getenv("MULTIDIM_MCP_EXTRA_FORBIDDEN"), func(r rune) bool { return r == ',' || r == '\n' }) {
		// A file holds a backslash or a quote escaped.
		unescaped := strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(s)
		marker = text.Fold(strings.TrimSpace(marker))
		if marker != "" && strings.Contains(text.Fold(s+"\n"+unescaped), marker) {
			return "a marker from MULTIDIM_MCP_EXTRA_FORBIDDEN"
		}
	}
	return ""
}

// newSecret names a secret that f adds to its old content. One that is already in history must not block retiring it.
func newSecret(old []byte, f gitrepo.File) string {
	if f.Data == nil || bytes.Equal(old, f.Data) || Secret(string(old)) != "" && Secret(addedLines(old, f.Data)) == "" {
		return ""
	}
	return Secret(f.Path + "\n" + string(f.Data))
}

func addedLines(old, now []byte) string {
	return strings.Join(slices.DeleteFunc(strings.Split(string(now), "\n"), func(line string) bool { return bytes.Contains(old, []byte(line)) }), "\n")
}
