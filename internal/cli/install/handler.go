package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/snaphook/snaphook/internal/agent/launch"
)

// FindHandler returns the path to register for the handler that came with this
// program. Package managers keep each version in a folder of its own and link
// to it, so a link that people use is preferred: it outlasts an upgrade.
func FindHandler() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	sibling, err := exec.LookPath(filepath.Join(filepath.Dir(target(self)), launch.Handler))
	if err != nil {
		sibling, err = exec.LookPath(launch.Handler)
	}
	if err != nil {
		return "", fmt.Errorf("%s is neither beside %s nor on the PATH; "+
			"put both programs in one folder, as `make install` does", launch.Handler, self)
	}
	want, err := os.Stat(sibling)
	if err != nil {
		return "", err
	}
	started, _ := exec.LookPath(os.Args[0])
	for _, dir := range append([]string{filepath.Dir(started)}, filepath.SplitList(os.Getenv("PATH"))...) {
		path, _ := filepath.Abs(filepath.Join(dir, filepath.Base(sibling)))
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return path, nil
		}
	}
	return sibling, nil
}
