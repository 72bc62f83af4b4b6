package known

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/snaphook/snaphook/internal/secret/secrettest"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func newHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

func TestWhereValuesComeFrom(t *testing.T) {
	home := newHome(t)
	p := Project{Root: filepath.Join(home, "shop"), Secret: []string{"vault/", "*.sekrit", "~/.acme/login"}}
	files := []struct {
		name, text string
		known      bool
	}{
		{".env", "\xef\xbb\xbfDB_PASSWORD=VALUE\r\n", true},
		{".env.production.bak", "export API_KEY='VALUE'", true},
		{"apps/web/.env.local", "API_KEY=VALUE", true},
		{"config/master.key", "VALUE", true},
		{"secrets/db_password.txt", "VALUE\n", true},
		{"infra/prod.tfvars", `db_password = "VALUE"`, true},
		{"vault/a/b/c/d/notes", "token: VALUE", true},
		{"src/a.sekrit", "VALUE", true},
		{"../.acme/login", "password VALUE", true},
		{"shop/local_settings.py", "DATABASES = {'default': {'PASSWORD': 'VALUE'}}", true},
		{"wp-config.php", "<?php define( 'DB_PASSWORD', 'VALUE' );", true},
		{"src/secrets.h", `#define WIFI_PASSWORD "VALUE"`, true},
		{"secrets.py", "token = VALUE\nbuild = 'VALUE'", false},
		{".env.example", "API_KEY=VALUE", false},
		{"node_modules/a/.env", "API_KEY=VALUE", false},
		{"src/settings.txt", "API_KEY=VALUE", false},
	}
	value := func(i int) string { return secrettest.Variables(uint64(i))[0].Secret }
	for i, f := range files {
		write(t, filepath.Join(p.Root, f.name), strings.ReplaceAll(f.text, "VALUE", value(i)))
	}
	t.Setenv("ACME_TOKEN", value(100))
	r := p.Redactor()
	for i, f := range files {
		if got := r.Mask(value(i)); (got != value(i)) != f.known {
			t.Errorf("the value in %s became %s", f.name, got)
		}
	}
	if got := r.Mask(value(100)); !strings.Contains(got, "ACME_TOKEN") {
		t.Errorf("the environment's value became %s", got)
	}
}

func TestKeyWithNoExtension(t *testing.T) {
	key := secrettest.PrivateKey("PRIVATE KEY", 300)
	line := strings.Split(key, "\n")[2]
	for name, known := range map[string]bool{"ops/deploy": true, "testdata/deploy": false} {
		p := Project{Root: filepath.Join(newHome(t), "shop")}
		write(t, filepath.Join(p.Root, name), key)
		if got := p.Redactor().Mask(line); (got != line) != known {
			t.Errorf("a line of %s became %s", name, got)
		}
	}
}

func TestConstantsInCodeAreNotSecret(t *testing.T) {
	p := Project{Root: filepath.Join(newHome(t), "shop")}
	write(t, filepath.Join(p.Root, "secrets.py"), "S3_SECRET = 'S3_SECRET_KEY'\nPASSWORD = 'Kestrel7Moor!'\ntoken = oauth2client")
	const want = "S3_SECRET_KEY oauth2client [snaphook-masked:password]"
	if got := p.Redactor().Mask("S3_SECRET_KEY oauth2client Kestrel7Moor!"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestDefaultsAreNotSecret(t *testing.T) {
	p := Project{Root: filepath.Join(newHome(t), "lighthouse")}
	write(t, filepath.Join(p.Root, ".env"), "A_PASSWORD=lighthouse\nB_PASSWORD=orange-juice\nC_PASSWORD=sunflower\n"+
		"D_PASSWORD=Harbour2931")
	write(t, filepath.Join(p.Root, ".env.example"), "B_PASSWORD=orange-juice")
	write(t, filepath.Join(p.Root, "compose.yaml"), "C_PASSWORD: sunflower\nD_PASSWORD: ${D_PASSWORD:-Harbour2931}")
	const want = "lighthouse orange-juice Harbour2931 [snaphook-masked:C_PASSWORD]"
	if got := p.Redactor().Mask("lighthouse orange-juice Harbour2931 sunflower"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestListHoldsPathsAndFollowsChanges(t *testing.T) {
	home := newHome(t)
	p := Project{Root: filepath.Join(home, "shop"), List: filepath.Join(home, "list")}
	knows := func(i uint64) bool {
		value := secrettest.Variables(i)[0].Secret
		return p.Redactor().Mask(value) != value
	}
	add := func(name string, i uint64) {
		write(t, filepath.Join(p.Root, name), secrettest.Env(secrettest.Variables(i)[:1]))
	}
	add(".env", 0)
	write(t, filepath.Join(p.Root, "api/main.go"), "")
	past := time.Now().Add(-time.Hour)
	if err := os.Chtimes(p.Root, past, past); err != nil || !knows(0) {
		t.Fatalf("the first value is unknown: %v", err)
	}
	if list, _ := os.ReadFile(p.List); !strings.Contains(string(list), ".env") || strings.Contains(string(list), "PASSWORD") {
		t.Errorf("the list holds %q", list)
	}

	add(".env", 1)
	add("api/.env", 2)
	if !knows(1) || knows(2) {
		t.Error("want the changed value known, with no new search")
	}
	p.Renew = true
	if !knows(2) {
		t.Error("a renewed list lacks the new file")
	}
	p.Renew = false
	add(".env.local", 3)
	if !knows(3) {
		t.Error("a new file beside the others is unknown")
	}
}

func TestFilesWhereTheAgentWorks(t *testing.T) {
	p := Project{Root: filepath.Join(newHome(t), "shop")}
	service := filepath.Join(p.Root, "teams/pay/apps/web/services/api")
	v := secrettest.Variables(0)[0]
	write(t, filepath.Join(service, ".env"), v.Name+"="+v.Value)
	p.Dir = filepath.Join(service, "src")
	if got := p.Redactor().Mask(v.Secret); got == v.Secret {
		t.Error("the value is unknown")
	}
}
