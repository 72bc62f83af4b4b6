package builtin

import "context"

// owns reports whether the job's session alone made or changed the file at path.
func owns(context.Context, *Job, string) bool { return false }
