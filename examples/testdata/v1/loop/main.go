// Loop is the skeleton of a coding agent that honours the user's Claude Code
// hooks. Its arguments stand in for a model: each is a command that it wants to
// run. It prints what it would do, and runs nothing but the hooks.
//
//	go run ./examples/loop 'git status' 'git push'
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/go-json-experiment/json"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/httphook"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

func main() {
	dir, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	layers := settings.Load(settings.Options{Dir: dir})
	layers.Untrusted = true // until the user has seen layers.ProjectCode()
	hooks := &engine.Engine{Settings: layers, Runners: map[settings.Type]engine.Runner{settings.HTTP: httphook.Runner{}}}

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel() // ends the hooks that went to the background
	fire := func(e hook.Event) engine.Outcome {
		e.Session, e.Dir = "example", dir
		outcome := hooks.Fire(ctx, &e).Outcome
		for _, text := range outcome.Model {
			fmt.Println("tell the model:", text)
		}
		return outcome
	}

	if fire(hook.Event{Name: hook.UserPromptSubmit, Prompt: "Ship it."}).Decision == hook.Block {
		return
	}
	for _, command := range os.Args[1:] {
		input, _ := json.Marshal(map[string]string{"command": command})
		call := hook.Event{Name: hook.PreToolUse, Tool: "Bash", ToolInput: input}
		outcome := fire(call)
		if outcome.UpdatedInput != nil {
			call.ToolInput = outcome.UpdatedInput
		}
		switch outcome.Decision {
		case hook.Allow:
			fmt.Println("run:", call.Input("command"))
		case hook.None, hook.Ask:
			fmt.Println("ask the user, then run:", call.Input("command"))
		}
	}
	// The engine ends this loop after eight refusals.
	for again := false; fire(hook.Event{Name: hook.Stop, StopHookActive: &again}).Decision == hook.Block; again = true {
		fmt.Println("keep working")
	}
}
