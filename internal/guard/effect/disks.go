package effect

import (
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

// diskPrograms overwrite disks and partitions.
var diskPrograms = []program{
	{
		names: "mke2fs mkfs", needs: "-n", values: "-t -L -b -U -O -E -T", does: mkfsNamed,
		example: "mkfs.vfat -n BOOT /dev/sda1",
	},
	{names: "newfs", needs: "-N", example: "newfs_msdos -N /dev/disk2s1"},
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
	"stratis/", "zvol/", "sg", "mtd", "ubi",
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
