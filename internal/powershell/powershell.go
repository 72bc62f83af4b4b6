// Package powershell works out which programs a PowerShell or cmd.exe command
// would run, without running any.
package powershell

import "github.com/snaphook/snaphook/internal/shell"

// Eval evaluates a script as the given call of PowerShell.
func Eval(host shell.Host, script shell.Word, call shell.Call) shell.Result {
	host.Unclear("PowerShell is not read")
	return shell.Result{}
}

// EvalCmd evaluates a script as the given call of cmd.exe.
func EvalCmd(host shell.Host, script shell.Word, call shell.Call) shell.Result {
	host.Unclear("cmd.exe is not read")
	return shell.Result{}
}
