package secret

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

func maskSecrets(j Judge) func(string) string {
	return func(text string) string {
		var matches []Match
		for _, s := range j.Secrets(text) {
			matches = append(matches, Match{s.Name, s.Start, s.End})
		}
		return Replace(text, matches)
	}
}

func TestSecretsInAFile(t *testing.T) {
	v := secrettest.Variables(0)[0].Secret
	const sha, uuid = "9fceb02d0ae598e95dc970b74767f19372d61af8", "72f988bf-86f1-41af-91ab-2d7cd011db47"
	checkMarked(t, maskSecrets(Judge{Project: "web-shop", Published: func() []string { return []string{"orange-juice", v} }}),
		secrettest.Harmless,
		"export API_TOKEN=«not-a-real-token» # ask Ann\r\nPORT=80\r\n",
		"A_SECRET = \"«two words 19»\"\rB_SECRET='«it\"s#9 here»'\r",
		"DB_PASSWORD=«sunflower»\nCACHE_PASSWORD=shop_password\nMQ_PASSWORD=orange-juice",
		"# OLD_TOKEN=«"+v+"»\n# Token: ask the team\n# the last one was «"+v+"»\nX=1 # or «"+v+"»",
		"MAPBOX=«"+v+"»\nBUILD_ID="+v+"\nNEXT_PUBLIC_MAPS_KEY="+v,
		"NAME=\"no end\nAPI_KEY=«"+v+"»\nB=\"x\"",
		"EMPTY_PASSWORD=\nPORT=80\nX_TOKEN= # none yet\nY_TOKEN=${OTHER}\nZ_TOKEN=op://vault/item/field",
		"URL=mysql://app:«Wint3r2931»@db/app\nSQL=Server=db;Pwd=«Wint3r2931»;Port=1",
		"[default]\nregion = eu-west-1\naws_secret_access_key = «not-a-real-key»\n",
		"users:\n- name: dev\n  user:\n    token: «"+v+"»\n    client-key-data: «"+v+v+"»\n",
		"{\n  \"auths\": {\n    \"reg.test\": {\n      \"auth\": \"«"+v+"»\",\n",
		"//registry.test/:_authToken=«"+v+"»\nregistry=https://registry.test/\n",
		"machine git.test login ann password «Wint3r2931»\n",
		"db.internal:5432:shop:ann:«sunflower»\n",
		"DSN=app:«Wint3r2931»@tcp(db)/app\nRPC=https://node.test/v3/«"+v+v+"»\nAUTH0_BASE=shop.auth0.com\nPRICE=price_"+v,
		"A_PASSWORD=«pass1234567word!Q»\nB_KEY=«{"+v+"}»\nROLE_SECRET_ID=«"+v+"»\nC_TOKEN=000000000000000000000000",
		"CLOUDFLARE_ZONE="+v+"\nSTRIPE_PRO=price_"+v+"\nDEPLOYED_REV="+sha+"\nDEFAULT_OWNER="+uuid,
		"HEROKU=«"+uuid+"»\nOPEN_WEATHER=«"+sha+"»\nSERVICE_ACCOUNT=«"+v+v+v+"»\nAPI_KEY_ORG=«"+v+"»",
		"USDC_TOKEN=0x"+sha+"\nWALLET=«0x"+sha+sha[:24]+"»\nDEPLOY_KEY='ssh-ed25519 AAAAC3NzaC1lZDI1NTE5"+v+"'",
		"STORAGE_KEY=user-preferences\nSONAR_PROJECT_KEY=acme_billing\nAZURE_STORAGE_KEY=«"+v+"»",
		"CRON_SECRET=1234567890abcdef1234567890abcdef1234\nSMTP_PASSWORD=p4ss",
		"#DB=mysql://root:lightroot@mariadb/app\n#DB=mysql://root:«sunflower»@db.acme.io/app\nDB=mysql://app:«sunflower»@db/app",
		"CONN=\"Server=s;Password=«Gr33n Tea!x»;\"\nDB=postgres://app:«Kq8x/Lm2Zr7Tw+9aB»@db.acme.io/x",
		"DEPLOY_HOOK=https://ci.test/deploy/«6wPRhYQDs8»\nWEBHOOK_URL=https://shop.test/api/stripe",
		"A_PASSWORD='«$unshine2024»'\nB_PASSWORD=«(Kestrel7)Moor»\nC_PASSWORD=$OTHER_2\nD_PASSWORD=%DB_PASS_2%",
		"BOT=«7312984651:"+v+"»\nwifi: «Kestrel7Moor!»\nWIFI_PSK=«OurHouse4ever»\nBASE=sha256:"+sha,
		"A_KEY=ask-a-teammate\nSSH_KEY=id_ed25519\nTLS_SECRET=shop-tls-cert\nDB_PASSWORD=wordpress\nB_PW=Password123!",
		"https://ann:«Wint3r2931»@git.test\n",
		"«"+v+v+"==»\n",
		secrettest.PrivateKey("CERTIFICATE", 300),
	)
}

