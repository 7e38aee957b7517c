package text

import "strings"

// This file tells a secret from what people write in its place, and from what only looks like one.

var (
	variable = LazyRegexp(`^(?:\$[A-Za-z_]\w*$|\$env:|\$\d$|\$?\$?\{|\$\(|#\{|%\w+%$|%[sv]$|%\(|:\w+$|@\w+@$|')`)

	// blankOrPattern matches a value that was struck out, or the start of a regular expression for one.
	blankOrPattern = LazyRegexp(`^(?:[*xX.…?]+$|\(?(?:\\[A-Za-z]|\[\^|\[\w-\w|\[\\|\.[*+]|\?:)|\[\w+\]$)`)

	// namingWords matches a value such as "password", YOUR_API_KEY or DB_PASS.
	namingWords = LazyRegexp(`^(?:(?i:[_-]?(?:your|my|the|db|user|api|here|pass|password|passwd|pwd?|secret|token|key|redacted))+` +
		`|[A-Z_]+_(?:PASS|PASSWORD|PWD|SECRET|TOKEN|KEY))$`)

	// expression matches code that works a value out.
	expression = LazyRegexp(`^(?:[=|$+]|(?i:true|false|null|none|nil|undefined)$|[A-Za-z_][A-Za-z_.]*[(\[]|(?:process|os|env|self|this|settings|config|var)\.)`)

	portThenPath = LazyRegexp(`^(?:\d+|\$\{?\w+\}?)[/?#]`)
	hostThenPort = LazyRegexp(`(?:https?://[^/]*|://localhost|://[^/]*\.[^/]*):$`)
	endsInEscape = LazyRegexp(`(?:\\[nrt]|%[0-9A-Fa-f]{2})$`)
)

func isPassword(c candidate) bool {
	isDigest := strings.HasPrefix(c.after, "@sha256:") // of an image, after its tag
	return !isDigest && !variable().MatchString(c.value) && !blankOrPattern().MatchString(c.value) && !namingWords().MatchString(c.value)
}

// isURLPassword also turns away an address whose @ lies in its path, as in localhost:5173/@vite or git@host:org/repo@v1.
func isURLPassword(c candidate) bool {
	const longestHost = 300
	near := c.before[max(0, len(c.before)-longestHost):]
	user := near[strings.LastIndex(near, "/")+1:]
	isPort := portThenPath().MatchString(c.value) && hostThenPort().MatchString(near)
	isPath := strings.Contains(user, "@") && strings.Contains(c.value, "/")
	return !isPort && !isPath && isPassword(c)
}

// isPasswordValue is for what follows "password=", which may be code.
func isPasswordValue(c candidate) bool { return isPassword(c) && !expression().MatchString(c.value) }

// isTokenValue is for what follows a name such as "token", which has harmless meanings too.
func isTokenValue(c candidate) bool {
	const shortest = 8
	hasDigit, hasLetter := strings.ContainsAny(c.value, "0123456789"), strings.ToLower(c.value) != strings.ToUpper(c.value)
	return len(c.value) >= shortest && hasDigit && hasLetter && isPasswordValue(c)
}

// isBarePassword turns away the name of a variable or a type, as in "password: SecretStr".
func isBarePassword(c candidate) bool {
	lower := strings.ToLower(c.value)
	return isPasswordValue(c) && !strings.Contains(lower, "pass") && !strings.Contains(lower, "str")
}

// isKeyLine tells a line of a key's body from a hash, which has one case.
func isKeyLine(c candidate) bool {
	return c.value != strings.ToLower(c.value) && c.value != strings.ToUpper(c.value)
}

// isPlainWords reports whether what follows a token's start is a name, as in sk-admin-dashboard-page, or a row of x.
func isPlainWords(rest string) bool {
	return strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz-") == "" && strings.Count(rest, "-") > 2 || strings.Trim(rest, "xX") == ""
}

// beginsAWord tells the start of a token from the middle of a word, such as the "sk-" of "task-". An escape such as \n or %3D is no word.
func beginsAWord(c candidate) bool {
	isAlphanumeric := func(b byte) bool { return b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' }
	end := len(c.before)
	return end == 0 || !isAlphanumeric(c.value[0]) || !isAlphanumeric(c.before[end-1]) || endsInEscape().MatchString(c.before[max(0, end-len("%3D")):])
}
