package effect

import (
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/effect/intent"
	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// diskPrograms overwrite disks and partitions.
var diskPrograms = []program{
	{
		names: "mke2fs mkfs", needs: "-n", values: "-t -L -b -U -O -E -T", does: mkfsNamed,
		example: "mkfs.vfat -n BOOT /dev/sda1",
	},
	{
		names: "mkfs mke2fs mkswap mkntfs mkdosfs newfs blkdiscard", values: "-t -L -b -U -O -E -T", each: Format,
		example: "mkfs.ext4 /dev/sda1",
	},
	{names: "wipefs", needs: "-a -o --all --offset", unless: "-n", each: Format, example: "wipefs -a /dev/sda"},
	{names: "wipefs", example: "wipefs /dev/sda"},
	{
		names:  "fdisk gdisk cfdisk sfdisk",
		unless: "-l -d -s -J -g -v -V -n -F --list --dump --json --verify --version", each: Format,
		example: "fdisk /dev/sda",
	},
	{
		names: "sgdisk", needs: "-Z -z -o -d -n --zap --zap-all --clear --delete --new", values: "-d -n", each: Format,
		example: "sgdisk -Z /dev/sda",
	},
	{
		names: "parted", verb: "** mklabel|mktable|mkpart|rm|resizepart", does: formatBeforeVerb,
		example: "parted /dev/sda mklabel gpt",
	},
	{names: "badblocks", needs: "-w", each: Format, example: "badblocks -w /dev/sda"},
	{names: "pvcreate pvremove", unless: "-t", each: Format, example: "pvcreate /dev/sdb"},
	{names: "lvremove vgremove", unless: "-t", does: formatAnyDisk, example: "lvremove data/postgres"},
	{names: "cryptsetup", verb: "luksFormat|erase|luksErase", each: Format, example: "cryptsetup luksFormat /dev/sda"},
	{names: "nvme", verb: "format|sanitize", each: Format, example: "nvme format /dev/nvme0n1"},
	{
		names: "diskutil", verb: "erase*|zeroDisk|randomDisk|secureErase|partitionDisk|reformat", does: formatAnyDisk,
		example: "diskutil eraseDisk APFS New disk2",
	},
	{
		names: "diskutil", verb: "apfs|ap deleteContainer|deleteVolume*|eraseVolume", does: formatAnyDisk,
		example: "diskutil apfs deleteVolume disk3s1",
	},
	{names: "mdadm", needs: "--zero-superblock", each: Format, example: "mdadm --zero-superblock /dev/sdb1"},
	{
		names: "zfs", verb: "rollback", is: DropVolume, what: "all that was written since", does: named,
		example: "zfs rollback tank/data@old",
	},
	{names: "zpool zfs", verb: "destroy", unless: "-n", does: formatAnyDisk, example: "zfs destroy tank/data"},
}

// mkfsNamed reads -n, which is a dry run for ext4 and its kin, and a name for the others.
func mkfsNamed(u *use) {
	program := path.Base(u.Args[0].Text)
	if !shell.Matcher("mkfs.ext?")(program) && program != "mke2fs" {
		u.each(Format, 0, u.operands)
	}
}

func formatBeforeVerb(u *use) { u.each(Format, 0, u.verb) }

func formatAnyDisk(u *use) {
	u.add(Effect{Kind: Format, Path: shell.Word{Text: "/dev/disk/" + path.Base(u.operand(len(u.operands)-1).Text)}})
}

// diskDevices are the starts of the names under /dev that lead to a disk or to memory.
var diskDevices = [...]string{
	"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "pmem", "dasd", "md", "dm-", "mapper/", "vg", "mem", "root", // Linux
	"stratis/", "zvol/",
	"disk", "rdisk", "ada", "da", "nvd", "vtbd", // macOS and the BSDs
	shell.Hole,
}

// IsDisk reports whether a path names a disk or a part of one.
func IsDisk(name string) bool {
	if before, _, found := strings.Cut(strings.ToLower(name), "physicaldrive"); found {
		return strings.HasSuffix(strings.TrimRight(before, `/\`), ".") // \\.\PhysicalDrive0
	}
	device, ok := strings.CutPrefix(name, "/dev/")
	return ok && plain.HasPrefix(device, diskDevices[:]...)
}

// writtenDisk returns the disk that an unknown program is told to write, or "".
// Most that are given a disk only look at it, so something must say otherwise.
func (l *line) writtenDisk() string {
	const (
		writers = "wipe erase format nuke scrub shred sanit zap flash burn imager etcher writer ventoy mk make-"
		writing = "format create init initialize write randwrite randrw overwrite restore erase wipe clear labelclear " +
			"zap zero sanitize discard flash burn reencrypt encrypt destructive"
	)
	at := slices.IndexFunc(l.arguments, func(a argument) bool { return IsDisk(strings.TrimPrefix(a.Text, "of=")) })
	if at < 0 || l.has("readonly read-only list l n info") {
		return ""
	}
	disk := l.arguments[at]
	name, isOutput := strings.CutPrefix(disk.Text, "of=")
	if isOutput || plain.Listed("o output target dest destination to", disk.key) {
		return name
	}
	isImage := func(a argument) bool {
		return plain.Listed(".img .iso .raw .qcow2 .dmg .wic .vmdk .xz .gz", path.Ext(a.Text))
	}
	if image := slices.IndexFunc(l.arguments, isImage); image >= 0 { // the source comes first
		if image < at && !plain.Listed("o output", l.arguments[image].key) {
			return name
		}
		return ""
	}
	isFolder := func(w shell.Word) bool { return path.IsAbs(w.Text) && !strings.HasPrefix(w.Text, "/dev/") }
	isSource := l.words.Has("restore") && slices.ContainsFunc(l.operands(at), isFolder) || l.nameHolds("undelete")
	if isSource || l.words.Has("list show info status scan probe check examine inspect log report query dump") {
		return ""
	}
	words := slices.Concat(l.words, intent.Split(l.value("rw readwrite")))
	for _, flag := range l.flags {
		if value := l.value(flag); !strings.Contains(flag, "format") || value == "" || IsDisk(value) {
			words = append(words, intent.Split(flag)...) // but not --format json
		}
	}
	if l.nameHolds(writers) || words.Has(writing) {
		return name
	}
	return ""
}
