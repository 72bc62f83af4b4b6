package settings

import (
	"strings"

	"github.com/snaphook/snaphook/internal/sys/jsontree"
	"github.com/snaphook/snaphook/internal/sys/plain"
)

var aString = jsontree.Field{Kind: jsontree.String}

// topFields are the keys outside "hooks" whose wrong value costs the file, each
// tried on the client. It forgives the others that it knows, such as "theme".
var topFields = []jsontree.Field{
	{Keys: `$schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh
		awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language
		minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
		prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion requiredMinimumVersion
		timeZone
		timeFormat`, Kind: jsontree.String},
	{Keys: `agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp
		allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
		allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled autoCompactEnabled
		autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled autoScrollEnabled autoUploadSessions
		bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks disableArtifact
		disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl
		disableReplyCheck disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit
		disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact
		enableWorkflows enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled
		forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions
		inputNeededNotifEnabled isolatePeerMachines precomputeCompactionEnabled prefersReducedMotion
		promptSuggestionEnabled remoteControlAtStartup respectGitignore respondToBashCommands
		showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries showTurnDuration
		skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight
		spinnerTipsEnabled switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills
		syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled
		useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled
		workflowKeywordTriggerEnabled wslInheritsWindowsSettings`, Kind: jsontree.Bool},
	{Keys: `allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel
		httpHookAllowedEnvVars pluginSuggestionMarketplaces`, Kind: jsontree.Array, Each: &aString},
	{Keys: "forceLoginOrgUUID", Kind: jsontree.String | jsontree.Array, Each: &aString},
	{Keys: "enabledMcpjsonServers disabledMcpjsonServers", Kind: jsontree.Any, Each: &aString},
	{
		Keys: "allowedChannelPlugins allowedMarketplaces blockedMarketplaces sshConfigs strictKnownMarketplaces",
		Kind: jsontree.Array, Each: &jsontree.Field{Kind: jsontree.Object},
	},
	{Keys: "cleanupPeriodDays skillListingMaxDescChars", Kind: jsontree.Number, Positive: true, Whole: true},
	{Keys: "desktopSessionCleanupPeriodDays", Kind: jsontree.Number},
	{Keys: "feedbackSurveyRate skillListingBudgetFraction", Kind: jsontree.Number, Most: 1},
	{Keys: "autoUpdatesChannel", Kind: jsontree.String, OneOf: "latest stable rc"},
	{Keys: "daemonColdStart", Kind: jsontree.String, OneOf: "transient ask"},
	{Keys: "defaultShell", Kind: jsontree.String, OneOf: "bash powershell"},
	{Keys: "defaultView", Kind: jsontree.String, OneOf: "chat transcript"},
	{Keys: "disableAutoMode disableDeepLinkRegistration", Kind: jsontree.String, OneOf: "disable"},
	{Keys: "feedbackDrafts", Kind: jsontree.String, OneOf: "notify quiet off"},
	{Keys: "managedSourcesBehavior parentSettingsBehavior", Kind: jsontree.String, OneOf: "first-wins merge"},
	{Keys: "tui", Kind: jsontree.String, OneOf: "default fullscreen"},
	{Keys: "workflowSizeGuideline", Kind: jsontree.String, OneOf: "unrestricted small medium large"},

	{Keys: "env", Kind: jsontree.Object},
	{Keys: "enabledPlugins", Kind: jsontree.Object,
		Members: &jsontree.Field{Kind: jsontree.Bool | jsontree.Array, Each: &aString}},
	{Keys: "modelOverrides", Kind: jsontree.Object, Members: &aString},
	{Keys: "pluginConfigs", Kind: jsontree.Object, Members: &jsontree.Field{Kind: jsontree.Object}},
	{Keys: "skillOverrides", Kind: jsontree.Object, Members: &jsontree.Field{
		Kind: jsontree.String, OneOf: "on name-only user-invocable-only off",
	}},
	{Keys: "attribution", Kind: jsontree.Object | jsontree.Bool, Fields: []jsontree.Field{
		{Keys: "commit pr", Kind: jsontree.String},
		{Keys: "sessionUrl", Kind: jsontree.Bool},
	}},
	{Keys: "autoMode", Kind: jsontree.Object, Fields: []jsontree.Field{
		{Keys: "allow environment hard_deny soft_deny", Kind: jsontree.Array, Each: &aString},
		{Keys: "classifyAllShell", Kind: jsontree.Bool},
	}},
	{Keys: "fileSuggestion statusLine", Kind: jsontree.Object, Fields: []jsontree.Field{
		{Keys: "type", Kind: jsontree.String, Required: true, OneOf: "command"},
		{Keys: "command", Kind: jsontree.String, Required: true},
		{Keys: "padding", Kind: jsontree.Number},
		{Keys: "hideVimModeIndicator", Kind: jsontree.Bool},
	}},
	{Keys: "permissions", Kind: jsontree.Object, Fields: permissionFields},
	{Keys: "remote", Kind: jsontree.Object,
		Fields: []jsontree.Field{{Keys: "defaultEnvironmentId", Kind: jsontree.String}}},
	{Keys: "sandbox", Kind: jsontree.Object, Fields: sandboxFields},
	{Keys: "spinnerVerbs", Kind: jsontree.Object, Fields: []jsontree.Field{
		{Keys: "mode", Kind: jsontree.String, Required: true, OneOf: "append replace"},
		{Keys: "verbs", Kind: jsontree.Array, Required: true, Each: &aString},
	}},
	{Keys: "voice", Kind: jsontree.Object, Fields: []jsontree.Field{
		{Keys: "autoSubmit enabled", Kind: jsontree.Bool},
		{Keys: "mode", Kind: jsontree.String, OneOf: "hold tap"},
	}},
	{Keys: "worktree", Kind: jsontree.Object, Fields: []jsontree.Field{
		{Keys: "sparsePaths symlinkDirectories", Kind: jsontree.Array, Each: &aString},
		{Keys: "baseRef", Kind: jsontree.String, OneOf: "fresh head"},
	}},
}

