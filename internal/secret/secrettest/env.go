package secrettest

import (
	"net/url"
	"strings"
)

// Variable is a made-up credential, as a project keeps it.
type Variable struct {
	Name   string
	Value  string
	Secret string // the part of Value that must not get out
}

// Variables returns 60 credentials of the ordinary kinds, most of which have no
// form that gives them away.
func Variables(seed uint64) []Variable {
	const (
		b64     = alnum + "+/"
		symbols = alnum + "!#$%&*+-=?@^_~"
	)
	draw := drawer(seed + 1<<32)
	uuid := func() string {
		return strings.Join([]string{draw(hex, 8), draw(hex, 4), "4" + draw(hex, 3), draw(hex, 4), draw(hex, 12)}, "-")
	}
	var all []Variable
	within := func(name, before, secret, after string) {
		all = append(all, Variable{name, before + secret + after, secret})
	}
	add := func(name, secret string) { within(name, "", secret, "") }

	add("DB_PASSWORD", draw(alnum, 19)+"7")
	add("POSTGRES_PASSWORD", "k"+draw(symbols, 16)+"4")
	add("MYSQL_ROOT_PASSWORD", "Winter"+draw(digits, 4)+"!x")
	add("REDIS_PASSWORD", draw(hex, 32))
	add("SMTP_PASS", draw(lower, 16))
	add("ADMIN_PASSWORD", "velvet-otter-"+draw(lower, 5)+"-lantern")
	add("LDAP_BIND_PW", "R"+draw(alnum, 6)+"@"+draw(digits, 3))
	add("KEYSTORE_PASSPHRASE", "q"+draw(alnum, 9)+"&<"+draw(alnum, 6)+"1")
	add("PGPASSWORD", "t"+draw(alnum, 7)+"$"+draw(alnum, 7)+"9")
	add("GRAFANA_ADMIN_PWD", draw(alnum, 11)+"3")

	add("JWT_SECRET", draw(hex, 64))
	add("SESSION_SECRET", draw(b64, 43)+"=")
	add("NEXTAUTH_SECRET", draw(b64, 43)+"=")
	add("COOKIE_SIGNING_KEY", draw(word, 48))
	add("SECRET_KEY_BASE", draw(hex, 128))
	add("DJANGO_SECRET_KEY", "z"+draw(lower+digits+"!@#$%^&*(-_=+)", 48)+"8")
	within("APP_KEY", "base64:", draw(b64, 43)+"=", "")
	add("ENCRYPTION_KEY", draw(hex, 64))
	add("HASH_SALT", draw(alnum, 32))
	add("TOTP_SECRET", draw(upper+"234567", 32))

	add("AWS_SECRET_ACCESS_KEY", draw(alnum, 1)+draw(b64, 39))
	add("AZURE_CLIENT_SECRET", draw(alnum, 3)+"8Q~"+draw(word+".~", 33)+"a")
	add("AZURE_OPENAI_API_KEY", draw(hex, 32))
	add("TWILIO_AUTH_TOKEN", draw(hex, 32))
	add("CLOUDFLARE_API_TOKEN", draw(word, 39)+"b")
	add("DATADOG_API_KEY", draw(hex, 32))
	add("ALGOLIA_ADMIN_KEY", draw(hex, 32))
	add("MAILGUN_API_KEY", draw(hex, 32)+"-"+draw(hex, 8)+"-"+draw(hex, 8))
	add("POSTMARK_SERVER_TOKEN", uuid())
	add("HEROKU_API_KEY", uuid())
	add("VERCEL_TOKEN", draw(alnum, 24))
	add("AUTH0_CLIENT_SECRET", draw(word, 63)+"c")
	add("GITHUB_CLIENT_SECRET", draw(hex, 40))
	add("DISCORD_BOT_TOKEN", draw(alnum, 26)+"."+draw(alnum, 6)+"."+draw(alnum, 38))
	add("TELEGRAM_BOT_TOKEN", draw(digits, 10)+":AA"+draw(alnum, 33))
	add("MISTRAL_API_KEY", draw(alnum, 32))
	add("PAYPAL_SECRET", "E"+draw(word, 78)+"d")
	add("SLACK_SIGNING_SECRET", draw(hex, 32))
	add("DEPLOYER_PRIVATE_KEY", "0x"+draw(hex, 64))
	add("MAPS_KEY", draw(alnum, 30))

	within("DATABASE_URL", "postgres://shop:", draw(alnum, 18), "@db.internal:5432/shop")
	within("MONGODB_URI", "mongodb+srv://shop:", url.QueryEscape(draw(alnum, 6)+"@/"+draw(alnum, 8)), "@c0.mongodb.test/")
	within("CACHE_URL", "rediss://:", draw(alnum, 24), "@cache.internal:6380")
	within("BROKER_URL", "amqp://worker:", draw(alnum, 14), "@mq.internal/jobs")
	within("SENTRY_DSN", "https://", draw(hex, 32), "@o1.ingest.sentry.test/42")
	within("SQL_CONNECTION", "Server=sql.internal;User Id=shop;Password=", draw(alnum, 15)+"5", ";Encrypt=true")
	within("STORAGE_CONNECTION", "DefaultEndpointsProtocol=https;AccountName=shop;AccountKey=", draw(b64, 86)+"==", ";")
	within("REPORT_URL", "https://reports.internal/export?format=csv&api_key=", draw(alnum, 28), "")
	within("DISCORD_WEBHOOK_URL", "https://discord.com/api/webhooks/1"+draw(digits, 18)+"/", draw(alnum, 68), "")
	within("SLACK_WEBHOOK_URL", "https://hooks.slack.com/services/T0"+draw(upper, 9)+"/B0"+draw(upper, 9)+"/", draw(alnum, 24), "")

	for _, issued := range [...][2]string{
		{"GITHUB_TOKEN", "github-token"},
		{"GITLAB_TOKEN", "gitlab-token"},
		{"AWS_ACCESS_KEY_ID", "aws-access-key"},
		{"GOOGLE_API_KEY", "google-api-key"},
		{"NPM_TOKEN", "npm-token"},
		{"OPENAI_API_KEY", "openai-key"},
		{"STRIPE_SECRET_KEY", "stripe-key"},
		{"STRIPE_WEBHOOK_SECRET", "webhook-secret"},
		{"SENDGRID_API_KEY", "sendgrid-key"},
		{"SUPABASE_SERVICE_ROLE_KEY", "jwt"},
	} {
		for _, s := range Samples(seed) {
			if s.Kind == issued[1] {
				add(issued[0], s.Secret)
				break
			}
		}
	}
	return all
}

