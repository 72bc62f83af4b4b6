package secret

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

// filled puts made-up values into some texts. Each is as long as its name, which keeps the columns in line.
func filled(texts ...string) []string {
	variables := secrettest.Variables(0)
	values := strings.NewReplacer(
		"RANDOM______________", variables[0].Secret,
		"HEX_____________________________", variables[3].Secret,
		"BASE64_____________________________________=", variables[11].Secret,
	)
	for i, text := range texts {
		texts[i] = values.Replace(text)
	}
	return texts
}

func TestCredentialsInTables(t *testing.T) {
	checkMarked(t, formOnly.Mask, filled(
		"CreationTime  KeyName  Permissions  Value\n------------  -------  -----------  -----\n"+
			"2026-11-02    key1     FULL         «BASE64_____________________________________=»\n"+
			"2026-11-02    key2     FULL         «BASE64_____________________________________=»\n",
		"Key1  Key2\n----  ----\n«HEX_____________________________»  «HEX_____________________________»\n",
		"USERNAME  PASSWORD  PASSWORD2\nshop  «RANDOM______________»  «Wint3r!2931»\n",
		" id | name | type | value\n----+---\n  1 | smtp_password | text | «Otter9River»\n  2 | site_id | text | RANDOM______________\n",
		"| Service | Client ID | Client Secret |\n|---|---|---|\n| shop | RANDOM______________ | `«RANDOM______________»` |\n",
		"| COUNT(*) | token |\n| 1 | «RANDOM______________» |\n",
		"\ufeff\"id\",\"name\",\"api_key\"\r\n\"1\",\"Shop, Inc\",\"«RANDOM______________»\"\r\n",
		"     1\tuser;password;role\n     2\tann;«Wint3r!2931»;admin\n",
		"NAME  NOTE  API KEY\nci          «RANDOM______________»\nweb   shop  «RANDOM______________»\n",
		"  id | login | token\n-----+-------+---\n   1 | a|b   | «RANDOM______________»\n",
		"┃ Name ┃ Type ┃ Value ┃\n┡━━━┩\n│ API_TOKEN │ str │ «RANDOM______________» │\n",
		"a,b,c\n1,2,3\nuser,password,role\nann,«Wint3r!2931»,admin\n",
		"INFO  fetching\nNAME    TOKEN\nci      «RANDOM______________»\n",
		"+---+\n| id | name |\n| 1 | ann |\n+---+\n+---+\n| id | token |\n| 1 | «RANDOM______________» |\n+---+\n",
		"|  CreateAccessKey  |\n+---+\n||  User | SecretAccessKey ||\n||  ann | «RANDOM______________» ||\n",
	)...)
}

func TestOrdinaryTablesStay(t *testing.T) {
	checkMarked(t, formOnly.Mask, filled(
		"    Column     | Type\n---------------+-----\n password      | text\n address_line1 | text\n",
		"table\tcolumn\ttype\nusers\tpassword\ttext\nusers\taddress_line1\ttext\n",
		" src/auth/password | 12 ++\n src/oauth2/client |  3 +\n",
		"  fix/password    ea3fe98 Fix it\n  feature/oauth2  9e80e80 Add it\n",
		"DRIVER    VOLUME NAME\nlocal     shop_auth\nlocal     HEX_____________________________\n",
		"NAME         DIGEST\nDB_PASSWORD  HEX_____________________________\n",
		"CUSTOMER_KEY,NAME\nHEX_____________________________,ann\n",
		"Key     Value\n---     -----\ncommit  HEX_____________________________\n",
		"user | password\nann | $6$saltsalt$RANDOM______________\nbob | $P$BHEX_____________________________\n",
		"user | password\nann | *HEX_____________________________0A1B2C3D\nbob | {SSHA}HEX_____________________________\n",
		"NAME    TOKEN\nci      none\n\nbuilt   RANDOM______________\n",
		"-----END PRIVATE KEY-----\n-----BEGIN CERTIFICATE-----\nBASE64_____________________________________=\n",
	)...)
}
