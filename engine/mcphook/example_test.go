package mcphook_test

import (
	"context"
	"fmt"

	"github.com/snaphook/snaphook/engine"
	"github.com/snaphook/snaphook/engine/mcphook"
	"github.com/snaphook/snaphook/hook"
	"github.com/snaphook/snaphook/settings"
)

func Example() {
	e := engine.New(settings.Options{Dir: "/home/me/app"})
	var servers mcphook.Runner
	defer servers.Close()
	e.Runners[settings.MCPTool] = &servers

	report := e.Fire(context.Background(), &hook.Event{Name: hook.UserPromptSubmit, Prompt: "Ship it."})
	fmt.Println(report.Decision)
}
