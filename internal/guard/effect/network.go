package effect

import (
	"cmp"
	"path"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
)

const (
	curlData   = "-d -F --data --data-binary --data-raw --data-ascii --data-urlencode --json --form"
	curlValues = curlData + " -T -o -H -X -u -A -b -c -e -E -m -w -x -K -r -D --upload-file --output --output-dir --header --request " +
		"--user --cert --key --cacert --max-time --write-out --proto --retry --url --connect-timeout"
	ghValues = "-R -X -H -f -F -d -t -b -q --repo --method --header --field --raw-field --input --desc --title --body --body-file --jq"
)

var networkPrograms = []program{
	{names: "curl", values: curlValues, does: curl},
	{names: "wget", values: "-O -P -o -U -T -t --output-document --directory-prefix --header --post-file --body-file --post-data", does: wget},
	{names: "http https xh", values: "-o -a --output --auth", does: httpie},
	{names: "nc ncat netcat socat telnet", does: socket},
	{names: "mail mailx sendmail mutt", values: "-s -a -A", does: mail},
	{names: "scp", values: "-i -P -o -F -J -l -c -S", does: scp},
	{
		names: "rsync", values: "-e -f --rsh --exclude --include --filter --exclude-from --files-from --backup-dir",
		unless: "-n --dry-run --list-only", does: rsync,
	},
	{names: "gh", verb: "gist create|new", values: ghValues, does: upload},
	{names: "gh", verb: "release upload|create *", values: ghValues, does: uploadFiles},
	{names: "gh", verb: "issue|pr create|comment|edit", values: ghValues, does: postBody},
	{names: "aws", verb: "s3 cp|mv", values: "--profile --region --exclude", unless: "--dryrun", does: scp},
	{names: "gsutil", verb: "cp|mv", does: scp},
	{names: "gcloud", verb: "storage cp|mv", does: scp},
	{names: "rclone", verb: "copy|copyto", unless: "-n --dry-run", does: scp},
}

// send uploads files.
func (u *use) send(files []shell.Word, e Effect) {
	if len(files) > 0 {
		u.show(files, e)
		u.add(Effect{Kind: Send})
	}
}

// sendText uploads words that are given on the command line.
func (u *use) sendText(words []shell.Word) {
	if all := shell.Concat(words, ""); all.Secret {
		u.add(Effect{Kind: Print, Path: all}, Effect{Kind: Send})
	}
}

// attached returns the files that words name as @file, name=@file or name=<file.
func attached(words []shell.Word) (files []shell.Word) {
	for _, w := range words {
		i := strings.IndexAny(w.Text, "@<")
		if i == 0 || i > 0 && (w.Text[i-1] == '=' || !strings.ContainsAny(w.Text[:i], `={":`)) {
			name, _, _ := strings.Cut(w.Text[i+1:], ";")
			files = append(files, w.With(name))
		}
	}
	return files
}

// remoteName returns the file that a download is saved as by default.
func (u *use) remoteName(dir string) shell.Word {
	url, _, _ := strings.Cut(u.operand(0).Text, "?")
	return shell.Word{Text: path.Join(dir, path.Base(url))}
}

func curl(u *use) {
	data := u.all(curlData)
	u.send(append(attached(data), u.all("-T --upload-file")...), Effect{})
	u.sendText(append(data, u.operands...))
	for _, url := range u.operands {
		if file, ok := strings.CutPrefix(url.Text, "file://"); ok {
			u.add(Effect{Kind: Show, Path: url.With(file)})
		}
	}
	files, dir := u.all("-o --output"), u.text("--output-dir")
	if u.has("-O --remote-name") {
		files = append(files, u.remoteName(""))
	}
	if len(files) == 0 {
		u.add(Effect{Kind: Fetch})
	}
	for _, file := range files {
		if u.add(Effect{Kind: Fetch}); dir != "" {
			file.Text = path.Join(dir, file.Text)
		}
		u.save(file, 0)
	}
}

func wget(u *use) {
	u.send(u.all("--post-file --body-file"), Effect{})
	u.sendText(append(u.all("--post-data"), u.operands...))
	if u.add(Effect{Kind: Fetch}); u.has("-O --output-document") {
		u.outputTo("-O --output-document")
	} else { // it numbers the file rather than replace one
		u.save(u.remoteName(u.text("-P --directory-prefix")), NoClobber)
	}
}

func httpie(u *use) {
	u.send(append(attached(u.operands), stdin), Effect{})
	u.add(Effect{Kind: Fetch})
	u.outputTo("-o --output")
}

func socket(u *use) {
	u.send([]shell.Word{stdin}, Effect{})
	u.add(Effect{Kind: Fetch})
}

func mail(u *use) { u.send(append(u.all("-a -A"), stdin), Effect{}) }

func upload(u *use) {
	if len(u.operands) == 0 {
		u.operands = []shell.Word{stdin}
	}
	uploadFiles(u)
}

func uploadFiles(u *use) { u.send(u.operands, Effect{}) }

func uploadFolder(u *use) {
	if isRemote(u.operand(1)) {
		u.synchronise(Recursive, false)
	}
	u.add(Effect{Kind: Opaque})
}

func postBody(u *use) {
	u.send(u.all("-F --body-file"), Effect{})
	u.sendText(u.all("-b --body"))
}

// isRemote recognises host:path and scheme://path.
func isRemote(w shell.Word) bool {
	host, _, ok := strings.Cut(w.Text, ":")
	return ok && !strings.Contains(host, "/") && !shell.HasDrive(w.Text)
}

func scp(u *use) { u.synchronise(when(u.has("-r -R --recursive"), Recursive), false) }

func rsync(u *use) {
	flags := when(u.has("-r -a --recursive --archive") && !u.has("--files-from"), Recursive) | when(u.has("--ignore-existing"), NoClobber)
	u.synchronise(flags, u.has("--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded"))
}

// synchronise reads a copy in which either side may be another machine.
func (u *use) synchronise(flags Flag, deletes bool) {
	if len(u.operands) < 2 {
		return
	}
	sources, to := u.operands[:len(u.operands)-1], u.operand(len(u.operands)-1)
	sel := u.excluding("--exclude")
	sel.SkipIgnored = u.has("--exclude-from") || strings.Contains(u.text("-f --filter"), ".gitignore")
	for _, source := range sources {
		if strings.HasSuffix(source.Text, "/") && Name(u.Args[0].Text) == "rsync" { // what it holds, not the folder itself
			source.Text += "."
		}
		if isRemote(source) {
			_, name, _ := strings.Cut(source.Text, ":")
			source.Text = shell.Hole + "/" + path.Base(name)
		}
		if !isRemote(to) {
			if deletes {
				u.add(Effect{Kind: Mirror, Path: source, To: to, Select: sel})
			}
			u.add(Effect{Kind: Copy, Flags: flags | when(len(sources) > 1, Into), Path: source, To: to, Select: sel})
			continue
		}
		u.send([]shell.Word{source}, Effect{Flags: flags, Select: sel})
		if _, dir, _ := strings.Cut(to.Text, ":"); deletes && path.Base(source.Text) == "." {
			u.add(Effect{Kind: Exec, Flags: Remote, Words: shell.Words("rm", "-r", cmp.Or(dir, "~"))})
		}
	}
}