// Harmless is the rest of a .env file: configuration, placeholders and defaults.
const Harmless = `PORT=3000
NODE_ENV=development
DB_USER=storefront
DB_HOST=localhost
TEST_DB_PASSWORD=storefront
LOCAL_DATABASE_URL=postgres://postgres:postgres@localhost:5432/storefront
NEXT_PUBLIC_SITE_URL=https://shop.example.com
TOKEN_TTL=3600
AUTH_PROVIDER=github
PASSWORD_MIN_LENGTH=12
TLS_KEY_FILE=/etc/ssl/private/server.key
GOOGLE_APPLICATION_CREDENTIALS=./config/service.json
AZURE_TENANT_ID=72f988bf-86f1-41af-91ab-2d7cd011db47
GIT_COMMIT=9fceb02d0ae598e95dc970b74767f19372d61af8
SEARCH_API_KEY=your-api-key-here
REFRESH_SECRET=dev-secret-change-me
MINIO_ROOT_PASSWORD=minioadmin
MAIL_PASSWORD=null
`

// Env returns a .env file with the variables in it.
func Env(variables []Variable) string {
	var text strings.Builder
	for _, v := range variables {
		if strings.ContainsAny(v.Value, "#$&;<!?*()~") {
			v.Value = "'" + v.Value + "'"
		}
		text.WriteString(v.Name + "=" + v.Value + "\n")
	}
	return text.String()
}

// Shows reports whether text has a telling part of a credential: all of a short
// one, and any twelve characters in a row of a longer one.
func Shows(text, secret string) bool {
	n := min(len(secret), 12)
	for i := 0; i+n <= len(secret); i++ {
		if strings.Contains(text, secret[i:i+n]) {
			return true
		}
	}
	return false
}
