package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// Mount is a volume, or a folder of this machine, that a container can change.
type Mount struct {
	Target string // its path in the container
	Source string // its absolute path here; empty for a volume
}

// wrapContainer reads docker exec and docker run. Only the second shows all that
// the container has mounted.
func wrapContainer(u *use) {
	e := Effect{Flags: Remote, Words: u.inner(), Dir: u.text("-w --workdir"), Env: assignments(u.all("-e --env")).Env}
	composed := u.verb[0].Text == "compose" || strings.Contains(u.Args[0].Text, "-compose")
	if u.verb[len(u.verb)-1].Text == "run" && !composed && !u.has("--volumes-from") {
		e.Flags |= Throwaway
		e.Mounts = u.mounts()
	}
	u.exec(e)
}

func (u *use) mounts() (mounts []Mount) {
	add := func(source, target string, readOnly bool) {
		m := Mount{Target: path.Clean(target)}
		if shell.IsAbs(source) || strings.HasPrefix(source, ".") { // any other name may be a volume's
			m.Source = shell.Abs(u.Dir, source)
		}
		if !readOnly && source != "" && target != "" {
			mounts = append(mounts, m)
		}
	}
	for _, w := range u.all("-v --volume") {
		// The last :/ starts the target, as the source may be C:/src.
		if i := strings.LastIndex(w.Text, ":/"); i > 0 {
			target, options, _ := strings.Cut(w.Text[i+1:], ":")
			add(w.Text[:i], target, slices.Contains(strings.Split(options, ","), "ro"))
		}
	}
	for _, w := range u.all("--mount") {
		var source, target string
		readOnly := false
		for field := range strings.SplitSeq(w.Text, ",") {
			switch key, value, _ := strings.Cut(field, "="); key {
			case "source", "src":
				source = value
			case "target", "dst", "destination":
				target = value
			case "readonly", "ro":
				readOnly = value != "false"
			}
		}
		add(source, target, readOnly)
	}
	return mounts
}
