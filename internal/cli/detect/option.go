package detect

import (
	"fmt"
	"strings"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// This file has the options that a command can lose without a change to its verdict.

var (
	// reportingOption matches one that sets what a program prints or measures, or where it caches.
	reportingOption = lazyRegexp(`^-([vq]+|r[a-zA-Z]{1,5}|n(auto|\d+)|j\d+|[xsv]{2,})$|^-+(no-?|with-|force-)?(verbos|quiet|silent|` +
		`debug|colou?r|ansi|progress|interaction|cov|junit|report|log|output|out-format|(error-|message-)?format|show|` +
		`display|pretty|durations|stat|capture|cache|profil|testdox|benchmark|teamcity|html|json|error-summary|header)`)

	harmlessOptions = strings.Join([]string{
		// They set the speed, the order, when to stop and where temporary files go.
		"-n -j -x -s -l --jobs --numprocesses --dist --parallel -parallel --order --maxfail --fail-fast --failfast -failfast",
		"--no-fail-fast --timeout -timeout --count -count -shuffle --tb --noinput --no-input --release --threads --buffer",
		"--basetemp --results-directory --experimental-cli",
		// They fit it to the steps and the machines of CI.
		"--no-build --no-restore --configuration --target --required-version",
		// They only make it stricter.
		"-race --race --locked --frozen --offline --strict-markers --strict-config --exit-non-zero-on-fix",
		"--exit-non-zero-on-format --fail-on-skipped --fail-on-risky --fail-on-warning",
		// They choose between checking and fixing, which the entry does itself.
		"--check --diff --dry-run --test --fix --unsafe-fixes --force-exclude -- -",
	}, " ")
)

// unknownOption doubts a command that is rebuilt from some arguments, if one of
// them is an option that may matter and is in none of the lists of those that it keeps.
func (c command) unknownOption(kept ...string) string {
	known := harmlessOptions + " " + strings.Join(kept, " ")
	for _, word := range c {
		name, _, _ := strings.Cut(word, "=")
		if strings.HasPrefix(name, "-") && !plain.Listed(known, name) && !reportingOption().MatchString(name) {
			return fmt.Sprintf("the project also gives it %q, which may matter", plain.Flat(name, 60))
		}
	}
	return ""
}
