package effect_test

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

func TestNamesWhatIsDestroyed(t *testing.T) {
	for command, want := range map[string]string{
		"dropdb -h db -U admin shop":                 "the database shop",
		"dropdb " + shell.Hole:                       "the database",
		"docker volume rm -f pgdata":                 "the data in the volume pgdata",
		"kubectl -n prod delete pvc data":            "the cluster's pvc data",
		"helm uninstall -n prod api":                 "the Helm release api",
		"aws --profile p rds delete-db-instance":     "the AWS rds db-instance",
		"aws s3 sync dist s3://site --delete":        "what the source lacks in s3://site",
		"gcloud sql instances delete main":           "the gcloud sql instances main",
		"az group delete --name prod":                "the az group prod",
		"gh api -X DELETE repos/example/app":         "the repository example/app",
		"npm unpublish --otp 123456 left-pad@1.0.0":  "the published package left-pad@1.0.0",
		"rails db:drop RAILS_ENV=production --trace": "the data in the application's database",
	} {
		effects := effect.Of(shell.Call{Args: shell.Words(strings.Fields(command)...)})
		if len(effects) == 0 || effects[0].What != want {
			t.Errorf("%s: got %+v, want %q", command, effects, want)
		}
	}
}
