package intent_test

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
)

func TestSplit(t *testing.T) {
	for name, want := range map[string]string{
		"delete-table":         "delete table",
		"db:drop":              "db drop",
		"volumeDelete":         "volume delete",
		"DELETE_USER":          "delete user",
		"deleteDBInstance":     "delete db instance",
		"listIDs":              "list ids",
		"lvremove":             "lv remove",
		"ldapdelete":           "ldap delete",
		"deletelocalsnapshots": "delete snapshots",
		"dropbox":              "dropbox",
		"model":                "model",
		"undelete":             "undelete",
		"r2_bucket":            "r bucket",
		"":                     "",
	} {
		if got := intent.Split(name).String(); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func read(line string) intent.Act {
	var names []intent.Phrase
	for name := range strings.FieldsSeq(line) {
		names = append(names, intent.Split(name))
	}
	return intent.Read(names...)
}

func TestDestroys(t *testing.T) {
	for line, want := range map[string]bool{
		"volumes delete":          true,
		"delete cluster":          true,
		"widgets rm":              true,
		"db reset":                true,
		"keys rotate":             true,
		"delete-cache-cluster":    true,
		"jira_delete_issue":       true,
		"users delete cache":      true,
		"remove lodash":           false,
		"remove-user-from-group":  false,
		"delete_issue_comment":    false,
		"cache entries purge":     false,
		"create delete-button":    false,
		"list-deleted":            false,
		"app_drop_test":           false,
		"backup delete":           true,
		"logs delete-worker":      false,
		"snapshot vm before-wipe": false,
		"query check anne delete": false,
		"rrpurge":                 true,
		"test purge":              false,
		"token renew":             false,
		"reset":                   false,
	} {
		if got := read(line).Destroys(); got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}

func TestReveals(t *testing.T) {
	for line, want := range map[string]bool{
		"auth token":                  true,
		"secrets get":                 true,
		"create token":                true,
		"get-secret-value":            true,
		"create-access-key":           true,
		"connection-string main":      true,
		"get secrets":                 false,
		"token list":                  false,
		"secret create":               false,
		"kv key get":                  false,
		"get-account-password-policy": false,
		"get-access-key-last-used":    false,
	} {
		if got := read(line).Reveals(); got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}
