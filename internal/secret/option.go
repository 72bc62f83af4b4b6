package secret

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// A passwordOption is one through which programs take a password, though its name does not say so.
type passwordOption struct {
	programs []string // how the program, or its subcommand, starts
	option   string
	joined   bool // what follows after a blank is something else
	login    bool // the value is user:password
}

var passwordOptionTable = [...]passwordOption{
	{programs: []string{"mysql", "mariadb"}, option: "-p", joined: true},
	{programs: []string{
		"sshpass", "mongo", "cqlsh", "cypher-shell", "docker login", "podman login", "registry login", "az login",
		"az sql ", "az postgres ", "az mysql ", "oc login", "cf login",
	}, option: "-p"},
	{programs: []string{"sqlcmd", "bcp ", "ipmitool", "mosquitto_", "zip ", "unzip "}, option: "-P"}, //nolint:misspell // MQTT
	{programs: []string{"redis-cli", "valkey-cli"}, option: "-a"},
	{programs: []string{"ldap"}, option: "-w"},
	{programs: []string{"curl"}, option: "-u", login: true},
	{programs: []string{"curl", "wget"}, option: "--user", login: true},
	{programs: []string{"curl", "wget"}, option: "--proxy-user", login: true},
}

// longestCommand bounds the search for an option's program.
const longestCommand = 500

// passwordOptions finds the passwords in commands, as traces, errors and lists
// of processes print them, and in SQL's IDENTIFIED BY.
func passwordOptions(text string, mode strictness) []Match {
	var found []Match
	judge := func(start, end int) {
		a := assignment{name: "COMMAND", hint: passwordName, sign: option, value: text[start:end]}
		if mode == strict && !reference(a.value) || a.exposed() {
			found = append(found, Match{password, start, end})
		}
	}
	for at := range occurrences(text, "-") {
		if byteAt(text, at-1) != ' ' || !among(byteAt(text, at+1), "pPauw-") {
			continue
		}
		for i := range passwordOptionTable {
			if start, end := passwordOptionTable[i].valueAt(text, at); start < end {
				judge(start, end)
			}
		}
	}
	for at := range occurrences(text, "BY ") {
		if quotes.at(text, at+len("BY ")) && strings.Contains(text[max(0, at-60):at], "IDENTIFIED ") {
			judge(wordAt(text[:min(len(text), at+glance)], at+len("BY ")))
		}
	}
	return found
}

// valueAt returns the bounds of the password, if text has the option at some place.
func (o *passwordOption) valueAt(text string, at int) (start, end int) {
	if !strings.HasPrefix(text[at:], o.option) || !o.follows(text[max(0, at-longestCommand):at]) {
		return 0, 0
	}
	text = text[:min(len(text), at+glance)]
	start = at + len(o.option)
	if !o.joined {
		start = skip(text, start, " =")
	}
	start, end = wordAt(text, start)
	if o.login {
		_, pass, _ := strings.Cut(text[start:end], ":")
		start = end - len(pass)
		if quoted, _ := wordAt(text, end); pass == "" && byteAt(text, end-1) == ':' && quoted > end {
			return wordAt(text, end) // as in user:'password'
		}
	}
	return start, end
}

// follows reports whether text ends within a command of one of the option's programs.
func (o *passwordOption) follows(text string) bool {
	for i := len(text) - 1; i >= 0; i-- {
		if among(text[i], "|;&") || text[i] == '\n' && byteAt(text, i-1) != '\\' {
			break
		}
		if text[i] == ' ' && strings.HasPrefix(text[i+1:], o.option) {
			break // this one is for a program that the first runs
		}
		if small.has(text[i]) && !alnum.at(text, i-1) && plain.HasPrefix(text[i:], o.programs...) {
			return true
		}
	}
	return false
}
