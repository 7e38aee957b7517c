package text_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/text"
)

// The tokens are put together here, so that no scanner takes this file for a leak.
var body = strings.Repeat("a1B2", 10)

// secrets holds texts in which the part between « and » is secret.
var secrets = []string{
	"TOKEN = \"«ghp_" + body + "»\"",
	"MY_«ghp_" + body + "»",
	`first\n«github_pat_` + body + "»",
	"next=x%3D«sk-" + body + "»",
	"key «sk-proj-" + body + "» here",
	"«AKIA" + "IOSFODNN7ABCDEFG», then",
	"«akia" + "iosfodnn7abcdefg»",
	"«xoxb-" + "12345678901-" + body + "»",
	"«eyJ" + body + ".eyJ" + body + "." + body + "»",
	"Authorization: Bearer «" + body + "»",
	"a «-----BEGIN RSA PRIVATE" + " KEY-----\n" + body + "\nAB==\n-----END RSA PRIVATE KEY-----» b",
	"a «-----BEGIN PRIVATE" + " KEY-----\n" + body + "» and so on",
	"redis://:«Hunter22xyz»@cache.example.com:6379",
	"postgres://app:«correcthorsebattery»@db.example.com/app",
	"https://me:«p@ss»@example.com/a@b",
	"amqp://me:«ab/cd+ef»@example.com/",
	"smtp://me@example.com:«hunter22»@mail.example.com",
	"mongodb+srv://me:«1234567»@example.com",
	"https://«" + body + "»@example.com/a.git",
	"jdbc:postgresql://db.example.com/app?user=app&password=«Hunter22xyz», then",
	"https://example.com/?token=«abc123def»&page=2&api-key=«def456abc».",
	"Server=db;User Id=app;Password=«Hunter22xyz»;",
	"jdbc:oracle:thin:scott/«tiger»@db:1521:app",
	"app:«hunter22»@tcp(db:3306)/app",
	"app:«hunter22»@db:5432/app",
	"postgres://app:«+9fJk2LmQ8»@db", "postgres://app:«*9fJk2»@db", "postgres://app:«Xy7(kLm29q»@db", "postgres://app:«k9[Lm»@db",
	"postgres://app:«2024#Winter»@db", "postgres://app:«123/abcDEF9»@db", "postgres://${DB_USER:-app}:«hunter»@db",
	"Server=db; Password=«hunter»", "Password=«hunter»;Server=db", "host=db password=«hunter» dbname=app",
	"https://example.com/#access_token=«abc123def»", "postgres://db/app?sslpassword=«hunter»",
}

func TestASecretIsRefusedAndMasked(t *testing.T) {
	for _, marked := range secrets {
		s, want := strings.NewReplacer("«", "", "»", "").Replace(marked), regexp.MustCompile(`(?s)«.*?»`).ReplaceAllString(marked, "***")
		testkit.Equal(t, "is a secret: "+s, text.SecretIn(s) != "", true)
		testkit.Equal(t, "masked", text.Mask(s), want)
		testkit.Equal(t, "is a secret once masked: "+want, text.SecretIn(want), "")

		written, err := json.Marshal(map[string]any{"a": []string{"\"quoted\"\n" + s}})
		testkit.Must(t, err)
		var read struct{ A []string }
		testkit.Must(t, json.Unmarshal([]byte(text.MaskJSON(string(written))), &read))
		testkit.Equal(t, "in JSON", read.A[0], "\"quoted\"\n"+want)
	}
}

