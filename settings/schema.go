package settings

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

var aString = jsontree.Field{Kind: jsontree.String}

// topFields are the keys outside "hooks" whose wrong type costs the file. The
// client knows more keys than these, and forgives some others, such as "theme".
var topFields = []jsontree.Field{
	{Keys: `$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport
		gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage`, Kind: jsontree.String},
	{Keys: `allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly alwaysThinkingEnabled
		autoCompactEnabled autoMemoryEnabled bashEditDiffEnabled channelsEnabled disableAllHooks disableSkillShellExecution
		enableAllProjectMcpServers fastMode fastModePerSessionOptIn fileCheckpointingEnabled includeCoAuthoredBy
		includeGitInstructions prefersReducedMotion promptSuggestionEnabled respectGitignore showThinkingSummaries
		showTurnDuration skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled
		syntaxHighlightingDisabled terminalProgressBarEnabled todoFeatureEnabled verbose voiceEnabled`, Kind: jsontree.Bool},
	{Keys: "autoMode env fileSuggestion modelOverrides pluginConfigs remote skillOverrides spinnerVerbs worktree", Kind: jsontree.Object},
	{Keys: "permissions", Kind: jsontree.Object, Fields: permissionFields},
	{Keys: "sandbox", Kind: jsontree.Object, Fields: sandboxFields},
	{Keys: "statusLine", Kind: jsontree.Object, Fields: statusLineFields},
	{Keys: "attribution", Kind: jsontree.Object | jsontree.Bool},
	{Keys: "enabledPlugins", Kind: jsontree.Object, Each: &jsontree.Field{Kind: jsontree.Bool | jsontree.Array}},
	{Keys: "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel httpHookAllowedEnvVars", Kind: jsontree.Array, Each: &aString},
	{Keys: "blockedMarketplaces sshConfigs strictKnownMarketplaces", Kind: jsontree.Array},
	{Keys: "cleanupPeriodDays", Kind: jsontree.Number, Positive: true, Whole: true},
	{Keys: "feedbackSurveyRate", Kind: jsontree.Number},
	{Keys: "autoUpdatesChannel", Kind: jsontree.String, OneOf: "latest stable rc"},
	{Keys: "defaultShell", Kind: jsontree.String, OneOf: "bash powershell"},
	{Keys: "disableAutoMode", Kind: jsontree.String, OneOf: "disable"},
	{Keys: "tui", Kind: jsontree.String, OneOf: "default fullscreen"},
}

var permissionFields = []jsontree.Field{
	{Keys: "allow ask deny", Kind: jsontree.Array},
	{Keys: "additionalDirectories", Kind: jsontree.Array, Each: &aString},
	{Keys: "defaultMode", Kind: jsontree.String, OneOf: "default manual acceptEdits plan auto dontAsk bypassPermissions"},
	{Keys: "disableBypassPermissionsMode", Kind: jsontree.String, OneOf: "disable"},
}

var sandboxFields = []jsontree.Field{
	{Keys: "enabled autoAllowBashIfSandboxed", Kind: jsontree.Bool},
	{Keys: "network", Kind: jsontree.Object},
}

var statusLineFields = []jsontree.Field{
	{Keys: "type", Kind: jsontree.String, Required: true, OneOf: "command"},
	{Keys: "command", Kind: jsontree.String, Required: true},
}

var groupFields = []jsontree.Field{
	{Keys: "matcher", Kind: jsontree.String},
	{Keys: "hooks", Kind: jsontree.Array, Required: true},
}

var handlerFields = []jsontree.Field{
	{Keys: "type", Kind: jsontree.String, Required: true, OneOf: "command http mcp_tool prompt agent"},
	{Keys: "if", Kind: jsontree.String},
	{Keys: "timeout", Kind: jsontree.Number, Positive: true},
	{Keys: "statusMessage", Kind: jsontree.String},
	{Keys: "once", Kind: jsontree.Bool},
	{Keys: "onFailure", Kind: jsontree.String, OneOf: "continue block", Types: "command http mcp_tool"},
	{Keys: "command", Kind: jsontree.String, Required: true, Types: "command"},
	{Keys: "args", Kind: jsontree.Array, Each: &aString, Types: "command"},
	{Keys: "shell", Kind: jsontree.String, OneOf: "bash powershell", Types: "command"},
	{Keys: "async asyncRewake", Kind: jsontree.Bool, Types: "command"},
	{Keys: "rewakeMessage rewakeSummary", Kind: jsontree.String, Types: "command"},
	{Keys: "url", Kind: jsontree.String, Required: true, Types: "http", Flaw: urlFlaw},
	{Keys: "headers", Kind: jsontree.Object, Each: &aString, Types: "http"},
	{Keys: "allowedEnvVars", Kind: jsontree.Array, Each: &aString, Types: "http"},
	{Keys: "server", Kind: jsontree.String, Required: true, Types: "mcp_tool"},
	{Keys: "tool", Kind: jsontree.String, Required: true, Types: "mcp_tool"},
	{Keys: "input", Kind: jsontree.Object, Types: "mcp_tool"},
	{Keys: "prompt", Kind: jsontree.String, Required: true, Types: "prompt agent"},
	{Keys: "model", Kind: jsontree.String, Types: "prompt agent"},
	{Keys: "continueOnBlock", Kind: jsontree.Bool, Types: "prompt"},
}

// fault is a problem that has yet to learn its file and its cost.
func fault(line int, problem, fix string) jsontree.Mismatch {
	return jsontree.Mismatch{Line: line, Problem: problem, Fix: fix}
}

// strays returns the keys of n that the client ignores although they look like
// one of fields, or are among others, which belong in the place named.
func strays(n *jsontree.Node, fields, others []jsontree.Field, place string) (faults []jsontree.Mismatch) {
	for _, m := range n.All() {
		if jsontree.Find(fields, m.Key) != nil {
			continue
		}
		unknown := `there is no key "` + m.Key + `"`
		meant := plain.Nearest(m.Key, jsontree.Keys(fields))
		switch {
		case jsontree.Find(others, m.Key) != nil:
			faults = append(faults, fault(m.Line, `"`+m.Key+`" means nothing here`, "move it "+place))
		case plain.Listed("condition conditions when", m.Key):
			faults = append(faults, fault(m.Line, unknown, `give the hook an "if", such as "Edit(*.ts)"`))
		case meant != "" && n.Get(meant) == nil:
			faults = append(faults, fault(m.Line, unknown, `write "`+meant+`"`))
		}
	}
	return faults
}

func urlFlaw(text string) (flaw, fix string) {
	if isURL(text) {
		return "", ""
	}
	return "is not a URL", "start it with http:// or https:// and a host"
}

// isURL approximates JavaScript's URL parser, which takes any scheme but wants
// a host after http. The net/url package is too heavy for programs that start
// on every tool call.
func isURL(s string) bool {
	scheme, rest, ok := strings.Cut(strings.ToLower(strings.TrimSpace(s)), ":")
	if !ok || scheme == "" || scheme[0] < 'a' || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "" {
		return false
	}
	if scheme != "http" && scheme != "https" {
		return true
	}
	host := strings.TrimLeft(rest, "/")
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	host = host[strings.LastIndexAny(host, "@]")+1:]
	name, port, _ := strings.Cut(host, ":")
	return (name != "" || strings.Contains(rest, "]")) && !strings.ContainsAny(name, " <>^|") && strings.Trim(port, "0123456789") == ""
}
