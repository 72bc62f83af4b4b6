package modelhook_test

import (
	"context"
	"fmt"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/modelhook"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

func Example() {
	e := engine.New(settings.Options{Dir: "/home/me/app"})
	e.Runners[settings.Prompt] = modelhook.Runner{}
	e.Runners[settings.Agent] = modelhook.Runner{}

	report := e.Fire(context.Background(), &hook.Event{Name: hook.UserPromptSubmit, Prompt: "Ship it."})
	fmt.Println(report.Decision)
}
