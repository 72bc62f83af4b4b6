package secret

import (
	b64 "encoding/base64"
	"testing"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

func TestCredentialsInEverydayOutput(t *testing.T) {
	aws := secrettest.Samples(0)[4:6]
	checkMarked(t, formOnly.Mask, filled(
		"\"Cmd\": [\n  \"--requirepass\",\n  \"«RANDOM______________»\"\n]",
		"args:\n- --db-password\n- «Wint3r!2931»\n- --port\n",
		"> Authorization: Splunk «RANDOM______________»\n> X-Shop-Key: «HEX_____________________________»\n",
		"jdbc:oracle:thin:shop/«RANDOM______________»@//db:1521/orcl shop:«Wint3r!2931»@eu1.warehouse.test/db",
		"shop:«RANDOM______________»@unix(/run/mysql.sock)/shop",
		"ldapsearch -D cn=admin -w «Wint3r!2931» -b dc=shop",
		`ALTER USER a PASSWORD '«sunflower83»'; CREATE LOGIN b WITH PASSWORD = N'«Otter9River»'; IDENTIFIED BY "«Wint3r2931»"`,
		"<name>fs.s3a.secret.key</name>\n<value>«RANDOM______________»</value>",
		`<string name="api_key">«RANDOM______________»</string> <user password="«Otter9River»"/>`,
		`<wsse:Password Type="text">«Wint3r!2931»</wsse:Password> <password><![CDATA[«Wint3r!2931»]]></password>`,
		`<meta-data android:name="shop.API_KEY" android:value="«RANDOM______________»"/>`,
		"PresharedKey = «BASE64_____________________________________=»\npsk=\"«Wint3r!2931»\"\nolcRootPW: «Wint3r!2931»",
		"Unseal Key 1: «BASE64_____________________________________=»",
		"ACCESSKEY\t«"+aws[0].Secret+"»\t2026-01-02T10:00:00+00:00\t«"+aws[1].Secret+"»\tActive",
	)...)
}

func TestEverydayOutputStays(t *testing.T) {
	checkMarked(t, formOnly.Mask, filled(
		"--password\n--tls1-ciphers=RANDOM______________\n--token\n  Base64-encoded, as in RANDOM______________",
		"shop/auth:HEX_____________________________0a1b2c3d\nchecksum/secret: HEX_____________________________",
		"NAME  SECRET\nshop  shop-tls-7d9f8b6c5d-x7k2p\nsecret: shop-api-g2hdhfc6tk",
		"X-Cache-Key: HEX_____________________________\nIdempotency-Key: HEX_____________________________",
		"mailto:RANDOM______________@shop.test shop/RANDOM______________@sha256:HEX_____________________________",
		"https://cdn.test/a/RANDOM______________@2x/logo.png",
		`<a href="#token">RANDOM______________</a> hasher = {password: "Argon2Hasher"}`,
	)...)
}

func TestCredentialsWithinBase64(t *testing.T) {
	encoded := func(text string) string { return b64.StdEncoding.EncodeToString([]byte(filled(text)[0])) }
	checkMarked(t, formOnly.Mask,
		"DATABASE_URL: «"+encoded("postgres://shop:RANDOM______________@db/shop")+"»",
		`{".dockerconfigjson": "«`+encoded(`{"auths":{"r":{"password":"RANDOM______________"}}}`)+`»"}`,
		"tls.key: «"+encoded(secrettest.PrivateKey("EC PRIVATE KEY", 120))+"»",

		"tls.crt: "+encoded(secrettest.PrivateKey("CERTIFICATE", 120)),
		"API_URL: "+encoded("https://api.shop.test/RANDOM______________"),
		`"NextToken": "`+encoded(`{"token":"RANDOM______________"}`)+`"`,
	)
}
