package secret

import (
	b64 "encoding/base64"
	b16 "encoding/hex"
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

// knowing returns a redactor that knows the credentials in a .env file.
func knowing(env string) *Redactor {
	return New(func() Sources { return Sources{Files: []File{{Text: env}}} })
}

var spellings = map[string]func(string) string{
	"plain":   func(s string) string { return s },
	"query":   url.QueryEscape,
	"path":    url.PathEscape,
	"twice":   func(s string) string { return url.QueryEscape(url.QueryEscape(s)) },
	"HTML":    html.EscapeString,
	"Compose": func(s string) string { return strings.ReplaceAll(s, "$", "$$") },
	"JSON": func(s string) string {
		data, _ := json.Marshal(s, jsontext.EscapeForHTML(true))
		return strings.ReplaceAll(strings.Trim(string(data), `"`), "/", `\/`)
	},
	"hex":      func(s string) string { return fmt.Sprintf("% x", s) },
	"spread":   func(s string) string { return strings.Join(strings.Split(s, ""), "   ") },
	"UTF-16":   func(s string) string { return strings.Join(strings.Split(s, ""), "\x00") },
	"wrapped":  func(s string) string { return s[:5] + "\r\n    " + s[5:] },
	"coloured": func(s string) string { return s[:3] + "\x1b[01;31m\x1b[K" + s[3:6] + "\x1b[m" + s[6:] },
}

func TestKnownValuesInEverySpelling(t *testing.T) {
	for seed := range uint64(8) {
		variables := secrettest.Variables(seed)
		env := secrettest.Harmless + secrettest.Env(variables)
		r := knowing(env)
		for _, v := range variables {
			if seed%2 == 0 {
				r = knowing(env) // whose first searches go through the sieve
			}
			for name, spell := range spellings {
				if (name == "spread" || name == "UTF-16") && strings.Contains(v.Secret, "%") {
					continue // which tears an escape apart
				}
				spelled := spell(v.Secret)
				got := r.Mask("<< " + spelled + " >>")
				want := "<< " + strings.Repeat("\n", strings.Count(spelled, "\n")) + " >>"
				if strings.Replace(marked.ReplaceAllString(got, ""), `\`, "", 1) != want {
					t.Errorf("seed %d, %s: %q became %q", seed, name, spelled, got)
				}
			}
		}
	}
}

func TestKnownValuesInBase64(t *testing.T) {
	variables := secrettest.Variables(0)
	for _, v := range variables {
		r := knowing(secrettest.Env(variables))
		for _, before := range []string{"", "a", "me:", "user:"} {
			for _, encoding := range []*b64.Encoding{b64.StdEncoding, b64.RawURLEncoding} {
				text := encoding.EncodeToString([]byte(before + v.Secret + "\n"))
				text = text[:9] + "\n" + text[9:]
				if left := marked.ReplaceAllString(r.Mask(text), ""); len(left) > 2*len(before)+8 {
					t.Errorf("%s: %q is left of %q", v.Name, left, text)
				}
			}
		}
	}
}

func TestKnownValuesInContext(t *testing.T) {
	long := secrettest.Variables(0)[10].Secret
	r := knowing("JWT_SECRET=" + long + "\nDB_PASSWORD=sunflower\nPIN_PASSWORD=4821\nMQ_PASS='a b%40c/d9'\n" +
		"BIND_PW=пароль-зима\nURL=postgres://u:x%40y%2Fz19@h/db")
	checkMarked(t, r.Mask,
		"cut short: «"+long[:40]+"»…",
		"its end: …«"+long[20:]+"»",
		"only its start: "+long[:8],
		"twice: «"+long+"»«"+long+"»",
		`login failed for «sunflower», \n«sunflower»`,
		"sunflowers in a field, or a sun flower",
		"assert '«"+long[:12]+"»...«"+long[51:]+"»' == ''",
		`b'«\xd0\xbf\xd0\xb0\xd1\x80\xd0\xbe\xd0\xbb\xd1\x8c-\xd0\xb7\xd0\xb8\xd0\xbc\xd0\xb0»'`,
		"PIN_PASSWORD: «4821», line 4821, redis://:«4821»@h",
		"«a+b%2540c%2Fd9» «a%20b%2540c%2Fd9»",
		"«пароль-зима» «"+url.QueryEscape("пароль-зима")+"» «"+strings.Trim(strconv.QuoteToASCII("пароль-зима"), `"`)+"»",
		"password was «x@y/z19», sent as «x%40y%2Fz19»",
	)
}

func TestKnownValuesThatAreCut(t *testing.T) {
	const env = "DB_PASSWORD=Kestrel7Moor!\nROOT_PW='correct mule battery clip'\nURL=postgres://shop:Zr8%40kLp%2F3w@db/x\n" +
		"MQ_PASSWORD=warehouse71\nSTRIPE_KEY=sk_live_8Qw7hT2kLm9xZr4vB6nP"
	for _, text := range []string{
		"DB_PASSWORD=«Kestrel7Moo»…",
		"password: '«correct mule battery cl»...'",
		"ROOT_PW='«correct mule b»\nPORT=3000",
		"│ DB_PASSWORD │ «Kestrel7»… │",
		"postgres://shop:«Kestrel7Mo»\n",
		"│ «Kestrel7» │\n│ «Moor!»    │",
		"| 1 | «Kes» | ann |\n|   | «trel7Moor!» | lee |",
		"db  «correct mule»  2 days\n    «battery»       ago\n    «clip»\n",
		"postgres://shop:«Zr8%40kLp%»\n«2F3w»@db/x",
		"postgres://shop:«Zr8%4»\r\n«0kLp%2F3w»@db/x",

		"Loading the warehouse...\nname: warehouse\nit has 71 rows",
		"| warehouse | 3 |\n| shop | 712 |",
		"STRIPE_KEY=sk_live_...\nMQ_PASSWORD=warehouse_password",
	} {
		checkMarked(t, knowing(env).Mask, text)
	}
}

func TestWhatACredentialSharesWithOtherText(t *testing.T) {
	v := secrettest.Variables(0)[10].Secret
	checkMarked(t, knowing("SECRET_KEY=django-insecure-"+v).Mask,
		`if SECRET_KEY.startswith("django-insecure-"):`,
		"it is «django-insecure-"+v[:30]+"»…")

	checkMarked(t, knowing("USER_PASSWORD=Master Password").Mask,
		"struct MasterPasswordPolicy // for a Master Password", "USER_PASSWORD=«Master Password»")

	issue := func(role, signature string) string {
		encode := func(s string) string { return b64.RawURLEncoding.EncodeToString([]byte(s)) }
		claims := `{"iss":"supabase","ref":"qhztwkpdmrvxlbncaeyu","role":"` + role + `","iat":1712349071}`
		return encode(`{"alg":"HS256","typ":"JWT"}`) + "." + encode(claims) + "." + signature
	}
	private, anon := issue("service_role", v[:32]), issue("anon", v[32:])
	checkMarked(t, knowing("SERVICE_KEY="+private+"\nSUPABASE_KEY="+anon).Mask,
		"SUPABASE_KEY="+anon, "with «"+private+"»", "signed «"+v[:32]+"»")

	key := secrettest.PrivateKey("PRIVATE KEY", 300)
	line := strings.Split(key, "\n")[2]
	checkMarked(t, knowing(key).Mask,
		"-----BEGIN CERTIFICATE-----\nMIIC\n"+line+"\n-----END CERTIFICATE-----\n«"+line+"»",
		"ssh-rsa AAAAB3NzaC1yc2E"+line+" ann@laptop «"+line+"»")
}

// TestSieveChangesNoResult compares the search of a short text with that for all values.
func TestSieveChangesNoResult(t *testing.T) {
	forms := []string{
		"NAME=VALUE", "NAME='VALUE' # a remark", "# NAME=VALUE", "NAME: |\n  VALUE", "NAME=a1,VALUE,b2",
		"URL=redis://me:VALUE@cache", "<NAME>VALUE</NAME>", "run it with NAME=VALUE", `{"NAME":"VALUE"}`,
		"id,NAME\n1,VALUE", "kind: Secret\nNAME: ENCODED",
	}
	encodings := []func([]byte) string{
		func(data []byte) string { return string(data) },
		b16.EncodeToString, b64.StdEncoding.EncodeToString, b64.RawURLEncoding.EncodeToString,
	}
	ways := slices.Sorted(maps.Keys(spellings))
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(from string, n int) string {
		all := []rune(from)
		drawn := make([]rune, n)
		for i := range drawn {
			drawn[i] = all[random.IntN(len(all))]
		}
		return string(drawn)
	}
	alphabets := []string{"0123456789", base64Digits, base64Digits + "+/", base64Digits + "  %&$\\@!<?~>", "aB3äß€"}
	const rounds = 20000
	masked := 0
	for range rounds {
		value := draw(alphabets[random.IntN(len(alphabets))], 4+random.IntN(4+random.IntN(40)))
		fill := strings.NewReplacer("NAME", "DB_PASSWORD", "VALUE", value, "ENCODED", encodings[2]([]byte(value)))
		file := "PORT=3000\n" + fill.Replace(forms[random.IntN(len(forms))]) + "\n"
		shown := value
		if random.IntN(3) == 0 {
			shown = value[random.IntN(len(value)/2):]
		}
		text := encodings[random.IntN(len(encodings))]([]byte(draw("x:", random.IntN(3)) + shown + draw("@\n", 1)))
		if random.IntN(2) == 0 {
			text = text[random.IntN(3) : len(text)-random.IntN(2)]
		}
		text = [...]string{"saw it ", "DB_PASSWORD: "}[random.IntN(2)] + spellings[ways[random.IntN(len(ways))]](text+" is all")

		st := newStore(Sources{Files: []File{{Text: file}}})
		want := newIndex(st.secrets(nil)).find(text)
		if got := newIndex(st.secrets(newSieve(text, 0))).find(text); !slices.Equal(merge(got, nil), merge(want, nil)) {
			t.Errorf("with %q, %q has %v, not %v", file, text, got, want)
		}
		masked += min(1, len(want))
	}
	if masked < rounds/4 {
		t.Errorf("only %d texts had a value", masked)
	}
}

func TestSieveRulesOutAllForAnOrdinaryCommand(t *testing.T) {
	if newSieve("git log --oneline -50 | grep -i fix | head -5", 0).passes(secrettest.Env(secrettest.Variables(0)), MinLength) {
		t.Error("the file passes")
	}
}

func TestKnownValueAcrossPieces(t *testing.T) {
	v := secrettest.Variables(0)[14]
	r := knowing(v.Name + "=" + v.Value)
	for _, edge := range []int{piece, piece + overlap} {
		for before := edge - len(v.Secret) - 1; before <= edge; before += 5 {
			filler := strings.Repeat(".", before)
			if got := r.Mask(filler + v.Secret + filler); got != filler+marker(v.Name)+filler {
				t.Fatalf("at %d, %q is left", before, strings.Trim(got, "."))
			}
		}
	}
}

func TestAnyPasswordIsMaskedAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`Kq7[ -~]{0,40}x9Z`).Draw(t, "value")
		around := rapid.StringMatching(`[ -~\n]{0,20}`)
		r := New(func() Sources { return Sources{Environ: []string{"DB_PW=" + value}} })
		text := around.Draw(t, "before") + " " + value + around.Draw(t, "after")
		if compound(value) || placeholder(value) {
			t.Skip()
		}
		if got := r.Mask(text); strings.Contains(got, value) {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func TestExcerptShowsNoPartOfAKnownValue(t *testing.T) {
	v := secrettest.Variables(0)[0]
	r := knowing(v.Name + "=" + v.Value)
	text := strings.Repeat("x", 30) + v.Secret + strings.Repeat("y", 30)
	for limit := range len(text) {
		if got := r.Excerpt(text, limit); strings.Contains(got, "x"+v.Secret[:3]) {
			t.Fatalf("limit %d: %q", limit, got)
		}
	}
}
