// Package secrettest makes up credentials, so that no test file holds one.
package secrettest

import (
	"encoding/base64"
	"encoding/pem"
	"math/rand/v2"
)

// Sample is a made-up credential.
type Sample struct {
	Kind   string
	Before string // text that must precede it
	Secret string
}

const (
	digits = "0123456789"
	hex    = digits + "abcdef"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	alnum  = digits + upper + lower
	word   = alnum + "_-"
)

// drawer returns a function that draws n characters from some.
func drawer(seed uint64) func(from string, n int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	return func(from string, n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = from[random.IntN(len(from))]
		}
		return string(text)
	}
}

// Samples returns credentials in the shapes that their issuers give them.
func Samples(seed uint64) []Sample {
	draw := drawer(seed)
	some := func(n int) string { return draw(word, n-1) + draw(alnum, 1) }
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	return []Sample{
		{"github-token", "", "ghp_" + draw(alnum, 36)},
		{"github-token", "", "ghs_" + draw(alnum, 36)},
		{"github-token", "", "github_pat_" + draw(alnum, 22) + "_" + draw(alnum, 59)},
		{"gitlab-token", "", "glpat-" + some(20)},
		{"aws-access-key", "", "AKIA" + draw(upper+"234567", 16)},
		{"token", "aws_secret_access_key = ", draw(alnum+"+/", 40)},
		{"aws-bedrock-key", "", "ABSK" + draw(alnum+"+/", 128)},
		{"token", "AccountName=files;AccountKey=", draw(alnum+"+/", 86) + "=="},
		{"google-api-key", "", "AIza" + some(35)},
		{"google-oauth-secret", "", "GOCSPX-" + some(28)},
		{"google-oauth-token", "", "ya29.a0" + some(180)},
		{"digitalocean-token", "", "dop_v1_" + draw(hex, 64)},
		{"heroku-key", "", "HRKU-AA" + some(58)},
		{"netlify-token", "", "nfp_" + draw(alnum, 36)},
		{"fly-token", "", "fo1_" + some(43)},
		{"pulumi-token", "", "pul-" + draw(hex, 40)},
		{"tailscale-key", "", "tskey-auth-" + draw(alnum, 12) + "-" + draw(alnum, 32)},
		{"terraform-token", draw(alnum, 14) + ".atlasv1.", draw(alnum, 67)},
		{"npm-token", "", "npm_" + draw(alnum, 36)},
		{"pypi-token", "", "pypi-AgEIcHlwaS5vcmc" + some(150)},
		{"rubygems-key", "", "rubygems_" + draw(hex, 48)},
		{"docker-token", "", "dckr_pat_" + some(27)},
		{"anthropic-key", "", "sk-ant-api03-" + some(93) + "AA"},
		{"openai-key", "", "sk-proj-" + some(74) + "T3BlbkFJ" + some(74)},
		{"openai-key", "", "sk-" + draw(alnum, 20) + "T3BlbkFJ" + draw(alnum, 20)},
		{"openrouter-key", "", "sk-or-v1-" + draw(hex, 64)},
		{"api-key", "", "sk-" + draw(hex, 32)},
		{"huggingface-token", "", "hf_" + draw(upper+lower, 34)},
		{"groq-key", "", "gsk_" + draw(alnum, 52)},
		{"xai-key", "", "xai-" + draw(alnum, 80)},
		{"perplexity-key", "", "pplx-" + draw(alnum, 48)},
		{"replicate-token", "", "r8_" + draw(alnum, 37)},
		{"stripe-key", "", "sk_live_" + draw(alnum, 24)},
		{"stripe-key", "", "rk_live_51" + draw(alnum, 97)},
		{"webhook-secret", "", "whsec_" + draw(alnum, 32)},
		{"square-token", "", "sq0atp-" + some(22)},
		{"shopify-token", "", "shpat_" + draw(hex, 32)},
		{"slack-token", "", "xoxb-" + draw(digits, 12) + "-" + draw(digits, 13) + "-" + draw(alnum, 24)},
		{"slack-webhook", "https://hooks.slack.com/services/", "T" + draw(upper+digits, 10) + "/B" + draw(upper+digits, 10) + "/" + draw(alnum, 24)},
		{"telegram-token", "https://api.telegram.org/bot", draw(digits, 10) + ":AA" + some(33)},
		{"sendgrid-key", "", "SG." + some(22) + "." + some(43)},
		{"twilio-key", "", "SK" + draw(hex, 32)},
		{"brevo-key", "", "xkeysib-" + draw(hex, 64) + "-" + draw(alnum, 16)},
		{"atlassian-token", "", "ATATT3" + some(177) + "=" + draw(digits+"ABCDEF", 8)},
		{"linear-key", "", "lin_api_" + draw(alnum, 40)},
		{"notion-token", "", "ntn_" + draw(digits, 11) + draw(alnum, 35)},
		{"figma-token", "", "figd_" + some(40)},
		{"postman-key", "", "PMAK-" + draw(hex, 24) + "-" + draw(hex, 34)},
		{"grafana-token", "", "glsa_" + draw(alnum, 32) + "_" + draw(hex, 8)},
		{"sentry-token", "", "sntryu_" + draw(hex, 64)},
		{"new-relic-key", "", "NRAK-" + draw(upper+digits, 27)},
		{"databricks-token", "", "dapi" + draw(hex, 32)},
		{"supabase-key", "", "sbp_" + draw(hex, 40)},
		{"planetscale-token", "", "pscale_tkn_" + some(43)},
		{"vault-token", "", "hvs." + some(95)},
		{"doppler-token", "", "dp.pt." + draw(alnum, 43)},
		{"1password-token", "", "ops_eyJ" + draw(alnum, 400)},
		{"age-key", "", "AGE-SECRET-KEY-1" + draw("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58)},
		{"jwt", "", encode(`{"alg":"HS256"}`) + "." + encode(`{"sub":"`+draw(alnum, 12)+`"}`) + "." + some(43)},
		{"aws-session-token", "", "IQoJb3JpZ2luX2Vj" + draw(alnum+"+/", 400)},
		{"azure-key", "", draw(alnum+"+/", 76) + "+ASt" + draw(alnum, 5) + "A=="},
		{"azure-key", "", draw(alnum, 52) + "JQQJ99" + draw(alnum, 26)},
		{"sonar-token", "", "squ_" + draw(hex, 40)},
	}
}

// Token returns a made-up GitHub token.
func Token() string { return Samples(0)[0].Secret }

// PrivateKey returns random bytes in the armour of a private key.
func PrivateKey(label string, size int) string {
	der := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(der)
	return string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: der}))
}
