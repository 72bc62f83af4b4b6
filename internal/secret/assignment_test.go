package secret

import (
	"regexp"
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

// TestPrintedForms holds the shapes to credentials whose values are not known.
// Of random values, a few look like words by chance.
func TestPrintedForms(t *testing.T) {
	for name, form := range map[string]string{
		"env":           "NAME=VALUE\n",
		"export":        `declare -x NAME="VALUE"`,
		"grep":          "deploy/app.conf:12:NAME=VALUE\n",
		"YAML":          "    environment:\n      NAME: VALUE\n      PORT: 80\n",
		"JSON":          `{"a":1,"NAME":"VALUE","b":2}`,
		"JSON in JSON":  `"{\"NAME\": \"VALUE\"}"`,
		"Node":          "{\n  NAME: 'VALUE',\n}",
		"Python":        "environ({'NAME': 'VALUE', 'PORT': '80'})",
		"Ruby":          `{"NAME"=>"VALUE"}`,
		"PHP":           "    [NAME] => VALUE\n",
		"docker":        "\"Env\": [\n  \"NAME=VALUE\",\n",
		"Kubernetes":    "- name: NAME\n  value: VALUE\n",
		"pairs":         `{"name": "NAME", "value": "VALUE"}`,
		"table":         "NAME      VALUE   2 days ago\n",
		"ruled table":   "│ NAME │ VALUE │\n",
		"lower case":    "name: \"VALUE\"\n",
		"INI":           "[default]\nname = VALUE\n",
		"record":        "{\n  \"Name\": \"/prod/NAME\",\n  \"Type\": \"SecureString\",\n  \"Value\": \"VALUE\"\n}",
		"object":        `"NAME": {"sensitive": true, "type": "string", "value": "VALUE"}`,
		"tuple":         "[('NAME', 'VALUE'), ('PORT', '80')]",
		"arrow":         "NAME -> VALUE\n",
		"coloured":      "\x1b[34;1m\"NAME\"\x1b[0m\x1b[1;39m: \x1b[0;32m\"VALUE\"\x1b[0m\n",
		"YAML block":    "NAME: |-\n  VALUE\nPORT: 80\n",
		"var_dump":      "  [\"NAME\"]=>\n  string(32) \"VALUE\"\n",
		"spew":          ` NAME: (string) (len=32) "VALUE",`,
		"Rust":          `Config { NAME: Some("VALUE") }`,
		"PHP constant":  "define( 'NAME', 'VALUE' );",
		"dotted line":   "  NAME .................. VALUE  \n",
		"XML attribute": `<add key="NAME" value="VALUE"/>`,
	} {
		all := 0
		var missed []string
		for seed := range uint64(6) {
			for _, v := range secrettest.Variables(seed) {
				lower := strings.Contains(form, "name") && !strings.Contains(form, "NAME")
				if lower && hintOf(v.Name) == keyName {
					continue // in lower case, map_key is too common
				}
				text := strings.NewReplacer("NAME", v.Name, "VALUE", v.Value).Replace(form)
				if lower {
					text = strings.NewReplacer("name", strings.ToLower(v.Name), "VALUE", v.Value).Replace(form)
				}
				all++
				if secrettest.Shows(formOnly.Mask(text), v.Secret) {
					missed = append(missed, text)
				}
			}
		}
		if 100*len(missed) > 2*all {
			t.Errorf("%s: missed %d of %d, such as %q", name, len(missed), all, missed[:5])
		}
	}
}

var marked = regexp.MustCompile(`«.*?»|\[snaphook-masked:[\w-]+\]`)

// checkMarked checks that hide masks what «» enclose, and nothing else.
func checkMarked(t *testing.T, hide func(string) string, cases ...string) {
	t.Helper()
	for _, c := range cases {
		got := hide(strings.NewReplacer("«", "", "»", "").Replace(c))
		if marked.ReplaceAllString(got, "«»") != marked.ReplaceAllString(c, "«»") {
			t.Errorf("got  %s\nwant %s", got, c)
		} else if again := hide(got); again != got {
			t.Errorf("a second pass made it %s", again)
		}
	}
}

func TestNamedCredentials(t *testing.T) {
	v := secrettest.Variables(0)[0].Secret
	checkMarked(t, formOnly.Mask,
		"> Authorization: Bearer «"+v+"»\r\n> Accept: */*",
		"x-api-key: «"+v+"»",
		"Set-Cookie: «sid="+v+"»; Path=/",
		"GET /v1/items?limit=5&access_token=«"+v+"»&page=2 HTTP/1.1",
		"https://files.test/a.zip?sv=2022&sig=«"+v+"%3D»",
		"Host=db;Username=app;Password=«Wint3r!2931»;Pooling=true",
		"host=db user=app password=«"+v+"» sslmode=require",
		"jdbc:postgresql://db/app?user=app&password=«Wint3r2931»",
		"<server><password>«"+v+"»</password></server>",
		"dev 812 node server.js --api-key «"+v+"» --port 80",
		"https://«"+v+"»@git.test/app.git",
		"postgresql://${DB_USER:-postgres}:«Wint3r2931»@db/app\nNOTES.md:3:API_TOKEN=«"+v+"»",
		"Using generated security password: «b84e4048-15dc-4dd0-8640-f4f60813c8af»\n",
		"posting to https://chat.test/hooks/«"+v+"».",
		"SMTP_PASSWORD=«sunflower83»\nDB_PASSWORD=«.VE#b&Xq@n68t<-o»\n",
		"Cookie: «connect.sid="+v+"»\nkey = process.env.API_KEY || '«"+v+"»'",
		"data:\n  password: «SGFyYm91cjI5MzE=»",
		"the admin password is «"+v+"»",
		" id | name | api_key\n----+------+--------\n  1 | web  | «"+v+"»\n  2 | cli  | «"+v+"x»\n(2 rows)",
		"user,password,role\nann,«Wint3r!2931»,admin\n",
		"NAME    TOKEN    AGE\nci      «"+v+"»   2d\n",
		`const apiKey = "«`+v+`»"`,
		"const apiKey =\n  \"«"+v+"»\";",
		"Secret Key: «"+v+"»\n[DB_PASSWORD, «"+v+"»]\n#{token => <<\"«"+v+"»\">>}",
		"java -Dstripe.api.key=«"+v+"» -jar app.jar",
		"    [KEYSTORE_PASSPHRASE] => «grüne-Möwe-77»\n",
		"\x1b[1mtoken\x1b[0m=\x1b[32m«"+v+"»\x1b[0m done",
		`'GET / HTTP/1.1\r\nAuthorization: Bearer «`+v+`»\r\nHost: x'`,
		"map[Accept:[*/*] X-Api-Key:[«"+v+"»]] [(b'x-api-key', b'«"+v+"»')]",
		"<tr><td>SECRET_KEY</td><td><pre>&#x27;«"+v+"»&#x27;</pre></td></tr>",
		"<key>API_TOKEN</key>\n\t<string>«"+v+"»</string>",
		`{"secret":"«`+v+`\/\u002B9»","dsn":"amqp:\/\/app:«`+v+`»@mq"}`,
		"GET /connect?dsn=mysql%3A%2F%2Fapp%3A«"+v+"»%40db%2Fapp",
		"dsn=app:«Wint3r/2931»@tcp(db:3306)/app",
		"DRIVER={ODBC Driver 18};UID=sa;PWD={«Wint3r;2931»}",
		`~ api_token = "«`+v+`»" -> "«`+v+`x»"`,
		"  api_key\n------------\n «"+v+"»\n(1 row)\n",
		"Settings(debug=False, password='«Wint3r!2931»', db_pass='«velvet-otter-canyon-91»')",
		"SMTP_PASS=«qhzt wkpd mrvx lbnc»\n",
		"MNEMONIC=«ridge cactus lemon orbit velvet hammer sketch pilot noble fabric tunnel oyster»\n",
		"+ curl -s -u 'ci:«Wint3r2931»' https://ci.test/\nCommand failed: mysqldump -uroot -p«Wint3r2931» app",
		"Command '['tool', '--password', '«Wint3r!2931»']' returned non-zero",
		"CREATE USER 'app'@'%' IDENTIFIED BY '«Wint3r2931»';",
		"failed to connect to `postgres://app:«Wint3r2931»@db.internal`",
		"```sh\nexport API_TOKEN=«"+v+"»\n```",
	)
}

func TestCodeAndPlaceholdersStay(t *testing.T) {
	v := secrettest.Variables(0)[0].Secret
	checkMarked(t, formOnly.Mask,
		secrettest.Harmless,
		"POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-Wint3r2931}\nAPI_KEY=${API_KEY:-"+v+"}",
		"url: postgresql://${DB_USER:-postgres}:${DB_PASSWORD:-password}@db:5432/app",
		"docs/setup.md:55:ADMIN_PASSWORD=Wint3r2931\ntests/test_users.py:9: json={\"password\": \"Wint3r2931\"}",
		`mailtos://user:pass@mail.domain.com?to=me@example.com NordPass = "b84e4048-15dc-4dd0-8640-f4f60813c8af",`,
		`"password": "pbkdf2_sha256$600000$`+v+"$"+v+`=", "a/change_pwd": "<2.0.5|>=3,<3.0.3" API_KEY=sample-`+v,
		`document.cookie="xdefccpm=yes;max-age=300;path=/"; {"reset_password": "1/m/ip,1/m/key"}`,
		"$this->line('| password: admin123');\nlicenseKey: \"RLYV4-ABCD-1234-ABCD-1234-XXXX\",",
		"token: ${{ secrets.GITHUB_TOKEN }}\npassword: {{ .Values.db.password }}\nsecret: <%= ENV['S3'] %>",
		"JWT_SECRET=supersecret\nDB_PASS=storefront123\nAPI_TOKEN=<token>\nSECRET_KEY=changeme\nX_PASSWORD=xxxxxxxx",
		`OSMOSIS: "osmosis-1", SECRET: "secret-4",`,
		"password = request.form['password2']\ntoken = base64.b64encode(raw2)\nsecret: z.string().min(32),",
		"connect(password=db_password, token=self.oauth2Token)\napiKey: process.env.S3_API_KEY,",
		"key := pkcs8P256PrivateKeyHex\nprivateKey: ed25519PrivateKey,\nPASSWORD_RE = \"[A-Z0-9]{8,64}\"",
		`"jsonwebtoken": "^9.0.2", "js-tokens": "4.0.0", "next-auth": "5.0.0-beta.25"`,
		`"password": "Enter your password", "forgotPassword": "Passwort vergessen?"`,
		`"NextToken": "`+v+`", "ClientToken": "`+v+`", "PublicKey": "`+v+`"`,
		"secretName: db-credentials-v2\nexistingSecret: postgres-auth\nkey: tls.crt",
		"--- PASS: TestLogin2Users (0.01s)\nPASS src/auth/token.test.ts\nmax_tokens: 4096",
		"arn:aws:secretsmanager:eu-west-1:111122223333:secret:Shop1-a1B2c3x9Zq",
		"password2: config.password2,\nsubmitPassword: SIGN_IN_V2_PASSWORD\nconst DEFAULT_SECRET: Uint8Array;",
		"read in one pass (GHSA-6jq5-7362-344c); /(?<password>[^@]*))?@)?(?<host>x)/; ghp_PersonalAccessToken01245678900000000",
		"dsn: 'https://"+v+"@o1.ingest.sentry.io/4' ![coverage](https://cov.test/badge.svg?token="+v+")",
		`"@inquirer/password": "npm:^4.0.20"`,
		`new Set(["injectNpmPassword","injectNpm2FaToken"]); f(columnEncryptionKey: AeadAes256CbcHmac256EncryptionKey, n)`,
		`"pattern": "^arn:aws:secretsmanager:([0-9]{12}|):secret:[a-zA-Z0-9!/_+=.@-]{1,512}$"`,
		"password: '$2b$12$"+v+v+"'\n| user | password |\n| ann | `s3cr3t` |\n",
		"Authorization: Basic YWxhZGRpbjpvcGVuc2VzYW1l\naccess_token=2YotnFZFEjr1zCsicMWpAA",
		"algolia: {\n  apiKey: '"+v+"',\n  indexName: 'docs',",
		"/**\n * For example:\n *   \"access_token\": \""+v+"\"\n */",
		"```js\nconnect('mysql://root:squ1ddy@db.internal')\n```",
		"mysql -p app && curl -u \"$USER:$TOKEN\" h && docker login -u me -p password && zip -r a.zip b",
		`<img src="https://files.test/logo.png?alt=media&token=`+v+`"> {error:!!t.password,fullWidth:!0}`,
		"ENCRYPTED|10 PASSWORD CONFLICT|10\npassword = utf8_to_utf16_dup(v);\n[, passphrase: &#x3C;string>]",
		"proxy: `http://hello:world@${proxy.host}`",
		`echo -n "$PASSWORD" | sha256sum`,
		"UserPassword *CloudV1AuthConfig\n#define TPM_RS_PW (TPM_RH)(0x40000009)",
		`SHA2_PASSWORD: "SHA2_PASSWORD", fakeToken = "`+v+`"`+"\nlog(`made secret projects/${projectId}/secrets`)",
		"secret: ZXhhbXBsZS1hcHAtc2VjcmV0\naccessToken: dGhpcyBpcyBub3QgYSByZWFsIHZhbHVl",
		"/**\n"+strings.Repeat(" * More.\n", 200)+" * token: '"+v+"'\n */",
		`{'hashedPassword': '`+v+`'} otpauth://totp/a?secret=JBSWY3DPEHPK3PXP secret: "GEZDGNBVGY3TQOJQGEZDGNBVGY"`,
		`{"sourcesContent":["/**\n * token: '`+v+`'\n */"]}`,
		"const MASTER_SECRET = utf8ToBytes('Bitcoin seed');",
		"{apiKey: 'AIza"+v+v[:15]+"', authDomain: 'shop.firebaseapp.com'}",
		"func TestAuth(t *testing.T) {\n\tdata := `\nAuthorization: Basic "+v+"\n`",
		"func TestLogin(t *testing.T) {\n\tpassword := \""+v+"\"\n}",
	)
}

func TestAzureKeysAndCookies(t *testing.T) {
	v := secrettest.Variables(0)[10].Secret[:32]
	checkMarked(t, formOnly.Mask,
		`{"primaryKey": "«`+v+`»", "secondaryKey": "«`+v+`aB3+/=»"}`,
		"{\n  \"keyName\": \"key1\",\n  \"permissions\": \"FULL\",\n  \"value\": \"«"+v+"==»\"\n}",
		`{"key1": "«`+v+`»"}`,
		"POST https://shop.azurewebsites.net/api/sync?name=a&code=«"+v+"==» 200",
		"> Cookie: theme=dark; _shop_session=«"+v+"»; lang=en; JSESSIONID=«"+v+"»\n",
		`{"cookie": "lang=en; connect.sid=«s%3A`+v+`»"}`,

		`{"primaryKey": "b84e4048-15dc-4dd0-8640-f4f60813c8af"} {"primaryKey": "`+v[:24]+`"}`,
		"https://shop.test/redeem?code="+v+" https://shop.test/api/items?code=SPRING24",
		"Cookie: theme=dark; _ga="+v+"; session=${sessionIdentifier}",
		"go test -run=Fuzz_passString -fuzz=Fuzz_passString corpus",
	)
}

func TestWordyPasswordsInAnEnvironment(t *testing.T) {
	const path = "PATH=/usr/local/bin:/usr/bin"
	checkMarked(t, formOnly.Mask,
		"HOME=/root\nDB_PASSWORD=«correct mule battery clip»\n"+path+"\nVNC_PASSWORD=«8462019375»\nPWD=/srv/app\n",
		`"Env": ["POSTGRES_PASSWORD=«purple-walrus-teapot»", "`+path+`", "JWT_SECRET=«marmalade»"]`,
		"{\n  PATH: '/usr/local/bin:/usr/bin',\n  PWD: '/srv',\n  DB_PASSWORD: '«ilovemarmalade»',\n}",

		path+"\nPWD=/srv\nPOSTGRES_PASSWORD=postgres\nTOKEN_TTL=3600\nUSE_AUTH=enabled\nPASSWORD_FILE=/run/pw\nAPI_KEY=changeme\n",
		"ENV "+path+"\nENV DB_PASSWORD=marmalade\n",
	)
	for command, want := range map[string]int{
		"docker exec db env | grep PASS":     1,
		"docker inspect db | grep PASS":      1,
		"env LC_ALL=C grep PASS compose.yml": 0,
	} {
		if got := formOnly.FindInOutput(command, "DB_PASSWORD=marmalade\n"); len(got) != want {
			t.Errorf("%s shows %v", command, got)
		}
	}
}

func TestNewTextIsNoManual(t *testing.T) {
	if got := formOnly.Screen("it fails with\n```\nDB_PASSWORD=Wint3r2931\n```"); len(got) != 1 {
		t.Errorf("found %v", got)
	}
	if got := formOnly.Certain("/// token = " + secrettest.Variables(0)[0].Secret); len(got) != 1 {
		t.Errorf("found %v", got)
	}
}

func TestCertain(t *testing.T) {
	for text, want := range map[string]int{
		"postgres://app:Otter9River@db.shopco.com/shop":  1,
		"postgres://app:Otter9River@db.example.com/shop": 0,
		`password: "k9#Lm$2v!Qx&7z"`:                     1,
		"password: Otter9River":                          0,
	} {
		if got := formOnly.Certain(text); len(got) != want {
			t.Errorf("%s holds %v", text, got)
		}
	}
}

func TestEveryCredentialsWordHasAClue(t *testing.T) {
	const words = `password passwd passphrase pass pwd pw passcode sshpass dbpass requirepass masterauth mnemonic
		secret token apikey accesskey credential credentials creds authorization auth pat jwt bearer key keys salt
		pepper secrets tokens hmac psk seed cookie sig signature sessionid sessid recovery_phrase`
	for w := range strings.FieldsSeq(words) {
		if name := "db_" + w; !credentialName(name) || !contains(name, clues...) {
			t.Errorf("%s is never found", w)
		}
	}
}
