package filekind

import "testing"

func TestToolSettingsAreJudgedByContent(t *testing.T) {
	const key = "Kq7x9ZwP3vTb81LmQr5Ys0Dn"
	for _, c := range [][3]string{
		{".bundle/config", `BUNDLE_PATH: "vendor/bundle"`, `BUNDLE_GEMS__ACME__IO: "ann:` + key + `"`},
		{".m2/settings.xml", "<offline>true</offline>", "<password>" + key + "</password>"},
		{".yarnrc.yml.bak", "nodeLinker: pnp", "npmAuthToken: " + key},
	} {
		if name := c[0]; Secrecy(name) != Doubtful || Holds(name, c[1]) || !Holds(name, c[2]) {
			t.Errorf("%s is misjudged", name)
		}
	}
	if Secrecy(".config/.wrangler/config/default.toml") != Credentials {
		t.Error("Wrangler's login is public")
	}
}
