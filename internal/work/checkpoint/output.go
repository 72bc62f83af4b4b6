package checkpoint

import (
	"context"
	"path"

	"github.com/snaphook/snaphook/internal/sys/git"
	"github.com/snaphook/snaphook/internal/work/filekind"
)

// Output returns a test for the build output under root. Untracked files in a
// folder with a name such as build or logs are not, if git tracks others there.
func Output(ctx context.Context, root string) func(File) bool {
	const maxFolders = 20 // to ask git about
	tracked := map[string]bool{}
	return func(f File) bool {
		if !f.likeOutput() || f.State == Ignored || filekind.Generated(f.Path) {
			return f.likeOutput()
		}
		dir := path.Dir(f.Path)
		for filekind.Disposable(path.Dir(dir)) {
			dir = path.Dir(dir)
		}
		if _, asked := tracked[dir]; !asked && len(tracked) < maxFolders {
			repo, ok := git.At(root)
			tracked[dir] = ok && repo.Tracks(ctx, dir)
		}
		return !tracked[dir]
	}
}

// likeOutput goes by the file's name and mode. An ignored program counts,
// whatever its name.
func (f File) likeOutput() bool {
	compiled := f.State == Ignored && f.Mode&0o100 != 0 && path.Ext(f.Path) == "" && !filekind.Precious(f.Path)
	return compiled || f.State != Tracked && f.State != Deleted && filekind.Disposable(f.Path)
}
