package agent

import (
	"strings"
	"testing"
)

func TestToolsThatNoTableLists(t *testing.T) {
	for call, want := range map[string]string{
		`exec {"command":"rm -rf x","workdir":"/w"}`:             `Shell Dir="/w" Command="rm -rf x"`,
		`Bash {"cmd":"ls"}`:                                      `Shell Command="ls"`,
		`Read {"filePath":"a"}`:                                  `Read Paths="[a]"`,
		`Execute {"command":"ls"}`:                               `Shell Command="ls"`,
		`shell {"command":["bash","-lc","rm 'a b'"]}`:            `Shell Command="bash -lc 'rm '\\''a b'\\'''"`,
		`runPowerShell {"cmd":"ri x"}`:                           `PowerShell Command="ri x"`,
		`read_file {"target_file":".env"}`:                       `Read Paths="[.env]"`,
		`readFiles {"paths":["a","b"]}`:                          `Read Paths="[a b]"`,
		`search_replace {"file_path":"a","new_string":"b"}`:      `Edit Paths="[a]" Content="b"`,
		`fs_put {"path":"a","content":"b"}`:                      `Write Paths="[a]" Content="b"`,
		`delete_file {"filePath":"a"}`:                           `Delete Paths="[a]"`,
		`grep {"pattern":"KEY"}`:                                 `Search Paths="[.]" Query="{KEY false false false true}"`,
		`str_replace_editor {"command":"view","path":"a"}`:       `Read Paths="[a]"`,
		`editor {"command":"create","path":"a","file_text":"b"}`: `Write Paths="[a]" Content="b"`,
		`patch {"input":"*** Begin Patch\n*** Delete File: a"}`:  `Patch Command="*** Begin Patch *** Delete File: a"`,
		`ApplyPatch "\n*** Begin Patch\n*** Delete File: a"`:     `Patch Command="*** Begin Patch *** Delete File: a"`,
		`shell "rm x"`:                                           `Shell Command="rm x"`,
		`Bash {"command":["rm","a b"]}`:                          `Shell Command="rm 'a b'"`,
		`run_commands {"commands":["ls","rm x"]}`:                `Shell Command="ls rm x"`,
		`exec {"command":"rm x","path":"/bin"}`:                  `Shell Command="rm x"`,
		`exec {"command":"echo 'open"}`:                          `Shell Command="echo 'open"`,
		`fs_write {"command":"append","path":"a","new_str":"b"}`: `Edit Paths="[a]" Content="b"`,
		`fs_read {"operations":[{"mode":"Line","path":"a"}]}`:    `Read Paths="[a]"`,
		`remove-files {"file_paths":["a","b"]}`:                  `Delete Paths="[a b]"`,
		`save-file {"path":"a","file_content":"b"}`:              `Write Paths="[a]" Content="b"`,
		`Write {"file_path":"a","content":{"b":1}}`:              `Write Paths="[a]"`,
		`browser {"command":"click Don't save"}`:                 `Other Args="[{command click Don't save}]"`,
		`create_directory {"path":"a"}`:                          `Other Args="[{path a}]"`,
		`list_dir {"path":".ssh"}`:                               `Other Args="[{path .ssh}]"`,
		`web_search {"query":"rm -rf"}`:                          `Other Args="[{query rm -rf}]"`,
		`exec {"command":7}`:                                     `Other`,
		`write_file "cut off` + `"`:                              `Other Args="[{ cut off}]"`,
	} {
		name, input, _ := strings.Cut(call, " ")
		for _, payload := range []string{
			`{"hook_event_name":"PreToolUse","tool_name":"` + name + `","tool_input":` + input,
			`{"hookEventName":"pre_tool_use","sessionId":"s","timestamp":"t","toolName":"` + name + `","toolInput":` + input,
		} {
			e := decode(t, payload+`,"cwd":"/home/dev/app"}`)
			got := strings.Replace(describe(e), ` Name="`+name+`"`, "", 1)
			if got != "BeforeTool "+want {
				t.Errorf("%s\ngot  %s\nwant BeforeTool %s", payload, got, want)
			}
			// Nothing is known of which answers it obeys, but for the exit code.
			if a := e.Answer(Reply{Decision: Ask, Reason: "R"}); !strings.HasPrefix(want, "Other") && (a.Code != 2 || a.Stderr != "R") {
				t.Errorf("%s is answered as %s: %+v", payload, e.Agent.Name, a)
			}
		}
	}
}

func TestAKnownAgentsNewToolIsJudgedAndAskedAbout(t *testing.T) {
	e := decode(t, `{"hook_event_name":"PreToolUse","prompt_id":"p","tool_name":"Tmux","tool_input":{"command":"ls"}}`)
	if e.Agent != Claude || !e.Call.IsShell() || !e.CanAsk() {
		t.Errorf("%s: %s", e.Agent.Name, describe(e))
	}
}