var permissionFields = []jsontree.Field{
	{Keys: "allow ask deny", Kind: jsontree.Array},
	{Keys: "additionalDirectories", Kind: jsontree.Array, Each: &aString},
	{Keys: `blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories denyInsteadOfPrompting
		webFetchAllowRulesSkipAsk`, Kind: jsontree.Bool},
	{Keys: "defaultMode", Kind: jsontree.String,
		OneOf: "default manual acceptEdits plan auto dontAsk bypassPermissions"},
	{Keys: "disableAutoMode disableBypassPermissionsMode", Kind: jsontree.String, OneOf: "disable"},
}

var sandboxFields = []jsontree.Field{
	{Keys: `allowAppleEvents allowManagedExcludedCommandsOnly allowNestedUserNamespaces allowNewRepositories
		allowUnsandboxedCommands autoAllowBashIfSandboxed enableWeakerNestedSandbox
		enableWeakerNetworkIsolation enabled failIfUnavailable`, Kind: jsontree.Bool},
	{Keys: "excludedCommands", Kind: jsontree.Array, Each: &aString},
	{Keys: "ignoreViolations", Kind: jsontree.Object, Members: &jsontree.Field{Kind: jsontree.Array, Each: &aString}},
	{Keys: "filesystem", Kind: jsontree.Object, Fields: []jsontree.Field{
		{Keys: "allowRead allowWrite denyRead denyWrite", Kind: jsontree.Array, Each: &aString},
		{Keys: "allowManagedReadPathsOnly disabled", Kind: jsontree.Bool},
		{Keys: "deny", Kind: jsontree.Array},
	}},
	{Keys: "network", Kind: jsontree.Object, Fields: []jsontree.Field{
		{Keys: `allowMachLookup allowUnixSockets allowedDomains deniedDomains trustGitOverSsh`, Kind: jsontree.Array,
			Each: &aString},
		{Keys: `allowAllUnixSockets allowLocalBinding allowManagedDomainsOnly strictAllowlist`, Kind: jsontree.Bool},
		{Keys: "allowLocalPorts", Kind: jsontree.Array, Each: &jsontree.Field{Kind: jsontree.Number}},
		{Keys: "httpProxyPort socksProxyPort", Kind: jsontree.Number},
		{Keys: "tlsTerminate", Kind: jsontree.Object},
	}},
	{Keys: "ripgrep", Kind: jsontree.Object, Fields: []jsontree.Field{
		{Keys: "command", Kind: jsontree.String, Required: true},
		{Keys: "args", Kind: jsontree.Array, Each: &aString},
	}},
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
	{Keys: "headers", Kind: jsontree.Object, Members: &aString, Types: "http"},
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
	return (name != "" || strings.Contains(rest, "]")) && !strings.ContainsAny(name, " <>^|") &&
		strings.Trim(port, "0123456789") == ""
}
