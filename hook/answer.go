package hook

// Decision is what a hook, or all of an event's hooks together, decided.
type Decision string

// The decisions. Allow, Ask, Defer and Deny concern a tool call; Block
// concerns any other event, and means what [Rules.Blocking] says.
const (
	None  Decision = "none"
	Allow Decision = "allow"
	Ask   Decision = "ask"
	Defer Decision = "defer"
	Deny  Decision = "deny"
	Block Decision = "block"
)

// Answer is the JSON that a hook prints. The zero Answer has no opinion.
type Answer struct {
	// Continue, if false, ends the turn, and StopReason tells the user why.
	Continue   *bool  `json:"continue,omitzero"`
	StopReason string `json:"stopReason,omitempty"`
	// Decision is "block", or "approve" as an older spelling of [Allow].
	Decision Decision `json:"decision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	// SystemMessage is shown to the user, and never to the model.
	SystemMessage    string    `json:"systemMessage,omitempty"`
	TerminalSequence string    `json:"terminalSequence,omitempty"`
	SuppressOutput   bool      `json:"suppressOutput,omitzero"`
	Specific         *Specific `json:"hookSpecificOutput,omitzero"`
}

// Specific is the part of an answer that depends on the event. [Rules.Fields]
// says which keys count for which.
type Specific struct {
	Event Name `json:"hookEventName"`
	// Context is added to what the model reads.
	Context string `json:"additionalContext,omitempty"`

	Permission       Decision `json:"permissionDecision,omitempty"`
	PermissionReason string   `json:"permissionDecisionReason,omitempty"`
	UpdatedInput     RawJSON  `json:"updatedInput,omitzero"`
	Request          *Verdict `json:"decision,omitzero"`
	Retry            bool     `json:"retry,omitzero"`

	UpdatedOutput     RawJSON `json:"updatedToolOutput,omitzero"`
	UpdatedMCPOutput  RawJSON `json:"updatedMCPToolOutput,omitzero"`
	ClassifierContext string  `json:"classifierContext,omitempty"`

	InitialUserMessage     string   `json:"initialUserMessage,omitempty"`
	SessionTitle           string   `json:"sessionTitle,omitempty"`
	WatchPaths             []string `json:"watchPaths,omitempty"`
	ReloadSkills           bool     `json:"reloadSkills,omitzero"`
	SuppressOriginalPrompt bool     `json:"suppressOriginalPrompt,omitzero"`
	DisplayContent         string   `json:"displayContent,omitempty"`
	WorktreePath           string   `json:"worktreePath,omitempty"`
	Action                 string   `json:"action,omitempty"`
	Content                RawJSON  `json:"content,omitzero"`
}

// Verdict answers a PermissionRequest in the user's place.
type Verdict struct {
	Behavior           Decision `json:"behavior"` // Allow or Deny
	UpdatedInput       RawJSON  `json:"updatedInput,omitzero"`
	UpdatedPermissions RawJSON  `json:"updatedPermissions,omitzero"`
	Message            string   `json:"message,omitempty"`
	Interrupt          bool     `json:"interrupt,omitzero"`
}

// Decide answers PreToolUse with Allow, Ask, Defer or Deny.
func Decide(d Decision, reason string) Answer {
	return Answer{Specific: &Specific{Permission: d, PermissionReason: reason}}
}

// Veto blocks the event: it drops a prompt, objects to a result or refuses a stop.
func Veto(reason string) Answer { return Answer{Decision: Block, Reason: reason} }

// Inform adds text to what the model reads.
func Inform(text string) Answer { return Answer{Specific: &Specific{Context: text}} }
