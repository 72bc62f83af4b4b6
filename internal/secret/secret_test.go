package secret

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

func TestTokens(t *testing.T) {
	surroundings := [][2]string{
		{"", ""},
		{"export KEY=", "\n"},
		{`{"key":"`, `","n":1}`},
		{"Use ", ". Thanks."},
		{`line\n`, `\nline`},
		{"?next=%3D", "&a=b"},
		{"\x1b[01;31m", "\x1b[m"},
		{"config/app.yml-12-", ", héllo"},
	}
	for seed := range uint64(30) {
		for _, s := range secrettest.Samples(seed) {
			for _, around := range surroundings {
				got := formOnly.Mask(around[0] + s.Before + s.Secret + around[1])
				if want := around[0] + s.Before + marker(s.Kind) + around[1]; got != want {
					t.Fatalf("seed %d: got %q, want %q", seed, got, want)
				}
			}
		}
	}
}

func TestEveryFormatHasASample(t *testing.T) {
	for _, f := range slices.Concat(prefixed[:], anchored[:]) {
		if !slices.ContainsFunc(secrettest.Samples(0), func(s secrettest.Sample) bool { return s.Kind == f.kind }) {
			t.Errorf("no sample of %s", f.kind)
		}
		for before := range strings.SplitSeq(f.before, " ") {
			if len(before) < 2 || len(before)+f.min < shortestToken {
				t.Errorf("%s is too short to be found", before)
			}
		}
	}
}

func TestHarmless(t *testing.T) {
	for _, text := range []string{
		"AKIA" + "IOSFODNN7EXAMPLE",
		"aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
		"sk_test_" + "4eC39HqLyjWDarjtT1zdp7dc",
		"ghp_" + strings.Repeat("x", 36),
		"ghp_" + strings.Repeat("0", 36),
		"ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789",
		"sk-ant-" + "api03-your-api-key-goes-right-here-please-1234",
		"xoxb-" + "your-bot-token-from-the-slack-console",
		"glpat-" + "YOUR_PERSONAL_ACCESS_TOKEN",
		"https://hooks.slack.com/services/T00000000/B00000000/" + strings.Repeat("X", 24),
		"eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9.eyJzdWIiOiIxMjM0NTY3ODkwIiwibmFtZSI6IkpvaG4gRG9lIiwiaWF0IjoxNTE2MjM5MDIyfQ." + "SflKxwRJSMeKKF2QT4fwpMeJf36POk6yJV_adQssw5c",
		"//# sourceMappingURL=data:application/json;base64,eyJ2ZXJzaW9uIjozLCJmaWxlIjoiaW5kZXguanMiLCJzb3VyY2VSb290IjoiIn0=",
		"commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
		"id: 123e4567-e89b-12d3-a456-426614174000",
		`"integrity": "sha512-v2kDEe57lecTulaDIuNTPy3Ry4gLGJ6Z1O3vE1krgXZNrsQ+LFTGHVxVjcXPs17LhbZVGedAJv8XZ1tvj5FvSg=="`,
		"task-9fceb02d0ae598e95dc970b74767f193 disk-9fceb02d0ae598e95dc970b74767f193",
		"npm_config_registry npm_package_dependencies_typescript_version",
		"hf_hub_download(repo_id) sk-learn-compatible-estimator-interface-for-models",
		"postgres://user:password@localhost:5432/db postgres://postgres:postgres123@localhost mysql://root:Password1@db",
		"postgres://postgres:postgres@db/app amqp://guest:guest@rabbit",
		"mysql://app:${DB_PASSWORD}@db https://me:$TOKEN@host redis://:<password>@host https://u:%s@h https://u:****@h https://u:xxxxx@h",
		"https://example.com:8443/@scope/pkg http://localhost:3000?mail=me@example.com ssh://git@host:22/repo http://[::1]:80,me@x",
		`const header = "-----BEGIN RSA PRIVATE KEY-----"` + "\n" + `const footer = "-----END RSA PRIVATE KEY-----"`,
		"-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC...\n-----END PRIVATE KEY-----",
		secrettest.PrivateKey("CERTIFICATE", 600),
		secrettest.PrivateKey("PUBLIC KEY", 300),
	} {
		if got := formOnly.Mask(text); got != text {
			t.Errorf("masked %q as %q", text, got)
		}
	}
}

