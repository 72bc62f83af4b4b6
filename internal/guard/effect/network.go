package effect

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/snaphook/snaphook/internal/guard/shell"
	"github.com/snaphook/snaphook/internal/guard/tool"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

const (
	curlData   = "-d -F --data --data-binary --data-raw --data-ascii --data-urlencode --json --form"
	curlValues = curlData + " -T -o -H -X -u -A -b -c -e -E -m -w -x -K -r -D --upload-file --output " +
		"--output-dir --header --request --user --cert --key --cacert --max-time " +
		"--write-out --proto --retry --url --connect-timeout"
)

var networkPrograms = []program{
	{names: "curl", values: curlValues, does: curl, example: "curl -d @a.json -o out https://example.com"},
	{
		names: "wget",
		values: "-O -P -o -U -T -t --output-document --directory-prefix --header --post-file --body-file " +
			"--post-data --body-data --method",
		does: wget, example: "wget https://example.com/a.sh",
	},
	{
		names: "http https xh xhs", values: "-o -a -A --output --auth --auth-type --session", unless: "--offline",
		does: httpie, example: "http DELETE example.com/users/7",
	},
	{names: "nc ncat netcat socat telnet", does: socket, example: "nc example.com 80"},
	{names: "mail mailx sendmail mutt", values: "-s -a -A", does: mail, example: "mail -A a.txt dev@example.com"},
	{names: "scp", values: "-i -P -o -F -J -l -c -S", does: scp, example: "scp a host:"},
	{
		names: "rsync", values: "-e -f --rsh --exclude --include --filter --exclude-from --files-from --backup-dir",
		unless: "-n --dry-run --list-only", does: rsync, example: "rsync -a --delete dist/ site",
	},
	{
		names: "aws", verb: "s3 cp|mv", values: awsValues, unless: "--dryrun", does: scp,
		example: "aws s3 cp a s3://site",
	},
	{names: "docker podman kubectl oc", verb: "cp", values: kubectlValues, does: copyOut, example: "docker cp web:/a b"},
	{names: "gsutil", verb: "cp|mv", does: scp, example: "gsutil cp a gs://site"},
	{names: "gcloud", verb: "storage cp|mv", does: scp, example: "gcloud storage cp a gs://site"},
	{names: "rclone", verb: "copy|copyto", unless: "-n --dry-run", does: scp, example: "rclone copy a remote:site"},
}

// requests reads the request that a client makes of each of its operands.
func (u *use) requests(method string, bodies []shell.Word) {
	r := request{method: "GET"}
	for _, body := range bodies {
		if body.Text == "@-" && !u.Stdin.Secret {
			body = u.Stdin.Read(shell.Quick)
		}
		r.method = "POST"
		r.fields = append(r.fields, bodyFields(body.Text)...)
	}
	if u.has("-G --get") {
		r.method = "GET"
	}
	r.method = cmp.Or(strings.ToUpper(method), r.method)
	r.signed = u.has("-u --user")
	for _, header := range u.all("-H --header") {
		name, value, _ := strings.Cut(header.Text, ":")
		switch value = strings.TrimSpace(value); strings.ToLower(name) {
		case "x-http-method-override", "x-http-method":
			r.method = strings.ToUpper(value)
		case "x-amz-target":
			r.fields = append(r.fields, tool.Arg{Key: "action", Value: value[strings.LastIndexByte(value, '.')+1:]})
		case "authorization":
			r.signed = true
		}
	}
	urls := append(u.all("--url"), u.operands...)
	// Where one operand is plainly a URL, the others are the values of options that the row lacks.
	plainly := func(w shell.Word) bool { return strings.Contains(w.Text, "://") || isLoopback(w.Text) }
	some := slices.ContainsFunc(urls, plainly)
	for _, url := range urls {
		if plainly(url) || !some {
			r.url = url.Text
			u.request(r)
		}
	}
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
	if !u.has("--unix-socket") {
		u.requests(u.text("-X --request"), data)
	}
	u.send(append(attached(data), u.all("-T --upload-file")...), Effect{})
	u.sendText(append(data, u.operands...))
	for _, url := range u.operands {
		if file, ok := strings.CutPrefix(url.Text, "file://"); ok {
			u.add(Effect{Kind: Show, Path: url.With(file)})
		}
	}
	files := u.all("-o --output")
	dir := u.text("--output-dir")
	if u.has("-O --remote-name") {
		files = append(files, u.remoteName(""))
	}
	if len(files) == 0 {
		u.add(Effect{Kind: Fetch})
		if host, _ := splitURL(u.operand(0).Text); strings.Contains(host, ".") && !isLoopback(host) {
			u.answer(host)
		}
	}
	for _, file := range files {
		u.add(Effect{Kind: Fetch})
		if dir != "" {
			file.Text = path.Join(dir, file.Text)
		}
		u.save(file, 0)
	}
}

func wget(u *use) {
	u.requests(u.text("--method"), u.all("--post-data --body-data"))
	u.send(u.all("--post-file --body-file"), Effect{})
	u.sendText(append(u.all("--post-data"), u.operands...))
	u.add(Effect{Kind: Fetch})
	if u.has("-O --output-document") {
		u.outputTo("-O --output-document")
	} else { // it numbers the file rather than replace one
		u.save(u.remoteName(u.text("-P --directory-prefix")), NoClobber)
	}
}

// httpieRequest reads METHOD URL name=value, in which the method may be left out.
func httpieRequest(words []string) request {
	r := request{method: "GET"}
	if len(words) > 1 && plain.Listed("GET HEAD POST PUT PATCH DELETE", strings.ToUpper(words[0])) {
		r.method = strings.ToUpper(words[0])
		words = words[1:]
	} else if len(words) > 1 {
		r.method = "POST"
	}
	r.url = words[0]
	if strings.HasPrefix(r.url, ":") {
		r.url = "localhost" + r.url
	}
	for _, item := range words[1:] {
		key, value, _ := strings.Cut(item, "=")
		r.fields = append(r.fields, tool.Arg{Key: strings.TrimSuffix(key, ":"), Value: value})
	}
	return r
}

func httpie(u *use) {
	if len(u.operands) > 0 {
		u.request(httpieRequest(shell.Texts(u.operands)))
	}
	u.send(append(attached(u.operands), stdin), Effect{})
	u.add(Effect{Kind: Fetch})
	u.outputTo("-o --output")
}

func socket(u *use) {
	if !u.line().loopback() && u.Stdin.From.Kind == shell.Literal && !u.Stdin.Secret {
		u.consoleCommands(u.Stdin.Read(shell.Quick).Text, u.operand(0).Text)
	}
	u.send([]shell.Word{stdin}, Effect{})
	u.add(Effect{Kind: Fetch})
}

func mail(u *use) { u.send(append(u.all("-a -A"), stdin), Effect{}) }

func upload(u *use) { u.send(orStdin(u.operands), Effect{}) }

func postBody(u *use) {
	u.send(u.all("-F --body-file"), Effect{})
	u.sendText(u.all("-b --body"))
}