func TestWaryOfDefaultsButNotOfSettings(t *testing.T) {
	checkMarked(t, maskSecrets(Judge{Wary: true}),
		"DB_PASSWORD=«postgres»\nJWT_SECRET=«secret»\nNEXT_AUTH=database\nAUTH_COOKIE=access_token")
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	const chosen, drawn = "Harbour2931", "Kq7x9ZwP3vTb"
	for _, file := range []string{
		"DB_PASSWORD=“CHOSEN”",
		"DB_PASSWORD=CHOSEN\u00a0",
		"password\u00a0: CHOSEN",
		"export DB_USER=ann DB_PASSWORD=CHOSEN PORT=80",
		"setenv DB_PASSWORD CHOSEN",
		"DB_PASSWORD=\\\nCHOSEN",
		"DB_PASSWORD=${DB_PASSWORD:-DRAWN}",
		"API_KEYS=Zx81Qw9Lp2,DRAWN",
		"password: |\n  CHOSEN\n",
		"api_keys:\n  - DRAWN\n",
		"db: {user: ann, password: 'CHOSEN'}",
		"- name: DB_PASSWORD\n  value: CHOSEN\n",
		"kind: Secret\ndata:\n  password: SGFyYm91cjI5MzE=",
		`{"Values":{"User":"ann","DbPassword":"CHOSEN"}}`,
		"<server>\n <password>CHOSEN</password>\n</server>",
		"db.password CHOSEN",
		"BASIC_AUTH=ann:CHOSEN",
		"DB_PASSWORD=CHOSEN#live",
	} {
		value := chosen
		if strings.Contains(file, "DRAWN") {
			value = drawn
		}
		file = strings.NewReplacer("CHOSEN", chosen, "DRAWN", drawn).Replace(file)
		if got := knowing(file).Mask("ann has " + value); !strings.HasPrefix(got, "ann has "+markerPrefix) {
			t.Errorf("with %q, got %q", file, got)
		}
	}
}

func TestKeysInAFile(t *testing.T) {
	key := secrettest.PrivateKey("PRIVATE KEY", 300)
	line := strings.Split(key, "\n")[3]
	for _, file := range []string{key, "KEY=\"" + key + "\"\n", "KEY=" + strings.ReplaceAll(key, "\n", `\n`)} {
		if got := knowing(file).Mask("line 4: " + line); strings.Contains(got, line[:20]) {
			t.Errorf("a line of the key in %.30q is shown", file)
		}
	}
}

func TestVariables(t *testing.T) {
	v := secrettest.Variables(0)[0].Secret
	for variable, want := range map[string]int{
		"GH_TOKEN=" + v: 1,
		"https_proxy=http://me:" + v + "@proxy:80": 1,
		"TERM_SESSION_ID=" + v:                     0,
		"SSH_AUTH_SOCK=/tmp/ssh-" + v + "/agent":   0,
		"PWD=/home/dev/" + v:                       0,
		"TOKENIZERS_PARALLELISM=false":             0,
		"MAX_THINKING_TOKENS=32000":                0,
		"GIT_ASKPASS=/usr/bin/ask":                 0,
		"GIT_CONFIG_KEY_0=core.hooksPath":          0,
	} {
		r := New(func() Sources { return Sources{Environ: []string{variable}} })
		if got := r.Known(variable); len(got) != want {
			t.Errorf("%s holds %v", variable, got)
		}
	}
}

func FuzzSecrets(f *testing.F) {
	f.Add("A_KEY='x9Kq7\nZ'\r# B_PW=Kq7x9Z # c\nu://a:b%40c@d", "Kq7x9Z b@c %2")
	f.Add(secrettest.PrivateKey("PRIVATE KEY", 70), "a | token\n1 | Kq7x9ZKq7x9ZKq7x9Z")
	f.Fuzz(func(t *testing.T, file, text string) {
		done := 0
		for _, s := range (Judge{}).Secrets(file) {
			if s.Start < done || file[s.Start:s.End] != s.Text {
				t.Fatalf("bad secret %v", s)
			}
			done = s.End
		}
		knowing(file).Redact(text + file)
	})
}

// TestAnyMixOfFragments reaches the places that random bytes seldom do.
func TestAnyMixOfFragments(t *testing.T) {
	fragments := []string{
		"password", "API_KEY", "--token", "Bearer ", "value", " is ", "Kq7x9ZwP3vTb81LmQ", "b", "://", "/v1/", "hooks",
		"=", "=>", ":", ";", ",", "@", "#", "<", ">", "</", "&", "&amp;", "?", "%", "%25", "%40", "$", "{", "|", "│",
		`"`, `'`, `\`, `\"`, `\n`, `\u00`, " ", "  ", "\t", "\n", "\r", "\x1b[", "\xff", "export ", "- ",
		"[", "(", "string(", "....", "<td>", `" -> "`, "name", " curl", " -u", "@tcp(", "%3A%2F%2F", `\x`, "m", "\x1b",
		"-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", strings.Repeat("Kq7x9ZwP3v", 26),
	}
	mix := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 24), func(parts []string) string {
		return strings.Join(parts, "")
	})
	rapid.Check(t, func(t *rapid.T) {
		file := mix.Draw(t, "file")
		text := mix.Draw(t, "text") + file
		for _, s := range (Judge{Wary: true}).Secrets(file) {
			if file[s.Start:s.End] != s.Text {
				t.Fatalf("bad secret %v", s)
			}
		}
		r := knowing(file)
		for _, got := range []string{r.Mask(text), r.Redact(text)} {
			if strings.Count(got, "\n") != strings.Count(text, "\n") {
				t.Fatalf("lines changed in %q", got)
			}
		}
		r.Excerpt(text, 20)
	})
}
