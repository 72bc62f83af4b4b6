package guard

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/world"
)

var (
	deleteVital = Rule{
		ID: "delete.vital", Verdict: Deny,
		Summary: "Deleting or moving the root, a home or system folder, or the project",
		problem: "would remove %s",
		Advice:  "Name just the files that should go, by a path inside the project.",
		Stops:   []string{"rm -rf ~/", "sudo rm -rf /etc/*", "cd .. && rm -rf app", "ssh host 'rm -rf /'"},
		Passes:  []string{"rm -rf ./~", "rm -rf /tmp/build-cache"},
	}
	chmodVital = Rule{
		ID: "system.permissions", Verdict: Deny,
		Summary: "Changing modes or owners throughout the root, a home or a system folder",
		problem: "would change the mode or owner of everything in %s",
		Advice:  "Change only the files that need it.",
		Stops:   []string{"sudo chmod -R 777 /", "find ~ -exec chown dev {} +"},
		Passes:  []string{"chmod -R u+w build"},
	}
	writeDisk = Rule{
		ID: "system.disk", Verdict: Deny,
		Summary: "Formatting or overwriting a disk",
		problem: "would overwrite the disk %s",
		Advice:  "Use an image file. " + askUser,
		Stops:   []string{"dd if=/dev/zero of=/dev/sda", "mkfs.ext4 /dev/nvme0n1p2"},
		Passes:  []string{"dd if=/dev/zero of=/tmp/disk.img count=1", "fdisk -l /dev/sda"},
	}
)

// vitalFolder returns the root, the home or system folder or the project that a
// path is. All that is in one of the first three counts as the folder itself.
func vitalFolder(w world.World, name string, written shell.Word) (string, bool) {
	if path.Base(written.Glob) == "*" {
		parent := path.Dir(name)
		if w.Place(parent).MachineWide() && !holdsTemp(w, parent) {
			return parent, true
		}
	}
	where := w.Place(name)
	return name, where.MachineWide() || where == world.AtProject
}

// holdsTemp reports whether what is in a folder is temporary, as it is in /tmp.
func holdsTemp(w world.World, folder string) bool {
	return w.Place(world.Join(folder, "any")) == world.InTemp
}

func reportVital(c *check, rule *Rule, folder string) {
	kinds := [...]string{
		world.AtRoot:    "the root folder",
		world.AtHome:    "the home folder",
		world.AtSystem:  "the system folder",
		world.AtProject: "the project in",
	}
	c.result.Destroys = true
	c.report(rule, offence{path: folder, subject: kinds[c.machine.Place(folder)] + " " + folder})
}

// judgeDisk judges writing to a path, and reports whether that is a disk.
func judgeDisk(c *check, name string) (isDisk bool) {
	if !effect.IsDisk(name) {
		return false
	}
	c.report(&writeDisk, offence{path: name})
	return true
}

// judgeChmod judges a change of mode or owner on this machine.
func judgeChmod(c *check, dir string, e *effect.Effect) {
	if name, ok := chmodTarget(dir, e.Path); ok {
		if n := c.world.Find(dir, name, world.Follow); snaphooksOwn(c, n) {
			c.report(&touchState, offence{path: n.Path})
		}
	}
	judgeChmodOfAll(c, dir, e)
}

// judgeChmodOfAll judges a change of mode or owner that reaches all in a folder.
func judgeChmodOfAll(c *check, dir string, e *effect.Effect) {
	written, found := world.AllUnder(e.Path)
	name, ok := chmodTarget(dir, written)
	if !ok || !found && !e.Is(effect.Recursive) {
		return
	}
	folder, vital := vitalFolder(c.machine, c.machine.Find(dir, name, world.Follow).Path, written)
	if vital && c.machine.Place(folder) != world.AtProject && !takesNewOwner(folder) {
		reportVital(c, &chmodVital, folder)
	}
}

// takesNewOwner reports whether a system folder is one that people hand to a service.
func takesNewOwner(folder string) bool { return folder == "/var/www" || housekeeping(folder) }

// chmodTarget returns the path that a word is if its unknown parts are empty.
// "$VENV/bin" is hardly meant for the system's, but "$X/" may well be the root.
func chmodTarget(dir string, w shell.Word) (string, bool) {
	name := shell.Abs(dir, strings.ReplaceAll(w.Text, shell.Hole, ""))
	if !world.Known(name) || w.Text == shell.Hole {
		return "", false
	}
	if strings.HasPrefix(w.Text, shell.Hole) && strings.Trim(name, "/*.") != "" {
		return "", false
	}
	return path.Clean(name), true
}
