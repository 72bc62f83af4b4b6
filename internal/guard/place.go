package guard

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

// place is what a path is to the user.
type place uint8

const (
	outside   place = iota // none of the others
	inProject              // under the project's root
	inTemp                 // in a temporary folder, outside the project
	atRoot                 // the root, or a drive
	atHome                 // a home folder, or one that holds it
	atSystem               // a folder that the system or a database server needs
	atProject              // the project's root, or a folder that holds it
)

// places holds the real paths of the folders that matter.
type places struct{ home, project, temp string }

// remoteHome stands for a home folder whose path is not known.
const remoteHome = "/home/user"

// foldsCase says whether this system's disks ignore letter case, as a rule.
var foldsCase = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

func (j *judgement) known() *places {
	if j.places == nil {
		j.places = &places{j.real(j.Home), j.real(j.Project), j.real(os.TempDir())}
		if p := j.places; within(p.home, p.project) || p.project == p.temp { // started in no project
			p.project = ""
		}
	}
	return j.places
}

func (j *judgement) real(name string) string {
	if name == "" {
		return ""
	}
	return j.disk.find("/", filepath.ToSlash(name), follow).path
}

// drive splits C:/x, and the same as Git Bash and WSL write it: /c/x, /mnt/c/x.
func drive(name string) (letter, rest string, ok bool) {
	if shell.HasDrive(name) {
		return name[:1], name[2:], true
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "/mnt"), "/cygdrive")
	if len(name) >= 2 && name[0] == '/' && 'a' <= name[1] && name[1] <= 'z' && (len(name) == 2 || name[2] == '/') {
		return name[1:2], name[2:], true
	}
	return "", "", false
}

// comparablePath returns the one spelling of a path that equal paths share.
func comparablePath(name string) string {
	if letter, rest, ok := drive(name); ok {
		return strings.ToLower(letter + ":" + strings.TrimSuffix(rest, "/"))
	}
	if foldsCase {
		name = strings.ToLower(name)
	}
	return strings.TrimSuffix(name, "/")
}

// within reports whether name is dir or lies under it.
func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(comparablePath(name), comparablePath(dir))
	return ok && name != "" && dir != "" && (rest == "" || rest[0] == '/')
}

// relative returns the part of name that is under dir.
func relative(name, dir string) (string, bool) {
	if !within(name, dir) {
		return "", false
	}
	depth := strings.Count(comparablePath(name), "/") - strings.Count(comparablePath(dir), "/")
	parts := strings.Split(strings.TrimSuffix(name, "/"), "/")
	return strings.Join(parts[len(parts)-depth:], "/"), true
}

// short returns a path as a person would write it in the project.
func (j *judgement) short(name string) string {
	if name == "" || j.remote {
		return readable(name)
	}
	if rel, ok := relative(name, j.known().project); ok && rel != "" {
		name = rel
	} else if rel, ok := relative(name, j.known().home); ok {
		name = path.Join("~", rel)
	}
	return readable(name)
}

func (j *judgement) place(name string) place {
	common := anyMachine(name)
	if j.remote || common == atRoot {
		return common
	}
	p := j.known()
	switch {
	case within(p.home, name):
		return atHome
	case within(p.project, name):
		return atProject
	case within(name, p.project):
		return inProject
	case within(name, p.temp) && !within(p.temp, name) && (!within(name, p.home) || within(p.temp, p.home)):
		return inTemp
	case within(name, p.home):
		return outside
	}
	return common
}

// anyMachine classifies a path by the layouts of Linux, macOS and Windows.
func anyMachine(name string) place {
	name = strings.ToLower(comparablePath(name))
	if shell.HasDrive(name) {
		name = name[2:]
	}
	parts := strings.Split(strings.TrimPrefix(name, "/private"), "/")[1:] // where macOS keeps /etc, /tmp and /var
	under := func(dirs ...string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix("/"+strings.Join(parts, "/"), dir+"/") })
	}
	if len(parts) == 0 {
		return atRoot
	}
	if under("/tmp", "/temp", "/var/tmp", "/var/folders", "/dev/shm", "/windows/temp") || strings.Contains(name, "/appdata/local/temp/") {
		return inTemp
	}
	depth := 0 // to which the folders under the first are the system's too
	switch parts[0] {
	case "home", "users":
		if len(parts) <= 2 {
			return atHome
		}
	case "root":
		if len(parts) == 1 {
			return atHome
		}
	case "usr", "var", "etc", "boot", "lib", "lib64", "system", "library", "windows":
		depth = 2
	case "bin", "sbin", "dev", "proc", "sys", "run", "opt", "srv", "mnt", "media", "tmp", "applications", "volumes",
		"program files", "program files (x86)", "programdata":
		depth = 1
	}
	if len(parts) <= depth || under("/var/lib") && len(parts) == 3 || under("/var/lib/postgresql", "/var/lib/mysql", "/var/lib/docker/volumes") {
		return atSystem
	}
	return outside
}

// isDisk reports whether a path names a disk or a part of one.
func isDisk(name string) bool {
	if i := strings.Index(strings.ToLower(name), "physicaldrive"); i > 0 && strings.HasSuffix(strings.TrimRight(name[:i], `/\`), ".") {
		return true
	}
	device, ok := strings.CutPrefix(name, "/dev/")
	return ok && slices.ContainsFunc(
		[]string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/", "vg", "mem", "root", shell.Hole},
		func(prefix string) bool { return strings.HasPrefix(device, prefix) })
}
