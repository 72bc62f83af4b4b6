#!/bin/sh
# Draws session.sh's real output as a terminal. Needs bubblewrap and jq.
set -eu
here=$(cd "$(dirname "$0")" && pwd)

bwrap --unshare-all --clearenv --ro-bind /usr /usr --ro-bind /bin /bin --ro-bind /lib /lib --ro-bind-try /lib64 /lib64 \
	--proc /proc --dev /dev --tmpfs /tmp --tmpfs /home/dev --chdir /home/dev \
	--ro-bind "$here/../../bin" /opt/bin --ro-bind "$here/session.sh" /opt/session.sh \
	--setenv HOME /home/dev --setenv PATH /opt/bin:/usr/bin:/bin sh /opt/session.sh >"$here/session.txt"
trap 'rm "$here/session.txt"' EXIT

awk '
{ line[NR] = $0 }
END {
	printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 716 %d\" font-family=\"ui-monospace,Menlo,Consolas,monospace\" font-size=\"14\">\n", 19 * NR + 16
	print "<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#1c2128\"/>"
	for (i = 1; i <= NR; i++) {
		text = line[i]
		colour = text ~ /^#/ ? "#8b949e" : text ~ /^\$/ ? "#79c0ff" : text ~ /^(ask|snaphook:)/ ? "#e3b341" : text ~ /^(pass|Restored)/ ? "#56d364" : "#e6edf3"
		gsub(/&/, "\\&amp;", text)
		gsub(/</, "\\&lt;", text)
		if (text != "") printf "<text x=\"20\" y=\"%d\" fill=\"%s\" xml:space=\"preserve\">%s</text>\n", 19 * i + 12, colour, text
	}
	print "</svg>"
}' "$here/session.txt" >"$here/session.svg"
