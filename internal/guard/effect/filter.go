package effect

import (
	"slices"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// filter takes a program that no row knows to print the file of secrets that it is
// given, as pagers and text filters do, unless a word says that it does something else.
func (u *use) filter(l *line, act intent.Act) {
	const settings = "env envfile dotenv config file"
	var files []shell.Word
	for _, a := range l.leading() {
		setting := a.attached || plain.Listed("c e f", a.key) || intent.Split(a.key).Has(settings)
		if !setting && holdsSecrets(a.Text) {
			files = append(files, a.Word)
		}
	}
	piped := u.Stdin.Secret && holdsSecrets(u.Stdin.From.File())
	if len(files) == 0 && !piped || u.listed(l.program) || l.hasOtherJob(act) {
		return
	}
	e := Effect{Filter: unknownText}
	if l.has("d delimiter") { // the options of cut are those of its successors
		u.parse(&program{values: cutValues})
		e = cutting(u)
	}
	u.show(files, e)
}

// holdsSecrets goes by a file's name. A key is left out, as programs are given one to use it.
func holdsSecrets(name string) bool {
	class := filekind.Secrecy(name)
	return class != filekind.Public && class != filekind.Doubtful && class != filekind.Key
}

// hasOtherJob reports whether a subcommand, an option or the program's name says what becomes of a file.
func (l *line) hasOtherJob(act intent.Act) bool {
	const jobs = "env lint check scan leak secret crypt sum hash copy clip fmt edit count"
	subcommand := len(slices.Concat(l.names...)) > 0 && !act.Shows()
	return l.nameHolds(jobs) || subcommand || l.has("quiet count check in-place write")
}
