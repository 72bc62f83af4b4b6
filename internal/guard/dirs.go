package guard

import (
	"path/filepath"
	"slices"

	"github.com/snaphook/snaphook/internal/guard/effect"
)

// workIn records the folder of an effect that may change files which it does
// not name, so that a checkpoint can follow a cd or git -C into another tree.
func (j *judgement) workIn(dir string, kind effect.Kind) {
	unnamed := kind == effect.Opaque || kind == effect.Script || effect.Discard <= kind && kind <= effect.DropWorktree
	if name := filepath.FromSlash(dir); unnamed && !j.remote && known(dir) && !slices.Contains(j.result.Dirs, name) {
		j.result.Dirs = append(j.result.Dirs, name)
	}
}
