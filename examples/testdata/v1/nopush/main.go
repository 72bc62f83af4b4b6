// Nopush is a PreToolUse hook that leaves pushing to the user.
package main

import (
	"strings"

	"github.com/snaphook/snaphook/hook"
)

func main() {
	hook.Main(func(e *hook.Event) hook.Answer {
		if strings.Contains(e.Input("command"), "git push") {
			return hook.Decide(hook.Deny, "Ask the user to push.")
		}
		return hook.Answer{}
	})
}
