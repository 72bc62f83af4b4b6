package secret

// format is a kind of token: a fixed text, then a body.
type format struct {
	kind     string
	before   string // the fixed text; spaces separate alternatives
	body     alphabet
	min, max int // the body's length; a max of 0 sets no bound
}

// prefixed lists the tokens that begin with a mark of their issuer.
var prefixed = [...]format{
	{awsAccessKey, "AKIA ASIA ABIA ACCA", upper, 16, 16},
	{"aws-session-token", "IQoJb3JpZ2lu FwoGZXIvYXdz", base64, 100, 0},
	{"aws-bedrock-key", "ABSK", base64, 109, 269},
	{google, "AIza", word, 35, 35},
	{"google-oauth-secret", "GOCSPX-", word, 28, 28},
	{"google-oauth-token", "ya29.", dotted, 50, 0},
	{"digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", hex, 64, 64},
	{"heroku-key", "HRKU-", word, 36, 0},
	{"netlify-token", "nfp_", alnum, 36, 36},
	{"fly-token", "fo1_", word, 43, 43},
	{"pulumi-token", "pul-", hex, 40, 40},
	{"tailscale-key", "tskey-", word, 30, 0},

	{"github-token", "ghp_ gho_ ghu_ ghs_ ghr_", alnum, 36, 255},
	{"github-token", "github_pat_", word, 60, 0},
	{"gitlab-token", "glpat- gldt- glrt- glptt- gloas- glcbt-", dotted, 20, 0},
	{"sonar-token", "squ_ sqp_ sqa_", hex, 40, 40},
	{"npm-token", "npm_", alnum, 36, 36},
	{"pypi-token", "pypi-AgE", word, 50, 0},
	{"rubygems-key", "rubygems_", hex, 48, 48},
	{"docker-token", "dckr_pat_ dckr_oat_", word, 27, 0},

	{"anthropic-key", "sk-ant-", word, 40, 0},
	{"openai-key", "sk-proj- sk-svcacct- sk-admin-", word, 40, 0},
	{"openai-key", "sk-", alnum, 48, 48},
	{"openrouter-key", "sk-or-v1-", hex, 64, 64},
	{"api-key", "sk-", alnum, 32, 64},
	{"huggingface-token", "hf_", alnum, 34, 34},
	{"groq-key", "gsk_", alnum, 48, 56},
	{"xai-key", "xai-", alnum, 80, 80},
	{"perplexity-key", "pplx-", alnum, 48, 48},
	{"replicate-token", "r8_", alnum, 37, 37},

	{"stripe-key", "sk_live_ rk_live_ sk_test_ rk_test_", alnum, 24, 0},
	{webhookSecret, "whsec_", base64, 32, 0},
	{"square-token", "sq0atp- sq0csp-", word, 22, 43},
	{"shopify-token", "shpat_ shpca_ shppa_ shpss_", alnum, 32, 32},
	{"slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", word, 30, 0},
	{"sendgrid-key", "SG.", dotted, 66, 66},
	{"twilio-key", "SK", hex, 32, 32},
	{"brevo-key", "xkeysib-", word, 81, 81},

	{"atlassian-token", "ATATT3", padded, 100, 0},
	{"linear-key", "lin_api_", alnum, 40, 40},
	{"notion-token", "ntn_", alnum, 46, 46},
	{"figma-token", "figd_", word, 40, 0},
	{"postman-key", "PMAK-", word, 59, 59},
	{"grafana-token", "glsa_ glc_", padded, 40, 0},
	{"sentry-token", "sntrys_ sntryu_", padded, 64, 0},
	{"new-relic-key", "NRAK-", alnum, 27, 27},
	{"databricks-token", "dapi", hex, 32, 32},
	{"supabase-key", "sbp_ sb_secret_", word, 31, 0},
	{"planetscale-token", "pscale_tkn_ pscale_pw_ pscale_oauth_", dotted, 32, 64},

	{"vault-token", "hvs. hvb.", word, 24, 0},
	{"doppler-token", "dp.pt. dp.st. dp.sa.", dotted, 40, 0},
	{"1password-token", "ops_eyJ", padded, 250, 0},
	{"age-key", "AGE-SECRET-KEY-1", upper, 58, 58},
	{jwt, jwtPrefix, dotted, 50, 0},
}

// anchored lists the tokens that the text before them gives away. That text stays.
var anchored = [...]format{
	{"slack-webhook", "hooks.slack.com/services/", base64, 43, 56},
	{"telegram-token", "api.telegram.org/bot", word | colonSign, 43, 48},
	{"terraform-token", "atlasv1.", padded, 60, 0},
}

// azureKeys have their service's mark at a fixed place. The length leaves out the padding.
var azureKeys = [...]struct {
	mark       string
	at, length int
}{
	{"+ASt", 76, 86}, // Storage
	{"ACDb", 76, 86}, // Cosmos DB
	{"AzCa", 33, 43}, // Redis
	{"+ASb", 33, 43}, // Service Bus
	{"AzSe", 42, 52}, // AI Search
	{"+ACR", 42, 52}, // Container Registry
	{"JQQJ", 52, 84}, // any service
}

const (
	awsAccessKey  = "aws-access-key"
	google        = "google-api-key"
	jwt           = "jwt"
	webhookSecret = "webhook-secret"
)

// shortestToken is the least that a prefix and its body add up to.
const shortestToken = 20
