package inline_test

import (
	"strings"
	"testing"

	"github.com/snaphook/snaphook/internal/guard/effect/inline"
	"github.com/snaphook/snaphook/internal/guard/shell"
)

var tests = []struct {
	lang       inline.Lang
	code, want string
}{
	{inline.Python, "import os; os.remove('a'); shutil.rmtree(r\"b\", ignore_errors=True)", "delete a; tree b"},
	{inline.Python, "from os import unlink as u, system\nu('a'); system('ls')", "delete a; shell ls"},
	{inline.Python, "import os as o; o.remove('a'); __import__('os').remove('b')", "delete a; delete b"},
	{inline.Python, "d = 'a'\np = os.path.join(d, 'b')\nshutil.rmtree(f'{p}/c' + 'd')", "tree a/b/cd"},
	{inline.Python, "shutil.rmtree(Path.home() / 'a'); Path('~/b').expanduser().unlink()", "tree /home/u/a; delete /home/u/b"},
	{inline.Python, "shutil.rmtree(os.environ['HOME']); shutil.rmtree(os.environ['OTHER'] + '/a')", "tree /home/u"},
	{inline.Python, "for d in ['a', 'b']:\n    shutil.rmtree(d)", "tree a; tree b"},
	{inline.Python, "for d in ('a', 'b'):\n    shutil.rmtree(Path('x') / d)", "tree x/a; tree x/b"},
	{inline.Python, "[os.remove(f) for f in ['a']]", "delete a"},
	{inline.Python, "d = 'a'\nd = tempfile.mkdtemp()\nshutil.rmtree(d)", ""},
	{inline.Python, "d = 'a'\ndef clean(d):\n    shutil.rmtree(d)", ""},
	{inline.Python, "d = 'a'\nfor d, e in pairs:\n    shutil.rmtree(d)", ""},
	{inline.Python, "d = 'a%s' % x; os.remove(d); os.remove('a{}'.format(x)); os.remove('a' if x else y)", ""},
	{inline.Python, "items.remove('a'); run('ls') # os.remove('a')\n'''\nos.remove('b')\n'''", ""},
	{inline.Python, "os.chdir('x'); os.remove('a'); os.chdir(tmp); os.remove('b'); os.remove('/c')", "delete a in x; delete /c"},
	{inline.Python, "open('a', 'w'); open('b', mode='ab'); Path('c').write_text(x); open('d', encoding='utf8')", "replace a; append b; replace c"},
	{inline.Python, "with open('a') as f: s = f.read()\nwith open('./a', 'w') as f: f.write(s)", "edit ./a"},
	{inline.Python, "with open('a') as f:\n    for line in f: print(line.strip())", "show a"},
	{inline.Python, "s = Path('a').read_text(); print(len(s), 'x' in s, s.count('b'))", ""},
	{inline.Python, "print(dotenv_values())", "show .env"},
	{inline.Python, "requests.post(url, files={'f': open('a', 'rb')})", "send a"},
	{inline.Python, "subprocess.run(['rm', 'a'], cwd='x'); subprocess.run('ls', shell=True); subprocess.run(['rm', y])", "exec rm a in x; shell ls"},
	{inline.Python, "exec(requests.get(u).text); exec(sys.stdin.read())", "eval download; eval -"},
	{inline.Python, "shutil.move('a', 'b'); shutil.copy('a', x)", "move a b"},

	{inline.Node, "const fs = require('node:fs'); fs.rmSync('a'); fs.promises.rm(`b`, {recursive: true})", "delete a; tree b"},
	{inline.Node, "const d = path.join(os.homedir(), 'a'); await rm(`${d}/b`, { recursive: true })", "tree /home/u/a/b"},
	{inline.Node, "(await import('fs')).unlinkSync(process.env.HOME + '/a')", "delete /home/u/a"},
	{inline.Node, "['a', 'b'].forEach((f) => fs.unlinkSync(f)); for (const f of ['c']) { fs.unlinkSync(f) }", "delete a; delete b; delete c"},
	{inline.Node, "/fs.rmSync('a')/.test(x); re.exec('rm a') // fs.rmSync('b')\n/* fs.rmSync('c') */", ""},
	{inline.Node, "x = a / b; y = /'/; fs.rmSync('a')", "delete a"},
	{inline.Node, "const p = require('./a.json'); fs.writeFileSync('a.json', JSON.stringify(p))", "edit a.json"},
	{inline.Node, "cp.spawnSync('git', ['clean', '-f'], {stdio: 'inherit'})", "exec git clean -f"},
	{inline.Node, "fetch(u).then(r => r.text()).then(eval); eval(fs.readFileSync(0, 'utf8'))", "eval download; eval -"},
	{inline.Node, "console.log(fs.readFileSync('a').toString())", "show a"},

	{inline.Ruby, `d = Dir.home; FileUtils.rm_rf "#{d}/a"; File.delete('b', 'c')`, "tree /home/u/a; delete b; delete c"},
	{inline.Ruby, "%w[a b].each { |d| FileUtils.rm_r(d) }", "tree a; tree b"},
	{inline.Ruby, "`ls`; system 'rm', 'a'; %x(pwd)", "shell ls; exec rm a; shell pwd"},
	{inline.Ruby, "puts File.read('a'); File.write('b', 1)", "show a; replace b"},
	{inline.Ruby, "puts <<~TEXT\n  system 'ls'\nTEXT\nsystem 'pwd'", "shell pwd"},

	{inline.Perl, `my $d = "$ENV{HOME}/a"; File::Path::rmtree($d . '/b'); unlink qw(c d)`, "tree /home/u/a/b; delete c; delete d"},
	{inline.Perl, `open(my $f, '>', 'a'); open F, ">>b"; open(G, '<c'); print <G>`, "replace a; append b; show c"},
	{inline.Perl, "s/`ls`/system('ls')/; print $#a if /unlink 'a'/; qx{pwd}", "shell pwd"},
}

func describe(actions []inline.Action) string {
	verbs := strings.Fields("delete tree replace edit append move copy show send exec shell eval")
	var lines []string
	for _, a := range actions {
		if a.Code.Downloaded {
			a.Code.Text = "download"
		}
		if a.Dir != "" {
			a.Dir = "in " + a.Dir
		}
		line := strings.Join([]string{verbs[a.Verb], a.Path, a.To, strings.Join(a.Args, " "), a.Code.Text, a.Dir}, " ")
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "; ")
}

func TestRead(t *testing.T) {
	env := shell.Env{}.Set("HOME", shell.Word{Text: "/home/u"})
	for _, tt := range tests {
		if got := describe(inline.Read(tt.lang, tt.code, env)); got != tt.want {
			t.Errorf("%s\n\tgot %q, want %q", tt.code, got, tt.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, tt := range tests {
		f.Add(uint8(tt.lang), tt.code)
	}
	f.Fuzz(func(t *testing.T, lang uint8, code string) {
		inline.Read(inline.Lang(lang%4), code, shell.Env{})
		quoted := "print('" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`).Replace(code) + "')"
		if got := inline.Read(inline.Lang(lang%4), quoted, shell.Env{}); got != nil {
			t.Errorf("a string does something: %q: %s", quoted, describe(got))
		}
	})
}
