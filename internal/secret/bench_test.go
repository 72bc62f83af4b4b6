package secret

import (
	b64 "encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

// BenchmarkFind scans 1 MB with a new redactor that knows 60 values.
func BenchmarkFind(b *testing.B) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Skip(err)
		}
		return strings.ReplaceAll(string(data), "RANDOM", "random")
	}
	source := read("../guard/secretfile.go") + read("../builtin/secrets.go") + read("../../docs/secrets.md")
	env := secrettest.Env(secrettest.Variables(0))
	for _, c := range [][2]string{ // each RANDOM becomes 36 characters that differ
		{"source", source},
		{"minified", strings.Join(strings.Fields(source), "")},
		{"log", `10.0.0.4 - - [02/Jan/2027:10:00:00 +0000] "GET /sessions/RANDOM?q=a%20b HTTP/1.1" 200 "https://shop.test/"` + "\n"},
		{"test results", "=== RUN   TestLogin\n--- PASS: TestLogin/with_password (0.00s)\n"},
		{"JSON", `{"msg":"done","auth":"oidc","input_tokens":812,"cache_key":"RANDOM","url":"https://api.test/v1/a"}` + "\n"},
		{"lock file", read("../../go.sum")},
		{"base64", "RANDOMRANDOM+/==\n"},
		{"coloured", "\x1b[32mINFO\x1b[0m request \x1b[1mid\x1b[0m=RANDOM\n"},

		{"all tokens", "ghp_RANDOM\n"},
		{"all headers", "2027-01-02T10:00:00Z DEBUG Authorization: Bearer RANDOM\n"},
		{"all settings", "SMTP_PASSWORD=RANDOM\nSEARCH_API_KEY=RANDOM\n"},
		{"all known", env},

		// No program prints these. They show that the work stays linear.
		{"worst/prefixes", "sk-ant-"},
		{"worst/urls", "://a:"},
		{"worst/values", "password="},
		{"worst/options", " curl -u"},
		{"worst/armour", "-----BEGIN PRIVATE KEY-----END PRIVATE KEY"},
		{"worst/names", "token=secret: 'password "},
		{"worst/headings", "id | token | password\n"},
	} {
		b.Run(c[0], func(b *testing.B) {
			text := megabyteOf(c[1])
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				knowing(env).Find(text)
			}
		})
	}
}

func megabyteOf(pattern string) string {
	parts := strings.Split(strings.Repeat(pattern, 1<<20/len(pattern)+1), "RANDOM")
	source := rand.NewChaCha8([32]byte{})
	letters := strings.NewReplacer("+", "a", "/", "B")
	var text strings.Builder
	for _, part := range parts {
		var drawn [27]byte
		_, _ = source.Read(drawn[:])
		fmt.Fprint(&text, part, letters.Replace(b64.StdEncoding.EncodeToString(drawn[:])))
	}
	return text.String()[:1<<20]
}
