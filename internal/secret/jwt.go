package secret

import (
	b64 "encoding/base64"
	"strings"
)

// jwtPrefix starts a JSON Web Token. It is {" in base64.
const jwtPrefix = "eyJ"

// jwtSignature returns the last part of a signed JSON Web Token, or "" for any other value.
func jwtSignature(value string) string {
	_, claims, _ := strings.Cut(value, ".")
	_, signature, _ := strings.Cut(claims, ".")
	if !strings.HasPrefix(value, jwtPrefix) || !strings.HasPrefix(claims, "ey") || len(signature) < 20 {
		return ""
	}
	return signature
}

// publicJWT reports whether a value is a token that everybody may have: the one
// that Supabase gives to a site's visitors, one of its local setup, or a sample.
func publicJWT(value string) bool {
	if jwtSignature(value) == "" {
		return false
	}
	claims, _ := b64.RawURLEncoding.DecodeString(strings.Split(value, ".")[1]) // a bad one claims nothing more
	return contains(string(claims), `"role":"anon"`, `"iss":"supabase-demo"`, `"foo":`)
}