func TestURLPasswords(t *testing.T) {
	for _, c := range [][3]string{
		{"postgres://admin:", "S3cr3t-Pw9", "@db.internal:5432/app"},
		{"redis://:", "hunter2", "@cache"},
		{"mongodb+srv://app:", "p@ss#w0rd", "@cluster0.net/?w=1"},
		{`"https://ci:`, "a%40b%2Fc9", `@git.host/x.git"`},
		{"amqp://u:", "SuperSecretPassword123", "@h"},
	} {
		if got, want := formOnly.Mask(c[0]+c[1]+c[2]), c[0]+marker(urlPassword)+c[2]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPrivateKeys(t *testing.T) {
	key := secrettest.PrivateKey("RSA PRIVATE KEY", 610)
	lines := strings.Split(key, "\n")
	prefixed := func(prefix string) string { return prefix + strings.ReplaceAll(key, "\n", "\n"+prefix) }
	for name, text := range map[string]string{
		"plain":     key,
		"CRLF":      strings.ReplaceAll(key, "\n", "\r\n"),
		"JSON":      strconv.Quote(key),
		"one line":  strings.ReplaceAll(key, "\n", " "),
		"diff":      prefixed("+"),
		"YAML":      prefixed("    "),
		"grep":      prefixed("deploy/keys/server.pem:12:"),
		"head":      strings.Join(lines[:4], "\n"),
		"tail":      strings.Join(lines[8:], "\n"),
		"encrypted": strings.Replace(key, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,9FCEB02D0AE598E95DC970B74767F193\n\n", 1),
		"PGP":       strings.ReplaceAll(key, "RSA PRIVATE KEY", "PGP PRIVATE KEY BLOCK"),
		"two":       key + key,
	} {
		text = "before\n" + text + "\nafter\n"
		got := formOnly.Mask(text)
		for _, line := range lines[1 : len(lines)-2] {
			if strings.Contains(got, line[:8]) || strings.Contains(got, line[len(line)-8:]) {
				t.Errorf("%s: part of the key is left in %q", name, got)
				break
			}
		}
		if !strings.HasPrefix(got, "before\n") || !strings.HasSuffix(got, "\nafter\n") ||
			strings.Count(got, "\n") != strings.Count(text, "\n") || strings.Count(got, "PRIVATE") != strings.Count(text, "PRIVATE") {
			t.Errorf("%s: more than the key has changed in %q", name, got)
		}
	}
}

func TestRedact(t *testing.T) {
	checkMarked(t, formOnly.Redact,
		"PGPASSWORD=«hunter2» psql -h db",
		"export DB_PASS='«two words»' && make",
		`API_KEY="«a\"b»" run`,
		"STRIPE_KEY=«abc» MYSQL_PWD=«x1» deploy",
		`$env:GH_TOKEN = "«abc»"`,
		"tool --password «hunter2» --verbose",
		"tool --client-secret=«abc» --api-key «def»",
		"kubectl create secret generic s --from-literal=password=«abc»",
		"curl -H 'Authorization: Bearer «abc.def»' -H \"X-Api-Key: «k1»\" https://h",
		"curl -H 'Cookie: «sid=1; theme=dark»' h",
		`curl -d '{"user":"me","password":"«pw»"}' h`,
		`curl -d "{\"password\": \"«pw»\"}" h`,
		"curl 'https://h/?q=1&access_token=«abc»&key=«def»'",
		"curl -s -u me:«pw» https://h",
		"mysql -u root -p«hunter2» app",
		"sshpass -p '«pw»' ssh -p 22 h",
		"docker login -u me -p «pw» reg",
		"echo «pw» | docker login --password-stdin",
		"echo '«pw»' | sudo -S ls",
		"export STRIPE_SECRET_PROD=«abc» DB_PASSWORD_2=«pw» NODE_ENV_PROD=1",
		"echo «abc» | gh secret set NAME",
		"wrangler secret put X <<< «abc»; keytool -list -storepass «abc»",
		"use pw «Qw7hT2kLm9x» and my api key is «Qw7hT2kLm9x»",
		"htpasswd -bc users bob «pw»",
		"vault login «abc»; vault login -method=oidc",
		"redis-cli -h x -a «pw» ping",
		"openssl rsa -passin pass:«pw»",
		`psql -c "ALTER USER me PASSWORD '«pw»'"`,
		"mysql -e \"CREATE USER a IDENTIFIED BY '«pw»'\"",
		"gh secret set NAME --body «abc»",
		"npm config set //r/:_authToken «abc»",
		"cat >c.yml <<EOF\ndb:\n  password: «pw»\nEOF",
		"cat >c.ini <<EOF\npassword = «pw»\nEOF",
		"sqlcmd 'Server=x;Password=«pw»;'",

		"mkdir -p a && ssh -p 22 h && docker run -p 80:80 -u 1:1 img",
		"mysql -p app && git log -p",
		`TOKEN=$(cat f) PASSWORD="$PW" PASSWORD_FILE=/run/pw max_tokens=5 bypass=1 PWD=/app`,
		"psql --no-password app && docker login --password-stdin <f",
		"git commit -m 'fix: the token: is parsed' && grep -r password src",
		"if token == 3: print(secret)",
		`print("PASS: it works")`,
		"would show a secret: .env",
	)
	if got := formOnly.Redact("psql postgres://app:secret@db"); strings.Contains(got, "secret") {
		t.Errorf("a weak password is left in %s", got)
	}
}

func TestExcerptShowsNoPartOfACredential(t *testing.T) {
	token := secrettest.Token()
	text := strings.Repeat(secrettest.Samples(0)[10].Secret+" "+token+" ", 10)
	for limit := 10; limit < len(text); limit += 3 {
		if got := formOnly.Excerpt(text, limit); strings.Contains(got, token[:6]) || len(got) > limit+len("…") {
			t.Fatalf("limit %d: %q", limit, got)
		}
	}
}

func TestMarkers(t *testing.T) {
	text := formOnly.Mask(secrettest.Token()+" "+secrettest.Token()) + marker("KIND") + markerPrefix + "jwt"
	if got := Markers(text); !slices.Equal(got, []string{marker("github-token")}) {
		t.Errorf("got %q", got)
	}
}

func FuzzRedact(f *testing.F) {
	f.Add("a=" + secrettest.Token() + " https://u:p4ss@h --token 'x")
	f.Add(secrettest.PrivateKey("EC PRIVATE KEY", 70))
	f.Add(`echo "a" | sudo -S x; "password":\"`)
	f.Add("id | name | value\n---+---\n1 | token | a\n\n\"user\",password\nNAME  API KEY\n--token\n- a:b@c/")
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, m := range formOnly.Find(text) {
			if m.Start < done || m.End <= m.Start || m.End > len(text) || len(text) < MinLength {
				t.Fatalf("bad match %v", m)
			}
			done = m.End
		}
		if got := formOnly.Redact(text); strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("lines changed in %q", got)
		}
	})
}