func TestWhatStandsInForASecretIsNone(t *testing.T) {
	for _, s := range []string{
		"postgres://app:$PASSWORD@db/app", "postgres://app:${DB_PASS}@db/app", "postgres://app:{{ password }}@db", "postgres://app:{password}@db",
		"https://x:${{secrets.TOKEN}}@example.com", "postgres://app:<password>@db", "postgres://app:%s@db", "postgres://app:%PASS%@db",
		"postgres://app:#{secret}@db", "postgres://app:$(cat pw)@db", "postgres://user:password@host", "postgres://user:DB_PASSWORD@host",
		"postgres://user:xxxx@host", "postgres://user:...@host", `://\w+:\w+@`, `://[^:]+:[^@]+@`, `://.*:.*@`, `[?&]password=\w+`,
		"https://example.com/?password=$PASS&token={token}", "https://example.com/?password=", "a;password=read()",
		"docker://alpine:3.18@sha256:" + body, "http://example.com:8080/a@b", "http://example.com:8080?mail=a@b", "http://[::1]:80/a@b",
		"ssh://git@example.com:22/a", "git@example.com:a/b.git", "https://example.com/a:b@c", "the task-" + body, "Bearer $TOKEN",
		"Bearer authentication-and-authorization", "See https://example.com: mail a@example.com", "ghp_[A-Za-z0-9]{36}",
		"postgres://${DB_USER:-app}:${DB_PASS}@db", "/?token=$TOKEN#top", "/?token=$this->token", "http://localhost:$PORT/@vite/client",
		"/?api_key=your-api-key", "/?api_key=YOUR_API_KEY", "/?token=undefined", "a&&token===b", `\?token=|&token=`, `\?password=|&pwd=`,
		"git+ssh://git@github.com:org/repo.git@v1.2", "src/sk-admin-dashboard-navigation-item.py", "connect(host=h, password=pw1)",
	} {
		testkit.Equal(t, s, text.SecretIn(s)+text.Mask(s), s)
	}
}

func TestNoCutLeavesAPartOfASecret(t *testing.T) {
	line := "connect(\"postgres://app:correcthorsebattery@db/app\", \"ghp_" + body + "\")"
	for n := 1; n < len(line); n++ {
		testkit.Lacks(t, text.Clip(line, n)+text.Cut(line, n)+text.Shorten(line, n)+text.Excerpt(line, n), "app:c", "ghp_")
	}
}

func TestALineOfCodeHidesWhatItAssignsToASecretsName(t *testing.T) {
	for line, want := range map[string]string{
		`DB_PASSWORD = "correcthorse"`:         `DB_PASSWORD = "***"`,
		`"apiKey": 'abcdef123',`:               `"apiKey": '***',`,
		`token: str = "8f3a9c1d"`:              `token: str = "***"`,
		`export AWS_SECRET_ACCESS_KEY=` + body: `export AWS_SECRET_ACCESS_KEY=***`,
		`password: hunter22`:                   `password: ***`,
		`password: correcthorse`:               `password: ***`,
		`password = "correct horse"`:           `password = "***"`,
		`PASSWORD=Zebra99plainpw;`:             `PASSWORD=***;`,
		`SECRET_KEY_BASE = "8f3a9c1d"`:         `SECRET_KEY_BASE = "***"`,
		`"{\"password\": \"hunter22\"}"`:       `"{\"password\": \"***\"}"`,
		strings.Repeat("aB3/", 16):             `***`,
	} {
		testkit.Equal(t, line, text.MaskCode(line)+text.SecretIn(line), want)
	}
	for _, line := range []string{`password = os.environ["DB_PASSWORD"]`, `token := next()`, `password: ${DB_PASSWORD}`, `token = self.token2`, `max_token = 100000`,
		`token: Uint8Array`, `password: SecretStr`, `password = hashed_password`, strings.Repeat("a1", 32)} {
		testkit.Equal(t, line, text.MaskCode(line), line)
	}
}

func TestTheUsersOwnMarkers(t *testing.T) {
	t.Setenv("HOME", "/home/dana")
	t.Setenv("USERPROFILE", "/home/dana")
	t.Setenv("MULTIDIM_MCP_EXTRA_FORBIDDEN", "Project Ibis, dana")
	testkit.Contains(t, text.SecretIn("of project íbis")+text.SecretIn("Dana"), "MULTIDIM_MCP_EXTRA_FORBIDDENa marker")
	testkit.Equal(t, "masked", text.Mask("PROJECT IBIS in /home/dana"), "*** in /home/dana")
}

func TestAnAddressWithoutCredentials(t *testing.T) {
	for url, want := range map[string]string{
		"fatal: https://me:s3cret@example.com/a.git: no": "fatal: https://example.com/a.git: no",
		"https://token@example.com/a@b":                  "https://example.com/a@b",
		"https://me:p@ss@example.com/a":                  "https://example.com/a",
		"ssh://git:s3cret@example.com/a":                 "ssh://git@example.com/a",
		"ssh://git@example.com:22/a":                     "ssh://git@example.com:22/a",
		"git@example.com:a/b.git":                        "git@example.com:a/b.git",
		"http://example.com:8080/a@b":                    "http://example.com:8080/a@b",
	} {
		testkit.Equal(t, url, text.WithoutCredentials(url), want)
	}
}
