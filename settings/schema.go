package settings

import (
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/snaphook/snaphook/internal/sys/plain"
)

// field describes keys that the client knows, and so checks.
type field struct {
	keys     string // between spaces
	kind     jsontext.Kind
	of       jsontext.Kind // of the items of an array or object, if checked
	oneOf    string        // the values allowed, between spaces
	required bool
	positive bool
	whole    bool
	types    string // the handler types that have the key; empty for all
}

// topFields are the keys outside "hooks" whose wrong type costs the file. The
// client knows more keys than these, and forgives some others, such as "theme".
var topFields = [...]field{
	{keys: `$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh awsCredentialExport
		gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory pluginTrustMessage`, kind: '"'},
	{keys: `allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly alwaysThinkingEnabled
		autoCompactEnabled autoMemoryEnabled bashEditDiffEnabled channelsEnabled disableAllHooks disableSkillShellExecution
		enableAllProjectMcpServers fastMode fastModePerSessionOptIn fileCheckpointingEnabled includeCoAuthoredBy
		includeGitInstructions prefersReducedMotion promptSuggestionEnabled respectGitignore showThinkingSummaries
		showTurnDuration skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled
		syntaxHighlightingDisabled terminalProgressBarEnabled todoFeatureEnabled verbose voiceEnabled`, kind: 't'},
	{keys: "autoMode env fileSuggestion modelOverrides permissions pluginConfigs remote sandbox skillOverrides spinnerVerbs statusLine worktree enabledPlugins", kind: '{'},
	{keys: "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel httpHookAllowedEnvVars", kind: '[', of: '"'},
	{keys: "blockedMarketplaces sshConfigs strictKnownMarketplaces", kind: '['},
	{keys: "cleanupPeriodDays", kind: '0', positive: true, whole: true},
	{keys: "feedbackSurveyRate", kind: '0'},
	{keys: "autoUpdatesChannel", kind: '"', oneOf: "latest stable rc"},
	{keys: "defaultShell", kind: '"', oneOf: "bash powershell"},
	{keys: "disableAutoMode", kind: '"', oneOf: "disable"},
	{keys: "tui", kind: '"', oneOf: "default fullscreen"},
}

var permissionFields = [...]field{
	{keys: "allow ask deny", kind: '['},
	{keys: "additionalDirectories", kind: '[', of: '"'},
	{keys: "defaultMode", kind: '"', oneOf: "default manual acceptEdits plan auto dontAsk bypassPermissions"},
	{keys: "disableBypassPermissionsMode", kind: '"', oneOf: "disable"},
}

var sandboxFields = [...]field{
	{keys: "enabled autoAllowBashIfSandboxed", kind: 't'},
	{keys: "network", kind: '{'},
}

var statusLineFields = [...]field{
	{keys: "type", kind: '"', required: true, oneOf: "command"},
	{keys: "command", kind: '"', required: true},
}

var groupFields = [...]field{
	{keys: "matcher", kind: '"'},
	{keys: "hooks", kind: '[', required: true},
}

var handlerFields = [...]field{
	{keys: "type", kind: '"', required: true, oneOf: "command http mcp_tool prompt agent"},
	{keys: "if", kind: '"'},
	{keys: "timeout", kind: '0', positive: true},
	{keys: "statusMessage", kind: '"'},
	{keys: "once", kind: 't'},
	{keys: "onFailure", kind: '"', oneOf: "continue block", types: "command http mcp_tool"},
	{keys: "command", kind: '"', required: true, types: "command"},
	{keys: "args", kind: '[', of: '"', types: "command"},
	{keys: "shell", kind: '"', oneOf: "bash powershell", types: "command"},
	{keys: "async asyncRewake", kind: 't', types: "command"},
	{keys: "rewakeMessage", kind: '"', types: "command"},
	{keys: "url", kind: '"', required: true, types: "http"},
	{keys: "headers", kind: '{', of: '"', types: "http"},
	{keys: "allowedEnvVars", kind: '[', of: '"', types: "http"},
	{keys: "server", kind: '"', required: true, types: "mcp_tool"},
	{keys: "tool", kind: '"', required: true, types: "mcp_tool"},
	{keys: "input", kind: '{', types: "mcp_tool"},
	{keys: "prompt", kind: '"', required: true, types: "prompt agent"},
	{keys: "model", kind: '"', types: "prompt agent"},
	{keys: "continueOnBlock", kind: 't', types: "prompt"},
}

// fault is a problem that has yet to learn its file and its cost.
type fault struct {
	line         int
	message, fix string
}

func fieldFor(fields []field, key string) *field {
	for i := range fields {
		if plain.Listed(fields[i].keys, key) {
			return &fields[i]
		}
	}
	return nil
}

func (f field) appliesTo(handlerType string) bool {
	return f.types == "" || plain.Listed(f.types, handlerType)
}

// check returns the ways in which the object n departs from fields.
func check(n *node, fields []field) (faults []fault) {
	if !n.is('{') {
		return nil
	}
	for _, f := range fields {
		if !f.appliesTo(n.get("type").str()) {
			continue
		}
		for key := range strings.FieldsSeq(f.keys) {
			if m := n.get(key); m != nil {
				faults = append(faults, f.check(m)...)
			} else if f.required {
				faults = append(faults, fault{n.line, `"` + key + `" is missing`, "add it, as " + f.wants()})
			}
		}
	}
	return faults
}

func (f field) check(m *node) []fault {
	name := `"` + m.key + `"`
	switch {
	case m.kind != f.kind:
		return []fault{{m.line, name + " is " + kindName(m.kind), "make it " + f.wants()}}
	case f.oneOf != "" && !plain.Listed(f.oneOf, m.text):
		return []fault{{m.line, name + ` cannot be "` + m.text + `"`, "make it " + f.wants()}}
	case f.positive && m.number() <= 0:
		return []fault{{m.line, name + " is " + m.text, "make it more than 0, or leave it out"}}
	case f.whole && m.number() != math.Trunc(m.number()):
		return []fault{{m.line, name + " is " + m.text, "make it a whole number"}}
	}
	for _, item := range m.items {
		if f.of != 0 && item.kind != f.of {
			return []fault{{item.line, name + " holds " + kindName(item.kind), "make that " + kindName(f.of)}}
		}
	}
	return nil
}

// strays returns the keys of n that the client ignores although they look like
// one of fields, or are among others, which belong in the place named.
func strays(n *node, fields, others []field, place string) (faults []fault) {
	for _, m := range n.all() {
		if fieldFor(fields, m.key) != nil {
			continue
		}
		var keys []string
		for _, f := range fields {
			keys = slices.AppendSeq(keys, strings.FieldsSeq(f.keys))
		}
		if fieldFor(others, m.key) != nil {
			faults = append(faults, fault{m.line, `"` + m.key + `" means nothing here`, "move it " + place})
		} else if plain.Listed("condition conditions when", m.key) {
			faults = append(faults, fault{m.line, `there is no key "` + m.key + `"`, `give the hook an "if", such as "Edit(*.ts)"`})
		} else if meant := plain.Nearest(m.key, keys); meant != "" && n.get(meant) == nil {
			faults = append(faults, fault{m.line, `there is no key "` + m.key + `"`, `write "` + meant + `"`})
		}
	}
	return faults
}

func (f field) wants() string {
	if f.oneOf != "" {
		return "one of " + strings.ReplaceAll(f.oneOf, " ", ", ")
	}
	return kindName(f.kind)
}

func kindName(kind jsontext.Kind) string {
	switch kind {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	case '0':
		return "a number"
	case 't':
		return "true or false"
	}
	return "null"
}
